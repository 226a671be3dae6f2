// Finds what a skill refers to outside its folder, so that it can arrive whole.

import type { SkillFile } from "../../model/files.ts";
import type { LoadedSkill, Neighbour } from "../../model/format.ts";
import { follow } from "./follow.ts";
import type { NeighbourReader } from "./neighbours.ts";
import { type ReferenceRecord, undo } from "./record.ts";
import { subagentsCalled } from "./subagents.ts";
import { Surroundings } from "./surroundings.ts";

export interface Finding {
  /** From `referringTexts`. */
  texts: Map<string, string>;
  /** From the carry file. */
  record: ReferenceRecord | undefined;
  trusted: boolean;
  readNeighbour: NeighbourReader;
}

export function withReferences(asRead: LoadedSkill, { texts, record, trusted, readNeighbour }: Finding): LoadedSkill {
  const { loaded = asRead, remembered } = (record && undo(asRead, record, trusted)) ?? {};
  const isOwn = ([path]: [string, string]): boolean => !path || loaded.resources.some((file) => file.path === path);
  const around = new Surroundings(
    loaded,
    remembered ? new Map([...texts].filter(isOwn)) : texts,
    readNeighbour,
    remembered,
  );
  if (around.own.size === 0) return loaded;

  // What another skill refers to is that skill's need.
  const shared = around.reach(({ to }) => !around.neighbours.skillAt(to));
  const references = [...around.own.values(), ...shared.flatMap((file) => around.textOf(file) ?? [])].flatMap(
    (text) => text.references,
  );
  const skills = new Set<Neighbour>(references.flatMap(({ to }) => around.neighbours.skillAt(to)?.neighbour ?? []));
  const filesWithout = (isBeside: (other: Neighbour) => boolean): SkillFile[] =>
    around
      .reach(({ to }) => {
        const other = around.neighbours.skillAt(to)?.neighbour;
        return !other || !isBeside(other);
      })
      .filter((file) => around.isOutside(file));
  return {
    ...loaded,
    needs: {
      skills: [...skills],
      subagents: subagentsCalled(references, loaded),
      // All that comes along where the skill travels alone. Few commands ask, and it reads the other skills' texts.
      get files() {
        return filesWithout(() => false);
      },
      filesWithout,
    },
    references: {
      broken: [...around.own.values()].flatMap(({ broken = [] }) => broken),
      follow: (...args) => follow(around, ...args),
    },
  };
}
