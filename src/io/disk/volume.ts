// What a DiskFolder asks of the place where its files lie: the disk, or a fetched commit.

import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";
import type { SkillFile } from "../../model/files.ts";
import { DiskContent } from "./content.ts";
import { follow } from "./paths.ts";

export type Kind = Pick<Stats, "isFile" | "isDirectory">;
export type Child = Kind & { readonly name: string; isSymbolicLink(): boolean };

export interface Volume {
  list(realPath: string): Child[];
  /** Where a path really leads, or `undefined` if it leads nowhere. */
  follow(path: string): { realPath: string; stats: Kind } | undefined;
  /** The regular file at a real path, as `path` of a skill. `stats` is what `follow` gave for it. */
  file(path: string, realPath: string, stats?: Kind): SkillFile;
  /** False for a listed name that did not survive being decoded. */
  has(path: string): boolean;
  linkTarget(path: string): string;
  /** The real paths of the submodules that git has not fetched, in the repository at `top`. Each is an empty folder. */
  unfetchedIn(top: string): string[];
}

const SUBMODULE_PATH = /^\s*path\s*=\s*"?(.+?)"?\s*$/gm;

export const DISK: Volume = {
  list: (realPath) => readdirSync(realPath, { withFileTypes: true }),
  follow,
  file: (path, realPath, { mode, size }: Stats = lstatSync(realPath)) => ({
    path,
    executable: (mode & 0o100) !== 0,
    content: new DiskContent(realPath, size, (mode & 0o044) === 0),
  }),
  has: (path) => lstatSync(path, { throwIfNoEntry: false }) !== undefined,
  linkTarget: (path) => readlinkSync(path),
  unfetchedIn(top) {
    const list = join(top, ".gitmodules");
    const text = existsSync(list) && lstatSync(list).isFile() ? readFileSync(list, "utf8") : "";
    const folders = Array.from(text.matchAll(SUBMODULE_PATH), ([, path = ""]) => join(top, path));
    return folders.filter((folder) => follow(folder)?.stats.isDirectory() && readdirSync(folder).length === 0);
  },
};
