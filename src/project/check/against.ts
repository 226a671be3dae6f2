// A skill against targets: what each would drop, and what compiling for it would say.

import { Batch, planFor } from "../../compiler/batch.ts";
import type { WriteOptions } from "../../compiler/compile.ts";
import { Collector } from "../../compiler/in-memory.ts";
import { type Share, shareOf } from "../../compiler/lint/budget.ts";
import { isSkillMd, type LintedSkill } from "../../compiler/lint/rule.ts";
import { reportDrops } from "../../compiler/lint/rules/drops.ts";
import { readSkill } from "../../compiler/read.ts";
import { withOverride } from "../../compiler/settings/override.ts";
import { attempt, type Report } from "../../model/diagnostics.ts";
import type { LoadedSkill } from "../../model/format.ts";
import type { Target } from "../../model/target.ts";
import type { RuntimePlan } from "../plan/plan.ts";
import { withoutAlike } from "./alike.ts";

/** Named targets are taken to get the source as it stands. A project's get what `build` would write, where it would. */
export class TargetCheck {
  readonly #options: WriteOptions;
  readonly #plan: RuntimePlan | undefined;

  constructor(options: WriteOptions, plan?: RuntimePlan) {
    this.#options = options;
    this.#plan = plan;
  }

  /** Gives what the skill takes of each budget. */
  async run(linted: LintedSkill, report: Report): Promise<Share[]> {
    const { skill, source, targets, manifest } = linted;
    const layout = this.#plan?.layoutOf(linted);
    const direct = layout?.inPlace.flatMap(({ readers }) => readers) ?? targets;
    reportDrops(linted, direct, report);

    // Its own keys may mean something else, or be malformed, to a runtime with a dialect of its own.
    for (const from of linted.frontmatter && isSkillMd(source) ? direct : []) {
      if (!from.header?.dialect || from.header.dialect === skill.source.dialect) continue;
      const tagged: Report = (found) => report({ ...found, target: from.name });
      await attempt(manifest.file, tagged, () => readSkill(source, { from }, tagged));
    }

    const { plan, widened } = await withoutAlike(this.#plan ?? planFor(targets), linted);
    const batch = new Batch(plan, this.#options, new Collector());
    // A bundle takes a plugin as a whole, which `checkParts` does.
    if (source.memberOf?.package.plugin) batch.addPackage(source.memberOf.package);
    // A `$1` that nothing declares has a rule of its own.
    await batch.add(linted, (found) => (found.code === "syntax-ambiguous" && found.hint) || report(widened(found)));

    const unplaced = this.#plan?.common.map(({ target }) => target) ?? [];
    const listed = new Map<Target, LoadedSkill>([...direct, ...unplaced].map((reader) => [reader, linted]));
    for (const { readers, override } of layout?.routes ?? [])
      for (const reader of readers) listed.set(reader, withOverride(linted, override));
    return [...listed].flatMap(([reader, loaded]) => shareOf(loaded, reader, report) ?? []);
  }
}
