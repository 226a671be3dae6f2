// Who cannot honour a skill's restrictions, and what to say of those who go without it.

import { refusalOf } from "../../compiler/lower/restrictions.ts";
import { withOverride } from "../../compiler/settings/override.ts";
import { format } from "../../formats/skill-md/index.ts";
import { type Diagnostic, diagnostic } from "../../model/diagnostics.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { own } from "../../model/json.ts";
import type { Target } from "../../model/target.ts";
import { foldersOf, type Obstacles, type Refused, type Scope, shownIn } from "./routes.ts";
import { type PlaceOptions, shownBy } from "./shared-folder.ts";

const asSetFor = (loaded: LoadedSkill, { name }: Target): LoadedSkill =>
  withOverride(loaded, own(loaded.settings, name) || {});

export const isManualFor = (loaded: LoadedSkill, runtime: Target): boolean =>
  asSetFor(loaded, runtime).skill.modelInvocable === false;

const faultOf = (loaded: LoadedSkill, runtime: Target): Diagnostic | undefined =>
  refusalOf(asSetFor(loaded, runtime), runtime, format);

export function obstaclesOf(loaded: LoadedSkill, runtimes: readonly Target[], options: PlaceOptions): Obstacles {
  if (options.allowUnenforced) return {};
  const namesOf = (chosen: Target[]): string[] => chosen.map(({ name }) => name);
  return {
    unable: namesOf(runtimes.filter((each) => faultOf(loaded, each))),
    undescribed: namesOf(
      shownBy(loaded.skill.name, runtimes, options.hidingRules).filter((each) => isManualFor(loaded, each)),
    ),
  };
}

const titlesOf = (runtimes: readonly Target[]): string =>
  new Intl.ListFormat("en").format(runtimes.map(({ title }) => title));

/** Errors: one for the runtimes that could take the skill but for the others, or else one for each that cannot. */
export function faultsOf(
  loaded: LoadedSkill,
  { folder, readers, without, unable }: Refused,
  scope: Scope,
): Diagnostic[] {
  const blocking = readers.filter((each) => unable.includes(each));
  const able = without.filter((each) => !unable.includes(each));
  if (able.length === 0)
    return without.map((each) => ({ ...(faultOf(loaded, each) as Diagnostic), target: each.name }));
  const fault = faultOf(loaded, blocking[0] as Target) as Diagnostic;
  const reads = `${titlesOf(blocking)} also ${blocking.length > 1 ? "read" : "reads"} ${shownIn(scope, folder)}`;
  const message = `${reads}, and there is no other folder for ${titlesOf(able)}. ${fault.message}`;
  return [{ ...fault, message, target: able.map(({ name }) => name).join("+") }];
}

/** Runtimes that are no targets, but would find a manual-only skill in this folder, and have no means against it. */
export function ignoredBy(
  { locate }: LoadedSkill,
  folder: string,
  onlookers: readonly Target[],
  scope: Scope,
): Diagnostic[] {
  return onlookers.flatMap((runtime) => {
    const { name, title, evidence } = runtime;
    if (!foldersOf(runtime, scope).includes(folder)) return [];
    const signs = `There are signs of ${title}, which reads ${shownIn(scope, folder)}`;
    const hint = `If it is in use, make ${name} a target: the skill then goes only where it stays manual-only.`;
    const details = { ...locate("modelInvocable"), path: "modelInvocable", target: name, hint };
    return evidence?.manualOnly
      ? diagnostic("manual-only-ignored", `${signs} and lets the model start a manual-only skill.`, details)
      : diagnostic("manual-only-unknown", `${signs} and may let the model start a manual-only skill.`, details);
  });
}
