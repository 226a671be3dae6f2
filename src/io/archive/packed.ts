import { byPath, type SkillFile } from "../../model/files.ts";
import { joinPath } from "../../model/paths.ts";
import { EntryGuard, unsafe } from "./guard.ts";
import type { Packed } from "./write-zip.ts";

/** An archive's entries, in a fixed order and with fixed modes. Throws a SkillError for what unpacking would refuse. */
export function packedOf(files: readonly SkillFile[], wrapper = ""): Packed[] {
  const guard = new EntryGuard(wrapper);
  return files.toSorted(byPath).map(({ path: inner, executable, content }) => {
    const path = joinPath(wrapper, inner);
    if (guard.file(path, content.size) !== path) unsafe(path, "would be unpacked under another name on Windows");
    return [path, executable ? 0o755 : 0o644, content.bytes()];
  });
}
