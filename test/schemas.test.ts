import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { SCHEMAS } from "../scripts/schemas.ts";
import { inspect, targets } from "../src/index.ts";
import { USUAL_SYNTAX } from "../src/model/syntax.ts";
import { to } from "./support/compile.ts";
import { ROOT, readTree } from "./support/files.ts";

const json = (path) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));

const SAMPLES = {
  "skill.ir.schema.json": (await inspect([join(ROOT, "examples"), join(ROOT, "golden/skill-md-stargraph/input")]))
    .skills,
  "skill.schema.json": [json("examples/order-desk/skill.json")],
  "skill.aeon.schema.json": [json("examples/expense-approval/skill.aeon.json")],
  "target.schema.json": targets.filter(({ name }) => /^(claude|gpt-action)/.test(name)),
  "carry.schema.json": [
    JSON.parse((await to("opencode", readTree(join(ROOT, "examples/release-notes")))).output["panskill.json"]),
  ],
};

/** The value, with each part in turn removed, given another type, or given one key more. */
function* damaged(value) {
  yield* [null, "", -1.5, [null]];
  if (typeof value !== "object" || value === null) return;
  if (!Array.isArray(value)) yield { ...value, Surplus: 1 };
  for (const key of Object.keys(value)) {
    const { [key]: inner, ...without } = value;
    if (!Array.isArray(value)) yield without;
    for (const other of damaged(inner))
      yield Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: other });
  }
}

test("schemas/ has no other file", () =>
  expect(readdirSync(join(ROOT, "schemas")).sort()).toEqual(Object.keys(SCHEMAS).sort()));

test.each(Object.entries(SCHEMAS))("%s is not stale", async (file, schema) => {
  await expect(`${JSON.stringify(z.toJSONSchema(schema, { io: "input" }), null, 2)}\n`).toMatchFileSnapshot(
    join(ROOT, "schemas", file),
  );
});

describe.each(Object.entries(SAMPLES))("with %s", (file, samples) => {
  test("ajv accepts and refuses what zod does", () => {
    const ajv = addFormats(new Ajv2020({ strictTuples: false })).compile(
      z.toJSONSchema(SCHEMAS[file], { io: "input" }),
    );
    const verdicts = new Set();
    for (const value of samples.flatMap((sample) => [sample, ...damaged(sample)])) {
      const { success } = SCHEMAS[file].safeParse(value);
      if (ajv(value) !== success) expect.fail(`zod says ${success} and ajv does not: ${JSON.stringify(value)}`);
      verdicts.add(success);
    }
    expect(verdicts.size).toBe(2);
  });
});

test("each target's file has its name and its sources", () => {
  expect([...new Set(targets.map(({ name, isRow }) => `${isRow ? "table" : name}.yaml`))].sort()).toEqual(
    readdirSync(join(ROOT, "targets")).sort(),
  );
  expect(targets.filter(({ sources, evidence }) => !sources?.length || !evidence)).toEqual([]);
});

test("the usual syntax is Claude Code's", () =>
  expect(targets.find(({ name }) => name === "claude").syntax).toEqual(USUAL_SYNTAX));
