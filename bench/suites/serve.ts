// Each route on large inputs; getSkill against a bare node:http server, and under load while files change.
// It needs Linux, and wrk on PATH.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { installTools } from "../../scripts/tools.ts";
import { median, ms, printTable, ratio, verdict } from "../harness.ts";
import { growth, MOST_GROWTH, SHAPES } from "../large-inputs.ts";
import { type Figures, firstReplies, launch, probe, type Server, serve } from "../server.ts";
import { project, SKILLS } from "../workloads.ts";

const GITHUB = join(installTools("apis"), "@octokit/openapi/generated/api.github.com.json");
const LONGEST_STALL_MS = 100;
const ROUNDS = Number(process.env.BENCH_RUNS ?? 3);
const SOAK_SECONDS = 8;
const CONNECTIONS = 50;
/** What compiled code and the collector's own state may add. */
const NOISE_MB = 3;

const BARE = `
  const body = require("node:fs").readFileSync(process.argv[1]);
  const headers = { "content-type": "application/json", "content-length": body.length };
  const server = require("node:http").createServer((_, reply) => reply.writeHead(200, headers).end(body));
  server.listen(0, "127.0.0.1", () => console.log("http://127.0.0.1:" + server.address().port));`;

async function load(url: string, seconds: number, ...more: string[]) {
  const { stdout } = await promisify(execFile)("wrk", ["-t1", `-c${CONNECTIONS}`, `-d${seconds}s`, ...more, url]);
  const faults = stdout.match(/(?:Socket errors|Non-2xx or 3xx responses):.*/g) ?? [];
  return {
    rate: Number(/Requests\/sec:\s+([\d.]+)/.exec(stdout)?.[1]),
    requests: Number(/(\d+) requests in/.exec(stdout)?.[1]),
    faults,
    errors: faults
      .flatMap((line) => line.split(":")[1]?.match(/\d+/g) ?? [])
      .reduce((sum, count) => sum + Number(count), 0),
  };
}

async function memoryOf(server: Server): Promise<{ held: number; resident: number }> {
  const { heapUsed, external, rss } = await probe<NodeJS.MemoryUsage>(server, "memory");
  return { held: (heapUsed + external) / 2 ** 20, resident: rss / 2 ** 20 };
}

async function routes(): Promise<void> {
  const [small, large]: [Figures[], Figures[]] = [[], []];
  for (const make of Object.values(SHAPES)) {
    small.push(await firstReplies(make(0.1)));
    large.push(await firstReplies(make(1)));
  }
  // Compiling GitHub's API for every runtime would take as long as the rest of the suite.
  const all = [...large, await firstReplies(GITHUB, { hasMatrix: false })];
  const names = [...new Set(all.toSorted((a, b) => b.size - a.size).flatMap((figures) => [...figures.keys()]))];
  printTable("First replies: ms in one run, and ÷ the time at a tenth of the input", [
    ["", ...Object.keys(SHAPES), "GitHub's API", `at most ${MOST_GROWTH}x`],
    ...names.map((name) => {
      const pairs = all.map((figures, index) => [small[index]?.get(name)?.time, figures.get(name)?.time] as const);
      const cells = pairs.map(([tenth, time]) => (!time ? "" : tenth ? growth(tenth, time) : Math.round(time)));
      return [name, ...cells, verdict(pairs.every(([tenth = Infinity, time = 0]) => time <= MOST_GROWTH * tenth))];
    }),
  ]);
  printTable("How long each of those holds up other requests, in ms of CPU time", [
    ["", ...Object.keys(SHAPES), "GitHub's API", `at most ${LONGEST_STALL_MS}`],
    ...names.slice(1).map((name) => {
      const stalls = all.map((figures) => figures.get(name)?.stall);
      const cells = stalls.map((stall) => (stall === undefined ? "" : Math.round(stall)));
      return [name, ...cells, verdict(stalls.every((stall = 0) => stall <= LONGEST_STALL_MS))];
    }),
  ]);
}

async function underLoad(): Promise<void> {
  const folder = project({ count: 1000, withFiles: true });
  const root = join(folder, SKILLS);
  const began = performance.now();
  const server = await serve(root);
  const { url } = server;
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
      const { rate, errors } = await load(base + typical.path, 1);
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
    const ended = performance.now();
    while (!(await (await fetch(url + last.path)).text()).includes(`Edit ${edits}.`)) {
      if (performance.now() - ended > 15_000) throw new Error("The last edit is not served.");
      await sleep(50);
    }
    // What is measured is the memory at rest, after the last reload.
    await sleep(1000);
    return { ...result, ...(await memoryOf(server)) };
  }
  const before = await soak(4);
  const editsBefore = edits;
  const after = await soak(SOAK_SECONDS);
  const change = (key: "held" | "resident"): string => `${before[key].toFixed(1)} → ${after[key].toFixed(1)} MB`;
  printTable(`${CONNECTIONS} connections for ${SOAK_SECONDS} s while files change, after 4 s of the same`, [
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
      after.faults.join("; ") || 0,
      change("held"),
      change("resident"),
      verdict(after.errors === 0 && after.held - before.held < NOISE_MB),
    ],
  ]);
  for (const { child } of [server, bare]) child.kill();
}

await routes();
await underLoad();
