// The fate of each field in each target, with the targets and the fields that fare alike put together.
import { isMarkdown } from "../../compiler/references/links.ts";
import { textOf } from "../../compiler/references/texts.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { own } from "../../model/json.ts";
import type { Target } from "../../model/target.ts";
import type { Here } from "../documents.ts";
import type { Mark, Matrix } from "../page-data.ts";
import { mapYielding } from "../yielding.ts";
import { compiledFor } from "./compiled.ts";
import { folded } from "./labels.ts";
import { OFFERED } from "./runtimes.ts";

interface Marks {
  stated: Map<string, Mark>;
  /** What a target leaves as it is may have no fate of its own. */
  others: Mark;
}

async function marksIn(loaded: LoadedSkill, target: Target, here: Here): Promise<Marks> {
  const { skills, diagnostics } = await compiledFor(loaded, target, here);
  if (skills[0]) return { stated: new Map(skills[0].fates.map(({ field, fate }) => [field, fate])), others: "native" };
  const causes = diagnostics.flatMap(({ severity, path }) => (severity === "error" && path) || []);
  return { stated: new Map(causes.map((field) => [field, "refused"])), others: "unwritten" };
}

/** The rows of the table of targets differ only in their names and folders, so a skill that names neither fares alike in all. */
function likenessFor({ skill, resources, settings }: LoadedSkill): (target: Target) => string {
  const texts = [skill.body, ...resources.flatMap((file) => (isMarkdown(file.path) && textOf(file)) || [])];
  return ({ isRow, name, folders }) => {
    if (!isRow || own(settings, name) !== undefined || skill.source.dialect === name) return name;
    const folder = folders?.project[0] ?? "";
    return `a row ${texts.some((text) => text.includes(folder)) ? folder : ""}`;
  };
}

export async function matrixOf(loaded: LoadedSkill, here: Here): Promise<Matrix> {
  const [known, keyOf] = [new Map<string, Marks>(), likenessFor(loaded)];
  const all = await mapYielding(OFFERED, async (target) => {
    const key = keyOf(target);
    if (!known.has(key)) known.set(key, await marksIn(loaded, target, here));
    return known.get(key);
  });
  const markOf = (field: string, { stated, others }: Marks): Mark => stated.get(field) ?? others;
  const fields = [...new Set(all.flatMap(({ stated }) => [...stated.keys()]))];
  const columns = folded(fields, (field) => all.map((marks) => markOf(field, marks)).join(), loaded);
  const groups = new Map<string, Matrix["groups"][0]>();
  for (const [index, { name }] of OFFERED.entries()) {
    const marks = columns.map(({ field }) => markOf(field, all[index] as Marks));
    if (!groups.get(marks.join())?.targets.push(name)) groups.set(marks.join(), { targets: [name], marks });
  }
  return { columns: columns.map(({ field, label }) => ({ field, label })), groups: [...groups.values()] };
}
