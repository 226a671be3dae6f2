// The layout of the `plugin` target: a marketplace, with a folder for each plugin and, where need be, for each client.

import type { Report } from "../../model/diagnostics.ts";
import type { SkillFile } from "../../model/files.ts";
import type { LoadedSkill, SkillSource } from "../../model/format.ts";
import type { Options } from "../../model/options.ts";
import type { Package, PartKind } from "../../model/package.ts";
import type { CompiledSkill } from "../compile.ts";
import { keyOf } from "../find/packages.ts";
import type * as unmetGuard from "./unmet-guard.ts";

export type BundleOptions = Options<"bundling">;

export const DEFAULT_BUNDLE_NAME = "skills";

/** The first client's. Each other client shares it, unless it needs other files. */
export const mainFolderOf = (plugin: string): string => `plugins/${plugin}`;

export const clientFolderOf = (client: string, plugin: string): string => `${client}/${plugin}`;

export const PLUGIN_CARRY_FILE = "panskill.plugin.json";
/** Of a plugin that is signed where it lies. One that was compiled has a `panskill.sig`. */
export const PLUGIN_SIGNATURE = "panskill.plugin.sig";

export const SKILLS_FOLDER = "skills";

/** For the skills that belong to no plugin. */
export const looseSkillsFolder = ({ bundleName = DEFAULT_BUNDLE_NAME }: BundleOptions): string =>
  `${mainFolderOf(bundleName)}/${SKILLS_FOLDER}`;

/** The kinds of part that are translated for each client. */
export const PLUGIN_PARTS: readonly PartKind[] = ["agent", "hook", "mcp"];

/** Loose subagents join the loose skills in their plugin. Loose hooks and servers are a project's own settings. */
export const hasSubagents = ({ parts }: Package): boolean => parts.some(({ kind }) => kind === "agent");

/** A quick test, which spares most plugins the code that reads hooks. */
export const mayHaveGuards = ({ parts, plugin }: Package): boolean =>
  parts.some(({ kind }) => kind === "hook" || kind === "other") || plugin?.manifest.excludeTools !== undefined;

/** The plugin whose hooks may guard a skill. */
function guardingPluginOf({ memberOf, takenFrom }: SkillSource): Package | undefined {
  const plugin = memberOf?.package ?? takenFrom;
  return plugin && mayHaveGuards(plugin) ? plugin : undefined;
}

/** A skill as it may go without its plugin's hooks. That is told once for each plugin, which `told` keeps. */
export async function apartFromPlugin(loaded: LoadedSkill, told: Set<string>, report: Report): Promise<LoadedSkill> {
  return guardingPluginOf(loaded.source) ? apartWith(await import("./unmet-guard.ts"), loaded, told, report) : loaded;
}

/** The same, for a caller that cannot wait and has imported the module. */
export function apartWith(
  guards: typeof unmetGuard,
  loaded: LoadedSkill,
  told: Set<string>,
  report: Report,
): LoadedSkill {
  const plugin = guardingPluginOf(loaded.source);
  if (!plugin) return loaded;
  const isFirst = !told.has(keyOf(plugin));
  told.add(keyOf(plugin));
  return guards.withoutHooks(loaded, plugin, isFirst ? report : () => {});
}

export interface BundledSkill extends CompiledSkill {
  /** In a plugin: the first of the clients that read its folder. */
  client?: string;
  /** The files of its plugin that guard it, from its folder. */
  guards?: SkillFile[];
}

/** A skill or a command in a plugin. */
export interface Member {
  loaded: LoadedSkill;
  compiled: BundledSkill;
  /** From where its files count. */
  folder: string;
  /** That folder is not its alone, as for a command's file. */
  isLoose?: true;
  /** The command that starts it, from the plugin's top. */
  beside?: SkillFile[];
}

export interface WrittenPlugin {
  name: string;
  version: string;
  marketplace: string;
  /** The marketplace's folder. */
  top?: string;
  /** By client. */
  folders: Record<string, string>;
  /** The clients that get hooks. */
  hooked?: string[];
}

/** What a marketplace's files hold. Paths count from its top. */
export interface Bundle {
  name: string;
  /** The folders of the clients' lists of plugins. */
  listFolders: string[];
  plugins: WrittenPlugin[];
  /** The one of them that has only loose skills, to which other runs may have added. */
  gathers?: string;
  /** The members that have no folder of their own, and so are among those files. */
  members: Member[];
}
