// The skills in one root. One whose files have not changed since the last search is not read again.

import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { type FindOptions, manifestAmong, ownsFolder } from "../compiler/find/find.ts";
import { type Folder, withFolders } from "../compiler/find/folder.ts";
import { Stamps } from "../io/disk/stamps.ts";
import type { Report } from "../model/diagnostics.ts";
import { memoryFile } from "../model/files.ts";
import type { SkillSource } from "../model/format.ts";
import { entriesOf, findInRoot, originIn } from "./discover.ts";
import { apartFromPlugins, type Searched, withPlugins } from "./plugins.ts";
import { type EntryOptions, RegisteredSkill } from "./registered.ts";
import type { ResolvedRoot } from "./roots.ts";

interface SearchOptions extends EntryOptions, FindOptions {
  /** Gives the skill with only its signed bytes, or throws. */
  verify?: (source: SkillSource) => SkillSource;
  /** Puts the skills that a config makes of an API in the place of its document. */
  configure(sources: SkillSource[], report: Report): SkillSource[];
}

const UNREAD = memoryFile("", "");

export class RootSearch {
  readonly #root: ResolvedRoot;
  readonly #tops = new Map<string, Folder>();
  readonly #options: SearchOptions;
  #entries: RegisteredSkill[] = [];
  /** The folders between the root and its skills. */
  #between = new Stamps().spoil();
  #surroundings = new Stamps();

  constructor(root: ResolvedRoot, options: SearchOptions) {
    this.#root = root;
    this.#options = options;
  }

  search(report: Report): RegisteredSkill[] {
    const moment = Date.now();
    this.#tops.clear();
    const unchanged = this.#surroundings.areCurrent ? this.#entries.filter(({ isCurrent }) => isCurrent) : [];
    if (unchanged.length < this.#entries.length || !this.#between.areCurrent)
      this.#walk(new Map(unchanged.map((entry) => [entry.location, entry])), moment, report);
    for (const { diagnostics } of this.#entries) diagnostics.forEach(report);
    return this.#entries;
  }

  #walk(unchanged: ReadonlyMap<string, RegisteredSkill>, moment: number, report: Report): void {
    const { nested, refRoot, verify, configure } = this.#options;
    this.#between = new Stamps(moment).add(this.#root.path);
    // The next search must meet a fault again, in order to report it.
    const fault: Report = (found) => {
      this.#between.spoil();
      report(found);
    };
    const options = { ...this.#options, apart: apartFromPlugins(), tops: this.#tops };
    const read = (found: SkillSource): RegisteredSkill => {
      const source = verify?.(found) ?? found;
      const stamps = verify ? new Stamps(moment).addSkill(source) : new Stamps(moment);
      return new RegisteredSkill(source, originIn(this.#root, source), options, stamps);
    };
    const searched: Searched = { names: new Set() };
    const view = (folder: Folder): Folder => {
      searched.folder = folder;
      return this.#pruned(folder, unchanged, searched);
    };
    const found = findInRoot(this.#root, { nested, refRoot, view }, fault);
    const sources = configure(withPlugins(found, searched, fault), fault);
    this.#surroundings = new Stamps(moment).addSurroundings(sources, { plugins: true });
    // One folder may give several skills that are made of an API.
    const kept = (source: SkillSource) => (source.choice ? undefined : unchanged.get(source.location));
    this.#entries = entriesOf(sources, (source) => kept(source) ?? read(source), fault);
  }

  /** The folder as the search should see it: an unchanged skill shows its manifest's name, and costs no listing. */
  #pruned(folder: Folder, unchanged: ReadonlyMap<string, RegisteredSkill>, searched: Searched): Folder {
    const { nested, followSymlinks } = this.#options;
    const pruned = withFolders(folder, (folders, files) => {
      for (const name of files) searched.names.add(name);
      for (const { name } of folders) searched.names.add(name);
      if (!nested && ownsFolder(folder, manifestAmong(files))) return [];
      const dir = resolve(folder.location);
      // A link that leads nowhere counts as a file, and may come to lead to a skill.
      const dangling = files.map((name) => join(dir, name)).filter((file) => !existsSync(file));
      for (const path of [dir, ...dangling]) this.#between.add(path);
      return folders
        .filter(({ realPath, name }) => followSymlinks !== false || realPath === join(folder.realPath ?? "", name))
        .map((child) => this.#pruned(child, unchanged, searched));
    });
    const known = unchanged.get(folder.location)?.info;
    if (!known || nested || known.format === "openapi") return pruned;
    const list = () => ({ files: [basename(known.path)], folders: [] });
    return { ...pruned, list, file: () => UNREAD, record: undefined };
  }
}
