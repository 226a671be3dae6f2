import type { Adopt, OfferOptions } from "../../compiler/find/offer.ts";
import type { Origin, Pin, SkillSource } from "../../model/format.ts";
import type { Options } from "../../model/options.ts";
import type { PublicKey } from "../../signing/keys.ts";
import type { SiteIndex } from "./site-index.ts";

export interface Trust {
  keys: readonly PublicKey[];
  allowUnsigned?: boolean;
}

export interface FetchOptions extends Options<"nested" | "cacheDir" | "registry"> {
  /** For a git source without `#ref`. The default is the repository's default branch. */
  defaultRef?: string;
}

export interface FetchContext extends FetchOptions, OfferOptions, Trust {
  pin?: Pin;
  /** The key of a lock file whose word the caller takes. It vouched for the pinned entry, and may have a successor. */
  pinSigner?: PublicKey;
  /** The skills that are wanted, so that an index need not download the others. */
  names?: readonly string[];
  /** The indexes that this run has read. Give one empty map to all its calls. */
  indexes?: Map<string, Promise<SiteIndex>>;
  /** The files are only compared, and never installed. */
  evenWithdrawn?: boolean;
}

/** A skill as it came. Nobody has vouched for it yet, unless a signed index has. */
export interface Fetched extends SkillSource {
  origin: Origin;
  /** For a skill of a commit, whose `realPath` is only a name until this has given true. */
  unpack?(): Promise<boolean>;
}

/** Marks a skill as a stranger's. `top` is the location of the source's own top folder. */
export const foreign = (skill: SkillSource, top: string, origin: Omit<Origin, "path">): Fetched => ({
  ...skill,
  untrusted: true,
  origin: { ...origin, path: pathBelow(top, skill.location), isForeign: true },
});

/** The same for all that a source holds. */
export const asForeign =
  (top: string, origin: Omit<Origin, "path">): Adopt =>
  (found, { location }) => ({
    ...found,
    untrusted: true,
    origin: { ...origin, path: pathBelow(top, location), isForeign: true },
  });

export const pathBelow = (top: string, location: string): string | undefined =>
  location.slice(top.length).replace(/^\//, "") || undefined;
