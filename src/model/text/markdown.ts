// Which lines of a Markdown text are prose, by CommonMark's rules for blocks: https://spec.commonmark.org/0.31.2/
// A parser's tree would cost 10 ms a file. A property test holds the result equal to micromark's.

import { fail } from "../diagnostics.ts";
import { LIMITS } from "../limits.ts";

/** A paragraph or a heading, in whole lines: with the marks of the quotations and lists that it lies in. */
export interface Prose {
  start: number;
  end: number;
}

/** A quotation, or the indentation of a list item's content. */
type Container = ">" | number;

const LINE = /([^\r\n]*)(?:\r\n?|\n|$)/y;
const BLANK = /^ *$/;
const QUOTE = /^ {0,3}> ?/;
const ITEM = /^( {0,3}(?:[-+*]|(\d{1,9})[.)]))(?: *$| {1,4}(?! )| )/;
const RULE = /^ {0,3}([-*_]) *(?:\1 *){2,}$/;
const UNDERLINE = /^ {0,3}(?:=+|-+) *$/;
const HEADING = /^ {0,3}#{1,6}(?: |$)/;
const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;

const BLOCK_TAGS =
  "address|article|aside|base|basefont|blockquote|body|caption|center|col|colgroup|dd|details|dialog|dir|div|dl|dt|fieldset|figcaption|figure|footer|form|frame|frameset|h[1-6]|head|header|hr|html|iframe|legend|li|link|main|menu|menuitem|nav|noframes|ol|optgroup|option|p|param|search|section|summary|table|tbody|td|tfoot|th|thead|title|tr|track|ul";
export const TAG = String.raw`<[a-z][a-z\d-]*(?:\s+[a-z_:][\w.:-]*(?:\s*=\s*(?:[^\s"'=<>\x60]+|'[^']*'|"[^"]*"))?)*\s*/?>|</[a-z][a-z\d-]*\s*>`;
const LONE_TAG = new RegExp(`^ {0,3}(?:${TAG}) *$`, "i");

/** The first and the last line of each kind of HTML block. */
const HTML: [RegExp, RegExp][] = [
  [/^ {0,3}<(?:pre|script|style|textarea)(?:[ >]|$)/i, /<\/(?:pre|script|style|textarea)>/i],
  [/^ {0,3}<!--/, /-->/],
  [/^ {0,3}<\?/, /\?>/],
  [/^ {0,3}<!\[CDATA\[/, /\]\]>/],
  [/^ {0,3}<![a-z]/i, />/],
  [new RegExp(`^ {0,3}</?(?:${BLOCK_TAGS})(?:[ >]|/>|$)`, "i"), BLANK],
];

/** All from `from` on that is neither code nor HTML. Throws a SkillError if the text is nested too deep. */
export function* proseIn(text: string, from = 0): Generator<Prose> {
  let open: Container[] = [];
  let paragraph: Prose | undefined;
  /** The last line of the open fence or HTML block. */
  let closing: RegExp | undefined;
  for (let start = from, end = from; start < text.length; start = end) {
    LINE.lastIndex = start;
    const line = withSpaces(LINE.exec(text)?.[1] ?? "");
    end = LINE.lastIndex;
    const [kept, inner] = continued(open, line);
    const staysInside = kept === open.length;
    if (closing && staysInside) {
      if (closing.test(inner)) closing = undefined;
      continue;
    }
    const interrupts = paragraph !== undefined && staysInside;
    const [added, rest] = opened(inner, kept, interrupts);
    const follows = paragraph !== undefined && added.length === 0;
    const fence = FENCE.exec(rest)?.[1];
    const html = rest.includes("<") ? endOfHtml(rest, follows) : undefined;
    const isBreak = BLANK.test(rest) || RULE.test(rest) || (follows && staysInside && UNDERLINE.test(rest));
    const isHeading = HEADING.test(rest);
    const isText = !(fence || html || isBreak || isHeading);
    if (paragraph && follows && isText) {
      paragraph.end = end;
      continue;
    }
    if (paragraph) yield paragraph;
    if (isHeading) yield { start, end };
    open = [...open.slice(0, kept), ...added];
    paragraph = isText && !rest.startsWith("    ") ? { start, end } : undefined;
    closing = fence ? new RegExp(`^ {0,3}${fence}+ *$`) : html?.test(rest) ? undefined : html;
  }
  if (paragraph) yield paragraph;
}

function withSpaces(line: string): string {
  if (!line.includes("\t")) return line;
  let added = 0;
  return line.replace(/\t/g, (_, index) => {
    const width = 4 - ((index + added) % 4);
    added += width - 1;
    return " ".repeat(width);
  });
}

/** How many of the open containers a line stays in, and the line without their marks. */
function continued(open: readonly Container[], line: string): [kept: number, rest: string] {
  let rest = line;
  for (const [kept, container] of open.entries()) {
    const width = container === ">" ? QUOTE.exec(rest)?.[0].length : container;
    if (width === undefined || (container !== ">" && !BLANK.test(rest.slice(0, width)))) return [kept, rest];
    rest = rest.slice(width);
  }
  return [open.length, rest];
}

/** The containers that a line starts, and the line without their marks. */
function opened(line: string, depth: number, interrupts: boolean): [added: Container[], rest: string] {
  const added: Container[] = [];
  for (let rest = line; depth + added.length <= LIMITS.nesting; ) {
    const [mark, bullet, number = "1"] = QUOTE.exec(rest) ?? ITEM.exec(rest) ?? [];
    if (mark === undefined || RULE.test(rest)) return [added, rest];
    const isEmpty = mark === rest;
    if (bullet && interrupts && added.length === 0 && (isEmpty || number !== "1")) return [added, rest];
    added.push(bullet === undefined ? ">" : isEmpty ? bullet.length + 1 : mark.length);
    rest = rest.slice(mark.length);
  }
  return fail("limit-exceeded", `The Markdown is nested deeper than the limit of ${LIMITS.nesting}.`);
}

/** An unknown tag starts a block only alone on its line, and not within a paragraph. */
const endOfHtml = (line: string, isInParagraph: boolean): RegExp | undefined =>
  HTML.find(([first]) => first.test(line))?.[1] ?? (!isInParagraph && LONE_TAG.test(line) ? BLANK : undefined);
