// A plugin for the client that it was written for: its own bytes at their own paths, wherever they work there.

import { CARRY_FILE, SIGNATURE_FILE, type SkillFile } from "../../model/files.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { isTextList, type JsonObject } from "../../model/json.ts";
import type { Package } from "../../model/package.ts";
import { baseName, confine, folderOf } from "../../model/paths.ts";
import { isSkillMd } from "../references/texts.ts";
import { targetNamed } from "../targets.ts";
import { partFate } from "./left-out.ts";
import { PART_KEYS } from "./manifests.ts";
import { compileMember, eachMember } from "./members.ts";
import { isBelow, isCarryFile, loadsByItself, packagingTest, twinOf } from "./other-files.ts";
import { type Member, SKILLS_FOLDER } from "./plugin.ts";
import { type Client, filesOf, type PluginFolder, type PluginSource, type Writing } from "./plugin-folder.ts";

/** Where each client looks for these by default. A file there that was not chosen would load all the same. */
const CHOSEN_ONLY = /^(commands|agents)\/.*\.(md|toml)$/;

/** A plugin whose manifest reaches out of its folder works only in its repository, so it is compiled for every client. */
export const isOwnClient = ({ plugin }: Package, { name, manifest }: Client): boolean =>
  plugin?.dialect === name &&
  (plugin.manifestPath ?? manifest) === manifest &&
  !PART_KEYS.flatMap((key) => plugin.manifest[key]).some(
    (path) => typeof path === "string" && confine(path) === undefined,
  );

export async function ownFolder(source: PluginSource, client: Client, writing: Writing): Promise<PluginFolder> {
  const { package: plugin, name } = source;
  const memberPaths = new Set(source.skills.map(pathOf));
  // A part may be a link that was checked out as a text, which no client follows.
  const parts = new Map(plugin.parts.flatMap(({ path, key, source }) => (key ? [] : [[path, source.manifest]])));
  const files = new Map<string, SkillFile>();
  for (const file of source.files) {
    const { path } = file;
    if (memberPaths.has(path) || isBelow(path, memberPaths)) continue;
    if (parts.has(path) || !CHOSEN_ONLY.test(path)) files.set(path, { ...(parts.get(path) ?? file), path });
  }
  const lands = (path: string): boolean => files.has(path) || memberPaths.has(path) || isBelow(path, memberPaths);

  const members = await eachMember(source, writing, async (loaded, report) => {
    const path = pathOf(loaded);
    const isLone = loaded.source.folderName === undefined;
    const home = isLone ? folderOf(path) : path;
    // Such as the files of a skill that the plugin does not offer.
    const missing = (loaded.needs?.files ?? [])
      .map((file) => ({ ...file, path: confine(file.path, home) ?? "" }))
      .filter(({ path }) => path === "" || !lands(path));
    const isWhole = missing.every(({ path }) => path !== "" && isInert(path, plugin, client));
    const keepsItsCalls = name === plugin.plugin?.name || !loaded.references;
    // Only a compiled skill has a carry file, in which another tool's signature can wait.
    const keepsItsSignatures = !(loaded.signatures && writing.options.signs);
    if (
      isWhole &&
      keepsItsCalls &&
      keepsItsSignatures &&
      worksAsItIs(loaded, client) &&
      !source.mustCompile?.has(loaded)
    ) {
      for (const file of missing) files.set(file.path, file);
      const twin = twinOf(loaded.source);
      if (twin) files.set(twin, { ...loaded.source.manifest, path: twin });
      return copyOf(loaded, home, isLone || path === "", writing);
    }
    const options = { ...writing.options, alone: true };
    const member = await compileMember(loaded, client, name, { ...writing, options, report });
    return isLone || path === "" ? member : { ...member, folder: path };
  });

  const fates = plugin.parts.map((part) => partFate(part, writing.target.name, "native"));
  const folder = { members, files: [...files.values()] };
  return { client, ...folder, keys: partKeysOf(plugin, folder), fates };
}

const pathOf = ({ source }: LoadedSkill): string => source.memberOf?.path ?? "";

/** The client would not take a file at this path for a skill or a part. */
function isInert(path: string, { plugin }: Package, client: Client): boolean {
  if (!isSkillMd(path)) return !loadsByItself(client, path) && !packagingTest([client])(path) && !isCarryFile(path);
  const shelves = [SKILLS_FOLDER, ...[plugin?.manifest.skills ?? []].flat().map((each) => confine(String(each)))];
  const isFound = [folderOf(path), folderOf(folderOf(path))].some((folder) => shelves.includes(folder));
  return !isFound && folderOf(path) !== "" && targetNamed(client.name).nestedSkills === undefined;
}

/** Settings and a carry file must be applied, and a grant that had no effect must get none. */
const worksAsItIs = ({ skill, source, settings }: LoadedSkill, client: Client): boolean =>
  settings === undefined &&
  (source.command === undefined ? source.format === "skill-md" : targetNamed(client.name).commands !== undefined) &&
  (source.folderName === undefined || source.file(CARRY_FILE) === undefined) &&
  (skill.source.ignores === undefined || skill.source.dialect === client.name);

function copyOf(loaded: LoadedSkill, folder: string, isLoose: boolean, { target }: Writing): Member {
  const { source, skill } = loaded;
  const files = isLoose
    ? [{ ...source.manifest, path: baseName(pathOf(loaded)) || source.manifest.path }]
    : source.files(() => {}).filter(({ path }) => path !== SIGNATURE_FILE);
  const compiled = { name: skill.name, folderName: skill.name, target: target.name, files, fates: [] };
  return { loaded, compiled, folder, ...(isLoose && { isLoose }) };
}

/** The source's own keys, with each path that leads to nothing taken out, and each skill named that they would miss. */
function partKeysOf({ plugin, parts }: Package, folder: Pick<PluginFolder, "members" | "files">): JsonObject {
  const keys = Object.fromEntries(Object.entries(plugin?.manifest ?? {}).filter(([key]) => PART_KEYS.includes(key)));
  const present = filesOf(folder).map(({ path }) => path);
  const isThere = (path: string): boolean =>
    path === "" || present.some((each) => each === path || each.startsWith(`${path}/`));
  const listed = (key: string): string[] | undefined => {
    const paths = [keys[key]].flat();
    return isTextList(paths) ? paths.map((path) => confine(path) ?? path) : undefined;
  };
  const list = (key: string, paths: string[]): void => {
    keys[key] = paths.map((path) => `./${path}`);
  };

  const [skills, commands, agents] = [listed("skills"), listed("commands"), listed("agents")];
  const homes = folder.members.flatMap((each) => (each.isLoose && each.folder !== "" ? [] : each.folder));
  const isFound = (home: string): boolean => [home, folderOf(home)].some((path) => skills?.includes(path));
  if (skills && !(skills.every(isThere) && homes.every((home) => isFound(home) || folderOf(home) === SKILLS_FOLDER)))
    list("skills", homes);
  if (commands && !commands.every(isThere)) list("commands", commands.filter(isThere));
  // Claude Code takes only files here, and fails to install a plugin that names a folder.
  if (agents && !agents.every((path) => present.includes(path)))
    list(
      "agents",
      parts.flatMap(({ kind, path }) => (kind === "agent" ? path : [])),
    );
  return keys;
}
