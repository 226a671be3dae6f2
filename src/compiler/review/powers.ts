// What a skill's fields and instructions make a runtime do without asking, and what they forbid.

import { ownServersOf } from "../../model/api.ts";
import { serverUrl } from "../../model/components.ts";
import type { Place } from "../../model/diagnostics.ts";
import { type Fields, fieldsOf } from "../../model/fields.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { isObject, stringifyJson } from "../../model/json.ts";
import type { Skill } from "../../model/schema.ts";
import { isLive, syntaxOf, tokensIn } from "../../model/syntax.ts";
import { isPermission, isPolicy } from "../carry/guards.ts";
import { overridden, SETTINGS_KEY } from "../settings/override.ts";
import { beyond, fact, type Grant, type Restriction, type Review, statementOf } from "./facts.ts";
import { hooksIn } from "./handlers.ts";
import { placerFor } from "./places.ts";

type At = (field: string, ...texts: string[]) => Place;

export function powersOf(loaded: LoadedSkill): Review {
  const { skill, settings = {} } = loaded;
  const at = placerFor(loaded);
  const fields = fieldsOf(skill);
  const own = ofFields(fields, at);
  const grants = [...own.grants, ...ofBody(loaded), ...originsOf(skill, at)];
  const restrictions = [...own.restrictions];
  for (const [target, setting] of Object.entries(settings)) {
    const there: At = (_, ...texts) => at(`${SETTINGS_KEY}.${target}`, ...texts);
    if (!setting) {
      restrictions.push(fact("opt-out", target, there("")));
      continue;
    }
    const its = ofFields(overridden(fields, setting), there);
    const lifted = beyond(own.restrictions, its.restrictions).map((each) =>
      fact("permission", `lifts ${statementOf(each)}`, there("")),
    );
    grants.push(...[...beyond(its.grants, own.grants), ...lifted].map((each) => ({ ...each, target })));
    const withheld = beyond(own.grants, its.grants).map((each) => fact("withheld", statementOf(each), there("")));
    restrictions.push(
      ...[...beyond(its.restrictions, own.restrictions), ...withheld].map((each) => ({ ...each, target })),
    );
  }
  return { grants, restrictions };
}

function ofFields(fields: Fields, at: At): Review {
  const grants: Grant[] = [];
  const restrictions: Restriction[] = [];
  for (const [field, value] of fields) {
    const items = (): string[] => [value].flat().map(String);
    const quoted = (): string => `${field.slice(field.lastIndexOf(".") + 1)}: ${stringifyJson(value)}`;
    const restricts = (kind: Restriction["kind"], text = "") => restrictions.push(fact(kind, text, at(field, text)));
    if (field === "allowedTools") for (const tool of items()) grants.push(fact("tool", tool, at(field, tool)));
    else if (field === "extensions.claude.hooks")
      for (const { key, start, text } of hooksIn(value)) {
        grants.push(fact("hook", text, at(field, key, start)));
        if (key === "PreToolUse") restrictions.push(fact("guard", text, at(field, key, start)));
      }
    else if (field === "extensions.codex.dependencies") grants.push(fact("mcp", quoted(), at(field)));
    else if (field === "extensions.agentium.main") grants.push(fact("permission", quoted(), at(field)));
    else if (field === "callableTools" || field === "requirements") {
      for (const each of items()) grants.push(fact("permission", `uses ${each}`, at(field, each)));
    } else if (isPermission(field)) grants.push(fact("permission", quoted(), at(field)));
    else if (field === "modelInvocable" && value === false) restricts("manual-only");
    else if (field === "userInvocable" && value === false) restricts("model-only");
    else if (field === "deniedTools") for (const tool of items()) restricts("denied-tool", tool);
    else if (field === "onlyTools") restricts("only-tools", items().join(", "));
    else if (field === "paths") restricts("paths", items().join(", "));
    else if (field === "runsAs" || (field === "extensions.claude.agent" && fields.has("context")))
      restricts("agent", String(value));
    else if (field === "governance" && isObject(value) && value.requiresApproval) restricts("confirmation");
    else if (field.startsWith("operations.") && isObject(value) && value.consequential)
      restricts("confirmation", String(value.name));
    else if (isPolicy(field)) restricts("policy", quoted());
  }
  return { grants, restrictions };
}

function ofBody({ skill, locate }: LoadedSkill): Grant[] {
  const { body } = skill;
  const grants = new Map<string, Grant>();
  for (const token of tokensIn(body, skill.arguments)) {
    const value = token.command?.trim() || token.path;
    if (!value || grants.has(token.kind + value) || !isLive(token, body, syntaxOf(skill))) continue;
    grants.set(token.kind + value, fact(token.path ? "attachment" : "shell", value, locate("body", token.start)));
  }
  return [...grants.values()];
}

/** Where its requests go, and with them the user's credential. */
function originsOf({ servers = [], operations = [] }: Skill, at: At): Grant[] {
  const grants = new Map<string, Grant>();
  const add = (url: string, field: string): void => {
    const origin = URL.canParse(url) ? new URL(url).origin : /^(?:[^/]*:)?\/\/[^/]+/.exec(url)?.[0];
    if (origin && !grants.has(origin)) grants.set(origin, fact("api", origin, at(field, origin)));
  };
  for (const server of servers) add(serverUrl(server), "servers");
  for (const each of operations)
    for (const server of ownServersOf(each)) add(serverUrl(server), `operations.${each.name}`);
  return [...grants.values()];
}
