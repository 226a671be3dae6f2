// Where skills are installed, and for which runtimes.

import { existsSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { builtInName } from "../../compiler/dialects.ts";
import { choicesAmong, DEFAULT_TARGETS, targets } from "../../compiler/targets.ts";
import { nearestWith, toPosix } from "../../io/disk/paths.ts";
import { isAddress } from "../../io/kinds.ts";
import { isTargetFile, resolveTarget, resolveTargets } from "../../io/targets.ts";
import { UsageError } from "../../model/diagnostics.ts";
import { CONFIG_FILE } from "../../model/files.ts";
import { confine } from "../../model/paths.ts";
import type { Target } from "../../model/target.ts";
import { type Project, readProject } from "../config.ts";
import { foldersOf } from "../plan/routes.ts";
import { type Base, home } from "../plan/runtime-folders.ts";
import { runtimesBySigns } from "../plan/signs.ts";
import { LOCK_FILE, lockFileOf, readLock } from "./lock.ts";

/** A project's root is the nearest folder with a lock file or a config, up to the top of the repository. */
export const baseOf = ({ global }: { global?: boolean }): Base =>
  global
    ? home()
    : { scope: "project", base: toPosix(relative("", nearestWith("", LOCK_FILE, CONFIG_FILE) ?? "")) || "." };

/** A path that the user typed, as the lock file records it. An absolute one outside the project stays so. */
function fromBase({ base }: Base, path: string): string {
  const inner = toPosix(relative(base, path));
  if (confine(inner) !== undefined) return `./${inner}`;
  return isAbsolute(path) ? toPosix(path) : inner;
}

export const recordedSource = (base: Base, source: string): string =>
  isAddress(source) ? source : fromBase(base, source);

/** A target's name, or its file as the lock file records it. */
export const recordedChoice = (base: Base, choice: string): string =>
  isTargetFile(choice) ? fromBase(base, choice) : (builtInName(choice) ?? choice);

/** A recorded name or path, as it can be used from the working folder. */
export const choiceAt = ({ base }: Base, choice: string): string =>
  choice.startsWith(".") && base !== "." ? join(base, choice) : choice;

export const runtimesAt = (base: Base, choices: readonly string[]): Promise<Target[]> =>
  resolveTargets(choices.map((choice) => choiceAt(base, choice)));

/** By their choices. A runtime whose file is gone concerns only the skills that are installed for it. */
export async function usableRuntimes(base: Base, choices: readonly string[]): Promise<Map<string, Target>> {
  const results = await Promise.allSettled(choices.map((choice) => resolveTarget(choiceAt(base, choice))));
  return new Map(
    results.flatMap((result, index) =>
      result.status === "fulfilled" ? [[choices[index] as string, result.value]] : [],
    ),
  );
}

export function requireFolders(runtimes: readonly Target[], { scope }: Base): void {
  const readsFolders = (runtime: Target): boolean => foldersOf(runtime, scope).length > 0;
  const unplaced = runtimes.find((runtime) => !readsFolders(runtime));
  if (!unplaced && runtimes.length > 0) return;
  const names = choicesAmong(targets.filter(readsFolders));
  if (!unplaced) throw new UsageError("No runtime was given.", `Choose from ${names}.`);
  throw new UsageError(
    `${unplaced.title} reads no skills from a folder, so nothing can be installed for it.`,
    `Choose from ${names}, or use \`panskill convert <source> --to ${unplaced.name} -o <folder>\`.`,
  );
}

export const projectAt = async ({ scope, base }: Base): Promise<Project | undefined> =>
  scope === "project" && existsSync(join(base, CONFIG_FILE)) ? readProject(resolve(base)) : undefined;

/** The config's runtimes, as the lock file records them. */
export async function configuredRuntimes(base: Base, project: Project | undefined): Promise<string[]> {
  const placed: string[] = [];
  for (const named of [project?.config.targets ?? []].flat()) {
    const choice = recordedChoice(base, isTargetFile(named) && !isAbsolute(named) ? `${base.base}/${named}` : named);
    if ((await runtimesAt(base, [choice])).every((each) => foldersOf(each, base.scope).length > 0)) placed.push(choice);
  }
  return placed;
}

export const lockedRuntimes = async (base: Base): Promise<string[]> => [
  ...new Set([...((await readLock(lockFileOf(base)))?.values() ?? [])].flatMap((skill) => skill.targets)),
];

/** The config's, else those of the skills that are installed, else those that the project shows signs of. */
export async function defaultRuntimes(base: Base): Promise<string[]> {
  const detected = runtimesBySigns(base).map(({ name }) => name);
  const choices = [await configuredRuntimes(base, await projectAt(base)), await lockedRuntimes(base), detected];
  return choices.find((each) => each.length > 0) ?? DEFAULT_TARGETS;
}
