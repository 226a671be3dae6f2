// The description and other short texts, within the target's limits.
import type { Skill } from "../../model/schema.ts";
import type { Target } from "../../model/target.ts";
import { oneLine, shorten } from "../../model/text/shorten.ts";
import { decide, type Lowering, reportField } from "./lowering.ts";

const HEADINGS = { description: "Description", compatibility: "Compatibility" } as const;

export function lowerTexts(lowering: Lowering): void {
  const { loaded, target, format, fields } = lowering;
  const isHidden = target.manualOnly === "omit-description" && loaded.skill.modelInvocable === false;
  const description = fields.get("description") as string | undefined;
  const isRequired = format.needsDescription || target.openapi?.needsServer;
  if (!description?.trim() && isRequired && !isHidden) {
    fields.set("description", standInDescription(loaded.skill));
    reportField(
      lowering,
      "description",
      "field-invented",
      `${target.title} needs a description, so one is made from the skill's name.`,
      {
        hint: "Write one: a model chooses a skill by its description.",
      },
    );
  }
  if (target.tagFreeDescription) removeTags(lowering);
  fitText(lowering, "description");
  fitText(lowering, "compatibility");
}

function standInDescription({ title, name, operations = [] }: Skill): string {
  const calls = operations.map((operation) => oneLine(operation.summary ?? operation.name).replace(/\.$/, ""));
  return shorten(
    calls.length > 0 ? `${title ?? name}: ${calls.join("; ")}.` : `The ${title ?? name} skill.`,
    300,
    true,
  );
}

function removeTags(lowering: Lowering): void {
  const description = (lowering.fields.get("description") ?? "") as string;
  const plain = description.replace(/<([^<>]*)>/g, "‹$1›");
  if (plain === description) return;
  const withoutOuter =
    plain.includes("<") && plain.includes(">") ? plain.replaceAll("<", "‹").replaceAll(">", "›") : plain;
  lowering.fields.set("description", withoutOuter);
  decide(lowering, "description", "rewritten", "<tags> are written as ‹tags›");
  reportField(
    lowering,
    "description",
    "text-rewritten",
    `${lowering.target.title} refuses tags in a description, so <…> is written as ‹…›.`,
  );
}

/** The length that these limits count. */
export const lengthIn = (text: string, { utf8, utf16 }: Target["limits"] = {}): number =>
  (utf8 ? new TextEncoder().encode(text) : utf16 ? text : [...text]).length;

function fitText(lowering: Lowering, field: keyof typeof HEADINGS): void {
  const { target, fields, sections, loaded } = lowering;
  const text = fields.get(field) as string | undefined;
  const limit = target.limits?.[field];
  if (text === undefined || limit === undefined) return;
  const unit = target.limits?.utf8 ? "bytes" : "characters";
  let short = shorten(text, limit, target.limits?.utf16);
  // Each round takes off the share that is over the limit.
  while (unit === "bytes" && lengthIn(short, target.limits) > limit)
    short = shorten(text, Math.floor((short.length * limit) / lengthIn(short, target.limits)), true);
  if (short === text) return;
  fields.set(field, short);
  sections.push({ text: `## ${HEADINGS[field]}\n\n${(loaded.skill[field] ?? text).trim()}`, fields: [field] });
  decide(lowering, field, "rewritten", `cut to ${limit} ${unit}, and whole in the instructions`);
  reportField(
    lowering,
    field,
    "text-cut",
    `${target.title} takes a ${field} of ${limit} ${unit}. It is cut, and stands whole in the instructions.`,
    {
      expected: `at most ${limit} ${unit}`,
      actual: `${lengthIn(text, target.limits)} ${unit}`,
    },
  );
}
