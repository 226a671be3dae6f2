// Writes a config for the working folder, from what is there.

import { existsSync, mkdirSync } from "node:fs";
import { builtInName } from "../compiler/dialects.ts";
import { DEFAULT_TARGETS } from "../compiler/targets.ts";
import { findLocalSkills } from "../io/disk/local.ts";
import { replaceFile } from "../io/output/write-file.ts";
import { commaSeparated, resolveTargets } from "../io/targets.ts";
import { type Diagnostic, diagnostic, type Report, SkillError } from "../model/diagnostics.ts";
import { CONFIG_FILE } from "../model/files.ts";
import type { SkillSource } from "../model/format.ts";
import { baseName } from "../model/paths.ts";
import { printYaml } from "../model/text/yaml.ts";
import { DEFAULT_SOURCE } from "./config.ts";
import { configJsonSchema } from "./config-schema.ts";
import { withoutCopies } from "./init-copies.ts";
import { partFolders, pluginsAtTop, type SourceFolder } from "./init-parts.ts";
import { detectTargets } from "./init-targets.ts";
import { planFolders } from "./plan/routes.ts";
import { ignoredFolders, RUNTIME_FOLDERS } from "./sources.ts";

const SCHEMA_FILE = "panskill.schema.json";

export interface InitOptions {
  /** Targets, apart by commas, in place of those that are found. */
  to?: string;
  force?: boolean;
}

export interface InitResult {
  sources: SourceFolder[];
  targets: string[];
  /** In a plugin's repository: the folder of the output. */
  out?: string;
  diagnostics: Diagnostic[];
}

export async function init({ to, force }: InitOptions): Promise<InitResult> {
  if (!force && existsSync(CONFIG_FILE)) {
    const hint = "Edit it, or write it anew with --force.";
    throw new SkillError(diagnostic("already-exists", `${CONFIG_FILE} exists already.`, { file: CONFIG_FILE, hint }));
  }
  const diagnostics: Diagnostic[] = [];
  const plugins = await pluginsAtTop();
  const named = to === undefined ? undefined : commaSeparated(to).map((choice) => builtInName(choice) ?? choice);
  const report: Report = (each) => diagnostics.push(each);
  const sources = plugins ? [plugins] : await detectSources(report);
  const chosen = named ?? (plugins ? ["plugin"] : await detectTargets(sources, report));
  const targets = chosen.length > 0 ? [...new Set(chosen)] : DEFAULT_TARGETS;
  const folders = planFolders(await resolveTargets(targets), "project").map(({ folder }) => folder);
  // Users install a plugin from its repository, so its output must be one that git keeps.
  const out = plugins && (ignoredFolders(["dist/plugin"]).length > 0 ? "ports" : "dist");
  if (sources.length === 0) {
    mkdirSync(DEFAULT_SOURCE, { recursive: true });
    sources.push({ folder: DEFAULT_SOURCE, skills: [], packages: [] });
  }
  replaceFile(SCHEMA_FILE, `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
  replaceFile(
    CONFIG_FILE,
    configText(
      sources.map(({ folder }) => folder),
      targets,
      out,
    ),
  );
  return { sources, targets, out, diagnostics: [...diagnostics, ...ignoredFolders(folders)] };
}

const pluginKeys = (out: string): string => `
# Only what the manifests offer: no drafts, translations or test data.
all: false

# ${out}/plugin gets a marketplace that each client can install. Commit it.
out: ${out}
`;

const configText = (
  sources: string[],
  targets: string[],
  out?: string,
): string => `# yaml-language-server: $schema=./${SCHEMA_FILE}
configVersion: 1

# Where you write skills, commands and subagents.
${printYaml({ source: sources.length === 1 ? sources[0] : sources })}${out ? pluginKeys(out) : ""}
# What \`panskill build\` writes for. \`panskill targets\` lists the choices.
${printYaml({ targets })}
# A skill can opt out of a target, or have other frontmatter there.
# skills:
#   my-skill:
#     ${targets[0]}: { description: A description for this runtime alone. }

# The severity of a rule of \`panskill check\`: off, info, warning or error.
# rules:
#   dead-link: error
`;

/** Folders whose skills are someone else's, or only for show. */
const ASIDE = /(^|\/)(tests?|fixtures|__\w+__|examples?|vendor|dist|build|out|\.[^/]+)\//;

/** Searches the working folder. `skills` and the runtimes' own folders come first; the rest counts only without them. */
async function detectSources(report: Report): Promise<SourceFolder[]> {
  const usual = [DEFAULT_SOURCE, ...RUNTIME_FOLDERS]
    .map((folder) => ({ folder, skills: writtenByHand(folder), packages: [] }))
    .filter(({ skills }) => skills.length > 0)
    .sort(
      (a, b) =>
        Number(b.folder === DEFAULT_SOURCE) - Number(a.folder === DEFAULT_SOURCE) || b.skills.length - a.skills.length,
    );
  const hasOwnFolder = usual[0]?.folder === DEFAULT_SOURCE;
  const ofSkills = hasOwnFolder ? usual : [...elsewhere(), ...usual];
  // A source gives all that lies in it.
  const ofParts = (await partFolders()).filter(
    (part) => !ofSkills.some(({ folder }) => [".", part.folder].includes(folder)),
  );
  return withoutCopies([...ofSkills, ...ofParts], report);
}

function writtenByHand(folder: string): SkillSource[] {
  if (!existsSync(folder)) return [];
  return findLocalSkills(folder, () => {}).filter(({ writtenBy }) => !writtenBy);
}

/** The top folders that hold skills. A project that is one skill, or has its skills at the top, is its own source. */
function elsewhere(): SourceFolder[] {
  const found = findLocalSkills(".", () => {}).filter(
    ({ location, format }) => format !== "openapi" && !ASIDE.test(location.slice(0, -baseName(location).length)),
  );
  const topOf = ({ location }: SkillSource): string =>
    location.includes("/") ? (location.split("/")[0] as string) : ".";
  const tops = new Set(found.map(topOf));
  if (tops.has(".")) return [{ folder: ".", skills: found, packages: [] }];
  return Array.from(tops, (folder) => ({
    folder,
    skills: found.filter((skill) => topOf(skill) === folder),
    packages: [],
  }));
}
