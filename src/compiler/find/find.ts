// Which folders are skills.

import { diagnosticsOf, fail, type Report, unlessFaulty } from "../../model/diagnostics.ts";
import { CARRY_FILE, CONFIG_FILE, type SkillFile } from "../../model/files.ts";
import { type ConfigFile, MANIFESTS, type Outside, type SkillSource } from "../../model/format.ts";
import type { Options } from "../../model/options.ts";
import { commandOf, type OutputRecord, parseRecord } from "../../model/output-record.ts";
import { joinPath } from "../../model/paths.ts";
import type { FormatId } from "../../model/target.ts";
import { documentOf } from "../../model/text/document.ts";
import { kebabCase } from "../../model/text/names.ts";
import { formatOfContent } from "./detect.ts";
import { checkDepth, type Folder } from "./folder.ts";
import { outsideOf } from "./outside.ts";
import { failOnSecret, isOutside, skillFilesIn } from "./skill-files.ts";

export type FindOptions = Options<"nested">;

interface Watcher {
  /** Sees each folder that is searched, with the names in it. */
  onFolder?(folder: Folder, names: string[], isSkill: boolean): void;
}

/** What the folders above a skill say of it. */
export interface Surroundings {
  config?: ConfigFile;
  /** The nearest record of output, and the way from its folder to here. */
  output?: { units: OutputRecord; path: string };
}

export interface Manifest {
  name: string;
  format: FormatId;
}

/** The manifest among a folder's file names. `skill.md` counts too, as it does on macOS and Windows. */
export function manifestAmong(names: readonly string[]): Manifest | undefined {
  for (const [wanted, format] of MANIFESTS) {
    if (names.includes(wanted)) return { name: wanted, format };
    const name = format === "skill-md" && names.find((found) => found.toLowerCase() === "skill.md");
    if (name) return { name, format };
  }
  return undefined;
}

/** A repository may describe its API at the top, or itself in a `skill.json` of another kind, and keep its skills below. */
export function ownsFolder(folder: Folder, manifest: Manifest | undefined): boolean {
  if (manifest?.format !== "agentium") return manifest !== undefined && manifest.format !== "openapi";
  const file = folder.file(manifest.name);
  return !file || /"(main|irVersion|slug)"\s*:/.test(unlessFaulty(() => documentOf(file, "").text) ?? "");
}

export function findSkills(
  root: Folder,
  report: Report,
  { nested, onFolder }: FindOptions & Watcher = {},
  above: Surroundings = {},
): SkillSource[] {
  const found: SkillSource[] = [];
  const seen = new Set<string>();

  function search(folder: Folder, depth: number, outer: Surroundings): void {
    const identity = folder.realPath ?? folder.location;
    if (seen.has(identity)) return;
    seen.add(identity);
    checkDepth(depth);

    const { files, folders } = folder.list();
    const manifest = manifestAmong(files);
    const around = surroundingsIn(folder, files, outer);
    const owns = ownsFolder(folder, manifest);
    onFolder?.(folder, [...files, ...folders.map(({ name }) => name)], owns);
    if (manifest && owns) guarded(folder, () => found.push(skillIn(folder, manifest, around)));
    if (owns && !nested) return;

    const before = found.length;
    for (const child of folders.filter(({ name }) => name !== "node_modules"))
      guarded(child, () => search(child, depth + 1, surroundingsBelow(around, child.name)));
    if (!manifest || owns) return;
    const api = skillIn(folder, manifest, around);
    if (found.length === before) found.push(api);
    else if (api.format === "openapi" && isCompiledApi(api)) found.splice(before, nested ? 0 : Infinity, api);
  }

  function guarded(folder: Folder, step: () => void): void {
    try {
      step();
    } catch (error) {
      diagnosticsOf(error, folder.location).forEach(report);
    }
  }

  guarded(root, () => search(root, 0, above));
  return found;
}

export const surroundingsBelow = ({ config, output }: Surroundings, child: string): Surroundings => ({
  config,
  output: output && { ...output, path: joinPath(output.path, child) },
});

export function surroundingsIn(
  folder: Folder,
  files: readonly string[],
  { config, output }: Surroundings,
): Surroundings {
  const record = folder.record?.();
  const units = record && parseRecord(new TextDecoder().decode(record.content.bytes()));
  return {
    config: files.includes(CONFIG_FILE) ? configIn(folder) : config,
    output: units ? { units, path: "" } : output,
  };
}

export function configIn(folder: Folder): ConfigFile | undefined {
  const file = folder.file(CONFIG_FILE);
  return file && { location: folder.location, file };
}

/** A document that panskill wrote from a skill owns that skill's files, a nested SKILL.md among them. */
const isCompiledApi = (api: SkillSource): boolean =>
  api.file(CARRY_FILE) !== undefined || documentOf(api.manifest, api.location).text.includes('"x-skill"');

export function skillIn(
  folder: Folder,
  { name, format }: Manifest,
  { config, output }: Surroundings = {},
): SkillSource {
  const unit = output?.units.get(output.path);
  const manifest = folder.file(name);
  return {
    location: folder.location,
    folderName: folder.name,
    realPath: folder.realPath,
    format,
    manifest:
      // A manifest that is a link to another skill's would make a second skill of that name.
      (!isOutside(manifest?.linksTo) && manifest) ||
      fail("path-escape", `${name} is a link that dangles or leaves the skill, or is no regular file.`, {
        file: joinPath(folder.location, name),
        hint: "Link the skill's whole folder, or copy the file into it.",
      }),
    config,
    writtenBy: unit && commandOf(unit.group),
    allFiles: () => folder.files(() => {}),
    ...skillFilesIn(folder, name),
    outside: outsideIn(folder, name),
  };
}

export const outsideIn = (folder: Pick<Folder, "bounds">, manifest = "SKILL.md"): Outside =>
  outsideOf(folder, manifest, neighbourIn);

function neighbourIn(folder: Folder): SkillSource | undefined {
  return unlessFaulty(() => {
    const manifest = manifestAmong(folder.list().files);
    const source = manifest && skillIn(folder, manifest);
    return source && (ownsFolder(folder, manifest) || isCompiledApi(source)) ? source : undefined;
  });
}

/** A file that is named directly is known by its content. Under a manifest's name, it brings its folder along. */
export function skillInFile(folder: Folder, name: string, around?: Surroundings): SkillSource {
  const byName = manifestAmong([name]);
  const lone = skillIn(folder, { name, format: "ir" }, around);
  const format = formatOfContent(lone.manifest, folder.location, byName?.format);
  const source = { ...lone, format };
  if (byName && (format !== "openapi" || isCompiledApi(source))) return source;
  if (format !== "openapi") failOnSecret(source.manifest, folder.location);
  return alone(source);
}

function alone(source: SkillSource): SkillSource {
  const files = (): SkillFile[] => [source.manifest];
  return { ...source, folderName: undefined, realPath: undefined, files, allFiles: files };
}

/** A command or another part, which is known by its place, and so is not read yet. */
export function loneFileIn(folder: Folder, name: string, around: Surroundings = {}): SkillSource {
  const source = alone(skillIn(folder, { name, format: name.endsWith(".json") ? "ir" : "skill-md" }, around));
  const unit = around.output?.units.get(joinPath(around.output.path, name));
  return unit ? { ...source, writtenBy: commandOf(unit.group) } : source;
}

/** A project may commit its build. Output is passed over where the skill that it was made from is found too. */
export function withoutOwnOutput<T>(found: readonly T[], describe: (each: T) => [SkillSource, name: string]): T[] {
  const described = found.map((each) => [each, ...describe(each)] as const);
  const authored = new Set(described.flatMap(([, { writtenBy }, name]) => (writtenBy ? [] : kebabCase(name))));
  // A merged document has a name of its own.
  const hasSource = ({ writtenBy, format }: SkillSource, name: string): boolean =>
    authored.has(kebabCase(name)) || (writtenBy === "build" && format === "openapi" && authored.size > 0);
  return described.flatMap(([each, source, name]) => (source.writtenBy && hasSource(source, name) ? [] : [each]));
}
