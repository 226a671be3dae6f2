// Where a skill's Markdown links lead.

import { type Diagnostic, diagnostic, type Place, type Report, SkillError } from "../../model/diagnostics.ts";
import type { SkillFile } from "../../model/files.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { collisionKey, confine, folderOf } from "../../model/paths.ts";
import { HAS_LINKS, isMarkdown, isTemplate, linksIn, pathOf, unescaped } from "../references/links.ts";
import type { RealLink } from "./real-links.ts";
import type { LintedSkill, TextFile } from "./rule.ts";

type Fault = "dead" | "absolute" | "case";

interface Verdict {
  /** The URL without its escapes, query and anchor. */
  path: string;
  fault: Fault;
  /** The link's path, as the file's name would have it. */
  spelled?: string;
}

type Link = RealLink & Verdict;

export interface BadLink extends Link {
  in: TextFile;
}

type Judge = (url: string) => Verdict | undefined;

const SKILL_FOLDER = /^(\$\{CLAUDE_SKILL_DIR\}|\{baseDir\})\//;

/** Gives a judge for the links of each of the files. `exists` may know of further ones. */
function judgesFor(
  files: readonly SkillFile[],
  exists?: (path: string) => unknown,
): (home: string, only?: Fault) => Judge {
  const entries = new Set([""]);
  for (const { path } of files) for (let each = path; !entries.has(each); each = folderOf(each)) entries.add(each);
  let byKey: Map<string, string> | undefined;

  const judge = (home: string, url: string): Verdict | undefined => {
    const path = pathOf(url.replace(SKILL_FOLDER, ""));
    if (path === undefined) return undefined;
    // The specification counts from the skill's folder, and Markdown from the file's.
    const readings = [confine(path, folderOf(home)), home.includes("/") ? confine(path) : undefined];
    if (readings.some((each) => each !== undefined && (entries.has(each) || exists?.(each)))) return undefined;
    const [meant] = readings;
    // A link that leads up is a reference, which compiling follows or tells of.
    if (meant === undefined) return /^([\\/]|[a-z]:)/i.test(path) ? { path, fault: "absolute" } : undefined;
    byKey ??= new Map(Array.from(entries, (entry) => [collisionKey(entry), entry]));
    const actual = byKey.get(collisionKey(meant))?.split("/");
    if (!actual) return { path, fault: "dead" };
    const names = new Map(actual.map((name) => [collisionKey(name), name]));
    return { path, fault: "case", spelled: path.replace(/[^/]+/g, (name) => names.get(collisionKey(name)) ?? name) };
  };
  return (home, only) => {
    const verdicts = new Map<string, Verdict | undefined>();
    return (url) => {
      if (!verdicts.has(url)) verdicts.set(url, judge(home, url));
      const verdict = verdicts.get(url);
      return only && verdict?.fault !== only ? undefined : verdict;
    };
  };
}

/** A search clears most links, so that only the block around a doubtful one is looked at. Throws a SkillError past a limit. */
async function badLinksIn(text: string, judge: Judge, from = 0): Promise<Link[]> {
  const doubtful: number[] = [];
  for (const { bracket, typed } of linksIn(text)) if (judge(unescaped(typed))) doubtful.push(bracket);
  if (doubtful.length === 0) return [];
  const { realLinksIn } = await import("./real-links.ts");
  return [...realLinksIn(text, doubtful, from)]
    .flatMap((link) => {
      const verdict = judge(link.url);
      return verdict ? { ...link, ...verdict } : [];
    })
    .sort((a, b) => a.start - b.start);
}

/** The frontmatter of another file than the manifest is data too. */
const HEAD = /^\uFEFF?(?:---[ \t]*\r?\n(?:[\s\S]*?\n)??---[ \t]*(?:\r?\n|$))?/;

/** `onLimit` gets what was thrown over a file that is past a limit. */
export async function badLinks(
  linted: LintedSkill,
  onLimit: (error: unknown, file: TextFile) => void,
  only?: Fault,
): Promise<BadLink[]> {
  const { source, files, texts, manifest, frontmatter } = linted;
  const linking = texts.filter(
    (file) =>
      (file === manifest ? frontmatter : isMarkdown(file.path) && !isTemplate(file.path)) && HAS_LINKS.test(file.text),
  );
  if (linking.length === 0) return [];
  const judgeOf = judgesFor(files, (path) => source.file(path));
  const found: BadLink[] = [];
  for (const file of linking) {
    const from = file === manifest ? frontmatter?.bodyStart : HEAD.exec(file.text)?.[0].length;
    try {
      for (const link of await badLinksIn(file.text, judgeOf(file.path, only), from)) found.push({ ...link, in: file });
    } catch (error) {
      onLimit(error, file);
    }
  }
  return found;
}

/** The one fault of links that a conversion tells of, since it shows only on another system. */
export async function reportLinkCase({ skill, resources, source, locate }: LoadedSkill, report: Report): Promise<void> {
  if (resources.length === 0 || !HAS_LINKS.test(skill.body)) return;
  const judge = judgesFor([source.manifest, ...resources])("", "case");
  const told = new Set<string>();
  try {
    for (const link of await badLinksIn(skill.body, judge)) {
      if (!told.has(link.path)) report(linkCase(link, locate("body", link.start, link.end)));
      told.add(link.path);
    }
  } catch (error) {
    // Markdown past the limits converts all the same. `check` tells of it.
    if (!(error instanceof SkillError)) throw error;
  }
}

export function linkCase({ url, path, spelled }: Link, place: Place): Diagnostic {
  const cause = path.normalize() === spelled?.normalize() ? "the Unicode form of an accent (NFC or NFD)" : "case";
  const details = { ...place, path: "body", subject: path, expected: spelled, actual: url };
  return diagnostic("link-case", `The link to ${url} fails on Linux, where ${cause} counts.`, details);
}

export function uncheckedMarkdown(error: unknown, { file }: TextFile): Diagnostic {
  if (!(error instanceof SkillError)) throw error;
  return diagnostic("markdown-unchecked", `${error.message} Its links were not checked.`, { file });
}
