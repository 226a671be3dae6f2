// Merges a carry file back into the skill beside it.

import { diagnostic, fail, listOf, type Report, SkillError } from "../../model/diagnostics.ts";
import { fieldsOf, skillFrom } from "../../model/fields.ts";
import { byPath, CARRY_FILE, memoryFile, SIGNATURE_FILE, type SkillFile } from "../../model/files.ts";
import type { LoadedSkill, SkillSource } from "../../model/format.ts";
import { defined, isObject, isTextList, own, unlessEmpty } from "../../model/json.ts";
import { LIMITS } from "../../model/limits.ts";
import { OMS_FILE, OMS_MODEL_FILE } from "../../model/oms.ts";
import { baseName, confine, folderOf, joinPath } from "../../model/paths.ts";
import { type BodySyntax, type Skill, SkillSchema } from "../../model/schema.ts";
import { statedSyntax } from "../../model/syntax.ts";
import { fingerprint } from "../../model/text/canonical.ts";
import { documentOf } from "../../model/text/document.ts";
import { parseJson } from "../../model/text/json.ts";
import { validate } from "../../model/text/validate.ts";
import { ignoredGrants } from "../dialects.ts";
import { isLitter } from "../find/folder.ts";
import { isWithin } from "../references/paths.ts";
import { fileBase, fileFingerprint, headerBase } from "./create.ts";
import { joinPieces } from "./delta.ts";
import { withinWhatItSaysAlone } from "./guards.ts";
import { guardCommands, restoreBody } from "./restore-body.ts";
import { editedFields, type FieldReport, restoreFields } from "./restore-fields.ts";
import { type Carry, CarrySchema } from "./schema.ts";

const DAMAGED_HINT = `Convert the source again, or delete ${CARRY_FILE} to do without what it holds.`;

/** Gives `undefined` for a file of that name that is the author's own. */
export function readCarry(source: SkillSource): Carry | undefined {
  const file = source.file(CARRY_FILE);
  if (!file) return undefined;
  const document = documentOf(file, source.location, LIMITS.carryBytes);
  try {
    const value = parseJson(document);
    return isObject(value) && "carryVersion" in value ? validate(CarrySchema, value, document) : undefined;
  } catch (error) {
    if (!(error instanceof SkillError)) throw error;
    const { message, code, severity, ...details } = error.diagnostics[0] as SkillError["diagnostics"][0];
    return fail("invalid-carry", `The carry file is damaged, or comes from a later panskill. ${message}`, {
      ...details,
      hint: DAMAGED_HINT,
    });
  }
}

/** What a skill's files say without its carry file. */
export interface Alone {
  skill?: Skill;
  syntax: BodySyntax;
}

export function restore(
  output: LoadedSkill,
  alone: Alone,
  carry: Carry,
  trusted: boolean,
  report: Report,
): LoadedSkill {
  const file = joinPath(output.source.location, CARRY_FILE);
  const reportField: FieldReport = (code, message, path) => report(diagnostic(code, message, { file, path }));
  const { fields: entries = {} } = carry;

  const edited = editedFields(fieldsOf(output.skill), entries);
  const restoredBody = restoreBody(output.skill, carry, edited);
  const { body, syntax } = guardCommands(restoredBody, output.skill, alone.syntax, carry, trusted, reportField);
  const seen = fieldsOf(withinWhatItSaysAlone(output.skill, alone.skill, trusted, reportField));
  const { fields, restored } = restoreFields(
    seen,
    entries,
    { fields: edited, inProse: restoredBody.inProse, body },
    trusted,
    reportField,
  );
  if (restored.length > 0) reportField("carry-restored", `Restored from the carry file: ${listOf(restored, 12)}.`);

  // A permission that the output itself states was written for the output's runtime.
  const isOutputsOwn = ignoredGrants(carry.source, seen).length > 0;
  const source = defined({
    ...carry.source,
    ...(isOutputsOwn && { dialect: carry.target.name, ignores: carry.target.ignores }),
    syntax: statedSyntax(
      syntax,
      body,
      isTextList(fields.get("arguments")) ? (fields.get("arguments") as string[]) : undefined,
    ),
    header: restoreHeader(output.skill, carry),
    // A SKILL.md tells its own line ends, so the carry file is the same on every checkout.
    crlf: carry.source.format === "skill-md" ? (carry.source.crlf ?? output.skill.source.crlf) : undefined,
  });
  const skill = inOrder(skillFrom(fields.set("body", body), source), carry.operationOrder);
  const fault = SkillSchema.safeParse(skill).error?.issues[0];
  if (fault)
    fail("invalid-carry", `The carry file makes "${fault.path.join(".")}" invalid: ${fault.message}.`, {
      file,
      hint: DAMAGED_HINT,
    });
  const resources = restoreFiles(output.resources, carry.files, trusted);
  return { ...output, skill, resources, signatures: restoreSignatures(output, resources, carry) };
}

/** One that lies in the output is the later one. */
function restoreSignatures({ signatures = [] }: LoadedSkill, resources: SkillFile[], carry: Carry) {
  const waiting = Object.entries(carry.signatures ?? {}).flatMap(([path, { seen, text }]) => {
    const file = memoryFile(path, text);
    const folder = joinPath(folderOf(path), "");
    const hasPlace = folder === "" || resources.some((each) => each.path.startsWith(folder));
    const isTaken = [...resources, ...signatures.map((each) => each.file)].some((each) => isWithin(each.path, path));
    const isSignature = [OMS_FILE, OMS_MODEL_FILE].includes(baseName(path)) && confine(path) === path;
    return isSignature && hasPlace && !isTaken ? { file, seen } : [];
  });
  return unlessEmpty([...signatures, ...waiting]);
}

function restoreHeader(output: Skill, { header, source }: Carry): string | undefined {
  if (source.format !== "skill-md") return undefined;
  const base = headerBase(output);
  return header?.seen === fingerprint(base) ? joinPieces(base, header.text) : output.source.header;
}

function inOrder(skill: Skill, order: string[] | undefined): Skill {
  if (!order || !skill.operations) return skill;
  const ranks = new Map(order.map((name, rank) => [name, rank]));
  const rankOf = (operation: { name: string } | null): number => ranks.get(operation?.name ?? "") ?? order.length;
  return { ...skill, operations: skill.operations.toSorted((a, b) => rankOf(a) - rankOf(b)) };
}

/** The one file that a writer ever changes. A carry file has no business rewriting a script. */
const CHANGEABLE = "agents/openai.yaml";

function restoreFiles(resources: SkillFile[], entry: Carry["files"], trusted: boolean): SkillFile[] {
  if (!entry) return resources;
  const kept = resources.filter(
    (file) =>
      !Object.hasOwn(entry.generated ?? {}, file.path) || own(entry.generated, file.path) !== fileFingerprint(file),
  );
  const paths = new Set(kept.map(({ path }) => path));
  const restored = kept.map((file) => {
    const patch = trusted && file.path === CHANGEABLE ? own(entry.changed, file.path) : undefined;
    if (patch?.seen === fileFingerprint(file))
      return memoryFile(file.path, joinPieces(fileBase(file), patch.text), file.executable);
    const path = own(entry.renamed, file.path);
    if (path === undefined || paths.has(path)) return file;
    if (
      confine(path) !== path ||
      path === "" ||
      path === SIGNATURE_FILE ||
      path.split("/").some((name) => isLitter(name.toLowerCase()))
    ) {
      fail("path-escape", `The carry file would move ${file.path} to "${path}", which is no place in the skill.`);
    }
    paths.add(path);
    return { ...file, path };
  });
  if (trusted && entry.policy !== undefined && !paths.has(CHANGEABLE))
    restored.push(memoryFile(CHANGEABLE, entry.policy));
  return restored.sort(byPath);
}
