// What surrounds an offset of a body: prose, a code span or a fence. A Markdown parser would cost 10 ms a file.

import { lastMemoized } from "../../../model/memo.ts";

export interface Fence {
  start: number;
  end: number;
  language: string;
  /** It shows a file, such as a page of Markdown or a configuration. */
  isFile: boolean;
  isShell: boolean;
  text: string;
}

export interface Place {
  fence?: Fence;
  /** The text of the code span. */
  span?: string;
  /** The line up to the offset, and from it. */
  before: string;
  after: string;
}

const FENCE_LINE = /^[ \t>]{0,40}(?:[-*] +|\d+\. +)?(`{3,}|~{3,})([^`\n]*)$/gm;
const SPAN = /(?<!`)(`+)(?!`)(.*?[^`])\1(?!`)/g;
/** How far a line is followed, so that a long one costs no more. */
const REACH = 600;

export function fencesOf(body: string): Fence[] {
  const fences: Fence[] = [];
  let open: { start: number; mark: string; language: string } | undefined;
  const close = ({ start, language }: NonNullable<typeof open>, end: number): void => {
    const text = body.slice(start, end);
    const isFile = /^(md|mdx|markdown|ya?ml|jsonc?|toml)$/.test(language) || /^.*\n\s*---\n/.test(text);
    fences.push({ start, end, language, text, isFile, isShell: /^(!|sh|bash|zsh|shell|console)$/.test(language) });
  };
  for (const { 0: line, 1: mark = "", 2: info = "", index } of body.matchAll(FENCE_LINE)) {
    if (!open) open = { start: index, mark, language: info.trim().split(/\s/, 1).join().toLowerCase() };
    else if (mark.startsWith(open.mark) && info.trim() === "") {
      close(open, index + line.length);
      open = undefined;
    }
  }
  if (open) close(open, body.length);
  return fences;
}

export function placesOf(body: string, fences = fencesOf(body)): (offset: number) => Place {
  // Several rules ask about each token in turn.
  return lastMemoized((offset: number): Place => {
    const above = body.slice(Math.max(0, offset - REACH), offset);
    const before = above.slice(above.lastIndexOf("\n") + 1);
    const [after = ""] = body.slice(offset, offset + REACH).split("\n", 1);
    const fence = fenceAt(fences, offset);
    if (fence || !before.includes("`")) return { fence, before, after };
    for (const { 0: whole, 2: span, index } of (before + after).matchAll(SPAN)) {
      if (index >= before.length) break;
      if (before.length < index + whole.length) return { span, before, after };
    }
    return { before, after };
  });
}

function fenceAt(fences: readonly Fence[], offset: number): Fence | undefined {
  for (let low = 0, high = fences.length; low < high; ) {
    const middle = (low + high) >> 1;
    const fence = fences[middle] as Fence;
    if (offset < fence.start) high = middle;
    else if (offset >= fence.end) low = middle + 1;
    else return fence;
  }
  return undefined;
}

export const isCode = ({ fence, span }: Place): boolean => fence !== undefined || span !== undefined;

/** Whether an odd number of these marks comes earlier in the line. */
export const isQuoted = ({ before }: Place, mark: string): boolean => before.split(mark).length % 2 === 0;
