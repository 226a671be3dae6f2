// What a source holds, and which of it is offered.

import type { Diagnostic } from "../../model/diagnostics.ts";
import type { SkillSource } from "../../model/format.ts";
import type { Options } from "../../model/options.ts";
import type { Opened } from "../../model/package.ts";
import { joinPath } from "../../model/paths.ts";
import type { Surroundings } from "./find.ts";
import type { Folder } from "./folder.ts";
import type { Entry } from "./manifests.ts";
import { manifestOf } from "./places.ts";

export type Why = "unlisted" | "internal" | "fixture" | "copy" | "translation" | "nested" | "unnamed";

/** All that was found, offered or not. */
export interface Offer<T extends SkillSource = SkillSource> extends Opened<T> {
  /** By the file of a skill or a part, or by a plugin's `keyOf`. */
  passedOver: Map<string, Why>;
  /** What is wrong with a plugin or a folder. It matters only to a run that would take that. */
  faults: Fault[];
  /** The entries of a marketplace that lie elsewhere. */
  remotes: Entry[];
  /** The locations of the submodules that git has not fetched, outside any skill. */
  submodules?: string[];
  /** A source could not be opened, which has been reported. */
  isPartial?: boolean;
}

export interface Fault {
  plugin?: string;
  isOffered: boolean;
  diagnostics: Diagnostic[];
}

/** Gives a skill, a part's source or a package what its source knows of it. `at` is its folder, or its lone file. */
export type Adopt = <T extends { location: string }>(found: T, at: { location: string; realPath?: string }) => T;

export interface OfferOptions extends Options<"nested" | "choosing"> {
  /** A plain search: no manifest of a plugin is read, and nothing is passed over. */
  skillsOnly?: boolean;
  /** What is wanted is known by its place, so it may lie anywhere. */
  isLocked?: boolean;
  /** The plugin that the lock file has from this folder, which only a marketplace elsewhere may describe. */
  lockedPlugin?: string;
  /** Each client's folder in panskill's own output counts as a plugin, as a signature needs. */
  asItLies?: boolean;
  /** The entry by which a marketplace elsewhere lists this folder. */
  listedAs?: Entry;
}

export interface Search extends OfferOptions {
  root: Folder;
  above?: Surroundings;
  adopt?: Adopt;
}

export const offerOf = <T extends SkillSource>(skills: T[] = []): Offer<T> => ({
  skills,
  packages: [],
  passedOver: new Map(),
  faults: [],
  remotes: [],
});

export const joined = <T extends SkillSource>(offers: readonly Offer<T>[]): Offer<T> => ({
  skills: offers.flatMap(({ skills }) => skills),
  packages: offers.flatMap(({ packages }) => packages),
  passedOver: passedOverByAll(offers),
  faults: offers.flatMap(({ faults }) => faults),
  remotes: offers.flatMap(({ remotes }) => remotes),
  submodules: offers.flatMap(({ submodules }) => submodules ?? []),
  isPartial: offers.some(({ isPartial }) => isPartial),
});

/** What one source passes over, another may name. */
function passedOverByAll(offers: readonly Offer[]): Map<string, Why> {
  const all = new Map(offers.flatMap(({ passedOver }) => [...passedOver]));
  for (const { skills, passedOver } of offers.length > 1 && all.size > 0 ? offers : [])
    for (const file of skills.map(manifestOf)) if (!passedOver.has(file)) all.delete(file);
  return all;
}

export const isEmpty = ({ skills, packages, faults, remotes }: Offer): boolean =>
  skills.length + packages.length + faults.length + remotes.length === 0;

/** The way from the searched folder to a location inside it. */
export const pathIn = ({ location: top }: Folder, location: string): string =>
  location === top ? "" : location.slice(joinPath(top, "").length);

export const adopted = <T extends SkillSource>({ adopt }: Pick<Search, "adopt">, source: T): T =>
  adopt?.(source, source.folderName === undefined ? { location: manifestOf(source) } : source) ?? source;
