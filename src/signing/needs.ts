// The files outside a skill's folder that its signature covers: those that it refers to, and those behind its links.

import { isOutside } from "../compiler/find/skill-files.ts";
import { resolve } from "../compiler/references/paths.ts";
import { fail } from "../model/diagnostics.ts";
import type { SkillFile } from "../model/files.ts";
import type { Found, Neighbour, Outside, SkillSource } from "../model/format.ts";
import { joinPath } from "../model/paths.ts";
import { type Entry, isBehind, type ListedSource } from "./entries.ts";

const filesOf = (found?: Found): SkillFile[] => (found && "files" in found ? found.files() : []);

/** The same bounds, whose files pass through `change`. A folder's do so only once they are asked for. */
function changingFiles(outside: Outside, change: (file: SkillFile) => SkillFile): Outside["lookUp"] {
  return (path) => {
    const found = outside.lookUp(path);
    if (!("files" in found)) return found;
    const known = found.kind === "file" ? found.files().map(change) : undefined;
    return { ...found, files: () => known ?? found.files().map(change) };
  };
}

/** The same skill, which puts each outside file that it reads into `used`. A call brings no file, so none is looked up. */
export function notingNeeds(source: SkillSource, used: Map<string, SkillFile>): SkillSource {
  const { outside } = source;
  const note = (file: SkillFile): SkillFile => {
    used.set(file.path, file);
    return file;
  };
  return {
    ...source,
    outside: outside && { ...outside, lookUp: changingFiles(outside, note), skillCalled: () => undefined },
  };
}

/** All that lies behind those links among the entries which lead out of the skill. */
export const linkedFiles = ({ outside }: SkillSource, entries: readonly Entry[]): SkillFile[] =>
  entries.flatMap(({ path, kind }) => {
    const files = kind === "link" ? filesOf(outside?.lookUp(path)) : [];
    return files.some(({ linksTo }) => isOutside(linksTo)) ? files : [];
  });

/** What lies at the signed paths now, and whatever else a signed link to a folder has come to hold. */
export function neededFiles(
  paths: readonly string[],
  entries: readonly Entry[],
  outside?: Pick<Outside, "lookUp">,
): SkillFile[] {
  const links = entries.filter((entry) => paths.some((path) => isBehind(entry, path)));
  const others = paths.filter((path) => !links.some((link) => isBehind(link, path)));
  return [...links.map(({ path }) => path), ...others].flatMap((path) => filesOf(outside?.lookUp(path)));
}

/**
 * What lies around a verified skill, as far as a trusted signature covers it: the skill's own, which lists `signed`,
 * or that of a neighbour that holds it or needs it too. `verified` gives a neighbour with only its signed bytes, if it has any.
 */
export function signedOutside(
  skill: SkillSource,
  signed: readonly SkillFile[],
  verified: (neighbour: SkillSource) => ListedSource | undefined,
): Outside | undefined {
  const { outside, location, manifest } = skill;
  if (!outside) return undefined;
  const byPath = new Map(signed.map((file) => [file.linksTo ?? file.path, file]));
  const refuse = (message: string, hint: string): never =>
    fail("reference-unsigned", message, { file: joinPath(location, manifest.path), hint });

  function covered(file: SkillFile): SkillFile {
    const { path, linksTo = path } = file;
    const own = byPath.get(linksTo) ?? (isOutside(linksTo) ? undefined : skill.file(linksTo));
    const { content, executable } =
      own ??
      inNeighbour(linksTo) ??
      neededByNeighbour(linksTo) ??
      refuse(
        `The skill needs ${path}, which no trusted signature covers.`,
        "Its publisher signs it again with `panskill sign`, along with the skills that it refers to.",
      );
    return { ...file, content, executable };
  }

  function inNeighbour(path: string): SkillFile | undefined {
    const found = outside?.lookUp(path);
    const holder = found && "files" in found ? found.within : undefined;
    return holder && verified(holder.source)?.file(path.slice(holder.path.length + 1));
  }

  /** The skills whose files were asked for, by their paths. */
  const met = new Map<string, SkillSource>();
  const lookUp = changingFiles(outside, covered);

  function neededByNeighbour(path: string): SkillFile | undefined {
    const wanted = placeFrom(skill, path);
    for (const neighbour of met.values()) {
      const isWanted = (file: SkillFile): boolean => placeFrom(neighbour, file.linksTo ?? file.path) === wanted;
      const file = verified(neighbour)?.signedNeeds?.find(isWanted);
      if (file) return file;
    }
    return undefined;
  }

  function skillCalled(name: string, plugin?: string): Neighbour | undefined {
    const neighbour = outside?.skillCalled(name, plugin);
    if (!neighbour) return undefined;
    const source =
      verified(neighbour.source) ??
      refuse(
        `The skill calls ${name}, which no trusted signature covers.`,
        `\`panskill verify ${neighbour.source.location}\` tells why.`,
      );
    return { ...neighbour, source };
  }

  function meeting(path: string): Found {
    const found = lookUp(path);
    if ("files" in found && found.within) met.set(found.within.path, found.within.source);
    return found;
  }

  return { ...outside, lookUp: meeting, skillCalled };
}

const placeFrom = ({ realPath, location }: SkillSource, path: string): string =>
  resolve((realPath ?? location).replaceAll("\\", "/"), path);
