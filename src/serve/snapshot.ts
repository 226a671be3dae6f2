// The skills that are served at one moment.

import { nameFor } from "../compiler/lower/name.ts";
import type { ReadOptions } from "../compiler/read.ts";
import { manifestOf } from "../compiler/read-each.ts";
import { withEveryRestriction } from "../compiler/settings/override.ts";
import { type ApiHandler, apiHandler } from "../io/http/api-handler.ts";
import { ModuleProcess } from "../io/modules/module-process.ts";
import { withOperations } from "../io/modules/operations.ts";
import { attempt, type Diagnostic, type Report } from "../model/diagnostics.ts";
import { digestOf, type SkillFile } from "../model/files.ts";
import type { LoadedSkill } from "../model/format.ts";
import { variableClashes } from "../model/http/variables.ts";
import { memoized } from "../model/memo.ts";
import type { Skill } from "../model/schema.ts";
import { winnersOf } from "../registry/shadowing.ts";
import { notFound } from "./errors.ts";
import { folderKeyOf, shareable } from "./files.ts";
import type { CatalogueOptions } from "./options.ts";
import { type Recipe, withTools } from "./reading.ts";
import type { OpenedSkill, Root } from "./roots.ts";
import { type BrokenSkill, brokenSkill } from "./unserved.ts";
import { mapYielding } from "./yielding.ts";

export type Settings = CatalogueOptions & { report: Report; reading: ReadOptions };

/** One state of one skill. All that is derived from it is cached under this object. */
export interface ServedSkill {
  readonly name: string;
  /** With each restriction that it has for any target, since the server does not know its clients. */
  readonly skill: Skill;
  /** For the compiler: with its settings still to apply, and only the files that may leave the server. */
  readonly loaded: LoadedSkill;
  /** Those files as they lie in the source, the manifest first. */
  sourceFiles(): SkillFile[];
  readonly opened: OpenedSkill;
  readonly recipe: Recipe;
  readonly settings: Settings;
  readonly tools?: ModuleProcess;
  /** Sends the requests of its API's operations, under `callApis`. */
  readonly api?: ApiHandler;
}

export interface Snapshot {
  /** One skill for each name, in the order of discovery. */
  readonly skills: readonly ServedSkill[];
  /** The same, with those that only a namespace tells apart. */
  readonly everyNamespace: readonly ServedSkill[];
  readonly byName: ReadonlyMap<string, ServedSkill>;
  /** Those that are found and cannot be served. */
  readonly broken: readonly BrokenSkill[];
  /** What reading the skills reported. */
  readonly diagnostics: readonly Diagnostic[];
}

export const isManualOnly = ({ skill }: { skill: Skill }): boolean => skill.modelInvocable === false;

/** A manual-only skill is found only by a caller who asks for one. */
export function findSkill({ byName }: Snapshot, name: string, manualOnly: boolean): ServedSkill {
  const served = byName.get(name);
  if (served && isManualOnly(served) === manualOnly) return served;
  return notFound(`There is no ${manualOnly ? "manual-only " : ""}skill called ${JSON.stringify(name.slice(0, 100))}.`);
}

/** Gives the function that takes a snapshot. A skill that has not changed is the same object in each. */
export function snapshotsOf(roots: readonly Root[], settings: Settings): () => Promise<Snapshot> {
  const moduleOf = moduleRunner(settings);
  let manualFolders = new Set<string>();
  const servedOf = memoized(async (opened: OpenedSkill): Promise<ServedSkill> => {
    const { declared, tools } = (await moduleOf(opened.loaded)) ?? {};
    const recipe = { source: opened.open(), options: settings.reading, tools: declared, manualFolders };
    const whole = withTools(opened.loaded, declared);
    const { loaded, sourceFiles } = shareable(whole, manualFolders, (found) => opened.found.push(found));
    const { skill } = withEveryRestriction(loaded);
    const api =
      settings.callApis && skill.operations?.some(({ http }) => http) ? apiHandler(loaded, settings) : undefined;
    return { name: skill.name, skill, loaded, sourceFiles, opened, recipe, settings, tools, api };
  });

  return async () => {
    const diagnostics: Diagnostic[] = [];
    const report: Report = (found) => diagnostics.push(found);
    const byRoot: OpenedSkill[][] = [];
    const broken: BrokenSkill[][] = [];
    for (const root of roots) {
      const contents = await root.skills(report);
      byRoot.push(contents.opened);
      broken.push(contents.broken);
    }
    const manual = byRoot.flat().filter(({ loaded }) => isManualOnly(withEveryRestriction(loaded)));
    manualFolders = new Set(manual.flatMap(({ loaded }) => folderKeyOf(loaded.source) ?? []));

    const all = await mapYielding(winnersAmong(byRoot, report), async (entry) => {
      const { name } = entry.info;
      const found: Diagnostic[] = [];
      const note: Report = (each) => found.push(each);
      const served = await attempt(entry.file, note, () => servedOf(entry));
      if (!served) broken.push([brokenSkill(entry.unverified, found, name)]);
      for (const each of [...found, ...entry.found]) report({ skill: name, ...each });
      return served;
    });
    const everyNamespace = withoutClashes(all, report);
    const byName = new Map<string, ServedSkill>();
    for (const served of everyNamespace) {
      const { name, namespace = "local" } = served.opened.info;
      if (namespace === "local" || !byName.has(name)) byName.set(name, served);
    }
    const skills = [...byName.values()];
    // A skill's own document is written under a name that a folder can have.
    for (const served of skills)
      if (!byName.has(nameFor(served.name, {}))) byName.set(nameFor(served.name, {}), served);
    return { skills, everyNamespace, byName, broken: broken.flat(), diagnostics };
  };
}

/** `build` and `add` write one skill for several runtimes, and it is no news that one of those is served. */
function winnersAmong(byRoot: OpenedSkill[][], report: Report): OpenedSkill[] {
  const shadowed: Diagnostic[] = [];
  const winners = [...winnersOf(byRoot, {}, (found) => shadowed.push(found)).values()];
  const writerOf = ({ loaded }: OpenedSkill) => loaded.source.writtenBy;
  const twins = winners.flatMap(({ entry, hidden }) =>
    hidden.filter(
      (each) => writerOf(each) === "build" || (writerOf(each) === "install" && writerOf(entry) === "install"),
    ),
  );
  const untold = new Set<unknown>(twins.map(({ file }) => file));
  for (const found of shadowed) if (!untold.has(found.file)) report(found);
  return winners.map(({ entry }) => entry);
}

/** Nothing tells whose credential a shared variable holds, so neither API is served. */
function withoutClashes(all: ServedSkill[], report: Report): ServedSkill[] {
  const clashes = variableClashes(all.flatMap(({ api, skill }) => (api ? [skill] : [])));
  for (const { diagnostic } of clashes) report(diagnostic);
  const refused = new Set(clashes.flatMap(({ skills }) => skills));
  return all.filter(({ api, name }) => !(api && refused.has(name)));
}

const CODE = /\.[cm]?[jt]s$|^(skill|package)\.json$/;

/** A module runs again only when code has changed. One that writes into its own folder would otherwise restart for ever. */
function moduleRunner({ runModules, moduleTimeout }: Settings) {
  const running = new Map<string, { code: string; tools: ModuleProcess; read: Promise<LoadedSkill> }>();
  return async (loaded: LoadedSkill): Promise<{ declared: Recipe["tools"]; tools: ModuleProcess } | undefined> => {
    const { source, skill, resources } = loaded;
    if (!runModules || source.format !== "agentium" || !skill.extensions?.agentium?.main) return undefined;
    const code = source.realPath + digestOf([source.manifest, ...resources].filter(({ path }) => CODE.test(path)));
    let run = running.get(manifestOf(source));
    if (run?.code !== code || run.tools.isRetired) {
      run = { code, tools: new ModuleProcess(loaded, moduleTimeout), read: withOperations(loaded, moduleTimeout) };
      running.set(manifestOf(source), run);
    }
    const { operations, schemas } = (await run.read).skill;
    return { declared: { operations, schemas }, tools: run.tools };
  };
}
