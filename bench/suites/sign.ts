// Signing and verifying beside 0.1.0, sha256sum and Node's own start, and memory beside a file's size.
import { existsSync, readdirSync, renameSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { earlier } from "../earlier.ts";
import { atLeast, atMost, freshFolder, type Job, ms, panskill, peakMemory, printTable, race, run } from "../harness.ts";
import { project, SKILLS } from "../workloads.ts";

const MB = 2 ** 20;
const COMMANDS = ["sign", "verify"] as const;

const keys = freshFolder();
run(panskill("keygen", "-o", "team"), keys);
const KEYS = { sign: join(keys, "team.key"), verify: join(keys, "team.pub") };

/** Each release has its own copy of the skills, and verifies what it has just signed. */
function jobsOf(command: typeof panskill, count: number): Record<(typeof COMMANDS)[number], Job> {
  const cwd = project({ count, withFiles: true });
  const signatures = readdirSync(join(cwd, SKILLS)).map((name) => join(cwd, SKILLS, name, "panskill.sig"));
  const running = (name: (typeof COMMANDS)[number]) => () => run(command(name, SKILLS, "--key", KEYS[name]), cwd);
  function unsign(): void {
    // They are moved, since deleting slows the next writes.
    const away = freshFolder();
    for (const [index, file] of signatures.entries()) if (existsSync(file)) renameSync(file, join(away, `${index}`));
    run(["sync"], cwd);
  }
  return { sign: { prepare: unsign, run: running("sign") }, verify: { run: running("verify") } };
}

const ROWS = {
  one: ["1 skill", jobsOf(panskill, 1)],
  few: ["100 skills", jobsOf(panskill, 100)],
  many: ["1,000 skills", jobsOf(panskill, 1000)],
  earlier: ["1,000 skills, by 0.1.0", jobsOf(earlier, 1000)],
} as const;

const hashed = project({ count: 1000, withFiles: true });
const jobs: Record<string, Job> = {
  node: { run: () => run([process.execPath, "-e", "0"], keys) },
  sha256sum: { run: () => run(["find", SKILLS, "-type", "f", "-exec", "sha256sum", "{}", "+"], hashed) },
};
for (const [row, [, ofRow]] of Object.entries(ROWS)) for (const name of COMMANDS) jobs[`${name} ${row}`] = ofRow[name];
const times = await race(jobs);
const timeOf = (job: string): number => times[job] as number;

printTable(`Signing (\`node -e 0\`: ${ms(timeOf("node"))}; sha256sum of 1,000 skills: ${ms(timeOf("sha256sum"))})`, [
  ["", ...COMMANDS],
  ...Object.entries(ROWS).map(([row, [title]]) => [title, ...COMMANDS.map((name) => ms(timeOf(`${name} ${row}`)))]),
]);
printTable("Goals of signing", [
  ["ratio", "goal", "measured", ""],
  ...COMMANDS.flatMap((name) => [
    atLeast(`${name}: 0.1.0 to panskill, 1,000 skills`, timeOf(`${name} earlier`), timeOf(`${name} many`), 3),
    atMost(`${name}: one skill to \`node -e 0\``, timeOf(`${name} one`), timeOf("node"), 3),
    atMost(`${name}: 1,000 skills to 100`, timeOf(`${name} many`), timeOf(`${name} few`), 11),
  ]),
]);

const peaks = [1, 25, 250].map((size) => {
  const skill = freshFolder();
  writeFileSync(join(skill, "SKILL.md"), "---\nname: large\ndescription: Holds one large file.\n---\n");
  writeFileSync(join(skill, "data.bin"), "");
  truncateSync(join(skill, "data.bin"), size * MB);
  // In a repository, `sign` also looks for the line ends that git would change.
  run(["git", "init", "--quiet"], skill);
  writeFileSync(join(skill, ".gitattributes"), "* text=auto\n");
  return [size, ...COMMANDS.map((name) => peakMemory(panskill(name, skill, "--key", KEYS[name]), keys))];
});
printTable("Peak memory by the size of a file", [
  ["file", ...COMMANDS],
  ...peaks.map((row) => row.map((value) => `${Math.round(value)} MB`)),
]);
