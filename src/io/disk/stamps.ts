// Tells from the status of files, without reading them, that they are as they were. A stamp holds the time of the
// last change of status, which no program can set.

import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { MANIFEST_PATHS } from "../../compiler/find/manifests.ts";
import { manifestOf } from "../../compiler/find/places.ts";
import { CONFIG_FILE } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import type { Package } from "../../model/package.ts";
import { IGNORE_FILE } from "./ignored.ts";

/** Plain data, so that a cache can keep it. An absent file has zeros. */
export type Stamp = [path: string, ino: number, size: number, ctimeMs: number];

const ABSENT = { ino: 0, size: 0, ctimeMs: 0, mtimeMs: 0, birthtimeMs: 0 };
/** It equals no status, not even itself. */
const UNKNOWN = { ...ABSENT, ctimeMs: Number.NaN };
type Status = typeof ABSENT;

function statusOf(path: string): Status {
  try {
    return statSync(path, { throwIfNoEntry: false }) ?? ABSENT;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOTDIR" ? ABSENT : UNKNOWN;
  }
}

/** Tells apart the files that one path may lead to over time. The system gives a freed number to the next file. */
export function identityOf(path: string): string {
  const { ino, birthtimeMs } = statusOf(path);
  return `${ino} ${birthtimeMs}`;
}

/** File times move in ticks, so a second write within one leaves no trace. Whole seconds betray a long tick. */
export const isSettled = (time: number, moment: number): boolean => time < moment - (time % 1000 === 0 ? 2000 : 20);

export const areCurrent = (stamps: readonly Stamp[]): boolean =>
  stamps.every(([path, ino, size, ctimeMs]) => {
    const now = statusOf(path);
    return now.ctimeMs === ctimeMs && now.size === size && now.ino === ino;
  });

export const pathsAskedBy = ({ outside, realPath, location }: SkillSource): string[] =>
  [...(outside?.asked ?? [])].filter(Boolean).map((path) => resolve(realPath ?? location, path));

/** Where a plugin has hooks, or may come to have them. */
export const placesOfGuards = ({ location, plugin, parts }: Package): string[] => [
  join(location, "hooks"),
  ...(plugin?.manifestPath ? [join(location, plugin.manifestPath)] : []),
  ...parts.map(({ source }) => manifestOf(source)),
];

/** The files that something was made from, as they were then. */
export class Stamps {
  readonly taken: Stamp[] = [];
  readonly #moment: number;

  /** The files are read after `moment`. One that changed later, or just before, is never taken for current. */
  constructor(moment = Date.now()) {
    this.#moment = moment;
  }

  /** `isKnown` may vouch for a file that has changed since that moment. */
  add(path: string, isKnown?: (status: Status) => boolean): this {
    const found = statusOf(path);
    const { ino, size, ctimeMs } = isSettled(found.ctimeMs, this.#moment) || isKnown?.(found) ? found : UNKNOWN;
    this.taken.push([path, ino, size, ctimeMs]);
    return this;
  }

  /**
   * A folder, whose status changes with its list of names, and all below it that `takes` chooses.
   * A link may lead anywhere tomorrow, so a tree that holds one is never current.
   */
  addTree(folder: string, takes: (path: string, isFolder: boolean) => boolean): this {
    this.add(folder);
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = `${folder}/${entry.name}`;
        if (entry.isSymbolicLink()) return this.spoil();
        if (!takes(path, entry.isDirectory())) continue;
        if (entry.isDirectory()) this.addTree(path, takes);
        else this.add(path);
      }
    } catch {
      // The fault is met again, and reported, when the folder is read.
      this.spoil();
    }
    return this;
  }

  /** All that decides a skill's own files. A signature also covers those that the skill leaves out. */
  addSkill({ realPath, leavesOut, origin }: SkillSource): this {
    if (realPath === undefined) return this.spoil();
    return this.addTree(realPath, (path, isFolder) => {
      const inner = path.slice(realPath.length + 1);
      return origin?.signer ? inner !== ".git" : inner.endsWith(IGNORE_FILE) || !leavesOut?.(inner, isFolder);
    });
  }

  /** What a skill that has been read took from outside its folder. */
  addOutside(source: SkillSource): this {
    for (const path of pathsAskedBy(source)) this.add(path);
    return this;
  }

  /** What has a say in these skills from the folders above them: configs, ignore rules, what git tracks, and plugins. */
  addSurroundings(sources: readonly SkillSource[], { tracked = true, plugins = false } = {}): this {
    const above = new Set<string>();
    for (const { location, realPath } of sources) {
      for (let folder of realPath ? [dirname(resolve(location)), dirname(realPath)] : [resolve(location)])
        for (; !above.has(folder); folder = dirname(folder)) above.add(folder);
    }
    for (const folder of above) {
      this.add(join(folder, CONFIG_FILE)).add(join(folder, IGNORE_FILE));
      if (plugins) for (const path of MANIFEST_PATHS) this.add(join(folder, path));
      if (tracked && existsSync(join(folder, ".git/index"))) this.add(join(folder, ".git/index"));
    }
    const guarding = new Set(plugins ? sources.flatMap(({ takenFrom }) => takenFrom ?? []) : []);
    for (const path of [...guarding].flatMap(placesOfGuards)) this.add(resolve(path));
    return this;
  }

  /** For what depends on more than files can tell. */
  spoil(): this {
    this.taken.unshift(["", 0, 0, Number.NaN]);
    return this;
  }

  get areCurrent(): boolean {
    return areCurrent(this.taken);
  }
}
