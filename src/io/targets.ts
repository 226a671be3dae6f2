// Targets as a user names them.

import { dialects } from "../compiler/dialects.ts";
import type { Target } from "../model/target.ts";
import type { TargetName } from "../model/target-names.ts";

/** A built-in target's name or alias, the path of a target file, or a target itself. */
export type TargetChoice = TargetName | (string & {}) | Target;

export const isTargetFile = (choice: string): boolean => /[\\/]|\.ya?ml$/.test(choice);

export async function resolveTarget(choice: TargetChoice): Promise<Target> {
  if (typeof choice !== "string") return choice;
  if (isTargetFile(choice)) return (await import("./target-file.ts")).readTargetFile(choice);
  return dialects.find(({ name }) => name === choice) ?? (await import("../compiler/targets.ts")).targetNamed(choice);
}

export const commaSeparated = (text: string): string[] => text.split(",").flatMap((each) => each.trim() || []);

/** Text may hold several choices, apart by commas. */
export async function resolveTargets(choices: TargetChoice | readonly TargetChoice[]): Promise<Target[]> {
  const each = [choices]
    .flat()
    .flatMap((choice): TargetChoice[] => (typeof choice === "string" ? commaSeparated(choice) : [choice]));
  // A name and its alias are one target.
  return [...new Set(await Promise.all([...new Set(each)].filter(Boolean).map(resolveTarget)))];
}
