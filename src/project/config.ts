// Finds and reads panskill.config.yaml.

import { existsSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { BatchOptions } from "../compiler/batch.ts";
import { upFrom } from "../compiler/find/tree.ts";
import { nearestWith, toPosix } from "../io/disk/paths.ts";
import type { SourceOptions } from "../io/open.ts";
import { isTargetFile, resolveTargets } from "../io/targets.ts";
import { fail, type Place, UsageError } from "../model/diagnostics.ts";
import { CONFIG_FILE, memoryFile } from "../model/files.ts";
import { defined } from "../model/json.ts";
import { shapingOf } from "../model/options.ts";
import type { Target } from "../model/target.ts";
import { documentOf, withoutBom } from "../model/text/document.ts";
import { locatorFor } from "../model/text/locate.ts";
import { parseYaml } from "../model/text/yaml.ts";
import type { Config } from "./config-schema.ts";

export const DEFAULT_SOURCE = "skills";

export interface Project {
  /** The folder that holds the config. Paths in the config count from it. */
  root: string;
  config: Config;
  /** The source folders, from the root. */
  sources: string[];
  targets: Target[];
  from?: Target;
  /** Finds a key in the config. */
  locate(...path: string[]): Place;
  /** The keys of `rulesByPath` that match a file, or a folder above it. */
  globsOf?(file: string): string[];
}

/** The nearest folder, from `start` upwards, that holds a config. */
export const findRoot = (start = "."): string | undefined => nearestWith(start, CONFIG_FILE);

/** Throws a SkillError if the config is broken. */
export async function findProject(start = "."): Promise<Project | undefined> {
  const root = findRoot(start);
  return root === undefined ? undefined : readProject(root);
}

/** Makes the project's root the working folder, so that a command does the same from anywhere inside. */
export function enterProject(): void {
  const root = findRoot();
  if (root === undefined) throw new UsageError(`There is no ${CONFIG_FILE} here or above.`, "Run `panskill init`.");
  process.chdir(root);
}

/** The options of a run in a project: those that were given, over the config's. */
export const optionsIn = <T extends SourceOptions>(project: Project | undefined, given: T): T & BatchOptions => ({
  ...shapingOf(project?.config ?? {}),
  from: project?.from,
  ...defined(given),
});

export async function readProject(root: string): Promise<Project> {
  const path = join(root, CONFIG_FILE);
  const file = root === process.cwd() ? CONFIG_FILE : path;
  const document = { file, text: withoutBom(documentOf(memoryFile(file, readFileSync(path)), "").text) };
  const [{ ConfigSchema }, { validate }] = await Promise.all([
    import("./config-schema.ts"),
    import("../model/text/validate.ts"),
  ]);
  const config = validate(ConfigSchema, parseYaml(document) ?? {}, document);
  const locator = locatorFor(document);
  const locate = (...keys: string[]): Place => locator(keys);

  async function targetsAt(key: "targets" | "from"): Promise<Target[]> {
    const choices = [config[key] ?? []].flat().map((choice) => (isTargetFile(choice) ? resolve(root, choice) : choice));
    try {
      return await resolveTargets(choices);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return fail("invalid-field", error.message, { ...locate(key), path: key, hint: error.hint });
    }
  }

  const targets = await targetsAt("targets");
  for (const [skill, settings] of Object.entries(config.skills ?? {})) {
    const unknown = Object.keys(settings).find(
      (name) => !targets.some((target) => target.name === name || target.aliases?.includes(name)),
    );
    if (unknown === undefined) continue;
    fail("invalid-field", `"${skill}" has a setting for "${unknown}", which is not among the targets.`, {
      ...locate("skills", skill, unknown),
      path: `skills.${skill}.${unknown}`,
      expected: targets.map(({ name }) => name).join(", "),
    });
  }
  // A project may be all APIs.
  const usual = config.apis && !existsSync(join(root, DEFAULT_SOURCE)) ? [] : DEFAULT_SOURCE;
  const sources = [config.source ?? usual].flat().map((folder) => folder.replaceAll("\\", "/"));
  const globsOf = config.rulesByPath && (await matcherOf(Object.keys(config.rulesByPath), root));
  return { root, config, sources, targets, from: (await targetsAt("from"))[0], locate, globsOf };
}

async function matcherOf(globs: readonly string[], root: string): Promise<(file: string) => string[]> {
  const { patternsOf } = await import("../compiler/find/patterns.ts");
  const patterns = globs.map((glob) => patternsOf(glob.replaceAll("\\", "/")));
  return (file) => {
    const paths = upFrom(toPosix(relative(root, file)));
    return globs.filter((_, index) => patterns[index]?.some(({ matches }) => matches(paths)));
  };
}
