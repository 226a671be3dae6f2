// The files that travel with a skill: none may pass for the manifest, the carry file or a generated file.

import { format as skillMd } from "../../formats/skill-md/index.ts";
import { isPolicyFile, POLICY_FILE } from "../../formats/skill-md/policy-file.ts";
import { diagnostic, fail, SkillError } from "../../model/diagnostics.ts";
import { CARRY_FILE, type SkillFile } from "../../model/files.ts";
import { type LoadedSkill, MANIFESTS, type SkillSource } from "../../model/format.ts";
import { own } from "../../model/json.ts";
import { formatSize } from "../../model/limits.ts";
import { baseName, collisionKey, firstStep, folderOf, isPortableName, joinPath } from "../../model/paths.ts";
import type { Skill } from "../../model/schema.ts";
import type { Target } from "../../model/target.ts";
import { uniqueNames } from "../../model/text/names.ts";
import { readSkillWith } from "../read.ts";
import { withEveryRestriction } from "../settings/override.ts";
import { decide, type Lowering } from "./lowering.ts";

/** Where the model asks for each file, it should not be offered another runtime's settings. */
const travellingFiles = ({ loaded: { resources }, format }: Lowering): SkillFile[] =>
  format.servesFiles && resources.some(isPolicyFile) ? resources.filter((file) => !isPolicyFile(file)) : resources;

/** A `.js` or `.py` file elsewhere is mostly a sample to read. */
const isMeantToRun = ({ path, executable }: SkillFile): boolean => executable || /^scripts\/|\.(sh|ps1)$/.test(path);

/** A model that has the skill as an API has no folder and no shell. */
export function explainFiles(lowering: Lowering): void {
  const { format, loaded, sections } = lowering;
  const files = format.servesFiles ? travellingFiles(lowering) : [];
  // A skill with operations of its own has no `getResource`.
  const reading =
    files.length > 0 && !loaded.skill.operations && "Read a file of this skill by calling `getResource` with its path.";
  const running =
    files.some(isMeantToRun) &&
    "Its scripts cannot be run here: do a script's work yourself, or ask the user to run it.";
  const text = [reading, running].filter(Boolean).join(" ");
  if (text)
    sections.push({ text: `> ${reading ? text : text.replace("Its", "This skill's")}`, fields: [], first: true });
}

export function lowerFiles(lowering: Lowering, lowered: Skill): SkillFile[] {
  const { loaded, target, format, generated, report } = lowering;
  const { source } = loaded;
  const resources = travellingFiles(lowering);
  if (resources !== loaded.resources) decide(lowering, `files.${POLICY_FILE}`, "carried", "it is Codex's own");
  if (resources.length === 0) return generated;
  const rank = MANIFESTS.findIndex(([, id]) => id === target.format);
  const manifests = MANIFESTS.slice(0, rank + 1).map(([name]) => name);
  const reserved = new Set(
    [CARRY_FILE, ...manifests, ...(format.reserves?.(lowered, target, resources) ?? [])].map(collisionKey),
  );
  let unique: ((wanted: string) => string) | undefined;

  const placed = resources.map((file) => {
    const { path } = file;
    const top = firstStep(path);
    const isNested = top !== path && baseName(path).toLowerCase() === "skill.md";
    const isRefused = isNested
      ? nestedPathOf(file, loaded, target) !== path
      : target.nestedSkills === "refused" && path.endsWith(".claude-plugin/plugin.json");
    const wouldRunFree = isRefused && target.nestedSkills === "loaded";
    const at = { file: joinPath(source.location, path), path: "files" };
    if (isNested && target.nestedSkills === "loaded" && !wouldRunFree) {
      report(
        diagnostic("nested-skill", `${target.title} also loads ${path} as a skill of its own, unconverted.`, {
          ...at,
          hint: "Rename the file if it is only an example.",
        }),
      );
    }
    if (!isRefused && !reserved.has(collisionKey(top)) && !reserved.has(collisionKey(path))) return file;

    unique ??= uniqueNames(resources.map((each) => each.path));
    const renamed = unique(isRefused ? marked(path) : marked(top) + path.slice(top.length));
    const why = wouldRunFree
      ? `${target.title} would load ${path}, which is restricted or cannot be read`
      : isRefused
        ? `${target.title} refuses ${path} inside a skill`
        : `${target.title} needs the name ${top} for itself`;
    report(diagnostic("file-renamed", `${why}, so the file is written as ${renamed}.`, at));
    decide(lowering, `files.${path}`, "rewritten", `renamed to ${renamed}`);
    return { ...file, path: renamed };
  });

  const limit = target.limits?.skillBytes;
  const size = limit ? resources.reduce((total, { content }) => total + content.size, source.manifest.content.size) : 0;
  if (limit && size > limit) {
    fail(
      "target-limit",
      `${target.title} takes a skill of ${formatSize(limit)}, and this one has ${formatSize(size)}.`,
      { file: source.location },
    );
  }
  return generated.length === 0 ? placed : [...placed, ...generated];
}

const marked = (path: string): string => path.replace(/(\.[^./]*)?$/, ".source$1");

/** A restricted nested SKILL.md is renamed: loaded as a skill, it would be unconverted, and so free of its restriction. */
export const nestedPathOf = (file: SkillFile, loaded: LoadedSkill, target: Target): string =>
  target.nestedSkills === "refused" || (target.nestedSkills === "loaded" && isRestricted(file, loaded, target))
    ? marked(file.path)
    : file.path;

/** A nested skill that cannot be read may hide a restriction, so it counts as restricted. */
function isRestricted(file: SkillFile, { source, resources }: LoadedSkill, target: Target): boolean {
  const folder = folderOf(file.path);
  const nested: SkillSource = {
    location: joinPath(source.location, folder),
    folderName: baseName(folder),
    format: "skill-md",
    manifest: { ...file, path: baseName(file.path) },
    config: source.config,
    files: () => [],
    // A carry file would load zod, and holds no restriction that was being enforced.
    file: (path) => (path === CARRY_FILE ? undefined : resources.find((each) => each.path === joinPath(folder, path))),
  };
  try {
    const loaded = readSkillWith({ "skill-md": skillMd }, nested, {}, () => {});
    const { modelInvocable, deniedTools } = withEveryRestriction(loaded).skill;
    const optsOut = [target.name, target.readBy ?? []].flat().some((name) => own(loaded.settings, name) === false);
    return modelInvocable === false || !!deniedTools?.length || optsOut;
  } catch (error) {
    if (error instanceof SkillError) return true;
    throw error;
  }
}

const MOST_WARNINGS = 10;

/** Names that work on the author's system and fail on another. */
export function warnOfUnportableNames({ loaded: { resources, source }, report }: Lowering): void {
  if (resources.length === 0) return;
  const paths = new Map<string, string>();
  let warnings = 0;
  const warn = (path: string, message: string): void => {
    if (++warnings <= MOST_WARNINGS)
      report(diagnostic("file-unportable", message, { file: joinPath(source.location, path), hint: "Rename it." }));
  };
  for (const file of resources) {
    // Each folder above the file is looked at once.
    for (let { path } = file; path !== ""; path = folderOf(path)) {
      const key = collisionKey(path);
      const twin = paths.get(key);
      if (twin === path) break;
      if (twin !== undefined)
        warn(path, `${path} and ${twin} differ only in case or Unicode form, so macOS and Windows hold one of them.`);
      else if (!isPortableName(baseName(path))) warn(path, `Windows cannot hold a file called ${path}.`);
      paths.set(key, path);
    }
  }
}
