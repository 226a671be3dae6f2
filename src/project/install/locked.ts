// `install`, `update` and `remove`: the commands that start from the lock file.

import { reviewOf } from "../../compiler/review/index.ts";
import { attempt, diagnostic, fail, listOf, type Report } from "../../model/diagnostics.ts";
import { sameJson } from "../../model/json.ts";
import { VERSION } from "../../model/version.ts";
import { isRestricted } from "../plan/plan.ts";
import type { Base } from "../plan/runtime-folders.ts";
import { readAndHashed } from "./digests.ts";
import { type Entry, renewed } from "./entry.ts";
import { Installation } from "./installation.ts";
import type { Item } from "./item.ts";
import { type Lock, type LockedSkill, lockFileOf, readLock, subagentId } from "./lock.ts";
import type { InstallOptions, Run, UpdateOptions } from "./options.ts";
import { refitLinks, runtimeMissing } from "./refit.ts";
import { type Reopened, reopen } from "./reopen.ts";
import { type InstalledSkill, type InstallResult, installing } from "./result.ts";
import { type Proposal, vet } from "./vet.ts";

/** Makes the runtime folders hold exactly what the lock file records, which it never changes. */
export const install = (options: InstallOptions = {}): Promise<InstallResult> => installing(options, installLocked);

/** Follows each source again: a branch or tag to where it now points, a range to its newest version. */
export const update = (names: readonly string[] = [], given: UpdateOptions = {}): Promise<InstallResult> =>
  installing(given, (base, options, report) => updateLocked(names, base, options, report));

export function remove(names: readonly string[], given: InstallOptions = {}): Promise<InstallResult> {
  return installing(given, async (base, options, report) => {
    const known = named(await lockAt(base), names, report);
    return Installation.run(base, options, report, async (installation) => {
      for (const skill of known.keys()) {
        const ofSkill: Report = (found) => report({ skill, ...found });
        if (installation.lock.has(skill)) await attempt(undefined, ofSkill, () => installation.remove(skill));
      }
      await refitLinks(installation, options, report);
    });
  });
}

const lockAt = async (base: Base): Promise<Lock> =>
  (await readLock(lockFileOf(base))) ??
  fail("missing-lock", `There is no ${lockFileOf(base)}.`, {
    hint: "`panskill add <source>` installs a skill and makes the file.",
  });

/** A name is a skill's, else a subagent's, else a plugin's. Without names, all are meant. */
function named(lock: Lock, names: readonly string[], report: Report): Lock {
  const ids = new Set<string>();
  for (const name of names) {
    const id = [name, subagentId(name)].find((each) => lock.has(each));
    const meant = id
      ? [id]
      : [...lock].flatMap(([each, { plugin }]) => (`${PLUGIN}${plugin}` === name || plugin === name ? each : []));
    for (const each of meant) ids.add(each);
    if (meant.length > 0) continue;
    const expected = listOf([...lock.keys()], 20) || undefined;
    report(
      diagnostic("not-installed", `The lock file has no skill, subagent or plugin called "${name}".`, { expected }),
    );
  }
  return new Map([...lock].filter(([id]) => names.length === 0 || ids.has(id)));
}

/** It sets a plugin apart from a skill of its name. */
const PLUGIN = "plugin/";

async function installLocked(base: Base, options: Run<InstallOptions>, report: Report) {
  const installed = await lockAt(base);
  const reopened = await reopen(installed, base, { ...options, isExact: true, installed }, report);
  const running = { force: options.force, isExact: true, items: itemsOf(reopened) };
  return Installation.run(base, running, report, (installation) =>
    putEach(reopened, installed, installation, report, (item, entry) => {
      const missing = installation.runtimesFor(item, entry).filter((choice) => !entry.targets.includes(choice));
      if (missing.length > 0) report(runtimeMissing(item.id, missing));
      return entry;
    }),
  );
}

async function updateLocked(names: readonly string[], base: Base, options: Run<UpdateOptions>, report: Report) {
  const lock = await lockAt(base);
  const survey = options.dryRun ? new (await import("./upstream.ts")).Survey(base, lock, options) : undefined;
  const following = { ...options, isExact: false, installed: lock, survey };
  const reopened = await reopen(named(lock, names, report), base, following, report);
  const proposals: Proposal[] = [];
  for (const { item, neededBy } of reopened.values())
    await attempt(
      lockFileOf(base),
      (found) => report({ skill: item.id, ...found }),
      async () => {
        const files = readAndHashed(item.source, item.files);
        proposals.push({ item, neededBy, review: await reviewOf(item.skill ?? item.subagent, { files }) });
      },
    );
  const { accepted, gained } = await vet(proposals, { base, lock }, options, report);
  const passed: Reopened = new Map([...reopened].filter(([id]) => accepted.has(id)));
  const running = { force: options.force, dryRun: options.dryRun, items: itemsOf(passed) };
  const installed = await Installation.run(base, running, report, async (installation) => {
    await putEach(passed, lock, installation, report, (item, entry) => ({
      ...renewed(entry, item),
      ...accepted.get(item.id),
      targets: installation.runtimesFor(item, entry),
    }));
    await refitLinks(installation, options, report);
  });
  // Whether a restriction holds depends on the project too, so that is told again.
  const isAsBefore = ({ kind, name, status }: InstalledSkill): boolean => {
    const skill = kind ? undefined : passed.get(name)?.item.skill;
    return status === "unchanged" && lock.get(name)?.compiler === VERSION && !!skill && !isRestricted(skill);
  };
  const toldOf = new Set(installed.items.filter(isAsBefore).map(({ name }) => name));
  return { ...installed, toldOf, gained, upstream: await survey?.result(new Set(reopened.keys())) };
}

const itemsOf = (reopened: Reopened): Item[] => Array.from(reopened.values(), ({ item }) => item);

/** `seen` is the lock as it was when the sources were opened. */
async function putEach(
  reopened: Reopened,
  seen: Lock,
  installation: Installation,
  report: Report,
  entryOf: (item: Item, entry: LockedSkill) => Entry,
): Promise<void> {
  for (const [id, { item, entry }] of reopened) {
    // Where another run has changed the entry meanwhile, its word is the later one.
    if (!sameJson(installation.lock.get(id), seen.get(id))) continue;
    await attempt(
      lockFileOf(installation.base),
      (found) => report({ skill: id, ...found }),
      () => installation.put(item, entryOf(item, entry), report),
    );
  }
}
