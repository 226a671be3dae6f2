// One skill for one target, by the way that `convert` takes.
import { type CompileResult, compileInMemory } from "../../compiler/in-memory.ts";
import { nameFor } from "../../compiler/lower/name.ts";
import { makeArchive } from "../../io/archive/make.ts";
import { SkillError } from "../../model/diagnostics.ts";
import type { LoadedSkill } from "../../model/format.ts";
import type { Target } from "../../model/target.ts";
import { fileAmong } from "../../registry/tools/answers.ts";
import { type Here, pointedHere } from "../documents.ts";
import type { FileView } from "../page-data.ts";
import { viewOf } from "./files.ts";

export function compiledFor(served: LoadedSkill, target: Target, here: Here): Promise<CompileResult> {
  const [loaded, options] = pointedHere(served, target, here);
  // A target that calls only https:// gets no address that it would refuse, and so warns that it has none.
  if (target.openapi?.httpsOnly && !options.serverUrl?.startsWith("https:")) options.serverUrl = undefined;
  const bundleName = target.bundle && nameFor(loaded.skill.name, { names: { alphabet: "ascii-kebab", maxLength: 52 } });
  const read = async () => loaded;
  // A download holds one skill, so what it needs of its neighbours comes along.
  return compileInMemory(() => ({ skills: [loaded.source], packages: [] }), read, [target], {
    ...options,
    bundleName,
    isOnlyOne: true,
  });
}

export async function outputFile(loaded: LoadedSkill, target: Target, here: Here, path: string): Promise<FileView> {
  const { skills } = await compiledFor(loaded, target, here);
  return viewOf(fileAmong(skills[0]?.files ?? [], path));
}

/** Throws a SkillError if the target refuses the skill. */
export async function outputArchive(loaded: LoadedSkill, target: Target, here: Here): Promise<Uint8Array> {
  const { files, diagnostics } = await compiledFor(loaded, target, here);
  const refusal = diagnostics.find(({ severity, code }) => severity === "error" || code === "opted-out");
  if (refusal) throw new SkillError(refusal);
  return makeArchive(files, "zip");
}
