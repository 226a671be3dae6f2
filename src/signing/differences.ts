// How files differ from the digests that a signature lists.

import { sha256 } from "#sha256";
import { isLitterPath, isOutside } from "../compiler/find/skill-files.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostics.ts";
import { LIMITS } from "../model/limits.ts";
import { joinPath } from "../model/paths.ts";
import { isPointer, refusePointer } from "../model/unfetched.ts";
import type { Entry } from "./entries.ts";
import type { Subject } from "./statement.ts";

export type Differences = Record<"added" | "removed" | "changed", string[]> & { diagnostics: Diagnostic[] };

export const noDifferences = (): Differences => ({ added: [], removed: [], changed: [], diagnostics: [] });

const NAME_THE_WHOLE = "The skill needs this file beside it. If it is there, name a folder that holds both.";

/** How the files at hand differ from those that a statement lists. They are added to `result`. */
export function differences(
  subjects: readonly Subject[],
  entries: readonly Entry[],
  { location = "", ignoreExecutable }: { location?: string; ignoreExecutable?: boolean } = {},
  result: Differences = noDifferences(),
): Differences {
  const add = (how: "added" | "removed" | "changed", path: string, words: string, hint?: string): void => {
    result[how].push(path);
    result.diagnostics.push(diagnostic(`file-${how}`, `${path} ${words}.`, { file: joinPath(location, path), hint }));
  };
  const unseen = new Map(subjects.map((subject) => [subject.name, subject]));
  const signedNames = new Set(subjects.map(({ name }) => name.normalize()));
  const whyAdded = (path: string): string | undefined => {
    if (isLitterPath(path)) return "A file manager or another tool may have left it. Delete it.";
    if (!signedNames.has(path.normalize())) return undefined;
    return "Its name was signed in another Unicode form (NFC or NFD). A copy to or from macOS can change that.";
  };
  for (const entry of entries) {
    const { path, kind, executable, content } = entry;
    const subject = unseen.get(path);
    unseen.delete(path);
    if (!subject) {
      add("added", path, "was added after signing", whyAdded(path));
    } else if (kind !== (subject.annotations.link && "link")) {
      add("changed", path, `was signed as a ${subject.annotations.link ? "link" : "regular file"}, and is none now`);
    } else if (sha256(content.chunks()) !== subject.digest.sha256) {
      if (isPointer(content)) refusePointer(path, joinPath(location, path));
      if (differsInLineEnds(entry, subject)) {
        const hint = "Git converts line ends on checkout. Put `* -text` in .gitattributes, and check out again.";
        add("changed", path, "was changed after signing, but only in its line ends (CRLF and LF)", hint);
      } else add("changed", path, "was changed after signing");
    } else if (!ignoreExecutable && executable !== subject.annotations.executable) {
      add("changed", path, `was changed after signing: it ${executable ? "became" : "is no longer"} executable`);
    }
  }
  for (const path of unseen.keys())
    add("removed", path, "was removed after signing", isOutside(path) ? NAME_THE_WHOLE : undefined);
  return result;
}

function differsInLineEnds({ content }: Entry, { digest }: Subject): boolean {
  if (content.size > LIMITS.manifestBytes / 4) return false;
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(content.bytes());
  return ["\n", "\r\n"].some((lineEnd) => sha256([text.replace(/\r?\n/g, lineEnd)]) === digest.sha256);
}
