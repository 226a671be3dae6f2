// What opening an item found out, as the lock file records it.

import type { KeyChoice } from "../../io/keys/load.ts";
import type { OpenOptions } from "../../io/open.ts";
import type { Origin } from "../../model/format.ts";
import { defined } from "../../model/json.ts";
import type { Options } from "../../model/options.ts";
import { digestFor } from "./digests.ts";
import type { Item } from "./item.ts";
import type { LockedSkill } from "./lock.ts";
import type { Gained } from "./vet.ts";

export interface InstallOptions extends Options<"allowUnsigned" | "cacheDir" | "registry"> {
  /** Install for the user, not for the project. */
  global?: boolean;
  /** Replace and remove files that panskill did not write, or that were edited since. */
  force?: boolean;
  /** The public keys that the user trusts. */
  verifyKey?: KeyChoice | readonly KeyChoice[];
}

export interface UpdateOptions extends InstallOptions {
  /** Write nothing, and tell what would change. */
  dryRun?: boolean;
  /** Consent to each grant that a new version gains, and to each restriction that it loses. */
  acceptGrants?: boolean;
  /** Follow a source to an older version. */
  allowDowngrade?: boolean;
  /** Asks the user for that consent, at most once. */
  consent?(gained: readonly Gained[]): Promise<boolean>;
}

/** What all steps of one command share. */
export type Run<Given> = Given & Pick<OpenOptions, "indexes">;

export const keysOf = ({ verifyKey = [] }: InstallOptions): KeyChoice[] => [verifyKey].flat();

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
