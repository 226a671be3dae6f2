import { join, relative, resolve } from "node:path";
import { type Command, Option } from "commander";
import { type Diagnostic, diagnosticsOf, plural } from "../../model/diagnostics.ts";
import { CONFIG_FILE } from "../../model/files.ts";
import {
  BASELINE_FILE,
  type BaselineReport,
  type CheckOptions,
  type CheckResult,
  check,
} from "../../project/check/check.ts";
import { findRoot, readProject } from "../../project/config.ts";
import { type DisplayOptions, finish, withTally } from "../finish.ts";
import { commaList, withDisplayOptions, withExamples, withOptions } from "../options.ts";
import { progressBar } from "../progress.ts";
import { LISTED } from "../render.ts";
import { printable, printJson, table } from "../terminal.ts";

type Options = CheckOptions & DisplayOptions & { format: "text" | "json" | "sarif" };

/** Up to this many findings, all are shown. Past it, they are summed up by cause. */
const ALL_SHOWN = 100;

export function define(command: Command): void {
  command
    .argument("[source...]", "skill folders, folders of skills, or files (default: the project's skills and targets)")
    .option("-t, --to <targets>", "also check against these targets, apart by commas", commaList)
    .option("--fix", "mend what has one right answer")
    .option("--strict", "fail on a warning too")
    .option("--update-baseline", "accept today's findings, so that later runs show only new ones")
    .option("--baseline <file>", `the accepted findings (default: the nearest ${BASELINE_FILE})`)
    .option("--no-baseline", "show the accepted findings too")
    .option("--no-cache", "check again, even if nothing has changed");
  withOptions(command, "choosing", "reading", "api", "fetching", "allowUnenforced", "serverUrl", "carry");
  withDisplayOptions(command).addOption(
    new Option("--format <format>", "how to print the findings").choices(["text", "json", "sarif"]).default("text"),
  );
  withExamples(
    command,
    "check",
    "check skills --fix",
    "check my-skill --to copilot,claude-ai",
    "check --update-baseline",
    "check --format sarif > panskill.sarif",
  ).action(run);
}

async function run(sources: string[], options: Options): Promise<void> {
  if (options.format === "sarif" && !options.json) {
    const { sarifOf } = await import("../../project/check/sarif.ts");
    const failed = (error: unknown) => ({ ok: false, diagnostics: diagnosticsOf(error) });
    const { ok, diagnostics } = await checked(sources, options).catch(failed);
    process.exitCode = ok ? 0 : 1;
    const root = findRoot(sources[0]) ?? findRoot();
    return printJson(sarifOf(diagnostics, process.cwd(), root ? join(root, CONFIG_FILE) : (sources[0] ?? ".")));
  }

  const json = options.json || options.format === "json";
  const result = await checked(sources, { ...options, whole: json });
  const { ok, skills, diagnostics, fixed, baseline } = result;
  const display = { json, verbose: options.verbose || diagnostics.length <= ALL_SHOWN };
  finish(json ? { ...result, diagnostics: diagnostics.map(completed) } : result, display, (colors) => [
    ...fixed.map((file) => `Fixed ${printable(file)}`),
    ...(baseline ? baselineLines(baseline, options) : []),
    withTally(`Checked ${plural(skills.length, "skill")}`, ok, diagnostics, colors),
  ]);
}

function baselineLines(baseline: BaselineReport, { updateBaseline, verbose }: Options): string[] {
  const { known, mended } = baseline;
  const file = relative("", baseline.file);
  const count = mended.reduce((sum, { count = 1 }) => sum + count, 0);
  const listed = verbose ? mended : mended.slice(0, LISTED);
  const rows = listed.map(({ file = "", code, subject = "" }) => ["  mended", code, file, subject]);
  const said = [
    `${file} ${updateBaseline ? "now accepts" : "accepts"} ${plural(known, "finding")} of this run.`,
    count > 0 && `${count} more ${count > 1 ? "are" : "is"} mended.`,
    count > 0 && !updateBaseline && "--update-baseline takes out what is mended.",
  ];
  return [...table(rows), printable(said.filter(Boolean).join(" "))];
}

/** The config is the one above the first source, or else above the working folder. */
async function checked(sources: string[], options: Options): Promise<CheckResult> {
  const root = findRoot(sources[0]) ?? findRoot();
  const baseline = typeof options.baseline === "string" ? resolve(options.baseline) : options.baseline;
  if (root !== undefined && sources.length === 0) process.chdir(root);
  const project = root === undefined ? undefined : await readProject(root);
  const { update: onProgress, stop } = progressBar("Checking");
  return check(project || sources.length > 0 ? sources : ["."], { ...options, project, baseline, onProgress }).finally(
    stop,
  );
}

/** A program can count on `path`, `expected`, `actual` and `hint` in every error. */
function completed(found: Diagnostic): Diagnostic {
  if (found.severity !== "error") return found;
  const { path = found.file ?? "", expected = "a well-formed skill", actual = found.message } = found;
  return { ...found, path, expected, actual, hint: found.hint ?? "Mend this, and check again." };
}
