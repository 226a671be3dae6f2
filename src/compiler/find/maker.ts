// From the paths that a package offers to its sources.

import { sha256 } from "#sha256";
import { type Diagnostic, diagnosticsOf, fail } from "../../model/diagnostics.ts";
import { byPath, jsonFile } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import { omit } from "../../model/json.ts";
import { baseOf, commandOf, type OutputRecord } from "../../model/output-record.ts";
import type { Package, Part, Plugin } from "../../model/package.ts";
import { baseName, folderOf, joinPath, pathFrom } from "../../model/paths.ts";
import { withCommandAliases } from "./aliases.ts";
import type { Item } from "./contents.ts";
import {
  loneFileIn,
  type Manifest,
  manifestAmong,
  type Surroundings,
  skillIn,
  surroundingsBelow,
  surroundingsIn,
} from "./find.ts";
import type { Folder } from "./folder.ts";
import { textOf } from "./glance.ts";
import { dialectOfEnding } from "./kinds.ts";
import type { FoundPlugin } from "./manifests.ts";
import { adopted, type Search } from "./offer.ts";
import type { Placed } from "./plugins.ts";
import { skillFilesIn } from "./skill-files.ts";
import { type Tree, upFrom } from "./tree.ts";

export class Maker {
  readonly #tree: Tree;
  readonly #search: Search;
  readonly #written = new Map<OutputRecord, Map<string, string>>();
  readonly #surroundings = new Map<string, Surroundings>();

  constructor(tree: Tree, search: Search) {
    this.#tree = tree;
    this.#search = search;
  }

  /** The skills are the package's members only if it is a plugin. */
  packageOf({ root, items, plugin: found }: Placed): {
    package?: Package;
    skills: SkillSource[];
    faults: Diagnostic[];
  } {
    const folder = this.#tree.folderAt(root) as Folder;
    const { location, realPath } = folder;
    const plugin = found && pluginOf(found);
    const [members, parts]: [SkillSource[], Part[]] = [[], []];
    // A plugin is often a whole repository, with its tests and its demos. Each skill answers for its own files.
    const isSpare = (path: string): boolean => !parts.some(({ source }) => textOf(source).includes(path));
    const { files, file } = skillFilesIn(folder, plugin?.manifestPath ?? "SKILL.md", { isSpare });
    const plain: Package = { location, realPath, plugin, members, parts, writtenBy: this.#writerOf(root), files, file };
    const made = this.#search.adopt?.(plain, folder) ?? plain;

    const [skills, faults]: [SkillSource[], Diagnostic[]] = [[], []];
    for (const item of items) {
      const { kind, dialect = "claude", inline } = item;
      const path = pathFrom(root, item.path);
      try {
        const own = this.#sourceOf(item, plugin !== undefined);
        if (!own) continue;
        const source = plugin && made.writtenBy ? { ...own, writtenBy: made.writtenBy } : own;
        if (kind !== "skill" && kind !== "command")
          parts.push({ kind, path, key: inline?.key, place: inline?.statement?.place, dialect, source });
        else
          skills.push(
            plugin
              ? {
                  ...source,
                  memberOf: { package: made, path: placeInside(path, kind) },
                }
              : source,
          );
      } catch (error) {
        faults.push(...diagnosticsOf(error, joinPath(location, path)));
        // Its hooks may guard a plugin's skills.
        if (kind === "hook" && plugin) return { skills: [], faults };
      }
    }
    parts.sort(byPath);
    if (plugin) members.push(...withCommandAliases(skills));
    return { package: made, skills: plugin ? members : skills, faults };
  }

  #sourceOf({ kind, path: typed, dialect, command, inline }: Item, isInPlugin: boolean): SkillSource | undefined {
    const tree = this.#tree;
    const entry = inline?.statement && "marketplace" in inline.statement ? inline.statement : undefined;
    if (entry) {
      const file = entry.place().file as string;
      const manifest = jsonFile(baseName(file), entry.value);
      const lone = {
        location: folderOf(file),
        format: "ir" as const,
        manifest,
        files: () => [manifest],
        file: () => undefined,
      };
      return adopted(this.#search, { ...lone, dialect });
    }
    const { path, folder } =
      tree.itemAt(kind === "command" && isInPlugin ? this.#promptBehind(typed) : typed) ??
      fail("path-escape", `${baseName(typed)} is a link that dangles or leaves the repository.`, {
        file: joinPath(tree.folderAt(folderOf(typed))?.location ?? "", baseName(typed)),
      });
    if (folder) {
      const manifest = manifestAmong(folder.list().files) as Manifest;
      return adopted(this.#search, { ...skillIn(folder, manifest, this.#around(path)), dialect });
    }
    const around = this.#around(folderOf(path));
    if (!isInPlugin && this.#isByProduct(path, around)) return undefined;
    const source = loneFileIn(tree.folderAt(folderOf(path)) as Folder, baseName(path), around);
    const ofName = kind === "command" ? dialectOfEnding(path) : undefined;
    return adopted(this.#search, { ...source, dialect: ofName ?? dialect, command });
  }

  /** Copilot CLI calls a command by its file's whole name, so a plugin may have a prompt file twice. */
  #promptBehind(path: string): string {
    const prompt = path.replace(/(^|\/)commands\/([^/]+)\.md$/, "$1prompts/$2.prompt.md");
    const twin = prompt === path ? undefined : this.#tree.fileAt(prompt);
    const [a, b] = [twin, twin && this.#tree.fileAt(path)].map((file) => file && sha256(file.content.chunks()));
    return a !== undefined && a === b ? prompt : path;
  }

  /** A file that came along with a subagent which panskill wrote. */
  #isByProduct(path: string, { output }: Surroundings): boolean {
    const inRecord = output && joinPath(output.path, baseName(path));
    if (!output || inRecord === undefined || output.units.has(inRecord)) return false;
    return [...output.units].some(([unit, { files, loose }]) => loose && files.has(pathFrom(folderOf(unit), inRecord)));
  }

  #writerOf(top: string): Package["writtenBy"] {
    const { output } = this.#around(top);
    if (!output?.path) return undefined;
    if (!this.#written.has(output.units)) this.#written.set(output.units, groupsByFolder(output.units));
    const group = this.#written.get(output.units)?.get(output.path);
    return group === undefined ? undefined : commandOf(group);
  }

  #around(path: string): Surroundings {
    const known = this.#surroundings.get(path);
    if (known) return known;
    const tree = this.#tree;
    const folder = tree.folderAt(path) as Folder;
    const isFirst = path === tree.home || path === "";
    const outer = isFirst ? (this.#search.above ?? {}) : surroundingsBelow(this.#around(folderOf(path)), folder.name);
    const around = surroundingsIn(folder, folder.list().files, outer);
    this.#surroundings.set(path, around);
    return around;
  }
}

/** Each folder that holds a file of the record, with the group that wrote it. */
function groupsByFolder(units: OutputRecord): Map<string, string> {
  const groups = new Map<string, string>();
  for (const [path, unit] of units)
    for (const file of unit.files.keys())
      for (const folder of upFrom(folderOf(joinPath(baseOf(path, unit), file)))) groups.set(folder, unit.group);
  return groups;
}

/** What a manifest takes from beside the plugin gets the usual place inside it. */
const placeInside = (path: string, kind: "skill" | "command"): string =>
  path.startsWith("../") ? `${kind}s/${baseName(path)}` : path;

function pluginOf({ name, dialect, root, manifest, entry }: FoundPlugin): Plugin {
  return {
    name,
    dialect,
    manifestPath: manifest && pathFrom(root, manifest.path),
    manifest: { ...omit(entry?.value ?? {}, ["source", "strict", "category", "tags"]), ...manifest?.value, name },
    listing:
      entry && !entry.isRecalled
        ? { marketplace: omit(entry.marketplace.value, ["plugins"]), entry: entry.value }
        : undefined,
  };
}
