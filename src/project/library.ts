// `compile` and `inspect`, for sources on disk or in memory.

import { type BatchOptions, checkOptions } from "../compiler/batch.ts";
import { type CompileResult, compileInMemory, type MemorySource, openMemory } from "../compiler/in-memory.ts";
import { readEach } from "../compiler/read-each.ts";
import type { SpelledTargets } from "../compiler/targets.ts";
import type { AeonSkill } from "../formats/aeon/schema.ts";
import { openSources, readerFor, type SourceOptions } from "../io/open.ts";
import { resolveTargets, type TargetChoice } from "../io/targets.ts";
import { type Diagnostic, passes, type Report, UsageError } from "../model/diagnostics.ts";
import { jsonFile } from "../model/files.ts";
import { isObject, isTextList } from "../model/json.ts";
import type { Opened } from "../model/package.ts";
import type { Skill } from "../model/schema.ts";

/** A folder or file, several of them, files in memory, or a document that has no other files. */
export type Source = string | readonly string[] | MemorySource | Skill | AeonSkill;

export interface CompileOptions extends SourceOptions, BatchOptions {
  target: TargetChoice | readonly TargetChoice[];
  /** `ok` is false after a warning too. */
  strict?: boolean;
}

export interface InspectResult {
  ok: boolean;
  skills: Skill[];
  diagnostics: Diagnostic[];
}

export async function find(source: Source, options: SourceOptions, report: Report): Promise<Opened> {
  const paths: unknown[] = [source].flat();
  if (isTextList(paths) && paths.length > 0) return openSources(paths, options, report);
  if (isObject(source) && ("irVersion" in source || "slug" in source))
    return openMemory({ files: [jsonFile("source.json", source)] }, report);
  if (isObject(source) && typeof source.files === "object" && source.files !== null)
    return openMemory(source as unknown as MemorySource, report, options);
  throw new UsageError("A source is a path, a list of paths, { files }, an Aeon document or an IR.");
}

/** Compiles without writing anything. A skill's faults come back as diagnostics; only a wrong call throws. */
export async function compile<Name extends string>(
  source: Source,
  options: CompileOptions & SpelledTargets<Name>,
): Promise<CompileResult> {
  const targets = await resolveTargets(options?.target ?? []);
  checkOptions(targets, options ?? {});
  return compileInMemory((report) => find(source, options, report), await readerFor(options), targets, options);
}

export async function inspect(
  source: Source,
  options: SourceOptions & { strict?: boolean } = {},
): Promise<InspectResult> {
  const diagnostics: Diagnostic[] = [];
  const report: Report = (found) => diagnostics.push(found);
  const skills: Skill[] = [];
  const read = await readerFor(options);
  for await (const { skill } of readEach((await find(source, options, report)).skills, read, report))
    skills.push(skill);
  return { ok: passes(diagnostics, options.strict), skills, diagnostics };
}
