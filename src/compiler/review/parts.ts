// What ships beside skills: subagents, hooks, servers and the files that those run.

import * as z from "zod";
import type { Report } from "../../model/diagnostics.ts";
import { isObject, own, stringifyJson } from "../../model/json.ts";
import type { Package, Part } from "../../model/package.ts";
import { readJsonPart, sourceOf } from "../bundle/json-parts.ts";
import { upFrom } from "../find/tree.ts";
import { shown } from "../subagents/access.ts";
import { guardsIn, keysByClient, type LoadedSubagent, meaningOf } from "../subagents/subagent.ts";
import { fact, type Grant, type Restriction, type Review } from "./facts.ts";
import { hooksIn, serversIn } from "./handlers.ts";
import { placerFor } from "./places.ts";
import { factsInFiles } from "./texts.ts";

/** The hooks and servers of each client, since any of them may be the reader's. */
export function handlersOf(pkg: Package, report: Report): Grant[] {
  return pkg.parts.flatMap((part): Grant[] => {
    if (part.kind === "hook") return entriesOf(pkg, part, "hooks", report);
    if (part.kind === "mcp") return entriesOf(pkg, part, "mcpServers", report);
    return part.kind === "lsp" ? entriesOf(pkg, part, "lspServers", report) : [];
  });
}

function entriesOf(pkg: Package, part: Part, wrapper: string, report: Report): Grant[] {
  const { entries, faults } = readJsonPart(pkg, part, wrapper, z.unknown());
  const kind = part.kind === "hook" || part.kind === "mcp" ? part.kind : "permission";
  // A client may be more lenient, so a file that cannot be read must not look harmless.
  if (faults.length > 0) {
    for (const each of faults) report({ ...each, severity: "warning" });
    return [fact(kind, `${part.path}, which could not be read`, { file: sourceOf(pkg, part), ...faults[0] })];
  }
  return entries.flatMap(({ key, value, place }): Grant[] =>
    kind === "hook"
      ? hooksIn({ [key]: value }).map(({ index, text }) => fact(kind, text, place(index)))
      : serversIn({ [key]: value }).map(({ text }) => fact(kind, kind === "mcp" ? text : `runs ${text}`, place())),
  );
}

export function reviewOfPackage(pkg: Package, report: Report): Review {
  const taken = new Set([
    ...pkg.members.flatMap(({ memberOf }) => memberOf?.path ?? []),
    ...pkg.parts.flatMap(({ kind, path }) => (kind === "agent" ? path : [])),
  ]);
  const isTaken = (path: string): boolean => upFrom(path).some((each) => taken.has(each));
  const files = pkg.plugin ? pkg.files(() => {}).filter(({ path }) => !isTaken(path)) : [];
  return { grants: [...handlersOf(pkg, report), ...factsInFiles(files, pkg.location)], restrictions: [] };
}

/** Keys that let a subagent act without asking. */
const APPROVING = ["permissionMode", "approval_policy", "sandbox_mode", "permission", "memory"];

export function powersOfSubagent(subagent: LoadedSubagent): Review {
  const { source, file, name } = subagent;
  const at = placerFor({ source, locate: file.locate });
  const { access, isManual } = meaningOf(subagent);
  const [only, denied] = [access.only?.map(shown).join(", "), access.denied.map(shown)];
  const tools = only ?? `all tools${denied.length > 0 ? ` but ${denied.join(", ")}` : ""}`;
  const grants: Grant[] = [fact("subagent", `${name}: ${tools || "no tools"}`, at("tools"))];
  const restrictions: Restriction[] = denied.map((tool) => fact("denied-tool", tool, at("tools")));
  if (only !== undefined) restrictions.push(fact("only-tools", only, at("tools")));
  if (isManual) restrictions.push(fact("manual-only", "", at("name")));
  for (const [tool, patterns] of Object.entries(access.partly))
    for (const each of patterns.length > 0 ? patterns : [`some of ${shown(tool)}`])
      grants.push(fact("permission", `uses ${each}`, at("tools")));

  for (const [client, keys] of keysByClient(subagent)) {
    for (const { key, start, text } of hooksIn(keys.hooks)) grants.push(fact("hook", text, at("hooks", key, start)));
    for (const key of ["mcpServers", "mcp-servers", "mcp_servers"])
      for (const { start, text } of serversIn(keys[key])) grants.push(fact("mcp", text, at(key, start)));
    for (const key of APPROVING.filter((each) => each in keys && isApproving(keys[each])))
      grants.push(fact("permission", `${key}: ${stringifyJson(keys[key])}`, at(key)));
    for (const path of guardsIn(keys, client)) {
      const value = path.split(".").reduce<unknown>((inner, key) => isObject(inner) && own(inner, key), keys);
      restrictions.push(fact("guard", `${path}: ${stringifyJson(value)}`, at(path)));
    }
  }
  return { grants, restrictions };
}

const isApproving = (value: unknown): boolean =>
  isObject(value)
    ? Object.values(value).some(isApproving)
    : !["default", "plan", "read-only", "deny", "ask"].includes(String(value));
