// Starts a server, and asks each of its routes once.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { CLI } from "./harness.ts";

/**
 * Runs in the server, and answers a message with its memory or its longest stall since the last message. A stall is
 * the CPU time that the answering thread takes between two turns, so other load does not count. Linux tells that time.
 */
const PROBE = `
  import { readFileSync } from "node:fs";
  const used = () => parseInt(readFileSync("/proc/thread-self/schedstat", "latin1")) / 1e6;
  let last, longest = 0, timer;
  const turn = () => { const now = used(); longest = Math.max(longest, now - (last ?? now)); last = now; };
  process.on("message", (asked) => {
    if (asked === "memory") return gc(), gc(), process.send(process.memoryUsage());
    timer ??= setInterval(turn, 2);
    turn();
    process.send(longest);
    longest = 0;
  });
  process.channel.unref();`;

const children: ChildProcess[] = [];
process.on("exit", () => {
  for (const child of children) child.kill();
});

export interface Server {
  child: ChildProcess;
  url: string;
}

export async function launch(...args: string[]): Promise<Server> {
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "ignore", "ipc"] });
  children.push(child);
  const [printed] = await Promise.race([once(child.stdout as NodeJS.ReadableStream, "data"), once(child, "exit")]);
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(String(printed)) ?? [];
  if (!url) throw new Error("A server did not start.");
  return { child, url };
}

export function serve(...args: string[]): Promise<Server> {
  const probe = `data:text/javascript,${encodeURIComponent(PROBE)}`;
  return launch("--expose-gc", "--import", probe, CLI, "serve", ...args, "--port", "0");
}

export async function probe<T>({ child }: Server, what: "memory" | "stall"): Promise<T> {
  child.send(what);
  return (await once(child, "message"))[0];
}

const TOKEN = "bench-".repeat(6);
const headers = {
  authorization: `Bearer ${TOKEN}`,
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};

/** In milliseconds. */
export type Figures = Map<string, { time: number; stall: number }>;

/** Each reply is the first of its kind, so that no cache helps. */
export async function firstReplies(root: string, { hasMatrix = true } = {}): Promise<Figures> {
  const began = performance.now();
  // No operation is called, so nothing leaves this machine.
  const server = await serve(root, "--no-watch", "--call-apis", "--token", TOKEN);
  const figures: Figures = new Map([["start-up", { time: performance.now() - began, stall: 0 }]]);

  async function ask(route: string, path: string, init?: RequestInit): Promise<() => Record<string, never>> {
    await probe(server, "stall");
    const sent = performance.now();
    const response = await fetch(server.url + path, { headers, ...init });
    const bytes = Buffer.from(await response.arrayBuffer());
    figures.set(route, { time: performance.now() - sent, stall: await probe(server, "stall") });
    // A target may refuse a skill for its size, after the same work.
    if (!response.ok && response.status !== (path === "/nothing" ? 404 : 422))
      throw new Error(`${path} gave ${response.status}.`);
    return () => JSON.parse(bytes.toString().replace(/^event: message\ndata: /, ""));
  }
  async function mcp(method: string, params = {}, route = method): Promise<{ tools?: { name: string }[] }> {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const { result, error } = (await ask(`MCP ${route}`, "/mcp", { method: "POST", body }))();
    if (!result || (result as { isError?: true }).isError)
      throw new Error(`${route}: ${JSON.stringify(error ?? result)}`);
    return result;
  }

  const [{ name = "" } = {}] = (await ask("listSkills", "/skills"))().skills ?? [];
  await ask("listSkills, a search", "/skills?query=review+a+pull+request");
  const [path] = (await ask("getSkill", `/skills/${name}`))().resources ?? [];
  if (path) await ask("getResource", `/skills/${name}/resource?path=${path}`);
  await ask("a skill's document", `/skills/${name}/openapi.json`);
  await ask("the merged document", "/openapi.json");
  await ask("the merged GPT action", "/gpt-action/openapi.json");
  const [{ url = "" } = {}] = (await ask("well-known index", "/.well-known/agent-skills/index.json"))().skills ?? [];
  await ask("well-known download", `/.well-known/agent-skills/${url}`);
  await ask("a path that nothing serves", "/nothing");
  await ask("Stargraph's records", "/v1/registry/skills");

  await mcp("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "b", version: "1" } });
  const search = (await mcp("tools/list")).tools?.find((tool) => tool.name.endsWith("_search"));
  if (search) await mcp("tools/call", { name: search.name, arguments: { query: "list things" } }, "an API's search");
  for (const list of ["prompts", "resources", "skills"]) await mcp(`${list}/list`);
  await mcp("skills/get", { uri: `skill://${name}/SKILL.md` });
  await mcp("resources/read", { uri: `skill://${name}/${path ?? "SKILL.md"}` });
  await mcp("prompts/get", { name });
  await mcp("tools/call", { name: "getSkill", arguments: { name } }, "getSkill");

  await ask("page: the list", "/api/skills");
  await ask("page: a skill", `/api/skill?skill=${name}`);
  if (hasMatrix) await ask("page: every runtime", `/api/matrix?skill=${name}`);
  await ask("page: one runtime", `/api/outcome?skill=${name}&target=codex`);
  await ask("page: review", `/api/review?skill=${name}`);
  if (path) await ask("page: a file", `/api/file?skill=${name}&path=${path}`);
  await ask("page: download", `/api/download?skill=${name}&target=codex`);
  server.child.kill();
  return figures;
}
