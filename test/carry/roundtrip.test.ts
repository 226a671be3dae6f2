// Promises 1 and 3 as properties. PROPERTY_RUNS and PROPERTY_SEED make a longer or another search.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { changedFields, fieldsOf } from "../../src/model/fields.ts";
import { aeonFiles, apiFiles, packageFiles, skillMdFiles } from "../support/arbitraries.ts";
import { read, to } from "../support/compile.ts";
import { distinctTargets } from "../support/targets.ts";

const settings = { seed: Number(process.env.PROPERTY_SEED ?? 1), numRuns: Number(process.env.PROPERTY_RUNS ?? 250) };
const target = fc.constantFrom(...distinctTargets.filter(({ bundle }) => !bundle).map(({ name }) => name));
const options = { allowUnenforced: true };

async function through(chain, files, extra = {}) {
  let output = files;
  for (const name of chain) {
    const result = await to(name, output, { ...options, ...extra });
    fc.pre(result.error?.code !== "nothing-callable");
    expect(result.error).toBeUndefined();
    output = result.output;
  }
  return output;
}

describe.each([
  ["SKILL.md", skillMdFiles, "claude"],
  ["Aeon", aeonFiles, "aeon"],
  ["skill.json", packageFiles, "agentium"],
  ["OpenAPI", apiFiles, "openapi"],
])("%s", { timeout: 3_600_000 }, (_, sources, home) => {
  test("comes back the same through one, two or three targets", async () => {
    const property = fc.asyncProperty(
      sources,
      fc.array(target, { minLength: 1, maxLength: 3 }),
      async (files, chain) => {
        const back = await through([...chain, home], files);
        const straight = await through([home], files);
        const { skill } = await read(back);
        expect(skill).toEqual((await read(straight)).skill);
        expect(fieldsOf(skill)).toEqual(fieldsOf((await read(files)).skill));
        if (home === "claude") expect(back).toEqual(straight);
      },
    );
    await fc.assert(property, settings);
  });

  test("without the carry file, each field that does not come back was reported as lost", async () => {
    const property = fc.asyncProperty(sources, target, async (files, name) => {
      const { output, lost, diagnostics } = await to(name, files, { ...options, carry: false });
      const before = fieldsOf((await read(files)).skill);
      const after = fieldsOf((await read(output, { from: name })).skill);
      const gone = changedFields(before, after).filter((field) => before.has(field));
      expect(output).not.toHaveProperty(["panskill.json"]);
      expect(lost).toEqual(expect.arrayContaining(gone));
      expect(diagnostics.filter(({ code }) => code === "field-lost").map(({ path }) => path)).toEqual(
        expect.arrayContaining(gone),
      );
    });
    await fc.assert(property, settings);
  });
});
