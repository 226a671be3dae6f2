import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import * as panskill from "panskill";
import {
  AeonSkillSchema,
  compileToAnthropicSkillMd,
  compileToOpenAiGptAction,
  compileToOpenApiTool,
} from "panskill/aeon";
import { expect, test } from "vitest";
import { panskill as run } from "./support/cli.ts";
import { aeon, operationsOf } from "./support/compile.ts";
import { ROOT, skillMd } from "./support/files.ts";

test("the exports are these", () => {
  expect(Object.keys(panskill).sort()).toEqual([
    "LIMITS",
    "LongInteger",
    "SkillError",
    "SkillSchema",
    "TargetSchema",
    "UsageError",
    "compile",
    "compileFiles",
    "convert",
    "inspect",
    "memoryFile",
    "review",
    "stringifyJson",
    "targets",
  ]);
});

test("the version is the package's", () => {
  expect(run("--version").stdout.trim()).toBe(JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version);
});

test("compile gives files and fates, and throws only for a wrong call", async () => {
  const { ok, skills } = await panskill.compile(join(ROOT, "examples/release-notes"), { target: "codex" });
  expect([ok, skills[0].files.map(({ path }) => path)]).toEqual([
    true,
    ["SKILL.md", "agents/openai.yaml", "panskill.json", "references/style.md", "scripts/commits.sh"],
  ]);
  expect(await panskill.compile({ files: { "SKILL.md": "" } }, { target: "codex" })).toMatchObject({
    ok: false,
    diagnostics: [{ code: "missing-frontmatter" }],
  });
  await expect(panskill.compile(ROOT, { target: "nothing" })).rejects.toBeInstanceOf(panskill.UsageError);
});

test("the Aeon compilers give one document each", () => {
  const skill = AeonSkillSchema.parse(aeon());
  const heard = [];
  expect(compileToAnthropicSkillMd(skill, { onDiagnostic: (each) => heard.push(each.path) })).toMatch(
    /^---\nname: pay-back\n.*## Steps\n\n1\. Check the order\./s,
  );
  expect(heard).toContain("provenance");
  expect(operationsOf(compileToOpenApiTool(skill))[0].requestBody.content["application/json"].schema.required).toEqual([
    "sum",
  ]);
  const action = compileToOpenAiGptAction(skill, { serverUrl: "https://a.example.com" });
  expect([action.servers, operationsOf(action)[0]["x-openai-isConsequential"]]).toEqual([
    [{ url: "https://a.example.com" }],
    true,
  ]);
  expect(action.info.description).toContain("Check the order.");
  expect(() => compileToOpenApiTool({ ...skill, slug: "No Slug" })).toThrow(panskill.SkillError);
});

test("the core bundles for a browser, and runs with nothing of Node's", async () => {
  const { outputFiles } = await build({
    stdin: { contents: 'export * from "panskill/core";', resolveDir: ROOT },
    bundle: true,
    platform: "browser",
    format: "iife",
    globalName: "core",
    write: false,
  });
  const core = runInNewContext(`${outputFiles[0].text}; core`, { TextEncoder, TextDecoder, URL, Uint8Array });
  const source = { files: { "SKILL.md": skillMd("demo", "disable-model-invocation: true\nmodel: x") } };
  const options = { target: ["codex", "gpt-action", "aeon"] };
  const texts = ({ files }) => Array.from(files, ({ path, content }) => [path, content.text()]);
  const expected = texts(await panskill.compile(source, options));
  expect(expected).toHaveLength(8);
  expect(texts(await core.compileFiles(source, options))).toEqual(expected);
});

test("compile takes an Aeon document or an IR, and refuses what is no source", async () => {
  const [ir] = (await panskill.inspect(aeon())).skills;
  for (const source of [aeon(), ir])
    expect(await panskill.compile(source, { target: "claude" })).toMatchObject({
      ok: true,
      skills: [{ name: "pay-back" }],
    });
  for (const call of [[null, { target: "claude" }], [[], { target: "claude" }], ["examples"]]) {
    await expect(panskill.compile(...call)).rejects.toBeInstanceOf(panskill.UsageError);
  }
});
