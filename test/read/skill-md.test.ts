import { describe, expect, test } from "vitest";
import { read, to } from "../support/compile.ts";
import { skillMd } from "../support/files.ts";

const CLEAN = "---\nname: demo\ndescription: Sorts mail.\nallowed-tools: Read\n---\nGo.\n";
const withHeader = (yaml) => `---\nname: demo\n${yaml}\n---\nGo.\n`;
const meaning = ({ skill: { source, ...fields } }) => fields;

describe("a file as people save it reads like the clean one", () => {
  test.each([
    ["a byte-order mark", `\uFEFF${CLEAN}`],
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["CR alone", CLEAN.replaceAll("\n", "\r")],
    ["CRLF in the header alone", CLEAN.replace(/\n(?!$)/g, "\r\n")],
    ["blank lines above", `\n \n${CLEAN}`],
    ["spaces after the fences", CLEAN.replaceAll("---", "--- \t")],
    ["tabs around a value", CLEAN.replace(": Sorts mail.", ":\tSorts mail.\t")],
    ["no space after a colon", CLEAN.replace(": Sorts", ":Sorts")],
    ["a no-break space after a colon", CLEAN.replace(": Sorts", ":\u00A0Sorts")],
    ["a full-width colon", CLEAN.replace(": Sorts", "：Sorts")],
    ["a key twice with one value", CLEAN.replace("Read\n", 'Read\nname: "demo"\n')],
    ["no name", CLEAN.replace("name: demo\n", "")],
    ["an empty name", CLEAN.replace(" demo", "")],
    ["an empty key", CLEAN.replace("Read\n", "Read\nlicense:\n")],
    ["a wrapped value", CLEAN.replace("Sorts mail.", "\n  Sorts\n  mail.")],
    ["a comment after a value", CLEAN.replace("mail.", "mail. # short")],
  ])("%s", async (_, text) => {
    expect(meaning(await read(text))).toEqual(meaning(await read(CLEAN)));
    const { header, output } = await to("copilot", text);
    expect(header).toEqual({ name: "demo", description: "Sorts mail.", "allowed-tools": "Read" });
    expect(output["SKILL.md"]).toMatch(/^---\r?\n/);
  });

  test("skill.md is found, and written as SKILL.md", async () => {
    expect((await to("claude", { "skill.md": CLEAN })).output).toEqual({ "SKILL.md": CLEAN });
  });
});

describe("a description is the text that was typed", () => {
  test.each([
    ["Use when: it rains.", "Use when: it rains."],
    ["Use when:\n  it rains: hard.", "Use when: it rains: hard."],
    ["\n  Does this. Use when: it rains.", "Does this. Use when: it rains."],
    ["Tell #team about issue #12.", "Tell #team about issue #12."],
    ["#team news", "#team news"],
    ["Tell #team now # a comment", "Tell #team now"],
    ["Note: for C# only # a comment", "Note: for C# only"],
    ["**Never** guess.", "**Never** guess."],
    ["@here is loud.", "@here is loud."],
    ["`ls` lists.", "`ls` lists."],
    ["% of sales.", "% of sales."],
    ["[Draft] Sorts.", "[Draft] Sorts."],
    ["[Draft]", "[Draft]"],
    ["{{name}} greets.", "{{name}} greets."],
    ['"Go" starts it.', '"Go" starts it.'],
    ['"Go" or "stop"', '"Go" or "stop"'],
    ['"Say "go" now"', 'Say "go" now'],
    ["'It's simple'", "It's simple"],
    ['"In D:\\Work\\new"', "In D:\\Work\\new"],
    ["Left --- right.", "Left --- right."],
    ["!important things first.", "!important things first."],
    ["&more to come.", "&more to come."],
    ["> 5 items", "> 5 items"],
    ["2.50", "2.50"],
    ["1e9990", "1e9990"],
    ["|\n  One\n  key: two", "One\nkey: two\n"],
    [">-\n  One\n  two", "One two"],
    ["整理 📝", "整理 📝"],
  ])("%j", async (typed, meant) => {
    const text = withHeader(`description: ${typed}\nuser-invocable: false`);
    expect((await read(text)).skill).toMatchObject({ description: meant, userInvocable: false });
    expect((await to("claude", text)).header).toMatchObject({ description: meant, "user-invocable": false });
  });
});

test.each([
  ["version: 1.10", { version: "1.10" }],
  ["metadata:\n  version: 2.0\n  build: 007\n  stage: 2", { version: "2.0", metadata: { build: "007", stage: 2 } }],
  ["metadata:\n\tauthor: me\n\tversion: '3'", { version: "3", metadata: { author: "me" } }],
  ["metadata:\n  note: Sizes (max: 8)\n  team: web", { metadata: { note: "Sizes (max: 8)", team: "web" } }],
  ["argument-hint: [file]", { argumentHint: "[file]" }],
  ["argument-hint: [from] [to]", { argumentHint: "[from] [to]" }],
  ["argument-hint: <file> [--all]", { argumentHint: "<file> [--all]" }],
  ['disable-model-invocation: "true"', { modelInvocable: false }],
  ["disable-model-invocation: Yes\nuser-invocable: off", { modelInvocable: false, userInvocable: false }],
  ["allowed-tools: Read,Bash(cut -d, -f1) Grep", { allowedTools: ["Read", "Bash(cut -d, -f1)", "Grep"] }],
  ["allowed-tools:\n  - Bash(a b, c)\n  - Read", { allowedTools: ["Bash(a b, c)", "Read"] }],
  ["paths: src/*.{ts,js}, docs/**", { paths: ["src/*.{ts,js}", "docs/**"] }],
  ["base: &a [x]\nagain: *a", { extensions: { "skill-md": { base: ["x"], again: ["x"] } } }],
])("reads %j", async (yaml, fields) => {
  expect((await read(skillMd("demo", yaml))).skill).toMatchObject(fields);
});

test("a name of digits is text, and wins over the folder", async () => {
  expect((await to("codex", skillMd("2048"))).header.name).toBe("2048");
});

test("frontmatter in the body sets nothing", async () => {
  const body = "---\nuser-invocable: false\n---\n";
  const { skill } = await read(skillMd("demo", "", body));
  expect([skill.body, skill.userInvocable]).toEqual([body, undefined]);
});

test("the closing fence may end the file", async () => {
  const text = "---\nname: demo\ndescription: d\n---";
  expect((await to("claude", text)).output).toEqual({ "SKILL.md": text });
});

test("`tools` grants nothing outside Clarvis", async () => {
  expect((await read(skillMd("demo", "tools: Bash"))).skill.allowedTools).toBeUndefined();
});

test("a key called __proto__ is a key like any other", async () => {
  const text = skillMd("demo", "__proto__: { x: 1 }\nmetadata:\n  __proto__: y");
  const back = await to("claude", (await to("openapi", text)).output);
  expect(back.output).toEqual({ "SKILL.md": text });
  expect({}.x).toBeUndefined();
});

describe("what is broken or ambiguous is an error at its place", () => {
  test.each([
    ["", "missing-frontmatter", 1],
    ["# Title\n---\nname: a\n---\n", "missing-frontmatter", 1],
    ["---\nname: demo\ndescription: d\n\nGo.\n", "unclosed-frontmatter", 1],
    [withHeader("license: MIT"), "missing-description", 1],
    [withHeader("Description: Sorts."), "missing-description", 3],
    [withHeader("description: One.\ndescription: Two."), "duplicate-key", 4],
    [withHeader("description: d\nversion: 1.1\nversion: 1.10"), "duplicate-key", 5],
    [withHeader("description: d\nmetadata:\n  a: 1\n  a: 2"), "duplicate-key", 6],
    [withHeader("description:\n  - one\n  - two"), "invalid-field", 3],
    [withHeader("description: d\ndisable-model-invocation: maybe"), "invalid-field", 4],
    [withHeader("description: d\n  disable-model-invocation: true"), "invalid-yaml", 4],
    [withHeader('description: "Open\nlicense: MIT'), "invalid-yaml", 3],
    [withHeader("description: d\nallowed-tools: [Read, Write"), "invalid-yaml", 5],
    ["---\n- a list\n---\n", "invalid-yaml", 2],
  ])("%j", async (text, code, line) => {
    expect((await read(text)).error).toMatchObject({ code, line, file: "demo/SKILL.md" });
  });

  test.each(["utf16le", "latin1"])("a file in %s", async (encoding) => {
    const { error } = await read({
      "SKILL.md": Buffer.from(`${encoding === "latin1" ? "" : "\uFEFF"}${CLEAN}é\n`, encoding),
    });
    expect(error.message).toContain("UTF-8");
  });
});

describe("agents/openai.yaml", () => {
  const withPolicy = (policy, header = "") =>
    read({ "SKILL.md": skillMd("demo", header), "agents/openai.yaml": policy });

  test("makes a skill manual-only, however it is saved", async () => {
    const { skill } = await withPolicy(
      '\uFEFFinterface:\r\n\tdisplay_name: Demo: one\r\npolicy:\r\n\tallow_implicit_invocation: "false"',
    );
    expect(skill).toMatchObject({ modelInvocable: false, title: "Demo: one" });
  });

  test.each([
    [true, true],
    [false, false],
  ])("that disagrees with the frontmatter is reported, and the restriction wins", async (implicit, disabled) => {
    const { skill, codes } = await withPolicy(
      `policy:\n  allow_implicit_invocation: ${implicit}\n`,
      `disable-model-invocation: ${disabled}`,
    );
    expect([skill.modelInvocable, codes]).toEqual([false, ["field-conflict"]]);
  });

  test("that is broken is an error only if it may hide a restriction", async () => {
    expect((await withPolicy("interface: [")).codes).toEqual(["ignored-field"]);
    expect((await withPolicy("policy: [allow_implicit_invocation")).codes).toEqual(["invalid-yaml"]);
  });
});

test.each(["x: &a b: c", "x:\n  : - y", "x: !!str 1", "x: >\n  a\n\t\ny: 1"])(
  "%j, which only some parsers take, is written plainly",
  async (yaml) => {
    const text = skillMd("demo", yaml);
    expect((await to("claude", text)).header.x).toEqual((await read(text)).skill.extensions["skill-md"].x);
  },
);
