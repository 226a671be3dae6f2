// What a run takes of a source that has more than plain skills, or among which the user chooses.

import { diagnostic, type Report } from "../../model/diagnostics.ts";
import type { SkillSource } from "../../model/format.ts";
import type { Opened } from "../../model/package.ts";
import { namesOf, withoutBuilds } from "../read-each.ts";
import { withAliases } from "./aliases.ts";
import { withCalls } from "./calls.ts";
import { Choice, type Patterns } from "./choice.ts";
import type { ChooseOptions } from "./choose.ts";
import { nameAtAGlance } from "./glance.ts";
import { narrowed, refusalOf } from "./narrow.ts";
import type { Offer } from "./offer.ts";
import { passedOverLine } from "./passed-over.ts";
import { patternsOf } from "./patterns.ts";
import { manifestOf } from "./places.ts";

export async function take<T extends SkillSource>(
  found: Offer<T>,
  options: ChooseOptions<T>,
  report: Report,
): Promise<Opened<T> & { all: T[] }> {
  const { plugin, skill, exclude, all, isLocked, select = withoutBuilds } = options;
  const patterns: Patterns = { plugin: patternsOf(plugin), skill: patternsOf(skill), exclude: patternsOf(exclude) };
  const offer = withCalls(withAliases(found));
  let choice = new Choice(offer, options, patterns);
  // A glance misses a name that only a reader can tell, such as an API's.
  if (choice.missesSkill) choice = new Choice(offer, options, patterns, await namesOf(offer.skills));
  const faults = offer.faults.filter((each) => choice.meets(each)).flatMap(({ diagnostics }) => diagnostics);
  if (!isLocked) faults.forEach(report);
  if (faults.length === 0 && !offer.isPartial) choice.reportUnmatched(report);

  const selected = await select(choice.skills, {
    all: offer.skills,
    packages: offer.packages,
    parts: choice.parts,
    faults,
    subagentsOf: (source) => choice.subagentsOf(source),
    isExcluded: (source) => choice.isExcluded(source),
    isNarrowed: [...offer.passedOver.values()].includes("unnamed"),
  });
  const { skills, parts } = Array.isArray(selected) ? { skills: selected, parts: choice.parts } : selected;
  const isSafe = (source: SkillSource): boolean => {
    const refusal = source.folderName === undefined ? refusalOf([source]) : undefined;
    refusal?.diagnostics.forEach(report);
    return !refusal;
  };
  const safeParts = parts.filter(({ kind, source }) => kind !== "agent" || isSafe(source));
  const opened = narrowed(offer, choice, skills.filter(isSafe), safeParts);

  // Whoever names what is wanted misses nothing else.
  const isNamed = isLocked || patterns.plugin.length + patterns.skill.length > 0;
  const line = !isNamed && passedOverLine(offer, all);
  if (line) report(line);
  const isIdle = faults.length + choice.skills.length + choice.parts.length === 0 && !offer.isPartial;
  const but = patterns.exclude.length > 0 ? " that is not excluded" : "";
  if (isIdle && !isNamed) report(diagnostic("no-skills", `The source offers no skill${but}.`));
  // `add` has told of a locked name.
  for (const source of opened.skills.filter(({ alias }) => alias !== undefined && !isLocked)) {
    const message = `${nameAtAGlance(source)} goes by ${source.alias}, since another skill has its name.`;
    report(diagnostic("name-qualified", message, { file: manifestOf(source), skill: source.alias }));
  }
  return { ...opened, all: offer.skills };
}
