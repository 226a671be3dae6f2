// Restrictions fail closed: the target enforces them by its own means, or the skill is refused.
import { VOCABULARY } from "../../formats/skill-md/vocabulary.ts";
import { type Diagnostic, diagnosticsOf, fail } from "../../model/diagnostics.ts";
import { UNKNOWN_KEY } from "../../model/fields.ts";
import type { Format, LoadedSkill } from "../../model/format.ts";
import type { Target } from "../../model/target.ts";
import { FORKED_AGENT, limitedAgentOf } from "./forked-agent.ts";
import { decide, type Lowering, reportField } from "./lowering.ts";
import { code } from "./prose/markdown.ts";

export function lowerRestrictions(lowering: Lowering): void {
  lowerManualOnly(lowering);
  lowerDeniedTools(lowering);
  lowerCommandLimits(lowering);
  const agent = limitedAgentOf(lowering);
  if (agent && !lowering.format.holds(FORKED_AGENT, lowering.loaded.skill, lowering.target))
    leaveAgentUnenforced(lowering, FORKED_AGENT, agent);
}

/** Why the target would refuse the skill, if it would. */
export function refusalOf(loaded: LoadedSkill, target: Target, format: Format): Diagnostic | undefined {
  const blank = { options: {}, report() {}, fields: new Map(), fates: new Map(), sections: [], generated: [] };
  try {
    lowerRestrictions({ ...blank, loaded, target, format });
    return undefined;
  } catch (error) {
    return diagnosticsOf(error)[0];
  }
}

const MANUAL_ONLY_NOTES = {
  "policy-file": "allow_implicit_invocation: false in agents/openai.yaml",
  "omit-description": "no description, so the model does not see the skill",
  confirmation: "the user confirms each use",
  "advisory-confirmation": "x-openai-isConsequential: true",
};

function lowerManualOnly(lowering: Lowering): void {
  const { loaded, target, format, fields } = lowering;
  const field = "modelInvocable";
  const means = target.manualOnly ?? "field";
  if (loaded.skill.modelInvocable !== false) return;
  if (means !== "field") decide(lowering, field, "rewritten", MANUAL_ONLY_NOTES[means]);
  else if (!format.holds(field, loaded.skill, target)) {
    const instruction = "Use this skill only when the user asks for it by name. Never start it on your own.";
    leaveUnenforced(lowering, field, "keep the model from starting a manual-only skill", instruction);
  }
  for (const [key, value] of Object.entries(target.manualOnlyKeys ?? {})) {
    const known = VOCABULARY.get(key)?.field;
    if (!known) fields.set(UNKNOWN_KEY + key, value);
    // What the author says stays, such as that no user may start it either.
    else if (!fields.has(known)) fields.set(known, value);
  }
  if (means === "omit-description" && fields.delete("description")) {
    decide(lowering, "description", "carried", "left out, which hides the skill from the model");
  }
  if (means === "omit-description" && target.hidingRule) {
    const { path, value, project } = target.hidingRule;
    const message = `${target.title} does not list a skill without a description, but its model can still load it by name.`;
    const hint = `Set its name to "${value}" under ${path.join(".")} in ${project[0]}, as \`panskill build\` and \`panskill add\` do.`;
    reportField(lowering, field, "restriction-weakened", message, { hint });
  }
  if (means === "advisory-confirmation") {
    const message =
      "The skill is manual-only, so each operation is marked x-openai-isConsequential. A client may ignore that.";
    reportField(lowering, field, "restriction-weakened", message);
  }
}

function lowerDeniedTools(lowering: Lowering): void {
  const { loaded, target, format, fields } = lowering;
  const field = "deniedTools";
  const { deniedTools } = loaded.skill;
  if (!deniedTools || format.holds(field, loaded.skill, target)) return;
  const only = target.tools?.only;
  const reachable = deniedTools.filter(
    (pattern) => !only || only.some((tool) => pattern === "*" || pattern.startsWith(tool)),
  );
  if (reachable.length === 0) {
    fields.delete(field);
    decide(lowering, field, "carried", "the target has none of these tools");
    return;
  }
  const names = reachable.map((tool) => `\`${tool}\``).join(", ");
  leaveUnenforced(
    lowering,
    field,
    `take tools away from a skill (${reachable.join(", ")})`,
    `While you follow this skill, do not use these tools: ${names}.`,
  );
}

/** A prompt file's `tools` and a command's `agent`. No runtime has either for a skill. */
function lowerCommandLimits(lowering: Lowering): void {
  const { onlyTools, runsAs } = lowering.loaded.skill;
  if (onlyTools) {
    const names = onlyTools.map((tool) => code(tool)).join(", ");
    const instruction = names
      ? `While you follow this skill, use only these tools, or their counterparts here: ${names}.`
      : "While you follow this skill, use no tools.";
    leaveUnenforced(lowering, "onlyTools", "limit a skill to a list of tools", instruction);
  }
  if (runsAs !== undefined) leaveAgentUnenforced(lowering, "runsAs", runsAs);
}

function leaveAgentUnenforced(lowering: Lowering, field: string, agent: string): void {
  const instruction =
    BUILT_IN_AGENTS.get(agent) ??
    `Hand this task to the agent ${code(agent)}, whose limits apply to it. If there is no such agent, ask the user before you change anything.`;
  leaveUnenforced(lowering, field, `run a skill within the limits of the agent "${agent}"`, instruction);
}

const READ_ONLY = "While you follow this skill, only read: change no file, and run no command that changes anything.";

const BUILT_IN_AGENTS = new Map([
  ["ask", READ_ONLY],
  ["plan", READ_ONLY],
  ["explore", READ_ONLY],
  ["edit", "While you follow this skill, only read and edit files. Run no command."],
]);

const isUnknown = ({ evidence }: Target, field: string): boolean =>
  field === "modelInvocable" && evidence !== undefined && !evidence.manualOnly;

function leaveUnenforced(lowering: Lowering, field: string, ability: string, instruction: string): void {
  const { loaded, target, options, fields, sections } = lowering;
  const cannot = isUnknown(target, field) ? "is not known to" : "cannot";
  if (!options.allowUnenforced) {
    fail(
      "unenforced-restriction",
      `${target.title} ${cannot} ${ability}, so the skill is not written without --allow-unenforced.`,
      {
        ...loaded.locate(field),
        path: field,
        hint: "--allow-unenforced writes the restriction as an instruction, which a model may ignore.",
      },
    );
  }
  reportField(
    lowering,
    field,
    "restriction-weakened",
    `${target.title} ${cannot} ${ability}. The instructions ask for it, and nothing enforces it.`,
  );
  fields.delete(field);
  sections.push({ text: `> **Restriction.** ${instruction}`, fields: [field], first: true });
  decide(lowering, field, "prose", "not enforced");
}
