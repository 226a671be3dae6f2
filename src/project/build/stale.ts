// Which earlier output goes. A source that is broken or missing is no reason to delete what it gave.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Destination, pathOf } from "../../compiler/batch.ts";
import { isWithin } from "../../io/disk/paths.ts";
import { diagnostic, hasErrors, listOf, type Report } from "../../model/diagnostics.ts";
import type { SkillSource } from "../../model/format.ts";
import { baseName } from "../../model/paths.ts";
import type { Target } from "../../model/target.ts";
import { kebabCase } from "../../model/text/names.ts";
import type { Project } from "../config.ts";
import { foldersOf } from "../plan/routes.ts";
import type { RuntimeFolders } from "../plan/runtime-folders.ts";
import type { CachedSkill } from "./cache.ts";

export interface Findings {
  /** Every skill, command and part. */
  sources: readonly SkillSource[];
  /** The names of those that were read. Each has gone where it should, whatever became of the others. */
  routed: readonly string[];
  unread: readonly SkillSource[];
  isSearchWhole: boolean;
}

export class Pruning {
  readonly #project: Project;
  readonly #findings: Findings;
  readonly #routed: Set<string>;
  readonly #emptySource: string | undefined;
  readonly #spared: string[] = [];

  constructor(project: Project, findings: Findings, force?: boolean) {
    this.#project = project;
    this.#findings = findings;
    this.#routed = new Set(findings.routed.map((name) => kebabCase(name)));
    const isEmpty = (folder: string): boolean => !findings.sources.some((each) => isFoundIn(folder, each));
    this.#emptySource = force ? undefined : project.sources.find(isEmpty);
  }

  isStale(at: Destination): boolean {
    const { isSearchWhole, unread } = this.#findings;
    // A subagent is known by its file.
    const name = baseName(at.folder).replace(/(\.agent)?\.(md|toml)$/, "");
    if (this.#routed.has(kebabCase(name))) return true;
    if (!isSearchWhole || unread.some((source) => mayBecome(source, name))) return false;
    if (this.#emptySource !== undefined) this.#spared.push(pathOf(at));
    return this.#emptySource === undefined;
  }

  reportSpared(report: Report): void {
    if (this.#spared.length === 0) return;
    const hint = "If those skills are meant to go, build with --force, or take the folder out of `source`.";
    const message = `The source ${this.#emptySource} holds no skill, so nothing is removed: ${listOf(this.#spared)}.`;
    report(diagnostic("empty-source", message, { ...this.#project.locate("source"), hint }));
  }
}

/**
 * Gives the test of whether a denial that the build did not ask for has done its work: the skill was built anew without
 * a fault, or no copy of it is left. `isComplete` says that every source was read.
 */
export function overDenials(skills: readonly CachedSkill[], isComplete: boolean, folders: RuntimeFolders) {
  const byName = new Map(skills.map((each) => [each.name, each]));
  return ({ skill, name }: { skill: string; name: string }, runtime: Target): boolean => {
    const built = byName.get(skill);
    // One that the cache vouches for was not planned, and so asked for nothing.
    if (built ? built.stamps : !isComplete) return false;
    const hasCopy = foldersOf(runtime, folders.scope).some((folder) => existsSync(folders.pathOf(`${folder}/${name}`)));
    return !hasCopy || (built !== undefined && !hasErrors(built.diagnostics));
  };
}

const isFoundIn = (folder: string, { location, manifest }: SkillSource): boolean =>
  isWithin(resolve(folder), resolve(location, manifest.path));

/** What is broken has no name to go by, so it keeps each output whose name its folder, its file or its text holds. */
function mayBecome({ folderName, manifest, alias, command, choice }: SkillSource, name: string): boolean {
  const names = [folderName ?? manifest.path.replace(/\..*/, ""), alias, command, choice?.name];
  if (names.some((each) => each && kebabCase(each) === kebabCase(name))) return true;
  try {
    const [start = new Uint8Array()] = manifest.content.chunks();
    return Buffer.from(start.subarray(0, 2048)).includes(name);
  } catch {
    return true;
  }
}
