// Keeps the runtimes' folders in step with a project's skills, commands and subagents. It runs in the project's root.

import { readFileSync } from "node:fs";
import { sha256 } from "#sha256";
import { checkOptions } from "../../compiler/batch.ts";
import type { WrittenPlugin } from "../../compiler/bundle/plugin.ts";
import { targets } from "../../compiler/targets.ts";
import { areCurrent } from "../../io/disk/stamps.ts";
import type { Change } from "../../io/output/disk-state.ts";
import { hasRecord } from "../../io/output/record.ts";
import type { WrittenSkill } from "../../io/output/writer.ts";
import type { Diagnostic } from "../../model/diagnostics.ts";
import { OUTPUT_RECORD } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import { type Options, shapingOf } from "../../model/options.ts";
import { VERSION } from "../../model/version.ts";
import { optionsIn, type Project } from "../config.ts";
import { exposedSkills } from "../plan/exposed.ts";
import type { PlannedFolder } from "../plan/layouts.ts";
import { planOfProject } from "../plan/plan.ts";
import { type Base, home } from "../plan/runtime-folders.ts";
import { existenceIn } from "../plan/signs.ts";
import { toldOnce } from "../plan/told-once.ts";
import { ignoredFolders, outFolder } from "../sources.ts";
import { buildAnew, resultOf } from "./anew.ts";
import { isWhollyCurrent, type StoredCache } from "./cache.ts";
import type { WrittenSubagent } from "./parts.ts";

export interface BuildOptions extends Options<"choosing" | "allowUnenforced" | "runModules" | "moduleTimeout"> {
  /** Write to the user's folders, not the project's. */
  global?: boolean;
  /** Write nothing, and only tell what would change. */
  check?: boolean;
  force?: boolean;
  /** From an earlier build. */
  cache?: StoredCache;
  /** From a watcher: all sources, and those among them that may have changed since `cache` was made. */
  watched?: { sources: SkillSource[]; touched: ReadonlySet<SkillSource> };
  onProgress?: (done: number, total: number) => void;
}

export interface BuildResult {
  /** `target` joins with `+` the runtimes that read the folder, and `fates` leaves out the native fields. */
  skills: WrittenSkill[];
  subagents: WrittenSubagent[];
  /** Under the `plugin` target. */
  plugins: WrittenPlugin[];
  diagnostics: Diagnostic[];
  changes: Change[];
  folders: PlannedFolder[];
  /** Absent if they were not looked for, or if the search went wrong. */
  sources?: SkillSource[];
  /** They are all lone skills, so one can be read again without a new search. */
  isPlain?: boolean;
  /** Absent if it would say nothing new. */
  cache?: StoredCache;
}

export async function build(project: Project, given: BuildOptions): Promise<BuildResult> {
  const options = optionsIn(project, given);
  checkOptions(project.targets, options);
  const base: Base = given.global ? home() : { scope: "project", base: "." };
  const [plan, folders] = await planOfProject(project, base, options);
  const subagentFolders = folders.forSubagents();
  const recorded = (): string[] => {
    const exists = existenceIn(outFolder(project, ""));
    const names = given.global ? [] : [...targets, ...project.targets].map(({ name }) => name).filter(exists);
    const built = names.map((name) => outFolder(project, name));
    return [...folders.recorded(), ...subagentFolders.recorded(), ...built.filter(hasRecord)];
  };
  // The name of a bundled file holds a digest of its code, which tells apart two builds of one version.
  const keyNow = (): string =>
    sha256([
      JSON.stringify([VERSION, import.meta.url, project, shapingOf(options), choiceIn(options), folders]),
      ...recorded().flatMap((directory) => [directory, readFileSync(`${directory}/${OUTPUT_RECORD}`, "utf8")]),
    ]);

  const cache = given.cache?.key === keyNow() && areCurrent(given.cache.above) ? given.cache : undefined;
  const result =
    cache && isWhollyCurrent(cache)
      ? {
          ...resultOf(cache.skills.map(([, skill]) => skill)),
          subagents: [],
          plugins: [],
          changes: [],
          folders: cache.folders,
        }
      : await buildAnew({ project, plan, folders, subagentFolders, base, options, recorded, keyNow }, cache);
  const exposed = await exposedSkills(folders);
  const told = { ...result, diagnostics: [...toldOnce(result.diagnostics), ...exposed] };
  return given.global ? told : withIgnoredFolders(told, given.check);
}

const choiceIn = ({ plugin, skill, exclude, all }: BuildOptions): unknown[] => [plugin, skill, exclude, all];

/** A clone has no folder that git ignores, so a check cannot ask for one. */
function withIgnoredFolders(result: BuildResult, isCheck?: boolean): BuildResult {
  const written = result.folders.flatMap(({ directory, inPlace }) => (inPlace ? [] : directory));
  const notes = ignoredFolders(written);
  const absent = notes.flatMap(({ file = "" }) => (isCheck && !hasRecord(file) ? `${file}/` : []));
  const changes = result.changes.filter(({ path }) => !absent.some((folder) => path.startsWith(folder)));
  return { ...result, changes, diagnostics: [...result.diagnostics, ...notes] };
}
