// Jobs run in turn, as whole processes, each in a fresh state. A figure is the median of five after a warm-up.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const CLI = resolve(import.meta.dirname, "../dist/cli.cjs");
export const CORPUS = resolve(import.meta.dirname, "../../shared/corpus");
const RUNS = Number(process.env.BENCH_RUNS ?? 5);

const top = mkdtempSync(join(process.env.BENCH_DIR ?? tmpdir(), "panskill-bench-"));
process.on("exit", () => rmSync(top, { recursive: true, force: true }));

export const freshFolder = (): string => mkdtempSync(join(top, "run-"));

const home = join(top, "home");
mkdirSync(home);

/** No peer reports its use, or looks for an update. */
const QUIET = { DO_NOT_TRACK: "1", GH_TELEMETRY: "false", GH_NO_UPDATE_NOTIFIER: "1" };

/** Runs a program with an empty home and only PATH, and gives its output. A failure ends the benchmark. */
export function run(command: string[], cwd: string, statuses = [0]): { stdout: string; stderr: string } {
  const [program = "", ...args] = command;
  const result = spawnSync(program, args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: home, ...QUIET },
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (!statuses.includes(result.status ?? -1))
    throw new Error(`${command.join(" ")} failed:\n${result.stderr?.slice(-2000)}`);
  return result;
}

export const panskill = (...args: string[]): string[] => [process.execPath, CLI, ...args];

export interface Job {
  /** Runs before each timing, and is not timed. */
  prepare?(): unknown;
  run(): unknown;
}

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] as number;

/** The median of each job, in milliseconds. */
export async function race<Name extends string>(jobs: Record<Name, Job>, runs = RUNS): Promise<Record<Name, number>> {
  const times = Object.entries<Job>(jobs).map(([name, job]) => ({ name, job, taken: [] as number[] }));
  for (let round = 0; round <= runs; round++) {
    for (const { job, taken } of times) {
      await job.prepare?.();
      const start = performance.now();
      await job.run();
      if (round > 0) taken.push(performance.now() - start);
    }
  }
  return Object.fromEntries(times.map(({ name, taken }) => [name, median(taken)])) as Record<Name, number>;
}

/** The most memory that a Node program held, in MB. `command` starts with `node`. */
export function peakMemory([node = "", ...args]: string[], cwd: string): number {
  const probe = 'data:text/javascript,process.on("exit",()=>console.error("\\npeak",process.resourceUsage().maxRSS))';
  return Number(/peak (\d+)\s*$/.exec(run([node, "--import", probe, ...args], cwd).stderr)?.[1]) / 1024;
}

export const countFiles = (folder: string): number =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()).length;

export const ms = (time: number): string => `${Math.round(time)} ms`;
export const ratio = (a: number, b: number): string => `${(a / b).toFixed(2)}x`;
export const verdict = (isMet: boolean): string => (isMet ? "met" : "MISSED");

/** Rows for a table of goals. */
export const atLeast = (what: string, a: number, b: number, goal: number) => [
  what,
  `at least ${goal}x`,
  ratio(a, b),
  verdict(a / b >= goal),
];
export const atMost = (what: string, a: number, b: number, goal: number) => [
  what,
  `at most ${goal}x`,
  ratio(a, b),
  verdict(a / b <= goal),
];

/** Prints a Markdown table, ready for the docs. */
export function printTable(title: string, [head = [], ...rows]: (string | number)[][]): void {
  const line = (cells: (string | number)[]): string => `| ${cells.join(" | ")} |`;
  console.log([`### ${title}`, "", line(head), line(head.map(() => "---")), ...rows.map(line), ""].join("\n"));
}
