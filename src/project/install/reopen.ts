// From entries of the lock file back to their files.

import { isAddress, kindOfPath } from "../../io/kinds.ts";
import { type OpenOptions, openSources } from "../../io/open.ts";
import { attempt, type Diagnostic, diagnostic, listOf, type Report } from "../../model/diagnostics.ts";
import { VERSION } from "../../model/version.ts";
import type { PublicKey } from "../../signing/keys.ts";
import type { Base } from "../plan/runtime-folders.ts";
import { candidatesIn } from "./candidates.ts";
import { LockedEntries, LockedSearch } from "./find-locked.ts";
import { type Item, readItems } from "./item.ts";
import { recalledEntry } from "./listing.ts";
import { type Lock, type LockedSkill, lockFileOf } from "./lock.ts";
import { type InstallOptions, keysOf, type Run } from "./options.ts";
import { choiceAt } from "./runtimes.ts";
import type { Survey } from "./upstream.ts";

export interface ReopenOptions extends Run<InstallOptions>, Pick<OpenOptions, "evenWithdrawn"> {
  /** The very files, and not what the sources give now. */
  isExact: boolean;
  /** The whole lock. */
  installed: Lock;
  /** Hears what else each source has, and what it no longer has. */
  survey?: Survey;
}

/** By id. What an update newly needs is among them, with the settings of the entry that needs it. */
export type Reopened = Map<string, { item: Item; entry: LockedSkill; neededBy?: string }>;

/** Entries that share a source fetch it once. One that fails is reported, and stops no other. */
export async function reopen(lock: Lock, base: Base, options: ReopenOptions, report: Report): Promise<Reopened> {
  const { isExact } = options;
  const groups = new Map<string, Lock>();
  for (const [id, entry] of lock) {
    const { registry, commit, version, archive, integrity, key, signer, from, api, plugin, listing } = entry;
    const pin = isExact && [commit, version, integrity, archive && id];
    const reading = [from, api, listing && [plugin, listing]];
    const shared = JSON.stringify([addressOf(entry, isExact), registry, key, signer, reading, pin]);
    groups.set(shared, (groups.get(shared) ?? new Map()).set(id, entry));
  }

  const given = keysOf(options).length > 0 ? (await remote()).loadPublicKeys(keysOf(options)) : [];
  const entries = new LockedEntries(options.installed);
  const reopened: Reopened = new Map();
  const unchecked = new Set<string>();
  for (const group of groups.values()) {
    const [[id, entry]] = [...group] as [[string, LockedSkill]];
    // `add` has told of the warnings already, but an earlier release left no secret out, and restored no grant.
    const isNews = ({ severity, code }: Diagnostic): boolean =>
      !isExact ||
      severity === "error" ||
      (entry.compiler !== VERSION && ["secret-left-out", "permission-restored"].includes(code));
    const ofGroup: Report = (found) => {
      if (["index-unchecked", "index-not-remembered"].includes(found.code)) {
        if (!unchecked.has(found.message)) report(found);
        unchecked.add(found.message);
      } else if (isNews(found)) report(group.size === 1 ? { skill: id, ...found } : found);
    };
    const found = await attempt(lockFileOf(base), ofGroup, () =>
      reopenGroup(group, base, { ...options, given, entries }, ofGroup),
    );
    for (const [each, value] of found ?? []) reopened.set(each, value);
  }
  return reopened;
}

const remote = () => import("../../io/remote.ts");

/** Each skill of an index has an address of its own, as `index#name`. An update asks the index for all of them at once. */
const addressOf = ({ source, archive }: LockedSkill, isExact: boolean): string =>
  archive && !isExact && isAddress(source) ? source.replace(/#[^@]*$/, "") : source;

async function reopenGroup(
  group: Lock,
  base: Base,
  options: ReopenOptions & { given: PublicKey[]; entries: LockedEntries },
  report: Report,
): Promise<Reopened> {
  const { isExact, given, entries, survey } = options;
  const [shared] = [...group.values()] as [LockedSkill];
  const { commit, version, archive, integrity, key, signer } = shared;
  const source = addressOf(shared, isExact);
  const path = isAddress(source) ? undefined : choiceAt(base, source);
  // Keys on the command line decide alone, but for a folder that was added without one. Otherwise the lock file does.
  const isLocks = given.length === 0 || (path !== undefined && !key && kindOfPath(path) === "plain");
  const locked = isLocks && key ? (await import("../../signing/keys.ts")).parsePublicKeys(key, lockFileOf(base)) : [];
  const keys = isLocks ? locked : given;
  const from = shared.from && choiceAt(base, shared.from);
  const api = { ...shared.api, refRoot: shared.api?.refRoot && choiceAt(base, shared.api.refRoot) };
  // What could not be opened is not gone. An error that names no skill may concern any.
  const failed = new Set<string | undefined>();
  const onFault: Report = (fault) => {
    if (fault.code !== "ref-not-found") report(fault);
    else if (failed.has(undefined) || failed.has(fault.skill)) return;
    else if (survey) survey.lost(source, fault.skill as string);
    else report(fault);
  };
  const search = new LockedSearch(group, { source, isExact, entries, from }, onFault);
  const opening: OpenOptions = {
    ...api,
    cacheDir: options.cacheDir,
    registry: options.registry ?? shared.registry,
    indexes: options.indexes,
    evenWithdrawn: options.evenWithdrawn,
    verifyKey: keys.length > 0 ? keys : undefined,
    allowUnsigned: options.allowUnsigned || (isLocks && !key && signer === null),
    pin: isExact ? { commit, version, archive, integrity } : undefined,
    pinSigner: isLocks ? keys[0] : undefined,
    names: archive ? [...group.keys()] : undefined,
    isForUse: true,
    isLocked: true,
    lockedPlugin: [...group.values()].find(({ plugin }) => plugin)?.plugin,
    listedAs: recalledEntry(shared, lockFileOf(base)),
    select(_, pool) {
      const all = survey ? Array.from(candidatesIn(pool).values(), (each) => each.source) : [];
      const other = all.find((each) => each.origin.listed ?? !entries.covers(each, source));
      if (other) survey?.hasMore(source, shared, other.origin);
      return search.select(pool);
    },
    takenEarlier: () => search.installed,
  };
  const opened = await openSources([path ?? source], opening, (found) => {
    if (found.severity === "error") failed.add(found.skill);
    report(found);
  });

  const reopened: Reopened = new Map();
  for (const item of await readItems(opened, search.taking, { ...api, from }, report)) {
    const brought = group.has(item.id) ? undefined : search.broughtAs(item);
    const entry = group.get(item.id) ?? brought?.entry;
    const actual = item.source.origin?.signer?.id ?? null;
    if (entry && (!isExact || !isLocks || actual === signer))
      reopened.set(item.id, { item, entry, neededBy: brought?.neededBy });
    else {
      const details = {
        expected: `${listOf([...group.keys()])}, signed by ${signer ?? "nobody"}`,
        actual: `${item.id}, signed by ${actual ?? "nobody"}`,
      };
      report(diagnostic("lock-mismatch", `The lock file's entry for ${source} does not fit its files.`, details));
    }
  }
  return reopened;
}
