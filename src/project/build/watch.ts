// Builds again whenever a source or a setting changes or output is deleted, and then only the skills concerned.

import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { glanceAt } from "../../compiler/find/glance.ts";
import { MANIFEST_PATHS } from "../../compiler/find/manifests.ts";
import { takenTogether } from "../../compiler/find/outside.ts";
import { manifestOf } from "../../compiler/read-each.ts";
import { IGNORE_FILE } from "../../io/disk/ignored.ts";
import { findLocalSkills } from "../../io/disk/local.ts";
import { isWithin } from "../../io/disk/paths.ts";
import { placesOfGuards, Stamps } from "../../io/disk/stamps.ts";
import { Watcher } from "../../io/disk/watch.ts";
import { type Diagnostic, diagnosticsOf, UsageError } from "../../model/diagnostics.ts";
import { CONFIG_FILE } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import { type Project, readProject } from "../config.ts";
import { LOCK_FILE } from "../install/lock.ts";
import { documentsOf, outputFolders } from "../sources.ts";
import { type BuildOptions, type BuildResult, build } from "./build.ts";
import { type CachedSkill, hasNewName } from "./cache.ts";

export interface WatchListener {
  /** `isEcho` marks a build after output went, maybe by the last one. It is worth telling only if it finds something new. */
  built(result: BuildResult, project: Project, isEcho: boolean): Promise<void>;
  failed(diagnostics: Diagnostic[]): void;
  ready(): void;
}

/** Never ends. A fault in the config is told, and waits for the next change. */
export async function watchProject(first: Project, options: BuildOptions, listener: WatchListener): Promise<never> {
  let project = first;
  let { cache } = options;
  let sources: SkillSource[] | undefined;
  let skipped: string[] = [];

  const skips = (path: string): boolean => skipped.some((folder) => isWithin(folder, path));
  const watcher = new Watcher({ settleMs: 5, followSymlinks: true, skips }, (found) => listener.failed([found]));
  const follow = (): void => {
    skipped = outputFolders(project).map((folder) => resolve(folder));
    const settings = project.targets
      .flatMap(({ hidingRule }) => hidingRule?.project ?? [])
      .filter((file) => existsSync(dirname(file)));
    const targetFiles = [project.config.targets].flat().filter((choice) => /\.ya?ml$/.test(choice));
    const manifests = MANIFEST_PATHS.filter((file) => existsSync(file));
    watcher.add([CONFIG_FILE, IGNORE_FILE, LOCK_FILE, ...manifests, ...project.sources, ...settings, ...targetFiles]);
    // A document's $refs lead to the files around it. The whole project is too much to watch.
    const roots = Object.values(project.config.apis ?? {}).flatMap(({ refRoot }) => refRoot ?? []);
    const around = [...documentsOf(project).flatMap((path) => [path, dirname(path)]), ...roots];
    watcher.add(around.filter((path) => !isWithin(resolve(path), resolve())));
  };

  async function rebuild(paths: readonly string[], isEcho: boolean): Promise<void> {
    try {
      const watched = sources && refreshed(sources, paths, project, new Map(cache?.skills));
      if (!watched) {
        project = await readProject(project.root);
        follow();
      }
      sources = undefined;
      // A build that is skipped as a whole would not tell of the sources.
      const result = await build(project, { ...options, cache: cache && { ...cache, search: undefined }, watched });
      cache = result.cache ?? cache;
      sources = result.isPlain ? result.sources : undefined;
      const above = watched ? [] : new Stamps().addSurroundings(result.sources ?? []).taken;
      watcher.add(above.flatMap(([path, ino]) => (ino ? path : [])));
      const guarding = new Set(result.sources?.flatMap(({ takenFrom }) => takenFrom ?? []));
      watcher.add([...guarding].flatMap(placesOfGuards));
      const asked = new Set(cache?.skills.flatMap(([, { asked = [] }]) => asked));
      watcher.add([...asked].filter((path) => existsSync(dirname(path))));
      const written = [...result.skills, ...result.subagents].map(({ directory }) => directory);
      const outputs = [...written, ...result.folders.flatMap(({ directory, inPlace }) => (inPlace ? [] : directory))];
      watcher.add([...new Set(outputs)], { isOutput: true });
      await watcher.ready();
      await listener.built(result, project, isEcho);
    } catch (error) {
      if (isEcho) return;
      listener.failed(
        error instanceof UsageError
          ? [{ severity: "error", code: "usage", message: error.message }]
          : diagnosticsOf(error),
      );
    }
  }

  follow();
  await watcher.ready();
  await rebuild([], false);
  listener.ready();
  for (;;) {
    const paths = await watcher.changes();
    if (paths.length > 0) await rebuild(paths, paths.every(skips));
  }
}

/** The sources with those read anew that hold these paths, or nothing if the whole project must be searched again. */
function refreshed(
  sources: readonly SkillSource[],
  paths: readonly string[],
  project: Project,
  built: ReadonlyMap<string, CachedSkill>,
): BuildOptions["watched"] {
  const asked = [...built.values()].flatMap((skill) => skill.asked ?? []);
  if (asked.some((path) => paths.some((changed) => path === changed || path === dirname(changed)))) return undefined;
  if (project.config.nested || project.config.apis || paths.includes(resolve(CONFIG_FILE))) return undefined;
  const indexes = new Map(sources.map(({ location }, index) => [resolve(location), index]));
  const holders = new Set<number>();
  for (const path of paths) {
    let folder = dirname(path);
    while (!indexes.has(folder) && folder !== dirname(folder)) folder = dirname(folder);
    const index = indexes.get(folder);
    if (index === undefined) return undefined;
    holders.add(index);
  }

  const result = { sources: [...sources], touched: new Set<SkillSource>() };
  for (const index of holders) {
    const before = sources[index] as SkillSource;
    const named = project.sources.find((folder) => isWithin(resolve(folder), resolve(before.location)));
    const found = findLocalSkills(before.location, () => {}, { avoid: outputFolders(project), named });
    const [now] = takenTogether(found, sources);
    if (!now || manifestOf(now) !== manifestOf(before) || hasNewName(now, built)) return undefined;
    if (glanceAt(now).isInternal) return undefined;
    // Its place told these, and has not changed.
    const fresh = { ...now, dialect: before.dialect, origin: before.origin };
    result.sources[index] = fresh;
    result.touched.add(fresh);
  }
  return result;
}
