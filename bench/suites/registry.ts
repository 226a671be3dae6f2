// Discovery beside the `skills` installer's listing, how it grows, and what a refresh costs.

import { appendFileSync, readdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { installTools } from "../../scripts/tools.ts";
import { atMost, CORPUS, freshFolder, median, ms, panskill, printTable, race, ratio, run } from "../harness.ts";
import { project, SKILLS } from "../workloads.ts";

const RUNS = Number(process.env.BENCH_RUNS ?? 3);
const LIBRARY = JSON.stringify(pathToFileURL(resolve(import.meta.dirname, "../../dist/registry.js")));
const script = (text: string, ...flags: string[]): string[] => [
  process.execPath,
  ...flags,
  "--input-type=module",
  "-e",
  `import { createSkillRegistry } from ${LIBRARY}; ${text}`,
];

// `skills` looks only a few folders deep, so both get the corpus as one flat folder.
const thousand = project({ count: 1000, withFiles: true });
const skills = realpathSync(join(installTools("validators"), ".bin", "skills"));
const listing = (command: string[], count: RegExp) => ({
  run() {
    if (!count.test(run(command, freshFolder()).stdout)) throw new Error(`${command.join(" ")} missed skills.`);
  },
});
const flat = join(thousand, SKILLS);
const time = await race({
  skills: listing(
    ["env", "DO_NOT_TRACK=1", "DISABLE_TELEMETRY=1", "NO_COLOR=1", process.execPath, skills, "add", thousand, "--list"],
    /Found \D*(1000|99\d)\D* skills/,
  ),
  list: listing(panskill("list", flat), /^1000 skills/m),
  listTree: listing(panskill("list", CORPUS), /^1000 skills/m),
  library: listing(
    script(`console.log(createSkillRegistry({ roots: [${JSON.stringify(flat)}] }).listSkills().length)`),
    /^1000$/m,
  ),
});
printTable("Listing 1,000 skills, as whole processes", [
  ["job", "time", "÷ `skills`"],
  ["`skills add --list`", ms(time.skills), ""],
  ["`panskill list`", ms(time.list), ratio(time.list, time.skills)],
  ["`panskill list` on the corpus's own tree", ms(time.listTree), ratio(time.listTree, time.skills)],
  ["a program that imports the registry and lists", ms(time.library), ratio(time.library, time.skills)],
]);

const PROBE = `
  const held = () => (gc(), gc(), process.memoryUsage().heapUsed + process.memoryUsage().external);
  const timed = (step, start = performance.now()) => (step(), performance.now() - start);
  const before = held();
  let registry;
  const first = timed(() => (registry = createSkillRegistry({ roots: ["${SKILLS}"] })));
  const refresh = timed(registry.refresh);
  const bytes = held() - before;
  const bodies = registry.listSkills().reduce((sum, { id }) => sum + registry.loadSkill(id).body.length, 0);
  console.log(JSON.stringify({ first, refresh, bytes, bodies, count: registry.listSkills().length }));`;

type Figures = Record<"first" | "refresh" | "bytes" | "bodies" | "count", number>;

function measure(folder: string): Figures {
  const runs = Array.from(
    { length: RUNS },
    (): Figures => JSON.parse(run(script(PROBE, "--expose-gc"), folder).stdout),
  );
  return Object.fromEntries(
    Object.keys(runs[0] as Figures).map((key) => [key, median(runs.map((each) => each[key as keyof Figures]))]),
  ) as Figures;
}

const small = measure(project({ count: 1000 }));
const large = measure(project({ count: 10_000 }));
const padded = project({ count: 1000 });
for (const name of readdirSync(join(padded, SKILLS)))
  appendFileSync(join(padded, SKILLS, name, "SKILL.md"), "More to say.\n".repeat(8000));
const long = measure(padded);

const each = (figures: Figures, key: keyof Figures): number => figures[key] / figures.count;
const kb = (bytes: number): string => `${(bytes / 1024).toFixed(1)} KB`;
printTable("Discovery in a fresh process", [
  ["skills", "first discovery", "a skill", "held a skill", "body a skill", "refresh"],
  ...[small, large, long].map((figures) => [
    figures.count,
    ms(figures.first),
    `${Math.round(each(figures, "first") * 1000)} µs`,
    kb(each(figures, "bytes")),
    kb(each(figures, "bodies")),
    ms(figures.refresh),
  ]),
]);

printTable("Goals", [
  ["ratio", "goal", "measured", ""],
  atMost("`panskill list` ÷ `skills add --list`", time.list, time.skills, 0.5),
  atMost("time a skill: 10,000 ÷ 1,000", each(large, "first"), each(small, "first"), 1),
  atMost("memory a skill: 10,000 ÷ 1,000", each(large, "bytes"), each(small, "bytes"), 1),
  atMost("memory: with 100 KB more in each body ÷ without", long.bytes, small.bytes, 1.2),
  atMost("refresh ÷ first discovery, 1,000", small.refresh, small.first, 0.2),
  atMost("refresh ÷ first discovery, 10,000", large.refresh, large.first, 0.2),
]);
