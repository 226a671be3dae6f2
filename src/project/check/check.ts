// Checks skills, alone or against targets: by a new run or from the cache, and then against the baseline.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { checkOptions } from "../../compiler/batch.ts";
import type { WriteOptions } from "../../compiler/compile.ts";
import { follow, isWithinAny, nearestWith } from "../../io/disk/paths.ts";
import { isAddress, kindOfPath } from "../../io/kinds.ts";
import type { SourceOptions } from "../../io/open.ts";
import { resolveTargets } from "../../io/targets.ts";
import { passes, UsageError } from "../../model/diagnostics.ts";
import { omit } from "../../model/json.ts";
import { optionsIn, type Project } from "../config.ts";
import { isTunable } from "../severities.ts";
import type { Entry, Scope } from "./baseline.ts";
import { remembered } from "./cache.ts";
import { type Findings, lint, type Setup } from "./lint.ts";

export const BASELINE_FILE = "panskill.baseline.json";

export interface CheckOptions extends SourceOptions, WriteOptions {
  /** Targets, apart by commas. */
  to?: string;
  fix?: boolean;
  strict?: boolean;
  /** The file of accepted findings. The default is the nearest one above the first source, and `false` takes none. */
  baseline?: string | false;
  updateBaseline?: boolean;
  /** Take the last result if nothing has changed, and keep this one. */
  cache?: boolean;
  /** Give each skill's IR, and not only its name. */
  whole?: boolean;
  /** Gives the severities. Without `paths` it gives the sources and targets too, and is the working folder. */
  project?: Project;
  onProgress?: (done: number, total: number) => void;
}

export interface BaselineReport {
  file: string;
  /** How many findings it accepts, which `diagnostics` then lacks. */
  known: number;
  mended: Entry[];
}

export interface CheckResult extends Findings {
  ok: boolean;
  baseline?: BaselineReport;
}

export async function check(paths: readonly string[], given: CheckOptions): Promise<CheckResult> {
  if (given.updateBaseline && given.baseline === false)
    throw new UsageError("--update-baseline and --no-baseline exclude each other.");
  const project = paths.length === 0 ? given.project : undefined;
  const options = optionsIn(project, given);
  const targets = given.to === undefined ? (project?.targets ?? []) : await resolveTargets(given.to);
  if (targets.length > 0) checkOptions(targets, options);
  const [plan, folders] =
    project && given.to === undefined
      ? await (await import("../plan/plan.ts")).planOfProject(project, { scope: "project", base: "." }, options)
      : [];
  const exposed = folders && (await (await import("../plan/exposed.ts")).exposedSkills(folders));
  const setup = { paths, project, options, targets, plan, folders, exposed };
  const result = await withBaseline(await findingsOf(setup), setup);
  return { ok: passes(result.diagnostics, given.strict), ...result };
}

/** These change what is made of the findings, and not the findings. */
const AFTERWARDS = ["strict", "baseline", "updateBaseline", "verbose", "format"];

async function findingsOf(setup: Setup): Promise<Findings> {
  const { paths, project, options, targets, folders, exposed } = setup;
  const sources = project?.sources ?? paths;
  // These change files, run code, or read what lies elsewhere: keys, remote plugins and documents.
  const { fix, runModules, verifyKey, plugin = project?.config.plugin, refRoot } = options;
  const reachesOut = fix || runModules || verifyKey || plugin || refRoot || options.project?.config.apis;
  if (!options.cache || reachesOut || !sources.every(isPlainFolder)) return (await lint(setup)).findings;
  const from = options.from && (await resolveTargets(options.from));
  const context = [omit({ ...options }, AFTERWARDS), from, targets, folders, folders?.forSubagents(), exposed];
  return remembered(sources, [paths, options.to, options.whole], context, (recall) => lint(setup, recall));
}

const isPlainFolder = (path: string): boolean =>
  !isAddress(path) && follow(path)?.stats.isDirectory() === true && kindOfPath(path) === "plain";

async function withBaseline(findings: Findings, setup: Setup): Promise<Omit<CheckResult, "ok">> {
  const file = baselineFile(setup);
  if (!file) return findings;
  const { compare, readBaseline, updateBaseline } = await import("./baseline.ts");
  const [found, scope, updates] = [findings.diagnostics, scopeOf(setup, findings), setup.options.updateBaseline];
  const earlier = updates && !existsSync(file) ? [] : readBaseline(file);
  const before = compare(file, earlier, found, scope);
  const { fresh, known } = updates ? compare(file, updateBaseline(file, earlier, found, scope), found, scope) : before;
  return { ...findings, diagnostics: fresh, baseline: { file, known, mended: before.mended } };
}

/** It is looked for as the config is: above the first source, or else above the working folder. */
function baselineFile({ paths: [first = "."], options }: Setup): string | false | undefined {
  if (options.baseline !== undefined) return options.baseline;
  const found = nearestWith(first, BASELINE_FILE) ?? nearestWith(".", BASELINE_FILE);
  const folder = found ?? (options.updateBaseline && (options.project?.root ?? resolve()));
  return folder && join(folder, BASELINE_FILE);
}

/** A run says nothing of the skills and targets that it left out, nor of what it could not read. */
function scopeOf({ paths, project, options, targets }: Setup, { skills, diagnostics }: Findings): Scope {
  if (diagnostics.some(({ code }) => code === "io-error")) return () => false;
  const isChoice = options.plugin ?? options.skill ?? options.exclude;
  const named = project ? [project.root, ...project.sources] : paths;
  const checked = placesOf(isChoice ? skills.map(({ file }) => file) : named);
  const unread = placesOf(diagnostics.flatMap(({ code, file, skill }) => (!isTunable(code) && !skill && file) || []));
  const isWhole = project !== undefined && !isChoice && options.to === undefined;
  const hasTarget = (target?: string): boolean => !target || isWhole || targets.some(({ name }) => name === target);
  return (file, target) =>
    file === undefined ? isWhole : isWithinAny(checked, file) && !isWithinAny(unread, file) && hasTarget(target);
}

/** A SKILL.md stands for its folder. */
const placesOf = (paths: readonly string[]): Set<string> =>
  new Set(
    paths.map((path) => path.replace(/(^|\/)SKILL\.md$/, "")).map((path) => (isAddress(path) ? path : resolve(path))),
  );
