import { type Command, Option } from "commander";
import { noteFile, readNote, writeNote } from "../../io/disk/cache.ts";
import { type Diagnostic, hasErrors, listOf, passes, plural } from "../../model/diagnostics.ts";
import { VERSION } from "../../model/version.ts";
import { type BuildOptions, type BuildResult, build } from "../../project/build/build.ts";
import type { StoredCache } from "../../project/build/cache.ts";
import { enterProject, type Project, readProject } from "../../project/config.ts";
import { documentsOf, outFolder } from "../../project/sources.ts";
import { counted, type DisplayOptions, finish, summaryOf, withTally } from "../finish.ts";
import { withDisplayOptions, withExamples, withOptions } from "../options.ts";
import { progressBar } from "../progress.ts";
import { renderDiff } from "../render.ts";
import { printable, printLines, table } from "../terminal.ts";

type Options = BuildOptions & DisplayOptions & { watch?: boolean; strict?: boolean };

/** `--check` shows the diff of this many files, and only the start of one that is missing or stale. */
const DIFFED = 20;
const WHOLE_FILE_LINES = 10;

export function define(command: Command): void {
  command
    .option("--check", "write nothing, and fail with a diff if the output is not up to date")
    .addOption(new Option("-w, --watch", "build again whenever a source or the config changes").conflicts("check"))
    .option("-g, --global", "write to the user's folders, not the project's")
    .option("--strict", "fail on a warning too")
    .option("--force", "replace files that this build did not write, or that were edited since");
  withDisplayOptions(withOptions(command, "choosing", "allowUnenforced", "runModules", "moduleTimeout"));
  withExamples(command, "build", "build --check", "build --watch", "build --global").action(run);
}

async function run(options: Options): Promise<void> {
  enterProject();
  const project = await readProject(process.cwd());
  const file = noteFile("build", VERSION, options.global ? "user" : "project", project.root);
  // A check trusts nothing but the files.
  const cache = options.check ? undefined : readNote<StoredCache>(file);
  if (options.watch) return watch(project, { ...options, cache });

  const progress = progressBar("Building");
  const result = await build(project, { ...options, cache, onProgress: progress.update }).finally(progress.stop);
  if (result.cache) writeNote(file, result.cache);
  const shown = await tuned(result, project);
  return options.check ? showDrift(shown, options) : show(shown, project, options);
}

/** The config's `rules` hold for a build's warnings too. An error stays one, since it says that something was not written. */
async function tuned(result: BuildResult, project: Project): Promise<BuildResult> {
  if (!project.config.rules && !project.config.rulesByPath) return result;
  const tune = (await import("../../project/severities.ts")).severitiesOf(project);
  const diagnostics = result.diagnostics.flatMap((found) => (found.severity === "error" ? found : (tune(found) ?? [])));
  return { ...result, diagnostics };
}

async function show(result: BuildResult, project: Project, options: Options): Promise<void> {
  const { skills, subagents, plugins, diagnostics, changes, folders } = result;
  const ok = passes(diagnostics, options.strict);
  const bundle = outFolder(project, project.targets.find((target) => target.bundle)?.name ?? "");
  const isNew = changes.some(({ path }) => path.startsWith(`${bundle}/`));
  const installing = isNew ? (await import("../plugins.ts")).howToInstall(plugins, project.targets, bundle) : [];
  const contentsOf = (directory: string): string => {
    const count = (all: readonly { directory: string }[]) => all.filter((each) => each.directory === directory).length;
    return counted(
      directory === bundle ? { plugin: plugins.length } : { skill: count(skills), subagent: count(subagents) },
    );
  };
  finish({ ok, skills, subagents, plugins, diagnostics, changes }, options, (colors) => {
    const rows = folders.map(({ directory, readers, inPlace }) => [
      directory,
      inPlace ? "the source" : contentsOf(directory),
      readers.join(", "),
    ]);
    const isEmpty = folders.length + changes.length + diagnostics.length === 0;
    const advice = "There is no skill yet. Start one with `panskill new <name>`";
    const done = summaryOf(changes) ?? (isEmpty ? advice : idle(ok));
    return [
      ...table(rows, (cell, _, column) => (column === 2 ? colors.dim(cell) : cell)),
      ...installing,
      withTally(done, ok, diagnostics, colors),
    ];
  });
}

const idle = (ok: boolean): string => (ok ? "Everything is up to date" : "Nothing was written");

async function showDrift({ skills, diagnostics, changes: found }: BuildResult, options: Options): Promise<void> {
  const { diffOf, driftDiagnostic } = await import("../../project/build/drift.ts");
  const diffed = options.verbose ? Infinity : DIFFED;
  const changes = found
    .toSorted((a, b) => Number(b.kind === "update") - Number(a.kind === "update"))
    .map((each, index) => ({ ...each, file: undefined, diff: index < diffed ? diffOf(each) : undefined }));
  const ok = passes(diagnostics, options.strict) && changes.length === 0;
  // For a person, the diffs say it.
  const drift = options.json ? found.map(driftDiagnostic) : [];
  finish({ ok, skills, diagnostics: [...diagnostics, ...drift], changes }, options, (colors) => {
    const diffs = changes.flatMap(({ path, diff, kind, source }) => {
      const lines = diff === undefined ? [] : renderDiff(diff, colors);
      if (lines.length > 0 && kind === "update" && source) lines.push(printable(`${path} is made from ${source}.`));
      const isShown = kind === "update" || options.verbose || lines.length <= WHOLE_FILE_LINES;
      return isShown ? lines : [...lines.slice(0, WHOLE_FILE_LINES), colors.dim("…")];
    });
    const hidden = changes.length - diffed;
    const outdated = `${plural(changes.length, "file")} out of date. Run \`panskill build${options.global ? " --global" : ""}\``;
    const done = changes.length > 0 ? outdated : hasErrors(diagnostics) ? "The build fails" : idle(true);
    return [
      ...diffs,
      ...(hidden > 0 ? [colors.dim(`${hidden} more are not shown. See them with --verbose.`)] : []),
      withTally(done, ok, diagnostics, colors),
    ];
  });
}

/** After the first build, it tells only what is new. */
async function watch(project: Project, options: Options): Promise<void> {
  const { watchProject } = await import("../../project/build/watch.ts");
  const identity = ({ code, file, message }: Diagnostic): string => `${code} ${file} ${message}`;
  let told: Set<string> | undefined;
  await watchProject(project, options, {
    async built(untuned, current, isEcho) {
      const result = await tuned(untuned, current);
      const { skills, subagents, diagnostics, changes } = result;
      const before = told;
      told = new Set(diagnostics.map(identity));
      if (!before) return show(result, project, options);
      const fresh = diagnostics.filter((each) => !before.has(identity(each)));
      if (changes.length === 0 && fresh.length === 0 && (isEcho || told.size === before.size)) return;
      const ok = passes(diagnostics, options.strict);
      const rebuilt = skills.filter(({ directory, folder }) =>
        changes.some(({ path }) => path.startsWith(`${directory}/${folder}/`)),
      );
      const rewritten = subagents.filter(({ directory, folder }) =>
        changes.some(({ path }) => path === `${directory}/${folder}`),
      );
      const names = [...new Set([...rebuilt, ...rewritten].map(({ name }) => name))];
      const done = `${names.length > 0 ? `${listOf(names)}: ` : ""}${summaryOf(changes) ?? idle(ok)}`;
      const outcome = { ok, skills: rebuilt, subagents: rewritten, diagnostics: fresh, changes };
      finish(outcome, options, (colors) => [withTally(done, ok, diagnostics, colors)]);
    },
    failed(diagnostics) {
      told = new Set(diagnostics.map(identity));
      finish({ ok: false, skills: [], diagnostics }, options);
    },
    ready() {
      const watched = new Set([...project.sources, ...documentsOf(project)]);
      printLines([printable(`Watching ${[...watched].join(", ")} for changes.`)], process.stderr);
    },
  });
}
