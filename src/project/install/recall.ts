// A lock file of 0.1.0 does not say what a skill may do. Its locked source does, or else its installed copies.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { readSkill } from "../../compiler/read.ts";
import { reviewOf } from "../../compiler/review/index.ts";
import { findLocalSkills } from "../../io/disk/local.ts";
import { attempt } from "../../model/diagnostics.ts";
import type { Base } from "../plan/runtime-folders.ts";
import { type Accepted, acceptedAs, acceptedOf } from "./accepted.ts";
import { factsOf } from "./entry.ts";
import type { Item } from "./item.ts";
import type { Lock, LockedSkill } from "./lock.ts";
import type { InstallOptions, Run } from "./options.ts";
import { reopen } from "./reopen.ts";

const ignore = (): void => {};

/** By id. Where nothing tells, nothing was granted. `items` are the new versions. */
export async function recall(
  items: readonly Item[],
  base: Base,
  lock: Lock,
  { cacheDir, indexes }: Run<InstallOptions>,
): Promise<Map<string, Accepted>> {
  const recalled = new Map<string, Accepted>();
  const changed: Lock = new Map();
  for (const item of items) {
    const [old, now] = [lock.get(item.id) as LockedSkill, factsOf(item)];
    // A signer's carry file restores more than a stranger's.
    if (old.digest === now.digest && !old.signer === !now.signer) recalled.set(item.id, await acceptedAs(item));
    else changed.set(item.id, old);
  }
  const asLocked = { cacheDir, indexes, isExact: true, evenWithdrawn: true, installed: lock };
  const reopened = await reopen(changed, base, asLocked, ignore);
  for (const [id, entry] of changed) {
    const item = reopened.get(id)?.item;
    recalled.set(id, item ? await acceptedAs(item) : await ofCopies(entry, base));
  }
  return recalled;
}

/** Each runtime's copy has those of the grants and restrictions that it can hold. */
async function ofCopies({ outputs, signer, commit, integrity }: LockedSkill, { base }: Base): Promise<Accepted> {
  const folders = Object.keys(outputs).map((path) => join(base, path));
  // What a stranger's carry file holds was never granted.
  const trusted = signer !== null || !(commit ?? integrity);
  const copies: Accepted[] = [];
  for (const folder of folders.filter((each) => existsSync(each)))
    await attempt(folder, ignore, async () => {
      for (const source of findLocalSkills(folder, ignore)) {
        const skill = await readSkill(source, { trusted }, ignore);
        copies.push(acceptedOf({ skill }, await reviewOf(skill)));
      }
    });
  return {
    ownVersion: copies.find(({ ownVersion }) => ownVersion)?.ownVersion,
    grants: copies.flatMap(({ grants = [] }) => grants),
    restrictions: copies.flatMap(({ restrictions = [] }) => restrictions),
  };
}
