// `add`, `install`, `update`, `remove` and `list` with a plugin's commands, subagents and hooks, through real git.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { project } from "../project/support.ts";
import { repository } from "../sources/servers.ts";
import { publisher, publishIndex } from "../sources/signing.ts";
import { panskill } from "../support/cli.ts";
import { readTree, scratch, skillMd } from "../support/files.ts";
import { agentMd, hooksOn, marketplace } from "../support/packages.ts";

const REVIEW = {
  "skills/audit/SKILL.md": skillMd("audit", "", "First run `/review:tidy`.\n"),
  "skills/other/SKILL.md": skillMd("other"),
  "commands/tidy.md": '# Tidy\n\nTidy $ARGUMENTS, with subagent_type: "review:reader".\n',
  "agents/reader.md": agentMd("reader", "tools: Read, Grep\nmodel: sonnet"),
  "agents/fixer.md": agentMd("fixer"),
};

function app(files) {
  const repo = repository(files);
  const made = project("");
  const run = (args) => {
    const result = made.run(`${args} --json`);
    const { skills, subagents } = result.json;
    const rows = [...skills, ...subagents].map(
      ({ name, kind, status }) => `${kind ? `${kind}/` : ""}${name} ${status}`,
    );
    return { ...result, rows };
  };
  const tree = () => readTree(made.root);
  return {
    ...made,
    repo,
    run,
    tree,
    add: (args) => run(`add ${repo.url} --allow-unsigned ${args}`),
    lock: () => JSON.parse(made.read("panskill.lock")),
    subagents: () => Object.keys(tree()).filter((path) => /^\.\w+\/agents\/[^/]+\.(md|toml)$/.test(path)),
    /** Another machine gets the very same files from the lock file alone. */
    expectRepeatable() {
      const clone = project("", { "panskill.lock": made.read("panskill.lock") });
      expect(clone.run("install --json")).toMatchObject({ status: 0, codes: [] });
      const written = (files) => Object.entries(files).filter(([path]) => !path.endsWith(".panskill-output.json"));
      expect(written(readTree(clone.root))).toEqual(written(tree()));
    },
  };
}

test("each runtime gets the subagents that it can limit, and `remove` takes only those", () => {
  const { add, run, lock, subagents, read, write } = app(marketplace({ review: REVIEW }));
  write({ ".claude/agents/mine.md": "Mine." });
  const { status, json } = add("--to claude,codex,copilot");
  expect([status, json.diagnostics.filter(({ code }) => code === "part-refused").map(({ target }) => target)]).toEqual([
    0,
    ["codex"],
  ]);
  expect(subagents()).toEqual([
    ".claude/agents/fixer.md",
    ".claude/agents/mine.md",
    ".claude/agents/reader.md",
    ".codex/agents/fixer.toml",
    ".github/agents/fixer.agent.md",
    ".github/agents/reader.agent.md",
  ]);
  expect(read(".claude/agents/reader.md")).toContain("model: sonnet");
  expect(lock().skills.tidy).toMatchObject({ path: "plugins/review/commands/tidy.md", plugin: "review" });
  expect(Object.keys(lock().subagents)).toEqual(["fixer", "reader"]);
  expect(run("list --runtime codex").json.subagents).toMatchObject([
    { name: "fixer", file: ".codex/agents/fixer.toml", runtimes: ["codex"] },
  ]);

  expect(run("remove fixer").rows).toEqual(["subagent/fixer removed"]);
  expect(run("remove review").status).toBe(0);
  expect([subagents(), lock()]).toEqual([[".claude/agents/mine.md"], { lockVersion: 1, skills: {} }]);
});

test("a fresh clone gets the same bytes, and a subagent that left the lock file goes", () => {
  const { add, run, lock, write, subagents, expectRepeatable } = app(marketplace({ review: REVIEW }));
  add("--to claude,gemini,opencode");
  expectRepeatable();
  const { fixer, ...others } = lock().subagents;
  write({ "panskill.lock": { ...lock(), subagents: others } });
  expect(run("install").json.pruned.sort()).toEqual(Object.keys(fixer.outputs));
  expect(subagents().filter((path) => path.includes("fixer"))).toEqual([]);
});

test("an update that limits a subagent takes it from the runtime that cannot", () => {
  const { add, run, repo, subagents, expectRepeatable } = app({ ".claude/agents/fixer.md": agentMd("fixer") });
  add("--to claude,codex");
  expect(subagents()).toHaveLength(2);
  repo.commit({ ".claude/agents/fixer.md": agentMd("fixer", "tools: Read") });
  expect(run("update")).toMatchObject({ status: 0, rows: ["subagent/fixer updated"] });
  expect(subagents()).toEqual([".claude/agents/fixer.md"]);
  expectRepeatable();
});

test("a subagent that Cursor cannot limit stays with Claude Code when Cursor joins, and `remove` takes its stand-in", () => {
  const { add, run, read, subagents, expectRepeatable } = app(marketplace({ review: REVIEW }));
  add("--skill reader --to claude");
  expect(add("--skill other --to cursor").status).toBe(0);
  expect(subagents()).toEqual([".claude/agents/reader.md", ".cursor/agents/reader.md"]);
  expect(read(".cursor/agents/reader.md")).toContain("Not available");
  expectRepeatable();
  run("remove reader");
  expect(subagents()).toEqual([]);
});

describe("--skill", () => {
  test("brings the command that the skill calls, and that one's subagent", () => {
    const { add, read, expectRepeatable } = app(marketplace({ review: REVIEW }));
    expect(add("--skill audit --to claude").rows.sort()).toEqual([
      "audit added",
      "subagent/reader added",
      "tidy added",
    ]);
    expect(read(".claude/skills/audit/SKILL.md")).toContain("`/tidy`");
    expect(read(".claude/skills/tidy/SKILL.md")).toContain('subagent_type: "reader"');
    expectRepeatable();
  });

  test("does not bring what --exclude names", () => {
    const { add, expectRepeatable } = app(marketplace({ review: REVIEW }));
    expect(add("--skill audit --exclude tidy --to claude").rows).toEqual(["audit added"]);
    expectRepeatable();
  });

  test("brings from an index too", async () => {
    const key = publisher();
    const skills = { aa: skillMd("aa", "", "Then run /bb-cc.\n"), "bb-cc": skillMd("bb-cc"), dd: skillMd("dd") };
    const site = await publishIndex(scratch(), key, skills);
    const { run, expectRepeatable } = app({});
    expect(run(`add ${site} --skill aa --key ${key.pub} --to claude`).rows).toEqual(["aa added", "bb-cc added"]);
    expectRepeatable();
    expect(run("update").rows).toEqual(["aa unchanged", "bb-cc unchanged"]);
  });
});

describe("names", () => {
  const twin = (text) => ({
    "skills/setup/SKILL.md": skillMd("setup", "", text),
    "agents/helper.md": agentMd("helper", "", text),
  });

  test("that two plugins share are qualified, and stay so when one plugin goes", () => {
    const { add, run, repo, lock, expectRepeatable } = app(marketplace({ one: twin("One."), two: twin("Two.") }));
    const names = ["one-setup", "two-setup", "subagent/one-helper", "subagent/two-helper"];
    expect(add("--to claude").rows).toEqual(names.map((name) => `${name} added`));
    expect(lock().skills["one-setup"].alias).toBe("one-setup");
    run("remove two");
    repo.git("rm", "-rq", "plugins/two");
    repo.commit(marketplace({ one: twin("Later.") }));
    expect(run("update").rows).toEqual(["one-setup updated", "subagent/one-helper updated"]);
    expectRepeatable();
  });

  test("that another source's plugin has taken are qualified too", () => {
    const { add, run, expectRepeatable } = app(marketplace({ one: twin("One.") }));
    add("--to claude");
    const { url } = repository(marketplace({ two: twin("Two.") }));
    expect(run(`add ${url} --allow-unsigned`).rows).toEqual(["two-setup added", "subagent/two-helper added"]);
    expect(run(`add ${url} --allow-unsigned`).rows).toEqual(["two-setup unchanged", "subagent/two-helper unchanged"]);
    expectRepeatable();
  });
});

test("a locked skill stays installed although its source no longer offers it", () => {
  const { add, run, repo } = app({ "a/SKILL.md": skillMd("a"), "b/SKILL.md": skillMd("b") });
  add("--to claude");
  repo.commit({ "a/SKILL.md": skillMd("a", "metadata:\n  internal: true") });
  expect(run("update")).toMatchObject({ status: 0, rows: ["a updated", "b updated"] });
});

describe("hooks and servers", () => {
  const SERVERS = { ".mcp.json": { mcpServers: { docs: { command: "docs" } } } };

  test("are named once, with a command that works, and no setting is written", () => {
    const { add, tree, root, env } = app(
      marketplace({ review: { ...REVIEW, ...SERVERS, "hooks/hooks.json": hooksOn("Stop") } }),
    );
    const { status, json } = add("--to claude,gemini");
    const [said, ...others] = json.diagnostics.filter(({ code }) => code === "part-left-out");
    expect([status, others]).toEqual([0, []]);
    expect(said.message).toContain("1 file of hooks, 1 file of MCP servers");
    expect(Object.keys(tree()).filter((path) => /settings|mcp|hooks/.test(path))).toEqual([]);
    const [, command] = /`panskill (.*?)`/.exec(said.hint);
    expect(panskill(command, { cwd: root, env }).stdout).toContain("claude plugin install review@market");
  });

  test("that come to block take the grants that they guard away, which is told once", () => {
    const files = { ...REVIEW, "skills/a/SKILL.md": skillMd("a", "allowed-tools: Bash") };
    const { add, run, repo, read, expectRepeatable } = app(marketplace({ review: files }));
    add("--to claude,codex");
    expect(read(".claude/skills/a/SKILL.md")).toContain("allowed-tools");
    repo.commit({ "plugins/review/hooks/hooks.json": hooksOn("PreToolUse", "Bash") });
    const { status, codes } = run("update");
    expect([status, codes.filter((code) => code === "guard-unmet").length]).toEqual([0, 1]);
    expect(read(".claude/skills/a/SKILL.md")).not.toContain("allowed-tools");
    expectRepeatable();
  });
});

test("a policy that guards an extension's skills is still known when they are locked", () => {
  const { add, run, expectRepeatable } = app({
    "gemini-extension.json": { name: "kit", version: "1.0.0" },
    "policies/shell.toml": '[[rule]]\ntoolName = "run_shell_command"\ndecision = "deny"\npriority = 100\n',
    "skills/a/SKILL.md": skillMd("a", "allowed-tools: Bash"),
  });
  expect(add("--to claude").codes).toContain("guard-unmet");
  expect(run("update")).toMatchObject({ rows: ["a unchanged"], codes: expect.arrayContaining(["guard-unmet"]) });
  expectRepeatable();
});

test("`update` does not bring back a subagent that was removed", () => {
  const { add, run, expectRepeatable } = app(marketplace({ review: REVIEW }));
  add("--skill tidy --to claude");
  run("remove reader");
  expect(run("update").rows).toEqual(["tidy unchanged"]);
  expectRepeatable();
});

test("a plugin that a marketplace lists elsewhere is locked at its own address", () => {
  const elsewhere = repository(REVIEW);
  const plugins = [{ name: "review", source: { source: "url", url: elsewhere.url.replace("git+", "") } }];
  const { run, repo, lock, expectRepeatable } = app({ ".claude-plugin/marketplace.json": { name: "market", plugins } });
  expect(run(`add review@${repo.dir} --allow-unsigned --to claude`).rows).toHaveLength(5);
  expect(lock().subagents.reader).toMatchObject({ source: elsewhere.url, plugin: "review" });
  expectRepeatable();
});

test("what only such an entry states, a guard and a command's place, is still known when it is locked", () => {
  const elsewhere = repository({
    ".claude-plugin/plugin.json": { name: "kit" },
    "skills/a/SKILL.md": skillMd("a", "allowed-tools: Bash"),
    "tasks/go.md": "Go.\n",
  });
  const source = { source: "url", url: elsewhere.url.replace("git+", "") };
  const mcpServers = { db: { command: "db", env: { TOKEN: "s3cret" } } };
  const plugins = [{ name: "kit", source, commands: "./tasks", mcpServers, ...hooksOn("PreToolUse", "Bash") }];
  const { run, repo, read, expectRepeatable } = app({ ".claude-plugin/marketplace.json": { name: "market", plugins } });
  expect(run(`add kit@${repo.dir} --allow-unsigned --to claude`).codes).toContain("guard-unmet");
  elsewhere.commit({ "skills/a/SKILL.md": skillMd("a", "allowed-tools: Bash", "Newer.\n") });
  for (const _ of ["first", "second"]) expect(run("update").status).toBe(0);
  expect(read(".claude/skills/a/SKILL.md")).toContain("Newer.");
  expect(read(".claude/skills/a/SKILL.md")).not.toContain("allowed-tools");
  expect(read("panskill.lock")).not.toContain("s3cret");
  expectRepeatable();
});

test("a skill that is named inside a guarded plugin approves no tools, also after an update", () => {
  const { run, repo, read, expectRepeatable } = app(
    marketplace({
      kit: {
        "skills/a/SKILL.md": skillMd("a", "allowed-tools: Bash"),
        "hooks/hooks.json": hooksOn("PreToolUse", "Bash"),
      },
    }),
  );
  expect(run(`add ${repo.url}?subdir=plugins/kit/skills/a --allow-unsigned --to claude`).codes).toContain(
    "guard-unmet",
  );
  expect(run("update").rows).toEqual(["a unchanged"]);
  expect(read(".claude/skills/a/SKILL.md")).not.toContain("allowed-tools");
  expectRepeatable();
});

describe("under a key", () => {
  function signed() {
    const made = app(marketplace({ review: REVIEW }));
    const keys = scratch();
    panskill("keygen -o team", { cwd: keys });
    const sign = (path) => {
      expect(panskill(`sign ${path} --key ${keys}/team.key`, { cwd: made.repo.dir }).status).toBe(0);
      made.repo.commit();
    };
    return {
      ...made,
      sign,
      add: (args) => made.run(`add ${made.repo.url} --key ${keys}/team.pub --to claude ${args}`.trim()),
    };
  }

  test("a command or a subagent that no signature covers is refused", () => {
    const { add, sign, subagents, outputs } = signed();
    sign("plugins/review/skills/other");
    expect(add("").status).toBe(1);
    expect([outputs(), subagents()]).toEqual([[".claude/skills/other"], []]);
    expect(add("--skill other")).toMatchObject({ status: 0, rows: ["other unchanged"] });
  });

  test("a signed skill that calls an unsigned command is refused", () => {
    const { add, sign, outputs } = signed();
    sign("plugins/review/skills/audit");
    const { status, codes } = add("--skill audit");
    expect([status, outputs()]).toEqual([1, []]);
    expect(codes).toContain("reference-unsigned");
  });

  test("a signed plugin installs whole, and a subagent that changed later does not", () => {
    const { add, run, sign, repo, lock, read, expectRepeatable } = signed();
    sign(".");
    expect(add("").status).toBe(0);
    expect([lock().subagents.reader.signer, lock().skills.tidy.signer]).toEqual(
      Array(2).fill(lock().skills.audit.signer),
    );
    expectRepeatable();
    repo.commit({ "plugins/review/agents/reader.md": agentMd("reader", "", "Changed.") });
    expect(run("update").status).toBe(1);
    expect(read(".claude/agents/reader.md")).not.toContain("Changed.");
  });
});

test("with neither a key nor --allow-unsigned, a stranger's subagent is refused", () => {
  const { run, repo, subagents } = app({ ".claude/agents/fixer.md": agentMd("fixer") });
  expect(run(`add ${repo.url} --to claude`).codes).toEqual(["signature-required"]);
  expect(subagents()).toEqual([]);
});

describe("a link between two skills", () => {
  const LINKED = {
    "a/SKILL.md": skillMd("a", "", "See [notes](../b/notes.md).\n"),
    "b/SKILL.md": skillMd("b"),
    "b/notes.md": "Notes.",
  };
  const linkIn = (root) => /\((.*)\)/.exec(readFileSync(join(root, ".claude/skills/a/SKILL.md"), "utf8"))[1];

  test("holds as the other is removed and added, and `update` does not bring that back", () => {
    const { add, run, root, read, expectRepeatable } = app(LINKED);
    add("--to claude");
    expect(run("remove b").rows).toEqual(["b removed", "a installed"]);
    expect(read(`.claude/skills/a/${linkIn(root)}`)).toBe("Notes.");
    expectRepeatable();
    expect(run("update").rows).toEqual(["a unchanged"]);
    expect(add("--skill b").rows).toEqual(["b added", "a installed"]);
    expect(linkIn(root)).toBe("../b/notes.md");
    expectRepeatable();
  });

  test("that is new brings the other with `update`", () => {
    const { add, run, repo, root, expectRepeatable } = app({ ...LINKED, "a/SKILL.md": skillMd("a") });
    add("--skill a --to claude");
    repo.commit(LINKED);
    expect(run("update")).toMatchObject({
      rows: ["a updated", "b added"],
      codes: expect.arrayContaining(["skill-brought"]),
    });
    expect(linkIn(root)).toBe("../b/notes.md");
    expectRepeatable();
  });

  test("that cannot be mended, since the source is gone, is told", () => {
    const { add, run, repo, home } = app(LINKED);
    add("--to claude");
    for (const folder of [repo.dir, join(home, ".cache")]) rmSync(folder, { recursive: true });
    expect(run("remove b")).toMatchObject({ status: 0, rows: ["b removed"], codes: ["update-needed"] });
  });
});
