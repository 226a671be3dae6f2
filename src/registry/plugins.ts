// A program runs no hook, so a plugin's skill approves no tool that only its guard made safe.

import { apartWith } from "../compiler/bundle/plugin.ts";
import * as guards from "../compiler/bundle/unmet-guard.ts";
import type { Folder } from "../compiler/find/folder.ts";
import { MANIFEST_PATHS } from "../compiler/find/manifests.ts";
import { offerOf } from "../compiler/find/offer.ts";
import { withOwnPlugins } from "../compiler/find/plugin-above.ts";
import { diskFolder } from "../io/disk/local.ts";
import { nearestFinder } from "../io/disk/paths.ts";
import type { Report } from "../model/diagnostics.ts";
import type { LoadedSkill, SkillSource } from "../model/format.ts";
import { firstStep } from "../model/paths.ts";

/** For the skills of one search, in which each plugin is told of once. */
export function apartFromPlugins(): (loaded: LoadedSkill, report: Report) => LoadedSkill {
  const told = new Set<string>();
  return (loaded, report) => apartWith(guards, loaded, told, report);
}

/** What a search saw: its folder, unless a file was named, and each name in the folders below. */
export interface Searched {
  folder?: Folder;
  names: Set<string>;
}

/** The skills of a search, each with the plugin that it lies in. */
export function withPlugins(sources: SkillSource[], { folder, names }: Searched, report: Report): SkillSource[] {
  const [first] = sources;
  if (!first) return sources;
  const root = folder ?? diskFolder(first.location || ".", [], first.location);
  const mayHoldOne = MANIFEST_PATHS.some((path) => names.has(firstStep(path)));
  if (!mayHoldOne && nearestFinder([...MANIFEST_PATHS])(root.realPath ?? root.location) === undefined) return sources;
  const { skills, faults } = withOwnPlugins(offerOf(sources), { root, above: {}, adopt: (found) => found });
  for (const { diagnostics } of faults) diagnostics.forEach(report);
  return skills;
}
