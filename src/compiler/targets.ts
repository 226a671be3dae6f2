import { UsageError } from "../model/diagnostics.ts";
import { compareText } from "../model/files.ts";
import type { Target } from "../model/target.ts";
import type { TargetName } from "../model/target-names.ts";
import { builtInName, dialects } from "./dialects.ts";
import generated from "./targets.generated.json" with { type: "json" };

/** What targets/ holds, which the build has checked and gathered. The rows of its table come last. */
export const targets: readonly Target[] = [
  ...[...dialects, ...(generated.others as Target[])].sort((a, b) => compareText(a.name, b.name)),
  ...generated.rows.map((row) => ({ ...row, ...generated.common }) as Target),
];

/** It takes an alias too. */
export function targetNamed(name: string): Target {
  const known = builtInName(name);
  const target = targets.find((each) => each.name === known);
  if (target) return target;
  throw new UsageError(
    `There is no target called "${name}".`,
    `Choose from ${choicesAmong(targets)}, or give the path of a YAML file.`,
  );
}

/** Their names, for a hint. The rows of the table are only counted. */
export function choicesAmong(among: readonly Target[]): string {
  const names = among.flatMap(({ name, isRow }) => (isRow ? [] : name));
  return `${names.join(", ")} and ${among.length - names.length} more that \`panskill targets\` lists`;
}

type FileOrList = `${string}${"/" | "\\" | "," | ".yaml" | ".yml"}${string}`;

/** A name that is written out must be a built-in one. Text that is known only at run time is checked then. */
export type Spelled<Name extends string> = string extends Name
  ? Name
  : Name extends TargetName | FileOrList
    ? Name
    : TargetName;

/** Makes a slip in `target` a type error. */
export interface SpelledTargets<Name extends string> {
  target: Spelled<Name> | Target | readonly (Spelled<Name> | Target)[];
}

export const targetOf = (choice: string | Target): Target =>
  typeof choice === "string" ? targetNamed(choice) : choice;

export const DEFAULT_TARGETS = targets.flatMap(({ name, isDefault }) => (isDefault ? name : []));
