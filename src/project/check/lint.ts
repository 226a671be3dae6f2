// Opens the sources, and runs each rule and each target over each skill.

import type { BatchOptions } from "../../compiler/batch.ts";
import { lintedSkillOf, type Rule } from "../../compiler/lint/rule.ts";
import { exampleRules } from "../../compiler/lint/rules/examples.ts";
import { invisibleRules } from "../../compiler/lint/rules/invisible.ts";
import { keyRules } from "../../compiler/lint/rules/keys.ts";
import { placeholderRules } from "../../compiler/lint/rules/placeholders.ts";
import { specRules } from "../../compiler/lint/rules/spec.ts";
import { manifestOf, type Reader, readEach } from "../../compiler/read-each.ts";
import { reportUnknownTargets } from "../../compiler/settings/own-settings.ts";
import { follow } from "../../io/disk/paths.ts";
import { readerFor } from "../../io/open.ts";
import { attempt, type Diagnostic, diagnostic, type Report } from "../../model/diagnostics.ts";
import { compareText } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import { defined } from "../../model/json.ts";
import type { Opened } from "../../model/package.ts";
import type { Skill } from "../../model/schema.ts";
import type { Target } from "../../model/target.ts";
import type { Project } from "../config.ts";
import type { RuntimePlan } from "../plan/plan.ts";
import type { RuntimeFolders } from "../plan/runtime-folders.ts";
import { severitiesOf } from "../severities.ts";
import { openAuthored, openProject, requireEditable } from "../sources.ts";
import type { CheckOptions } from "./check.ts";
import type { Wants } from "./fix.ts";
import { linkRules, referenceRules } from "./link-rules.ts";

const RULES: Rule[] = [specRules, keyRules, linkRules, referenceRules, placeholderRules, invisibleRules, exampleRules];

export interface Findings {
  skills: (Partial<Skill> & { name: string; file: string })[];
  diagnostics: Diagnostic[];
  /** The files that `fix` changed. */
  fixed: string[];
}

export interface Setup {
  paths: readonly string[];
  /** Present where it gives the sources. */
  project: Project | undefined;
  options: CheckOptions & BatchOptions;
  targets: readonly Target[];
  plan?: RuntimePlan;
  folders?: RuntimeFolders;
  /** What the project's targets mean for its installed skills. */
  exposed?: Diagnostic[];
}

export async function lint(setup: Setup): Promise<{ findings: Findings; sources: SkillSource[] }> {
  const { paths, project, options, targets, plan, folders } = setup;
  const against = targets.length > 0 ? new (await import("./against.ts")).TargetCheck(options, plan) : undefined;
  const tuned = severitiesOf(options.project);
  const read = await readerFor(options);
  const find = async (report: Report): Promise<Opened> =>
    project ? openProject(project, options, report) : openAuthored(paths, options, report);

  const found = new Map<string, Diagnostic>();
  const report: Report = (each) => {
    const key = identityOf(each);
    const diagnostic = found.has(key) ? undefined : tuned(each);
    if (diagnostic) found.set(key, defined(diagnostic));
  };
  const wants: Wants = (code, file) => tuned(diagnostic(code, "", { file })) !== undefined;
  if (options.fix) requireEditable(paths, "--fix");
  const fixed = options.fix ? await fixAll((await find(() => {})).skills, read, wants, report) : [];

  const { skills: sources, packages } = await find(report);
  let done = 0;
  // Linting is part of reading, so that a skill whose name is taken is linted all the same.
  const linting: Reader = async (source, note) => {
    options.onProgress?.(done++, sources.length);
    const loaded = await read(source, note);
    const linted = lintedSkillOf(loaded, targets);
    const tagged: Report = (each) => note({ skill: loaded.skill.name, ...each });
    for (const rule of RULES) await rule(linted, tagged);
    reportUnknownTargets(linted, targets, tagged);
    await against?.run(linted, tagged);
    return loaded;
  };
  const skills: Findings["skills"] = [];
  for await (const { skill, source } of readEach(sources, linting, report))
    skills.push({ ...(options.whole && skill), name: skill.name, file: manifestOf(source) });
  if (packages.length > 0)
    await (await import("./parts.ts")).checkParts(packages, { targets, options, read, folders }, report);
  against?.budgets.reportExcess(report);
  setup.exposed?.forEach(report);

  const diagnostics = [...found.values()].sort(
    (a, b) => compareText(a.file ?? "", b.file ?? "") || (a.line ?? 0) - (b.line ?? 0),
  );
  return { findings: { skills, diagnostics, fixed }, sources };
}

/** Reading, the rules and each target may all come upon one thing. */
const identityOf = ({ code, file, line, column, path, message }: Diagnostic): string =>
  JSON.stringify([code, file, line, column, code === "unknown-key" ? path : message]);

/** What stays unfixed, a skill that cannot be read too, is reported by the check that follows. */
async function fixAll(sources: readonly SkillSource[], read: Reader, wants: Wants, report: Report): Promise<string[]> {
  const { fixSkill } = await import("./fix.ts");
  const fixed: string[] = [];
  for (const source of sources.filter(({ manifest, location }) => follow(`${location}/${manifest.path}`))) {
    const file = manifestOf(source);
    const loaded = await attempt(
      file,
      () => {},
      () => read(source, () => {}),
    );
    if (loaded)
      fixed.push(...((await attempt(file, report, () => fixSkill(lintedSkillOf(loaded), wants, report))) ?? []));
  }
  return fixed;
}
