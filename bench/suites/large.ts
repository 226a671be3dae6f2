// Each command and the library on inputs of every shape, at two sizes: ten times the input may take 11 times as long.
// BENCH_SCALE=1 takes the sizes in the shapes' names, and several minutes.

import { join } from "node:path";
import { compile } from "../../dist/index.js";
import { createSkillRegistry } from "../../dist/registry.js";
import { freshFolder, panskill, printTable, run, verdict } from "../harness.ts";
import { growth, MOST_GROWTH, SHAPES } from "../large-inputs.ts";

const SCALE = Number(process.env.BENCH_SCALE ?? 0.3);

const keys = freshFolder();
run(panskill("keygen", "-o", "bench"), keys);
const [key, publicKey] = [join(keys, "bench.key"), join(keys, "bench.pub")];

function jobsOn(root: string): Record<string, () => unknown> {
  const command =
    (...args: string[]) =>
    () =>
      // `check` fails on what it finds, which is part of its work.
      run(panskill(...args), freshFolder(), args[0] === "check" ? [0, 1] : [0]);
  const project = freshFolder();
  return {
    "convert to codex": command("convert", root, "--to", "codex", "-o", "out"),
    "convert to openapi": command("convert", root, "--to", "openapi", "-o", "out"),
    inspect: command("inspect", root, "--json"),
    roundtrip: command("roundtrip", root, "--via", "codex"),
    check: command("check", root),
    migrate: command("migrate", root),
    list: command("list", root),
    review: command("review", root),
    add: () => run(panskill("add", root, "--to", "codex"), project),
    "update --dry-run": () => run(panskill("update", "--dry-run"), project),
    publish: command("publish", root, "--to", "codex", "--key", key, "-o", "out"),
    "library: compile": () => compile(root, { target: "codex" }),
    "library: discover": () => createSkillRegistry({ roots: [root] }).listSkills(),
    // These come last, since signing writes into the input.
    sign: command("sign", root, "--key", key),
    verify: command("verify", root, "--key", publicKey),
  };
}

async function timesOn(root: string): Promise<Map<string, number>> {
  const times = new Map<string, number>();
  for (const [name, job] of Object.entries(jobsOn(root))) {
    const began = performance.now();
    await job();
    times.set(name, performance.now() - began);
  }
  return times;
}

const rows = new Map<string, [small: number, large: number][]>();
for (const make of Object.values(SHAPES)) {
  const [small, large] = [await timesOn(make(SCALE / 10)), await timesOn(make(SCALE))];
  for (const [name, time] of large) rows.set(name, [...(rows.get(name) ?? []), [small.get(name) as number, time]]);
}
printTable(`Large inputs at ${SCALE} of their size: ms in one run, and ÷ the time at a tenth of that`, [
  ["", ...Object.keys(SHAPES), `at most ${MOST_GROWTH}x`],
  ...Array.from(rows, ([name, pairs]) => [
    name,
    ...pairs.map(([small, large]) => growth(small, large)),
    verdict(pairs.every(([small, large]) => large <= MOST_GROWTH * small)),
  ]),
]);
