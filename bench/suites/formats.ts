// Each writer and each reader on the corpus, against Claude → Codex.
import { mainTargets as targets } from "../../test/support/targets.ts";
import { CORPUS, freshFolder, type Job, ms, panskill, printTable, race, ratio, run, verdict } from "../harness.ts";

const convert = (source: string, target: string, out = freshFolder()): string => {
  run(
    panskill(
      "convert",
      source,
      "--to",
      target,
      "--allow-unenforced",
      "--server-url",
      "https://skills.example.com",
      "-o",
      out,
    ),
    out,
  );
  return out;
};
const job = (source: string, target: string): Job => ({
  // A source that is read once a round may have left the page cache, which the corpus never does.
  prepare: () => run(["sh", "-c", "tar -c . | wc -c && sync"], source),
  run: () => convert(source, target),
});

const jobs: Record<string, Job> = {};
for (const { name, bundle } of targets) {
  jobs[`write ${name}`] = job(CORPUS, name);
  if (!bundle) jobs[`read ${name}`] = job(convert(CORPUS, name), "claude");
}
const time = await race(jobs, 3);
const base = time["write codex"] as number;
const cell = (taken: number | undefined): string => (taken === undefined ? "" : `${ms(taken)}, ${ratio(taken, base)}`);
printTable("Formats: the corpus to each target and back to Claude, at most twice Claude → Codex", [
  ["target", "write", "read", ""],
  ...targets.map(({ name }) => {
    const [write, read] = [time[`write ${name}`], time[`read ${name}`]];
    return [name, cell(write), cell(read), verdict(Math.max(write ?? 0, read ?? 0) <= 2 * base)];
  }),
]);
