// The carry file's record of references. With it, an output reads as its source did where that was written: the
// texts say what they said, and the files that came along lie outside again.

import { withFileList } from "../../model/fields.ts";
import { compareText, memoryFile, type SkillFile } from "../../model/files.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { defined, own, sameJson, unlessEmpty } from "../../model/json.ts";
import type { Skill } from "../../model/schema.ts";
import { liveCommands, syntaxOf } from "../../model/syntax.ts";
import { fingerprint } from "../../model/text/canonical.ts";
import { applyEdits, type Edit } from "../../model/text/edits.ts";
import { fileFingerprint } from "../carry/create.ts";
import type { Carry } from "../carry/schema.ts";
import { isMarkdown } from "./links.ts";
import { isCommandPath, leaves, resolve } from "./paths.ts";
import type { Reference, Text } from "./reference.ts";
import type { Remembered } from "./surroundings.ts";
import { BODY, isSkillMd, textOf } from "./texts.ts";

export type ReferenceRecord = NonNullable<Carry["references"]>;

/** A text with one edit for each of its references. */
export interface Rewritten extends Text {
  edits: Edit[];
  result: string;
}

export function recordOf(
  texts: Map<string, Rewritten>,
  included: Map<string, SkillFile>,
  skills: { path: string; name: string; folder: string }[],
): ReferenceRecord {
  const entries = [...texts]
    .filter(([, { references }]) => references.length > 0)
    .map(([path, { references, edits, result }]) => {
      const list = references.map(({ start, was, form, to }, index) => {
        const now = edits[index]?.text;
        return defined({ start, was, now: now === was ? undefined : now, form, to });
      });
      return [path, { seen: fingerprint(result), references: list }];
    });
  const files = Array.from(included, ([from, file]) => [from, { path: file.path, seen: fileFingerprint(file) }]);
  const others = skills.toSorted((a, b) => compareText(a.path, b.path)).map(({ path, ...rest }) => [path, rest]);
  return defined({
    texts: Object.fromEntries(entries),
    files: unlessEmpty(Object.fromEntries(files)),
    skills: unlessEmpty(Object.fromEntries(others)),
  });
}

/** A rule in `allowed-tools` matches a command by its text, so it follows a path that changes in the body. */
export function withPathsInRules(skill: Skill, moves: readonly [from: string, to: string][]): Skill {
  const paths = new Map(moves.filter((move) => move.every((path) => path.startsWith("${"))));
  if (!skill.allowedTools || paths.size === 0) return skill;
  const moved = (rule: string): string => rule.replace(/\$\{\w+\}"?[\w.@+/-]+/g, (path) => paths.get(path) ?? path);
  return { ...skill, allowedTools: skill.allowedTools.map(moved) };
}

const movesBack = ({ texts }: ReferenceRecord): [string, string][] =>
  own(texts, BODY)?.references.map(({ was, now = was }) => [now, was]) ?? [];

/** Nothing if one of the texts or files was edited. The output holds all that it needs, so it then stays as it is. */
export function undo(
  output: LoadedSkill,
  record: ReferenceRecord,
  trusted: boolean,
): { loaded: LoadedSkill; remembered: Remembered } | undefined {
  if (!trusted && !isHarmless(record, output)) return undefined;
  const files = new Map(output.resources.map((file) => [file.path, file]));
  for (const [from, { path, seen }] of Object.entries(record.files ?? {})) {
    const file = files.get(path);
    if (!file || !isOutsidePath(from) || fileFingerprint(file) !== seen) return undefined;
    files.delete(path);
    files.set(from, { ...file, path: from });
  }

  const texts = new Map<string, Text>();
  for (const [path, { seen, references }] of Object.entries(record.texts)) {
    const file = isMarkdown(path) ? files.get(path) : undefined;
    const result = path === BODY ? output.skill.body : file && textOf(file);
    const text = result !== undefined && fingerprint(result) === seen ? unedited(result, references) : undefined;
    if (text === undefined) return undefined;
    texts.set(path, { text, references });
    if (file) files.set(path, memoryFile(path, text, file.executable));
  }
  // A file that came along and is not in the record referred to nothing.
  for (const path of files.keys())
    if (leaves(path) && !own(record.texts, path)) texts.set(path, { text: "", references: [] });

  const body = texts.get(BODY)?.text ?? output.skill.body;
  const resources = [...files.values()].filter(({ path }) => !leaves(path));
  const skills = Object.entries(record.skills ?? {})
    // A command's neighbours lie in its own folder.
    .filter(([path]) => isOutsidePath(path) || (isCommandPath(path) && resolve("", path) === path))
    .map(([path, { name, folder }]) => ({ path, name, neighbour: output.source.outside?.skillCalled(folder) }));
  const skill = withPathsInRules({ ...output.skill, body }, movesBack(record));
  return {
    loaded: { ...output, skill: withFileList(skill, resources), resources },
    remembered: { texts, files: [...files.values()].filter(({ path }) => leaves(path)), skills },
  };
}

/** A stranger's record may exchange plain words, but none in a grant, an inline command or a skill that a runtime may load. */
function isHarmless(record: ReferenceRecord, { skill }: LoadedSkill): boolean {
  const { texts, skills = {} } = record;
  const references = Object.values(texts).flatMap((text) => text.references);
  const words = references.flatMap(({ was, now = was, to }) => [was, now, to || "."]);
  const commands = liveCommands(skill.body, syntaxOf(skill));
  const isRun = ({ was, now = was }: (typeof references)[0]): boolean =>
    commands.some(({ command }) => command.includes(now));
  return (
    [...words, ...Object.values(skills).map(({ name }) => name)].every((word) => /^[^\s`!\\]+$/.test(word)) &&
    sameJson(withPathsInRules(skill, movesBack(record)).allowedTools, skill.allowedTools) &&
    !own(texts, BODY)?.references.some(isRun) &&
    Object.keys(texts).every((path) => leaves(path) || !isSkillMd(path))
  );
}

const isOutsidePath = (path: string): boolean => /^\.\.\/[^\\\0]*[^.]$/.test(path) && resolve("", path) === path;

function unedited(result: string, references: readonly (Reference & { now?: string })[]): string | undefined {
  const edits: Edit[] = [];
  let shift = 0;
  for (const { start, was, now = was } of references) {
    if (!result.startsWith(now, start + shift) || start + shift < (edits.at(-1)?.end ?? 0)) return undefined;
    edits.push({ start: start + shift, end: start + shift + now.length, text: was });
    shift += now.length - was.length;
  }
  return applyEdits(result, edits);
}
