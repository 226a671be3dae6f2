// `check --fix`: mends what has one right answer.

import { dirname } from "node:path";
import { type BadLink, badLinks } from "../../compiler/lint/links.ts";
import { mendedHead, withLineEnds } from "../../compiler/lint/mend.ts";
import { isSkillMd, type LintedSkill, type TextFile } from "../../compiler/lint/rule.ts";
import { format } from "../../formats/skill-md/index.ts";
import { readLeniently } from "../../formats/skill-md/lenient.ts";
import { POLICY_FILE } from "../../formats/skill-md/policy-file.ts";
import { hasSignatureFile, isInSignedFolder } from "../../io/disk/listing.ts";
import { rename, replaceFile } from "../../io/output/write-file.ts";
import type { Code } from "../../model/codes.ts";
import { diagnostic, type Report, unlessFaulty } from "../../model/diagnostics.ts";
import { changedFields, fieldsOf } from "../../model/fields.ts";
import { memoryFile } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import { joinPath } from "../../model/paths.ts";
import { documentOf, withoutBom } from "../../model/text/document.ts";
import { applyEdits, type Edit } from "../../model/text/edits.ts";

/** The rules that `--fix` mends, each with how. */
export const FIXES: Record<string, string> = {
  "header-repaired": "writes the frontmatter as it was read: valid YAML, with nothing above it",
  "loose-flag": "writes `true` or `false`",
  "missing-name": "adds the folder's name",
  "manifest-case": "renames the file to SKILL.md",
  "link-case": "spells the link as the file is",
};

/** Whether a rule is on for a file. */
export type Wants = (code: Code, file: string) => boolean;

/** Gives the files that it changed. */
export async function fixSkill(linted: LintedSkill, wantsIn: Wants, report: Report): Promise<string[]> {
  const { source, manifest, frontmatter, skill } = linted;
  const wants = (code: Code, file = manifest.file): boolean => wantsIn(code, file);
  // A command's header is read by its own runtime's rules, which are not those that are mended here.
  if (!frontmatter || !isSkillMd(source)) return [];
  const edits = new Map<TextFile, Edit[]>();
  const add = (file: TextFile, edit: Edit): unknown => edits.get(file)?.push(edit) ?? edits.set(file, [edit]);

  const head = mendedHead(manifest.text, frontmatter, linted.ownName ?? skill.name, wants);
  const headEdit = { start: 0, end: frontmatter.bodyStart, text: head };
  if (head !== manifest.text.slice(0, headEdit.end) && meansTheSame(source, applyEdits(manifest.text, [headEdit])))
    add(manifest, headEdit);
  for (const link of await badLinks(linted, () => {}, "case")) {
    const edit = wants("link-case", link.in.file) && caseEdit(link);
    if (edit) add(link.in, edit);
  }
  const texts = new Map<string, string>();
  for (const [{ file, text }, each] of edits) {
    each.sort((a, b) => a.start - b.start);
    texts.set(file, applyEdits(text, each));
  }
  const policyFile = joinPath(source.location, POLICY_FILE);
  const policy = wants("header-repaired", policyFile) ? mendedPolicy(source) : undefined;
  if (policy !== undefined) texts.set(policyFile, policy);
  const renames =
    wants("manifest-case") &&
    source.folderName !== undefined &&
    manifest.path !== "SKILL.md" &&
    !source.file("SKILL.md");
  if (texts.size === 0 && !renames) return [];

  if (skill.signature || hasSignatureFile(source) || [...texts.keys()].map(dirname).some(isInSignedFolder)) {
    const hint = "Remove the signature, fix the skill, and sign it again.";
    report(diagnostic("not-fixed", "The skill is signed, so it is left as it is.", { file: manifest.file, hint }));
    return [];
  }
  for (const [file, text] of texts) replaceFile(file, text);
  if (renames) rename(manifest.file, joinPath(source.location, "SKILL.md"));
  return [...new Set([...texts.keys(), ...(renames ? [manifest.file] : [])])];
}

/** A mended frontmatter is written only if it reads as the same fields. */
function meansTheSame(source: SkillSource, text: string): boolean {
  const fieldsIn = (each: SkillSource) => fieldsOf(format.read(each, { report() {}, describesItself: true }).skill);
  const mended = { ...source, manifest: memoryFile(source.manifest.path, text) };
  return unlessFaulty(() => changedFields(fieldsIn(source), fieldsIn(mended)))?.length === 0;
}

function caseEdit({ in: { text }, start, end, url, spelled }: BadLink): Edit | undefined {
  const [typed = ""] = url.split(/[#?]/, 1);
  const at = text.slice(start, end).lastIndexOf(typed);
  // A file with bytes that are no UTF-8 would not be written back as it was.
  const isPlain = spelled?.toLowerCase() === typed.toLowerCase() && !text.includes("\uFFFD");
  return isPlain && at !== -1 ? { start: start + at, end: start + at + typed.length, text: spelled } : undefined;
}

function mendedPolicy(source: SkillSource): string | undefined {
  const file = source.folderName === undefined ? undefined : source.file(POLICY_FILE);
  if (!file) return undefined;
  const { text } = documentOf(file, source.location);
  const typed = withoutBom(text).replaceAll("\r\n", "\n");
  const nowhere = () => ({});
  const { yaml = typed } = unlessFaulty(() => readLeniently(typed, nowhere, () => {})) ?? {};
  return yaml === typed ? undefined : withLineEnds(yaml, withoutBom(text));
}
