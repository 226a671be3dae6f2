import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import { lastMemoized } from "../../src/model/memo.ts";
import { ROOT } from "./files.ts";
import { runInHost, startInHost } from "./host/run.mjs";

export const CLI = join(ROOT, "dist/cli.cjs");

const runOf = (args, { cwd = ROOT, env = {} }) => ({
  program: CLI,
  args: typeof args === "string" ? args.split(" ") : args,
  cwd,
  env: Object.fromEntries(
    Object.entries({ ...process.env, NO_COLOR: "1", ...env }).filter(([, value]) => value !== undefined),
  ),
});

function resultOf({ args }, { status, stdout, stderr }) {
  const json = args.includes("--json") ? JSON.parse(stdout) : undefined;
  return { status, stdout, stderr, json, codes: json?.diagnostics.map(({ code }) => code) };
}

/** Node reads these variables only as it starts, and a standard input ends only once. */
const needsOwnProcess = ({ args, env }, input) =>
  input !== "" ||
  args[0] === "mcp" ||
  Object.entries(env).some(([name, value]) => /^(NODE_|LC_|LANG|TZ$)/.test(name) && value !== process.env[name]);

/** Runs the built command. Text is split at spaces; pass a list where an argument holds one. */
export function panskill(args, { input = "", ...options } = {}) {
  const run = runOf(args, options);
  if (!needsOwnProcess(run, input)) return resultOf(run, waitFor(run));
  const { cwd, env } = run;
  const settings = { cwd, env, input, encoding: "utf8", maxBuffer: 2 ** 30 };
  return resultOf(run, spawnSync(process.execPath, [CLI, ...run.args], settings));
}

/** The same without blocking, so that the test's servers can answer it. */
export async function panskillAsync(args, options = {}) {
  const run = runOf(args, options);
  return resultOf(run, await runInHost(run));
}

/**
 * Starts `serve` or `mcp`. Once it is up, gives its `stdin`, `stdout`, `url`, `stop` and `ended`.
 * If it ends before that, gives what `panskill` would.
 */
export function panskillServer(args, options = {}) {
  const { host, ended } = startInHost({ ...runOf(args, options), isServer: true });
  const { stdin, stdout, stderr } = host;
  const stop = lastMemoized(() => host.kill() && ended);
  return new Promise((resolve) => {
    let said = "";
    const settle = (result) => {
      for (const stream of [stdout, stderr]) stream.off("data", hear);
      resolve(result);
    };
    const hear = (text) => {
      said += text;
      const [isUp, url] = /Serving \d+ skills? over MCP|(?:Serving .* at |"url": ")(http:\S+:\d+)/.exec(said) ?? [];
      if (isUp) settle({ stdin, stdout, url, stop, ended });
    };
    for (const stream of [stdout, stderr]) stream.on("data", hear);
    ended.then(settle);
  });
}

const startThread = lastMemoized(() => new Worker(join(import.meta.dirname, "host/thread.mjs"), { execArgv: [] }));

function waitFor(run) {
  const thread = startThread();
  thread.unref();
  const { port1, port2 } = new MessageChannel();
  const isDone = new Int32Array(new SharedArrayBuffer(4));
  thread.postMessage({ run, port: port2, isDone }, [port2]);
  Atomics.wait(isDone, 0, 0);
  const { message } = receiveMessageOnPort(port1);
  port1.close();
  return message;
}
