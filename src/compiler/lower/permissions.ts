// What runs without asking: under the target's names, and never more than in the source.
import { diagnostic, listOf } from "../../model/diagnostics.ts";
import { isObject, own, unlessEmpty } from "../../model/json.ts";
import { isLive, liveCommands, PLAIN_TEXT, syntaxOf } from "../../model/syntax.ts";
import type { Target } from "../../model/target.ts";
import { GRANTS } from "../dialects.ts";
import { decide, type Lowering, reportField } from "./lowering.ts";

const toolOf = (pattern: string): string => pattern.split("(", 1)[0] as string;

/** Runs after the fields that the target cannot hold are gone. */
export function lowerPermissions(lowering: Lowering): void {
  const { loaded, target, fields } = lowering;
  const { dialect, ignores } = loaded.skill.source;
  for (const [key, field] of GRANTS) {
    if (dialect === target.name || !ignores?.includes(key) || !fields.has(field)) continue;
    const message = `"${key}" has no effect in ${dialect}, so it gets none in ${target.title}: ${JSON.stringify(fields.get(field))}`;
    const hint = "If the skill was written for another runtime, name that with --from.";
    reportField(lowering, field, "permission-withheld", message, { hint });
    fields.delete(field);
    decide(lowering, field, "carried", `it had no effect in ${dialect}`);
  }
  lowerAllowedTools(lowering);
  reportLiveGrants(lowering);
}

function lowerAllowedTools(lowering: Lowering): void {
  const { loaded, target, fields } = lowering;
  const { dialect } = loaded.skill.source;
  const allowed = fields.get("allowedTools") as string[] | undefined;
  if (!allowed) return;
  const names = target.tools?.names ?? {};
  const localName = (tool: string): string => own(names, tool) ?? tool;
  const unguarded = unguardedTools(lowering).map(localName);
  // The target's own name for a tool named nothing in another runtime.
  const foreign = dialect === undefined || dialect === target.name ? [] : Object.values(names);
  const withheld = allowed.filter((pattern) => {
    const tool = toolOf(pattern);
    return foreign.includes(tool) || unguarded.some((each) => covers(each, localName(tool)) || covers(tool, each));
  });
  const written = allowed.filter((pattern) => !withheld.includes(pattern)).map(localName);
  if (written.length === allowed.length && written.every((pattern, index) => pattern === allowed[index])) return;
  fields.set("allowedTools", written);
  const note = withheld.length > 0 ? "without what the source did not approve" : "under the runtime's own tool names";
  decide(lowering, "allowedTools", "rewritten", note);
  if (withheld.length === 0) return;
  const message = `In ${target.title} these would approve more than in the source, so they are left out: ${withheld.join(", ")}`;
  reportField(lowering, "allowedTools", "permission-withheld", message);
}

/** `*` is any rest of a name, and `mcp__server` is each tool of that server. */
const covers = (wide: string, tool: string): boolean =>
  wide.includes("*") ? tool.startsWith(wide.slice(0, wide.indexOf("*"))) : `${tool}__`.startsWith(`${wide}__`);

/** The tools that a denial or a hook could stop in the source, and that nothing stops in the target. */
function unguardedTools({ loaded: { skill }, target, fields }: Lowering): string[] {
  const isKept = (key: string, field: string): boolean =>
    fields.has(field) && !target.header?.ignoredBySome?.includes(key);
  const denied = isKept("disallowed-tools", "deniedTools") ? [] : (skill.deniedTools ?? []).map(toolOf);
  const hooks = skill.extensions?.claude?.hooks;
  if (!isObject(hooks) || skill.source.ignores?.includes("hooks") || isKept("hooks", "extensions.claude.hooks"))
    return denied;
  // A matcher that is no list of names is a regular expression, which is not run and so may match any tool.
  const hooked = [hooks.PreToolUse ?? []].flat().flatMap((entry) => {
    const matcher = isObject(entry) && entry.matcher;
    return typeof matcher === "string" && /^\w[\w|, -]*$/.test(matcher) ? matcher.split(/[|, ]+/) : "*";
  });
  return [...denied, ...hooked];
}

/** In a shared folder a grant may never have had an effect, and its user may not know of it. */
function reportLiveGrants({ loaded, target, fields, report }: Lowering): void {
  const { skill, sharedFolder, locate } = loaded;
  if (!sharedFolder) return;
  const { folder, readers } = sharedFolder;
  const clients = Array.isArray(target.readBy) ? target.readBy : [target.name];
  if (clients.every((client) => readers.some(({ name }) => name === client))) return;
  const reportLive = (grant: string, actsOn: (runtime: Target) => unknown, path: string, offset?: number): void => {
    const ignoring = readers.filter((reader) => !actsOn(reader)).map(({ title }) => title);
    if (!actsOn(target) || ignoring.length === 0) return;
    const message = `In ${folder} this does nothing for ${listOf(ignoring, 8)}, but ${target.title} acts on it: ${grant}`;
    const hint =
      "Review it. --from names the runtime that the skill was written for, and keeps inert what that ignores.";
    report(diagnostic("permission-live", message, { ...locate(path, offset), path, hint }));
  };
  for (const [key, field] of GRANTS)
    if (unlessEmpty(fields.get(field) as object | undefined))
      reportLive(`${key}: ${JSON.stringify(fields.get(field))}`, ({ header }) => header?.keys.includes(key), field);
  const commands = liveCommands(skill.body, syntaxOf(skill));
  const [first] = commands;
  if (!first) return;
  const runsAny = ({ syntax = PLAIN_TEXT }: Target): boolean =>
    commands.some((token) => isLive(token, skill.body, syntax));
  const quoted = commands.map(({ command }) => `!\`${command.trim()}\``);
  reportLive(listOf(quoted, 20), runsAny, "body", first.start);
}
