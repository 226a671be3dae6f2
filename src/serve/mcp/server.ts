// The MCP server, and its two transports.

import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import {
  createMcpHandler,
  isJSONRPCRequest,
  isJSONRPCResponse,
  type McpHttpHandler,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { SkillsExtension } from "@modelcontextprotocol/server/ext/skills";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { catalogueInstructions } from "../../compiler/bundle/merge.ts";
import { diagnostic } from "../../model/diagnostics.ts";
import { memoized } from "../../model/memo.ts";
import { VERSION } from "../../model/version.ts";
import type { Catalogue } from "../catalogue.ts";
import { forClient } from "../errors.ts";
import { SERVE_LIMITS } from "../options.ts";
import type { Snapshot } from "../snapshot.ts";
import { getPrompt, listPrompts } from "./prompts.ts";
import { guarded, offeredToModel, readResource, skillSource } from "./skills.ts";
import { callTool, listTools, textResult } from "./tools.ts";

/** Claude Code keeps no more of a server's instructions (code.claude.com/docs/en/mcp). */
const KEPT_BYTES = 2000;

const instructionsOf = memoized(async (snapshot: Snapshot) => {
  const skills = (await offeredToModel(snapshot)).map(({ skill }) => skill);
  return catalogueInstructions(skills, KEPT_BYTES);
});

/** Handlers read the catalogue at each request, so a connection sees skills come and go. */
async function mcpServerFor(catalogue: Catalogue): Promise<McpServer> {
  const { report } = catalogue.settings;
  const skills = new SkillsExtension({
    source: skillSource(catalogue),
    onWarning: ({ path, message }) => report(diagnostic("skill-not-offered", `${path}: ${message}`)),
  });
  const mcp = new McpServer(
    { name: "panskill", version: VERSION },
    { extensions: [skills], instructions: await instructionsOf(catalogue.snapshot) },
  );
  const { server } = mcp;
  server.registerCapabilities({ tools: { listChanged: true }, prompts: { listChanged: true } });
  server.setRequestHandler("resources/read", ({ params }) => readResource(catalogue, params.uri));
  server.setRequestHandler("prompts/list", async () => ({ prompts: await listPrompts(catalogue.snapshot) }));
  server.setRequestHandler("prompts/get", ({ params }) =>
    guarded("prompts/get", report, () => getPrompt(catalogue.snapshot, params.name, params.arguments)),
  );
  server.setRequestHandler("tools/list", async () => ({ tools: await listTools(catalogue.snapshot) }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq: { signal } }) => {
    // A fault comes back as a result, so that the model can read it and try again.
    const result = await callTool(catalogue.snapshot, params.name, params.arguments ?? {}, signal).catch((error) => ({
      ...textResult(forClient(error, params.name, report).message),
      isError: true,
    }));
    if (!result) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "There is no tool of that name.");
    return result;
  });
  return mcp;
}

export function mcpOverHttp(catalogue: Catalogue): McpHttpHandler {
  const handler = createMcpHandler(() => mcpServerFor(catalogue), { maxRequestBodySize: SERVE_LIMITS.requestBytes });
  catalogue.onChange(() => {
    handler.notify.resourcesChanged();
    handler.notify.promptsChanged();
    handler.notify.toolsChanged();
  });
  return handler;
}

/** Gives the function that ends the connection, once the requests that have come are answered. */
export function mcpOverStdio(catalogue: Catalogue): () => Promise<void> {
  let current: McpServer | undefined;
  catalogue.onChange(() => {
    // Sending fails if the client has gone, and then it needs no news.
    for (const list of ["Resource", "Prompt", "Tool"] as const)
      current?.server[`send${list}ListChanged`]().catch(() => {});
  });

  // The SDK drops its unanswered requests when its input ends, as a pipe from a script does at once. So it sees no end.
  const transport = new StdioServerTransport(process.stdin.pipe(new PassThrough(), { end: false }));
  const connect = async (): Promise<McpServer> => {
    current = await mcpServerFor(catalogue);
    return current;
  };
  const connection = serveStdio(connect, { transport });
  const unanswered = new Set<unknown>();
  const { onmessage, send } = transport;
  transport.onmessage = (message) => {
    if (isJSONRPCRequest(message) && message.method !== "subscriptions/listen") unanswered.add(message.id);
    onmessage?.(message);
  };
  transport.send = async (message) => {
    await send.call(transport, message);
    if (isJSONRPCResponse(message)) unanswered.delete(message.id);
  };

  return async () => {
    const deadline = Date.now() + SERVE_LIMITS.graceMs;
    while (unanswered.size > 0 && Date.now() < deadline) await sleep(10);
    await connection.close();
  };
}
