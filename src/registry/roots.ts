// Where skills are looked for. Of two roots that hold one name, the later wins.

import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { choicesAmong, type Spelled, targetOf, targets } from "../compiler/targets.ts";
import { follow } from "../io/disk/paths.ts";
import { UsageError } from "../model/diagnostics.ts";
import type { Target } from "../model/target.ts";
import type { TargetName } from "../model/target-names.ts";
import { atHome, type Environment } from "../project/plan/home.ts";
import type { TrustLevel } from "./trust.ts";

export interface SkillRoot {
  /** A folder to search, one skill's folder, or one document. `~` is the home folder. */
  path: string;
  /** The default is `workspace`. */
  scope?: string;
  /** A label that each skill of the root gets. */
  source?: string;
  /** The runtime that its skills were written for, where their folder and keys do not tell. */
  from?: TargetName | (string & {}) | Target;
  trustLevel?: TrustLevel;
}

export interface Places {
  /** Where relative roots start. The default is `cwd`. */
  workspace?: string;
  cwd?: string;
  home?: string;
}

export interface ResolvedRoot extends SkillRoot {
  /** As it was named. `path` is absolute. */
  typed: string;
}

export function resolveRoot(given: string | SkillRoot, { workspace, cwd, home }: Places): ResolvedRoot {
  const root = typeof given === "string" ? { path: given } : given;
  if (typeof root?.path !== "string" || root.path === "")
    throw new UsageError("A root is a path, or an object with a `path`.");
  const typed = /^~([\\/]|$)/.test(root.path) ? join(home ?? homedir(), root.path.slice(1)) : root.path;
  return { ...root, typed, path: resolve(cwd ?? "", workspace ?? "", typed) };
}

/** The folders that a runtime reads, weakest first. Unless the runtime says otherwise, the project's win over the user's. */
export function runtimeRoots<Name extends string>(
  runtime: Spelled<Name> | Target,
  env: Environment = process.env,
): SkillRoot[] {
  const target = targetOf(runtime);
  const { name, title, folders, header } = target;
  if (!folders) {
    const known = choicesAmong(targets.filter((each) => each.folders));
    throw new UsageError(`${title} reads no skills from a folder.`, `These do: ${known}.`);
  }
  const roots = (scope: string, paths: string[]) =>
    paths.toReversed().map((path) => ({ path, scope, source: name, ...(header?.dialect && { from: target }) }));
  const located = (path: string): string => (folders.user.includes(path) ? `~/${path}` : join(homedir(), path));
  const user = roots("user", (atHome(target, env).folders ?? folders).user.map(located));
  const project = roots("workspace", folders.project);
  const named = roots("workspace", [namedFolderOf(target, env) || []].flat());
  const all = [...named, ...(folders.wins === "user" ? [...project, ...user] : [...user, ...project])];
  if (folders.wins !== "own") return all;
  const isOwn = ({ path }: SkillRoot): boolean => folders.own?.includes(path.replace(/^~\//, "")) ?? false;
  return [...all.filter((root) => !isOwn(root)), ...all.filter(isOwn)];
}

const namedFolderOf = ({ folders }: Target, env: Environment): string | undefined =>
  folders?.variable === undefined ? undefined : env[folders.variable];

/** `~/.agents/skills`, `.agents/skills`, `~/.clarvis/skills`, `.clarvis/skills`. */
export const clarvisSkillRoots = (): SkillRoot[] => runtimeRoots("clarvis");

/** In Stargraph's order: `$STARGRAPH_SKILLS_DIR`, `skills`, `~/.stargraph/skills`. It takes `duplicates: "error"`. */
export const stargraphSkillRoots = (env?: Environment): SkillRoot[] => runtimeRoots("stargraph", env);

/**
 * The folders of all runtimes that exist, each once and weakest first: the user's, the project's hidden ones, the
 * project's `skills`, from which those may have been built, and any that a variable names.
 */
export function usualRoots(places: Places = {}, env: Environment = process.env): SkillRoot[] {
  // The usual runtimes come last, and so decide which of their folders is the stronger.
  const runtimes = targets.filter(({ folders }) => folders).sort((a, b) => Number(!!a.isUsual) - Number(!!b.isUsual));
  const named = runtimes.map((runtime) => namedFolderOf(runtime, env));
  const strengthOf = ({ path, scope }: SkillRoot): number =>
    named.includes(path) ? 3 : scope === "user" ? 0 : path.startsWith(".") ? 1 : 2;
  const all = runtimes
    // A row's folder without a dot, such as `data/skills`, could be anything.
    .flatMap((runtime) =>
      runtimeRoots(runtime, env).filter(({ path, scope }) => !runtime.isRow || scope === "user" || path[0] === "."),
    )
    .sort((a, b) => strengthOf(a) - strengthOf(b));
  const byFolder = new Map<string, SkillRoot>();
  for (const root of all) {
    const { typed, path, scope } = resolveRoot(root, places);
    const { realPath } = follow(path) ?? {};
    if (!realPath) continue;
    byFolder.delete(realPath);
    byFolder.set(realPath, { path: typed, scope });
  }
  return [...byFolder.values()];
}
