// Publishing into a new site, beside 0.1.0 and Node's own start.
import { earlier } from "../earlier.ts";
import { atLeast, atMost, freshFolder, ms, panskill, printTable, race, run } from "../harness.ts";
import { project, SKILLS } from "../workloads.ts";

const [many, one] = [project({ count: 1000, withFiles: true }), project({ count: 1, withFiles: true })];
const key = `${freshFolder()}/team`;
run(panskill("keygen", "-o", key), one);

/** 0.1.0 refuses a few of the skills, and so has less to do. */
const publishing = (command: typeof panskill, cwd: string) => ({
  run: () =>
    run(
      command("publish", SKILLS, "--key", `${key}.key`, "-o", freshFolder()),
      cwd,
      command === earlier ? [0, 1] : [0],
    ),
});

const times = await race({
  many: publishing(panskill, many),
  manyEarlier: publishing(earlier, many),
  one: publishing(panskill, one),
  oneEarlier: publishing(earlier, one),
  node: { run: () => run([process.execPath, "-e", "0"], one) },
});
printTable("Publishing", [
  ["skills", "panskill", "0.1.0", "`node -e 0`"],
  ["1,000", ms(times.many), ms(times.manyEarlier), ""],
  ["1", ms(times.one), ms(times.oneEarlier), ms(times.node)],
]);
printTable("Goals of publishing", [
  ["ratio", "goal", "measured", ""],
  atLeast("0.1.0 to panskill, 1,000 skills", times.manyEarlier, times.many, 3),
  atMost("one skill to `node -e 0`", times.one, times.node, 3),
]);
