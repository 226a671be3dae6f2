// Finding the skills in a root, for a registry and for `panskill list` alike.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { withoutOwnOutput } from "../compiler/find/find.ts";
import { manifestOf } from "../compiler/read-each.ts";
import { findLocalSkills, type LocalOptions } from "../io/disk/local.ts";
import { diagnostic, diagnosticsOf, type Report } from "../model/diagnostics.ts";
import type { SkillSource } from "../model/format.ts";
import type { RegisteredSkill } from "./registered.ts";
import type { ResolvedRoot } from "./roots.ts";
import type { SkillOrigin } from "./types.ts";

/** A root that is missing or empty is no fault. */
export function findInRoot({ path, typed }: ResolvedRoot, options: LocalOptions, report: Report): SkillSource[] {
  if (!existsSync(path)) {
    report(diagnostic("root-missing", `${typed} does not exist, so no skills come from there.`, { file: typed }));
    return [];
  }
  // The program may have changed its working folder since the root was named.
  const shown = resolve(typed) === path ? typed : path;
  return findLocalSkills(shown, (found) => found.code === "no-skills" || report(found), options);
}

export const originIn = (
  { path, scope = "workspace", source = "" }: ResolvedRoot,
  skill: SkillSource,
): SkillOrigin => ({
  scope,
  source,
  root: path,
  dir: resolve(skill.location),
});

/** A broken skill is reported and left out. A build is not even read where its source is found too. */
export function entriesOf(
  sources: readonly SkillSource[],
  read: (source: SkillSource) => RegisteredSkill,
  report: Report,
): RegisteredSkill[] {
  function entryOf(source: SkillSource): RegisteredSkill | undefined {
    try {
      return read(source);
    } catch (error) {
      diagnosticsOf(error, manifestOf(source)).forEach(report);
      return undefined;
    }
  }
  if (!sources.some(({ writtenBy }) => writtenBy)) return sources.flatMap((source) => entryOf(source) ?? []);
  const authored = new Map(sources.filter(({ writtenBy }) => !writtenBy).map((source) => [source, entryOf(source)]));
  const nameOf = (source: SkillSource): string => authored.get(source)?.info.name ?? source.folderName ?? "";
  return withoutOwnOutput(sources, (source) => [source, nameOf(source)]).flatMap(
    (source) => (source.writtenBy ? entryOf(source) : authored.get(source)) ?? [],
  );
}
