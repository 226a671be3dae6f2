// The folders that runtimes read, as they really are on this disk.

import { lstatSync, readdirSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, posix, relative, resolve } from "node:path";
import { targets } from "../../compiler/targets.ts";
import { follow, isWithin, realPathOf, toPosix } from "../../io/disk/paths.ts";
import { hasRecord } from "../../io/output/record.ts";
import { fail, unlessFaulty } from "../../model/diagnostics.ts";
import type { SkillSource } from "../../model/format.ts";
import { isInside } from "../../model/output-record.ts";
import { joinPath } from "../../model/paths.ts";
import type { Target } from "../../model/target.ts";
import { Denials } from "./denials.ts";
import { type HidingRules, readHidingRules } from "./hiding-rules.ts";
import { atHome, pathAt } from "./home.ts";
import { foldersOf, planFolders, type Scope } from "./routes.ts";
import { detectRuntimes, existenceIn } from "./signs.ts";

/** A project, or the user's home. */
export interface Base {
  scope: Scope;
  /** What folders count from. It is absolute, or counts from the working folder. */
  base: string;
}

export const home = (): Base => ({ scope: "user", base: toPosix(homedir()) });

/** A runtime of Markdown finds nothing in a neighbour's folder that we fill with TOML. */
export function subagentFoldersOf({ subagents }: Target, scope: Scope): string[] {
  const isUnreadable = (folder: string): boolean =>
    targets.some(
      (owner) => owner.subagents?.folders[scope][0] === folder && owner.subagents.bodyKey !== subagents?.bodyKey,
    );
  return subagents?.folders[scope].filter((folder, index) => index === 0 || !isUnreadable(folder)) ?? [];
}

interface Onlookers {
  runtimes: Target[];
  rules: HidingRules;
}

export class RuntimeFolders {
  readonly scope: Scope;
  readonly base: string;
  /** Their folders are named so that two which are one, through a link, have one name. */
  readonly runtimes: Target[];
  readonly hidingRules: HidingRules;
  readonly denials: Denials;
  readonly #used: readonly Target[];
  readonly #builtIn: readonly Target[];
  #onlookers: Onlookers | undefined;
  readonly #realPaths = new Map<string, string>();
  /** The folders that link to a skill, by the skill's real path. */
  readonly #links = new Map<string, string[]>();

  /** Takes every runtime that the project uses. Targets that read no folder are passed over. */
  constructor(given: readonly Target[], { scope, base }: Base, builtIn: readonly Target[] = targets) {
    this.scope = scope;
    this.base = base;
    this.#used = given;
    // A target file may be a stranger's.
    const escaping = given
      .flatMap((target) => [...foldersOf(target, scope), ...(target.hidingRule?.[scope] ?? [])])
      .find((path) => !isInside(posix.normalize(`${path}/.`)));
    if (escaping) fail("path-escape", `${joinPath(base, escaping)} leads out of the project, or into .git.`);
    const located = (all: readonly Target[]) => (scope === "user" ? all.map((each) => atHome(each)) : all);
    const used = located(given);
    this.#builtIn = located(builtIn);
    this.denials = new Denials(this, [...used, ...this.#builtIn]);
    const folders = used.flatMap((target) => foldersOf(target, scope));
    const linksLast = [...folders.filter((folder) => !this.#isLink(folder)), ...folders];
    const names = new Map(linksLast.map((folder) => [folder, this.#nameOf(folder)]));
    const renamed = (target: Target) => foldersOf(target, scope).map((folder) => names.get(folder));
    this.runtimes = used.flatMap((target) =>
      target.folders ? { ...target, folders: { ...target.folders, [scope]: renamed(target) } } : [],
    );
    this.hidingRules = readHidingRules(used, scope, base);
  }

  /** The same for subagents: each runtime's `folders` are then those of its subagents. */
  forSubagents(): RuntimeFolders {
    const seen = (runtimes: readonly Target[]): Target[] =>
      runtimes.flatMap(({ hidingRule, ...runtime }) => {
        if (!runtime.subagents) return [];
        const [project, user] = [subagentFoldersOf(runtime, "project"), subagentFoldersOf(runtime, "user")];
        return { ...runtime, folders: { project, user, moved: runtime.folders?.moved } };
      });
    return new RuntimeFolders(seen(this.#used), this, seen(targets));
  }

  /** The runtimes that read this command where it lies, each with the folder in which it does. */
  readersOfCommand({ command, location, manifest }: SkillSource): [reader: Target, folder: string][] {
    if (command === undefined) return [];
    const file = realPathOf(resolve(location, manifest.path));
    const realOf = (folder: string): string => realPathOf(resolve(this.pathOf(folder)));
    return this.runtimes.flatMap((runtime): [Target, string][] => {
      const { folders = [], alsoReads = [], ending = "" } = runtime.commands ?? {};
      const folder =
        folders.find((each) => file.endsWith(ending) && isWithin(realOf(each), file)) ??
        alsoReads.find((each) => realOf(each) === dirname(file));
      return folder === undefined ? [] : [[runtime, folder]];
    });
  }

  pathOf(folder: string): string {
    return pathAt(this.base, folder);
  }

  /** The folders in which runtimes find this source without any build. */
  holdersOf({ realPath }: Pick<SkillSource, "realPath">): string[] {
    if (realPath === undefined) return [];
    const around = [...this.#realPaths].flatMap(([real, folder]) => (isWithin(real, realPath) ? folder : []));
    return [...new Set([...around, ...(this.#links.get(realPath) ?? [])])];
  }

  /** Whether the source lies directly in the folder, or a link there leads to it. */
  holdsDirectly(folder: string, { realPath = "" }: Pick<SkillSource, "realPath">): boolean {
    return this.#realPaths.get(dirname(realPath)) === folder || this.#links.get(realPath)?.includes(folder) === true;
  }

  /** The named runtimes, and those that will find a skill of theirs all the same. */
  withBystanders(names: readonly string[]): string[] {
    const named = this.runtimes.filter(({ name }) => names.includes(name));
    const filled = planFolders(named, this.scope).map(({ folder }) => folder);
    const readers = this.runtimes.filter((each) =>
      foldersOf(each, this.scope).some((folder) => filled.includes(folder)),
    );
    return [...new Set([...names, ...readers.map(({ name }) => name)])];
  }

  /** The folders of any runtime that panskill has written to, since one may have left the project. */
  recorded(): string[] {
    const folders = [...this.runtimes, ...this.#builtIn].flatMap((target) => foldersOf(target, this.scope));
    return [...new Set(folders)]
      .filter(existenceIn(this.base))
      .map((folder) => this.pathOf(folder))
      .filter(hasRecord);
  }

  /** Runtimes of which there are only signs, and from whose model no file of a skill hides it. */
  get onlookers(): Onlookers {
    if (this.#onlookers) return this.#onlookers;
    const runtimes = detectRuntimes(this).filter(
      ({ name, manualOnly, hidingRule }) =>
        (!manualOnly || hidingRule) && !this.runtimes.some((used) => used.name === name),
    );
    // The broken settings of a runtime that is no target fail no build.
    this.#onlookers = { runtimes, rules: unlessFaulty(() => readHidingRules(runtimes, this.scope, this.base)) ?? {} };
    return this.#onlookers;
  }

  /** It changes whenever a link moves among the folders, a runtime's own rules change, or signs of another come or go. */
  toJSON(): unknown {
    const linked = [...this.#realPaths].filter(([realPath, folder]) => realPath !== resolve(this.pathOf(folder)));
    const rules = readHidingRules(this.runtimes, this.scope, this.base);
    const onlookers = [this.onlookers.runtimes.map(({ name }) => name), this.onlookers.rules];
    return [this.base, this.runtimes, linked, [...this.#links], rules, onlookers];
  }

  #isLink(folder: string): boolean {
    const path = this.pathOf(folder);
    return (
      follow(dirname(path))?.stats.isDirectory() === true &&
      !!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
    );
  }

  #nameOf(folder: string): string {
    const path = this.pathOf(folder);
    const found = follow(path);
    // A link to another runtime's folder dangles until that is built.
    if (!found && this.#isLink(folder)) return toPosix(relative(this.base, resolve(dirname(path), readlinkSync(path))));
    if (!found?.stats.isDirectory()) return folder;
    const earlier = this.#realPaths.get(found.realPath);
    if (earlier) return earlier;
    this.#realPaths.set(found.realPath, folder);
    for (const entry of readdirSync(found.realPath, { withFileTypes: true })) {
      const linked = entry.isSymbolicLink() && follow(join(found.realPath, entry.name))?.realPath;
      if (linked) this.#links.set(linked, [...(this.#links.get(linked) ?? []), folder]);
    }
    return folder;
  }
}
