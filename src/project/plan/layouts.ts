// Where a skill goes and where it is read in place. Most skills of a run are alike, so each layout is worked out once.

import type { Settings, SkillSource } from "../../model/format.ts";
import type { Target } from "../../model/target.ts";
import {
  type FolderRoute,
  foldersOf,
  type Obstacles,
  type Placement,
  placementAt,
  planRoutes,
  type Refused,
  type Unmet,
} from "./routes.ts";
import type { RuntimeFolders } from "./runtime-folders.ts";

export interface Layout {
  routes: FolderRoute[];
  /** Runtime folders that hold the source itself. */
  inPlace: Placement[];
  unmet: Unmet[];
  refused: Refused[];
}

/** A folder that was planned, with the titles of its readers. */
export interface PlannedFolder {
  directory: string;
  readers: string[];
  /** They find the sources themselves there. */
  inPlace: boolean;
}

export class Layouts {
  readonly #folders: RuntimeFolders;
  readonly #isAuthors: boolean;
  readonly #layouts = new Map<string, Layout>();
  /** Each with the titles of its readers. */
  readonly #commandFolders = new Map<string, Set<string>>();

  /** Only an author's source counts where it lies. */
  constructor(folders: RuntimeFolders, isAuthors = false) {
    this.#folders = folders;
    this.#isAuthors = isAuthors;
  }

  of(source: SkillSource, names: readonly string[], settings: Settings = {}, obstacles: Obstacles = {}): Layout {
    const { scope } = this.#folders;
    const holders = this.#isAuthors ? this.#folders.holdersOf(source) : [];
    const served = this.#isAuthors ? this.#servedBy(source, names) : [];
    const deep = holders.filter((folder) => !this.#folders.holdsDirectly(folder, source));
    const key = JSON.stringify([holders, deep, served, names, settings, obstacles]);
    if (!this.#layouts.has(key)) {
      const runtimes = this.#folders.runtimes.filter(({ name }) => names.includes(name));
      const finds = (folder: string) => (runtime: Target) =>
        foldersOf(runtime, scope).includes(folder) && !(runtime.folders?.flat && deep.includes(folder));
      const blind = runtimes.flatMap((each) => (holders.some((folder) => finds(folder)(each)) ? [] : each.name));
      const inPlace = holders
        .map((folder) => placementAt(folder, runtimes.filter(finds(folder)), scope))
        .filter(({ readers }) => readers.length > 0);
      // A runtime that has the command wants no skill, and the others keep out of its folders where they can.
      const unwanted = Object.fromEntries(served.map((name) => [name, false as const]));
      const { unmet, ...planned } = planRoutes(
        runtimes,
        scope,
        holders,
        { ...settings, ...unwanted },
        { ...obstacles, blind },
      );
      const isAsked = ({ reader }: Unmet): boolean => !served.includes(reader.name) || reader.name in settings;
      this.#layouts.set(key, { ...planned, unmet: unmet.filter(isAsked), inPlace });
    }
    return this.#layouts.get(key) as Layout;
  }

  /** The folders of all layouts so far. */
  planned(): PlannedFolder[] {
    const ofRuntimes = [...this.#layouts.values()].flatMap(({ routes, inPlace }) =>
      [...inPlace, ...routes].map((each) => ({
        directory: this.#folders.pathOf(each.folder),
        readers: each.readers.map(({ title }) => title),
        inPlace: inPlace.includes(each),
      })),
    );
    return [
      ...ofRuntimes,
      ...Array.from(this.#commandFolders, ([folder, titles]) => ({
        directory: this.#folders.pathOf(folder),
        readers: [...titles],
        inPlace: true,
      })),
    ];
  }

  /** The runtimes that read a command where it lies. */
  #servedBy(source: SkillSource, names: readonly string[]): string[] {
    const found = this.#folders.readersOfCommand(source).filter(([{ name }]) => names.includes(name));
    for (const [{ title }, folder] of found)
      this.#commandFolders.set(folder, (this.#commandFolders.get(folder) ?? new Set()).add(title));
    return found.map(([{ name }]) => name);
  }
}
