// One skill's files to its IR: the format's reader, then the carry file.

import { withMisspelledRestrictions } from "../formats/skill-md/decode.ts";
import { isApi } from "../model/api.ts";
import { diagnostic, fail, type Report, SkillError } from "../model/diagnostics.ts";
import { fieldsOf, withFileList } from "../model/fields.ts";
import { CARRY_FILE, SIGNATURE_FILE } from "../model/files.ts";
import type { Dialect, Format, LoadedSkill, ReadContext, SkillSource } from "../model/format.ts";
import { defined, unlessEmpty } from "../model/json.ts";
import { withoutLogins } from "../model/logins.ts";
import { isOmsSignature } from "../model/oms.ts";
import { type ApiChoice, apiChoiceOf } from "../model/options.ts";
import { confine, joinPath } from "../model/paths.ts";
import type { Skill } from "../model/schema.ts";
import { PLAIN_TEXT, syntaxOf } from "../model/syntax.ts";
import type { Target } from "../model/target.ts";
import type { Alone } from "./carry/restore.ts";
import { dialectOf, dialects, ignoredGrants, sharedFolderOf, targetOfLocation } from "./dialects.ts";
import { dialectOfEnding, kindOfFile, skillNameOf } from "./find/kinds.ts";
import { type Part, partOf, type Toolkit, toolkitWith } from "./load.ts";
import type { Finding } from "./references/index.ts";
import { referringTexts } from "./references/texts.ts";
import { readSettings } from "./settings/own-settings.ts";

export interface ReadOptions extends Pick<ReadContext, "conflictPolicy">, Omit<ApiChoice, "serverUrl"> {
  /** The Graphorin version to hold against a skill's runtime range. */
  runtimeVersion?: string;
  /** The runtime that the skills were written for, where their folder and keys do not tell. */
  from?: Target;
  /** False for a source that is not the user's own: its carry file and its config then grant nothing. */
  trusted?: boolean;
}

interface Reading extends ReadOptions {
  /** Only the files that it needs are wanted, so a text that may only call other skills is not searched. */
  withoutCalls?: boolean;
}

const hasCarry = (source: SkillSource): boolean =>
  source.folderName !== undefined && source.file(CARRY_FILE) !== undefined;

/** What the toolkit must hold to read a source. */
export const partsFor = (source: SkillSource): (Part | false)[] => [
  source.format,
  hasCarry(source) && "carry",
  source.command !== undefined && "commands",
];

/** Throws a SkillError if the skill is broken. */
export async function readSkill(found: SkillSource, options: Reading, report: Report): Promise<LoadedSkill> {
  const source = withKind(found);
  const toolkit = await toolkitWith(
    ...partsFor(source),
    options.runtimeVersion !== undefined && "runtime",
    apiChoiceOf(options) && "openapi",
  );
  const { loaded, finding } = readInside(toolkit, source, options, report);
  if (!finding) return loaded;
  const linked = partOf(await toolkitWith("references"), "references").withReferences(loaded, finding);
  await toolkitWith(...(linked.needs?.skills.flatMap((each) => partsFor(each.source)) ?? []));
  return linked;
}

/** Without the toolkit's `references` part, what lies outside the skill's folder is not looked at. */
export function readSkillWith(
  toolkit: Toolkit,
  source: SkillSource,
  options: ReadOptions,
  report: Report,
): LoadedSkill {
  const { loaded, finding } = readInside(toolkit, source, options, report);
  return finding && toolkit.references ? toolkit.references.withReferences(loaded, finding) : loaded;
}

/** The skill as its own folder has it, and what the search for references needs if there may be any. */
function readInside(
  toolkit: Toolkit,
  source: SkillSource,
  options: Reading,
  report: Report,
): { loaded: LoadedSkill; finding?: Finding } {
  const location = source.realPath ?? source.location;
  const { conflictPolicy, runtimeVersion } = options;
  const from = runtimeOf(source, options.from);
  const trusted = options.trusted !== false && (!source.untrusted || source.origin?.signer !== undefined);
  const carry = hasCarry(source) ? partOf(toolkit, "carry").readCarry(source) : undefined;
  const format =
    source.command === undefined ? partOf(toolkit, source.format) : commandReader(toolkit, source.command, from);
  const dialect = from && dialectOf(from);
  let loaded = readPlain(
    source,
    format,
    {
      report,
      dialect: carry?.target ?? dialect,
      describesItself: !carry && from?.header?.optional,
      conflictPolicy,
      carryVersion: carry?.carryVersion,
    },
    carry && CARRY_FILE,
  );
  const written = loaded.skill.name;
  if (carry) {
    // A restriction is read before the carry file, which may then not lift it, and after, since it may bring one.
    loaded = { ...loaded, skill: withMisspelledRestrictions(loaded.skill, loaded.locate, report) };
    const alone = format.hasFrontmatter
      ? readAlone(source, format, dialect)
      : { skill: loaded.skill, syntax: syntaxOf(loaded.skill) };
    loaded = partOf(toolkit, "carry").restore(loaded, alone, carry, trusted, report);
  }
  loaded = withChoice(toolkit, removeLogins(loaded, report), options);
  if (runtimeVersion !== undefined)
    partOf(toolkit, "runtime").checkRuntime(loaded, runtimeVersion, { conflictPolicy, report });
  const skill = withIgnoredGrants(withMisspelledRestrictions(loaded.skill, loaded.locate, report));
  // An alias outlasts a conversion, since the namesake may lie in the same output. A name that was edited there wins.
  const alias = source.alias ?? (skill.name === written ? undefined : carry?.alias);
  loaded = {
    ...loaded,
    skill: loaded.resources.length > 0 || skill.files ? withFileList(skill, loaded.resources) : skill,
    settings: readSettings({ ...loaded, skill }, trusted, alias),
    sharedFolder: from ? undefined : sharedFolderOf(location),
  };
  if (alias !== undefined && alias !== skill.name)
    loaded = { ...loaded, skill: { ...loaded.skill, name: alias }, ownName: skill.name };
  const [texts, record] = [referringTexts(loaded, options), carry?.references];
  if (texts.size === 0 && !record) return { loaded };
  const readNeighbour = (other: SkillSource): LoadedSkill | undefined =>
    partsFor(other).every((part) => !part || toolkit[part])
      ? readInside(toolkit, other, { from: options.from, trusted }, () => {}).loaded
      : undefined;
  return { loaded, finding: { texts, record, trusted, readNeighbour } };
}

/** What the config and the options make of an API. The options win, key by key. */
function withChoice(toolkit: Toolkit, loaded: LoadedSkill, options: ReadOptions): LoadedSkill {
  const [asked, configured] = [apiChoiceOf(options), loaded.source.choice];
  if (!(asked || configured) || !(isApi(loaded.skill) || loaded.source.format === "openapi")) return loaded;
  const locate = (key: string) => (!configured || key in (asked ?? {}) ? {} : configured.locate(key));
  const skill = partOf(toolkit, "openapi").choose?.(loaded.skill, { ...configured, ...asked }, locate);
  return { ...loaded, skill: skill ?? loaded.skill };
}

/** A lone file that nothing has classed may be a command, or no skill at all. */
export function withKind(source: SkillSource): SkillSource {
  const { format, folderName, command, location, manifest } = source;
  if (format !== "skill-md" || folderName !== undefined || command !== undefined) return source;
  const found = kindOfFile(location, manifest);
  if (!found && manifest.path.endsWith(".toml")) return { ...source, command: manifest.path.slice(0, -".toml".length) };
  if (!found) return source;
  if (found.kind === "command") return { ...source, command: found.command, dialect: source.dialect ?? found.dialect };
  const [what, hint] =
    found.kind === "agent"
      ? ["a subagent, whose limits a skill would not keep", "`panskill add` and `panskill build` install subagents."]
      : ["a rule that applies by itself, as no skill does", "To make it a skill, move it to <name>/SKILL.md."];
  return fail("not-a-skill", `${manifest.path} is ${what}.`, { file: joinPath(location, manifest.path), hint });
}

/** The runtime that a source was written for. A TOML command is Gemini CLI's, whatever else is said. */
export function runtimeOf(
  { command, dialect, manifest, realPath, location }: SkillSource,
  from?: Target,
): Target | undefined {
  const named = (name?: string) => (name === undefined ? undefined : dialects.find((each) => each.name === name));
  const ofEnding = command === undefined ? undefined : named(dialectOfEnding(manifest.path));
  return ofEnding ?? from ?? named(dialect) ?? targetOfLocation(realPath ?? location);
}

function commandReader(toolkit: Toolkit, command: string, runtime: Target | undefined): Format {
  const { readCommand } = partOf(toolkit, "commands");
  const read: Format["read"] = (source, context) =>
    readCommand(source, { name: skillNameOf(command), commands: runtime?.commands }, context);
  return { ...partOf(toolkit, "skill-md"), read };
}

/** The skill under the name that it has in its source. */
export const withoutAlias = ({ ownName, ...loaded }: LoadedSkill): LoadedSkill =>
  ownName === undefined ? loaded : { ...loaded, skill: { ...loaded.skill, name: ownName } };

/** The IR states what its runtime ignores only where that matters. */
function withIgnoredGrants(skill: Skill): Skill {
  if (skill.source.dialect === undefined) return skill;
  const ignores = unlessEmpty(ignoredGrants(skill.source, fieldsOf(skill)));
  return { ...skill, source: defined({ ...skill.source, ignores }) };
}

function removeLogins(loaded: LoadedSkill, report: Report): LoadedSkill {
  const fieldsByUrl = new Map<string, string>();
  const skill = withoutLogins(loaded.skill, (field, url) => fieldsByUrl.set(url, fieldsByUrl.get(url) ?? field));
  for (const [url, path] of fieldsByUrl) {
    // No excerpt, since the line may hold the password as a variable's default.
    const { file, line, column } = loaded.locate(path);
    const hint = "Take it out of the source, and declare a security scheme instead.";
    report(
      diagnostic("login-removed", `The URL ${url} held a login, which is left out.`, {
        file,
        line,
        column,
        path,
        hint,
      }),
    );
  }
  return fieldsByUrl.size === 0 ? loaded : { ...loaded, skill };
}

function readAlone(source: SkillSource, format: Format, dialect: Dialect | undefined): Alone {
  try {
    const skill = withCommonToolNames(format.read(source, { report() {}, dialect }).skill, dialect?.toolNames);
    return { skill, syntax: syntaxOf(skill) };
  } catch (error) {
    if (error instanceof SkillError) return { syntax: PLAIN_TEXT };
    throw error;
  }
}

/** What the files say by themselves, without a carry file. */
export function readPlain(source: SkillSource, format: Format, context: ReadContext, carryFile?: string): LoadedSkill {
  const { skill, consumed = [], borrowed = [], locate } = format.read(source, context);
  const taken = new Set([source.manifest.path, SIGNATURE_FILE, carryFile, ...consumed]);
  const files =
    source.folderName === undefined
      ? [...new Set(borrowed)].flatMap((path) => source.file(confine(path) ?? "") ?? [])
      : source.files(context.report);
  const signatures = files.filter((file) => isOmsSignature(file, files)).map((file) => ({ file }));
  for (const { file } of signatures) taken.add(file.path);
  const resources = files.filter(({ path }) => !taken.has(path));
  const loaded = { skill: withCommonToolNames(skill, context.dialect?.toolNames), resources, source, locate };
  return signatures.length > 0 ? { ...loaded, signatures } : loaded;
}

function withCommonToolNames(skill: Skill, names: Record<string, string> | undefined): Skill {
  if (!names || !skill.allowedTools) return skill;
  const common = new Map(Object.entries(names).map(([name, local]) => [local, name]));
  return { ...skill, allowedTools: skill.allowedTools.map((tool) => common.get(tool) ?? tool) };
}
