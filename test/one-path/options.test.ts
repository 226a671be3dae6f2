// A flag that a command accepts must change what a user sees. The commands and flags come from the program itself.
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { Command } from "commander";
import { expect, test } from "vitest";
import { loadCommand, SUMMARIES } from "../../src/cli/commands.ts";
import { withOptions } from "../../src/cli/options.ts";
import { SHAPING } from "../../src/model/options.ts";
import { isolate, npmRegistry } from "../sources/servers.ts";
import { scratch, skillMd } from "../support/files.ts";
import { COMMANDS, config, DEFAULTS, KEYS, many, PROBES } from "./options-probes.ts";
import { runner } from "./options-run.ts";

const NAMES = Object.values(SUMMARIES).flatMap(Object.keys);

/**
 * --no-cache must not change what a user sees (see below), --yes needs a terminal (test/install/picking.test.ts),
 * and the others need an API (test/calling/serving.test.ts).
 */
const TRIED_ELSEWHERE = [
  "--no-cache",
  "--yes",
  "--call-apis",
  "--allow-origin",
  "--api-url",
  "--call-timeout",
  "--max-reply-bytes",
];

async function flagsOf(name) {
  const command = new Command(name);
  (await loadCommand(name)).define(command);
  return command.options.map(({ long }) => long).filter((flag) => !TRIED_ELSEWHERE.includes(flag));
}

const keysFor = (name, flag) =>
  Object.keys(PROBES).filter((key) => key === flag || (key.endsWith(` ${flag}`) && key.split(/[, ]/).includes(name)));

const probeFor = (name, flag) => Object.assign({}, DEFAULTS, ...keysFor(name, flag).map((key) => PROBES[key]));

/** The steps of a probe, with `added` at the end of the command line. */
function stepsOf(name, probe, ...added) {
  const steps = probe.steps ?? COMMANDS[name](probe);
  const line = [steps.at(-1), probe.with, ...added].filter(Boolean).join(" ");
  return [KEYS, probe.files, ...steps.slice(0, -1), ...(probe.before ?? []), line];
}

async function registryWith(version) {
  const registry = await npmRegistry();
  registry.publish(scratch({ "package.json": { name: "demo", version }, "SKILL.md": skillMd("demo", "", version) }));
  return registry.url;
}

test.each(NAMES)("each flag of %s changes what it does", { timeout: 180_000 }, async (name) => {
  await isolate();
  const [usual, mirror] = [await registryWith("1.0.0"), await registryWith("2.0.0")];
  const values = { $MIRROR: mirror, $TAKEN_PORT: new URL(mirror).port };
  const run = runner({ npm_config_registry: usual, PANSKILL_KEY: KEYS["team.key"] });

  async function check(flag) {
    if (keysFor(name, flag).length === 0) return `${flag} has no probe`;
    const probe = probeFor(name, flag);
    const both = [stepsOf(name, probe), stepsOf(name, probe, flag, values[probe.value] ?? probe.value)];
    const [without, given] = await Promise.all(both.map(async (steps) => (await run(steps, probe)).seen));
    const misused = [given, ...(probe.liftsRefusal ? [] : [without])].find(({ status }) => status === 2);
    const crashed = [given, without].find(({ output }) => output.includes("internal-error"));
    if (misused ?? crashed) return `the probe of ${flag} does not run: ${(misused ?? crashed).output}`;
    return isDeepStrictEqual(without, given) ? `${flag} changes nothing: ${given.output.slice(0, 500)}` : [];
  }

  const twice = [0, 1].map(async (round) => (await run(stepsOf(name, DEFAULTS), { round })).seen);
  expect((await Promise.all((await flagsOf(name)).map(check))).flat()).toEqual([]);
  // Otherwise any flag would seem to do something.
  expect(await twice[1], "two runs without a flag look the same").toEqual(await twice[0]);
});

test("check --no-cache finds the same, and keeps nothing", async () => {
  const run = runner();
  const [without, given] = await Promise.all(
    ["check skills", "check skills --no-cache"].map((line) => run([many(10), line])),
  );
  expect(given.seen).toEqual(without.seen);
  expect([without, given].map(({ cache }) => existsSync(cache))).toEqual([true, false]);
});

test("each probe has its flag", async () => {
  const used = [];
  for (const name of NAMES) used.push(...(await flagsOf(name)).flatMap((flag) => keysFor(name, flag)));
  expect(Object.keys(PROBES).filter((key) => !used.includes(key))).toEqual([]);
});

test("an option that shapes the output does so from the config, and a signature records it", async () => {
  const run = runner();
  const checks = SHAPING.map(async ([option, { kind, perApi }]) => {
    const [{ long: flag }] = withOptions(new Command(), option).options;
    const probe = probeFor("convert", flag);
    const built = async (settings) => {
      const { seen } = await run([probe.files, config(probe.to, settings), "build"]);
      const { "project/panskill.config.yaml": _, ...files } = seen.files;
      return { ...seen, files };
    };
    const signed = stepsOf("convert", probe, flag, probe.value, "--key team.key");
    const [name, setting] =
      option === "name" ? [probe.value, {}] : ["demo", { [option]: probe.value ?? kind !== "on-by-default" }];
    const inner = probe.source === "skills" ? "/api" : "";
    const [without, given, rebuilt] = await Promise.all([
      built({}),
      built(perApi ? { apis: { [name]: { source: probe.source + inner, ...setting } } } : setting),
      run([...signed, `verify out --key team.pub --rebuild ${probe.source}`]),
    ]);
    expect.soft(given.status, `${option} in the config: ${given.output}`).toBe(0);
    expect.soft(given.files, `${option} in the config`).not.toEqual(without.files);
    expect.soft(rebuilt.seen.status, `${flag} in a signature: ${rebuilt.seen.output}`).toBe(0);
  });
  await Promise.all(checks);
});
