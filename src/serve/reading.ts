// From a source to the skill that is served. A working thread takes the same steps, and comes to the same skill.

import { apartFromPlugin } from "../compiler/bundle/plugin.ts";
import { type ReadOptions, readSkill } from "../compiler/read.ts";
import type { Diagnostic, Report } from "../model/diagnostics.ts";
import type { Content, SkillFile } from "../model/files.ts";
import type { LoadedSkill, SkillSource } from "../model/format.ts";
import { defined } from "../model/json.ts";
import type { Skill } from "../model/schema.ts";
import { shareable } from "./files.ts";

/** All that it takes to read a served skill again. */
export interface Recipe {
  source: SkillSource;
  options: ReadOptions;
  /** What its module said, under `runModules`. */
  tools?: Pick<Skill, "operations" | "schemas">;
  manualFolders: ReadonlySet<string>;
}

export const withTools = (loaded: LoadedSkill, tools: Recipe["tools"]): LoadedSkill =>
  tools ? { ...loaded, skill: defined({ ...loaded.skill, ...tools }) } : loaded;

export async function readAgain({ source, options, tools, manualFolders }: Recipe): Promise<LoadedSkill> {
  const ignore: Report = () => {};
  const loaded = await apartFromPlugin(await readSkill(source, options, ignore), new Set(), ignore);
  return shareable(withTools(loaded, tools), manualFolders, ignore).loaded;
}

const encoder = new TextEncoder();

/**
 * The source, which keeps its listing and each text that a reader takes from it. So its files can change, and it is
 * still the skill that was read. `texts` are those files, by their paths.
 */
export function remembering<T extends SkillSource>(source: T): { source: T; texts(): SkillFile[] } {
  const asked = new Map<string, SkillFile | undefined>();
  const read = new Map<string, string>();
  let listing: { files: SkillFile[]; found: Diagnostic[] } | undefined;

  function keeping(file: SkillFile): SkillFile {
    const { path, content: stored } = file;
    const bytes = (): Uint8Array => (read.has(path) ? encoder.encode(read.get(path)) : stored.bytes());
    const content: Content = {
      size: stored.size,
      bytes,
      chunks: () => (read.has(path) ? [bytes()] : stored.chunks()),
      text: () => read.get(path) ?? (read.set(path, stored.text()).get(path) as string),
    };
    return { ...file, content };
  }
  function file(path: string): SkillFile | undefined {
    if (!asked.has(path)) {
      const found = source.file(path);
      asked.set(path, found && keeping(found));
    }
    return asked.get(path);
  }
  function files(report: Report): SkillFile[] {
    const found: Diagnostic[] = [];
    listing ??= { files: source.files((each) => found.push(each)), found };
    listing.found.forEach(report);
    return listing.files.map((each) => (read.has(each.path) && asked.get(each.path)) || each);
  }

  const manifest = keeping(source.manifest);
  asked.set(manifest.path, manifest);
  return {
    source: { ...source, manifest, file, files },
    texts: () => [...read.keys()].flatMap((path) => asked.get(path) ?? []),
  };
}
