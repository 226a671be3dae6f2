import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { panskill } from "../support/cli.ts";
import { ROOT, readTree, scratch, skillMd } from "../support/files.ts";
import { project, skills } from "./support.ts";

const TWO = "targets: [claude, codex]";
const MANUAL = { "skills/deploy/SKILL.md": skillMd("deploy", "disable-model-invocation: true") };

test("stale output goes, and what someone wrote or edited stays", () => {
  const { run, path, write, read, outputs } = project(TWO, {
    ...skills("a", "b", "c"),
    ".claude/skills/mine/SKILL.md": "Mine",
  });
  run("build", "skills/a");
  renameSync(path("skills/a"), path("skills/d"));
  rmSync(path("skills/b"), { recursive: true });
  write({
    ...skills("d"),
    ".claude/skills/b/SKILL.md": "Edited",
    ".claude/skills/a/notes.md": "Notes",
    ".agents/skills/c/SKILL.md": "Also",
  });
  expect(run("build --json").codes.sort()).toEqual(["output-conflict", "output-conflict"]);
  expect(outputs()).toEqual([
    ".agents/skills/c",
    ".agents/skills/d",
    ".claude/skills/b",
    ".claude/skills/c",
    ".claude/skills/d",
    ".claude/skills/mine",
  ]);
  expect(["a/notes.md", "b/SKILL.md", "mine/SKILL.md"].map((file) => read(`.claude/skills/${file}`))).toEqual([
    "Notes",
    "Edited",
    "Mine",
  ]);
  expect(read(".agents/skills/c/SKILL.md")).toBe("Also");
  expect(run("build --force").status).toBe(0);
  expect(read(".agents/skills/c/SKILL.md")).toBe(skillMd("c"));
});

test("the output of a target that left the config goes, and that of the last skill only by force", () => {
  const { run, write, path, outputs } = project("targets: [claude, codex, agentskills]", skills("a"));
  run("build");
  write({ "panskill.config.yaml": "targets: claude" });
  run("build");
  expect(outputs()).toEqual([".claude/skills/a"]);
  rmSync(path("skills/a"), { recursive: true });
  expect([run("build --json").codes, outputs()]).toEqual([["empty-source"], [".claude/skills/a"]]);
  expect([run("build --force").status, outputs()]).toEqual([0, []]);
  expect(run("build").status).toBe(0);
});

test("a broken skill keeps its output, and stops neither the others nor their pruning", () => {
  const { run, write, path, outputs } = project("targets: claude", {
    ...skills("b"),
    "skills/folder/SKILL.md": skillMd("alpha"),
  });
  run("build");
  rmSync(path("skills/b"), { recursive: true });
  write({ ...skills("c"), "skills/folder/SKILL.md": "---\nname: alpha\n" });
  expect(run("build --json").codes).toEqual(["unclosed-frontmatter"]);
  expect(outputs()).toEqual([".claude/skills/alpha", ".claude/skills/c"]);
});

test("--check writes nothing, passes on a fresh copy, and shows drift as a diff", () => {
  const built = project(TWO, { ...skills("a", "b"), "skills/a/run.sh": "#!/bin/sh\n" });
  expect(built.run("build --check").status).toBe(1);
  expect(built.outputs()).toEqual([]);
  built.run("build");
  const { run, root, home, write, path } = project();
  cpSync(built.root, root, { recursive: true });
  expect(run("build --check").status).toBe(0);

  write({ "skills/a/SKILL.md": skillMd("a", "", "Do more.\n") });
  chmodSync(path(".claude/skills/a/run.sh"), 0o644);
  rmSync(path("skills/b"), { recursive: true });
  const before = readTree(root);
  const { status, stdout } = run("build --check");
  expect(status).toBe(1);
  for (const part of [
    "+++ b/.agents/skills/a/SKILL.md",
    "-Do the work.\n+Do more.",
    "run.sh should be executable",
    "--- a/.claude/skills/b/SKILL.md",
  ])
    expect(stdout).toContain(part);
  expect(run("build --check --json").codes).toEqual(Array(5).fill("output-outdated"));
  expect([readTree(root), readTree(home)]).toEqual([before, {}]);
});

describe("a manual-only skill", () => {
  test("keeps each reader's means beside the prose", () => {
    const { run, read } = project("targets: [codex, antigravity]", MANUAL);
    expect(run("build --json").codes).toEqual(["unenforced-restriction"]);
    expect(run("build --allow-unenforced --json").codes).toEqual(["restriction-weakened"]);
    expect(read(".agents/skills/deploy/SKILL.md")).toContain("Never start it on your own");
    expect(read(".agents/skills/deploy/agents/openai.yaml")).toContain("false");
  });

  test.each([
    ["targets: [claude, cline]", ".claude", "--allow-unenforced"],
    [TWO, ".agents", "agents/openai.yaml"],
  ])("is an error where a runtime reads the source and would start it (%s)", (targets, folder, remedy) => {
    const { run } = project(`${targets}\nsource: ${folder}/skills`, {
      [`${folder}/skills/deploy/SKILL.md`]: MANUAL["skills/deploy/SKILL.md"],
    });
    expect(run("build")).toMatchObject({ status: 1, stderr: expect.stringContaining(remedy) });
  });
});

test("denied tools are refused in a folder that a runtime without them shares", () => {
  const { run, read } = project("targets: [claude, copilot]", {
    "skills/a/SKILL.md": skillMd("a", "disallowed-tools: Bash"),
  });
  expect(run("build --json").codes).toEqual(["unenforced-restriction"]);
  run("build --allow-unenforced");
  expect(read(".claude/skills/a/SKILL.md")).toMatch(/disallowed-tools: Bash.*do not use these tools/s);
});

test("a shared file keeps text inert in every reader, and relies only on what all of them fill", () => {
  const body = "Move $0 in ${CLAUDE_SKILL_DIR}. Say `hi!` and `bye`.\n";
  const { run, read } = project("targets: [claude, opencode]", {
    "skills/a/SKILL.md": skillMd("a", 'argument-hint: "[file]"', body),
  });
  expect(run("build --json").codes.sort()).toEqual(["instructions-rewritten", "text-rewritten"]);
  expect(read(".claude/skills/a/SKILL.md")).toContain("Move <file> in <skill-dir>. Say `hi! ` and");
});

test("a skill overrides a field for one target, or opts out of it", () => {
  const settings = "skills:\n  a: { claude: { model: opus, license: null }, gemini: false }\n  gone: { claude: false }";
  const { run, read, outputs } = project(`targets: [claude, codex, gemini]\n${settings}`, {
    ...skills("b"),
    "skills/a/SKILL.md": skillMd("a", "license: MIT"),
  });
  expect(run("build --json").codes).toEqual(["unknown-skill"]);
  expect(outputs()).toEqual([".agents/skills/b", ".claude/skills/a", ".claude/skills/b", ".codex/skills/a"]);
  expect(read(".claude/skills/a/SKILL.md")).toBe(skillMd("a", "model: opus"));
  expect(read(".codex/skills/a/SKILL.md")).toBe(skillMd("a", "license: MIT"));
});

test("build and convert leave each other's skills alone", () => {
  const { run, path, write, outputs } = project("targets: codex", {
    ...skills("a", "b"),
    "other/x/SKILL.md": skillMd("x"),
  });
  run("convert other skills/a --to codex -o .agents/skills");
  expect(run("build").status).toBe(0);
  rmSync(path("skills/a"), { recursive: true });
  run("convert other --to codex -o .agents/skills");
  write({ "skills/x/SKILL.md": skillMd("x", "", "Another.\n") });
  expect(run("build").stderr).toContain("was written by `panskill convert`");
  expect(outputs()).toEqual([".agents/skills/b", ".agents/skills/x", "other/x"]);
});

test("--global writes to the home, where projects do not prune each other", () => {
  const [first, second] = [project(TWO, skills("a")), project(TWO, skills("b"))];
  const build = ({ root }) => panskill("build --global --json", { cwd: root, env: first.env });
  expect([build(first).status, build(second).status, first.outputs()]).toEqual([0, 0, []]);
  second.write(skills("a"));
  expect(build(second).codes).toEqual(["output-conflict", "output-conflict"]);
  rmSync(first.path("skills/a"), { recursive: true });
  first.run("build --global --force");
  expect(Object.keys(readTree(first.home)).filter((path) => path.endsWith("SKILL.md"))).toEqual([
    ".agents/skills/b/SKILL.md",
    ".claude/skills/b/SKILL.md",
  ]);
});

test.each([
  ["the source", ".claude/skills", "../skills", "codex"],
  ["a folder that is yet to be built", ".claude/skills", "../.agents/skills", "claude+codex"],
  ["one skill", ".claude/skills/a", "../../skills/a", "codex"],
])("a link to %s counts as that", (_, link, to, target) => {
  const { run, path, read } = project(TWO, skills("a"));
  mkdirSync(join(path(link), ".."), { recursive: true });
  symlinkSync(to, path(link));
  for (const args of ["build --json", "build --force --json"])
    expect(run(args).json).toMatchObject({ ok: true, skills: [{ directory: ".agents/skills", target }] });
  expect(read(".claude/skills/a/SKILL.md")).toBe(skillMd("a"));
});

test("a project that is one skill does not copy its output into itself", () => {
  const { run, outputs } = project(`${TWO}\nsource: .`, { "SKILL.md": skillMd("a") });
  run("build");
  expect(run("build --json").json.changes).toEqual([]);
  expect(outputs()).toEqual([".agents/skills/a", ".claude/skills/a"]);
});

test("a config of version 1 builds", () => {
  const config = readFileSync(join(ROOT, "test/fixtures/v1/project/panskill.config.yaml"), "utf8");
  const { run, read, path } = project(config, skills("alpha", "beta"));
  expect(run("build --json").codes).toEqual([]);
  expect(JSON.parse(read("built/openapi/beta/openapi.json")).servers[0].url).toContain("https://skills.example.com");
  expect(JSON.parse(read("built/plugin/plugins/tools/.claude-plugin/plugin.json")).version).toBe("1.0.0");
  expect(existsSync(path("built/openapi/alpha"))).toBe(false);
  expect(run("build --check").status).toBe(0);
});

test("a home that cannot hold the cache costs nothing but time", () => {
  const { root } = project(TWO, skills("a"));
  expect(
    panskill("build", { cwd: root, env: { PANSKILL_CACHE_DIR: join(scratch({ file: "" }), "file") } }).status,
  ).toBe(0);
});

test("`rules` hold for a build's warnings, but hide no refusal", () => {
  const { run } = project("targets: antigravity\nrules: { field-carried: off, unenforced-restriction: off }", {
    ...MANUAL,
    "skills/a/SKILL.md": skillMd("a", "model: opus"),
  });
  expect(run("build --json").codes).toEqual(["unenforced-restriction"]);
  expect(run("build --check").stdout).not.toContain("up to date");
});

test("`check .` and `migrate .` pass over the output, unless it is named", () => {
  const { run } = project("targets: [claude, codex, plugin]", { ...MANUAL });
  run("build");
  const files = (args) => run(`${args} --json`).json.skills.map(({ file }) => file);
  expect(run("check . --json").codes).toEqual([]);
  expect([files("check ."), files("migrate .")]).toEqual([Object.keys(MANUAL), Object.keys(MANUAL)]);
  expect(files("migrate skills .claude/skills")).toHaveLength(2);
  expect(files("check .agents")).toEqual([".agents/skills/deploy/SKILL.md"]);
});
