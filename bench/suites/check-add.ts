// `check` and `add` beside the fastest linter and installer. Those do less: they check fewer things, and only copy.

import { realpathSync, renameSync } from "node:fs";
import { join } from "node:path";
import { installProgram, installTools } from "../../scripts/tools.ts";
import { atLeast, atMost, countFiles, freshFolder, type Job, ms, panskill, printTable, race, run } from "../harness.ts";
import { project, SKILLS, type Workload } from "../workloads.ts";

const gh = join(installProgram("gh=2.102.0"), "gh");
const skillCheck = realpathSync(join(installTools("linters"), ".bin/skill-check"));
const words = (text: string): string[] => text.split(" ");

const COMMANDS = {
  node: [process.execPath, "-e", "0"],
  check: panskill("check", "skills"),
  again: panskill("check", "skills"),
  skillCheck: [process.execPath, skillCheck, ...words("check . --no-security-scan --no-installs --format json")],
  ghCheck: [gh, ...words("skill publish --dry-run")],
  add: panskill(...words("add ./skills --to codex")),
  ghInstall: [gh, ...words("skill install . --from-local --all --agent codex")],
};
type Name = keyof typeof COMMANDS;

const INSTALLERS: Name[] = ["add", "ghInstall"];
/** Their verdict on the corpus is no failure of the benchmark. */
const LINTERS: Name[] = ["skillCheck", "ghCheck"];

/** The skills move into a fresh project for each run, of which no cache knows. Only `again` is run there before. */
function jobsOn(workload: Workload, names = Object.keys(COMMANDS) as Name[]) {
  let skills = join(project(workload), SKILLS);
  const folders = new Map<Name, string>();
  const runOf = (name: Name) => run(COMMANDS[name], folders.get(name) as string, LINTERS.includes(name) ? [0, 1] : [0]);
  const job = (name: Name): Job => ({
    prepare() {
      const cwd = freshFolder();
      renameSync(skills, join(cwd, "skills"));
      skills = join(cwd, "skills");
      folders.set(name, cwd);
      run(["sync"], cwd);
      if (name === "again") runOf(name);
    },
    run: () => runOf(name),
  });
  const shown = (name: Name, time: number): string =>
    INSTALLERS.includes(name)
      ? `${ms(time)}, ${countFiles(join(folders.get(name) as string, ".agents"))} files`
      : ms(time);
  return { jobs: Object.fromEntries(names.map((name) => [name, job(name)])) as Record<Name, Job>, shown };
}

const [small, large] = [jobsOn({ count: 1 }), jobsOn({ count: 1000, withFiles: true })];
const one = await race(small.jobs);
const full = await race(large.jobs);
const TITLES: Record<Name, string> = {
  node: "`node -e 0`",
  check: "`panskill check`",
  again: "the same, unchanged and run again",
  skillCheck: "`skill-check`",
  ghCheck: "`gh skill publish --dry-run`",
  add: "`panskill add`",
  ghInstall: "`gh skill install`",
};
printTable("Checking and installing", [
  ["job", "one skill", "1,000 skills with their files"],
  ...(Object.keys(TITLES) as Name[]).map((name) => [
    TITLES[name],
    small.shown(name, one[name]),
    large.shown(name, full[name]),
  ]),
]);

const tenfold = await race(jobsOn({ count: 10_000, withFiles: true }, ["check", "add"]).jobs);
printTable("Goals", [
  ["ratio", "goal", "measured", ""],
  atMost("one skill: `check` ÷ `node -e 0`", one.check, one.node, 3),
  atMost("one skill: `add` ÷ `node -e 0`", one.add, one.node, 3),
  atLeast("1,000: skill-check ÷ `check`", full.skillCheck, full.check, 2),
  atLeast("1,000: `gh` ÷ `check`, run again", full.ghCheck, full.again, 1),
  atLeast("1,000: `gh` ÷ `add`", full.ghInstall, full.add, 1),
  atMost("`check`: 10,000 ÷ 1,000", tenfold.check, full.check, 11),
  atMost("`add`: 10,000 ÷ 1,000", tenfold.add, full.add, 11),
]);
