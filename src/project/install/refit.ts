// One skill's coming or going bears on others, which are compiled again from their locked sources.

import { attempt, type Diagnostic, diagnostic, listOf, type Report } from "../../model/diagnostics.ts";
import { acceptedStill } from "./accepted.ts";
import { renewed } from "./entry.ts";
import type { Installation } from "./installation.ts";
import type { Lock } from "./lock.ts";
import { outOfStep } from "./needs.ts";
import type { InstallOptions, Run } from "./options.ts";
import { reopen } from "./reopen.ts";

export const runtimeMissing = (skill: string, runtimes: readonly string[]): Diagnostic =>
  diagnostic("runtime-missing", `${skill} is not compiled for ${listOf(runtimes)}, which the project now uses.`, {
    skill,
    hint: `Run \`panskill update ${skill}\`.`,
  });

const ignore = (): void => {};

const asLocked = (entries: Lock, { base, lock }: Installation, { cacheDir, indexes }: Run<InstallOptions>) =>
  reopen(entries, base, { cacheDir, indexes, isExact: true, installed: lock }, ignore);

/** A runtime that is new to the project finds the skills in its folder, so the restricted ones must hold there too. */
export async function refitForRuntimes(
  exposed: Lock,
  installation: Installation,
  options: Run<InstallOptions>,
  report: Report,
): Promise<void> {
  const reopened = await asLocked(exposed, installation, options);
  for (const [id, entry] of exposed) {
    const item = reopened.get(id)?.item;
    const targets = item && installation.runtimesFor(item, { targets: entry.targets });
    if (targets && targets.length <= entry.targets.length) continue;
    if (item && targets && (await acceptedStill(item, entry, installation.before)))
      await installation.put(item, { ...renewed(entry, item), targets }, report);
    else report(runtimeMissing(id, installation.bystandersOf(entry)));
  }
}

/** A link is kept while its skill lies beside, and otherwise the file comes along. */
export async function refitLinks(
  installation: Installation,
  options: Run<InstallOptions>,
  report: Report,
): Promise<void> {
  const stale = outOfStep(installation.lock);
  if (stale.size === 0) return;
  for (const { item, entry } of (await asLocked(stale, installation, options)).values())
    await attempt(undefined, ignore, async () => {
      const accepted = await acceptedStill(item, entry, installation.before);
      if (accepted) await installation.refit(item, { ...renewed(entry, item), ...accepted }, ignore);
    });
  for (const skill of outOfStep(installation.lock).keys()) {
    const message = `${skill} refers to a skill that has come or gone, and could not be compiled again as it is locked.`;
    report(diagnostic("update-needed", message, { skill, hint: `Run \`panskill update ${skill}\`.` }));
  }
}
