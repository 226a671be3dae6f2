// What a skill, a subagent or a package may do, as facts with their places. Nothing is run.

import type { Report } from "../../model/diagnostics.ts";
import { CARRY_FILE, type SkillFile } from "../../model/files.ts";
import type { LoadedSkill, Neighbour } from "../../model/format.ts";
import type { Package } from "../../model/package.ts";
import { PLUGIN_MANIFESTS } from "../find/manifests.ts";
import type { LoadedSubagent } from "../subagents/index.ts";
import type { Review } from "./facts.ts";
import { powersOf } from "./powers.ts";
import { CODE, factsInFiles } from "./texts.ts";

export { GRANT_KINDS, type Grant, type GrantKind, type Restriction, type Review } from "./facts.ts";

interface Reviewing {
  /** What `filesOf` gives, where the caller has that already. */
  files?: readonly SkillFile[];
  /** Hears of a package's parts that cannot be read. */
  report?: Report;
}

/** A package's own facts are its hooks, its servers and the files that belong to none of its skills and subagents. */
export async function reviewOf(
  subject: LoadedSkill | LoadedSubagent | Package,
  { files, report = () => {} }: Reviewing = {},
): Promise<Review> {
  if ("parts" in subject) return (await import("./parts.ts")).reviewOfPackage(subject, report);
  const all = files ?? filesOf(subject);
  const { grants, restrictions } =
    "skill" in subject ? await ofSkill(subject, all) : (await import("./parts.ts")).powersOfSubagent(subject);
  return { grants: [...grants, ...factsInFiles(manifestFirst(subject, all), subject.source.location)], restrictions };
}

/** Its own files, and then those that it needs from outside. A skill that lies beside it answers for its own. */
export const filesOf = (
  { source, companions = [], needs }: Pick<LoadedSkill, "source" | "needs"> & { companions?: readonly SkillFile[] },
  isBeside = ({ isTaken }: Neighbour): boolean => isTaken,
): SkillFile[] => [...source.files(() => {}), ...companions, ...(needs?.filesWithout(isBeside) ?? [])];

async function ofSkill(loaded: LoadedSkill, files: readonly SkillFile[]): Promise<Review> {
  const own = files.filter(({ path }) => !path.startsWith("../"));
  const powers = own.some(({ path }) => path === CARRY_FILE)
    ? await (await import("./carried.ts")).withCarried(loaded, powersOf(loaded))
    : powersOf(loaded);
  if (!own.some(({ path }) => /\/skill\.md$/i.test(path) || PLUGIN_MANIFESTS.has(path))) return powers;
  const inner = await (await import("./within.ts")).grantsWithin(loaded.source, own);
  return { ...powers, grants: [...powers.grants, ...inner] };
}

/** A host is stated where it matters most: in the manifest, else in code. A lone file's neighbours are among its resources alone. */
function manifestFirst(subject: LoadedSkill | LoadedSubagent, files: readonly SkillFile[]): Iterable<SkillFile> {
  const { manifest, folderName } = subject.source;
  const neighbours = "skill" in subject && folderName === undefined ? subject.resources : [];
  return new Map(
    [manifest, ...files.filter(({ path }) => CODE.test(path)), ...neighbours, ...files].map((file) => [
      file.path,
      file,
    ]),
  ).values();
}
