// From all that was found to what a run takes.

import { type Diagnostic, fail, type Report } from "../../model/diagnostics.ts";
import type { SkillSource } from "../../model/format.ts";
import type { Opened, Package, Part } from "../../model/package.ts";
import { submoduleSkipped } from "../../model/unfetched.ts";
import { withoutBuilds } from "../read-each.ts";
import type { Folder } from "./folder.ts";
import { isEmpty, type Offer, type OfferOptions } from "./offer.ts";
import { takenTogether } from "./outside.ts";
import { findOffer, offerOfFile } from "./search.ts";

/** What a command may choose from, beside the skills that the options chose. */
export interface Pool<T> {
  /** Every skill and command, offered or not. */
  all: T[];
  /** Every package, with all its parts. */
  packages: Package[];
  /** The parts that the options chose. */
  parts: Part[];
  /** Under `isLocked`: what is wrong with the source's plugins. */
  faults: Diagnostic[];
  /** The subagents that a skill, a command or a subagent names. */
  subagentsOf(source: SkillSource): Part[];
  isExcluded(source: SkillSource): boolean;
  /** A source names the one skill that is wanted of it, as `owner/repo@skill` does. */
  isNarrowed?: boolean;
}

export type Selection<T> = T[] | { skills: T[]; parts: Part[] };

export interface ChooseOptions<T> extends OfferOptions {
  /** Has the last word, before anything is verified. The default leaves out panskill's own output. */
  select?: (chosen: T[], pool: Pool<T>) => Promise<Selection<T>>;
}

const isChoosing = ({ plugin, skill, exclude }: OfferOptions): boolean =>
  [plugin, skill, exclude].some((globs) => globs?.length);

export async function choose<T extends SkillSource>(
  offer: Offer<T>,
  options: ChooseOptions<T>,
  report: Report,
): Promise<Opened<T> & { all: T[] }> {
  const { skills, packages, passedOver, remotes, faults } = offer;
  // `add` has told of them.
  if (!options.isLocked) for (const location of offer.submodules ?? []) report(submoduleSkipped(location));
  const isPlain = packages.length + passedOver.size + remotes.length === 0 && !skills.some(({ command }) => command);
  if (!isPlain || isChoosing(options)) return (await import("./take.ts")).take(offer, options, report);
  for (const { isOffered, diagnostics } of faults) if (isOffered || options.all) diagnostics.forEach(report);
  const { select = withoutBuilds } = options;
  const chosen = await select(skills, {
    all: skills,
    packages,
    parts: [],
    faults: [],
    subagentsOf: () => [],
    isExcluded: () => false,
  });
  return { skills: Array.isArray(chosen) ? chosen : chosen.skills, packages, all: skills };
}

/** What `openSources` gives for a folder of the user's own, without the disk. Throws a SkillError if it is empty. */
export async function openFolder(root: Folder, options: OfferOptions, report: Report): Promise<Opened> {
  const { files, folders } = root.list();
  let offer = await findOffer({ ...options, root });
  if (isEmpty(offer) && files.length === 1 && folders.length === 0)
    offer = await offerOfFile({ ...options, root }, files[0] as string);
  if (isEmpty(offer)) fail("no-skills", "There is no skill among these files.");
  const { skills, packages } = await choose(offer, options, report);
  return { skills: takenTogether(skills), packages };
}
