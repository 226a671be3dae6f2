// The list of tools in MCP's terms. Its three readers are for a client without the skills extension.
import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import type { ApiReply } from "../../io/http/options.ts";
import { isObject } from "../../model/json.ts";
import { memoized } from "../../model/memo.ts";
import { type OpenedText, toolsOfSkill, toolsOn } from "../../registry/tools/list.ts";
import type { ListedTool } from "../../registry/tools/tool.ts";
import { notFound } from "../errors.ts";
import { readyForSearch } from "../listings.ts";
import { operationsOf } from "../operations.ts";
import { findSkill, type ServedSkill, type Snapshot } from "../snapshot.ts";
import { runOnFile } from "../threads/run.ts";
import { mapYielding } from "../yielding.ts";
import { mcpSkillsOf, mcpTextOf, offeredToModel } from "./skills.ts";

const textOf = memoized(async (served: ServedSkill): Promise<OpenedText> => {
  const text = (await mcpTextOf(served)) ?? notFound("That skill is not offered over MCP. The server's log says why.");
  return {
    name: served.name,
    skill: served.skill,
    text,
    readPage: (...args) => runOnFile("resourcePage", served, ...args),
  };
});

/** A model may know a skill by its own name, or by its name in MCP. */
async function skillNamed(snapshot: Snapshot, name: string): Promise<ServedSkill> {
  const known = snapshot.byName.has(name) ? undefined : (await mcpSkillsOf(snapshot)).get(name);
  return findSkill(snapshot, known?.name ?? name, false);
}

const toolsOf = memoized(async (snapshot: Snapshot): Promise<Map<string, ListedTool>> => {
  const offered = await offeredToModel(snapshot);
  const operations = await mapYielding(offered, (served) => {
    if (!served.skill.operations?.length) return undefined;
    // Each skill's tools are remembered, so they can be made one skill at a time.
    toolsOfSkill(operationsOf(served));
    return operationsOf(served);
  });
  const tools = toolsOn({
    list: (query) => readyForSearch(offered, query),
    open: (name) => skillNamed(snapshot, name).then(textOf),
    operations,
  });
  return new Map(tools.map((tool) => [tool.name, tool]));
});

function annotationsOf({ reaches, consequential }: ListedTool): Tool["annotations"] {
  if (reaches === "skills") return { readOnlyHint: true, openWorldHint: false };
  if (consequential) return { readOnlyHint: false, destructiveHint: true };
  return reaches === "api" ? { destructiveHint: false } : undefined;
}

/** An operation without a handler is not listed, since the model could only fail with it. */
export const listTools = async (snapshot: Snapshot): Promise<Tool[]> =>
  [...(await toolsOf(snapshot)).values()]
    .filter(({ reaches }) => reaches !== "none")
    .map((tool) => {
      const { name, description, inputSchema, outputSchema } = tool;
      return { name, description, inputSchema, outputSchema, annotations: annotationsOf(tool) } as Tool;
    });

/** Gives `undefined` if there is no such tool. */
export async function callTool(
  snapshot: Snapshot,
  name: string,
  input: unknown,
  abortSignal?: AbortSignal,
): Promise<CallToolResult | undefined> {
  const tool = (await toolsOf(snapshot)).get(name);
  if (!tool) return undefined;
  const output = await tool.execute(input, { abortSignal });
  return {
    ...textResult(typeof output === "string" ? output : JSON.stringify(output)),
    ...(isObject(output) && { structuredContent: output }),
    ...(tool.reaches === "api" && (output as ApiReply).status >= 400 && { isError: true }),
  };
}

export const textResult = (text: string): CallToolResult => ({ content: [{ type: "text", text }] });
