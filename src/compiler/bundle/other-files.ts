// Which of a plugin's files travel with it, beside its skills.

import { diagnostic, listOf, type Report } from "../../model/diagnostics.ts";
import { CARRY_FILE, CONFIG_FILE, SIGNATURE_FILE, type SkillFile } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import { OMS_FILE } from "../../model/oms.ts";
import type { Package } from "../../model/package.ts";
import { baseName, folderOf, joinPath } from "../../model/paths.ts";
import { isSkillMd } from "../references/texts.ts";
import { PLUGIN_CARRY_FILE, PLUGIN_SIGNATURE } from "./plugin.ts";
import type { Client } from "./plugin-folder.ts";

/** Clients prefer these to the manifests that are written. One with a `$schema` makes Codex cut each skill short. */
const RIVAL_MANIFESTS = ["plugin.json", ".plugin/plugin.json", "marketplace.json", ".plugin/marketplace.json"];

/** `init` writes it beside the config. */
const EDITOR_SCHEMA = "panskill.schema.json";

/** One person's settings and notes, which a client keeps out of git by that person's own ignore file. */
const PERSONAL = /(^|\/)(\.claude\/settings\.local\.json|CLAUDE\.local\.md|\.claude\/[^/]+\.local\.md)$/;

const manifestsOf = (clients: readonly Client[]): string[] =>
  clients.flatMap(({ manifest, marketplace }) => (marketplace ? [manifest, marketplace] : manifest));

/** What describes or signs the source, and is made anew. */
export function packagingTest(clients: readonly Client[]): (path: string) => boolean {
  const paths = new Set([
    ...manifestsOf(clients),
    ...RIVAL_MANIFESTS,
    PLUGIN_CARRY_FILE,
    PLUGIN_SIGNATURE,
    OMS_FILE,
    CONFIG_FILE,
    EDITOR_SCHEMA,
  ]);
  return (path) => paths.has(path) || baseName(path) === SIGNATURE_FILE;
}

export function isBelow(path: string, folders: ReadonlySet<string>): boolean {
  for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder)) if (folders.has(folder)) return true;
  return false;
}

/** Without any skill's folder, offered or not, and without the plugins and marketplaces that lie inside it. */
export function otherFilesOf(plugin: Package, clients: readonly Client[], report: Report): SkillFile[] {
  const isPackaging = packagingTest(clients);
  const all = plugin.files(report);
  const owned = foldersOfOthers(plugin, all, clients);
  // A hook or a server may start a skill's script, which must stay at its path whatever becomes of that skill.
  const started = textOfStarters(plugin);
  for (const folder of owned) if (started.includes(`/${folder}/`)) owned.delete(folder);
  const parts = new Set(plugin.parts.map(({ path }) => path));
  const twins = new Set(plugin.members.map(twinOf));
  const isMadeAnew = (path: string): boolean =>
    isPackaging(path) || isSkillMd(path) || isCarryFile(path) || twins.has(path);
  const files = all.filter(({ path }) => !isMadeAnew(path) && (parts.has(path) || !isBelow(path, owned)));
  if (all.some(({ path }) => path === OMS_FILE)) {
    const message = `${OMS_FILE} signs the source's files, and a plugin's manifest is written anew, so it is left out.`;
    report(diagnostic("signature-dropped", message, { file: joinPath(plugin.location, OMS_FILE), path: "files" }));
  }
  const personal = files.flatMap(({ path }) => (PERSONAL.test(path) ? path : []));
  if (personal.length > 0)
    report(diagnostic("left-out", `Left out, as one person's own: ${listOf(personal)}.`, { file: plugin.location }));
  return files.filter(({ path }) => !personal.includes(path));
}

/** The folders in a plugin that are a skill, another plugin or a marketplace. */
export function foldersOfOthers(
  { members }: Package,
  files: readonly SkillFile[],
  clients: readonly Client[],
): Set<string> {
  const marks = manifestsOf(clients).map((path) => `/${path}`);
  const found = files.flatMap(({ path }) => {
    const mark = marks.find((each) => path.endsWith(each));
    return mark ? path.slice(0, -mark.length) : isSkillMd(path) ? folderOf(path) : [];
  });
  const offered = members.flatMap(({ memberOf, folderName }) => (memberOf && folderName ? memberOf.path : []));
  return new Set([...found, ...offered]);
}

/** Where a command that is a prompt file lies a second time, under the ending that tells a reader so. */
export const twinOf = ({ manifest, memberOf }: SkillSource): string | undefined =>
  manifest.path.endsWith(".prompt.md") && memberOf && !memberOf.path.endsWith(".prompt.md")
    ? `prompts/${baseName(memberOf.path).replace(/\.md$/, ".prompt.md")}`
    : undefined;

/** A stranger's would pass for the user's own in the output. */
export const isCarryFile = (path: string): boolean => path.endsWith(CARRY_FILE);

/** What its hooks and servers say. */
export const textOfStarters = ({ parts }: Package): string =>
  parts
    .filter(({ kind }) => kind === "hook" || kind === "mcp")
    .map(({ source }) => new TextDecoder().decode(source.manifest.content.bytes()))
    .join("\n");

/** Whether the client acts on a file at this path of a plugin without being told to. */
export const loadsByItself = ({ loads }: Client, path: string): boolean =>
  loads.some((pattern) => {
    const [start = "", end] = pattern.toLowerCase().split("*");
    const lower = path.toLowerCase();
    return end === undefined ? lower === start : lower.startsWith(start) && lower.endsWith(end);
  });
