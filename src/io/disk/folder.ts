import { basename, dirname, resolve, sep } from "node:path";
import {
  type Bounds,
  checkDepth,
  type Folder,
  isLitter,
  type PathTest,
  sizeGuard,
} from "../../compiler/find/folder.ts";
import { diagnostic, fail, type Report } from "../../model/diagnostics.ts";
import { byPath, compareText, OUTPUT_RECORD, type SkillFile } from "../../model/files.ts";
import { firstStep, joinPath } from "../../model/paths.ts";
import { refuseSubmodule } from "../../model/unfetched.ts";
import type { IgnoreRules } from "./ignored.ts";
import { childPath, innerPath, isWithin } from "./paths.ts";
import { type Child, DISK, type Kind, type Volume } from "./volume.ts";

const isRecord = (entry: Child): boolean => entry.name === OUTPUT_RECORD && entry.isFile();
const withoutLitter = (entries: Child[]): Child[] => entries.filter(({ name }) => !isLitter(name));

interface Listing {
  entries: Child[];
  /** Those of its files that were asked for, by name. */
  files: Map<string, SkillFile>;
}

export interface Search {
  /** The default is the disk. */
  volume?: Volume;
  /** The real paths of files and folders to pass over, such as the output. */
  excluded?: readonly string[];
  /** Absent where every file is known to be tracked, as in a fetched commit. */
  rules?: IgnoreRules;
  /** By real path. What lies around a skill has mostly been listed by the search. */
  listings?: Map<string, Listing>;
  /** The top of the bounds of the folder at a real path. The default is that folder itself. */
  topOf?(realPath: string): DiskFolder;
}

export class DiskFolder implements Folder {
  readonly realPath: string;
  readonly location: string;
  readonly name: string;
  readonly #search: Search;
  readonly #volume: Volume;
  #submodules: string[] | undefined;
  #hasRecord = false;
  #bounds: (Bounds & { top: DiskFolder }) | undefined;
  #entries: Child[] | undefined;
  #direct = new Map<string, SkillFile>();

  constructor(realPath: string, location: string, name: string, search: Search = {}) {
    this.realPath = realPath;
    this.location = location;
    this.name = name;
    this.#search = search;
    this.#volume = search.volume ?? DISK;
  }

  get #children(): Child[] {
    if (this.#entries) return this.#entries;
    const { listings } = this.#search;
    const known = listings?.get(this.realPath);
    const entries = this.#read(this.realPath, known?.entries);
    if (known) this.#direct = known.files;
    else listings?.set(this.realPath, { entries, files: this.#direct });
    this.#hasRecord = entries.some(isRecord);
    this.#entries = withoutLitter(entries).sort((a, b) => compareText(a.name, b.name));
    return this.#entries;
  }

  #read(realPath: string, entries: Child[] = this.#volume.list(realPath)): Child[] {
    this.#search.rules?.noteListing(realPath, entries);
    return entries;
  }

  record(): SkillFile | undefined {
    return this.#children && this.#hasRecord ? this.#directFile(OUTPUT_RECORD) : undefined;
  }

  ignoring(manifest: string): PathTest {
    return this.#search.rules?.inSkill(this.realPath, manifest) ?? (() => false);
  }

  bounds(): Bounds & { top: DiskFolder } {
    if (this.#bounds) return this.#bounds;
    const top = this.#search.topOf?.(this.realPath) ?? this;
    this.#bounds = { top, path: innerPath(top.realPath, this.realPath) ?? "" };
    return this.#bounds;
  }

  locate(typed: string): ReturnType<Folder["locate"]> {
    const { realPath, stats } = this.#volume.follow(childPath(this.realPath, typed)) ?? {};
    if (!realPath || !stats) return "missing";
    if (!isWithin(this.realPath, realPath)) return "out-of-bounds";
    // The output must not depend on whether it is there already.
    if (this.#search.excluded?.some((each) => isWithin(each, realPath) && !isWithin(each, this.realPath)))
      return "missing";
    const path = innerPath(this.realPath, realPath);
    if (!path) return { path: "", folder: this };
    if (!stats.isDirectory()) return { path };
    return { path, folder: new DiskFolder(realPath, joinPath(this.location, path), basename(realPath), this.#search) };
  }

  isUnfetched(path = ""): boolean {
    const { top } = this.bounds();
    top.#submodules ??= this.#volume.unfetchedIn(top.realPath);
    return top.#submodules.some((each) => isWithin(each, resolve(this.realPath, path)));
  }

  list(): { files: string[]; folders: Folder[] } {
    const files: string[] = [];
    const folders: Folder[] = [];
    for (const entry of this.#children) {
      const path = childPath(this.realPath, entry.name);
      const linked = entry.isSymbolicLink() ? this.#volume.follow(path) : undefined;
      const realPath = linked?.realPath ?? path;
      if (!(linked?.stats ?? entry).isDirectory()) files.push(entry.name);
      else if (!this.#search.excluded?.includes(realPath) && !isWithin(realPath, this.realPath)) {
        folders.push(new DiskFolder(realPath, joinPath(this.location, entry.name), entry.name, this.#search));
      }
    }
    return { files, folders };
  }

  file(path: string): SkillFile | undefined {
    const first = firstStep(path);
    const entry = this.#children.find(({ name }) => name === first);
    if (!entry) return undefined;
    if (first === path && entry.isFile()) return this.#directFile(path);
    const target = this.#volume.follow(childPath(this.realPath, path));
    return target?.stats.isFile() && this.#holds(target.realPath)
      ? this.#linkedFile(path, target.realPath, target.stats)
      : undefined;
  }

  files(report: Report, skip?: PathTest, below = ""): SkillFile[] {
    const files: SkillFile[] = [];
    const count = sizeGuard(this.location);
    const add = (file: SkillFile): void => {
      count(file.content.size);
      files.push(file);
    };
    const skipLink = (path: string, why: string): void =>
      report(diagnostic("link-skipped", `${path} ${why}, so it is left out.`, { file: joinPath(this.location, path) }));
    const refuseIfUnfetched = (path: string, realPath: string): unknown =>
      this.isUnfetched(realPath) && refuseSubmodule(path, joinPath(this.location, path));

    const walk = (prefix: string, ancestors: string[], entries: Child[]): void => {
      checkDepth(ancestors.length, this.location);
      for (const entry of entries) {
        const path = prefix + entry.name;
        const here = childPath(ancestors.at(-1) as string, entry.name);
        if (skip?.(path, entry.isDirectory()) || this.#search.excluded?.includes(here)) continue;
        if (entry.name.includes("\uFFFD") && !this.#volume.has(here)) {
          fail("invalid-encoding", `The name of ${path} is not UTF-8.`, {
            file: joinPath(this.location, path),
            hint: "Rename it.",
          });
        }
        if (entry.isFile()) {
          add(prefix === "" ? this.#directFile(path) : this.#linkedFile(path, here));
          continue;
        }
        const linked = entry.isDirectory() ? undefined : this.#volume.follow(here);
        const realPath = linked?.realPath ?? here;
        if (!linked && entry.isSymbolicLink())
          refuseIfUnfetched(path, resolve(dirname(here), this.#volume.linkTarget(here)));
        if (!linked && !entry.isDirectory()) skipLink(path, "is a link that leads nowhere");
        else if (!this.#holds(realPath))
          skipLink(path, "is a link that leaves the skill's plugin, repository or source");
        else if (ancestors.some((each) => isWithin(realPath, each))) skipLink(path, "is a link that loops");
        else if (linked?.stats.isFile()) add(this.#linkedFile(path, realPath, linked.stats));
        else if (linked && !linked.stats.isDirectory()) skipLink(path, "is no regular file");
        else if (!this.#search.excluded?.includes(realPath)) {
          // Links between folders multiply even where there are no files.
          if (linked) count(0);
          const inner = this.#read(realPath);
          if (inner.length === 0) refuseIfUnfetched(path, realPath);
          // An earlier output inside the skill is no part of it.
          if (!inner.some(isRecord)) walk(`${path}/`, [...ancestors, realPath], withoutLitter(inner));
        }
      }
    };
    const start = childPath(this.realPath, below.replaceAll("/", sep));
    if (below === "") walk("", [this.realPath], this.#children);
    else walk(`${below}/`, [start], withoutLitter(this.#read(start)));
    return files.sort(byPath);
  }

  /** `.git` is no part of the skill, and its config may hold a password. */
  #holds(realPath: string): boolean {
    const top = isWithin(this.realPath, realPath) ? this.realPath : this.bounds().top.realPath;
    return isWithin(top, realPath) && !realPath.slice(top.length).split(sep).includes(".git");
  }

  /** A file whose path may lead through a link. */
  #linkedFile(path: string, realPath: string, stats?: Kind): SkillFile {
    const file = this.#volume.file(path, realPath, stats);
    const isDirect = realPath === childPath(this.realPath, path.replaceAll("/", sep));
    return isDirect ? file : { ...file, linksTo: innerPath(this.realPath, realPath) };
  }

  #directFile(name: string): SkillFile {
    const realPath = childPath(this.realPath, name);
    const file = this.#direct.get(name) ?? this.#volume.file(name, realPath);
    this.#direct.set(name, file);
    return file;
  }
}
