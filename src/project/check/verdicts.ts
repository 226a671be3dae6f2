// What an earlier check made of each skill, so that an edit within some skills costs only their checking.

import { dirname } from "node:path";
import { nameAtAGlance } from "../../compiler/find/glance.ts";
import { manifestOf } from "../../compiler/read-each.ts";
import { isWithinAny } from "../../io/disk/paths.ts";
import type { SkillSource } from "../../model/format.ts";
import type { Opened } from "../../model/package.ts";
import { contextOf } from "../build/cache.ts";
import type { Verdict } from "./lint.ts";

export interface StoredVerdicts {
  /** Which sources there were, and what their plugins said of them. */
  found: string;
  /** By the skill's real path. */
  verdicts: [folder: string, Verdict][];
}

const foundIn = ({ skills, packages }: Opened): string =>
  JSON.stringify([skills.map(manifestOf), contextOf(skills, packages)]);

/** What becomes of a skill whose name another bears depends on that one. */
export function toStore(opened: Opened, verdicts: ReadonlyMap<SkillSource, Verdict>): StoredVerdicts {
  const bearers = new Map<string | undefined, number>();
  for (const { skill } of verdicts.values()) bearers.set(skill?.name, (bearers.get(skill?.name) ?? 0) + 1);
  const stored = [...verdicts].flatMap(([{ realPath, choice }, verdict]): StoredVerdicts["verdicts"] => {
    const isAlone = !verdict.leansOnOthers && !choice && bearers.get(verdict.skill?.name) === 1;
    return realPath && verdict.skill ? [[realPath, { ...verdict, leansOnOthers: !isAlone }]] : [];
  });
  return { found: foundIn(opened), verdicts: stored };
}

const withParents = (path: string): string[] => (path === dirname(path) ? [] : [path, ...withParents(dirname(path))]);

/** None holds if a skill has come, gone or been renamed, or if anything outside the skills has changed. */
export function stillHolding(
  opened: Opened,
  { found, verdicts }: StoredVerdicts,
  changed: readonly string[],
): Map<SkillSource, Verdict> {
  const earlier = new Map(verdicts);
  const folders = new Set(earlier.keys());
  if (found !== foundIn(opened) || !changed.every((path) => isWithinAny(folders, path))) return new Map();
  const around = new Set(changed.flatMap(withParents));
  const edited = new Set([...folders].filter((folder) => around.has(folder)));
  const holding = new Map<SkillSource, Verdict>();
  for (const source of opened.skills) {
    const { realPath = "" } = source;
    const verdict = earlier.get(realPath);
    if (edited.has(realPath) && verdict?.skill?.name !== nameAtAGlance(source)) return new Map();
    if (!verdict || verdict.leansOnOthers) continue;
    if (![realPath, ...verdict.asked].some((path) => isWithinAny(edited, path))) holding.set(source, verdict);
  }
  return holding;
}
