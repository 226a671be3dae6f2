// The options that `add`, `install`, `update` and `remove` share.

import type { KeyChoice } from "../../io/keys/load.ts";
import type { OpenOptions } from "../../io/open.ts";
import type { Options } from "../../model/options.ts";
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
