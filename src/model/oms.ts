// What reading and writing a skill must know of OpenSSF Model Signing: which file is such a signature, and what it lists.

import type { SkillFile } from "./files.ts";
import { LIMITS } from "./limits.ts";
import { baseName } from "./paths.ts";
import { fromBase64 } from "./text/base64.ts";
import { withoutBom } from "./text/document.ts";

/** NVIDIA's name for it, and the only one that is sure to mean a skill's. */
export const OMS_FILE = "skill.oms.sig";
/** The reference program's default. */
export const OMS_MODEL_FILE = "model.sig";

/** The paths that a bundle lists, from its folder, or none if it cannot be read. Nothing is checked. */
export function pathsListedIn({ content }: SkillFile): string[] {
  if (content.size > LIMITS.manifestBytes) return [];
  try {
    const { payload } = JSON.parse(withoutBom(content.text())).dsseEnvelope;
    const { resources } = JSON.parse(new TextDecoder().decode(fromBase64(payload))).predicate;
    return resources.map(({ name }: { name: unknown }) => String(name));
  } catch {
    return [];
  }
}

/** Whether a file signs the folder that holds it. One of another name may sign a model that lies beside it. */
export function isOmsSignature(file: SkillFile, files: readonly SkillFile[]): boolean {
  const name = file.path.endsWith(".sig") ? baseName(file.path) : undefined;
  if (name !== OMS_MODEL_FILE) return name === OMS_FILE;
  const folder = file.path.slice(0, -name.length);
  const listed = new Set(pathsListedIn(file).map((path) => folder + path));
  return files.some(({ path }) => listed.has(path));
}
