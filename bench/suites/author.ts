// An author's waits: a build with nothing changed, and an edit under --watch.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync, renameSync, rmSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { CLI, freshFolder, median, ms, panskill, printTable, race, ratio, run, verdict } from "../harness.ts";
import { project, SKILLS } from "../workloads.ts";

const OUTPUTS = [".agents/skills", ".claude/skills"];

const root = project({ count: 1000, withFiles: true });
renameSync(join(root, SKILLS), join(root, "skills"));
run(panskill("init", "--to", "claude,codex,gemini,copilot,opencode"), root);
const names = readdirSync(join(root, "skills")).sort();
const manifestIn = (folder: string, name: string): string => join(root, folder, name, "SKILL.md");
// With OpenCode's own rule for the manual-only skills, none is refused.
const manual = names.filter((name) =>
  /^disable-model-invocation: true/m.test(readFileSync(manifestIn("skills", name), "utf8")),
);
const rules = Object.fromEntries(manual.map((name) => [name, "deny"]));
writeFileSync(join(root, "opencode.json"), JSON.stringify({ permission: { skill: rules } }));

function build(expected: RegExp): void {
  const { stdout } = run(panskill("build"), root);
  if (!expected.test(stdout)) throw new Error(`The build said:\n${stdout}`);
}

const builds = await race({
  first: {
    prepare: () => OUTPUTS.map((folder) => rmSync(join(root, folder), { recursive: true, force: true })),
    run: () => build(/Wrote \d{4} files/),
  },
  unchanged: { run: () => build(/up to date/) },
});

/** From saving a SKILL.md until both folders hold the edit. */
async function watchedEdits(count: number): Promise<number[]> {
  const env = { PATH: process.env.PATH, HOME: freshFolder() };
  const child = spawn(process.execPath, [CLI, "build", "--watch"], {
    cwd: root,
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  try {
    await new Promise((resolve, reject) => {
      child.stderr.on("data", (data) => String(data).includes("Watching") && resolve(undefined));
      child.on("exit", () => reject(new Error("The watcher ended.")));
    });
    const times: number[] = [];
    for (let edit = 0; edit < count; edit++) {
      await setTimeout(400);
      const name = names[edit * 61] as string;
      const mark = `\nEdit ${edit}.\n`;
      const watchers = OUTPUTS.map((folder) => watch(join(root, folder, name)));
      const start = performance.now();
      appendFileSync(manifestIn("skills", name), mark);
      await Promise.all(watchers.map((watcher) => once(watcher, "change", { signal: AbortSignal.timeout(10_000) })));
      times.push(performance.now() - start);
      for (const watcher of watchers) watcher.close();
      if (!OUTPUTS.every((folder) => readFileSync(manifestIn(folder, name), "utf8").includes(mark)))
        throw new Error(`The edit of ${name} did not arrive.`);
    }
    return times;
  } finally {
    child.kill();
  }
}
const edits = await watchedEdits(15);

printTable("An author's waits, with the corpus and five runtimes", [
  ["job", "time", "against", "bar", "verdict"],
  ["first `build`", ms(builds.first), "", "", ""],
  [
    "`build`, nothing changed",
    ms(builds.unchanged),
    `${ratio(builds.unchanged, builds.first)} the first`,
    "under 0.2x",
    verdict(builds.unchanged < builds.first / 5),
  ],
  [
    "`build --watch`, one edit",
    ms(median(edits)),
    `slowest of ${edits.length}: ${ms(Math.max(...edits))}`,
    "100 ms",
    verdict(median(edits) <= 100),
  ],
]);
