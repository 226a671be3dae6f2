// A listing leaves out a skill that its clients cannot take, and the log says why.

import { CHANNELS } from "../compiler/for-model.ts";
import { nameFor } from "../compiler/lower/name.ts";
import { diagnostic, diagnosticsOf, type Report } from "../model/diagnostics.ts";
import { memoized } from "../model/memo.ts";
import { prepareSearch } from "../registry/search.ts";
import { RequestError } from "./errors.ts";
import type { ServedSkill } from "./snapshot.ts";
import { mapYielding } from "./yielding.ts";

/** What a conversion would warn of is on the page, and would drown the log. */
export const quiet: Report = () => {};

export function reportNotOffered({ name, settings }: ServedSkill, where: string, why: string, hint?: string): void {
  settings.report(diagnostic("skill-not-offered", `${name} is left out of ${where}. ${why}`, { skill: name, hint }));
}

/** What a step gives, or `undefined` if it refuses the skill. */
export async function unlessRefused<T>(served: ServedSkill, where: string, step: () => T | Promise<T>) {
  try {
    return await step();
  } catch (error) {
    const causes = error instanceof RequestError ? [{ message: error.message, hint: undefined }] : diagnosticsOf(error);
    for (const { message, hint } of causes) reportNotOffered(served, where, message, hint);
    return undefined;
  }
}

/** The first search takes every description apart, which is too long for one turn. */
export async function readyForSearch(skills: readonly ServedSkill[], query?: string): Promise<readonly ServedSkill[]> {
  if (query) await mapYielding(skills, ({ skill }) => prepareSearch(skill));
  return skills;
}

/** MCP and the well-known index both take only names that meet the specification, in ASCII. */
export const specNameOf = memoized(({ name }: ServedSkill) => nameFor(name, CHANNELS.mcp));

export function bySpecName(skills: readonly ServedSkill[], where: string): Map<string, ServedSkill> {
  const byName = new Map<string, ServedSkill>();
  for (const served of skills) {
    const rival = byName.get(specNameOf(served));
    if (rival) reportNotOffered(served, where, `${rival.name} has the same name there.`, "Rename one of them.");
    else byName.set(specNameOf(served), served);
  }
  return byName;
}
