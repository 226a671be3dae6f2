// Projects with runtimes that cannot keep a skill manual-only, and with OpenCode's denial.
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { withMembers, withoutMember } from "../../src/model/text/json-edit.ts";
import { panskill } from "../support/cli.ts";
import { readTree, scratch, skillMd } from "../support/files.ts";
import { project, skills } from "./support.ts";

const manual = (name, more = "") => ({
  [`skills/${name}/SKILL.md`]: skillMd(name, `disable-model-invocation: true${more}`),
});

describe("a runtime that ignores the manual-only flag", () => {
  test("costs only those their copy whose every folder it reads", () => {
    const { run, write, outputs } = project(
      "targets: [claude-code, codex, gemini-cli, copilot, opencode, cline, kilo, qwen, pi, droid, kimi]",
      skills("deploy"),
    );
    expect(run("build --json").codes).toEqual([]);
    expect(outputs()).toEqual([".agents/skills/deploy", ".claude/skills/deploy"]);
    write(manual("deploy"));
    const { status, stderr } = run("build");
    expect(status).toBe(1);
    expect(stderr).toMatch(
      /Cline and Kilo Code also read .claude\/skills, and there is no other folder for Claude Code/,
    );
    expect(outputs().map((path) => path.split("/")[0])).toEqual(
      ".codex .factory .gemini .github .kimi-code .opencode .pi .qwen".split(" "),
    );
    expect(run("check").stderr).toContain("no other folder for Claude Code");
  });

  test.each([
    ["opts out", "roo-code: false", [".codex/skills/deploy"]],
    ["may start the skill", "roo: { disable-model-invocation: false }", [".codex/skills/deploy", ".roo/skills/deploy"]],
  ])("fails no build where it %s", (_, setting, folders) => {
    const { run, outputs } = project(`targets: [codex, roo]\nskills: { deploy: { ${setting} } }`, manual("deploy"));
    expect(run("build").status).toBe(0);
    expect(outputs()).toEqual(folders);
  });

  test("is a warning where there are only signs of it, and a note where its means are unknown", () => {
    const { run, write } = project("targets: [claude]", { ...manual("deploy"), ".roo/rules": "" });
    expect(run("build --json").codes).toEqual([]);
    write({ ".clinerules": "", "WARP.md": "" });
    expect(run("build --json")).toMatchObject({ status: 0, codes: ["manual-only-ignored", "manual-only-unknown"] });
  });

  test("becomes a target of `init`, unless that would fail the build, and `list` warns of it", () => {
    const { run, write } = project(undefined, { ...skills("deploy"), "CLAUDE.md": "", ".clinerules": "" });
    expect(run("init --json").json.targets).toEqual(["claude", "cline"]);
    write(manual("deploy"));
    expect(run("init --force --json").json.targets).toEqual(["claude"]);
    expect(run("build").status).toBe(0);
    expect(run("list").stderr).toContain("In Cline, the model can start");
  });

  test("leaves Claude Code its copy where the settings accept that", () => {
    const config = "targets: [claude, cline]\nskills: { deploy: { cline: { disable-model-invocation: false } } }";
    const { run, read } = project(config, manual("deploy"));
    expect(run("build").status).toBe(0);
    expect(read(".claude/skills/deploy/SKILL.md")).toContain("disable-model-invocation: true");
  });

  test("goes without an installed skill that the others get", () => {
    const { run, outputs } = project(undefined, manual("deploy"));
    expect(run("add ./skills --to claude,cline --json").codes).toEqual(["unenforced-restriction"]);
    expect(run("add ./skills --to codex-cli,cline --json")).toMatchObject({ status: 0, codes: ["skill-refused"] });
    expect(outputs()).toEqual([".codex/skills/deploy"]);
    expect(run("install --json")).toMatchObject({ status: 0, codes: [] });
  });

  test("is told of by `build` and `check` where it becomes a target after a skill was installed", () => {
    const files = { ...skills("own"), "kit/deploy/SKILL.md": skillMd("deploy", "disable-model-invocation: true") };
    const { run, write, outputs } = project("targets: [codex]", files);
    run("add ./kit");
    expect(run("build --json").codes).toEqual([]);
    write({ "panskill.config.yaml": "targets: [codex, cline]" });
    expect([run("build --json").codes, run("check --json").codes]).toEqual([["runtime-missing"], ["runtime-missing"]]);
    run("update deploy");
    expect(run("build --json").codes).toEqual([]);
    expect(outputs()).toEqual([".agents/skills/own", ".codex/skills/deploy", "kit/deploy"]);
  });

  test("fails no build where only an installed skill is for it, and still gets no copy", () => {
    const { run, outputs } = project("targets: [codex]", { ...manual("deploy"), "kit/a/SKILL.md": skillMd("a") });
    run("add ./kit --to roo");
    expect(run("build --json").codes).toEqual([]);
    expect(outputs()).toEqual([".codex/skills/deploy", ".roo/skills/a", "kit/a"]);
  });

  test("does not become a target of `add` by a sign, where it finds the others' copies", () => {
    const { run, outputs } = project(undefined, {
      ...manual("deploy"),
      "CLAUDE.md": "",
      ".cline/a": "",
      "QWEN.md": "",
    });
    expect(run("add ./skills --json").status).toBe(0);
    expect(outputs()).toEqual([".claude/skills/deploy", ".qwen/skills/deploy"]);
  });
});

describe("OpenCode's denial", () => {
  const OWN = '{\n  // Ours.\n  "permission": { "skill": { "*": "allow", "old": "deny" } } // Why.\n}\n';

  test("comes and goes with the restriction, and the user's rules and comments stay", () => {
    const { run, read, write, path } = project("targets: [codex, opencode]", {
      ...manual("deploy"),
      ...manual("old"),
      "opencode.jsonc": OWN,
    });
    expect(run("build --check").stdout).toContain('"old": "deny", "deploy": "deny" }');
    expect(run("build --json").codes).toEqual([]);
    expect(read(".agents/skills/deploy/SKILL.md")).toContain("description");
    const denied = OWN.replace('"deny"', '"deny", "deploy": "deny"');
    expect(read("opencode.jsonc")).toBe(denied);

    // A copy stays while its source is broken.
    write({ "skills/deploy/SKILL.md": "---\nname: [\n" });
    run("build");
    expect(read("opencode.jsonc")).toBe(denied);

    write(skills("deploy"));
    rmSync(path("skills/old"), { recursive: true });
    run("build");
    expect([read("opencode.jsonc"), existsSync(path(".panskill-denials.json"))]).toEqual([OWN, false]);
  });

  test("is written for a source that OpenCode reads in place, into a file that goes with it", () => {
    const file = ".claude/skills/deploy/SKILL.md";
    const { run, read, write, path } = project("targets: [claude, opencode]\nsource: .claude/skills", {
      [file]: skillMd("deploy", "disable-model-invocation: true"),
    });
    expect(run("build").status).toBe(0);
    expect(JSON.parse(read("opencode.json"))).toEqual({ permission: { skill: { deploy: "deny" } } });
    write({ [file]: skillMd("deploy") });
    run("build");
    expect(existsSync(path("opencode.json"))).toBe(false);
  });

  test.each([
    { "opencode.json": { permission: { skill: {} } }, "opencode.jsonc": { permission: "allow" } },
    { "opencode.json": { permission: { skill: {}, "*": "allow" } }, "opencode.jsonc": { permission: { skill: {} } } },
    { "opencode.json": { agent: { build: { permission: { skill: "allow" } } } } },
  ])("is not relied on where %j would overrule it", (settings) => {
    const { run, outputs } = project("targets: [codex, opencode]", { ...manual("deploy"), ...settings });
    expect(run("build --json").codes).toEqual(["restriction-weakened"]);
    expect(outputs()).toEqual([".codex/skills/deploy", ".opencode/skills/deploy"]);
  });

  test("joins the rules for skills in their file, where another file's would replace them", () => {
    const settings = { "opencode.json": { permission: { skill: "ask" } }, "opencode.jsonc": "{}" };
    const { run, read } = project("targets: [opencode]", { ...manual("deploy"), ...settings });
    run("build");
    expect(JSON.parse(read("opencode.json")).permission.skill).toEqual({ "*": "ask", deploy: "deny" });
    expect(read("opencode.jsonc")).toBe("{}");
  });

  test("moves behind a wider rule that the user adds, and one of their own stays theirs", () => {
    const { run, read, write } = project("targets: [codex, opencode]", manual("deploy"));
    const rules = (text) => `{ "permission": { "skill": { ${text} } } }`;
    run("build");
    write({ ...manual("old"), "opencode.json": rules('"deploy": "deny", "old": "deny", "*": "allow"') });
    expect(run("build --json").codes).toEqual([]);
    expect(read("opencode.json")).toBe(rules('"*": "allow", "deploy": "deny", "old": "deny"'));
    write(skills("deploy", "old"));
    run("build");
    expect(read("opencode.json")).toBe(rules('"*": "allow", "old": "deny"'));
  });

  test("is asked for by a warning where there are only signs of OpenCode", () => {
    const { run, write } = project("targets: [claude]", { ...manual("deploy"), "opencode.json": "{ broken" });
    expect(run("build --json")).toMatchObject({ status: 0, codes: ["manual-only-ignored"] });
    write({ "opencode.json": { permission: { skill: { deploy: "deny" } } } });
    expect(run("build --json").codes).toEqual([]);
  });

  test("is a warning where a subagent's own rules overrule it", () => {
    const agent = (tools) => ({ "agents/helper.md": skillMd("helper", `tools: ${tools}`) });
    const config = "targets: [opencode]\nsource: [skills, agents]";
    const { run, read, write } = project(config, { ...manual("deploy"), ...agent("Read, Skill") });
    for (const command of ["build", "check"]) expect(run(`${command} --json`).codes).toContain("manual-only-ignored");
    expect(read(".opencode/agents/helper.md")).toMatch(/read: allow\n\s+skill: ask\n/);
    write(agent("Read"));
    expect(run("build --json").codes).not.toContain("manual-only-ignored");
  });

  test("stays until the last of two skills with its name is gone", () => {
    const file = ".claude/skills/deploy/SKILL.md";
    const { run, read, write, path } = project("targets: [claude, opencode]\nsource: .claude/skills", {
      ...manual("deploy"),
      [file]: skillMd("deploy", "disable-model-invocation: true"),
    });
    run("add ./skills --to opencode,gemini");
    run("build");
    expect(run("remove deploy").status).toBe(0);
    expect(read("opencode.json")).toContain('"deploy": "deny"');
    write({ [file]: skillMd("deploy") });
    run("build");
    expect(existsSync(path("opencode.json"))).toBe(false);
  });

  test("counts for `list` only where the project does not overrule the user's, and is readable", () => {
    const { run, write } = project(undefined, { "kit/a/SKILL.md": skillMd("a", "disable-model-invocation: true") });
    const hiding = () => run("list --runtime opencode --json").json.skills[0].manualOnlyFor;
    run("add ./kit --global --to codex,opencode");
    expect(hiding()).toEqual(["opencode"]);
    for (const settings of [{ permission: { skill: { a: "allow" } } }, "{ broken"]) {
      write({ "opencode.json": settings });
      expect(hiding()).toEqual([]);
    }
  });

  test.each([{ skill: { deploy: "allow" } }, { skill: {}, "*": "allow" }])(
    "does not overrule %j, so OpenCode gets a copy of its own",
    (permission) => {
      const { run, read, outputs } = project("targets: [codex, opencode]", {
        ...manual("deploy"),
        "opencode.json": { permission },
      });
      expect(run("build --json").codes).toEqual(["restriction-weakened"]);
      expect(outputs()).toEqual([".codex/skills/deploy", ".opencode/skills/deploy"]);
      expect(JSON.parse(read("opencode.json"))).toEqual({ permission });
    },
  );

  test("comes with `add` and goes with `remove`, whatever `build` does between", () => {
    const { run, read } = project("targets: [claude, opencode]", {
      ...skills("own"),
      "elsewhere/deploy/SKILL.md": skillMd("deploy", "disable-model-invocation: true"),
      "opencode.json": OWN,
    });
    run("add ./elsewhere --dry-run");
    expect(read("opencode.json")).toBe(OWN);
    expect(run("add ./elsewhere").stdout).toContain("opencode.json");
    run("build");
    expect(read("opencode.json")).toContain('"deploy": "deny"');
    run("remove deploy");
    expect(read("opencode.json")).toBe(OWN);
  });

  test("is not written through a link that leaves the project", () => {
    const outside = scratch({ "a.json": "{}" });
    const { run, path, outputs } = project("targets: [codex, opencode]", manual("deploy"));
    symlinkSync(join(outside, "a.json"), path("opencode.json"));
    expect(run("build --json").codes).toEqual(["path-escape"]);
    expect([outputs(), readTree(outside)]).toEqual([[], { "a.json": "{}" }]);
  });

  test.each([
    ["{}\n", '{\n  "a": {\n    "b": "deny"\n  }\n}\n'],
    ['\uFEFF{\r\n\t"x": 1, // c\r\n}', '\uFEFF{\r\n\t"x": 1, // c\r\n\t"a": {\r\n\t\t"b": "deny"\r\n\t},\r\n}'],
    ['{"a": {\n  "x": 1 // c\n}}', '{"a": {\n  "x": 1, // c\n  "b": "deny"\n}}'],
    ['{ "a": { /* c */\n} }', '{ "a": { /* c */\n  "b": "deny"\n} }'],
    ['{ "x": 1 }', '{ "x": 1, "a": { "b": "deny" } }'],
  ])("goes into %j and out again", (before, after) => {
    expect(withMembers(before, ["a"], { b: "deny" })).toBe(after);
    expect(withoutMember(after, ["a", "b"], "deny")).toBe(before);
    expect(withoutMember(after, ["a", "b"], "ask")).toBe(after);
  });

  test("keeps the meaning of one value for all", () =>
    expect(withMembers('{ "a": "ask" }', ["a"], { b: "deny" })).toBe('{ "a": { "*": "ask", "b": "deny" } }'));
});

test("a skill in a category's folder is copied for the runtimes that do not look there", () => {
  const { run, outputs } = project("targets: [codex, gemini]\nsource: .agents/skills", {
    ".agents/skills/ops/deep/SKILL.md": skillMd("deep"),
    ".agents/skills/flat/SKILL.md": skillMd("flat"),
  });
  run("build");
  expect(outputs().filter((path) => !path.startsWith(".agents"))).toEqual([".gemini/skills/deep"]);
});

test("variables move a runtime's folders, also out of the home", () => {
  const { root, home, env } = project("targets: [claude, gemini, opencode, crush]", manual("deploy"));
  const away = scratch();
  const moved = { CLAUDE_CONFIG_DIR: `${away}/c`, GEMINI_CLI_HOME: `${away}/g`, CRUSH_SKILLS_DIR: "~/crush" };
  const options = { cwd: root, env: { ...env, ...moved, XDG_CONFIG_HOME: `${away}/x` } };
  expect(panskill("build --global", options).status).toBe(0);
  const written = (folder) => Object.keys(readTree(folder)).filter((path) => /(SKILL.md|opencode.json)$/.test(path));
  expect([written(away), written(home)]).toEqual([
    [
      "c/skills/deploy/SKILL.md",
      "g/.agents/skills/deploy/SKILL.md",
      "x/opencode/opencode.json",
      "x/opencode/skills/deploy/SKILL.md",
    ],
    ["crush/deploy/SKILL.md"],
  ]);
});

test("a skill that is added to a folder outside the home can be listed and removed", () => {
  const { root, env } = project(undefined, skills("a"));
  const away = scratch();
  const run = (args) => panskill(args, { cwd: root, env: { ...env, CLAUDE_CONFIG_DIR: away } });
  run("add ./skills --global --to claude");
  expect(run("list --runtime claude --json").json.skills).toMatchObject([
    { dir: join(away, "skills/a"), installed: { isEdited: false } },
  ]);
  expect([run("remove a --global").status, existsSync(join(away, "skills/a"))]).toEqual([0, false]);
});

describe("list", () => {
  test("names only the runtimes in use that load a skill", () => {
    const { run } = project(undefined, {
      ".claude/skills/ops/deep/SKILL.md": skillMd("deep"),
      ".agents/skills/folder/SKILL.md": skillMd("other"),
      ".opencode/skill/one/SKILL.md": skillMd("one"),
      ".roo/rules": "",
      "QWEN.md": "",
    });
    const [deep, one, other] = run("list --json").json.skills;
    expect(deep).toMatchObject({ runtimes: ["copilot", "cursor", "opencode"], droppedBy: ["claude"] });
    expect(one.runtimes).toEqual(["opencode"]);
    expect([other.runtimes.includes("qwen"), other.runtimes.includes("pi"), other.droppedBy]).toEqual([
      true,
      false,
      ["roo"],
    ]);
    expect(run("list --runtime claude --json")).toMatchObject({ json: { skills: [] }, codes: ["not-loaded"] });
    expect(run("check .claude/skills --to claude --json").codes).toEqual(["runtime-drops"]);
  });

  test("leaves out a skill without instructions for a runtime that drops it", () => {
    const { run } = project(undefined, {
      ".cline/skills/bare/SKILL.md": skillMd("bare", "", "\n"),
      ".cline/skills/full/SKILL.md": skillMd("full", "", "\nDo it.\n"),
    });
    expect(run("list --runtime cline --json")).toMatchObject({
      json: { skills: [{ name: "full" }] },
      codes: ["not-loaded"],
    });
  });

  test("gives the source, the signer and local edits of skills and subagents", () => {
    const agent = skillMd("helper");
    const { run, write } = project(undefined, { "kit/skills/a/SKILL.md": skillMd("a"), "kit/agents/helper.md": agent });
    run("add ./kit --to claude,cursor");
    expect(run("list --runtime claude,cursor").stdout).not.toContain("edited");
    write({ ".claude/skills/a/notes.md": "Mine", ".claude/agents/helper.md": `${agent}More.` });
    const { stdout } = run("list --runtime claude,cursor");
    expect(stdout).toMatch(/a +.claude.skills.a +claude, cursor +..kit +unsigned +edited/);
    // Cursor takes the one in its own folder.
    expect(stdout).toMatch(/helper.md +claude +..kit +unsigned +edited\n/);
    expect(stdout).toMatch(/.cursor.agents.helper.md +cursor +..kit +unsigned\n/);
  });
});
