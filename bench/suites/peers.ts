// Claude → Codex beside the other converters, and beside starting Node and copying the files.

import { realpathSync, renameSync } from "node:fs";
import { join } from "node:path";
import { installTools } from "../../scripts/tools.ts";
import {
  atLeast,
  atMost,
  countFiles,
  freshFolder,
  type Job,
  ms,
  panskill,
  peakMemory,
  printTable,
  race,
  run,
  verdict,
} from "../harness.ts";
import { project, SKILLS, type Workload } from "../workloads.ts";

const peers = installTools("peers");
const peer = (name: string, args: string): string[] => [
  process.execPath,
  realpathSync(join(peers, ".bin", name)),
  ...args.split(" "),
];

const COMMANDS = {
  node: [[process.execPath, "-e", "0"]],
  floor: [
    [process.execPath, "-e", "0"],
    ["cp", "-r", SKILLS, "out"],
  ],
  rulesync: [peer("rulesync", "convert --from claudecode --to codexcli -f skills -s")],
  skillkit: [peer("skillkit", "translate --all --to codex --force")],
  panskill: [panskill("convert", SKILLS, "--to", "codex", "-o", "out")],
};
type Name = keyof typeof COMMANDS;

/** The skills move into a fresh project for each run. Nothing is deleted meanwhile, since that slows the next writes. */
function jobsOn(workload: Workload, names: Name[]) {
  let cwd = project(workload);
  const inputs = countFiles(cwd);
  const lastFolders = new Map<Name, string>();
  const job = (name: Name): Job => ({
    prepare() {
      const next = freshFolder();
      renameSync(join(cwd, ".claude"), join(next, ".claude"));
      cwd = next;
      lastFolders.set(name, next);
      run(["sync"], cwd);
    },
    run: () => COMMANDS[name].map((command) => run(command, cwd)),
  });
  const written = (name: Name): number =>
    countFiles(lastFolders.get(name) as string) - (lastFolders.get(name) === cwd ? inputs : 0);
  return { jobs: Object.fromEntries(names.map((name) => [name, job(name)])) as Record<Name, Job>, written };
}

const rows = [["workload", "`node -e 0`", "floor", "rulesync", "skillkit", "panskill"]];
const times = [];
for (const [label, workload] of [
  ["one skill", { count: 1 }],
  ["1,000 skills, SKILL.md only", { count: 1000 }],
  ["1,000 skills with their files", { count: 1000, withFiles: true }],
] as const) {
  const { jobs, written } = jobsOn(workload, Object.keys(COMMANDS) as Name[]);
  const time = await race(jobs);
  times.push(time);
  rows.push([
    label,
    ms(time.node),
    ...(["floor", "rulesync", "skillkit", "panskill"] as const).map(
      (name) => `${ms(time[name])}, ${written(name)} files`,
    ),
  ]);
}
printTable("Claude → Codex", rows);

const [thousand, tenThousand] = [1000, 10_000].map(
  (count) => jobsOn({ count, withFiles: true }, ["panskill"]).jobs.panskill,
) as [Job, Job];
const scale = await race({ thousand, tenThousand });
const memory = peakMemory(COMMANDS.panskill[0] as string[], project({ count: 10_000, withFiles: true }));

const [one, bare, full] = times as [Record<Name, number>, Record<Name, number>, Record<Name, number>];
printTable("Goals", [
  ["ratio", "goal", "measured", ""],
  atLeast("one skill: the faster peer ÷ panskill", Math.min(one.rulesync, one.skillkit), one.panskill, 5),
  atMost("one skill: panskill ÷ `node -e 0`", one.panskill, one.node, 3),
  atLeast("1,000 SKILL.md: rulesync ÷ panskill", bare.rulesync, bare.panskill, 5),
  atLeast("1,000 SKILL.md: skillkit ÷ panskill", bare.skillkit, bare.panskill, 2),
  atLeast("1,000 with files: rulesync ÷ panskill", full.rulesync, full.panskill, 10),
  atMost("1,000 with files: panskill ÷ floor", full.panskill, full.floor, 2),
  atMost("10,000 ÷ 1,000, with files", scale.tenThousand, scale.thousand, 11),
  ["10,000 with files: peak memory", "under 300 MB", `${Math.round(memory)} MB`, verdict(memory < 300)],
]);
