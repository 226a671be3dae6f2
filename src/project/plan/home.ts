// A runtime's places under `~`, after the environment variables that move them.

import { homedir } from "node:os";
import { posix, resolve } from "node:path";
import { toPosix } from "../../io/disk/paths.ts";
import { defined } from "../../model/json.ts";
import { joinPath } from "../../model/paths.ts";
import type { Target } from "../../model/target.ts";

export type Environment = Record<string, string | undefined>;

/** A moved folder may lie above `~`. */
export const pathAt = (base: string, folder: string): string =>
  folder.startsWith("..") ? posix.join(toPosix(base), folder) : joinPath(base, folder);

/** The runtime with each moved path in place of the usual one. They still count from `~`. */
export function atHome(runtime: Target, env: Environment = process.env, home = homedir()): Target {
  const { folders, commands, subagents, hidingRule, markers, userMarkers = markers } = runtime;
  const moves = Object.entries(folders?.moved ?? {}).flatMap(([variable, replaced]) => {
    const value = env[variable]?.trim().replace(/^~(?=$|[\\/])/, () => home);
    return value ? replaced.map((from) => ({ from, to: posix.relative(toPosix(home), toPosix(resolve(value))) })) : [];
  });
  if (!folders || moves.length === 0) return runtime;
  const move = (path: string): string => {
    const found = moves.find(({ from }) => from === "." || `${path}/`.startsWith(`${from}/`));
    return found ? posix.join(found.to, posix.relative(found.from, path)) : path;
  };
  const moved = (paths: readonly string[]): string[] => [...new Set(paths.map(move))];
  return defined({
    ...runtime,
    folders: { ...folders, user: moved(folders.user) },
    userMarkers: userMarkers && moved(userMarkers),
    subagents: subagents && { ...subagents, folders: { ...subagents.folders, user: moved(subagents.folders.user) } },
    commands: commands && { ...commands, folders: moved(commands.folders) },
    hidingRule: hidingRule && { ...hidingRule, user: moved(hidingRule.user) },
  });
}
