// 1,000 real skills through the built command, judged by other people's validators.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { installTools } from "../../scripts/tools.ts";
import { findLocalSkills } from "../../src/io/disk/local.ts";
import { panskill } from "../support/cli.ts";
import { ROOT, readTree, SHARED, scratch, skillMd } from "../support/files.ts";
import { distinctTargets } from "../support/targets.ts";
import { openApiFaults } from "./openapi-oracle.ts";

const CORPUS = join(SHARED, "corpus");
const top = mkdtempSync(join(tmpdir(), "panskill-corpus-"));
afterAll(() => rmSync(top, { recursive: true }));

const main = panskill([
  "convert",
  CORPUS,
  "--to",
  "claude,openapi,gpt-action",
  "--server-url",
  "https://skills.example.com",
  "-o",
  top,
  "--json",
]);
const skillsIn = (folder) => readdirSync(folder).filter((name) => !name.startsWith("."));
const withoutRecord = ({ ".panskill-output.json": _, ...files }) => files;

test("the main job writes 1,000 skills for each target", () => {
  expect(main.status).toBe(0);
  expect(skillsIn(top).map((target) => skillsIn(join(top, target)).length)).toEqual([1000, 1000, 1000]);
});

test("a file keeps its bytes unless its fate says otherwise, or its header needed repair", () => {
  const repaired = new Set(
    main.json.diagnostics.filter(({ code }) => code === "header-repaired").map(({ skill }) => skill),
  );
  const written = main.json.skills.filter(({ target }) => target === "claude");
  expect(repaired.size).toBeLessThan(3);
  for (const [index, { location }] of findLocalSkills(CORPUS, () => {}).entries()) {
    const { name, fates } = written[index];
    const isRewritten = (field, all = fates) => all.some((each) => each.field === field && each.fate === "rewritten");
    const untouched = (files, all) =>
      Object.fromEntries(Object.entries(files).filter(([path]) => !isRewritten(`files.${path}`, all)));
    const { "SKILL.md": manifest, ...resources } = readTree(location, "latin1");
    const { "SKILL.md": output, "panskill.json": _, ...others } = readTree(join(top, "claude", name), "latin1");
    const isSame = !repaired.has(name) && !isRewritten("body");
    expect([name, output === manifest, untouched(others)]).toEqual([name, isSame, untouched(resources)]);
    const { "agents/openai.yaml": policy, ...shipped } = resources;
    for (const target of ["openapi", "gpt-action"]) {
      const there = main.json.skills.filter((each) => each.target === target)[index];
      expect(readTree(join(top, target, name), "latin1")).toMatchObject(untouched(shipped, there.fates));
    }
  }
});

test("each OpenAPI document and GPT action fits the official 3.1 schema, and the action's limits", async () => {
  const examples = scratch();
  panskill(["convert", join(ROOT, "examples"), "--to", "openapi,gpt-action", "--run-modules", "-o", examples]);
  const folders = [top, examples].flatMap((out) =>
    ["openapi", "gpt-action"].flatMap((target) => skillsIn(join(out, target)).map((name) => join(out, target, name))),
  );
  expect(folders).toHaveLength(2012);
  for (const folder of folders) {
    const document = JSON.parse(readFileSync(join(folder, "openapi.json"), "utf8"));
    expect([folder, await openApiFaults(document)]).toEqual([folder, []]);
    if (!folder.includes("/gpt-action/")) continue;
    const descriptions = Object.values(document.paths)
      .flatMap(Object.values)
      .map(({ description = "" }) => description.length);
    expect(Math.max(document.info.description.length, ...descriptions)).toBeLessThanOrEqual(300);
    expect(readFileSync(join(folder, "instructions.md"), "utf8").length).toBeLessThanOrEqual(8000);
  }
  expect(await openApiFaults({ openapi: "3.1.0", info: { title: "no version" }, paths: {} })).not.toEqual([]);
});

test.each([
  ["corpus", 1000],
  ["cases", 38],
])("each agentskills output of the %s passes the reference validator", async (source, count) => {
  const { validate } = await import(join(installTools("validators"), "skills-ref/dist/index.js"));
  const out = scratch();
  panskill(["convert", join(SHARED, source), "--to", "agentskills", "--allow-unenforced", "-o", out]);
  expect(skillsIn(out)).toHaveLength(count);
  for (const name of skillsIn(out)) expect([name, await validate(join(out, name))]).toEqual([name, []]);
  const bad = scratch();
  expect(await validate(scratch({ "SKILL.md": skillMd(basename(bad), "version: x") }))).not.toEqual([]);
});

const direct = readTree(join(top, "claude"), "latin1");
test.each(distinctTargets.filter(({ bundle }) => !bundle).map(({ name }) => name))(
  "Claude → %s → Claude gives back every file byte for byte",
  (target) => {
    const [there, back] = [scratch(), scratch()];
    expect(panskill(["convert", CORPUS, "--to", target, "--allow-unenforced", "-o", there]).status).toBe(0);
    expect(panskill(["convert", there, "--to", "claude", "-o", back]).status).toBe(0);
    const returned = withoutRecord(readTree(back, "latin1"));
    expect(Object.keys(returned)).toEqual(Object.keys(direct));
    expect(Object.keys(direct).filter((path) => returned[path] !== direct[path])).toEqual([]);
  },
);
