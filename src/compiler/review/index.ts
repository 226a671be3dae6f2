// What a skill, a subagent or a package may do, as facts with their places. Nothing is run.

import type { Report } from "../../model/diagnostics.ts";
import { CARRY_FILE, SIGNATURE_FILE } from "../../model/files.ts";
import type { LoadedSkill } from "../../model/format.ts";
import type { Package } from "../../model/package.ts";
import type { LoadedSubagent } from "../subagents/index.ts";
import type { Review } from "./facts.ts";
import { powersOf } from "./powers.ts";
import { factsInFiles } from "./texts.ts";

export { GRANT_KINDS, type Grant, type GrantKind, type Restriction, type Review } from "./facts.ts";

/** A package's own facts are its hooks, its servers and the files that belong to none of its skills and subagents. */
export async function reviewOf(
  subject: LoadedSkill | LoadedSubagent | Package,
  report: Report = () => {},
): Promise<Review> {
  if ("skill" in subject) return reviewOfSkill(subject);
  const { reviewOfPackage, reviewOfSubagent } = await import("./parts.ts");
  return "parts" in subject ? reviewOfPackage(subject, report) : reviewOfSubagent(subject);
}

async function reviewOfSkill(loaded: LoadedSkill): Promise<Review> {
  const { source, resources, needs } = loaded;
  const own = source.folderName === undefined ? resources : source.files(() => {});
  const others = own.filter(({ path }) => path !== source.manifest.path && path !== SIGNATURE_FILE);
  // A skill that the run takes too answers for its own files.
  const borrowed = needs?.filesWithout(({ isTaken }) => isTaken) ?? [];
  const inFiles = factsInFiles([source.manifest, ...others, ...borrowed], source.location);
  const { grants, restrictions } = others.some(({ path }) => path === CARRY_FILE)
    ? await (await import("./carried.ts")).withCarried(loaded, powersOf(loaded))
    : powersOf(loaded);
  return { grants: [...grants, ...inFiles], restrictions };
}
