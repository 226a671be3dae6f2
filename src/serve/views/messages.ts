// Diagnostics as the page shows them: with places that count from the skill's folder, and no path of this machine.
import { dirname, isAbsolute, relative } from "node:path";
import { toPosix } from "../../io/disk/paths.ts";
import type { Diagnostic } from "../../model/diagnostics.ts";
import type { Message } from "../page-data.ts";

const RANKS = { error: 0, warning: 1, info: 2 };

export const fileFrom = (folder: string, file: string): string | undefined =>
  toPosix(relative(folder, file)) || undefined;

/** A message may name a file above the skill's folder too, such as one of its plugin's. */
function withoutPaths(text: string, folder: string, up = ""): string {
  if (!isAbsolute(folder) || dirname(folder) === folder) return text;
  const starts = new RegExp(`(?<=^|[\\s"'\`(])${folder.replace(/[^\w/]/g, "\\$&")}[/\\\\]`, "g");
  // A top folder, such as /home, tells nothing, and a skill's own text may name it.
  const isTop = dirname(dirname(folder)) === dirname(folder);
  return isTop && up ? text : withoutPaths(text.replace(starts, up), dirname(folder), `${up}../`);
}

export function messageOf(found: Diagnostic, folder: string): Message {
  const { severity, code, file, line, excerpt, expected, actual } = found;
  const message = code === "io-error" ? "A file could not be read." : withoutPaths(found.message, folder);
  const hint = found.hint && withoutPaths(found.hint, folder);
  return { severity, code, message, file: file && fileFrom(folder, file), line, excerpt, expected, actual, hint };
}

/** Each once, and the gravest first. */
export function inOrder(messages: readonly Message[]): Message[] {
  const distinct = new Map(messages.map((each) => [JSON.stringify([each.file, each.line, each.message]), each]));
  return [...distinct.values()].sort((a, b) => RANKS[a.severity] - RANKS[b.severity]);
}
