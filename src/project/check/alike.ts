// The rows of the table of runtimes differ only in their names and folders, so one is compiled for all.

import type { OutputPlan } from "../../compiler/batch.ts";
import type { LintedSkill } from "../../compiler/lint/rule.ts";
import { readSkill } from "../../compiler/read.ts";
import { attempt, type Diagnostic, listOf } from "../../model/diagnostics.ts";
import type { SkillSource } from "../../model/format.ts";
import { memoized } from "../../model/memo.ts";
import type { Target } from "../../model/target.ts";

interface Narrowed {
  plan: OutputPlan;
  /** Adds the rows that were left out to what is said of the one that stood for them. */
  widened(found: Diagnostic): Diagnostic;
}

/** The plan of one skill, without the routes whose result cannot differ from an earlier one's. */
export async function withoutAlike(plan: OutputPlan, linted: LintedSkill): Promise<Narrowed> {
  if (linted.targets.filter(({ isRow }) => isRow).length < 2) return { plan, widened: (found) => found };
  const isSingledOut = await singledOutBy(linted);
  let first: Target | undefined;
  let others: Target[] = [];
  return {
    plan: {
      common: plan.common,
      routesOf(loaded, report) {
        const routes = plan.routesOf(loaded, report);
        [first, ...others] = routes.flatMap(({ target }) => (target.isRow && !isSingledOut(target) ? target : []));
        return routes.filter(({ target }) => !others.includes(target));
      },
    },
    widened: (found) =>
      first && others.length > 0 && found.target === first.name && found.message.includes(first.title)
        ? {
            ...found,
            message: `${found.message} The same holds for ${listOf(
              others.map(({ name }) => name),
              3,
            )}.`,
          }
        : found,
  };
}

/** A row is one of a kind where the skill or one that it calls has settings for it, or where a text names its folder. */
async function singledOutBy({ skill, ownName, source, settings, needs, texts }: LintedSkill) {
  const ofOthers = await Promise.all(needs?.skills.map((other) => settingsOf(other.source)) ?? []);
  const named = new Set([settings, ...ofOthers].flatMap((each) => Object.keys(each ?? {})));
  const ownNames = [ownName ?? skill.name, source.folderName];
  const naming = texts.filter(({ text }) => ownNames.some((name) => text.includes(`/skills/${name}`)));
  return ({ name, folders }: Target): boolean =>
    named.has(name) || naming.some(({ text }) => folders?.project.some((folder) => text.includes(folder)));
}

const ignore = (): void => {};

const settingsOf = memoized(async (source: SkillSource) => {
  const alone = { ...source, files: () => [], outside: undefined };
  return (await attempt(undefined, ignore, () => readSkill(alone, {}, ignore)))?.settings;
});
