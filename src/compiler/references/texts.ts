// The quick search that spares most skills any work on references.

import { asciiOf, isLargerThan, type SkillFile } from "../../model/files.ts";
import type { LoadedSkill, SkillSource } from "../../model/format.ts";
import { LIMITS } from "../../model/limits.ts";
import { baseName } from "../../model/paths.ts";
import type { Skill } from "../../model/schema.ts";
import { dialects, hasCallKey } from "../dialects.ts";
import { isMarkdown } from "./links.ts";

/** Stands for the manifest's body where texts go by their paths. */
export const BODY = "";

// Each pattern starts with its rarest character and looks behind from there, which is several times as fast.
/** `/name` or `/plugin:name`. A single word is also a folder or a route, so it must stand where a call would. */
export const SLASHED =
  /\/(?<![^ \t\n`("'*]\/)(?:[a-z\d]\w*[:-][\w:-]*\w|(?<=(?:^|`|\b(?:[Rr]un|[Uu]se|[Ii]nvoke|[Cc]all|[Tt]ype) )\/)[a-z]\w*)(?![\w/:=-]|\.\w)/gm;
/** `plugin:name`, from its colon on. */
export const QUALIFIED = /:(?=[a-z])(?<=(?<![^ \t\n`("'*])([a-z][\w-]{0,64}):)[\w-]+(?![\w/:=-]|\.\w)/g;

/** Codex's `$name`. */
export const DOLLARED = /\$(?<![^ \t\n`("'*]\$)[a-z][\w:-]*\w(?![\w/:=-]|\.\w)/g;

/** A nested skill may be renamed, so a link to it does not hold by itself. */
export const NESTED_LINK = /SKILL\.md[)#]/;

const mayLeave = (text: string): boolean =>
  ["../", "_PLUGIN_ROOT", "{extensionPath}"].some((mark) => text.includes(mark));

export const isScript = (path: string): boolean => /\.(sh|bash|zsh|ps1|py|[cm]?[jt]s|rb|pl)$/.test(path);

/** Elsewhere a `$name` is a variable or an argument. */
export const callsWithDollar = ({ source }: Skill): boolean =>
  dialects.some(({ name, call }) => name === source.dialect && call?.startsWith("$"));

export const hasAliasedSubagents = ({ memberOf }: SkillSource): boolean =>
  memberOf?.package.parts.some(({ source }) => source.alias !== undefined) === true;

export const isSkillMd = (path: string): boolean => baseName(path).toLowerCase() === "skill.md";

/** Nothing for a file that is too large, or is no UTF-8. It travels as it is. */
export function textOf({ content }: SkillFile): string | undefined {
  try {
    return isLargerThan(content, LIMITS.manifestBytes) ? undefined : content.text();
  } catch (error) {
    if (error instanceof TypeError) return undefined;
    throw error;
  }
}

/** The body, the Markdown files and the scripts that may lead out of the skill, by their paths. */
export function referringTexts(
  { skill, resources, source }: LoadedSkill,
  { withoutCalls = false } = {},
): Map<string, string> {
  const hasNested = resources.some(({ path }) => isSkillMd(path));
  const hasAliases = hasAliasedSubagents(source);
  const hasDollars = callsWithDollar(skill);
  const mayCall = (text: string): boolean =>
    hasAliases ||
    [SLASHED, QUALIFIED].some((call) => text.search(call) !== -1) ||
    hasCallKey(text, skill.source.dialect) ||
    (hasDollars && text.search(DOLLARED) !== -1);
  const refers = (text: string): boolean =>
    mayLeave(text) || (hasNested && NESTED_LINK.test(text)) || (!withoutCalls && mayCall(text));
  const texts = new Map(refers(skill.body) ? [[BODY, skill.body]] : []);
  for (const file of resources) {
    const { path, content } = file;
    if (!(isMarkdown(path) || isScript(path)) || isLargerThan(content, LIMITS.manifestBytes)) continue;
    const ascii = [...asciiOf(content)].join("");
    const text =
      (isScript(path) ? ascii.includes("../".repeat(path.split("/").length)) : refers(ascii)) && textOf(file);
    if (text) texts.set(path, text);
  }
  return texts;
}
