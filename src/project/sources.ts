// The skills that a project's authors wrote, apart from what panskill put beside them.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { withoutBuilds } from "../compiler/read-each.ts";
import { targets } from "../compiler/targets.ts";
import { IgnoreRules } from "../io/disk/ignored.ts";
import { surroundingsOf } from "../io/disk/local.ts";
import { isWithin, realPathOf } from "../io/disk/paths.ts";
import type { Fetched } from "../io/fetch/context.ts";
import { isPath, isShortName, kindOfPath } from "../io/kinds.ts";
import { type OpenOptions, openSources, type SourceOptions } from "../io/open.ts";
import { type Diagnostic, diagnostic, hasErrors, type Report, UsageError } from "../model/diagnostics.ts";
import { OUTPUT_RECORD } from "../model/files.ts";
import type { SkillSource } from "../model/format.ts";
import { defined } from "../model/json.ts";
import { apiChoiceOf } from "../model/options.ts";
import type { Opened } from "../model/package.ts";
import type { Project } from "./config.ts";
import { foldersOf } from "./plan/routes.ts";

/** Where runtimes look in a project. A visible folder such as `skills` is the author's own. */
export const RUNTIME_FOLDERS = [...new Set(targets.flatMap((target) => foldersOf(target, "project")))].filter(
  (folder) => folder.startsWith("."),
);

export const outFolder = ({ config }: Project, target: string): string => `${config.out ?? "dist"}/${target}`;

/** Folders that hold output and no source, so that a source such as `.` does not take its own output in. */
export function outputFolders(project: Project): string[] {
  const sources = project.sources.map((folder) => resolve(folder));
  const built = [...targets, ...project.targets].map(({ name }) => outFolder(project, name));
  return [...RUNTIME_FOLDERS, ...built].filter(
    (folder) => !sources.some((source) => isWithin(resolve(folder), source)),
  );
}

/** What `build` or `install` wrote is theirs to keep up, so no author works on it. */
export const isAuthored = ({ writtenBy }: SkillSource): boolean => writtenBy === undefined || writtenBy === "convert";

/** What `check` and `migrate` work on. Output counts where its folder is named, or where it is all there is. */
export function openAuthored(
  paths: readonly string[],
  options: SourceOptions,
  report: Report,
): Promise<Opened<Fetched>> {
  const isNamed = ({ writtenBy, origin }: SkillSource): boolean =>
    writtenBy !== undefined && !origin?.path?.includes("/");
  const select: OpenOptions["select"] = async (found, { parts }) => {
    const authored = new Set(await withoutBuilds(found.filter(isAuthored)));
    return {
      skills: found.filter((each) => authored.size === 0 || authored.has(each) || isNamed(each)),
      parts: parts.filter(({ source }) => isAuthored(source) || isNamed(source)),
    };
  };
  return openSources(paths, { all: true, ...defined(options), serverUrl: undefined, select }, report);
}

/** From the project's root. A source folder may be empty, but it must exist. */
export async function openProject(project: Project, options: SourceOptions, report: Report): Promise<Opened<Fetched>> {
  const present = project.sources.filter((folder) => existsSync(folder));
  for (const folder of project.sources.filter((each) => !present.includes(each))) {
    // What is fetched needs a pin and a signer, which only the lock file keeps.
    const other = isPath(folder) ? "" : " Skills from elsewhere come with `panskill add`.";
    const hint = `Make the folder, or change \`source\`.${other}`;
    report(diagnostic("io-error", `The source ${folder} does not exist.`, { ...project.locate("source"), hint }));
  }
  const select: OpenOptions["select"] = async (found, { parts }) => ({
    skills: await withoutBuilds(found.filter(isAuthored)),
    parts: parts.filter(({ source }) => isAuthored(source)),
  });
  const { plugin, skill, exclude, all = true } = project.config;
  const apis = Object.entries(project.config.apis ?? {});
  const opening = {
    ...{ plugin, skill, exclude, all, ...defined(options), avoid: outputFolders(project), select },
    // A project's server is not asked for any one skill.
    serverUrl: undefined,
    config: apis.length > 0 ? surroundingsOf(".").config : undefined,
  };
  const documents = new Set(documentsOf(project).filter((path) => existsSync(path)));
  const told: Diagnostic[] = [];
  const opened = await openSources(
    [...present, ...documents],
    opening,
    (found) => found.code === "no-skills" || told.push(found),
  );
  for (const found of told) report(found);

  const isWhole = !(opening.plugin ?? opening.skill ?? opening.exclude ?? apiChoiceOf(options)) && !hasErrors(told);
  for (const [name, { source }] of apis) {
    const isThere = documents.has(source.replaceAll("\\", "/"));
    if (isThere && (!isWhole || opened.skills.some(({ choice }) => choice?.name === name))) continue;
    const message = `The source of "${name}", ${source}, ${isThere ? "is no OpenAPI document" : "does not exist"}.`;
    report(diagnostic("io-error", message, project.locate("apis", name, "source")));
  }
  return opened;
}

/** The documents that the config's `apis` names. */
export const documentsOf = ({ config }: Project): string[] =>
  Object.values(config.apis ?? {}).map(({ source }) => source.replaceAll("\\", "/"));

/** A note for each of these output folders that git ignores. */
export function ignoredFolders(directories: readonly string[]): Diagnostic[] {
  const rules = new IgnoreRules(realPathOf(resolve()));
  const hint = "To share it, take it out of .gitignore. Otherwise each clone must run `panskill build`.";
  return directories
    .filter((directory) => rules.ignores(join(realPathOf(resolve(directory)), OUTPUT_RECORD)))
    .map((file) => diagnostic("output-ignored", `Git ignores ${file}, so a clone will not have it.`, { file, hint }));
}

export function requireEditable(paths: readonly string[], editor: string): void {
  const short = paths.find(isShortName);
  if (short) throw new UsageError(`${short} does not exist here, and ${editor} changes only files on this machine.`);
  if (paths.some((path) => !isPath(path) || kindOfPath(path) !== "plain"))
    throw new UsageError(`${editor} changes files in place, which an address, an archive or an index has not.`);
}
