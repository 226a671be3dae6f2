// Reads an output as any reader would, and makes the carry file of what it lacks.

import { SkillError } from "../model/diagnostics.ts";
import { changedFields, fieldsOf } from "../model/fields.ts";
import { byPath, type SkillFile } from "../model/files.ts";
import type { Dialect, Format, LoadedSkill, SkillSource } from "../model/format.ts";
import { defined, sameJson, unlessEmpty } from "../model/json.ts";
import { tokensIn } from "../model/syntax.ts";
import type { Target } from "../model/target.ts";
import { remainderOf } from "./carry/create.ts";
import type { Carry } from "./carry/schema.ts";
import { dialectOf } from "./dialects.ts";
import type { Lowered } from "./lower/index.ts";
import { readPlain, withoutAlias } from "./read.ts";

/** Whether the output is the source unchanged, and means the same in any dialect. It then needs no reading back. */
export function isVerbatim(
  { skill, resources }: LoadedSkill,
  lowered: Lowered,
  [manifest, ...others]: SkillFile[],
  target: Target,
  format: Format,
): boolean {
  const { header } = skill.source;
  if (header === undefined || !format.hasFrontmatter || target.header?.dialect) return false;
  for (const { fate } of lowered.fates.values()) if (fate !== "native") return false;
  return (
    !(target.tools?.names && skill.allowedTools) &&
    lowered.skill.body === skill.body &&
    others.length === resources.length &&
    others.every((file, index) => file === resources[index]) &&
    tokensIn(skill.body, skill.arguments).length === 0 &&
    manifest?.content.text().startsWith(header) === true
  );
}

/** Reads the output back, and gives what it lacks of the source, if anything. */
export function carryFor(
  loaded: LoadedSkill,
  { skill, resources, prose, undo }: Lowered,
  files: SkillFile[],
  target: Target,
  format: Format,
  more?: Pick<Carry, "references" | "signatures">,
): Carry | undefined {
  const dialect = dialectOf(target);
  const readBack = (as?: Dialect): LoadedSkill =>
    readPlain(sourceOf(files, skill.name, target), format, { report() {}, dialect: as, isOwnOutput: true });
  const output = format.lossless ? { ...loaded, skill, resources } : readBack(dialect);
  const remainder = { ...remainderOf(withoutAlias(loaded), output, prose, undo), ...more };
  if (!unlessEmpty(remainder) && !(format.hasFrontmatter && needsItsDialect(output, dialect, readBack)))
    return undefined;
  const { source } = loaded.skill;
  return {
    // The lowest version that says it, so that an earlier panskill reads all that it can.
    carryVersion: target.format === "openapi" && output.skill.schemas ? 2 : 1,
    target: defined({ ...dialect, ignores: source.ignores && dialect.ignores }),
    source: defined({
      format: source.format,
      dialect: source.dialect,
      command: source.command,
      ignores: source.ignores,
      crlf: output.skill.source.crlf && !format.lossless ? undefined : source.crlf,
    }),
    ...(loaded.ownName !== undefined && { alias: loaded.skill.name }),
    ...remainder,
  };
}

/** Whether a reader who does not know the target would misread the output. The carry file then names it. */
function needsItsDialect(
  { skill }: LoadedSkill,
  { header, toolNames }: Dialect,
  readBlind: () => LoadedSkill,
): boolean {
  if (!(header || skill.source.syntax || (toolNames && skill.allowedTools))) return false;
  try {
    const blind = readBlind().skill;
    return (
      !sameJson(skill.source.syntax, blind.source.syntax) || changedFields(fieldsOf(skill), fieldsOf(blind)).length > 0
    );
  } catch (error) {
    if (error instanceof SkillError) return true;
    throw error;
  }
}

/** Files that a writer made, as a source. The manifest is the first. */
export function sourceOf(files: readonly SkillFile[], name: string, { format }: Target): SkillSource {
  return {
    location: name,
    folderName: name,
    format,
    manifest: files[0] as SkillFile,
    files: () => files.toSorted(byPath),
    file: (path) => files.find((file) => file.path === path),
  };
}
