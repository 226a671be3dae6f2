import { attempt, type Diagnostic, fail, type Report } from "../model/diagnostics.ts";
import { digestOf, type SkillFile } from "../model/files.ts";
import type { LoadedSkill, SkillSource } from "../model/format.ts";
import { withoutOwnOutput } from "./find/find.ts";
import { manifestOf } from "./find/places.ts";
import { readSkill } from "./read.ts";

export type Reader = (source: SkillSource, report: Report) => Promise<LoadedSkill>;

export { manifestOf };

const contentsOf = (source: SkillSource): string => digestOf(source.files(() => {}));

/** For a run that asks for a skill's files again after reading it. What is left out is told the first time. */
export function listedOnce(source: SkillSource): SkillSource {
  let files: SkillFile[] | undefined;
  return { ...source, files: (report) => (files ??= source.files(report)) };
}

/** Tells of each source before it is taken. */
export function* withProgress<T>(
  sources: readonly T[],
  onProgress?: (done: number, total: number) => void,
): Generator<T> {
  for (const [index, source] of sources.entries()) {
    onProgress?.(index, sources.length);
    yield source;
  }
}

/** Identical copies count once. Different skills of one name are an error, and `onAmbiguous` gets that name. */
export async function* readEach(
  sources: Iterable<SkillSource>,
  read: Reader,
  report: Report,
  onAmbiguous?: (name: string) => void,
): AsyncGenerator<LoadedSkill> {
  const firsts = new Map<string, { source: SkillSource; contents?: string }>();
  const variables = new Map<string, string>();
  for (const source of sources) {
    const found: Diagnostic[] = [];
    const note: Report = (each) => found.push(each);
    let isCopy = false;
    const loaded = await attempt(manifestOf(source), note, async () => {
      const candidate = await read(source, note);
      const { name } = candidate.skill;
      const first = firsts.get(name);
      if (!first) {
        if (candidate.skill.operations?.some(({ http }) => http))
          (await import("../model/http/variables.ts")).claimVariables(candidate, variables);
        firsts.set(name, { source });
        return candidate;
      }
      first.contents ??= contentsOf(first.source);
      isCopy = first.contents === contentsOf(source);
      if (isCopy) return undefined;
      onAmbiguous?.(name);
      return fail(
        "duplicate-skill",
        `Two different skills are called "${name}": ${manifestOf(first.source)} and ${manifestOf(source)}.`,
        {
          ...candidate.locate("name"),
          skill: name,
          hint: "Rename one of them, or take them one at a time.",
        },
      );
    });
    if (!isCopy) for (const each of found) report(loaded ? { skill: loaded.skill.name, ...each } : each);
    if (loaded) yield loaded;
  }
}

/** `withoutOwnOutput`, for skills that are not read yet. */
export async function withoutBuilds<T extends SkillSource>(found: T[]): Promise<T[]> {
  if (!found.some(({ writtenBy }) => writtenBy) || found.every(({ writtenBy }) => writtenBy)) return found;
  const names = await namesOf(found);
  return withoutOwnOutput(found, (skill) => [skill, names.get(skill) ?? ""]);
}

/** Tells skills apart before any is verified, which is safe since reading runs nothing. */
export async function namesOf(found: readonly SkillSource[]): Promise<Map<SkillSource, string | undefined>> {
  const names = new Map<SkillSource, string | undefined>();
  const ignore = (): void => {};
  for (const skill of found) {
    const loaded = await attempt(undefined, ignore, () =>
      readSkill({ ...skill, files: () => [], outside: undefined }, { trusted: false }, ignore),
    );
    names.set(skill, loaded?.skill.name ?? skill.folderName);
  }
  return names;
}
