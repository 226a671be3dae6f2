// What one installed item has to do with the others of its source.

import { posix } from "node:path";
import type { Pool } from "../../compiler/find/choose.ts";
import { takenTogether } from "../../compiler/find/outside.ts";
import { manifestOf } from "../../compiler/read-each.ts";
import type { Fetched } from "../../io/fetch/context.ts";
import { identityOf } from "../../io/kinds.ts";
import type { TargetChoice } from "../../io/targets.ts";
import { diagnostic, type Report } from "../../model/diagnostics.ts";
import { compareText } from "../../model/files.ts";
import type { LoadedSkill, Neighbour, SkillSource } from "../../model/format.ts";
import { own, unlessEmpty } from "../../model/json.ts";
import type { Part } from "../../model/package.ts";
import { type Candidate, idOf, readQuietly } from "./candidates.ts";
import type { Lock, LockedSkill } from "./lock.ts";

interface Bringing {
  pool: Pool<Fetched>;
  /** All of the pool, by their files. */
  candidates: ReadonlyMap<string, Candidate>;
  from?: TargetChoice;
  mayCome(other: Candidate, needer: Candidate): boolean;
}

/** Those that the chosen ones link to or call, each with the chosen one for whose sake it comes. */
export async function neededBy(
  chosen: readonly Candidate[],
  { pool, candidates, from, mayCome }: Bringing,
  report: Report,
): Promise<Map<Candidate, Candidate>> {
  const sources = Array.from(candidates.values(), ({ source }) => source);
  const together = new Map(takenTogether(sources).map((each) => [manifestOf(each), each]));
  // The skills of an index come in archives of their own, and so have no neighbours.
  const listed = new Map(sources.flatMap((each) => (each.origin.pin?.archive ? [[each.folderName ?? "", each]] : [])));
  const published = listed.size > 0 ? await import("../../io/fetch/published.ts") : undefined;
  const causes = new Map(chosen.map((each) => [each, each]));
  // The loop also reaches what it adds.
  for (const [needer, cause] of causes) {
    const source = together.get(manifestOf(needer.source)) ?? needer.source;
    const { skills = [], subagents = [] } = (await readQuietly({ ...needer, source }, from))?.needs ?? {};
    const called = [...skills.filter(({ isTaken }) => isTaken), ...subagents, ...pool.subagentsOf(needer.source)];
    for (const each of [...called.map((one) => one.source), ...(published?.calledAmong(listed, source) ?? [])]) {
      const other = candidates.get(manifestOf(each));
      if (!other || causes.has(other) || !mayCome(other, needer)) continue;
      causes.set(other, cause);
      const [skill, by] = [await idOf(other), await idOf(needer)];
      report(diagnostic("skill-brought", `${skill} comes too, since ${by} links to it or calls it.`, { skill }));
    }
  }
  return new Map([...causes].slice(chosen.length));
}

/** What an entry knew of and went without, its user has removed or left out. */
export const isNewTo = (entry: LockedSkill | undefined, { source }: Candidate): boolean =>
  own(entry?.beside, source.origin.path ?? "") === undefined;

/** The lock file's record of what this one refers to. `present` are the subagents that are installed, by their files. */
export function besideOf(
  { source, needs }: Pick<LoadedSkill, "source" | "needs">,
  subagents: readonly Part[],
  present: ReadonlyMap<string, unknown>,
): LockedSkill["beside"] {
  const entries = [
    ...(needs?.skills ?? []).map((each) => [pathOf(each, source), each.isTaken] as const),
    ...[...subagents, ...(needs?.subagents ?? [])].map(
      (each) => [each.source.origin?.path ?? each.path, present.has(manifestOf(each.source))] as const,
    ),
  ];
  return unlessEmpty(Object.fromEntries(entries.sort(([a], [b]) => compareText(a, b))));
}

/** The folder from which its paths count, in its source. */
export const homeOf = ({ origin, folderName }: SkillSource): string =>
  folderName === undefined ? posix.dirname(origin?.path ?? "") : (origin?.path ?? "");

/** Where another skill lies in the source of this one. */
export function pathOf({ path, source: { origin, folderName, manifest } }: Neighbour, from: SkillSource): string {
  return (
    (origin?.source === from.origin?.source && origin?.path) ||
    posix.join(homeOf(from), path, folderName === undefined && !path.endsWith(manifest.path) ? manifest.path : "")
  );
}

/** The entries that were compiled beside something which has gone since, or without something that has come. */
export function outOfStep(lock: Lock): Lock {
  const installed = new Set(Array.from(lock.values(), identityOf));
  const isOut = ({ source, beside = {} }: LockedSkill): boolean =>
    Object.entries(beside).some(
      ([path, wasThere]) => wasThere !== (!path.startsWith("..") && installed.has(identityOf({ source, path }))),
    );
  return new Map([...lock].filter(([, entry]) => isOut(entry)));
}
