import { type Details, fail, type Place, placeAt } from "../diagnostics.ts";
import { isLargerThan, type SkillFile } from "../files.ts";
import type { SkillSource } from "../format.ts";
import { formatSize, LIMITS } from "../limits.ts";
import { confine, joinPath } from "../paths.ts";
import { isPointerText, refusePointer } from "../unfetched.ts";

/** A text, and the name under which messages show it. */
export interface Document {
  readonly file: string;
  readonly text: string;
}

export const placeIn = ({ file, text }: Document, offset: number): Place => placeAt(file, text, offset);

export const withoutBom = (text: string): string => (text.startsWith("\uFEFF") ? text.slice(1) : text);

/** Decodes a file that panskill must understand, not merely pass on. */
export function documentOf(
  { path, content }: SkillFile,
  location: string,
  limit: number = LIMITS.manifestBytes,
): Document {
  const file = joinPath(location, path);
  if (isLargerThan(content, limit)) {
    const message = `${path} has ${formatSize(content.size)}, and the limit is ${formatSize(limit)}.`;
    fail("limit-exceeded", message, { file, hint: "Move the bulk into files beside it." });
  }
  try {
    const text = content.text();
    return isPointerText(text) ? refusePointer(path, file) : { file, text };
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    return fail("invalid-encoding", `${path} is not valid UTF-8.`, {
      file,
      line: 1,
      column: 1,
      expected: "UTF-8",
      hint: "Save it as UTF-8. Windows PowerShell's `>` writes UTF-16, and older editors write a code page.",
    });
  }
}

/** The file that a field of the manifest names. It lies inside the skill, and it exists. */
export function namedFile(
  source: SkillSource,
  field: string,
  path: string,
  place: () => Details,
  folder = "",
): SkillFile {
  const inside = confine(path, folder);
  if (inside === undefined) {
    fail("path-escape", `${field} names "${path}", which is outside the skill.`, {
      hint: "Move the file into the skill's folder.",
      ...place(),
      path: field,
    });
  }
  return (
    source.file(inside) ??
    fail("missing-file", `${field} names "${path}", which does not exist in the skill.`, {
      ...place(),
      path: field,
      expected: "a file in the skill's folder, which is no secret and which git does not ignore",
      actual: path,
    })
  );
}

/** Whether every line ends in CRLF, as after a checkout on Windows. Mixed line ends are the author's own. */
export const isCrlf = (text: string): boolean => text.includes("\r\n") && !/(?<!\r)\n|\r(?!\n)/.test(text);

/** A file of prose, the same however it was saved. */
export function proseOf(file: SkillFile, location: string): Document {
  const document = documentOf(file, location);
  const text = withoutBom(document.text);
  return { file: document.file, text: isCrlf(text) ? text.replaceAll("\r\n", "\n") : text };
}
