// Which runtime folders one skill goes to, given its settings and the folders in which it lies already.

import { withOverride } from "../../compiler/settings/override.ts";
import { sharedTarget } from "../../compiler/shared-target.ts";
import { VOCABULARY } from "../../formats/skill-md/vocabulary.ts";
import { type Diagnostic, diagnostic, type Place } from "../../model/diagnostics.ts";
import { compareText } from "../../model/files.ts";
import type { LoadedSkill, Override, Settings } from "../../model/format.ts";
import { sameJson } from "../../model/json.ts";
import type { Skill } from "../../model/schema.ts";
import type { Target } from "../../model/target.ts";

/** A restriction reaches each reader by whatever means it has, and what describes a skill is there for all to see. */
const FOR_EVERY_READER = [...VOCABULARY].filter(([, term]) => term.restricts || term.descriptive).map(([key]) => key);

export interface FolderRoute extends Placement {
  override: Override;
}

/** `reader` finds the skill in `folder`, against its own settings. */
export interface Unmet {
  reader: Target;
  folder: string;
  wanted: Override;
}

/** By the runtimes' names. */
export interface Obstacles {
  /** They cannot enforce a restriction of the skill, so it may lie in no folder of theirs. */
  unable?: string[];
  /** They hide it only without its description, so they share no folder with one that needs that. */
  undescribed?: string[];
  /** They do not find the source, though it lies in a folder of theirs. */
  blind?: string[];
}

/** A folder that would have got the skill. */
export interface Refused extends Placement {
  /** The runtimes that get no copy anywhere. */
  without: Target[];
  unable: Target[];
}

export const needsDescription = ({ drops, manualOnly }: Target): boolean =>
  drops?.includes("no-description") || manualOnly === "policy-file";

/** A runtime moves to another folder of its own, if it has one, where a neighbour's settings or means do not suit the skill. */
export function planRoutes(
  runtimes: readonly Target[],
  scope: Scope,
  filled: readonly string[],
  settings: Settings,
  obstacles: Obstacles = {},
): { routes: FolderRoute[]; unmet: Unmet[]; refused: Refused[] } {
  const meets = (obstacle: keyof Obstacles) => (runtime: Target) => obstacles[obstacle]?.includes(runtime.name);
  const overrideOf = ({ name }: Target): Override => settings[name] || {};
  const accepts = (reader: Target, override: Override): boolean =>
    settings[reader.name] !== false &&
    [...(reader.header?.keys ?? []), ...FOR_EVERY_READER].every((key) =>
      sameJson(overrideOf(reader)[key], override[key]),
    );
  const readersOf = (folder: string): Target[] => runtimes.filter((each) => foldersOf(each, scope).includes(folder));

  const suits = (folder: string): boolean => {
    const readers = readersOf(folder);
    const merged: Override = Object.assign({}, ...readers.map(overrideOf));
    const isTorn = readers.some(meets("undescribed")) && readers.some(needsDescription);
    return !isTorn && readers.every((reader) => accepts(reader, merged));
  };

  const wanting = runtimes.filter(({ name }) => settings[name] !== false);
  const planned = planFolders(wanting, scope, filled).map(({ folder }) => folder);
  const overrides = new Map<string, Override>();
  const unserved = new Map<string, Target[]>();
  for (const runtime of wanting) {
    const folders = sureFoldersOf(runtime, scope);
    if (folders.some((folder) => filled.includes(folder)) && !meets("blind")(runtime)) continue;
    const usual = folders.filter((folder) => planned.includes(folder));
    const choices = [...usual, ...folders.filter((folder) => overrides.has(folder)), ...folders].sort(
      (a, b) => Number(filled.includes(a)) - Number(filled.includes(b)),
    );
    const safe = choices.filter((folder) => !readersOf(folder).some(meets("unable")));
    const folder = safe.find(suits) ?? safe[0];
    if (folder !== undefined) overrides.set(folder, { ...overrides.get(folder), ...overrideOf(runtime) });
    else if (choices[0] !== undefined) unserved.set(choices[0], [...(unserved.get(choices[0]) ?? []), runtime]);
  }

  const routes = Array.from(overrides, ([folder, override]) => ({ ...placementAt(folder, runtimes, scope), override }));
  const unmet = [...new Set([...filled, ...overrides.keys()])].flatMap((folder) =>
    readersOf(folder).flatMap((reader) =>
      accepts(reader, overrides.get(folder) ?? {}) ? [] : { reader, folder, wanted: overrideOf(reader) },
    ),
  );
  const unable = runtimes.filter(meets("unable"));
  const refused = Array.from(unserved, ([folder, without]) => ({
    ...placementAt(folder, runtimes, scope),
    without,
    unable,
  }));
  return { routes, unmet, refused };
}

const lifts = (copy: Skill, wanted: Skill): boolean =>
  (wanted.modelInvocable === false && copy.modelInvocable !== false) ||
  (wanted.userInvocable === false && copy.userInvocable !== false) ||
  (wanted.deniedTools ?? []).some((tool) => !copy.deniedTools?.includes(tool));

/** What to say of an unmet setting: an error if the copy, made with `override`, lifts a restriction. */
export function unmetSetting(
  loaded: LoadedSkill,
  { reader, folder, wanted }: Unmet,
  override: Override,
  place: Place,
  allowUnenforced?: boolean,
): Diagnostic {
  const hint = "Give the runtimes that read this folder the same settings.";
  const details = { ...place, target: reader.name, hint };
  const reads = `${reader.title} also reads ${folder}, where "${loaded.skill.name}"`;
  if (allowUnenforced || !lifts(withOverride(loaded, override).skill, withOverride(loaded, wanted).skill))
    return diagnostic("setting-unmet", `${reads} stands against the settings for ${reader.name}.`, details);
  const message = `${reads} would lack a restriction that it has for ${reader.name}.`;
  return diagnostic("unenforced-restriction", message, { ...details, hint: `${hint} --allow-unenforced accepts it.` });
}

export type Scope = "project" | "user";

export interface Placement {
  /** From the project's root, or from `~`. */
  folder: string;
  /** Each chosen runtime that reads the folder. Those whose usual folder it is come first. */
  readers: Target[];
  /** What to compile for: right for all readers. */
  target: Target;
}

export const foldersOf = (runtime: Target, scope: Scope): string[] => runtime.folders?.[scope] ?? [];

export const shownIn = (scope: Scope, path: string): string => (scope === "user" ? `~/${path}` : path);

/** Those that each of its clients reads. */
const sureFoldersOf = (runtime: Target, scope: Scope): string[] =>
  foldersOf(runtime, scope).filter((folder) => scope !== "user" || !runtime.folders?.userInSome?.includes(folder));

export function placementAt(folder: string, runtimes: readonly Target[], scope: Scope): Placement {
  const rank = (runtime: Target): number => foldersOf(runtime, scope).indexOf(folder);
  const readers = runtimes
    .filter((runtime) => rank(runtime) !== -1)
    .sort((a, b) => rank(a) - rank(b) || compareText(a.name, b.name));
  return { folder, readers, target: sharedTarget(folder, readers) };
}

/**
 * Each runtime's usual folder, less those whose readers all find the skills in another.
 * `filled` are folders that hold the skills already. A target that reads no folder gets no placement.
 */
export function planFolders(runtimes: readonly Target[], scope: Scope, filled: readonly string[] = []): Placement[] {
  const usual = new Set(runtimes.flatMap((runtime) => foldersOf(runtime, scope).slice(0, 1)));
  const candidates = [...usual]
    .filter((folder) => !filled.includes(folder))
    .sort(compareText)
    .map((folder) => placementAt(folder, runtimes, scope));
  const kept = new Set([...filled, ...usual]);
  for (const { folder, readers } of candidates.toSorted((a, b) => a.readers.length - b.readers.length)) {
    const readsAnother = (reader: Target): boolean =>
      sureFoldersOf(reader, scope).some((other) => other !== folder && kept.has(other));
    if (readers.every(readsAnother)) kept.delete(folder);
  }
  return candidates.filter(({ folder }) => kept.has(folder));
}
