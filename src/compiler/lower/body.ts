// The author's instructions and the generated prose, as one body in the target's syntax.

import { applyEdits } from "../../model/text/edits.ts";
import type { Lowered } from "./index.ts";
import { decide, type Lowering, type Section } from "./lowering.ts";
import { titleOf } from "./prose/index.ts";
import { reportUnsetInScripts } from "./scripts.ts";
import { edited, inertChanges, isOpenCommand, reportChanges, syntaxInSome } from "./syntax.ts";

/** Gives the sections as they stand in the body, so that the carry file can take them out again. */
export function lowerBody(lowering: Lowering): Pick<Lowered, "prose" | "undo"> {
  const { loaded, target, format, fields, options, report } = lowering;
  const { skill } = loaded;
  const syntax = syntaxInSome(target);
  const isBlank = skill.body.trim() === "";

  const wanted = lowering.sections.filter(({ text }) => !skill.body.includes(text));
  const { edits = [], note = [], closing = [], undo } = options.rewrite?.(loaded, target, report) ?? {};
  reportUnsetInScripts(lowering);
  if (isBlank && skill.title && wanted.length > 0) wanted.unshift({ text: titleOf(skill, wanted), fields: [] });
  // Such a runtime passes over a skill that is only a header.
  if (isBlank && wanted.length === 0 && target.drops?.includes("no-body"))
    wanted.push({ text: skill.description || skill.name, fields: [] });
  const inert = wanted.map((section) => {
    const changes = inertChanges(section.text, syntax, skill.arguments);
    reportChanges(changes, loaded, target, report, section.fields[0] ?? "description");
    return { ...section, text: edited(section.text, changes) };
  });
  inert.push(...closing);

  // Each section owns the blank lines around it, so that taking it out leaves the author's text exact.
  const startsBlank = skill.body.startsWith("\n");
  const above = inert
    .filter(({ first }) => first && !isBlank)
    .map((section) => ({ ...section, text: startsBlank ? `\n${section.text}\n` : `${section.text}\n\n` }));
  const opening = isBlank ? (format.hasFrontmatter ? "\n" : "") : skill.body.endsWith("\n") ? "\n" : "\n\n";
  const below = inert
    .filter(({ first }) => !first || isBlank)
    .map((section, index) => ({ ...section, text: `${index === 0 ? opening : "\n"}${section.text}\n` }));
  const join = (sections: Section[]): string => sections.map(({ text }) => text).join("");

  const body = applyEdits(skill.body, edits);
  // A backtick in the prose below could close a command that the author left open.
  const open = below.length > 0 ? inertChanges(body, syntax).filter(isOpenCommand) : [];
  reportChanges(open, loaded, target, report);
  fields.set("body", join(above) + edited(body, open) + join(below));

  if (edits.length + closing.length + open.length > 0)
    decide(lowering, "body", "rewritten", "worded so that it can be followed in the target");
  return { prose: [...above, ...note, ...below], undo };
}
