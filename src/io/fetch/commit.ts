// A commit's files, read from its objects. A checkout would differ by the user's git settings and by the system:
// in line ends, links, executable bits, and the names that it can hold.

import { isUtf8 } from "node:buffer";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { fail } from "../../model/diagnostics.ts";
import { byPath, type SkillFile } from "../../model/files.ts";
import { LIMITS } from "../../model/limits.ts";
import { baseName, folderOf, isPortableName, joinPath } from "../../model/paths.ts";
import type { Entry } from "../../signing/entries.ts";
import { moveIntoCache, withScratch } from "../disk/cache.ts";
import { isWithin, realPathOf, toPosix } from "../disk/paths.ts";
import type { Child, Volume } from "../disk/volume.ts";
import { createFile } from "../output/write-file.ts";
import { BlobContent, BlobFile, blobsIn, type Listed, MODES, parseListing } from "./objects.ts";

const MOST_HOPS = 40;

class Item implements Child {
  readonly name: string;
  readonly path: string;
  readonly mode: string;
  readonly content: BlobContent | undefined;
  readonly children: Item[] = [];

  constructor(path: string, mode: string, content?: BlobContent) {
    this.name = baseName(path);
    this.path = path;
    this.mode = mode;
    this.content = content;
  }
  isFile(): boolean {
    return this.content !== undefined && !this.isSymbolicLink();
  }
  isDirectory(): boolean {
    return this.content === undefined;
  }
  isSymbolicLink(): boolean {
    return this.mode === MODES.link;
  }
}

export class Commit implements Volume {
  /** Where its files lie once it is unpacked. Paths that it takes and gives start here. */
  readonly top: string;
  readonly #items = new Map([["", new Item("", MODES.folder)]]);
  readonly #submodules: string[] = [];
  readonly #entries = new Map<string, Entry[]>();
  readonly #hasSoundNames: boolean;

  /** `place` is its folder in the cache. */
  constructor(place: string) {
    this.top = join(realPathOf(place), "files");
    const listing = readFileSync(join(place, "listing"));
    this.#hasSoundNames = isUtf8(listing);
    const listed = parseListing(listing.toString());
    const [blobs, offsets] = [new BlobFile(join(place, "blobs")), blobsIn(listed)];
    const contentOf = ({ id, size }: Listed): BlobContent => new BlobContent(blobs, offsets.get(id) as number, size);
    for (const each of listed) {
      const isSubmodule = each.mode === MODES.submodule;
      if (isSubmodule) this.#submodules.push(this.#realPathOf(each.path));
      this.#add(new Item(each.path, each.mode, isSubmodule ? undefined : contentOf(each)));
    }
  }

  list(realPath: string): Item[] {
    return this.#at(realPath).children;
  }

  /** Walks step by step, as the system does. What lies beyond the commit is neither a file nor a folder. */
  follow(path: string): ReturnType<Volume["follow"]> {
    const beyond = { realPath: dirname(this.top), stats: { isFile: () => false, isDirectory: () => false } };
    if (!isWithin(this.top, path)) return beyond;
    const steps = this.#innerPathOf(path).split("/").reverse();
    let at = this.#at(this.top);
    for (let hops = 0, step = steps.pop(); step !== undefined; step = steps.pop()) {
      if (!at.isDirectory()) return undefined;
      if (step === "" || step === ".") continue;
      if (step === ".." && at.path === "") return beyond;
      const next = this.#items.get(step === ".." ? folderOf(at.path) : joinPath(at.path, step));
      if (!next) return undefined;
      if (!next.isSymbolicLink()) at = next;
      else if (++hops > MOST_HOPS) return undefined;
      else if (targetOf(next).startsWith("/")) return beyond;
      else steps.push(...targetOf(next).split("/").reverse());
    }
    return { realPath: this.#realPathOf(at.path), stats: at };
  }

  file(path: string, realPath: string): SkillFile {
    return fileOf(this.#at(realPath), path);
  }

  has(): boolean {
    return this.#hasSoundNames;
  }

  linkTarget(path: string): string {
    return targetOf(this.#at(path));
  }

  unfetchedIn(): string[] {
    return this.#submodules;
  }

  /** Every file and link below a folder, as verifying needs them. */
  entriesIn(realPath: string): Entry[] {
    const below = (item: Item, path: string): Entry[] =>
      item.isDirectory()
        ? item.children.flatMap((child) => below(child, joinPath(path, child.name)))
        : [item.isFile() ? fileOf(item, path) : { ...fileOf(item, path), kind: "link" }];
    if (!this.#entries.has(realPath)) this.#entries.set(realPath, below(this.#at(realPath), "").sort(byPath));
    return this.#entries.get(realPath) as Entry[];
  }

  /** Writes it to `top`, for what is run by its path. False where this system cannot hold its links or its names. */
  async unpack(cache: string): Promise<boolean> {
    if (existsSync(this.top)) return true;
    const items = [...this.#items.values()];
    // Windows takes some of these names without a fault, and for something else: `a:b` is a stream of `a`.
    if (process.platform === "win32" && !items.every(({ name }) => isPortableName(name))) return false;
    return withScratch(cache, (scratch) => {
      const tree = join(scratch, "files");
      try {
        for (const { path } of items.filter((each) => each.isDirectory())) mkdirSync(join(tree, path));
        for (const item of items.filter((each) => each.isFile())) createFile(join(tree, item.path), fileOf(item));
        // Links come last, so that nothing is written through one.
        for (const item of items.filter((each) => each.isSymbolicLink())) {
          const { realPath = "" } = this.follow(this.#realPathOf(item.path)) ?? {};
          if (isWithin(this.top, realPath)) symlinkSync(targetOf(item), join(tree, item.path));
        }
      } catch (error) {
        if (
          ["EPERM", "EEXIST", "ENOENT", "EINVAL", "ENAMETOOLONG"].includes((error as NodeJS.ErrnoException).code ?? "")
        )
          return false;
        throw error;
      }
      moveIntoCache(tree, this.top);
      return true;
    });
  }

  #add(item: Item): void {
    const above = folderOf(item.path);
    if (!this.#items.has(above)) this.#add(new Item(above, MODES.folder));
    const folder = this.#items.get(above) as Item;
    if (folder.mode !== MODES.folder || (this.#items.has(item.path) && this.#hasSoundNames))
      fail("path-escape", `The commit holds two things at "${item.path}".`);
    folder.children.push(item);
    this.#items.set(item.path, item);
  }

  #at(realPath: string): Item {
    const path = this.#innerPathOf(realPath);
    return this.#items.get(path) ?? fail("io-error", `This system cannot read the name "${path}" of the commit.`);
  }

  #innerPathOf(path: string): string {
    return toPosix(path.slice(this.top.length + 1));
  }

  #realPathOf(path: string): string {
    return path === "" ? this.top : this.top + sep + path.replaceAll("/", sep);
  }
}

const fileOf = (item: Item, path = item.path): SkillFile => ({
  path,
  executable: item.mode === MODES.executable,
  content: item.content as BlobContent,
});

/** No system follows a link that is longer than a path may be. */
const targetOf = ({ content }: Item): string =>
  content && content.size <= LIMITS.pathLength ? content.bytes().toString() : "/";
