// One skill for one folder. The file is shared, but each reader must honour the skill's restrictions by itself.

import { type CompiledSkill, compileSkill, type WriteOptions } from "../../compiler/compile.ts";
import { lower } from "../../compiler/lower/index.ts";
import { nameFor } from "../../compiler/lower/name.ts";
import { format } from "../../formats/skill-md/index.ts";
import { type Diagnostic, diagnostic, fail, type Report } from "../../model/diagnostics.ts";
import type { LoadedSkill } from "../../model/format.ts";
import type { Target } from "../../model/target.ts";
import { canHide, type HidingRules, hidingAdvice } from "./hiding-rules.ts";
import { needsDescription, type Placement, type Scope } from "./routes.ts";

export interface PlaceOptions extends WriteOptions {
  scope: Scope;
  hidingRules: HidingRules;
}

/** Throws a SkillError if a reader of the folder could not enforce a restriction. */
export async function compileFor(
  loaded: LoadedSkill,
  placement: Placement,
  options: PlaceOptions,
  report: Report,
): Promise<CompiledSkill> {
  const denied = deniersOf(nameFor(loaded.skill.name, placement.target), placement.readers, options.hidingRules);
  // Where the denial is written, there is no need to ask the user for it.
  const settled = (reader: Target): Target => (denied.includes(reader) ? { ...reader, hidingRule: undefined } : reader);
  if (placement.readers.length < 2) return compileSkill(loaded, settled(placement.target), options, report);
  const { target, unable, warning } = hidingFor(loaded, placement, options);
  const readers = placement.readers.map((reader) => (unable.includes(reader) ? withoutMeans(reader) : settled(reader)));
  const prose = restrictionsAsProse(loaded, readers, options, report);
  const skill = { ...loaded.skill, body: prose + loaded.skill.body };
  const compiled = await compileSkill(prose ? { ...loaded, skill } : loaded, target, options, report);
  // Only a copy that is written needs hiding.
  if (warning) report(warning);
  return compiled;
}

const withoutMeans = ({ manualOnly, ...reader }: Target): Target => reader;

/** The readers that would offer this manual-only skill to the model, if its file has a description. */
export const shownBy = (name: string, readers: readonly Target[], rules: HidingRules): Target[] =>
  readers.filter((reader) => reader.manualOnly === "omit-description" && !canHide(rules, reader, name));

/** The readers whose settings can keep this skill from the model. */
export const deniersOf = (name: string, readers: readonly Target[], rules: HidingRules): Target[] =>
  readers.filter((reader) => reader.hidingRule && canHide(rules, reader, name));

/** One runtime hides a skill only if it has no description, and others drop such a skill. */
function hidingFor(
  { skill, locate }: LoadedSkill,
  { folder, readers, target }: Placement,
  { scope, hidingRules, allowUnenforced }: PlaceOptions,
): { target: Target; unable: Target[]; warning?: Diagnostic } {
  const name = nameFor(skill.name, target);
  const showing = skill.modelInvocable === false ? shownBy(name, readers, hidingRules) : [];
  const [first] = showing;
  if (!first) return { target, unable: [] };
  const needing = readers.find(needsDescription);
  const advice = hidingAdvice(first, scope) ?? "";
  if (!needing) {
    const message = `The manual-only skill "${name}" has no description in ${folder}, since ${first.title} hides no other. ${advice}`;
    const warning = diagnostic("description-omitted", message.trim(), {
      ...locate("description"),
      path: "description",
    });
    return { target: { ...target, manualOnly: "omit-description" }, unable: [], warning };
  }
  if (allowUnenforced) return { target, unable: showing };
  return fail(
    "unenforced-restriction",
    `${first.title} would let the model start the manual-only skill "${name}" from ${folder}, so it is not written there. ${advice}`,
    {
      ...locate("modelInvocable"),
      path: "modelInvocable",
      hint: `${first.title} hides only a skill without a description, and ${needing.title} needs one. --allow-unenforced writes the restriction as an instruction, which a model may ignore.`,
    },
  );
}

/** What must stand above the instructions, for the readers that have no other means. */
function restrictionsAsProse(
  loaded: LoadedSkill,
  readers: readonly Target[],
  options: PlaceOptions,
  report: Report,
): string {
  const { modelInvocable, deniedTools } = loaded.skill;
  if (modelInvocable !== false && !deniedTools) return "";
  const weakened: Report = (found) => found.code === "restriction-weakened" && report(found);
  const sections = readers.flatMap((reader) => lower(loaded, reader, format, options, weakened).prose);
  const isRestriction = (field: string): boolean => field === "modelInvocable" || field === "deniedTools";
  return [...new Set(sections.filter(({ fields }) => fields.some(isRestriction)).map(({ text }) => text))].join("");
}
