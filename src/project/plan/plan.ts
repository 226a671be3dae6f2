// The plan of `build`, `check` and `add`: which folder gets which copy of a skill, so that each reader honours it.

import type { OutputPlan, Route } from "../../compiler/batch.ts";
import type { WriteOptions } from "../../compiler/compile.ts";
import { SETTINGS_KEY, withOverride } from "../../compiler/settings/override.ts";
import { mergedSettings, withAliasesResolved } from "../../compiler/settings/own-settings.ts";
import { type Diagnostic, type Report, SkillError } from "../../model/diagnostics.ts";
import type { LoadedSkill, Override, SkillSource } from "../../model/format.ts";
import { own } from "../../model/json.ts";
import type { Target } from "../../model/target.ts";
import type { Project } from "../config.ts";
import { lockedRuntimes, usableRuntimes } from "../install/runtimes.ts";
import { outFolder } from "../sources.ts";
import { isHidden } from "./hiding-rules.ts";
import { checkInPlace } from "./in-place.ts";
import { type Layout, Layouts, type PlannedFolder } from "./layouts.ts";
import { faultsOf, ignoredBy, isManualFor, obstaclesOf } from "./refusals.ts";
import { type Placement, type Refused, unmetSetting } from "./routes.ts";
import { type Base, RuntimeFolders } from "./runtime-folders.ts";
import { compileFor, deniersOf, type PlaceOptions } from "./shared-folder.ts";

export interface PlanOptions extends WriteOptions {
  /** The names of the runtimes that are to get the skills. */
  runtimes: readonly string[];
  /** Routes to targets that read no folder. */
  common?: readonly Route[];
  /** Its config may have settings for a skill. */
  project?: Project;
  /**
   * For a project's own skills: a runtime that reads a source where it lies needs no copy, and a restricted skill suits
   * the project's other runtimes too. An installed skill has those among its `runtimes`.
   */
  isAuthors?: boolean;
}

/** Such a skill must suit every runtime that can find it. */
export const isRestricted = ({ skill, settings }: LoadedSkill): boolean =>
  skill.modelInvocable === false || skill.deniedTools !== undefined || settings !== undefined;

export class RuntimePlan implements OutputPlan {
  readonly common: readonly Route[];
  readonly #folders: RuntimeFolders;
  readonly #options: PlanOptions & PlaceOptions;
  readonly #layouts: Layouts;

  constructor(folders: RuntimeFolders, options: PlanOptions) {
    this.common = options.common ?? [];
    this.#folders = folders;
    this.#layouts = new Layouts(folders, options.isAuthors);
    this.#options = { ...options, scope: folders.scope, hidingRules: folders.hidingRules };
  }

  routesOf(asRead: LoadedSkill, report: Report): Route[] {
    const options = this.#options;
    const { project, allowUnenforced } = options;
    const loaded = this.#withConfig(asRead);
    const { routes, inPlace, unmet, refused } = this.layoutOf(loaded);
    const { name } = loaded.skill;
    const place = () =>
      (own(project?.config.skills, name) && project?.locate("skills", name)) || loaded.locate(SETTINGS_KEY);
    const unmetIn = (folder: string, override: Override): Diagnostic[] =>
      unmet.flatMap((each) =>
        each.folder === folder ? unmetSetting(loaded, each, override, place(), allowUnenforced) : [],
      );

    for (const placement of inPlace) {
      checkInPlace(loaded, placement, options, report);
      unmetIn(placement.folder, {}).forEach(report);
      this.#keepManual(loaded, placement, loaded.ownName ?? name, report);
    }
    const toRuntimes = routes.map(
      (route): Route => ({
        directory: this.#folders.pathOf(route.folder),
        target: route.target,
        compile: async (admitted, _target, _options, reportOfRoute) => {
          const found = unmetIn(route.folder, route.override);
          const [error, ...others] = found.filter(({ severity }) => severity === "error");
          if (error) throw new SkillError(error, ...others);
          found.forEach(reportOfRoute);
          // A skill comes changed where it has lost its guard, and then no setting gives its grants back.
          const override = admitted === asRead ? route.override : { ...route.override, "allowed-tools": null };
          const copy = withOverride(admitted, override);
          // A reader whose own settings let the model start the skill may ignore the flag.
          const mayIgnore = (each: Target) => !isManualFor({ ...admitted, settings: loaded.settings }, each);
          const readers = route.readers.map(
            (each): Target => (!each.manualOnly && mayIgnore(each) ? { ...each, manualOnly: "field" } : each),
          );
          const compiled = await compileFor(copy, { ...route, readers }, options, reportOfRoute);
          this.#keepManual(copy, route, compiled.name, reportOfRoute);
          return compiled;
        },
      }),
    );
    return [
      ...toRuntimes,
      ...refused.flatMap((each) => this.#refuse(loaded, each, routes.length > 0, report)),
      ...this.common.filter(({ target }) => own(loaded.settings, target.name) !== false),
    ];
  }

  /** What a copy of a manual-only skill needs besides its files: a client's denial, and a word on who ignores it. */
  #keepManual(copy: LoadedSkill, { folder, readers }: Placement, name: string, report: Report): void {
    if (copy.skill.modelInvocable !== false) return;
    const { denials, hidingRules, onlookers, scope } = this.#folders;
    for (const runtime of deniersOf(name, readers, hidingRules)) denials.want(copy.skill.name, runtime, name);
    const showing = onlookers.runtimes.filter((each) => !isHidden(onlookers.rules, each, name));
    ignoredBy(copy, folder, showing, scope).forEach(report);
  }

  /** An author can opt out of a runtime. Whoever installs a skill cannot, so there only a skill that nobody gets fails. */
  #refuse(loaded: LoadedSkill, refused: Refused, hasCopy: boolean, report: Report): Route[] {
    // It is there only for the sake of installed skills, and misses nothing.
    if (!refused.without.some(({ name }) => this.#options.runtimes.includes(name))) return [];
    const [first, ...others] = faultsOf(loaded, refused, this.#folders.scope) as [Diagnostic, ...Diagnostic[]];
    if (hasCopy && !this.#options.isAuthors) {
      for (const fault of [first, ...others]) report({ ...fault, severity: "warning", code: "skill-refused" });
      return [];
    }
    // As a route that fails, it also takes away what an earlier run put there.
    const compile = () => Promise.reject(new SkillError(first, ...others));
    return [{ directory: this.#folders.pathOf(refused.folder), target: refused.target, compile }];
  }

  layoutOf(asRead: LoadedSkill): Layout {
    const loaded = this.#withConfig(asRead);
    const { runtimes, isAuthors } = this.#options;
    if (!isRestricted(loaded)) return this.#layouts.of(loaded.source, runtimes);
    const names = isAuthors ? this.#folders.withBystanders(runtimes) : runtimes;
    const obstacles = obstaclesOf(loaded, this.#folders.runtimes, this.#options);
    return this.#layouts.of(loaded.source, names, loaded.settings, obstacles);
  }

  /** The folders of a skill that has no settings. */
  usualDirectories(source: SkillSource): string[] {
    const { routes } = this.#layouts.of(source, this.#options.runtimes);
    return [
      ...routes.map(({ folder }) => this.#folders.pathOf(folder)),
      ...this.common.map(({ directory }) => directory),
    ];
  }

  /** The folders of all skills so far. */
  planned(): PlannedFolder[] {
    return [
      ...this.#layouts.planned(),
      ...this.common.map(({ directory, target }) => ({ directory, readers: [target.title], inPlace: false })),
    ];
  }

  #withConfig(loaded: LoadedSkill): LoadedSkill {
    const ofConfig = own(this.#options.project?.config.skills, loaded.skill.name);
    return ofConfig ? { ...loaded, settings: mergedSettings(loaded.settings, withAliasesResolved(ofConfig)) } : loaded;
  }
}

/** The plan for a project's own skills. It counts from the project's root. */
export async function planOfProject(
  project: Project,
  base: Base,
  options: WriteOptions,
): Promise<[RuntimePlan, RuntimeFolders]> {
  const installedFor =
    base.scope === "project" ? [...(await usableRuntimes(base, await lockedRuntimes(base))).values()] : [];
  const others = installedFor.filter(({ name }) => !project.targets.some((target) => target.name === name));
  const folders = new RuntimeFolders([...project.targets, ...others], base);
  const common = project.targets
    .filter((target) => !target.folders && base.scope === "project")
    .map((target) => ({ directory: outFolder(project, target.name), target }));
  const runtimes = project.targets.map(({ name }) => name);
  return [new RuntimePlan(folders, { ...options, runtimes, common, project, isAuthors: true }), folders];
}
