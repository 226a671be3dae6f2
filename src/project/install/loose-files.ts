// The subagents and commands in the runtimes' folders, for `list`.

import { existsSync } from "node:fs";
import { extname, resolve } from "node:path";
import { nameAtAGlance } from "../../compiler/find/glance.ts";
import { manifestOf } from "../../compiler/read-each.ts";
import { findLocalOffer } from "../../io/disk/local.ts";
import { attempt, type Report } from "../../model/diagnostics.ts";
import { compareText } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import { folderOf } from "../../model/paths.ts";
import type { Target } from "../../model/target.ts";
import { atHome, pathAt } from "../plan/home.ts";
import { subagentParts } from "../plan/read-subagents.ts";
import { type Base, home, subagentFoldersOf } from "../plan/runtime-folders.ts";

export interface LooseFile {
  name: string;
  file: string;
  /** The names of those that load it. */
  runtimes: string[];
}

/** Here and in the user's home. */
export async function looseFilesOf(
  given: readonly Target[],
  report: Report,
): Promise<{ subagents: LooseFile[]; commands: LooseFile[] }> {
  const ofFolder: Report = (found) => found.code === "no-skills" || report(found);
  const offerIn = (path: string) =>
    existsSync(path) ? attempt(path, ofFolder, () => findLocalOffer(path, { all: true })) : undefined;
  const described = (source: SkillSource, readers: readonly Target[]): LooseFile => ({
    name: source.command ?? nameAtAGlance(source) ?? "",
    file: manifestOf(source),
    runtimes: readers.map(({ name }) => name),
  });
  const subagents: LooseFile[] = [];
  const commands: LooseFile[] = [];
  const bases: Base[] = resolve() === resolve(home().base) ? [home()] : [{ scope: "project", base: "." }, home()];
  for (const { scope, base } of bases) {
    const runtimes = scope === "user" ? given.map((each) => atHome(each)) : given;
    const ofSubagents = (runtime: Target): string[] => subagentFoldersOf(runtime, scope);
    const found: { source: SkillSource; name?: string; folder: string; readers: Target[] }[] = [];
    for (const [folder, all] of byFolder(runtimes, ofSubagents)) {
      const { packages = [] } = (await offerIn(pathAt(base, folder))) ?? {};
      for (const [{ source }] of subagentParts(packages).values()) {
        const readers = all.filter(
          ({ subagents }) => extname(source.manifest.path) === extname(`_${subagents?.ending}`),
        );
        found.push({ source, name: nameAtAGlance(source), folder, readers });
      }
    }
    const placed = new Set(found.map(({ folder, name }) => `${folder}/${name}`));
    for (const { source, name, folder, readers } of found) {
      const isHiddenFrom = (runtime: Target, own = ofSubagents(runtime)[0]) =>
        runtime.subagents?.ownWins && own !== folder && placed.has(`${own}/${name}`);
      const loading = readers.filter((each) => !isHiddenFrom(each));
      if (loading.length > 0) subagents.push(described(source, loading));
    }
    for (const [folder, owners] of byFolder(runtimes, ({ commands: own }) => own?.folders ?? [])) {
      const path = pathAt(base, folder);
      const others = scope === "project" ? runtimes.filter((each) => each.commands?.alsoReads?.includes(folder)) : [];
      for (const source of (await offerIn(path))?.skills.filter(({ command }) => command !== undefined) ?? [])
        commands.push(described(source, folderOf(manifestOf(source)) === path ? [...owners, ...others] : owners));
    }
  }
  const byName = (a: LooseFile, b: LooseFile): number => compareText(a.name, b.name);
  return { subagents: subagents.sort(byName), commands: commands.sort(byName) };
}

function byFolder(runtimes: readonly Target[], foldersOf: (runtime: Target) => string[]): Map<string, Target[]> {
  const folders = new Set(runtimes.flatMap(foldersOf));
  return new Map(
    Array.from(folders, (folder) => [folder, runtimes.filter((each) => foldersOf(each).includes(folder))]),
  );
}
