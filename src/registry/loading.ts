// Whether a runtime really loads a skill that lies in one of its folders.

import { dropsIn, type Judged } from "../compiler/lint/rules/drops.ts";
import { frontmatterOf } from "../formats/skill-md/frontmatter.ts";
import { lacksFrontmatter } from "../formats/skill-md/split.ts";
import { unlessFaulty } from "../model/diagnostics.ts";
import type { SkillSource } from "../model/format.ts";
import { isObject } from "../model/json.ts";
import type { Target } from "../model/target.ts";
import { documentOf } from "../model/text/document.ts";

/** As its SKILL.md stands: no runtime reads a carry file. */
function judgedOf(source: SkillSource): Judged | undefined {
  const { format, folderName, manifest: file, location } = source;
  if (format !== "skill-md" || folderName === undefined || file.path !== "SKILL.md") return undefined;
  const manifest = { ...documentOf(file, location), path: file.path };
  const frontmatter = lacksFrontmatter(manifest.text) ? undefined : frontmatterOf(manifest);
  const { name, description, metadata } = frontmatter?.meant.data ?? {};
  const skill = {
    name: String(name ?? folderName),
    description: String(description ?? ""),
    metadata: isObject(metadata) ? metadata : undefined,
  };
  return { source, manifest, frontmatter, skill };
}

/** Gives, for each runtime, why it passes over the skill. That ends the sentence "It drops a skill …". */
export function whyDropped(source: SkillSource): (runtime: Target) => string | undefined {
  const judged = unlessFaulty(() => judgedOf(source));
  return (runtime) => (judged ? dropsIn(judged, runtime)[0]?.why : "that is no folder with a SKILL.md");
}
