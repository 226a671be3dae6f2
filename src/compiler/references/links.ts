// Finds Markdown links by a search of the text, which takes a hundredth of the time of a parse.

export interface LinkMatch {
  /** Of the `]` before the destination. */
  bracket: number;
  /** Of the destination. */
  start: number;
  /** The destination as typed. */
  typed: string;
}

export const HAS_LINKS = /\][(:]/;

/** Templates are filled in and put elsewhere, so their links are not the skill's. */
export const isTemplate = (path: string): boolean => /template|(^|\/)(assets|fixtures)\//i.test(path);

export const isMarkdown = (path: string): boolean => /\.(md|markdown)$/i.test(path);

/** Every place where a link's destination could start, with that destination: in angle brackets, or bare. */
const CANDIDATE = /\][(:](?=([\s>]*)(?:<([^<>\n]{0,1000})>|((?:\\.|[^\s()\\\]]|\([^\s()\]]*\)){0,1000})))/g;

/** A scheme, an anchor, another host, a home folder, or something to be filled in. */
const NOT_A_PATH = /^([a-z][a-z\d+.-]+:|#|\?|\/\/|~|www\.)|[{}<>$*[\]|…]|\.\.\.|(^|\/)path\/to\//i;

/** What looks like a link, also inside code. */
export function* linksIn(text: string): Generator<LinkMatch> {
  for (const { 1: gap = "", 2: bracketed, 3: bare = "", index } of text.matchAll(CANDIDATE))
    yield { bracket: index, start: index + 2 + gap.length + (bracketed ? 1 : 0), typed: bracketed ?? bare };
}

export const unescaped = (typed: string): string => typed.replace(/\\([^\w\s])|(&)amp;/g, "$1$2");

export const withoutAnchor = (url: string): string => url.replace(/[#?].*/s, "");

/** The file that a URL names, if it names one. A bare word, as in `[text](url)`, stands for a link and is none. */
export function pathOf(url: string): string | undefined {
  const path = decoded(withoutAnchor(url));
  return NOT_A_PATH.test(path) || !/[./]/.test(path) ? undefined : path;
}

function decoded(path: string): string {
  try {
    return path.includes("%") ? decodeURIComponent(path) : path;
  } catch {
    return path;
  }
}
