// What an update may not do unasked, and what a dry run tells.

import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { project } from "../project/support.ts";
import { publisher, publishIndex } from "../sources/signing.ts";
import { readTree, scratch, skillMd, writeTree } from "../support/files.ts";

const MANUAL = "disable-model-invocation: true";
const READ_IN_CLAUDE = "targets: { claude: { allowed-tools: Read } }";
const hook = (event) => `hooks: { ${event}: [{ hooks: [{ type: command, command: ./x }] }] }`;
const skill = (header = "", body = "Do it.\n") => ({ "vendor/a/SKILL.md": skillMd("a", header, body) });
const api = (origin, path = "/v1") => ({
  "vendor/a/openapi.json": {
    openapi: "3.1.0",
    info: { title: "a", version: "1", description: "An API." },
    servers: [{ url: origin + path }],
    paths: { "/x": { get: { operationId: "x", responses: { 200: { description: "OK" } } } } },
  },
});

function installed(before, after, source = "vendor") {
  const made = project("", before);
  expect(made.run(`add ${source} --to claude`).status).toBe(0);
  made.write(after);
  return made;
}

const newsOf = ({ json }) =>
  (json.gained ?? []).flatMap(({ gains, losses }) => [
    ...gains.map(({ kind, value }) => `+${kind} ${value}`),
    ...losses.map((each) => `-${each}`),
  ]);

/** As 0.1.0 wrote it. */
function forget({ read, write }) {
  const lock = JSON.parse(read("panskill.lock"));
  for (const entry of Object.values(lock.skills))
    for (const key of ["grants", "restrictions", "ownVersion", "compiler"]) delete entry[key];
  write({ "panskill.lock": lock });
}

function repository(files) {
  const cwd = scratch();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], { cwd });
  const commit = (more) => {
    writeTree(cwd, more);
    git("add", "-A");
    git("commit", "-qm", "Change");
  };
  git("init", "-q");
  commit(files);
  return { cwd, commit, url: `git+file://${cwd}` };
}

describe("consent", () => {
  test.each([
    ["+tool Bash", skill("allowed-tools: Bash(git:*)"), skill("allowed-tools: Bash")],
    ["+tool Bash", skill(), skill("targets: { claude: { allowed-tools: Bash } }")],
    ["+shell date", skill(), skill("", "!`date`\n")],
    ["+hook Stop: ./x", skill(), skill(hook("Stop"))],
    ["+script run.sh", skill(), { "vendor/a/run.sh": "true\n" }],
    ["+api https://b.example.com", api("https://a.example.com"), api("https://b.example.com")],
    [
      "+permission lifts manual-only",
      skill(MANUAL),
      skill(`${MANUAL}\ntargets: { claude: { disable-model-invocation: false } }`),
    ],
    ["-manual-only", skill(MANUAL), skill()],
    ["-denied-tool Bash", skill("disallowed-tools: Bash"), skill("disallowed-tools: Bash(rm:*)")],
    ["-guard PreToolUse: ./x", skill(hook("PreToolUse")), skill()],
    [
      "-guard PreToolUse: ./x",
      skill(hook("PreToolUse")),
      skill(hook("PreToolUse").replace("./x", "./x, async: true")),
      ["+hook PreToolUse: ./x (with async: true)"],
    ],
    [
      "-withheld@claude tool Bash",
      skill(`allowed-tools: Read Bash\n${READ_IN_CLAUDE}`),
      skill("allowed-tools: Read Bash"),
    ],
    ["+tool Bash", skill("allowed-tools: Bash"), { "vendor/a/more/b/SKILL.md": skillMd("b", "allowed-tools: Bash") }],
    ["+script run.go", skill(), { "vendor/a/run.go": "package main\n" }],
    ["-paths a/*, !a/x", skill("paths: a/*, !a/x"), skill("paths: a/*")],
    ["-paths a/*", skill("paths: a/*"), skill("paths: a/*, b/*")],
  ])("%s waits", (news, before, after, first = []) => {
    const { run, root } = installed(before, after);
    const tree = readTree(root);
    const waiting = run("update --json");
    expect([waiting.status, waiting.codes, newsOf(waiting)]).toEqual([1, ["consent-needed"], [...first, news]]);
    expect(readTree(root)).toEqual(tree);
  });

  test.each([
    ["new words and hosts", skill("allowed-tools: Bash"), skill("allowed-tools: Bash", "See https://example.com.\n")],
    ["a narrower tool", skill("allowed-tools: Bash"), skill("allowed-tools: Bash(git:*)")],
    ["a wider denial", skill("disallowed-tools: Bash(rm:*)"), skill("disallowed-tools: Bash")],
    ["no tool for any target", skill(`allowed-tools: Read Bash\n${READ_IN_CLAUDE}`), skill("allowed-tools: Read")],
    ["fewer paths", skill("paths: a/*, b/*"), skill("paths: b/*")],
    ["another path of an API", api("https://a.example.com"), api("https://a.example.com", "/v2")],
  ])("%s need none", (_, before, after) => {
    expect(installed(before, after).run("update --json").json).toMatchObject({
      ok: true,
      skills: [{ status: "updated" }],
    });
  });

  test("holds one skill and no other, also against `add` and --force, and is given once", () => {
    const other = (body) => ({ "vendor/b/SKILL.md": skillMd("b", "", body) });
    const { run, read } = installed({ ...skill(), ...other("1") }, { ...skill("allowed-tools: Bash"), ...other("2") });
    expect(run("add vendor --force --json")).toMatchObject({
      codes: ["consent-needed"],
      json: { skills: [{ name: "b", status: "updated" }] },
    });
    expect(run("update --accept-grants").stdout).toContain("a gains tool Bash  ./vendor/a/SKILL.md:4");
    expect(read(".claude/skills/a/SKILL.md")).toContain("Bash");
    expect(newsOf(run("update --json"))).toEqual([]);
  });

  test("is needed for what a newly called skill may do, and the caller waits with it", () => {
    const called = { "vendor/my-shell/SKILL.md": skillMd("my-shell", "allowed-tools: Bash") };
    const { run } = installed(skill(), { ...skill("", "Then run /my-shell.\n"), ...called });
    expect(run("update --json")).toMatchObject({ status: 1, json: { skills: [] } });
    expect(run("update --accept-grants --json").json.skills).toMatchObject([{ name: "a" }, { name: "my-shell" }]);
  });

  test("is needed for that by `add` too", () => {
    const called = { "vendor/my-shell/SKILL.md": skillMd("my-shell", "allowed-tools: Bash") };
    const { run } = installed(skill(), { ...skill("", "Then run /my-shell.\n"), ...called });
    expect(run("add vendor --skill a --json")).toMatchObject({ status: 1, json: { skills: [] } });
    expect(run("add vendor --skill a --accept-grants --json").json.skills).toHaveLength(2);
  });

  test("is needed when a skill's folder becomes a plugin, whose parts are installed with it", () => {
    const { run } = installed(skill(), {
      "vendor/a/.claude-plugin/plugin.json": { name: "a" },
      "vendor/a/hooks/hooks.json": { hooks: { Stop: [{ hooks: [{ type: "command", command: "x" }] }] } },
      "vendor/a/.mcp.json": { mcpServers: { s: { command: "y", env: { KEY: "secret" } } } },
      "vendor/a/commands/c.md": "Today: !`date`\n",
    });
    const news = ["+hook Stop: x", "+mcp s: y (with env.KEY)", "+shell date"];
    expect(newsOf(run("update --json")).sort()).toEqual(news);
    const { grants } = run("review vendor --json").json.skills.find(({ name }) => name === "a");
    expect(grants.map(({ kind, value }) => `+${kind} ${value}`).sort()).toEqual(news);
  });

  test("is not passed by when a neighbour is removed, and its files come along", () => {
    const pair = {
      ...skill("", "Use [these](../b/tools).\n"),
      "vendor/b/SKILL.md": skillMd("b"),
      "vendor/b/tools/old.sh": "true\n",
    };
    expect(installed(pair, {}).run("remove b --json").codes).toEqual([]);
    const { run, root } = installed(pair, { "vendor/b/tools/new.sh": "true\n" });
    expect(run("remove b --json").codes).toEqual(["update-needed"]);
    expect(Object.keys(readTree(`${root}/.claude`)).join()).not.toContain("new.sh");
    expect(newsOf(run("update --json"))).toContain("+script ../b/tools/new.sh");
  });

  test("does not let a newly called skill take the name of another source's", () => {
    const called = (body) => skillMd("my-notes", "", body);
    const { run, write, read } = installed(
      { ...skill(), "mine/my-notes/SKILL.md": called("Mine.") },
      {},
      "vendor mine",
    );
    write({ ...skill("", "Then run /my-notes.\n"), "vendor/my-notes/SKILL.md": called("Theirs.") });
    expect(run("update a --accept-grants --json").codes).toContain("name-taken");
    expect(read(".claude/skills/my-notes/SKILL.md")).toContain("Mine.");
  });

  test("is needed when a plugin's guard goes, and its skills' tools come alive", () => {
    const hooks = (event) => ({
      "kit/hooks/hooks.json": { hooks: { [event]: [{ hooks: [{ type: "command", command: "x" }] }] } },
    });
    const plugin = {
      "kit/.claude-plugin/plugin.json": { name: "kit" },
      "kit/skills/a/SKILL.md": skillMd("a", "allowed-tools: Bash"),
    };
    expect(newsOf(installed({ ...plugin, ...hooks("PreToolUse") }, hooks("Stop"), "kit").run("update --json"))).toEqual(
      ["+tool Bash"],
    );
  });

  test("is needed when a skill moves to a runtime's folder where its tools count", () => {
    const text = skillMd("a", "allowed-tools: Bash");
    const { run, path } = installed({ "kit/.codex/skills/a/SKILL.md": text }, { "kit/skills/a/SKILL.md": text }, "kit");
    rmSync(path("kit/.codex"), { recursive: true });
    expect(newsOf(run("update --json"))).toEqual(["+tool Bash"]);
  });

  test("is needed for a subagent's wider tools, and not for fewer", () => {
    const agent = (tools) => ({
      "kit/agents/h.md": `---\nname: h\ndescription: Helps.\ntools: ${tools}\n---\nHelp.\n`,
    });
    const plugin = { "kit/.claude-plugin/plugin.json": { name: "kit" } };
    const { run, write } = installed({ ...plugin, ...agent("Read, Grep") }, agent("Read"), "kit");
    expect(run("update").status).toBe(0);
    write(agent("Read, Bash"));
    expect(newsOf(run("update --json"))).toEqual(["-only-tools Read"]);
    expect(run("update").stdout).toContain("subagent/h loses the restriction only-tools Read");
  });
});

describe("a lock file that records no grants", () => {
  const [before, after] = [`allowed-tools: Read\n${MANUAL}`, "allowed-tools: Read Bash"];

  test("is held against the installed copy, where the source was a folder", () => {
    const made = installed(skill(before), skill(after));
    forget(made);
    expect(newsOf(made.run("update --json"))).toEqual(["+tool Bash", "-manual-only"]);
  });

  test("is held against its commit in a fresh clone", () => {
    const { url, commit } = repository(skill(before));
    const made = installed({}, {}, `${url} --allow-unsigned`);
    forget(made);
    rmSync(made.path(".claude"), { recursive: true });
    commit(skill(after));
    expect(newsOf(made.run("update --json"))).toEqual(["+tool Bash", "-manual-only"]);
  });

  test("gains them without a question where nothing has changed", () => {
    const made = installed(skill(before), {});
    forget(made);
    expect(made.run("update").status).toBe(0);
    expect(JSON.parse(made.read("panskill.lock")).skills.a).toMatchObject({
      grants: ["tool Read"],
      restrictions: ["manual-only"],
    });
  });
});

describe("an older version", () => {
  test("of an index is taken only when asked for", async () => {
    const [key, site] = [publisher(), scratch()];
    await publishIndex(site, key, { a: skillMd("a") }, "1.10.0");
    const { run } = installed({}, {}, `${site} --verify-key ${key.pub}`);
    await publishIndex(site, key, { a: skillMd("a", "", "Flawed.") }, "1.9.0");
    for (const command of ["update", `add ${site} --key ${key.pub}`])
      expect(run(`${command} --json`)).toMatchObject({ status: 1, codes: ["older-version"] });
    expect(run("update --allow-downgrade").stdout).toContain("1.10.0 → 1.9.0");
  });

  test("is known by the skill's own word where its source has no versions", () => {
    expect(installed(skill('version: "2.0"'), skill('version: "1.5"')).run("update --json").codes).toEqual([
      "older-version",
    ]);
  });
});

test("an update repeats no warning about a skill that has not changed", () => {
  const { run, write } = installed(skill("tools: Bash"), {});
  expect(run("update --json").codes).toEqual([]);
  write(skill("tools: Read"));
  expect(run("update --json").codes).toEqual(["misspelled-key"]);
});

describe("a dry run", () => {
  test("of update shows the diff once, the gains, and what is new or gone upstream, and writes nothing", () => {
    const named = (name, ...rest) => ({ [`${name}/SKILL.md`]: skillMd(name, ...rest) });
    const { url, commit, cwd } = repository({ ...named("a", "", "Old.\n"), ...named("gone"), ...named("unchosen") });
    const { run, root } = project("");
    run(`add ${url} --allow-unsigned --skill a,gone --to claude,codex`);
    rmSync(`${cwd}/gone`, { recursive: true });
    commit({ ...named("a", "", "New.\n"), "a/run.sh": "true\n", ...named("fresh") });
    const tree = readTree(root);
    const { status, stdout } = run("update --dry-run");
    expect([status, stdout.match(/^-Old\.\n\+New\.$/gm)?.length]).toEqual([0, 1]);
    expect(stdout).toMatch(
      /a gains script run.sh.*New in \S+: fresh\..*Gone from \S+: gone\..*Would change 1 skill, 1 only with your consent/s,
    );
    expect(readTree(root)).toEqual(tree);
  });

  test("of add needs no trust, and lists the files", () => {
    const { run, root } = project("");
    const { status, codes, json } = run(`add ${repository(skill()).url} --to claude --dry-run --json`);
    expect([status, codes.at(0), json.changes]).toEqual([
      0,
      "signature-required",
      [{ path: ".claude/skills/a/SKILL.md", kind: "add" }],
    ]);
    expect(Object.keys(readTree(root))).toEqual([".git/HEAD"]);
  });
});

test("without a terminal, an unsigned source is refused once, beside its summary", () => {
  const { url } = repository({ ...skill("allowed-tools: Bash"), "vendor/b/SKILL.md": skillMd("b") });
  const { run, outputs } = project("");
  const { status, stdout, stderr } = run(`add ${url} --to claude`);
  expect([status, stderr.match(/--allow-unsigned/g).length, outputs()]).toEqual([1, 1, []]);
  expect(stdout).toContain(run(`review ${url}`).stdout.replace(/Reviewed.*\n/, ""));
});
