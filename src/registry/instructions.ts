// A registered skill's instructions, as a program puts them into a prompt.

import { dialectOf } from "../compiler/dialects.ts";
import { isProse, textForModel } from "../compiler/for-model.ts";
import { partOf } from "../compiler/load.ts";
import { readPlain, runtimeOf } from "../compiler/read.ts";
import type { SkillFile } from "../model/files.ts";
import type { SkillSource } from "../model/format.ts";
import { apiChoiceOf } from "../model/options.ts";
import { argumentsOf, type SkillArguments } from "./activation.ts";

import type { EntryOptions, RegisteredSkill } from "./registered.ts";

export interface Instructions {
  body: string;
  /** The files that the text refers to, and that no folder holds. */
  generated: SkillFile[];
}

/** A carry file is not merged: it would take out of the body the very prose that was written for the model. */
export function instructionsOf(
  entry: RegisteredSkill,
  source: SkillSource,
  options: EntryOptions,
  args?: SkillArguments,
): Instructions {
  const { toolkit } = options;
  const from = runtimeOf(source, options.from);
  const carry = source.folderName === undefined ? undefined : partOf(toolkit, "carry").readCarry(source);
  const context = { report() {}, dialect: carry?.target ?? (from && dialectOf(from)), describesItself: true };
  const isPartOfApi = source.format === "openapi" && (source.choice ?? apiChoiceOf(options));
  const bare =
    source.command === undefined && !isPartOfApi
      ? readPlain({ ...source, files: () => [] }, partOf(toolkit, source.format), context)
      : entry.read();
  // An output of panskill's holds what it needs. Files are listed only for a skill that has a use for them.
  const refers = !carry && options.followSymlinks !== false && entry.read({ listsFiles: false }).references;
  const { resources, references } = isProse(bare) && !refers ? bare : entry.content.loaded;
  const loaded = { ...bare, resources, references: refers ? references : undefined };
  const given = args === undefined ? undefined : argumentsOf(bare.skill, args);
  const { skill, generated } = textForModel(loaded, "prompt", { given });
  return { body: skill.body.trim(), generated };
}
