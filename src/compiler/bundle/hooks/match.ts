// Which tools a hook watches at home, and which of those calls it would see in another client.
import type { HookDialect } from "../../../model/plugin-clients.ts";
import type { Hook } from "./read.ts";

/** Stands for the tools of MCP servers, under Claude Code's names. */
const MCP_TOOLS = "mcp__*";

const NAME_LIST = /^[\w\s,|-]+$/;

const literal = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
const namesIn = (list: string): string[] => list.split(/[|,]/).map((name) => name.trim());

export const watchesTools = ({ commonEvent, isGuard }: Hook): boolean => isGuard || /ToolUse$/.test(commonEvent ?? "");

/** The regular expression that means what the matcher means at home. */
export function patternOf({ matcher, dialect: { matching } }: Hook): string | undefined {
  if (matcher === undefined) return undefined;
  if (matching === "list" && NAME_LIST.test(matcher)) return `^(?:${namesIn(matcher).join("|")})$`;
  try {
    return new RegExp(matching === "whole" ? `^(?:${matcher})$` : matcher).source;
  } catch {
    return `^${literal(matcher)}$`;
  }
}

/** For a condition such as `Bash(git push:*)`. It finds the text anywhere, so it errs towards running the hook. */
export function conditionOf({ handler }: Hook): { tool: string; text: string } | undefined {
  const [, tool, rule = ""] = /^([\w-]+)\*?(?:\((.*)\))?$/s.exec(handler.if ?? "") ?? [];
  if (!tool) return undefined;
  const pieces = rule.replace(/^[.~]?\/+|[: ]\*$/g, "").split(/\*+\/?/);
  return { tool, text: pieces.map((piece) => literal(piece).replace(/ +/g, "\\s+")).join("[^]*") };
}

/** Under Claude Code's names. A tool that only its home has is not among them, since nothing calls it elsewhere. */
export function watchedTools(hook: Hook): string[] {
  const { matcher, dialect } = hook;
  const pattern = patternOf(hook);
  const expression = pattern === undefined || isCostly(pattern) ? undefined : new RegExp(pattern);
  const matches = (name: string): boolean => expression?.test(name) ?? true;
  const builtIn = Object.entries(dialect.tools).flatMap(([tool, { names }]) => (names.some(matches) ? tool : []));
  const serverTool = new RegExp(anyServerTool(dialect) ?? "MCP");
  const names = matcher?.replace(/^\^?(?:\((?:\?:)?)?|\)?\$?$/g, "") ?? "";
  const reachesServers = !NAME_LIST.test(names) || namesIn(names).some((name) => serverTool.test(name));
  return reachesServers ? [...builtIn, MCP_TOOLS] : builtIn;
}

/** A pattern that could take long is not tried, and counts as matching. */
const isCostly = (pattern: string): boolean =>
  /\)[*+{]/.test(pattern) ||
  (pattern.includes("(") ? [pattern] : pattern.split("|")).some((choice) => choice.split(/[*+{(?]/).length > 8);

const anyServerTool = ({ mcpTool }: HookDialect): string | undefined => mcpTool?.replace(/\{\w+\}/g, ".*");

/** The watched tools whose calls the hook would miss there, or could not judge as it does at home. */
export function unseenTools(hook: Hook, there: HookDialect): string[] {
  return watchedTools(hook).filter((tool) => {
    if (tool === MCP_TOOLS) return !there.mcpTool || !hook.dialect.mcpTool;
    const known = there.tools[tool];
    if (!known || hook.dialect.tools[tool]?.opaque || (known.opaque && !known.unpack)) return true;
    // A hook that asks for the start of a skill or a subagent is taken to judge it by its name.
    return known.inexact && hook.matcher !== undefined;
  });
}

/** Starts the adapter for each call that may be a watched one. Empty where the client makes none. */
export function matcherIn(hook: Hook, there: HookDialect): string | undefined {
  if (hook.matcher === undefined) return undefined;
  const names = watchedTools(hook).flatMap((tool) =>
    tool === MCP_TOOLS ? (anyServerTool(there) ?? []) : (there.tools[tool]?.names ?? []),
  );
  return [...new Set(names)].join("|");
}
