// Skills from a folder, memory, an archive, npm, git or a published index.

import { resolve } from "node:path";
import * as carry from "../compiler/carry/restore.ts";
import { skillIn } from "../compiler/find/find.ts";
import { memoryFolder } from "../compiler/find/folder.ts";
import type { ReadOptions } from "../compiler/read.ts";
import { manifestOf } from "../compiler/read-each.ts";
import * as references from "../compiler/references/index.ts";
import { targetOf } from "../compiler/targets.ts";
import { format as aeon } from "../formats/aeon/index.ts";
import { format as agentium } from "../formats/agentium/index.ts";
import { format as ir } from "../formats/ir/index.ts";
import { format as openapi } from "../formats/openapi/index.ts";
import * as commands from "../formats/skill-md/commands/index.ts";
import * as runtime from "../formats/skill-md/dialects/graphorin-runtime.ts";
import { format as skillMd } from "../formats/skill-md/index.ts";
import type { FetchOptions } from "../io/fetch/context.ts";
import { npmSpec, parseGit, parseSource, type SourceSpec } from "../io/fetch/spec.ts";
import { checkTools, type PackageTool } from "../io/modules/tools.ts";
import { openSkills, type SourceOptions } from "../io/open.ts";
import { attempt, type Diagnostic, listOf, type Report, UsageError } from "../model/diagnostics.ts";
import { memoryFile } from "../model/files.ts";
import { isObject } from "../model/json.ts";
import { apiChoiceOf, OPTION_GROUPS, type Options } from "../model/options.ts";
import { printYaml } from "../model/text/yaml.ts";
import { failTyped, throwErrors, typed } from "./errors.ts";
import { unknownOptions } from "./options.ts";
import { apartFromPlugins } from "./plugins.ts";
import { type EntryOptions, RegisteredSkill } from "./registered.ts";
import { checkTrustLevel, type TrustLevel } from "./trust.ts";
import type { SkillContent } from "./types.ts";

type Data = string | Uint8Array;

/** The text of a SKILL.md, or its three parts. */
export type InlineSkill = ({ skillMd: string } | { name: string; description: string; body?: string }) & {
  resources?: Record<string, Data> | readonly { path: string; content: Data }[];
  /** As a skill.json module would export them. */
  tools?: readonly PackageTool[];
};

interface SourceTrust {
  /** The caller's word on this source. `trusted` also waives the signature. */
  trustLevel?: TrustLevel;
  /** Accepts a skill that no trusted key has signed. It stays untrusted. */
  allowUnsigned?: boolean;
}

/** Text is read as the command line reads it. */
export type SkillSourceChoice =
  | string
  | (SourceTrust &
      (
        | { kind: "folder"; path: string }
        | { kind: "inline"; skill: InlineSkill }
        | { kind: "archive"; path: string }
        | { kind: "archive"; url: string }
        | { kind: "npm-package"; packageName: string; version?: string; subdir?: string }
        | { kind: "git-repo"; url: string; ref?: string; subdir?: string }
        | { kind: "index"; url: string; skill?: string; version?: string }
      ));

export interface ReadingOptions
  extends Pick<ReadOptions, "conflictPolicy" | "runtimeVersion">,
    Pick<SourceOptions, "from" | "verifyKey">,
    Options<"api"> {
  /** Without it, an unknown option is a warning of the process. */
  onDiagnostic?: Report;
}

/**
 * If a repository is out of reach, a branch or tag that the cache holds loads as it was last fetched, with a
 * `cached-ref-used` warning. A refused login, or a ref that is gone, is an error.
 */
export interface LoadOptions extends ReadingOptions, FetchOptions, SourceTrust {}

const LOAD_OPTIONS = [
  ...[OPTION_GROUPS.choosing, OPTION_GROUPS.reading, OPTION_GROUPS.api, OPTION_GROUPS.fetching].flatMap(Object.keys),
  ...["defaultRef", "trustLevel", "onDiagnostic", "throwOnSourceError"],
];

/** The registry is synchronous, so it cannot wait for a reader to load. */
const toolkit = { "skill-md": skillMd, aeon, agentium, openapi, ir, carry, commands, references, runtime };

export function entryOptionsOf(options: ReadingOptions, trustLevel?: TrustLevel): EntryOptions {
  const { from, refRoot, conflictPolicy, runtimeVersion, onDiagnostic } = options;
  checkTrustLevel(trustLevel);
  const target = from === undefined ? undefined : targetOf(from);
  return {
    toolkit,
    apart: apartFromPlugins(),
    from: target,
    conflictPolicy,
    runtimeVersion,
    trustLevel,
    onDiagnostic,
    refRoot,
    ...apiChoiceOf(options),
  };
}

/** The one skill in a source. Throws a typed error if it cannot be had, or if the source holds several. */
export async function loadSkillFromSource(source: SkillSourceChoice, options: LoadOptions = {}): Promise<SkillContent> {
  const skills = await loadSkills([source], { ...options, throwOnSourceError: true });
  if (skills.length === 1) return skills[0] as SkillContent;
  const message = `The source holds ${skills.length} skills: ${listOf(skills.map(({ name }) => name))}.`;
  const hint = "Name one by its folder or with ?subdir=, or take them all with loadSkills.";
  return failTyped("several-skills", message, { hint });
}

/** Every skill in the sources, which are fetched at once. What fails is skipped, with a warning unless `onDiagnostic` takes it. */
export async function loadSkills(
  sources: readonly SkillSourceChoice[],
  options: LoadOptions & { throwOnSourceError?: boolean } = {},
): Promise<SkillContent[]> {
  const { onDiagnostic } = options;
  for (const found of unknownOptions(options, LOAD_OPTIONS, "the loader", !!onDiagnostic)) onDiagnostic?.(found);
  const results = await Promise.all(
    [sources].flat().map(async (source) => {
      const found: Diagnostic[] = [];
      const report: Report = (each) => found.push(each);
      const entries = (await attempt("", report, () => entriesIn(source, options, report))) ?? [];
      return { found: [...found, ...entries.flatMap(({ diagnostics }) => diagnostics)], entries };
    }),
  );
  const diagnostics = results.flatMap(({ found }) => found);
  if (options.throwOnSourceError) throwErrors(diagnostics);
  diagnostics.forEach(onDiagnostic ?? warnOfError);
  return results.flatMap(({ entries }) => entries.map(({ content }) => content));
}

function warnOfError({ severity, code, message, file }: Diagnostic): void {
  if (severity === "error") process.emitWarning(`A skill was skipped. ${file ? `${file}: ` : ""}${message}`, { code });
  else if (code === "cached-ref-used") process.emitWarning(message, { code });
}

async function entriesIn(choice: SkillSourceChoice, options: LoadOptions, report: Report): Promise<RegisteredSkill[]> {
  const stated: SourceTrust = typeof choice === "string" ? {} : (choice ?? {});
  const { trustLevel = options.trustLevel, allowUnsigned = options.allowUnsigned } = stated;
  const reading = entryOptionsOf(options, trustLevel);
  if (typeof choice !== "string" && choice?.kind === "inline") return [inlineEntry(choice.skill, reading)];

  const spec = specOf(choice);
  checkTrustLevel(trustLevel, spec.kind !== "path");
  const mayBeUnsigned = allowUnsigned || trustLevel === "trusted";
  // With `runModules`, a fetched skill gets a folder on disk. Nothing is run.
  const opening = { ...options, allowUnsigned: mayBeUnsigned, isForUse: true, skillsOnly: true, runModules: true };
  const entries: RegisteredSkill[] = [];
  for (const { untrusted, ...skill } of await openSkills([spec], opening, report)) {
    await attempt(manifestOf(skill), report, () => {
      const { isForeign = false, source, pin } = skill.origin;
      checkTrustLevel(trustLevel, isForeign);
      const signatureRequired = !mayBeUnsigned && (isForeign || [options.verifyKey ?? []].flat().length > 0);
      const dir = isForeign ? (skill.realPath as string) : resolve(skill.location);
      const place = isForeign ? { scope: "remote", root: dir, pin } : { scope: "workspace", root: resolve(source) };
      entries.push(new RegisteredSkill(skill, { ...place, source, dir }, { ...reading, signatureRequired }));
    });
  }
  return entries;
}

export function inlineEntry(skill: InlineSkill, options = entryOptionsOf({})): RegisteredSkill {
  return typed("SKILL.md", () => {
    const manifest = memoryFile("SKILL.md", textOf(skill));
    const { resources = [], tools } = skill;
    const files = Array.isArray(resources)
      ? resources.map(({ path, content }) => memoryFile(path, content))
      : Object.entries(resources).map(([path, content]) => memoryFile(path, content as Data));
    const source = skillIn(memoryFolder([manifest, ...files], "", "skill"), { name: "SKILL.md", format: "skill-md" });
    const origin = { scope: "inline", source: "inline", root: "", dir: "" };
    return new RegisteredSkill(source, origin, { ...options, inlineTools: tools && checked(tools) });
  });
}

function checked(tools: unknown): PackageTool[] {
  if (!Array.isArray(tools)) throw new UsageError("An inline skill's `tools` is a list.");
  try {
    checkTools(tools);
    return [...tools];
  } catch (error) {
    throw new UsageError(`An inline skill's \`tools\` cannot be taken: ${(error as Error).message}.`);
  }
}

function textOf(skill: InlineSkill): string {
  const given: Record<string, unknown> = isObject(skill) ? skill : {};
  const { skillMd: text, name, description, body = "", resources, tools, ...others } = given;
  if (typeof text === "string") return text;
  // A copy of a loaded skill has more, such as its restrictions, and those must not be dropped.
  if (typeof name === "string" && Object.keys(others).length === 0)
    return `---\n${printYaml({ name, description: description ?? "" })}---\n${body}`;
  const hint = "Pass what loadSkillFromSource gave, or `{skillMd}`, or `{name, description, body}`.";
  throw new UsageError("This is not a skill.", hint);
}

function needed(value: string, field: string): string {
  if (typeof value === "string" && value !== "") return value;
  throw new UsageError(`This kind of source needs a \`${field}\`, as text.`);
}

function specOf(choice: Exclude<SkillSourceChoice, { kind: "inline" }>): SourceSpec {
  if (typeof choice === "string") return parseSource(choice);
  switch (choice?.kind) {
    case "folder":
      return { kind: "path", path: needed(choice.path, "path") };
    case "archive":
      return "url" in choice ? parseSource(choice.url) : { kind: "path", path: needed(choice.path, "path") };
    case "npm-package":
      return npmSpec(choice.packageName, choice.version, choice.subdir);
    case "git-repo":
      return parseGit(needed(choice.url, "url"), choice);
    case "index": {
      const spec = parseSource(choice.url);
      return spec.kind === "index"
        ? { ...spec, skill: choice.skill ?? spec.skill, version: choice.version ?? spec.version }
        : spec;
    }
    default:
      throw new UsageError(
        "A source is text, or has the kind folder, inline, archive, npm-package, git-repo or index.",
      );
  }
}
