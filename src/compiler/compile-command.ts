// A skill as a TOML command, for a runtime whose skills the user cannot start with arguments, nor keep from the model.

import type { Diagnostic, Report } from "../model/diagnostics.ts";
import { CARRY_FILE, memoryFile, type SkillFile } from "../model/files.ts";
import type { LoadedSkill } from "../model/format.ts";
import type { Target } from "../model/target.ts";
import { stringifyToml } from "../model/text/toml.ts";
import { compileSkill, type WriteOptions } from "./compile.ts";
import { dialectOf } from "./dialects.ts";
import { partOf, toolkitWith } from "./load.ts";
import { sourceOf } from "./read-back.ts";

/**
 * The command's file comes first, by its path in the folder of commands. A command has no folder of its own, so
 * one that needs files starts the skill that holds them, which then follows under `../skills/<name>/`.
 * Throws a SkillError where the target must refuse the skill.
 */
export async function compileCommand(
  loaded: LoadedSkill,
  target: Target,
  options: WriteOptions,
  report: Report,
): Promise<SkillFile[]> {
  const format = partOf(await toolkitWith("skill-md"), "skill-md");
  const found: Diagnostic[] = [];
  const asCommand: Target = { ...target, syntax: target.commands?.syntax, manualOnly: "confirmation" };
  const { name, files } = await compileSkill(loaded, asCommand, { ...options, carry: true }, (each) =>
    found.push(each),
  );
  const manifest = files.find(({ path }) => path === "SKILL.md") as SkillFile;
  const { description, body } = format.read(sourceOf([manifest], name, target), {
    report() {},
    dialect: dialectOf(asCommand),
  }).skill;

  const command = loaded.ownName === undefined ? loaded.source.command : undefined;
  const path = `${command?.replaceAll(":", "/") ?? name}${target.commands?.ending}`;
  const written = (prompt: string): SkillFile => memoryFile(path, stringifyToml({ description, prompt }));
  if (files.every((file) => file === manifest || file.path === CARRY_FILE)) {
    found.forEach(report);
    return [written(body.replace(/^\n+/, ""))];
  }
  const skill = await compileSkill(loaded, target, options, report);
  return [
    written(`Activate the skill "${skill.name}", and follow it for this request:\n\n{{args}}\n`),
    ...skill.files.map((file) => ({ ...file, path: `../skills/${skill.folderName}/${file.path}` })),
  ];
}
