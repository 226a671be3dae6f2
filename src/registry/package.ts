// A skill.json package with its tools. Only through this does the loader run a skill's code.

import { modulePathOf } from "../io/modules/module-process.ts";
import { importTools, type PackageTool } from "../io/modules/tools.ts";
import { diagnostic } from "../model/diagnostics.ts";
import { digestOf } from "../model/files.ts";
import { defined, type JsonObject } from "../model/json.ts";
import { errorOf, typed } from "./errors.ts";
import { entryOf, type RegisteredSkill } from "./registered.ts";
import { type LoadOptions, loadSkillFromSource, type SkillSourceChoice } from "./sources.ts";
import type { TrustPolicy } from "./trust.ts";
import type { SkillContent } from "./types.ts";

export interface SkillPackage {
  name: string;
  description: string;
  version: string;
  /** Its module's, or those that an inline skill was given. */
  tools: PackageTool[];
  instructions?: string;
  metadata?: JsonObject;
  trustPolicy: TrustPolicy;
}

/**
 * Imports the module into this process, with all its rights. Takes a loaded skill, or a source to load.
 * A signed package runs from a copy of its signed files alone, so it cannot import from elsewhere in its repository.
 */
export async function importSkillPackage(
  from: SkillContent | SkillSourceChoice,
  options?: LoadOptions,
): Promise<SkillPackage> {
  const loadedAlready = typeof from === "object" && entryOf(from);
  const skill = loadedAlready ? loadedAlready.content : await loadSkillFromSource(from as SkillSourceChoice, options);
  const { name, description, version = "0.0.0", body, trustPolicy } = skill;
  const entry = entryOf(skill) as RegisteredSkill;
  const loaded = entry.read({ listsFiles: false });
  const main = skill.format === "agentium" && loaded.skill.extensions?.agentium?.main;
  const path = main ? typed(skill.path, () => modulePathOf(loaded)) : undefined;
  // Node reads the module from disk, so the files must still be those that were verified.
  if (path && trustPolicy.signer) typed(skill.path, () => digestOf(skill.loaded.source.files(() => {})));
  const tools = await (path ? importTools(path) : Promise.resolve([...(entry.inlineTools ?? [])])).catch(
    (error: unknown) => {
      const fault = error instanceof Error ? error.message : String(error);
      const hint = /Cannot find (package|module)/.test(fault)
        ? "panskill installs nothing. Bundle the package's dependencies, or set cacheDir to a folder inside a project that has them."
        : undefined;
      const details = { ...loaded.locate("operations"), path: "main", skill: name, hint };
      const failure = errorOf(diagnostic("module-failed", `The tools of ${main} could not be read: ${fault}`, details));
      throw Object.assign(failure, { cause: error });
    },
  );
  const { metadata } = loaded.skill;
  return defined({ name, description, version, tools, instructions: body || undefined, metadata, trustPolicy });
}

/** Each skill's instructions under its name, for a prompt that holds them all. */
export const joinInstructions = (skills: readonly Pick<SkillPackage, "name" | "instructions">[]): string =>
  skills.flatMap(({ name, instructions }) => (instructions ? `[Skill: ${name}]\n${instructions}` : [])).join("\n\n");
