import { readFileSync } from "node:fs";
import { join } from "node:path";
import picocolors from "picocolors";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { renderDiagnostics } from "../../src/cli/render.ts";
import { diagnostic } from "../../src/model/diagnostics.ts";
import { check } from "../../src/project/check/check.ts";
import { sarifOf } from "../../src/project/check/sarif.ts";
import { readProject } from "../../src/project/config.ts";
import { project, skills } from "../project/support.ts";
import { ROOT, scratch, skillMd } from "../support/files.ts";

const FLAWED = { "skills/a b/SKILL.md": `\uFEFF${skillMd("a", "", "See [x](x.md).\n")}` };

test("warnings pass, unless the run is strict or the config says otherwise", () => {
  const { run, write, read } = project(undefined, FLAWED);
  expect(run("check skills")).toMatchObject({ status: 0, stdout: "Checked 1 skill (3 warnings).\n" });
  expect(run("check --strict").status).toBe(1);
  write({
    "panskill.config.yaml":
      "targets: claude\nrules: { dead-link: error, header-repaired: off, name-mismatch: info, folder-renamed: off }",
  });
  for (const [args, folder] of [
    ["check --fix --json", "skills"],
    ["check skills --json", ""],
  ]) {
    const { status, json } = run(args, folder);
    expect([status, json.diagnostics.map(({ code, severity }) => `${severity} ${code}`)]).toEqual([
      1,
      ["info name-mismatch", "error dead-link"],
    ]);
  }
  expect(read("skills/a b/SKILL.md")).toBe(FLAWED["skills/a b/SKILL.md"]);
});

test.each([
  ["dead-links: off", 'Did you mean "dead-link"?'],
  ["invalid-yaml: off", "stays an error"],
])("the rule %j is refused", (rule, words) => {
  expect(project(`targets: claude\nrules: { ${rule} }`, skills("a")).run("check")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(words),
  });
});

test("a project's runtimes drop only a source that they read as it stands", () => {
  const marked = `\uFEFF${skillMd("a")}`;
  expect(project("targets: codex", { "skills/a/SKILL.md": marked }).run("check --json").codes).toEqual([
    "header-repaired",
  ]);
  expect(
    project("targets: codex\nsource: .agents/skills", { ".agents/skills/a/SKILL.md": marked }).run("check --json")
      .codes,
  ).toContain("runtime-drops");
});

test("every error has a path, what was expected, what was found and a hint", () => {
  const { run } = project(undefined, { "a/SKILL.md": "No frontmatter", "b/SKILL.md": skillMd("b", "tools: Read") });
  const { status, stdout } = run("check . gone --to stargraph --format json");
  const errors = JSON.parse(stdout).diagnostics.filter(({ severity }) => severity === "error");
  const text = expect.stringMatching(/./);
  expect(status).toBe(1);
  expect(errors).toMatchObject(Array(3).fill({ path: text, expected: text, actual: text, hint: text }));
});

test("the built command finds what needs the validator", () => {
  const { run } = project(undefined, {
    "a/SKILL.md": skillMd("a", "state_schema: { n: int }\nexamples: [{ inputs: { n: x } }]"),
  });
  expect(run("check --json").codes).toEqual(["example-mismatch"]);
});

test("SARIF names each rule and place, also when the config is broken", () => {
  const { run, write } = project(undefined, FLAWED);
  const [{ tool, results }] = JSON.parse(run("check skills --format sarif").stdout).runs;
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual([
    "header-repaired",
    "name-mismatch",
    "dead-link",
  ]);
  expect(results[2].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: "skills/a%20b/SKILL.md" },
    region: { startLine: 5, startColumn: 5, endLine: 5, endColumn: 14 },
  });
  write({ "panskill.config.yaml": "[" });
  const broken = run("check --format sarif");
  expect([broken.status, JSON.parse(broken.stdout).runs[0].results[0].ruleId]).toEqual([1, "invalid-yaml"]);
});

test("SARIF counts from the repository's top, has help for each rule and a place for each result, and keeps text as text", () => {
  const root = scratch({ ".git/HEAD": "" });
  const found = [
    diagnostic("link-case", "[a] {0}", { file: join(root, "app/skills/a/SKILL.md") }),
    diagnostic("invalid-key", "No place."),
  ];
  const [{ tool, results }] = sarifOf(found, join(root, "app"), join(root, "app/panskill.config.yaml")).runs;
  expect(
    results.map(({ message, locations }) => [message.text, locations[0].physicalLocation.artifactLocation.uri]),
  ).toEqual([
    ["\\[a\\] {{0}}", "app/skills/a/SKILL.md"],
    ["No place.", "app/panskill.config.yaml"],
  ]);
  expect(tool.driver.rules).toMatchObject([
    { fullDescription: { text: expect.stringContaining("key") }, help: { text: expect.stringContaining("key") } },
    { fullDescription: { text: expect.stringContaining("link") }, help: { text: expect.stringContaining("--fix") } },
  ]);
});

test("rules by path go over the general ones, the last one first, and hold for --fix", async () => {
  const flawed = (name) => skillMd(name, "user-invocable: no", "[x](x.md)");
  const { root, read, write } = project(
    `targets: claude
rules: { dead-link: error }
rulesByPath:
  skills/old: { dead-link: info, loose-flag: off }
  "**/c/*.md": { dead-link: off }`,
    { "skills/a/SKILL.md": flawed("a"), "skills/old/b/SKILL.md": flawed("b"), "skills/old/c/SKILL.md": flawed("c") },
  );
  const run = async () => check([join(root, "skills")], { project: await readProject(root), fix: true });
  expect((await run()).diagnostics.map(({ skill, severity, code }) => `${skill} ${severity} ${code}`)).toEqual([
    "a error dead-link",
    "b info dead-link",
  ]);
  expect([read("skills/a/SKILL.md") === flawed("a"), read("skills/old/b/SKILL.md")]).toEqual([false, flawed("b")]);
  write({ "panskill.config.yaml": "targets: claude\nrulesByPath:\n  old:\n    dead-links: off" });
  await expect(run()).rejects.toMatchObject({ diagnostics: [{ line: 4, hint: 'Did you mean "dead-link"?' }] });
});

test.each([
  ["author: Ann  ", "", "author: Ann"],
  ["", "See [the\nguide](x.md).", "[the\nguide](x.md)"],
  ["", "See [it](../x.md#top).", "../x.md"],
  ["", "😀 costs $5,000.", "$5"],
  ["", "a\u200Bb", "\u200B"],
])("the finding in %j %j starts and ends with its cause, and is underlined", async (keys, body, marked) => {
  const text = skillMd("a", keys, body).replaceAll("\n", "\r\n");
  const { diagnostics } = await check([scratch({ "a/SKILL.md": text })], {});
  const [{ line, column, endLine, endColumn }] = diagnostics;
  const offset = (line, column) => text.split(/(?<=\n)/, line - 1).join("").length + column - 1;
  expect(text.slice(offset(line, column), offset(endLine, endColumn))).toBe(marked.replace("\n", "\r\n"));
  const [, , underline] = renderDiagnostics(diagnostics, picocolors.createColors(false), {});
  expect(underline).toBe(`     | ${" ".repeat(column - 1)}${"^".repeat(marked.split("\n")[0].length)}`);
});

test("the underline allows for wide characters", async () => {
  const { diagnostics } = await check([scratch({ "a/SKILL.md": skillMd("a", "", "設定 [図](x.md)") })], {});
  expect(renderDiagnostics(diagnostics, picocolors.createColors(false), {})[2]).toBe("     |      ^^^^^^^^^^");
});

test("the commands of the hooks and of the workflow pass on a built project, and one of each fails on drift", () => {
  const yamlAt = (path) => parse(readFileSync(join(ROOT, path), "utf8"));
  const steps = yamlAt("examples/ci/skills.yml").jobs.skills.steps.map((step) => step.run);
  const commands = [...yamlAt(".pre-commit-hooks.yaml").map(({ entry }) => entry), ...steps].flatMap(
    (line) => /panskill ([^>]*\w)/.exec(line)?.[1] ?? [],
  );
  const { run, write } = project("targets: [claude, codex]", skills("a"));
  run("build");
  expect(commands.map((command) => run(command).status)).toEqual([0, 0, 0, 0, 0]);
  write(skills("b"));
  expect(commands.map((command) => run(command).status)).toEqual([0, 1, 1, 0, 0]);
});

test("a malformed --server-url is a wrong call", () => {
  expect(project(undefined, skills("a")).run("check skills --to gpt-action --server-url junk").status).toBe(2);
});
