import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { compileSkill } from "../../src/compiler/compile.ts";
import { compileCommand } from "../../src/compiler/compile-command.ts";
import { findSkills, skillInFile } from "../../src/compiler/find/find.ts";
import { memoryFolder } from "../../src/compiler/find/folder.ts";
import { commandAt, kindOfFile } from "../../src/compiler/find/kinds.ts";
import { readSkill, withoutAlias } from "../../src/compiler/read.ts";
import { roundtrip } from "../../src/compiler/roundtrip.ts";
import { targetNamed } from "../../src/compiler/targets.ts";
import { describe as describeBody } from "../../src/formats/skill-md/describe.ts";
import { compile } from "../../src/index.ts";
import { memoryFile } from "../../src/model/files.ts";
import { baseName, folderOf } from "../../src/model/paths.ts";
import { parseToml, stringifyToml } from "../../src/model/text/toml.ts";
import { scratch, skillMd } from "../support/files.ts";

const ignore = () => {};
const md = (header, body = "Do it.\n") => `---\n${header}\n---\n${body}`;

/** Compiles the first of these files, as it lies on disk. */
async function converted(target, files, options = {}) {
  const root = scratch({ ...files, ".git/HEAD": "" });
  const { skills, diagnostics } = await compile(join(root, Object.keys(files)[0]), { target, ...options });
  const output = Object.fromEntries(skills[0]?.files.map(({ path, content }) => [path, content.text()]) ?? []);
  const [, yaml = "", body] = /^---\r?\n(.*?)^---\r?\n(.*)/ms.exec(output["SKILL.md"] ?? "") ?? [];
  const faults = diagnostics.filter(({ severity }) => severity !== "info");
  return { output, header: parse(yaml), body, faults, codes: faults.map(({ code }) => code) };
}

function load(path, text, others = []) {
  const folder = memoryFolder([memoryFile(baseName(path), text), ...others], folderOf(path));
  return readSkill(skillInFile(folder, baseName(path)), {}, ignore);
}

const COMMANDS = {
  ".claude/commands/git/tidy.md": "# Tidy\n\nSorts the imports of $ARGUMENTS.\n\nStatus: !`git status`\n",
  ".opencode/commands/git/tidy.md": md("description: Tidies.\nmodel: acme/large\nagent: plan", "Sort $1: !`ls`\n"),
  ".gemini/commands/git/tidy.toml": 'description = "Tidies."\nprompt = """\nSort {{args}}.\n\n!{git status}\n"""\n',
  ".github/prompts/git-tidy.prompt.md": md("tools: [search]\nmodel: [A, B]", "Sort ${input:folder} and ${file}.\n"),
  ".cursor/commands/git-tidy.md": "Sort the imports.\n",
  ".cursor/rules/git-tidy.mdc": md("description: Imports: their order\nglobs:\nalwaysApply: false"),
};

test.each([
  [".claude/commands/git/commit.md", "x", "command claude git:commit"],
  ["home/.config/opencode/commands/git/commit.md", "x", "command opencode git/commit"],
  ["C:\\work\\.gemini\\commands/a.toml", "", "command gemini a"],
  ["anywhere/a.toml", 'prompt = "x"', "command gemini a"],
  ["prompts/a.prompt.md", "x", "command copilot a"],
  ["plugin/commands/a.md", "x", "command claude a"],
  [".cursor/rules/a.mdc", md("description: x\nglobs: []\nalwaysApply: false"), "command cursor a"],
  [".cursor/rules/a.mdc", md("globs: *.ts\nalwaysApply: false"), "rule cursor"],
  [".cursor/rules/a.mdc", md("globs:\n  - '*.ts'"), "rule cursor"],
  [".cursor/rules/a.mdc", `\uFEFF${md("alwaysApply: true").replaceAll("\n", "\r\n")}`, "rule cursor"],
  [".claude/rules/a.md", md("description: x"), "rule claude"],
  ["a.instructions.md", md("description: x"), "rule copilot"],
  ["AGENTS.md", "x", "rule codex"],
  [".claude/agents/a.md", md("name: a"), "agent claude"],
  [".github/agents/a.md", md("name: a"), "agent copilot"],
  ["a.agent.md", md("name: a"), "agent copilot"],
  ["a.toml", 'developer_instructions = "x"', "agent codex"],
  ["a.md", md("mode: subagent"), "agent opencode"],
  ["a.md", md("name: a\ntools: Read, Grep"), "agent claude"],
  ["a.md", md("name: a\ntools: [read_file]"), "agent gemini"],
  ["a.md", md("name: a\ndisallowedTools: Bash"), "agent claude"],
  ["a.md", md("name: a\ntools: [search_docs]"), ""],
  [".claude/agents/a/SKILL.md", md("tools: Read"), ""],
  ["Cargo.toml", "[package]", ""],
])("%s with %j is: %s", (path, text, expected) => {
  const found = kindOfFile(folderOf(path), memoryFile(baseName(path), text));
  expect(Object.values(found ?? {}).join(" ")).toBe(expected);
});

test("a folder of commands holds only those of its runtime's form", () => {
  expect(["a/b.md", "a.toml", "a.sh", ".a.md"].map((path) => commandAt(path, "claude") ?? "")).toEqual([
    "a:b",
    "",
    "",
    "",
  ]);
  expect(["a/b.toml", "a.md"].map((path) => commandAt(path, "gemini") ?? "")).toEqual(["a:b", ""]);
});

test.each([".claude/agents/a.md", ".cursor/rules/a.mdc"])("%s is not read as a skill", async (path) => {
  const reading = load(path, md("name: a\ndescription: x\nalwaysApply: true"));
  await expect(reading).rejects.toMatchObject({ code: "not-a-skill" });
});

describe.each(Object.entries(COMMANDS))("%s", (path, text) => {
  const isModels = /^\.claude|\.mdc$/.test(path);

  test("is started by whoever could start it, and leaves nothing unexplained", async () => {
    const { header, body, output, codes } = await converted("codex", { [path]: text }, { allowUnenforced: true });
    expect(header).toMatchObject({ name: "git-tidy", description: expect.stringMatching(/\w/) });
    expect(output["agents/openai.yaml"]?.includes("allow_implicit_invocation: false") ?? false).toBe(!isModels);
    expect(body).not.toMatch(/\$ARGUMENTS|\$1|\{\{args|\$\{input|![`{]/);
    expect(codes.filter((code) => code !== "restriction-weakened")).toEqual([]);
  });

  test.each(["codex", "opencode", "gemini", "copilot", "ir"])("comes back from %s", async (via) => {
    expect(await roundtrip(await load(path, text), [targetNamed(via)], { allowUnenforced: true })).toEqual([]);
  });

  test("reads alike with a byte-order mark and CRLF", async () => {
    const fields = async (typed) => ({ ...(await load(path, typed)).skill, source: undefined });
    expect(await fields(`\uFEFF${text.replaceAll("\n", "\r\n")}`)).toEqual(await fields(text));
  });
});

test.each([
  [".github/prompts/a.prompt.md", "tools: [search]", "only these tools, or their counterparts here: `search`"],
  [".github/prompts/a.prompt.md", "tools: []", "use no tools"],
  [".github/prompts/a.prompt.md", "mode: ask", "change no file"],
  [".opencode/commands/a.md", "agent: plan", "change no file"],
  [".opencode/commands/a.md", "agent: auditor", "the agent `auditor`"],
])("the limit of %s with %s fails closed", async (path, key, prose) => {
  const files = { [path]: md(`description: x\n${key}`) };
  const refusal = { code: "unenforced-restriction", line: 3 };
  for (const target of ["claude", "copilot"]) expect((await converted(target, files)).faults).toMatchObject([refusal]);
  // A command is for the user alone, and only OpenCode's settings keep its model from a skill.
  const loadable = { code: "restriction-weakened", path: "modelInvocable" };
  expect((await converted("opencode", files)).faults).toMatchObject([loadable, refusal]);
  const { body, codes, output } = await converted("claude", files, { allowUnenforced: true });
  expect([body, codes]).toEqual([expect.stringContaining(prose), ["restriction-weakened"]]);
  const again = await compile({ name: "a", files: output }, { target: "codex" });
  expect(again.diagnostics.map(({ code }) => code)).toContain("unenforced-restriction");
});

test.each([
  [".github/prompts/a.prompt.md", "agent: agent\ntools: ['*']\nmodel: GPT\nallowed-tools: Bash"],
  [".opencode/commands/a.md", "agent: build\nmodel: acme/large\nallowed-tools: Bash\nhooks: { Stop: [] }"],
])("no key of %s comes to mean something in a skill", async (path, keys) => {
  for (const target of ["claude", "copilot"]) {
    const { header, codes } = await converted(target, { [path]: md(`description: x\n${keys}`) });
    expect([header, codes]).toEqual([{ name: "a", description: "x", "disable-model-invocation": true }, []]);
  }
});

test("a Claude Code command keeps its keys, and its file names it", async () => {
  const text = md("name: Ship it\n# Only git.\nallowed-tools: Bash(git:*)\ndescription: Ships.\nagent: Explore");
  const { output } = await converted("claude", { ".claude/commands/ship.md": text });
  expect(output["SKILL.md"]).toBe(text.replace("Ship it", "ship"));
  expect(output["panskill.json"]).toContain("Ship it");
});

test("a command's numbered arguments need no hint, even after a way through another runtime", async () => {
  const { output } = await converted("codex", { ".claude/commands/a.md": "Fix issue $1 on $2, for $15.\n" });
  const { files } = await compile({ name: "a", files: output }, { target: "gemini" });
  for (const text of [output["SKILL.md"], files[0].content.text()])
    expect(text).toContain("Fix issue <argument-1> on <argument-2>, for $15.");
});

test("a file beside a command comes along if it is linked, and a secret never", async () => {
  const { output } = await converted("codex", {
    ".github/prompts/a.prompt.md": "Fill in [the form](./forms/a.txt) with [these](.env).\n",
    ".github/prompts/forms/a.txt": "Form",
    ".github/prompts/forms/b.txt": "Other",
    ".github/prompts/.env": "TOKEN=1",
  });
  expect(Object.keys(output)).toEqual(["SKILL.md", "agents/openai.yaml", "forms/a.txt", "panskill.json"]);
});

test.each([
  [".gemini/commands/a.toml", 'description = "x"\nprompt = "C:\\work"', "invalid-toml", 2],
  [".gemini/commands/a.toml", 'description = "x"', "missing-field", 1],
  [".gemini/commands/a.toml", 'description = "x"\nprompt = 3', "invalid-field", 2],
  [".claude/commands/a.md", "\n", "missing-field", 1],
  [".claude/commands/a.md", "---\ndescription: x\nDo it.\n", "unclosed-frontmatter", 1],
  [".claude/commands/a.md", `# A\n${md("disable-model-invocation: true")}`, "missing-frontmatter", 1],
  [".github/prompts/a.prompt.md", md("tools: { a: 1 }"), "invalid-field", 2],
])("%s with %j is refused at its place", async (path, text, code, line) => {
  expect((await converted("codex", { [path]: text })).faults).toMatchObject([{ code, line }]);
});

test("a SKILL.md needs a header and a description only where its runtime does, or is not known", async () => {
  for (const text of ["# Tour\n\nShows the office.\n", md("model: opus", "# Tour\n\nShows the office.\n")]) {
    const { header, codes } = await converted("codex", { ".claude/skills/tour/SKILL.md": text });
    expect([header, codes]).toEqual([{ name: "tour", description: "Tour. Shows the office." }, []]);
    for (const folder of ["skills", ".gemini/skills"])
      expect((await converted("codex", { [`${folder}/tour/SKILL.md`]: text })).codes[0]).toMatch(/^missing-/);
  }
});

test.each([
  ["# Audit\n\nYou are an expert. Find the **barriers**.\n\nMore.", "Audit. Find the barriers."],
  [
    "<!-- Draft -->\n## Context\n- Status: !`git status`\n\n## Task\nCommit the [changes](a.md):\n- one",
    "Commit the changes.",
  ],
  ["```sh\nmake\n```\nPlan a pipeline for: $ARGUMENTS", "Plan a pipeline."],
  ["#\u00A0Log\r\n\r\nSum up\0 the commits on {{args}}:\r\n", "Log. Sum up the commits."],
  ["1. Build it\n2. Ship it", "Build it."],
  ["$ARGUMENTS", undefined],
])("%j is described as %j", (body, description) => {
  expect(describeBody(body)).toBe(description);
});

test("a skill under an alias keeps it, and its own name comes back", async () => {
  const [source] = findSkills(memoryFolder([memoryFile("SKILL.md", skillMd("access"))], "access"), ignore);
  const loaded = await readSkill({ ...source, alias: "chat-access" }, {}, ignore);
  const found = [];
  const { files, folderName } = await compileSkill(loaded, targetNamed("codex"), {}, (each) => found.push(each));
  expect([folderName, files[0].content.text(), found]).toEqual([
    "chat-access",
    expect.stringContaining("name: chat-access\n"),
    [],
  ]);
  const back = await readSkill(findSkills(memoryFolder(files, folderName), ignore)[0], {}, ignore);
  expect([back.skill.name, back.ownName]).toEqual(["chat-access", "access"]);
  const home = await compileSkill(withoutAlias(back), targetNamed("claude"), {}, ignore);
  expect(home.files.map(({ content }) => content.text())).toEqual([skillMd("access")]);
});

describe("as a TOML command", () => {
  const written = async (...source) => compileCommand(await load(...source), targetNamed("gemini"), {}, ignore);
  const tomlOf = ({ path, content }) => parseToml({ file: path, text: content.text() });

  test("arguments are filled, and text stays text", async () => {
    const files = await written(
      ".claude/commands/git/a.md",
      md('description: Says "hi".', "Greet $ARGUMENTS.\nNot !{rm x}, C:\\new or '''.\n"),
    );
    expect(files.map(({ path }) => path)).toEqual(["git/a.toml"]);
    expect(tomlOf(files[0])).toEqual({
      description: 'Says "hi".',
      prompt: "Greet {{args}}.\nNot ! {rm x}, C:\\new or '''.\n",
    });
  });

  test("one that was TOML keeps its prompt", async () => {
    const path = ".gemini/commands/git/tidy.toml";
    expect(tomlOf((await written(path, COMMANDS[path]))[0]).prompt).toBe("Sort {{args}}.\n\n!{git status}\n");
  });

  test("one that needs files starts the skill that has them", async () => {
    const files = await written(".claude/commands/a.md", "Fill in [it](form.txt).\n", [memoryFile("form.txt", "")]);
    expect(files.map(({ path }) => path)).toEqual(["a.toml", "../skills/a/SKILL.md", "../skills/a/form.txt"]);
    expect(tomlOf(files[0]).prompt).toMatch(/skill "a".*\{\{args\}\}/s);
  });

  test("any text is read as it was written", () => {
    const pieces = fc.constantFrom(
      "\n",
      "\r",
      "'",
      "'''",
      '"',
      '"""',
      "\\",
      "\t",
      "\0",
      "\x7F",
      "é",
      "😀",
      " ",
      "a",
      "#",
    );
    fc.assert(
      fc.property(fc.array(pieces), (parts) => {
        const data = { prompt: parts.join(""), table: { list: [parts.join("")] }, after: 1 };
        expect(parseToml({ file: "a.toml", text: stringifyToml(data) })).toEqual(data);
      }),
      { numRuns: 1000 },
    );
  });
});
