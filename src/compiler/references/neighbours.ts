// The files and skills around one skill, as far as its references have asked for them.

import { unlessFaulty } from "../../model/diagnostics.ts";
import type { Found, LoadedSkill, Neighbour, SkillSource } from "../../model/format.ts";
import { joinPath } from "../../model/paths.ts";
import { isWithin, shortest } from "./paths.ts";
import type { OtherSkill } from "./reference.ts";

export type NeighbourReader = (source: SkillSource) => LoadedSkill | undefined;

/** Many skills of a set refer to the same few. */
const headers = new WeakMap<SkillSource, LoadedSkill | undefined>();

/** A header is kept for the whole run, so it must not hold on to its manifest. */
function withoutText({ skill, ...loaded }: LoadedSkill): LoadedSkill {
  const place = { file: joinPath(loaded.source.location, loaded.source.manifest.path) };
  return { ...loaded, skill: { ...skill, body: "" }, locate: () => place };
}

export class Neighbours {
  /** The steps of the skill's own path. */
  readonly folder: string[];
  readonly #source: SkillSource;
  readonly #readNeighbour: NeighbourReader;
  readonly #skills: OtherSkill[];
  readonly #found = new Map<string, Found>();

  constructor(source: SkillSource, read: NeighbourReader, remembered: OtherSkill[] = []) {
    this.folder = (source.realPath ?? source.location).split(/[\\/]/);
    this.#source = source;
    this.#readNeighbour = read;
    this.#skills = remembered;
  }

  skillAt(path: string): OtherSkill | undefined {
    let innermost: OtherSkill | undefined;
    for (const each of this.#skills)
      if (isWithin(path, each.path) && each.path.length > (innermost?.path.length ?? -1)) innermost = each;
    return innermost;
  }

  read(other: OtherSkill): LoadedSkill | undefined {
    const source = other.neighbour?.source;
    if (source && !headers.get(source)) {
      const loaded = unlessFaulty(() => this.#readNeighbour({ ...source, files: () => [] }));
      headers.set(source, loaded && withoutText(loaded));
    }
    return source && headers.get(source);
  }

  /** A remembered skill may lie elsewhere today. */
  present(path: string): string {
    const other = this.skillAt(path);
    return other?.neighbour ? other.neighbour.path + path.slice(other.path.length) : path;
  }

  lookUp(path: string): Found {
    let found = this.#found.get(path);
    if (found) return found;
    found = this.#source.outside?.lookUp(this.present(path)) ?? { kind: "out-of-bounds" };
    if ("within" in found && found.within) this.meet(found.within);
    this.#found.set(path, found);
    return found;
  }

  meet(neighbour: Neighbour): OtherSkill {
    const path = shortest(neighbour.path, this.folder);
    const known = this.#skills.find((each) => each.path === path || each.neighbour?.path === neighbour.path);
    if (known) return known;
    this.#skills.push({ path, neighbour });
    return this.#skills.at(-1) as OtherSkill;
  }
}
