// Runs a command in a folder of its own, and gives all that a user could see of it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync } from "node:fs";
import { get } from "node:http";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { unzipSync } from "fflate";
import { CLI, panskillServer } from "../support/cli.ts";
import { readTree, scratch, writeTree } from "../support/files.ts";
import { runInHost } from "../support/host/run.mjs";

/**
 * Gives a function that takes steps, each a command line or files to write, and shows what the last one did.
 * Runs that begin with the same steps share them, unless their `round` differs.
 */
export function runner(env = {}) {
  const top = scratch();
  const runs = new Map();
  const limit = limiter(availableParallelism());

  function run(steps, { round = 0, visit = undefined } = {}) {
    const key = JSON.stringify([steps, round, Boolean(visit)]);
    if (!runs.has(key)) runs.set(key, runLast(steps, visit));
    return runs.get(key);
  }

  let count = 0;
  async function runLast(steps, visit) {
    const place = join(top, `run-${count++}`);
    const [cwd, home] = ["project", "home"].map((name) => join(place, "files", name));
    const start = steps.slice(0, -1).findLastIndex((step) => typeof step === "string") + 1;
    if (start > 0) cpSync((await run(steps.slice(0, start))).folder, join(place, "files"), { recursive: true });
    for (const folder of [cwd, home]) mkdirSync(folder, { recursive: true });
    for (const files of steps.slice(start, -1)) writeTree(cwd, files);

    const own = { NO_COLOR: "1", HOME: home, USERPROFILE: home, PANSKILL_CACHE_DIR: join(place, "cache") };
    const options = { cwd, env: { ...process.env, ...env, ...own } };
    const { status, ...said } = await limit(() => execute(steps.at(-1).split(" "), options, visit));
    const folder = join(place, "files");
    const output = steady(JSON.stringify(said).replaceAll(place, "<folder>"));
    return {
      folder,
      cache: own.PANSKILL_CACHE_DIR,
      seen: { status, output, files: opened(readTree(folder, "latin1")) },
    };
  }
  return run;
}

function limiter(most) {
  const running = new Set();
  return async (work) => {
    while (running.size >= most) await Promise.race(running);
    const result = work().finally(() => running.delete(result));
    running.add(result);
    return result;
  };
}

/** Without what differs from run to run, or follows from something else: ports, times, digests and sizes. */
const steady = (output) =>
  output
    .replace(/(127\.0\.0\.\d):\d+/g, "$1:<port>")
    .replace(/\d{4}-\d\d-\d\dT[\d:]+\.\d+Z/g, "<time>")
    .replace(/\b[0-9a-f]{12,}\b/g, "<digest>")
    .replace(/[\d.]+ (bytes|[kKM]i?B)\b/g, "<size>");

/** A signature records some flags whether or not they did anything, so only its signers count. */
const opened = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [steady(path), contentOf(path, content)]));

function contentOf(path, content) {
  if (path.endsWith(".sig")) return JSON.parse(content).signatures.map(({ keyid }) => keyid);
  if (content.includes(" KEY-----") && /\.(key|pub)$/.test(path)) return "<key>";
  if (!path.endsWith(".zip") || !content.startsWith("PK")) return steady(content);
  const entries = Object.entries(unzipSync(Buffer.from(content, "latin1")));
  return opened(Object.fromEntries(entries.map(([name, bytes]) => [name, Buffer.from(bytes).toString("latin1")])));
}

/** A command that stays up is asked a few things, and then stopped. */
async function execute(args, options, visit = async (ask) => ask()) {
  if (args.includes("--watch")) return watching(args, options);
  const ask = { serve: askOverHttp, mcp: askOverMcp }[args[0]];
  if (!ask) return runInHost({ program: CLI, args, ...options });
  const server = await panskillServer(args, options);
  if (!server.stop) return server;

  const replies = await visit(() => ask(server), options.cwd, args).finally(server.stop);
  return { ...(await server.ended), status: "stays up", replies, ...(args[0] === "mcp" && { stdout: "" }) };
}

/** Nothing but the end of its process stops a watch. */
async function watching(args, options) {
  const child = spawn(process.execPath, [CLI, ...args], options);
  const said = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].on("data", (chunk) => {
      said[name] += chunk;
      if (said[name].includes("Watching ")) child.kill();
    });
  }
  await once(child, "close");
  return { status: child.killed ? "stays up" : child.exitCode, ...said };
}

function askOverHttp({ url }) {
  const ask = async (path, headers = {}) => {
    const [response] = await once(get(url + path, { headers }), "response");
    return [response.statusCode, await text(response)];
  };
  const paths = ["/skills/demo", "/.well-known/agent-skills/index.json", "/api/skill?skill=demo"];
  return Promise.all([...paths.map((path) => ask(path)), ask("/health", { host: "skills.example.com" })]);
}

async function askOverMcp({ stdin, stdout }) {
  const ask = async (method, params = {}) => {
    stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: method, method, params })}\n`);
    for (let lines = ""; ; ) {
      lines += (await once(stdout, "data")).join("");
      const reply = lines.match(/.*\n/g)?.find((line) => JSON.parse(line).id === method);
      if (reply) return reply;
    }
  };
  const client = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  await ask("initialize", client);
  return [
    await ask("tools/list"),
    await ask("prompts/list"),
    await ask("tools/call", { name: "getSkill", arguments: { name: "demo" } }),
  ];
}

/** Writes files under a running server, and waits for its replies to change: briefly, where they should not. */
export const afterWriting = (files) => async (ask, cwd, args) => {
  const before = JSON.stringify(await ask());
  writeTree(cwd, files);
  for (let tries = args.includes("--no-watch") ? 10 : 300; tries > 0; tries--) {
    await setTimeout(100);
    if (JSON.stringify(await ask()) !== before) break;
  }
  return ask();
};
