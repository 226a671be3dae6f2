// The targets that a source may be written for. Every run needs these; targets.ts has all, and loads on need.

import type { Fields } from "../model/fields.ts";
import type { Dialect, SharedFolder } from "../model/format.ts";
import { defined } from "../model/json.ts";
import type { Skill } from "../model/schema.ts";
import type { Target } from "../model/target.ts";
import generated from "./dialects.generated.json" with { type: "json" };

export const dialects: readonly Target[] = generated.dialects as Target[];

/** The name of the built-in target that has this name or alias. */
export const builtInName = (name: string): string | undefined =>
  generated.names.find((names) => names.includes(name))?.[0];

/** The keys that let something run without asking, with their fields. */
export const GRANTS = new Map([
  ["allowed-tools", "allowedTools"],
  ["hooks", "extensions.claude.hooks"],
]);

/** How to read what was written for a target. */
export const dialectOf = ({ name, header, syntax, tools, manualOnly }: Target): Dialect =>
  defined({
    name,
    header: header?.dialect,
    syntax,
    toolNames: tools?.names,
    hidesUndescribed: manualOnly === "omit-description" || undefined,
    ignores: header && [...GRANTS.keys()].filter((key) => !header.keys.includes(key)),
  });

/**
 * The grants among `fields` that do nothing in the runtime that a skill was written for.
 * A dialect that was told by its keys, and a file that 0.1.0 stored, have only the name of a built-in one.
 */
export function ignoredGrants({ dialect, ignores }: Skill["source"], fields: Fields): string[] {
  const builtIn = dialects.find(({ name }) => name === dialect);
  const ignored = ignores ?? (builtIn && dialectOf(builtIn).ignores);
  return [...GRANTS].flatMap(([key, field]) => (ignored?.includes(key) && fields.has(field) ? key : []));
}

/** The first of these whose folder a location lies in. */
function around<T extends { folder: string }>(location: string, places: readonly T[]): T | undefined {
  const path = `/${location}/`.replaceAll("\\", "/");
  return places.find(({ folder }) => path.includes(`/${folder}/`));
}

const OWN_FOLDERS = dialects.flatMap((target) => target.folders?.own?.map((folder) => ({ folder, target })) ?? []);

/** A skill in `.gemini/skills` was written for Gemini CLI. */
export const targetOfLocation = (location: string): Target | undefined => around(location, OWN_FOLDERS)?.target;

const SHARED_FOLDERS = [...new Set(dialects.flatMap(({ folders }) => folders?.project ?? []))]
  .map((folder) => ({ folder, readers: dialects.filter(({ folders }) => folders?.project.includes(folder)) }))
  .filter(({ folder, readers }) => readers.length > 1 && !targetOfLocation(folder));

/** One in `.agents/skills` could be anyone's. */
export const sharedFolderOf = (location: string): SharedFolder | undefined => around(location, SHARED_FOLDERS);

/** The argument by which a text in this dialect names a subagent. One of no known dialect is in Claude Code's. */
export const callKeyOf = (dialect = "claude"): string | undefined =>
  dialects.find(({ name }) => name === dialect)?.subagents?.callKey;

export function hasCallKey(text: string, dialect: string | undefined): boolean {
  const key = callKeyOf(dialect);
  return key !== undefined && text.includes(key);
}
