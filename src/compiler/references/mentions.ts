// What a Markdown text says that could be a path or a call. Whether it is one depends on what lies around the skill.

import { lastMemoized } from "../../model/memo.ts";
import { lineEnd } from "../../model/text/edits.ts";
import { linksIn, pathOf, unescaped, withoutAnchor } from "./links.ts";
import { DOLLARED, NESTED_LINK, QUALIFIED, SLASHED } from "./texts.ts";

/**
 * A `link` is a Markdown destination, a `path` is for reading, and a `command` path is for a shell.
 * A `call` is what a user types, and a `name` what a model gives its skill tool. A `subagent` is called by its name too.
 */
export type Form = "link" | "path" | "command" | "call" | "name" | "subagent";

export interface Mention {
  start: number;
  /** As it stands in the text. */
  was: string;
  form: Form;
  /** The path without its variable, or the name without its slash. */
  named: string;
  /** The folder that its variable stands for. */
  root?: "plugin" | "skill";
  /** It is no example, so its file should be there. */
  isMeant?: boolean;
}

interface Code {
  start: number;
  end: number;
  /** A `sample` is a block in a language that no shell runs, whose paths are those of another project. */
  kind: "span" | "shell" | "sample";
}

const ROOT = String.raw`\$\{(?:CLAUDE_(?:PLUGIN_ROOT|SKILL_DIR)(?::-[^{}\s]*)?|extensionPath)\}|\$CLAUDE_(?:PLUGIN_ROOT|SKILL_DIR)|\{baseDir\}`;
const ROOT_SIGNS = ["_PLUGIN_ROOT", "_SKILL_DIR", "{extensionPath", "{baseDir"];
const ROOTED = new RegExp(`^(?:${ROOT})"?/`);
const STEPS = String.raw`[\p{L}\p{N}_.@+/-]*`;
const FROM_ROOT = new RegExp(`(?:${ROOT})"?/${STEPS}`, "gu");
const UPWARD = new RegExp(String.raw`\.\./(?<![\w./}$)>\\-]\.\./)${STEPS}`, "gu");
const INNER = new RegExp(String.raw`(?<![^\s\x60("'*])(?!\.\./)[\w.-]+/${STEPS}\.\w+`, "gu");

const RUNNER = String.raw`(?<![^\s\x60(])(?:python3?|node|bash|sh|zsh|pwsh|ruby|tsx|bun|source|uv run) +["']?`;
const RUNS = new RegExp(`${RUNNER}$`);
/** Without a variable, a path that stays in its folder is meant only where a program runs it. */
export const RUNS_A_PATH = new RegExp(String.raw`/(?<=${RUNNER}[\w.-]+/)`);
const LEADS_TO_ROUTE = /\b(?:GET|POST|PUT|PATCH|DELETE|cd|ls|route|endpoint|path) `?$/;
/** The argument of a program, such as the name of an npm script, is that program's. */
const LEADS_TO_ARGUMENT =
  /(?:`|\n[ \t]*(?:\$ )?|&& )(?:p?npm|npx|yarn|bun|make|just|rake|mvn|docker|claude|codex) [^\n`]*$/;
const SPEAKS_OF_ROUTES =
  /\b(?:GET|POST|API|URL|HTTP|[Ee]ndpoint|[Rr]oute|[Pp]ath|page|folder|directory|redirect|gitignore)s?\b/;
const LEADS_TO_EXAMPLE = /(?:\be\.g\.|\bexample|such as|\blike)[^\n.]*$/i;
/** A text that names the variable by itself teaches it. */
const TEACHES = /CLAUDE_PLUGIN_ROOT\}?(?![}/:"\w])/;

/** `isKnown` tells whether a skill has that name. Few have, so it is asked before the text's code is looked for. */
export function callsIn(text: string, isKnown: (call: Mention) => boolean, withDollars = false): Mention[] {
  const calls: Mention[] = [];
  for (const pattern of withDollars ? [SLASHED, DOLLARED] : [SLASHED])
    for (const { 0: was, index: start } of text.matchAll(pattern))
      calls.push({ start, was, form: "call", named: was.slice(1) });
  for (const { 0: rest, 1: plugin = "", index } of text.matchAll(QUALIFIED))
    calls.push({ start: index - plugin.length, was: plugin + rest, form: "name", named: plugin + rest });
  const known = calls.filter((call) => !isRoute(text, call) && isKnown(call) && !isSpelledTwice(text, call));
  if (known.length === 0) return [];
  const codeAt = finderIn(codeIn(text));
  return known.sort(byStart).filter(({ start, was }) => {
    const code = codeAt(start);
    const isVariable = was[0] === "$" && code !== undefined && code.start !== start && !was.includes("-");
    return code?.kind !== "sample" && !isVariable && !text.endsWith("](", start);
  });
}

/** Paths that stay in the file's folder are sure to be among them only with `withInner`. */
export function pathsIn(text: string, withInner: boolean): Mention[] {
  const hasRoot = ROOT_SIGNS.some((sign) => text.includes(sign));
  if (!withInner && !hasRoot && !text.includes("../") && !NESTED_LINK.test(text)) return [];
  const code = codeIn(text);
  const links = linkMentions(text, finderIn(code), withInner);
  const mentions = links.flatMap(({ mention }) => mention ?? []);
  const teaches = hasRoot && TEACHES.test(text);
  for (const pattern of [UPWARD, ...(hasRoot ? [FROM_ROOT] : []), ...(withInner ? [INNER] : [])]) {
    const [codeAt, linkAt] = [finderIn(code), finderIn((index) => links[index])];
    for (const { 0: match, index: start } of text.matchAll(pattern)) {
      const within = codeAt(start);
      const isSample = within?.kind === "sample";
      // A diagram or a prompt in a block may name a document of the skill's, but code there is another project's.
      const isDocument = pattern === UPWARD && match.endsWith(".md") && !/["']/.test(text.charAt(start - 1));
      const isForeign = isSample && !isDocument;
      if (linkAt(start) || isForeign || (pattern === INNER && !within)) continue;
      // A pattern or a slot stands for any file of its folder. A full stop ends the sentence.
      const isOpen = (within ? /[*<{$[]/ : /[<{$[]/).test(text.charAt(start + match.length));
      const was = isOpen ? match.slice(0, match.lastIndexOf("/") + 1) : match.replace(/(?<=[^./])\.+$/, "");
      const { root, rest: named } = rootOf(was);
      const isSpan = within?.kind === "span" && text.slice(within.start, within.end).trim() === was;
      const lead = before(text, start);
      const isSaid = root ? !teaches : RUNS.test(lead) || (isSpan && pattern === UPWARD && was.endsWith(".md"));
      const isMeant = isSaid && !isSample && !isOpen && !LEADS_TO_EXAMPLE.test(lead) && pathOf(named) !== undefined;
      mentions.push({
        start,
        was,
        form: root || (within && !isSpan && !isSample) ? "command" : "path",
        named,
        root,
        isMeant,
      });
    }
  }
  return mentions.sort(byStart);
}

function isRoute(text: string, { start, was }: Mention): boolean {
  const lead = before(text, start);
  if (LEADS_TO_ROUTE.test(lead) || LEADS_TO_ARGUMENT.test(lead)) return true;
  if (/[:$-]/.test(was)) return false;
  const [rest = ""] = text.slice(start, start + 80).split("\n", 1);
  return (
    /\b(?:in|inside|under|at) `$/.test(lead) || SPEAKS_OF_ROUTES.test(lead.slice(lead.lastIndexOf("\n") + 1) + rest)
  );
}

/** A line that has both `/name` and Codex's `$name` tells the two spellings apart. */
const isSpelledTwice = (text: string, { start, was, named }: Mention): boolean =>
  text.slice(text.lastIndexOf("\n", start) + 1, lineEnd(text, start)).includes((was[0] === "$" ? "/" : "$") + named);

export const byStart = (a: { start: number }, b: { start: number }): number => a.start - b.start;

const before = (text: string, offset: number): string => text.slice(Math.max(0, offset - 40), offset);

export function rootOf(typed: string): { root?: Mention["root"]; rest: string } {
  const [variable] = ROOTED.exec(typed) ?? [];
  if (!variable) return { rest: typed };
  return {
    root: /^\W*(CLAUDE_PLUGIN|extension)/.test(variable) ? "plugin" : "skill",
    rest: typed.slice(variable.length),
  };
}

/** Any other link stays in its skill, and holds wherever that goes. */
const MAY_LEAVE = /\.\.|[${%\\]|skill\.md/i;

/** Each destination's stretch. One inside code only shows how to write a link, and gives no mention. */
function linkMentions(text: string, codeAt: (offset: number) => Code | undefined, withInner: boolean) {
  const links: { start: number; end: number; mention?: Mention }[] = [];
  for (const { bracket, start, typed } of linksIn(text)) {
    if (!withInner && !MAY_LEAVE.test(typed)) continue;
    const isDefinition = text[bracket + 1] === ":";
    if (isDefinition && !/(^|\n) {0,3}\[(?!\^)[^\]\n]+$/.test(text.slice(Math.max(0, bracket - 200), bracket)))
      continue;
    const was = withoutAnchor(typed);
    const { root, rest } = rootOf(was);
    const named = codeAt(bracket) ? undefined : pathOf(unescaped(rest));
    const mention: Mention | undefined =
      named === undefined ? undefined : { start, was, form: "link", named, root, isMeant: true };
    links.push({ start, end: start + typed.length, mention });
  }
  return links;
}

/** A fence's opening line, or a span within one line. */
const CODE =
  /^[ \t>]*(?:[-*+] |\d+[.)] )?(`{3,}(?=[^`\n]*$)|~{3,})[ \t]*(\S*)|(?<!`)(`{1,3})(?!`)(.{1,2000}?)(?<!`)\3(?!`)/gm;
const SHELL = /^(!.*|(ba|z)?sh|shell|console|powershell|pwsh|text|txt|)$/i;

/** The stretches of a text, in order, by their index. */
type Stretches<T> = (index: number) => T | undefined;

/** The text is searched once for calls and paths alike, and only as far as is asked. */
const codeIn = lastMemoized((text: string): Stretches<Code> => {
  const code: Code[] = [];
  let searched = 0;
  return (index) => {
    while (index >= code.length && searched < text.length) {
      const next = codeFrom(text, searched);
      if (next) code.push(next.code);
      searched = next?.searched ?? text.length;
    }
    return code[index];
  };
});

const FENCE_LINE = /^[ \t>]*(`{3,}|~{3,})[ \t]*$/gm;

function codeFrom(text: string, offset: number): { code: Code; searched: number } | undefined {
  CODE.lastIndex = offset;
  const match = CODE.exec(text);
  if (!match) return undefined;
  const { 1: fence, 2: language = "", 3: ticks = "", index } = match;
  const { lastIndex } = CODE;
  if (!fence)
    return { code: { start: index + ticks.length, end: lastIndex - ticks.length, kind: "span" }, searched: lastIndex };
  FENCE_LINE.lastIndex = lineEnd(text, index);
  let closing = FENCE_LINE.exec(text);
  while (closing && !closing[1]?.startsWith(fence)) closing = FENCE_LINE.exec(text);
  const end = closing ? FENCE_LINE.lastIndex : text.length;
  return { code: { start: index, end, kind: SHELL.test(language) ? "shell" : "sample" }, searched: end };
}

/** Gives the stretch that holds an offset, for offsets that only grow. */
function finderIn<T extends { start: number; end: number }>(stretch: Stretches<T>): (at: number) => T | undefined {
  let next = 0;
  return (at) => {
    while ((stretch(next)?.end ?? Infinity) <= at) next++;
    const found = stretch(next);
    return found && found.start <= at ? found : undefined;
  };
}

const NAMED_IN_SCRIPT =
  /(?<![\w.-])(?:\.\.\/)*[\w-][\w./-]{0,200}\.[a-z]\w{0,4}\b|^[ \t]*(?:from \.?([\w.]*) )?import (\([^()]{1,2000}|[\w., *]+)|["'](\.\.?\/[\w./-]+)["']/gm;

/** The paths, from a script's folder, of the files that it may load. */
export function pathsInScript(text: string): Set<string> {
  const paths = new Set<string>();
  for (const [path, parent = "", imported, quoted] of text.matchAll(NAMED_IN_SCRIPT)) {
    const tries = imported
      ? pythonFiles(parent, imported)
      : quoted
        ? [quoted, `${quoted}.js`]
        : [path, path.slice(path.indexOf("/") + 1)]; // The first step may be a variable, as in `$DIR/lib.sh`.
    for (const each of tries) paths.add(each);
  }
  return paths;
}

/** `from a import b, c.d` may load `a`, `a.b`, `a.c` and `a.c.d`, each a file or a package. */
function pythonFiles(parent: string, imported: string): string[] {
  const modules = [parent, ...imported.split(",").map((name) => `${parent}.${/[\w.]+/.exec(name)?.[0] ?? ""}`)];
  return modules.flatMap((module) => {
    const steps = module.split(".").filter(Boolean);
    const paths = steps.map((_, index) => steps.slice(0, index + 1).join("/"));
    return paths.flatMap((path) => [`${path}.py`, `${path}/__init__.py`]);
  });
}
