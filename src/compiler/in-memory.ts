// The pipeline with its results kept in memory, for a program that calls it.

import { attempt, type Diagnostic, passes, type Report } from "../model/diagnostics.ts";
import { memoryFile, type SkillFile } from "../model/files.ts";
import type { Options } from "../model/options.ts";
import type { CompiledSubagent, Opened, PartFate } from "../model/package.ts";
import { joinPath } from "../model/paths.ts";
import type { Target } from "../model/target.ts";
import { Batch, type BatchOptions, checkOptions, compileEach, type Destination, planFor, type Sink } from "./batch.ts";
import type { BundledSkill } from "./bundle/plugin.ts";
import { openFolder } from "./find/choose.ts";
import { memoryFolder } from "./find/folder.ts";
import type { OfferOptions } from "./find/offer.ts";
import type { Reader } from "./read-each.ts";
import { hasApiToChooseFrom, withServerAsked } from "./settings/asked.ts";

/** Files by their paths. `name` stands for the folder that holds them. */
export interface MemorySource {
  files: Record<string, string | Uint8Array> | readonly SkillFile[];
  name?: string;
}

export interface CompileResult {
  ok: boolean;
  skills: BundledSkill[];
  /** All that is no skill or command, with its fate in each target. */
  parts: PartFate[];
  /** Every file, at the path that it would have in an output folder. */
  files: SkillFile[];
  diagnostics: Diagnostic[];
}

export async function openMemory(
  { files, name = "" }: MemorySource,
  report: Report,
  options: OfferOptions & Options<"serverUrl"> = {},
): Promise<Opened> {
  const open = (): Promise<Opened> => {
    const list: readonly SkillFile[] = Array.isArray(files)
      ? files
      : Object.entries(files).map(([path, data]) => memoryFile(path, data));
    return openFolder(memoryFolder(list, name), options, report);
  };
  const opened = await attempt(name, report, open);
  if (!opened || !hasApiToChooseFrom(opened.skills, options, report)) return { skills: [], packages: [] };
  return { ...opened, skills: withServerAsked(opened.skills, options) };
}

export async function compileInMemory(
  open: (report: Report) => Promise<Opened> | Opened,
  read: Reader,
  targets: readonly Target[],
  options: BatchOptions & { strict?: boolean },
): Promise<CompileResult> {
  checkOptions(targets, options);
  const diagnostics: Diagnostic[] = [];
  const report: Report = (found) => diagnostics.push(found);
  const made = new Collector();
  const parts = await compileEach(await open(report), read, new Batch(planFor(targets), options, made, read), report);
  return { ok: passes(diagnostics, options.strict), skills: made.skills, parts, files: made.files, diagnostics };
}

/** Keeps what a batch makes. */
export class Collector implements Sink {
  readonly #skills = new Map<string, BundledSkill>();
  /** Those, and a bundle's own files, in the order in which they came. */
  readonly #folders = new Map<string, SkillFile[]>();

  putSkill({ folder }: Destination, compiled: BundledSkill): void {
    this.#skills.set(folder, compiled);
    this.#folders.set(folder, compiled.files);
  }

  putFiles({ folder }: Destination, files: SkillFile[]): void {
    this.#folders.set(folder, files);
  }

  putSubagent({ folder }: Destination, { files }: CompiledSubagent): void {
    this.#folders.set(folder, [...(this.#folders.get(folder) ?? []), ...files]);
  }

  withdraw({ folder }: Destination): void {
    if (this.#skills.delete(folder)) this.#folders.delete(folder);
  }

  get skills(): BundledSkill[] {
    return [...this.#skills.values()];
  }

  /** Every file, at the path that it would have in an output folder. */
  get files(): SkillFile[] {
    return [...this.#folders].flatMap(([folder, files]) =>
      files.map((file) => ({ ...file, path: joinPath(folder, file.path) })),
    );
  }
}
