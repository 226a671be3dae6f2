// A build that the cache cannot answer whole: search, compile what changed, and write.

import { sha256 } from "#sha256";
import { Batch, type BatchOptions, pathOf } from "../../compiler/batch.ts";
import { type Reader, readEach, withProgress } from "../../compiler/read-each.ts";
import { reportUnknownTargets } from "../../compiler/settings/own-settings.ts";
import { readerFor, type SourceOptions } from "../../io/open.ts";
import { Writer } from "../../io/output/writer.ts";
import { type Diagnostic, diagnostic, hasErrors, type Report } from "../../model/diagnostics.ts";
import { compareText } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import type { Owner } from "../../model/output-record.ts";
import { joinPath } from "../../model/paths.ts";
import type { Project } from "../config.ts";
import { lockFileOf, readLock } from "../install/lock.ts";
import type { PlannedFolder } from "../plan/layouts.ts";
import type { RuntimePlan } from "../plan/plan.ts";
import type { Base, RuntimeFolders } from "../plan/runtime-folders.ts";
import { openProject } from "../sources.ts";
import type { BuildOptions, BuildResult } from "./build.ts";
import { BuildCache, type CachedSkill, contextOf, type StoredCache, stampSearch } from "./cache.ts";
import { overDenials, Pruning } from "./stale.ts";

export const resultOf = (skills: readonly CachedSkill[]): Pick<BuildResult, "skills" | "diagnostics"> => ({
  skills: skills.flatMap(({ outputs }) => outputs),
  diagnostics: skills.flatMap(({ diagnostics }) => diagnostics),
});

interface Setup {
  project: Project;
  plan: RuntimePlan;
  folders: RuntimeFolders;
  subagentFolders: RuntimeFolders;
  base: Base;
  options: BuildOptions & BatchOptions & SourceOptions;
  /** The folders that hold a record of output. */
  recorded(): string[];
  keyNow(): string;
}

export async function buildAnew(setup: Setup, stored: StoredCache | undefined): Promise<BuildResult> {
  const { project, plan, base, options, subagentFolders } = setup;
  const { force, check, watched } = options;
  const started = Date.now();
  const diagnostics: Diagnostic[] = [];
  const report: Report = (found) => diagnostics.push(found);
  const { skills: sources, packages } = watched
    ? { skills: watched.sources, packages: [] }
    : await openProject(project, options, report);
  const isSearchWhole = !hasErrors(diagnostics);
  const partSources = packages.flatMap((each) => each.parts.map(({ source }) => source));
  const everySource = [...sources, ...partSources];
  const context = contextOf(sources, packages);
  // A merged document and a plugin need every skill.
  const isUsable = stored?.context === context && !hasBundle(setup);
  const cache = new BuildCache(sources, started, isUsable ? stored : undefined, watched?.touched);
  const runtimes = project.targets.filter((target) => target.folders);
  const parts = partSources.length > 0 ? await import("./parts.ts") : undefined;
  const placing = { ...options, runtimes: runtimes.map(({ name }) => name), isAuthors: true };
  const built = await parts?.BuiltSubagents.of(packages, subagentFolders, placing, report);
  const ofSubagents = built?.planned() ?? [];
  // Many projects may build into one home.
  const owner: Owner =
    base.scope === "user" ? `panskill:build:${sha256([project.root]).slice(0, 12)}` : "panskill:build";
  const inProject = base.scope === "user" ? undefined : base.base;

  return Writer.use({ owner, sources: everySource, force, dryRun: check, project: inProject }, async (writer) => {
    const wanted = [
      ...sources.flatMap((source) => plan.usualDirectories(source)),
      ...ofSubagents.flatMap(({ directory, inPlace }) => (inPlace ? [] : directory)),
    ];
    const earlier = setup.recorded().filter((directory) => !writer.leadsOut(directory));
    for (const directory of new Set([...wanted, ...earlier].sort())) await writer.open(directory);
    const read = await readerFor(options);
    const batch = new Batch(plan, options, writer, read);
    for (const each of packages) batch.addPackage(each);
    for (const { name, outputs } of cache.skills) {
      for (const output of outputs) {
        batch.keep({ ...output, skill: name });
        writer.withdraw(output);
      }
    }
    const unread = [...(await buildChanged(cache, batch, writer, read, setup, report)), ...(built?.unread ?? [])];
    const subagents = (await built?.put(writer, report)) ?? [];
    await batch.finish(report);
    const { plugins } = writer;
    parts?.reportLeftOutOfBuild(project, packages, runtimes, plugins, report);

    const routed = [...cache.skills.map(({ name }) => name), ...(built?.names ?? [])];
    const pruning = new Pruning(project, { sources: everySource, routed, unread, isSearchWhole }, force);
    const denying = { writer, owner, dryRun: check };
    await setup.folders.denials.deny(
      cache.skills.flatMap(({ name, outputs, diagnostics }) =>
        outputs.length > 0 || !hasErrors(diagnostics) ? name : [],
      ),
      denying,
    );
    const committing = Date.now();
    const written = writer.commit((at) => pruning.isStale(at), report);
    const isComplete = isSearchWhole && unread.length === 0;
    await setup.folders.denials.lift(overDenials(cache.skills, isComplete, setup.folders), denying);
    const changes = [
      ...[...written.changes].flatMap(([directory, each]) =>
        each.map((change) => ({ ...change, path: joinPath(directory, change.path) })),
      ),
      ...setup.folders.denials.changes(check),
    ];
    pruning.reportSpared(report);
    if (isComplete) await reportUnknownSkills(project, base, cache.skills, report);

    const stillWritten = new Set(written.skills.map(pathOf));
    for (const skill of cache.skills.filter(({ stamps }) => !stamps))
      skill.outputs = skill.outputs.filter((output) => stillWritten.has(pathOf(output)));
    const ofSkills = resultOf(cache.skills);
    const routedOutputs = new Set(ofSkills.skills.map(pathOf));
    const bundled = written.skills.filter((each) => !routedOutputs.has(pathOf(each)));
    const ofPlugins = plugins.length > 0 ? plan.common.filter(({ target }) => target.bundle) : [];
    const planned = [...(isUsable ? (stored?.folders ?? []) : []), ...plan.planned(), ...ofSubagents];
    const folders = distinctFolders(planned, ofSkills.skills, bundled, subagents, ofPlugins);
    const result = {
      skills: [...ofSkills.skills, ...bundled],
      subagents,
      plugins,
      diagnostics: [...diagnostics, ...ofSkills.diagnostics],
      changes,
      folders,
      sources: isSearchWhole ? everySource : undefined,
      isPlain: context === undefined,
    };
    if (check) return result;
    const { skills, above } = cache.toStore(changes, committing);
    const isWhole = skills.length === sources.length && diagnostics.length === 0 && !watched && !hasBundle(setup);
    const search = isWhole && context === undefined ? stampSearch(project, sources, started) : undefined;
    return { ...result, cache: { key: setup.keyNow(), context, above, skills, folders, search } };
  });
}

const hasBundle = ({ project, options }: Setup): boolean =>
  options.merge === true || project.targets.some(({ bundle }) => bundle);

/** Each folder once, in order, if runtimes find skills there. */
function distinctFolders(planned: readonly PlannedFolder[], ...outputs: { directory: string }[][]): PlannedFolder[] {
  const filled = new Set(outputs.flat().map(({ directory }) => directory));
  const distinct = new Map(planned.map((each) => [`${each.directory} ${each.inPlace}`, each]));
  return [...distinct.values()]
    .filter(({ directory, inPlace }) => inPlace || filled.has(directory))
    .sort((a, b) => compareText(a.directory, b.directory));
}

/** Builds what the cache does not vouch for. Gives the sources that could not be read. */
async function buildChanged(
  cache: BuildCache,
  batch: Batch,
  writer: Writer,
  read: Reader,
  { project, options }: Setup,
  report: Report,
): Promise<SkillSource[]> {
  const unread = new Set<SkillSource>();
  const noting: Reader = async (source, reportOfSkill) => {
    unread.add(source);
    const loaded = await read(source, reportOfSkill);
    reportUnknownTargets(loaded, project.targets, reportOfSkill);
    unread.delete(source);
    cache.meet(source, loaded.skill.name);
    return loaded;
  };

  // What is reported before a skill comes out is about that skill, or about one that never does.
  const found: Diagnostic[] = [];
  const sources = withProgress(cache.pending, options.onProgress);
  for await (const loaded of readEach(
    sources,
    noting,
    (each) => found.push(each),
    (name) => batch.withdraw(name),
  )) {
    const { name } = loaded.skill;
    const diagnostics: Diagnostic[] = [];
    for (const each of found.splice(0)) {
      if (each.skill === name && each.code !== "duplicate-skill") diagnostics.push(each);
      else report(each);
    }
    const placed = await batch.add(loaded, (each) => diagnostics.push(each));
    const outputs = placed.flatMap((at) => writer.skillAt(at) ?? []);
    for (const output of outputs) output.fates = output.fates.filter(({ fate }) => fate !== "native");
    cache.enter(loaded.source, { name, outputs, diagnostics });
  }
  found.forEach(report);
  return [...unread];
}

async function reportUnknownSkills(
  project: Project,
  base: Base,
  built: readonly CachedSkill[],
  report: Report,
): Promise<void> {
  for (const name of Object.keys(project.config.skills ?? {})) {
    if (built.some((skill) => skill.name === name) || (await readLock(lockFileOf(base)))?.has(name)) continue;
    const message = `There are settings for "${name}", but no skill has that name.`;
    report(diagnostic("unknown-skill", message, project.locate("skills", name)));
  }
}
