import { type BadLink, badLinks, linkCase, uncheckedMarkdown } from "../../compiler/lint/links.ts";
import type { Rule } from "../../compiler/lint/rule.ts";
import { pathsIn, RUNS_A_PATH } from "../../compiler/references/mentions.ts";
import { isWithin, leaves, resolve } from "../../compiler/references/paths.ts";
import { type Diagnostic, diagnostic, listOf, placeAt } from "../../model/diagnostics.ts";
import { baseName, folderOf } from "../../model/paths.ts";

const MOST_IN_A_SKILL = 500;

/** Each missing file is told once in a file. */
export const linkRules: Rule = async (linted, report) => {
  const groups = new Map<string, { first: BadLink; count: number }>();
  for (const link of await badLinks(linted, (error, file) => report(uncheckedMarkdown(error, file)))) {
    const key = `${link.in.path}\0${link.path}`;
    const group = groups.get(key) ?? { first: link, count: 0 };
    group.count++;
    groups.set(key, group);
  }
  for (const { first, count } of [...groups.values()].slice(0, MOST_IN_A_SKILL)) report(worded(first, count));
};

/** What the instructions refer to outside the skill, and the files of its own that they run. */
export const referenceRules: Rule = ({ skill, source, resources, references, needs, locate }, report) => {
  references?.broken.forEach(report);
  const paths = [source.manifest, ...resources].map(({ path }) => path);
  const has = (path: string): boolean => paths.some((each) => isWithin(each, path));
  const withInner = paths.some((path) => path.includes("/")) && RUNS_A_PATH.test(skill.body);
  const told = new Set<string>();
  for (const { start, was, form, named, root, isMeant } of pathsIn(skill.body, withInner)) {
    const path = resolve("", named);
    // Without a variable, a path may be the project's. It is the skill's if the skill has its folder.
    const isOwn = root ? root === "skill" : has(folderOf(path));
    if (!isMeant || !isOwn || form === "link" || leaves(path) || has(path) || told.has(path)) continue;
    const at = { ...locate("body", start, start + was.length), path: "body", subject: was };
    report(diagnostic("reference-broken", `${was} is no file of the skill.`, at));
    if (told.add(path).size === MOST_IN_A_SKILL) break;
  }
  if (!needs?.skills.length) return;
  const names = listOf(needs.skills.map(({ path }) => baseName(path)));
  report(diagnostic("needs-sibling", `The skill links to or calls ${names}.`, { ...locate("body"), path: "body" }));
};

function worded(link: BadLink, count: number): Diagnostic {
  const { in: file, start, end, url, path, fault } = link;
  const place = placeAt(file.file, file.text, start, end);
  if (fault === "case") return linkCase(link, place);
  const details = { ...place, path: "body", subject: path };
  const others = count > 1 ? ` So ${count > 2 ? "do" : "does"} ${count - 1} more to it.` : "";
  if (fault === "dead")
    return diagnostic("dead-link", `The link to ${url} leads to no file of the skill.${others}`, details);
  const hint = "It breaks on another machine. Link to the file by a relative path, or by a URL.";
  return diagnostic("link-leaves-skill", `The link to ${url} leaves the skill.${others}`, { ...details, hint });
}
