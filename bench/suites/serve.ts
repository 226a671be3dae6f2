// First replies on large inputs; getSkill against a bare node:http server, and under load while files change.
// It needs wrk on PATH.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { CLI, median, ms, printTable, ratio, verdict } from "../harness.ts";
import { INPUTS } from "../large-inputs.ts";
import { project, SKILLS } from "../workloads.ts";

const ROUNDS = Number(process.env.BENCH_RUNS ?? 5);
const SOAK_SECONDS = 30;
const CONNECTIONS = 50;
/** What compiled code and the collector's own state may add. */
const NOISE_MB = 3;

/** Answers a message with the memory that is still held after a collection. */
const PROBE = `data:text/javascript,process.on("message",()=>{gc();gc();process.send(process.memoryUsage())})`;
const BARE = `
  const body = require("node:fs").readFileSync(process.argv[1]);
  const headers = { "content-type": "application/json", "content-length": body.length };
  const server = require("node:http").createServer((_, reply) => reply.writeHead(200, headers).end(body));
  server.listen(0, "127.0.0.1", () => console.log("http://127.0.0.1:" + server.address().port));`;

const children: ChildProcess[] = [];

async function launch(...args: string[]): Promise<{ child: ChildProcess; url: string }> {
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "ignore", "ipc"] });
  children.push(child);
  const [printed] = await Promise.race([once(child.stdout as NodeJS.ReadableStream, "data"), once(child, "exit")]);
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(String(printed)) ?? [];
  if (!url) throw new Error("A server did not start.");
  return { child, url };
}

async function load(url: string, seconds: number, ...more: string[]) {
  const { stdout } = await promisify(execFile)("wrk", ["-t1", `-c${CONNECTIONS}`, `-d${seconds}s`, ...more, url]);
  const faults = stdout.match(/(?:Socket errors|Non-2xx or 3xx responses):.*/g) ?? [];
  return {
    rate: Number(/Requests\/sec:\s+([\d.]+)/.exec(stdout)?.[1]),
    requests: Number(/(\d+) requests in/.exec(stdout)?.[1]),
    errors: faults
      .flatMap((line) => line.split(":")[1]?.match(/\d+/g) ?? [])
      .reduce((sum, count) => sum + Number(count), 0),
  };
}

async function memoryOf(child: ChildProcess): Promise<{ held: number; resident: number }> {
  child.send("measure");
  const [{ heapUsed, external, rss }] = await once(child, "message");
  return { held: (heapUsed + external) / 2 ** 20, resident: rss / 2 ** 20 };
}

/** Start-up, and then each reply as the first of its kind. */
async function firstReplies(root: string): Promise<Record<string, number>> {
  const times: Record<string, number> = {};
  async function timed<T>(name: string, step: () => Promise<T>): Promise<T> {
    const began = performance.now();
    const result = await step();
    times[name] = Math.round(performance.now() - began);
    return result;
  }
  const { child, url } = await timed("start-up", () => launch(CLI, "serve", root, "--port", "0"));
  const get = (name: string, path: string): Promise<string> =>
    timed(name, async () => {
      const response = await fetch(url + path);
      if (!response.ok) throw new Error(`${path} gave ${response.status}.`);
      return response.text();
    });
  const name = encodeURIComponent(JSON.parse(await get("listSkills", "/skills")).skills[0].name);
  await get("getSkill", `/skills/${name}`);
  await get("OpenAPI document", "/openapi.json");
  await get("page: the skill", `/api/skill?skill=${name}`);
  await get("page: every runtime", `/api/matrix?skill=${name}`);
  await get("well-known index", "/.well-known/agent-skills/index.json");
  child.kill();
  return times;
}

const folder = project({ count: 1000, withFiles: true });
const root = join(folder, SKILLS);
try {
  const columns: Record<string, number>[] = [];
  for (const input of Object.values(INPUTS)) columns.push(await firstReplies(join(input, SKILLS)));
  printTable("Start-up and first replies on large inputs (ms, one run)", [
    ["", ...Object.keys(INPUTS)],
    ...Object.keys(columns[0] ?? {}).map((name) => [name, ...columns.map((times) => times[name] as number)]),
  ]);

  const began = performance.now();
  const { child, url } = await launch("--expose-gc", "--import", PROBE, CLI, "serve", root, "--port", "0");
  const startUp = performance.now() - began;
  const replies: { name: string; path: string; bytes: Buffer }[] = [];
  for (const name of readdirSync(root)) {
    const path = `/skills/${encodeURIComponent(name)}`;
    const response = await fetch(url + path);
    const bytes = Buffer.from(await response.arrayBuffer());
    if (response.ok) replies.push({ name, path, bytes });
  }

  const typical = replies.toSorted((a, b) => a.bytes.length - b.bytes.length)[
    replies.length >> 1
  ] as (typeof replies)[0];
  writeFileSync(join(folder, "reply.json"), typical.bytes);
  const bare = await launch("-e", BARE, join(folder, "reply.json"));
  const rates: [number[], number[]] = [[], []];
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, base] of [url, bare.url].entries()) {
      const { rate, errors } = await load(base + typical.path, round === 0 ? 1 : 2);
      if (errors > 0) throw new Error(`${base} gave ${errors} errors.`);
      if (round > 0) rates[index]?.push(rate);
    }
  }
  const [ours, theirs] = rates.map(median) as [number, number];
  printTable(`getSkill of the median skill (${typical.bytes.length} bytes), of 1,000 that loaded in ${ms(startUp)}`, [
    ["panskill, requests/s", "bare node:http", "ratio", "at least 0.5x"],
    [Math.round(ours), Math.round(theirs), ratio(ours, theirs), verdict(ours >= theirs / 2)],
  ]);

  // Every skill is asked for in turn, while ten are written over in place, as an editor would.
  const script = join(folder, "every-skill.lua");
  const paths = replies.map(({ path }) => JSON.stringify(path)).join(",");
  writeFileSync(
    script,
    `paths = {${paths}}\nn = 0\nrequest = function() n = n % #paths + 1; return wrk.format(nil, paths[n]) end\n`,
  );
  const edited = replies.slice(0, 10).map(({ name, path }) => {
    const file = join(root, name, "SKILL.md");
    return { path, file, text: readFileSync(file, "utf8") };
  });
  let edits = 0;
  async function soak(seconds: number) {
    let last = edited[0] as (typeof edited)[0];
    const timer = setInterval(() => {
      last = edited[edits % edited.length] as typeof last;
      writeFileSync(last.file, `${last.text}\nEdit ${++edits}.\n`);
    }, 100);
    const result = await load(url, seconds, "-s", script).finally(() => clearInterval(timer));
    await sleep(1500);
    if (!(await (await fetch(url + last.path)).text()).includes(`Edit ${edits}.`))
      throw new Error("The last edit is not served.");
    return { ...result, ...(await memoryOf(child)) };
  }
  const before = await soak(5);
  const editsBefore = edits;
  const after = await soak(SOAK_SECONDS);
  const change = (key: "held" | "resident"): string => `${before[key].toFixed(1)} → ${after[key].toFixed(1)} MB`;
  printTable(`${CONNECTIONS} connections for ${SOAK_SECONDS} s while files change, after 5 s of the same`, [
    [
      "requests",
      "edits",
      "errors",
      "held after a collection",
      "resident",
      `no error, and under ${NOISE_MB} MB more held`,
    ],
    [
      after.requests,
      edits - editsBefore,
      after.errors,
      change("held"),
      change("resident"),
      verdict(after.errors === 0 && after.held - before.held < NOISE_MB),
    ],
  ]);
} finally {
  for (const child of children) child.kill();
}
