// What opening an item found out, as the lock file records it.

import type { Origin } from "../../model/format.ts";
import { defined } from "../../model/json.ts";
import { digestFor } from "./digests.ts";
import type { Item } from "./item.ts";
import type { LockedSkill } from "./lock.ts";

/** How it is compiled, and so the user's choice. */
type Setting = "listing" | "registry" | "targets" | "followsConfig" | "from" | "api" | "allowUnenforced";

/** An entry before it is compiled. */
export type Entry = Omit<LockedSkill, "outputs">;

export function factsOf(item: Item): Omit<Entry, Setting> {
  const { source, path, pin, signer } = item.source.origin as Origin;
  return {
    kind: item.subagent && "subagent",
    source,
    path,
    plugin: item.source.memberOf?.package.plugin?.name,
    alias: item.source.alias,
    ...pin,
    digest: digestFor(item.source, item.files),
    signer: signer?.id ?? null,
    key: item.key,
    beside: item.beside,
  };
}

/** The entry for what its source gave this time. */
export const renewed = (entry: LockedSkill, item: Item): Entry =>
  defined({ ...entry, ...factsOf(item), source: entry.source });
