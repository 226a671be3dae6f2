// What lies around a skill. Nothing is looked at until a skill asks.

import { CARRY_FILE, SIGNATURE_FILE, type SkillFile } from "../../model/files.ts";
import type { Found, Neighbour, Outside, SkillSource } from "../../model/format.ts";
import { baseName, confine, folderOf, joinPath, pathFrom } from "../../model/paths.ts";
import { isPointer, refusePointer, refuseSubmodule } from "../../model/unfetched.ts";
import type { Folder } from "./folder.ts";
import { nameAtAGlance } from "./glance.ts";
import { MANIFEST_PATHS } from "./manifests.ts";
import { placeOf } from "./places.ts";
import { isLitterPath, skillFilesIn } from "./skill-files.ts";
import { type SkillAt, Survey } from "./survey.ts";
import { upFrom } from "./tree.ts";

const surveys = new WeakMap<Folder, Survey>();

/** `skillAt` gives the skill that a folder is, if any. */
export function outsideOf(folder: Pick<Folder, "bounds">, manifest: string, skillAt: SkillAt): Outside {
  const asked = new Set<string>();
  let view: View | undefined;
  const open = (): View => {
    asked.add("");
    if (view) return view;
    const { top, path: home } = folder.bounds();
    if (!surveys.has(top)) surveys.set(top, new Survey(top, skillAt));
    view = new View(surveys.get(top) as Survey, home, manifest, asked);
    return view;
  };
  return {
    asked,
    plugin: () => open().plugin(),
    lookUp: (path) => open().lookUp(path),
    skillCalled: (name, plugin) => open().skillCalled(name, plugin),
  };
}

export { nameAtAGlance };

export const hasAsked = ({ outside }: SkillSource): boolean => !!outside?.asked.size;

/** The skills of one run, each knowing that the others are taken, and so are `earlier` ones. */
export function takenTogether<T extends SkillSource>(skills: readonly T[], earlier: readonly SkillSource[] = []): T[] {
  let taken: Map<string, SkillSource> | undefined;
  function marked(neighbour: Neighbour): Neighbour {
    taken ??= new Map([...earlier, ...skills].map((each) => [placeOf(each), each]));
    const source = taken.get(placeOf(neighbour.source));
    return { path: neighbour.path, source: source ?? neighbour.source, isTaken: source !== undefined };
  }
  return skills.map((skill) => withNeighbours(skill, marked));
}

/** The same skill, whose neighbours pass through `change`. */
export function withNeighbours<T extends Pick<SkillSource, "location" | "outside">>(
  skill: T,
  change: (neighbour: Neighbour) => Neighbour,
): T {
  const { outside } = skill;
  if (!outside) return skill;
  const changing: Outside = {
    ...outside,
    lookUp(path) {
      const found = outside.lookUp(path);
      return "files" in found && found.within ? { ...found, within: change(found.within) } : found;
    },
    skillCalled(name, plugin) {
      const neighbour = outside.skillCalled(name, plugin);
      return neighbour && change(neighbour);
    },
  };
  return { ...skill, outside: changing };
}

/** The bounds as one skill sees them. It takes and gives paths from `home`, the skill's folder. */
class View {
  readonly #survey: Survey;
  readonly #home: string;
  readonly #manifest: string;
  readonly #asked: Set<string>;
  readonly #rule: ReturnType<typeof skillFilesIn>;

  constructor(survey: Survey, home: string, manifest: string, asked: Set<string>) {
    this.#asked = asked;
    this.#survey = survey;
    this.#home = home;
    this.#manifest = joinPath(home, manifest);
    this.#rule = skillFilesIn(survey.top, this.#manifest);
  }

  plugin(): ReturnType<Outside["plugin"]> {
    const plugin = this.#survey.pluginOf(this.#home);
    this.#noteAbove(this.#home, MANIFEST_PATHS);
    return plugin && { name: plugin.name, root: pathFrom(this.#home, plugin.root) };
  }

  lookUp(path: string): Found {
    const typed = confine(path, this.#home);
    if (typed === undefined) return { kind: "out-of-bounds" };
    if (isLitterPath(typed)) return { kind: "held-back" };
    const place = this.#survey.top.locate(typed);
    if (typeof place === "string" || !place.folder) this.#asked.add(path);
    const { top } = this.#survey;
    if ((typeof place === "string" || place.folder) && top.isUnfetched?.(typed))
      refuseSubmodule(path, joinPath(top.location, typed));
    if (typeof place === "string") return { kind: place };
    const { path: real, folder } = place;
    this.#noteAbove(folder ? real : folderOf(real), [".gitignore"]);
    const isLeftOut = [typed, real].some((each) => each !== "" && this.#rule.leavesOut(each, folder !== undefined));
    const file = folder || isLeftOut ? undefined : this.#rule.file(typed);
    if (isLeftOut || !(file ?? folder)) return { kind: "held-back" };

    const asAsked = (each: SkillFile, inner = ""): SkillFile => ({
      ...each,
      path: inner === "" ? path : joinPath(path, inner),
      linksTo: pathFrom(this.#home, each.linksTo ?? each.path),
    });
    const within = this.#holderOf(folder ? real : folderOf(real));
    if (file && isPointer(file.content)) refusePointer(path, joinPath(top.location, real));
    if (file) return { kind: "file", within, files: () => [asAsked(file)] };
    const files = (): SkillFile[] => {
      // What is held back or empty today may give a file tomorrow.
      const onEntry = (entry: string, isFolder: boolean): void => {
        const way = joinPath(path, pathFrom(real, entry));
        this.#asked.add(way);
        if (isFolder) this.#asked.add(joinPath(way, ".gitignore"));
      };
      this.#asked.add(path);
      return skillFilesIn(top, this.#manifest, { below: real, onEntry })
        .files(() => {})
        .filter((each) => baseName(each.path) !== SIGNATURE_FILE)
        .map((each) => asAsked(each, pathFrom(real, each.path)));
    };
    return { kind: "folder", within, files };
  }

  skillCalled(name: string, pluginName?: string): Neighbour | undefined {
    const survey = this.#survey;
    const own = survey.pluginOf(this.#home);
    const plugin =
      pluginName === undefined || pluginName === own?.name ? own : survey.pluginCalled(pluginName, this.#home);
    if (pluginName !== undefined && !plugin) return undefined;
    const path = survey.skillCalled(
      name,
      plugin === own && this.#home !== "" ? folderOf(this.#home) : undefined,
      plugin,
    );
    return path === undefined || path === this.#home ? undefined : this.#neighbourAt(path);
  }

  /** Of skills within skills, a search finds the outermost. One that holds this skill too is no neighbour. */
  #holderOf(folder: string): Neighbour | undefined {
    if (folder === "" || `${this.#home}/`.startsWith(`${folder}/`)) return undefined;
    const isOwn = this.#home === "" || folder.startsWith(`${this.#home}/`);
    return isOwn ? undefined : (this.#holderOf(folderOf(folder)) ?? this.#neighbourAt(folder));
  }

  #neighbourAt(path: string): Neighbour | undefined {
    const source = this.#survey.skillAt(path);
    if (!source) return undefined;
    const way = pathFrom(this.#home, path);
    // These give its name and its restrictions.
    for (const file of [source.manifest.path, CARRY_FILE, "agents/openai.yaml"]) this.#asked.add(joinPath(way, file));
    return { path: way, source, isTaken: false };
  }

  #noteAbove(folder: string, names: readonly string[]): void {
    for (const each of upFrom(folder)) {
      const way = pathFrom(this.#home, each);
      for (const name of names) this.#asked.add(joinPath(way, name));
    }
  }
}
