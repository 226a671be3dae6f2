// The runtimes that `list` speaks of, unless it is given some.

import { targets } from "../../compiler/targets.ts";
import { attempt } from "../../model/diagnostics.ts";
import type { Target } from "../../model/target.ts";
import { baseOf, lockedRuntimes, projectAt } from "../install/runtimes.ts";
import { home } from "./runtime-folders.ts";
import { detectRuntimes } from "./signs.ts";

/** The usual ones, and each other that the project or the user names or shows signs of. */
export async function runtimesInUse(): Promise<Target[]> {
  const names = new Set<string>();
  for (const base of [baseOf({}), home()]) {
    for (const { name } of detectRuntimes(base)) names.add(name);
    // A broken config or lock file hides no skill, and is for other commands to report.
    await attempt(
      undefined,
      () => {},
      async () => {
        for (const name of await lockedRuntimes(base)) names.add(name);
        for (const { name } of (await projectAt(base))?.targets ?? []) names.add(name);
      },
    );
  }
  return targets.filter(({ name, isUsual, folders }) => folders && (isUsual || names.has(name)));
}
