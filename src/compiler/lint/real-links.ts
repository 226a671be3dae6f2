// A search also finds what only looks like a link: in code, in HTML, or with a bracket missing. This tells them apart.

import { proseIn, TAG } from "../../model/text/markdown.ts";
import { type LinkMatch, linksIn, unescaped } from "../references/links.ts";

/** A link, an image or a definition, from its first character to its last. */
export interface RealLink {
  start: number;
  end: number;
  url: string;
}

const MARK = new RegExp(String.raw`\\[!-/:-@[-\x60{-~]|\x60+|<!--|${TAG}|!?\[|\]`, "gi");
const TITLE = String.raw`(?:\s[\s>]*(?:"(?:\\.|[^"\\]){0,1000}"|'(?:\\.|[^'\\]){0,1000}'|\((?:\\.|[^()\\]){0,1000}\)))?`;
const END_OF_LINK = new RegExp(String.raw`${TITLE}(?:\s[\s>]*)?\)`, "y");
const END_OF_DEFINITION = new RegExp(String.raw`${TITLE}(?=[ \t]*$)`, "my");
const BEFORE_DEFINITION = /(?:[\s>]|[-+*]\s|\d{1,9}[.)]\s)*/y;

/**
 * The links from `from` on, in each block of prose that holds one of the ascending offsets `around`.
 * Throws a SkillError if the text is nested too deep.
 */
export function* realLinksIn(text: string, around: readonly number[], from = 0): Generator<RealLink> {
  let next = 0;
  for (const { start, end } of proseIn(text, from)) {
    while ((around[next] ?? Infinity) < start) next++;
    if (next === around.length) return;
    if ((around[next] as number) >= end) continue;
    for (const link of linksOfBlock(text.slice(start, end)))
      yield { ...link, start: start + link.start, end: start + link.end };
  }
}

function* linksOfBlock(block: string): Generator<RealLink> {
  const matches = new Map(Array.from(linksIn(block), (match) => [match.bracket, match]));
  const skip = skipperIn(block);
  const marks = new RegExp(MARK);
  const openings: number[] = [];
  // A link holds no other, and a definition follows nothing but definitions.
  let lastLink = -1;
  let definitionAt = endOf(BEFORE_DEFINITION, block, 0);
  for (let mark = marks.exec(block); mark; mark = marks.exec(block)) {
    const [typed] = mark;
    if (typed === "[" || typed === "![") openings.push(mark.index);
    else if (typed === "<!--" || typed[0] === "`") marks.lastIndex = skip(typed, marks.lastIndex);
    const start = typed === "]" ? openings.pop() : undefined;
    const match = matches.get(mark.index);
    if (start === undefined || !match) continue;
    const [isDefinition, isImage] = [block[mark.index + 1] === ":", block[start] === "!"];
    const mayBeOne = isDefinition ? start === definitionAt && !isImage && match.typed : isImage || start > lastLink;
    const end =
      mayBeOne && endOf(isDefinition ? END_OF_DEFINITION : END_OF_LINK, block, afterDestination(block, match));
    if (!end) continue;
    if (isDefinition) definitionAt = endOf(BEFORE_DEFINITION, block, end);
    else if (!isImage) lastLink = start;
    marks.lastIndex = end;
    // `[^1]: Text.` is a footnote.
    if (!isDefinition || block[start + 1] !== "^") yield { start, end, url: unescaped(match.typed) };
  }
}

const afterDestination = (block: string, { start, typed }: LinkMatch): number =>
  start + typed.length + (block[start - 1] === "<" ? 1 : 0);

function endOf(pattern: RegExp, text: string, from: number): number | undefined {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

/** Gives the end of the code span or comment that a mark opens. One that nothing closes is text, and so is the next. */
function skipperIn(block: string): (mark: string, from: number) => number {
  const unclosed = new Set<string>();
  return (mark, from) => {
    if (unclosed.has(mark)) return from;
    const closing = mark === "<!--" ? /-->/g : new RegExp(`(?<!\`)${mark}(?!\`)`, "g");
    const end = endOf(closing, block, from);
    if (end === undefined) unclosed.add(mark);
    return end ?? from;
  };
}
