// The search of a source. A plain folder of skills needs no more code than this.

import type { Diagnostic, Report } from "../../model/diagnostics.ts";
import type { SkillSource } from "../../model/format.ts";
import { firstStep, joinPath } from "../../model/paths.ts";
import { refuseSubmodule } from "../../model/unfetched.ts";
import { kindByCarryFile } from "./compiled-subagent.ts";
import { findSkills, skillInFile } from "./find.ts";
import type { Folder } from "./folder.ts";
import { glanceAt } from "./glance.ts";
import { kindOfFile } from "./kinds.ts";
import { dialectAbove, MANIFEST_PATHS } from "./manifests.ts";
import { adopted, isEmpty, type Offer, offerOf, pathIn, type Search } from "./offer.ts";
import { manifestOf } from "./places.ts";
import { Tree, upFrom } from "./tree.ts";

const PLUGIN_SIGNS = new Set(MANIFEST_PATHS.map(firstStep));
const PART_SIGN = /^(skills|commands?|agents?|prompts|rules|hooks|\.[\w-]+|\.mcp\.json|.+\.panskill)$/;
const IN_SHELF = /[\\/](commands?|agents?|prompts|rules)([\\/]|$)/;

export async function findOffer(search: Search): Promise<Offer> {
  const { root, above, skillsOnly, isLocked } = search;
  const marked: string[] = [];
  let mayHaveParts = search.listedAs !== undefined || search.lockedPlugin !== undefined;
  const faults: Diagnostic[] = [];
  const submodules: string[] = [];
  function onFolder(folder: Folder, names: string[], isSkill: boolean): void {
    if (names.length === 0 && folder.isUnfetched?.()) submodules.push(folder.location);
    if (names.some((name) => PLUGIN_SIGNS.has(name))) marked.push(folder.location);
    if (folder !== root) return;
    mayHaveParts ||= isSkill
      ? names.includes("skills")
      : names.some((name) => PART_SIGN.test(name)) || IN_SHELF.test(`/${root.realPath ?? root.location}`);
  }
  const report: Report = (found) => faults.push(found);
  const nested = search.nested || isLocked;
  const skills = findSkills(root, report, { nested, onFolder }, above);

  // A plugin's skills may be named without the plugin.
  const mayBeInPlugin = !skillsOnly && /(^|[\\/])skills([\\/]|$)/.test(root.realPath ?? root.location);
  const dialect = mayBeInPlugin ? dialectAbove(new Tree(root)) : undefined;
  let offer = offerOf(skills.map((skill) => adopted(search, dialect ? { ...skill, dialect } : skill)));
  offer.faults = faults.map((fault) => ({ isOffered: true, diagnostics: [fault] }));
  if (skillsOnly) {
    const hasPlugins = marked.length > 0 || liesInPlugin(root);
    if (hasPlugins) offer = (await import("./plugin-above.ts")).withOwnPlugins(offer, search);
  } else if (marked.length > 0 || mayHaveParts)
    offer = (await import("./layout.ts")).withPackages(offer, marked, search);
  if (isEmpty(offer) && submodules[0] !== undefined) refuseSubmodule("The source", submodules[0]);
  offer.submodules = submodules;
  if (skillsOnly) return offer;
  if (!search.all && !isLocked) await passOverLoose(offer, root);
  return withGuardsAbove(offer, search);
}

async function withGuardsAbove(offer: Offer, search: Search, isFile = false): Promise<Offer> {
  if (!liesInPlugin(search.root, isFile)) return offer;
  return (await import("./plugin-above.ts")).withPluginAbove(offer, search);
}

/** It asks for single paths, since a folder above may hold thousands of skills that are each named. */
function liesInPlugin(root: Folder, isFile = false): boolean {
  const { top, path } = root.bounds();
  const isMarked = (folder: string): boolean =>
    MANIFEST_PATHS.some((name) => top.locate(joinPath(folder, name)) !== "missing");
  return upFrom(path)
    .slice(isFile ? 0 : 1)
    .some(isMarked);
}

/** Where no manifest decides, the skills' places and headers do. */
async function passOverLoose(offer: Offer, root: Folder): Promise<void> {
  const { skills, packages, passedOver, faults } = offer;
  const isOffered = (skill: SkillSource): boolean => !passedOver.has(manifestOf(skill));
  const isNamed = ({ location, folderName }: SkillSource): boolean => location === root.location && !!folderName;
  const loose = skills.filter((skill) => !skill.memberOf && isOffered(skill) && !isNamed(skill));
  for (const skill of loose) if (glanceAt(skill).isInternal) passedOver.set(manifestOf(skill), "internal");
  const isDeep = ({ location }: SkillSource): boolean => pathIn(root, location).includes("/");
  if (loose.some(isDeep) || faults.length + packages.length > 0)
    (await import("./originals.ts")).preferOriginals(offer, root);
}

/** A file that is named directly: a skill, a command, or a part of its own. */
export const offerOfFile = async (search: Search, name: string): Promise<Offer> =>
  withGuardsAbove(await loneOffer(search, name), search, true);

async function loneOffer(search: Search, name: string): Promise<Offer> {
  const { root, above, skillsOnly } = search;
  const file = skillsOnly ? undefined : root.file(name);
  const found = file && (kindOfFile(root.realPath ?? root.location, file) ?? kindByCarryFile(root, name));
  if (found && found.kind !== "command") return (await import("./layout.ts")).offerOfPart(search, name, found);
  return offerOf([
    adopted(search, {
      ...skillInFile(root, name, above),
      ...(found && { command: found.command, dialect: found.dialect }),
    }),
  ]);
}
