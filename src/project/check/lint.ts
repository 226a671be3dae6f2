// Opens the sources, and runs each rule and each target over each skill.

import type { BatchOptions } from "../../compiler/batch.ts";
import { reportExcess, type Share } from "../../compiler/lint/budget.ts";
import { lintedSkillOf, type Rule } from "../../compiler/lint/rule.ts";
import { exampleRules } from "../../compiler/lint/rules/examples.ts";
import { invisibleRules } from "../../compiler/lint/rules/invisible.ts";
import { keyRules } from "../../compiler/lint/rules/keys.ts";
import { placeholderRules } from "../../compiler/lint/rules/placeholders.ts";
import { specRules } from "../../compiler/lint/rules/spec.ts";
import { manifestOf, type Reader, readEach, withProgress } from "../../compiler/read-each.ts";
import { reportUnknownTargets } from "../../compiler/settings/own-settings.ts";
import { follow } from "../../io/disk/paths.ts";
import { pathsAskedBy } from "../../io/disk/stamps.ts";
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
  /** Restrictions that something besides the sources undoes. */
  exposed?: Diagnostic[];
}

/** What became of one source. Plain data, so that a cache can keep it. */
export interface Verdict {
  /** Absent if it could not be read. */
  skill?: Findings["skills"][number];
  /** Not if it is broken, or another has its name. */
  isTaken?: boolean;
  diagnostics: Diagnostic[];
  shares: Share[];
  /** The files outside it that were consulted. */
  asked: string[];
  /** It may depend on skills of which `asked` does not tell. */
  leansOnOthers?: boolean;
}

/** Gives the verdicts of an earlier run that still hold. */
export type Recall = (opened: Opened) => Promise<Map<SkillSource, Verdict>>;

export interface Run {
  findings: Findings;
  opened: Opened;
  verdicts: Map<SkillSource, Verdict>;
}

export async function lint(setup: Setup, recall?: Recall): Promise<Run> {
  const { paths, project, options, targets, folders } = setup;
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

  const opened = await find(report);
  const { skills: sources, packages } = opened;
  const verdicts = (await recall?.(opened)) ?? new Map<SkillSource, Verdict>();
  await judgeEach(
    sources.filter((source) => !verdicts.has(source)),
    read,
    setup,
    verdicts,
  );
  const inOrder = sources.flatMap((source) => verdicts.get(source) ?? []);
  for (const { diagnostics } of inOrder) diagnostics.forEach(report);
  if (packages.length > 0)
    await (await import("./parts.ts")).checkParts(packages, { targets, options, read, folders }, report);
  const shares = inOrder.flatMap((each) => each.shares);
  for (const target of [...targets, ...(folders?.runtimes ?? [])]) reportExcess(shares, target, report);
  setup.exposed?.forEach(report);

  const diagnostics = [...found.values()].sort(
    (a, b) => compareText(a.file ?? "", b.file ?? "") || (a.line ?? 0) - (b.line ?? 0),
  );
  const skills = inOrder.flatMap(({ skill, isTaken }) => (skill && isTaken ? skill : []));
  return { findings: { skills, diagnostics, fixed }, opened, verdicts };
}

async function judgeEach(
  sources: readonly SkillSource[],
  read: Reader,
  { options, targets, plan }: Setup,
  verdicts: Map<SkillSource, Verdict>,
): Promise<void> {
  const against = targets.length > 0 ? new (await import("./against.ts")).TargetCheck(options, plan) : undefined;
  const blank = (): Verdict => ({ diagnostics: [], shares: [], asked: [] });
  let verdict = blank();
  // Linting is part of reading, so that a skill whose name is taken is linted all the same.
  const linting: Reader = async (source, note) => {
    verdict = blank();
    verdicts.set(source, verdict);
    const loaded = await read(source, note);
    const { skill } = loaded;
    const linted = lintedSkillOf(loaded, targets);
    const tagged: Report = (each) => note({ skill: skill.name, ...each });
    for (const rule of RULES) await rule(linted, tagged);
    reportUnknownTargets(linted, targets, tagged);
    verdict.shares = (await against?.run(linted, tagged)) ?? [];
    verdict.skill = { ...(options.whole && skill), name: skill.name, file: manifestOf(loaded.source) };
    // The variables of two APIs may clash.
    verdict.leansOnOthers = Boolean(loaded.needs?.skills.length || skill.operations);
    return loaded;
  };
  // All that is told of one source comes before the next is read.
  const report: Report = (each) => verdict.diagnostics.push(each);
  for await (const _ of readEach(withProgress(sources, options.onProgress), linting, report)) verdict.isTaken = true;
  for (const source of sources) (verdicts.get(source) as Verdict).asked = pathsAskedBy(source);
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
