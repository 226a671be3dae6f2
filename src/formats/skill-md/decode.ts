// Frontmatter values to IR fields.

import { type Details, type Diagnostic, diagnostic, fail, type Report } from "../../model/diagnostics.ts";
import { type Fields, fieldsOf, skillFrom, UNKNOWN_KEY } from "../../model/fields.ts";
import type { Locate } from "../../model/format.ts";
import { isTextList, type JsonObject, kindOf, sameJson } from "../../model/json.ts";
import type { Skill } from "../../model/schema.ts";
import type { HeaderDialect } from "../../model/target.ts";
import { byCaller } from "../../model/wording.ts";
import type { DecodeContext } from "./dialects/dialect.ts";
import { DIALECTS } from "./dialects/index.ts";
import { KINDS, squeezed, VOCABULARY } from "./vocabulary.ts";

export function decodeHeader(data: JsonObject, dialect: HeaderDialect | undefined, context: DecodeContext): Fields {
  const keys = new Map(Object.entries(data));
  const ofDialect: Fields = new Map();
  if (dialect) DIALECTS[dialect].decode(keys, ofDialect, context);

  const fields: Fields = new Map();
  for (const [key, value] of keys) {
    const term = VOCABULARY.get(key);
    if (!term) fields.set(UNKNOWN_KEY + key, value);
    if (!term || value === null) continue;

    const { read, expected } = KINDS[term.kind];
    const meaning = read(value);
    if (meaning === undefined) {
      const details = { ...context.locate(key), path: key, expected, actual: kindOf(value) };
      if (term.restricts || key === "name" || key === "description")
        fail("invalid-field", `"${key}" should be ${expected}.`, details);
      context.report(diagnostic("ignored-field", `"${key}" should be ${expected}, so it has no effect.`, details));
      fields.set(UNKNOWN_KEY + key, value);
    } else if (key === "metadata") {
      for (const [inner, item] of Object.entries(meaning)) fields.set(`metadata.${inner}`, item);
    } else fields.set(term.field, meaning);
  }

  // Devin's way to say it. Other tools keep phrases under this key.
  if (sameJson(data.triggers, ["user"])) fields.set("modelInvocable", false);

  // The specification keeps the version under `metadata`.
  if (!fields.has("version") && typeof fields.get("metadata.version") === "string") {
    fields.set("version", fields.get("metadata.version"));
    fields.delete("metadata.version");
  }
  for (const [field, value] of ofDialect) fields.set(field, value);
  return fields;
}

/** Clarvis takes `tools` for `allowed-tools`, but no key tells that a skill is Clarvis's, and a guess would be a grant. */
export const hasIdleTools = (fields: Fields): boolean =>
  !fields.has("allowedTools") && KINDS.words.read(fields.get(`${UNKNOWN_KEY}tools`)) !== undefined;

export const idleTools = (place: Details): Diagnostic =>
  diagnostic("misspelled-key", '"tools" has no effect. Did you mean "allowed-tools"?', {
    ...place,
    path: "tools",
    expected: "allowed-tools",
    actual: "tools",
    hint: `It grants no tool. To read it as Clarvis does, pass ${byCaller({ command: "--from clarvis", program: '`from: "clarvis"`' })}.`,
  });

const RESTRICTIONS = new Map(
  [...VOCABULARY].flatMap(([key, term]) => (term.restricts ? [[squeezed(key), { key, term }]] : [])),
);

/** No runtime acts on `disable_model_invocation`, but its author meant a restriction, and the safe reading is that it holds. */
export function withMisspelledRestrictions(skill: Skill, locate: Locate, report: Report): Skill {
  let fields: Fields | undefined;
  for (const [typed, value] of Object.entries(skill.extensions?.["skill-md"] ?? {})) {
    const { key, term } = RESTRICTIONS.get(squeezed(typed)) ?? {};
    if (!term || value === null) continue;
    const { read, expected } = KINDS[term.kind];
    const at = { ...locate(typed), path: typed };
    const meaning = read(value) ?? fail("invalid-field", `"${typed}" should be ${expected}.`, { ...at, expected });
    if (meaning === true) continue;
    fields ??= fieldsOf(skill);
    const before = fields.get(term.field);
    fields.set(term.field, isTextList(before) && isTextList(meaning) ? [...new Set([...before, ...meaning])] : meaning);
    fields.delete(UNKNOWN_KEY + typed);
    report(misspelledRestriction(typed, key as string, at));
  }
  return fields ? skillFrom(fields, skill.source) : skill;
}

export const misspelledRestriction = (typed: string, key: string, details: Details): Diagnostic =>
  diagnostic("misspelled-key", `Runtimes ignore "${typed}". It was read as "${key}", so that the restriction holds.`, {
    ...details,
    expected: key,
    actual: typed,
    hint: "Correct the key.",
  });
