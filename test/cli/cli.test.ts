import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SUMMARIES } from "../../src/cli/commands.ts";
import { CLI, panskill } from "../support/cli.ts";
import { ROOT, readTree, scratch, skillMd } from "../support/files.ts";

const many = (count, extra) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`in/s${n}/SKILL.md`, skillMd(`s${n}`, extra)]));

test("convert lays out one target and several, and prints the contract's JSON", () => {
  const cwd = scratch({ "my skills/a/SKILL.md": skillMd("a", "model: x") });
  panskill(["convert", "my skills", "--to", "claude", "-o", "one"], { cwd });
  const { json, status, stderr } = panskill(["convert", "my skills", "--to", "claude,codex", "-o", "two", "--json"], {
    cwd,
  });
  expect(Object.keys(readTree(cwd)).filter((path) => path.endsWith("SKILL.md"))).toEqual([
    "my skills/a/SKILL.md",
    "one/a/SKILL.md",
    "two/claude/a/SKILL.md",
    "two/codex/a/SKILL.md",
  ]);
  expect([status, stderr]).toEqual([0, ""]);
  expect(json).toMatchObject({
    ok: true,
    skills: [
      { name: "a", target: "claude", files: ["SKILL.md"] },
      { target: "codex", fates: expect.arrayContaining([{ field: "extensions.claude.model", fate: "carried" }]) },
    ],
    diagnostics: [{ severity: "info", code: "field-carried", file: "my skills/a/SKILL.md", line: 4, column: 1 }],
  });
});

test("a diagnostic shows its place, the line, what was expected and a hint", () => {
  const cwd = scratch({ "a/SKILL.md": "---\nname: a\ndescripton: Sorts.\n---\n" });
  expect(panskill("inspect a", { cwd })).toMatchObject({
    status: 1,
    stdout: "",
    stderr: `a/SKILL.md:3:1: error: The frontmatter has no description. [missing-description]
   3 | descripton: Sorts.
     | ^^^^^^^^^^^^^^^^^^
     = expected: text that says what the skill does and when to use it
     = found: nothing
     = hint: Spell "descripton" as "description".

`,
  });
});

test("a long run ends in a summary by cause", () => {
  const { stderr, status } = panskill("convert in --to codex -o out", { cwd: scratch(many(40, "context: fork")) });
  expect(status).toBe(0);
  expect(stderr).toMatch(/40 +warning +field-inactive +in \S+ \S+ and 38 more +codex/);
  expect(stderr.split("\n").length).toBeLessThan(12);
});

test.each([
  ["convert in --to codex -o out --strict", 1],
  ["convert nowhere --to codex -o out", 1],
  ["convert in --to codex -o in/s0/SKILL.md", 1],
  ["convert in --to nothing -o out", 2],
  ["convert in --to ./none.yaml -o out", 2],
  ["convert in --to codex", 2],
  ["convert in --to openapi -o out --server-url skills.example.com", 2],
  ["convert in --to codex -o out --no-such-flag", 2],
  ["frobnicate", 2],
])("%s exits with %i, with one JSON object and no stack", (args, status) => {
  const cwd = scratch(many(1, "context: fork"));
  expect(panskill(`${args} --json`, { cwd })).toMatchObject({
    status,
    json: { ok: false, diagnostics: [{ message: expect.any(String) }] },
  });
  expect(panskill(args, { cwd })).toMatchObject({ status, stderr: expect.not.stringMatching(/\n\s+at /) });
});

test.each(Object.values(SUMMARIES).flatMap(Object.keys))("%s --help has examples", (name) => {
  expect(panskill(`${name} --help`)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`$ panskill ${name}`),
  });
});

test("a user's own target is a file", () => {
  const target =
    "name: mine\ntitle: My agent\nformat: skill-md\nlimits: { description: 12 }\nheader: { keys: [name, description], closed: true }\n";
  const cwd = scratch({ ...many(1, "license: MIT"), "mine.yaml": target, "wrong.yaml": `${target}colour: red\n` });
  expect(panskill("convert in --to ./mine.yaml -o out --json", { cwd }).codes).toEqual(["field-carried", "text-cut"]);
  expect(panskill("roundtrip in --via mine.yaml", { cwd }).status).toBe(0);
  expect(panskill("convert in --to wrong.yaml -o out", { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("wrong.yaml:6:1"),
  });
});

test("roundtrip prints what differs", () => {
  const cwd = scratch(many(1, "model: x"));
  expect(panskill("roundtrip in --via codex,aeon", { cwd }).status).toBe(0);
  expect(panskill("roundtrip in --via codex --no-carry", { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('extensions.claude.model\n    - "x"\n    + (absent)'),
  });
});

test("targets prints the matrix", () => {
  expect(panskill("targets").stdout).toMatch(/^codex +rewritten +carried +refused/m);
  expect(panskill("targets codex --json").json.targets).toMatchObject([
    { name: "codex", supports: { hooks: "carried" } },
  ]);
});

test.each(["inspect in", "inspect in --json", "convert in --to codex -o out", "roundtrip in --via codex --no-carry"])(
  "%s lets no control character through",
  (args) => {
    const cwd = scratch({
      "in/\u001b[2J/SKILL.md":
        '---\nname: "a\\e[31m"\ndescription: "\\e]0;x\\a \u009b \u202e"\nmodel: "\\e[1m"\n---\n\u001b[2J $ARGUMENTS\r',
    });
    const { stdout, stderr } = panskill(args, { cwd });
    expect(stdout).not.toBe("");
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  },
);

test("a closed pipe ends quietly", () => {
  const cwd = scratch({ "a/SKILL.md": skillMd("a", "", "Line.\n".repeat(200_000)) });
  const { stdout, stderr } = spawnSync("sh", ["-c", '"$0" "$1" inspect a | head -n 1', process.execPath, CLI], {
    cwd,
    encoding: "utf8",
  });
  expect([stdout, stderr]).toEqual(["---\n", ""]);
});

test("the same input gives the same bytes in any folder, zone and locale", () => {
  const [first, second] = [
    { TZ: "UTC", LC_ALL: "C" },
    { TZ: "Asia/Kathmandu", LC_ALL: "tr_TR.UTF-8" },
  ].map((env, n) => {
    const cwd = scratch();
    cpSync(join(ROOT, "examples"), join(cwd, `source${n}`), { recursive: true });
    panskill(`convert ${join(cwd, `source${n}`)} --to claude,codex,gpt-action,ir,plugin -o out${n}`, { cwd, env });
    return readTree(join(cwd, `out${n}`));
  });
  expect(Object.keys(first).length).toBeGreaterThan(40);
  expect(first).toEqual(second);
});

test("a user's target gets the keys that it lists, and cannot claim a means that its format lacks", () => {
  const cwd = scratch({
    ...many(1, "tags: [a]"),
    "tags.yaml": "name: x\ntitle: X\nformat: skill-md\nheader: { keys: [name, description, tags], closed: true }",
    "false.yaml": "name: x\ntitle: X\nformat: agentium\nmanualOnly: policy-file",
  });
  expect(panskill("convert in --to tags.yaml -o out --strict", { cwd }).status).toBe(0);
  expect(panskill("convert in --to false.yaml -o out", { cwd }).status).toBe(2);
});

test("a closed pipe does not turn a failure into success", () => {
  const cwd = scratch({ "a/SKILL.md": skillMd("a", "", "Line.\n".repeat(200_000)), "b/SKILL.md": "" });
  expect(
    spawnSync("bash", ["-c", 'set -o pipefail; "$0" "$1" inspect . --json | head -n 1', process.execPath, CLI], { cwd })
      .status,
  ).toBe(1);
});
