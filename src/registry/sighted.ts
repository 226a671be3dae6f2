// What is worth a warning in how runtimes take an installed skill.

import { type Diagnostic, diagnostic, listOf } from "../model/diagnostics.ts";
import type { Sighting } from "./inventory.ts";

export function notLoaded({ entry: { file, info }, droppedBy }: Sighting): Diagnostic[] {
  return Array.from(new Set(droppedBy.values()), (why) => {
    const titles = [...droppedBy].flatMap(([{ title }, reason]) => (reason === why ? title : []));
    const message = `${listOf(titles)} ${titles.length > 1 ? "drop" : "drops"} a skill ${why}, so it is not listed.`;
    return diagnostic("not-loaded", message, {
      file,
      skill: info.name,
      hint: "`panskill build` writes a copy that loads.",
    });
  });
}

/** A usual runtime is listed without any sign of it, so it gives no cause for a warning. */
export function startedByModel({ entry: { file, info }, runtimes }: Sighting): Diagnostic[] {
  const ignoring = runtimes.filter(
    ({ manualOnly, evidence, isUsual }) => !manualOnly && evidence?.manualOnly && !isUsual,
  );
  if (info.modelInvocable || ignoring.length === 0) return [];
  const message = `In ${listOf(ignoring.map(({ title }) => title))}, the model can start this manual-only skill.`;
  return [diagnostic("manual-only-ignored", message, { file, skill: info.name })];
}
