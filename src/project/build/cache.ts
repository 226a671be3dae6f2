// What earlier builds made of each skill. It lies outside the project, and losing it costs only time.

import { resolve } from "node:path";
import { sha256 } from "#sha256";
import { type Destination, pathOf } from "../../compiler/batch.ts";
import { MANIFEST_PATHS } from "../../compiler/find/manifests.ts";
import { hasAsked, nameAtAGlance } from "../../compiler/find/outside.ts";
import { isLitterPath } from "../../compiler/find/skill-files.ts";
import { manifestOf } from "../../compiler/read-each.ts";
import { DiskContent } from "../../io/disk/content.ts";
import { IgnoreRules } from "../../io/disk/ignored.ts";
import { areCurrent, isSettled, pathsAskedBy, type Stamp, Stamps } from "../../io/disk/stamps.ts";
import type { Change } from "../../io/output/disk-state.ts";
import { readRecord } from "../../io/output/record.ts";
import type { WrittenSkill } from "../../io/output/writer.ts";
import type { Diagnostic } from "../../model/diagnostics.ts";
import { digestOf } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import type { OutputRecord } from "../../model/output-record.ts";
import type { Package } from "../../model/package.ts";
import type { Project } from "../config.ts";
import type { PlannedFolder } from "../plan/layouts.ts";
import { outputFolders } from "../sources.ts";

export interface CachedSkill {
  name: string;
  outputs: WrittenSkill[];
  diagnostics: Diagnostic[];
  /** Of the source and the outputs. */
  stamps?: Stamp[];
  /** The files outside it that were consulted. Present, if empty, where it only looked for a skill by name. */
  asked?: string[];
}

export interface StoredCache {
  /** A digest of all that bears on every skill: the compiler, the config and the outputs' records. */
  key: string;
  /** See `contextOf`. */
  context?: string;
  /** Of the configs and .gitignore files above the skills. */
  above: Stamp[];
  /** By the source's location, in the order of the sources. */
  skills: [location: string, CachedSkill][];
  folders: PlannedFolder[];
  /** Of the folders in which skills were looked for. Present if `skills` says all that the build did. */
  search?: Stamp[];
}

const isCurrent = ({ stamps }: CachedSkill): boolean => stamps !== undefined && areCurrent(stamps);

/** A digest of what bears on a skill from its plugin: names, guards, and what it may call. Absent for lone skills. */
export function contextOf(sources: readonly SkillSource[], packages: readonly Package[]): string | undefined {
  const placed = sources.filter(
    ({ memberOf, takenFrom, command, alias }) => memberOf || takenFrom || command !== undefined || alias,
  );
  const plugins = [...packages, ...new Set(sources.flatMap(({ takenFrom }) => takenFrom ?? []))];
  if (placed.length + plugins.length === 0) return undefined;
  const described = (source: SkillSource): unknown[] => {
    const { memberOf, dialect, command, alias, folderName, manifest } = source;
    const contents = folderName === undefined && unlessUnreadable(() => digestOf([manifest]));
    return [manifestOf(source), memberOf?.package.plugin?.name, dialect, command, alias, contents];
  };
  const parts = plugins.map((each) => [each.plugin?.manifest, each.parts.map(({ source }) => described(source))]);
  return sha256([JSON.stringify([placed.map(described), parts])]);
}

/** The fault is met again, and reported, when the file is read. */
function unlessUnreadable(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** A skill under a new name may be the one that another calls. */
export const hasNewName = (source: SkillSource, earlier: ReadonlyMap<string, CachedSkill>): boolean =>
  earlier.get(source.location)?.name !== nameAtAGlance(source);

/** Whether a build would find every skill, and every output, as they were. */
export const isWhollyCurrent = ({ search, skills }: StoredCache): boolean =>
  search !== undefined && areCurrent(search) && skills.every(([, skill]) => isCurrent(skill));

/** Which skills of one build stand as an earlier build left them, and what this one made of the others. */
export class BuildCache {
  /** The sources to read. It grows while they are read, if one takes the name of a skill that seemed done. */
  readonly pending: SkillSource[] = [];
  readonly #sources: readonly SkillSource[];
  readonly #started: number;
  readonly #skills = new Map<SkillSource, CachedSkill>();
  readonly #bearers = new Map<string, SkillSource>();
  /** Names that several sources bear. What becomes of one then depends on the others, so none is cached. */
  readonly #contested = new Set<string>();
  readonly #rules = new IgnoreRules(resolve());

  /** `touched` comes from a watcher: no other source has changed. `started` is when this build began. */
  constructor(
    sources: readonly SkillSource[],
    started: number,
    stored?: StoredCache,
    touched?: ReadonlySet<SkillSource>,
  ) {
    this.#sources = sources;
    this.#started = started;
    const earlier = new Map(stored?.skills);
    const changed = new Set(
      sources.filter((source) => {
        const skill = earlier.get(source.location);
        return !skill || source.choice || (touched ? touched.has(source) : !isCurrent(skill));
      }),
    );
    const mayBeCalled =
      [...earlier.values()].some(({ asked }) => asked) && [...changed].some((each) => hasNewName(each, earlier));
    for (const source of sources) {
      const skill = earlier.get(source.location);
      if (skill && !changed.has(source) && !(skill.asked && mayBeCalled)) {
        this.#skills.set(source, skill);
        this.#bearers.set(skill.name, source);
      } else this.pending.push(source);
    }
  }

  /** In the order of the sources. */
  get skills(): CachedSkill[] {
    return this.#sources.flatMap((source) => this.#skills.get(source) ?? []);
  }

  /** Tells of a source that was read. */
  meet(source: SkillSource, name: string): void {
    const bearer = this.#bearers.get(name) ?? source;
    this.#bearers.set(name, bearer);
    if (bearer === source) return;
    this.#contested.add(name);
    if (this.pending.includes(bearer)) return;
    this.#skills.delete(bearer);
    this.pending.push(bearer);
  }

  enter(source: SkillSource, skill: CachedSkill): void {
    this.#skills.set(source, hasAsked(source) ? { ...skill, asked: pathsAskedBy(source) } : skill);
  }

  /** What a later build may trust. Call it after the commit, which began at `committing`, but before unlocking. */
  toStore(changes: readonly Change[], committing: number): Pick<StoredCache, "skills" | "above"> {
    const written = new Set(changes.map(({ path }) => path));
    const isAsRecorded = recordTest();
    const skills: StoredCache["skills"] = [];
    for (const source of this.#sources) {
      const skill = this.#skills.get(source);
      // A lone file may borrow its neighbours, and a package's module may import anything.
      if (!skill || !source.realPath || source.format === "agentium" || this.#contested.has(skill.name)) continue;
      // One document may give several skills.
      if (source.choice) continue;
      if (skill.diagnostics.some(({ code }) => OF_THE_DISK.test(code))) continue;
      skills.push([source.location, skill]);
      if (skill.stamps) continue;
      const stamps = this.#stampSource(source, source.realPath).addOutside(source);
      for (const output of skill.outputs) {
        for (const file of output.files) {
          const path = `${pathOf(output)}/${file}`;
          // What was staged before the commit, nobody has edited since. Any other recent file is read again.
          stamps.add(
            path,
            ({ mtimeMs, size }) =>
              (written.has(path) && isSettled(mtimeMs, committing)) ||
              (isSettled(mtimeMs, Date.now()) && isAsRecorded(output, file, size)),
          );
        }
      }
      skill.stamps = stamps.taken;
    }
    // Git's index changes with each commit, and bears only on skills that are never current anyway.
    return { skills, above: new Stamps(this.#started).addSurroundings(this.#sources, { tracked: false }).taken };
  }

  #stampSource({ location, manifest }: SkillSource, realPath: string): Stamps {
    const stamps = new Stamps(this.#started);
    const hasRule = this.#rules.inSkill(realPath, manifest.path, { evenIfTracked: true });
    return stamps.addTree(location, (path, isFolder) => {
      const inner = path.slice(location.length + 1);
      if (isLitterPath(inner)) return false;
      // Whether such a file belongs to the skill depends on whether git tracks it.
      return !(hasRule(inner, isFolder) && stamps.spoil());
    });
  }
}

/** What these say depends on more than the skill and the config. */
const OF_THE_DISK = /^(io-error|output-|stale-|path-escape|duplicate-skill)/;

/** Gives the test of whether a written file holds what its folder's record says. */
function recordTest(): (at: Destination, file: string, size: number) => boolean {
  const records = new Map<string, OutputRecord>();
  return (at, file, size) => {
    if (!records.has(at.directory)) records.set(at.directory, readRecord(at.directory).units);
    const recorded = records.get(at.directory)?.get(at.folder)?.files.get(file);
    return recorded === sha256(new DiskContent(`${pathOf(at)}/${file}`, size).chunks());
  };
}

/** Of the folders in which a further skill or part could appear, and of what may be a manifest there. */
export function stampSearch(project: Project, sources: readonly SkillSource[], moment: number): Stamp[] {
  const passed = new Set(
    [...outputFolders(project), ...sources.map(({ location }) => location)].map((path) => resolve(path)),
  );
  const isSearched = (path: string, isFolder: boolean): boolean =>
    isFolder ? !/\/(node_modules|\.git)$/.test(path) && !passed.has(resolve(path)) : path.endsWith(".json");
  const stamps = new Stamps(moment);
  // A manifest makes the skills below it a plugin's.
  for (const path of MANIFEST_PATHS) stamps.add(path);
  for (const folder of project.sources) stamps.addTree(folder, isSearched);
  return stamps.taken;
}
