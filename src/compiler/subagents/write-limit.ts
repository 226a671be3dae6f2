// The keys by which a runtime gives a subagent no more than its source had.
import { type JsonObject, own } from "../../model/json.ts";
import type { LimitFacts } from "../../model/subagent.ts";
import { type Access, ALL_MCP, allows, has, isCommon, isForeign, isMcp, isWithin, shown, WRITERS } from "./access.ts";
import type { Client } from "./client.ts";
import { accessOf, meaningOf, UNASKED } from "./read-limit.ts";

/** The keys in which a runtime states a limit. */
export const limitKeys = ({ listKey, denialKey, rulesKey, flagsKey }: LimitFacts): string[] =>
  [listKey, denialKey, rulesKey, flagsKey].filter((key) => key !== undefined);

/** Whether a runtime that reads these keys keeps within the access. A name that it does not know gives nothing. */
export function holdsIn(reader: Client, keys: JsonObject, access: Access): boolean {
  const given = accessOf(keys, reader);
  return isWithin({ ...given, only: given.only?.filter((tool) => !isForeign(tool)) }, access, reader.subagents.limit);
}

/** The nearest that `client` comes, and whether that holds in it and in the `others` that read its file. */
export function limitFor(
  access: Access,
  client: Client,
  others: readonly Client[] = [],
): { keys: JsonObject; holds: boolean } {
  const facts = client.subagents.limit;
  const { listKey, denialKey, rulesKey, commas } = facts;
  const checked = (keys: JsonObject) => ({ keys, holds: others.every((reader) => holdsIn(reader, keys, access)) });
  const list = (names: string[]): unknown => (commas && names.length > 0 ? names.join(", ") : names);
  const denied = Object.keys(facts.tools).filter((name) => !facts.tools[name]?.every((tool) => allows(access, tool)));
  const isDenial = !access.only && access.denied.every(isCommon);

  if (isDenial && denied.length === 0) return checked({});
  if (rulesKey) return checked({ [rulesKey]: rulesFor(access, client, isDenial ? denied : undefined) });
  if (!listKey) {
    const keys = switchesFor(access, facts, denied);
    const { readOnly = {}, readOnlyHolds } = facts;
    const enforced = Object.entries(keys).filter(([key]) => readOnlyHolds || !(key in readOnly));
    return { keys, holds: checked(keys).holds && holdsIn(client, Object.fromEntries(enforced), access) };
  }
  const asDenial = isDenial && denialKey ? checked({ [denialKey]: list(denied) }) : undefined;
  if (asDenial?.holds) return asDenial;
  const listers = others.filter(({ subagents }) => subagents.limit.listKey === listKey);
  const names = namesFor(access, client).filter((name) =>
    listers.every((reader) => holdsIn(reader, { [listKey]: [name] }, access)),
  );
  return checked({ [listKey]: list(names) });
}

function switchesFor(access: Access, { switches, readOnly }: LimitFacts, denied: string[]): JsonObject {
  const isReadOnly = !WRITERS.some((tool) => has(access, tool));
  // Under a list, a switch alone would not keep the limit, and might take away the only way to read.
  const off = access.only ? [] : denied.map((name) => own(switches, name));
  return Object.assign({}, isReadOnly && readOnly, ...off);
}

/** The runtime's names for all that the access has. */
function namesFor(access: Access, client: Client): string[] {
  const { tools } = client.subagents.limit;
  const fitting = Object.entries(tools).filter(
    ([, does]) => does.some((tool) => has(access, tool)) && does.every((tool) => allows(access, tool)),
  );
  const isPartOfAnother = (does: string[]): boolean =>
    fitting.some(([, more]) => more.length > does.length && does.every((tool) => more.includes(tool)));
  const rest = (access.only ?? [ALL_MCP]).filter((tool) => !isCommon(tool) && has(access, tool));
  return [
    ...fitting.flatMap(([name, does]) => (isPartOfAnother(does) ? [] : name)),
    ...rest.flatMap((tool) => spellingOf(tool, client) ?? []),
  ];
}

/** Nothing where the runtime would take the name for another tool, or refuse it. */
export function spellingOf(tool: string, client: Client): string | undefined {
  const { mcp, allMcp } = client.subagents.limit;
  if (tool === ALL_MCP) return allMcp;
  if (!isMcp(tool)) return tool.startsWith(`${client.name}:`) ? shown(tool) : undefined;
  const [, server, name] = /^mcp__([\w.-]+?)__(\*|[\w.-]*[a-z\d][\w.-]*)$/i.exec(tool) ?? [];
  const spelled = server && name ? mcp?.replace("{server}", server).replace("{tool}", name) : undefined;
  return spelled && meaningOf(spelled, client).every(isMcp) ? spelled : undefined;
}

/** `allow` would also overrule a user's rule to ask, so it is kept for tools that need no approval. */
function rulesFor(access: Access, client: Client, denied: string[] | undefined): JsonObject {
  if (denied) return Object.fromEntries(denied.map((name) => [name, "deny"]));
  const { tools, otherRules } = client.subagents.limit;
  // For skills it would overrule the denial that keeps one manual-only.
  const needsNoApproval = (name: string): boolean =>
    own(tools, name)?.every((tool) => UNASKED.includes(tool) && tool !== "Skill") === true;
  const rules = namesFor(access, client).map((name) => [name, needsNoApproval(name) ? "allow" : "ask"]);
  const commands = (access.partly.Bash ?? []).map((pattern) => [pattern.replace(/:\*$/, " *"), "ask"]);
  const shell = Object.keys(tools).find((name) => tools[name]?.includes("Bash"));
  return {
    "*": "deny",
    ...Object.fromEntries(rules),
    ...(shell && commands.length > 0 && { [shell]: { "*": "deny", ...Object.fromEntries(commands) } }),
    ...otherRules,
  };
}
