// The targets that `init` takes from the signs in a project.

import { readSkill } from "../compiler/read.ts";
import { attempt, diagnostic, listOf, type Report } from "../model/diagnostics.ts";
import type { SourceFolder } from "./init-parts.ts";
import { detectRuntimes } from "./plan/signs.ts";

const ignore: Report = () => {};

/** A mere sign of a runtime must not fail the first build, so one that would refuse a manual-only skill is only named. */
export async function detectTargets(sources: readonly SourceFolder[], report: Report): Promise<string[]> {
  const detected = detectRuntimes({ scope: "project", base: "." });
  const unable = detected.filter(({ manualOnly }) => !manualOnly);
  const skill = unable.length > 0 && unable.length < detected.length ? await firstManualOnly(sources) : undefined;
  if (skill !== undefined) {
    const titles = listOf(unable.map(({ title }) => title));
    const message = `There are signs of ${titles}, where "${skill}" would not stay manual-only, so the targets do not include that.`;
    const hint = `If you add ${listOf(unable.map(({ name }) => name))}, the skill goes only where it stays manual-only.`;
    report(diagnostic("manual-only-ignored", message, { skill, hint }));
  }
  return detected.flatMap((each) => (skill !== undefined && unable.includes(each) ? [] : each.name));
}

async function firstManualOnly(sources: readonly SourceFolder[]): Promise<string | undefined> {
  for (const source of sources.flatMap(({ skills }) => skills)) {
    const loaded = await attempt(undefined, ignore, () => readSkill(source, {}, ignore));
    if (loaded?.skill.modelInvocable === false) return loaded.skill.name;
  }
  return undefined;
}
