// What `init` finds beside skills: a plugin at the top, or a team's commands and subagents.

import { existsSync } from "node:fs";
import { MARKETPLACES, PLUGIN_MANIFESTS } from "../compiler/find/manifests.ts";
import { targets } from "../compiler/targets.ts";
import { openSources } from "../io/open.ts";
import type { SkillSource } from "../model/format.ts";
import type { Package, Part } from "../model/package.ts";
import { isAuthored } from "./sources.ts";

export interface SourceFolder {
  folder: string;
  /** Commands too. */
  skills: SkillSource[];
  packages: Package[];
}

export const partsIn = ({ packages }: SourceFolder, kind: Part["kind"]): Part[] =>
  packages.flatMap(({ parts }) => parts.filter((part) => part.kind === kind && isAuthored(part.source)));

/** Faults are left to `check` and `build`. */
async function sourceAt(folder: string, all = true): Promise<SourceFolder> {
  const { skills, packages } = await openSources([folder], { all }, () => {});
  return { folder, skills: skills.filter(isAuthored), packages };
}

/** What the working folder offers, if it is a plugin or a marketplace that someone wrote. */
export async function pluginsAtTop(): Promise<SourceFolder | undefined> {
  if (![...PLUGIN_MANIFESTS.keys(), ...MARKETPLACES.keys()].some((path) => existsSync(path))) return undefined;
  const top = await sourceAt(".", false);
  const isOffered = ({ plugin, location }: Package): boolean => !!plugin && (location === "." || !!plugin.listing);
  return top.packages.some(isOffered) ? top : undefined;
}

const PART_FOLDERS = new Set([
  "commands",
  "prompts",
  "agents",
  ...targets.flatMap(({ commands }) => commands?.folders ?? []),
  ".cursor/rules",
  ...targets.flatMap(({ subagents }) => subagents?.folders.project ?? []),
]);

/** The folders that hold commands or subagents, the fullest first. */
export async function partFolders(): Promise<SourceFolder[]> {
  const found: SourceFolder[] = [];
  for (const folder of PART_FOLDERS) {
    if (!existsSync(folder)) continue;
    const source = await sourceAt(folder);
    found.push({ ...source, skills: source.skills.filter(({ command }) => command !== undefined) });
  }
  const sizeOf = (source: SourceFolder): number => source.skills.length + partsIn(source, "agent").length;
  return found.filter((source) => sizeOf(source) > 0).sort((a, b) => sizeOf(b) - sizeOf(a));
}
