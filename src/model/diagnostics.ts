// How a fault is told: as a diagnostic, which is data, or as an error that carries diagnostics.

import { CODES, type Code, type Severity } from "./codes.ts";
import { detached } from "./json.ts";
import { LONGEST_LOGIN, maskLogins } from "./logins.ts";
import { inCallersWords } from "./wording.ts";

/** Where something stands. Lines and columns count from 1. */
export interface Place {
  file?: string;
  line?: number;
  column?: number;
  /** Just past the last character. */
  endLine?: number;
  endColumn?: number;
  /** The text around the column, for display; `excerptColumn` is the column within it. */
  excerpt?: string;
  excerptColumn?: number;
}

export interface Details extends Place {
  /** The field concerned. */
  path?: string;
  /** What in that field it is about, where there may be several: a link's file, for one. A baseline goes by it. */
  subject?: string;
  expected?: string;
  actual?: string;
  hint?: string;
  skill?: string;
  target?: string;
}

export interface Diagnostic extends Details {
  severity: Severity;
  /** The last two are the command's own. */
  code: Code | "usage" | "internal-error";
  message: string;
}

export type Report = (diagnostic: Diagnostic) => void;

export const diagnostic = (code: Code, message: string, details: Details = {}): Diagnostic => ({
  severity: CODES[code][0],
  code,
  message: detached(inCallersWords(message)),
  ...details,
  ...(details.hint && { hint: inCallersWords(details.hint) }),
});

export const hasErrors = (diagnostics: readonly Diagnostic[]): boolean =>
  diagnostics.some(({ severity }) => severity === "error");

const EXCERPT_REACH = 100;

/** A quoted string, or else a word or a path, or else one character. */
const WORD = /"[^"\r\n]{0,200}"|[^\s"'`()<>|,;]{0,200}[^\s"'`()<>|,;:.]|\S|/uy;

function endOfWord(text: string, offset: number): number {
  WORD.lastIndex = offset;
  return offset + (WORD.exec(text)?.[0].length ?? 0);
}

/** Places are mostly asked for in the order of their text, so the count goes on from the last. */
let counted = { text: "", line: 1, start: 0 };

/** The line of an offset, and where it starts. */
export function lineOf(text: string, offset: number): [line: number, start: number] {
  let { line, start } = counted.text === text && counted.start <= offset ? counted : { line: 1, start: 0 };
  for (let end = text.indexOf("\n", start); end !== -1 && end < offset; end = text.indexOf("\n", start)) {
    line++;
    start = end + 1;
  }
  counted = { text, line, start };
  return [line, start];
}

/** Without an `end`, the place is the word at the offset. */
export function placeAt(file: string, text: string, offset: number, end = endOfWord(text, offset)): Place {
  const [line, lineStart] = lineOf(text, offset);
  const [endLine, endLineStart] = lineOf(text, Math.max(end, offset));
  const from = Math.max(lineStart, offset - EXCERPT_REACH);
  // A login may start before the excerpt, or end after it.
  const start = Math.max(lineStart, from - LONGEST_LOGIN);
  const [around = ""] = text.slice(start, offset + EXCERPT_REACH + LONGEST_LOGIN).split(/\r?\n/, 1);
  const excerpt = maskLogins(around).slice(from - start, offset + EXCERPT_REACH - start);
  const [column, endColumn] = [offset - lineStart + 1, end - endLineStart + 1];
  return { file, line, column, endLine, endColumn, excerpt: detached(excerpt), excerptColumn: offset - from + 1 };
}

/** Names the first few of many things, for a message. */
export function listOf(items: readonly string[], most = 5): string {
  const rest = items.length - most;
  return items.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Under `strict`, a warning fails too. */
export const passes = (diagnostics: readonly Diagnostic[], strict?: boolean): boolean =>
  !hasErrors(diagnostics) && !(strict && diagnostics.some(({ severity }) => severity === "warning"));

/** A fault in a skill. It ends the work on that skill, and on no other. */
export class SkillError extends Error {
  override name = "SkillError";
  readonly code: Diagnostic["code"];
  readonly hint: string | undefined;
  readonly diagnostics: Diagnostic[];

  constructor(first: Diagnostic, ...others: Diagnostic[]) {
    super(first.message);
    this.code = first.code;
    this.hint = first.hint;
    this.diagnostics = [first, ...others];
  }
}

/** A fault in the call itself, such as an unknown target. The command line exits with 2. */
export class UsageError extends Error {
  override name = "UsageError";
  readonly code = "usage";
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    super(inCallersWords(message));
    this.hint = hint && inCallersWords(hint);
  }
}

/** Ends the work on a skill with a diagnostic. */
export function fail(...args: Parameters<typeof diagnostic>): never {
  throw new SkillError(diagnostic(...args));
}

/** What a step gives, or `undefined` if it finds a fault in the skill. */
export function unlessFaulty<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (error instanceof SkillError) return undefined;
    throw error;
  }
}

/** The diagnostics of a user's or the system's fault. A bug of ours is thrown on. */
export function diagnosticsOf(error: unknown, file?: string): Diagnostic[] {
  if (error instanceof SkillError) return error.diagnostics.map((found) => ({ ...found, file: found.file ?? file }));
  if (error instanceof Error && "syscall" in error) return [diagnostic("io-error", error.message, { file })];
  throw error;
}

/** Runs one skill's step. A fault in it is reported, and stops no other skill. */
export async function attempt<T>(
  file: string | undefined,
  report: Report,
  step: () => T | Promise<T>,
): Promise<T | undefined> {
  try {
    return await step();
  } catch (error) {
    diagnosticsOf(error, file).forEach(report);
    return undefined;
  }
}
