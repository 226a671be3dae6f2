import { digestOf, memoryFile, type SkillFile } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import { LIMITS } from "../../model/limits.ts";

/** An unsigned folder of the project's own is checked out with each machine's line ends, so they do not count. */
export const digestFor = ({ origin }: SkillSource, files: readonly SkillFile[]): string =>
  digestOf(origin?.isForeign || origin?.signer ? files : files.map(withUnixLineEnds));

export function withUnixLineEnds(file: SkillFile): SkillFile {
  const bytes = file.content.size <= LIMITS.manifestBytes && Buffer.from(file.content.bytes());
  if (!bytes) return file;
  const isText = bytes.includes("\r\n") && !bytes.includes(0);
  return memoryFile(
    file.path,
    isText ? Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1") : bytes,
    file.executable,
  );
}
