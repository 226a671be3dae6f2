// A runtime shows the model each skill's name and description, within a budget.

import { diagnostic, listOf, type Place, plural, type Report } from "../../model/diagnostics.ts";
import type { LoadedSkill } from "../../model/format.ts";
import type { Target } from "../../model/target.ts";

/** What one skill takes of one target's budget. */
export interface Share {
  target: string;
  name: string;
  length: number;
  place: Place;
}

export function shareOf({ skill, locate }: LoadedSkill, target: Target, report: Report): Share | undefined {
  const { name, description, whenToUse, modelInvocable } = skill;
  if (!target.catalogue || modelInvocable === false) return undefined;
  const { entry = Infinity } = target.catalogue;
  const { length } = [description, whenToUse].filter(Boolean).join(" ");
  const place = locate("description");
  if (length > entry) {
    const message = `${target.title} shows the model only the first ${entry} characters of this description.`;
    const details = { ...place, path: "description", target: target.name, hint: "Say first when to use the skill." };
    report(
      diagnostic("description-cut", message, {
        ...details,
        expected: `at most ${entry} characters`,
        actual: `${length} characters`,
      }),
    );
  }
  return { target: target.name, name, length: name.length + Math.min(length, entry), place };
}

/** An excess is told at the longest description. */
export function reportExcess(shares: readonly Share[], { name, title, catalogue }: Target, report: Report): void {
  const listed = shares.filter(({ target }) => target === name);
  const total = listed.reduce((sum, { length }) => sum + length, 0);
  if (!catalogue || total <= catalogue.characters) return;
  const longest = listed.toSorted((a, b) => b.length - a.length).slice(0, 3);
  report(
    diagnostic(
      "catalogue-budget",
      `The catalogue of ${plural(listed.length, "skill")} is over ${title}'s budget, so a model may not see every description.`,
      {
        ...longest[0]?.place,
        path: "description",
        target: name,
        expected: `at most ${catalogue.characters} characters`,
        actual: `${total} characters`,
        hint: `Shorten the longest (${listOf(longest.map((each) => each.name))}), or make some skills manual-only.`,
      },
    ),
  );
}
