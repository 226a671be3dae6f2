// A carry file is as easy to edit as any other, and harder to review. So it may not quietly give a skill more power.

import { changedFields, type Fields } from "../../model/fields.ts";
import { defined, isObject, isTextList, type JsonObject, mapValues, sameJson, unlessEmpty } from "../../model/json.ts";
import type { Skill } from "../../model/schema.ts";
import { overridden, SETTINGS_FIELD, SETTINGS_KEY } from "../settings/override.ts";
import type { FieldReport } from "./restore-fields.ts";

/** Fields whose restoring lets something run: each is quoted, and none comes from an untrusted source. */
export const isPermission = (field: string): boolean =>
  /^(allowedTools|callableTools|extensions\.(claude\.hooks|codex\.dependencies|graphorin\.(allowed-tools-overrides|sandbox|tools)))$/.test(
    field,
  ) || /^(extensions\.skill-md\.graphorin-|metadata\.graphorin(\.|$))/.test(field);

/** Fields by which Graphorin limits what a skill is given. */
export const isPolicy = (field: string): boolean =>
  /^extensions\.graphorin\.(trust-level|sensitivity|handoff-input-filter)$/.test(field);

const flag = (value: unknown, key: string): boolean => isObject(value) && value[key] === true;

/** Whether going from the output's value of a field to the restored one would lift a restriction. */
export function liftsRestriction(field: string, output: Fields, restored: Fields): boolean {
  const [before, after] = [output.get(field), restored.get(field)];
  if (before === undefined || sameJson(before, after)) return false;
  if (field === "modelInvocable" || field === "userInvocable") return before === false;
  if (field === "deniedTools") return !isTextList(after) || (before as string[]).some((tool) => !after.includes(tool));
  if (
    field === "paths" ||
    field === SETTINGS_FIELD ||
    field === "callableTools" ||
    field === "onlyTools" ||
    field === "runsAs" ||
    isPolicy(field)
  )
    return true;
  if (field === "extensions.claude.hooks")
    return (
      isObject(before) && "PreToolUse" in before && !sameJson(before.PreToolUse, isObject(after) && after.PreToolUse)
    );
  if (field === "governance") return flag(before, "requiresApproval") && !flag(after, "requiresApproval");
  if (
    !field.startsWith("operations.") ||
    !flag(before, "consequential") ||
    after === undefined ||
    flag(after, "consequential")
  )
    return false;
  // The confirmation may have stood for one of these, which now holds again.
  return restored.get("modelInvocable") !== false && !flag(restored.get("governance"), "requiresApproval");
}

/** Settings for targets are frontmatter, so each of their keys passes the guards that its field would. */
export function guardSettings(
  settings: JsonObject,
  output: Fields,
  trusted: boolean,
  reportField: FieldReport,
): JsonObject {
  const guard = (value: unknown, key: string, name: string): unknown => {
    const path = `${SETTINGS_KEY}.${name}.${key}`;
    const restored = overridden(output, { [key]: value });
    const changed = changedFields(output, restored);
    // A list of tools is brought within the output's and not left out, since it may restrict too.
    if (changed.some((field) => liftsRestriction(field, output, restored))) {
      reportField("not-restored", `The carry file would lift a restriction by "${path}", which it may not.`, path);
      if (key !== "disallowed-tools") return undefined;
      return [...new Set([...listIn(output, "deniedTools"), ...listIn(restored, "deniedTools")])];
    }
    const wanted = listIn(restored, "allowedTools");
    const approved = wanted.filter((tool) => listIn(output, "allowedTools").includes(tool));
    const grants =
      key === "allowed-tools"
        ? approved.length < wanted.length
        : changed.some((field) => restored.has(field) && isPermission(field));
    if (!grants) return value;
    const quoted = `"${path}": ${JSON.stringify(value)}`;
    if (trusted) {
      reportField("permission-restored", `The carry file restores ${quoted}`, path);
      return value;
    }
    reportField("not-restored", `The source is not trusted, so this is not restored: ${quoted}`, path);
    return key === "allowed-tools" ? (unlessEmpty(approved) ?? null) : undefined;
  };
  return mapValues(settings, (setting, name) =>
    isObject(setting) ? defined(mapValues(setting, (value, key) => guard(value, key, name))) : setting,
  );
}

const listIn = (fields: Fields, field: string): string[] => (fields.get(field) ?? []) as string[];

// A carry file says in which dialect to read the output. That must not make the same lines grant more.

/** `alone` is the skill as it reads without the carry file, if it can be read so. */
export function withinWhatItSaysAlone(
  output: Skill,
  alone: Skill | undefined,
  trusted: boolean,
  reportField: FieldReport,
): Skill {
  const restricted = alone?.modelInvocable === false ? { ...output, modelInvocable: false } : output;
  const gained = output.allowedTools?.filter((tool) => !alone?.allowedTools?.includes(tool)) ?? [];
  if (gained.length === 0) return restricted;
  const quoted = JSON.stringify(gained);
  if (trusted) {
    reportField(
      "permission-restored",
      `Read as the carry file says, the frontmatter approves ${quoted}.`,
      "allowedTools",
    );
    return restricted;
  }
  reportField(
    "not-restored",
    `The source is not trusted, so its frontmatter is not read as approving ${quoted}.`,
    "allowedTools",
  );
  return { ...restricted, allowedTools: alone?.allowedTools };
}
