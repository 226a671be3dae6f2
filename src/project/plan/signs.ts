// Which runtimes a project, or the user's home, shows signs of.

import { existsSync, readdirSync } from "node:fs";
import { targets } from "../../compiler/targets.ts";
import { follow } from "../../io/disk/paths.ts";
import { firstStep } from "../../model/paths.ts";
import type { Target } from "../../model/target.ts";
import { atHome, pathAt } from "./home.ts";
import { foldersOf, planFolders } from "./routes.ts";
import type { Base } from "./runtime-folders.ts";

/** Gives a test of paths from `base`. It lists the folder once, which spares a system call for most of them. */
export function existenceIn(base: string): (path: string) => boolean {
  const names = new Set(follow(base)?.stats.isDirectory() ? [".", "..", ...readdirSync(base)] : []);
  return (path) => names.has(firstStep(path)) && existsSync(pathAt(base, path));
}

/** Under `~`, each has its folders where the environment puts them. */
export function detectRuntimes({ scope, base }: Base): Target[] {
  const exists = existenceIn(base);
  if (scope === "project") return targets.filter(({ markers }) => markers?.some(exists));
  return targets
    .map((each) => atHome(each))
    .filter(({ folders, markers, userMarkers = markers }) => folders?.user.length && userMarkers?.some(exists));
}

/**
 * The detected runtimes that skills should be installed for. One that cannot keep a skill manual-only, and finds the
 * others' copies anyway, is left out: a mere sign of it must not cost them a skill.
 */
export function runtimesBySigns(base: Base): Target[] {
  const detected = detectRuntimes(base);
  const able = detected.filter(({ manualOnly }) => manualOnly);
  const filled = planFolders(able, base.scope).map(({ folder }) => folder);
  return detected.filter(
    (each) => able.includes(each) || !foldersOf(each, base.scope).some((folder) => filled.includes(folder)),
  );
}
