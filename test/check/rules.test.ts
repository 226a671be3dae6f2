import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { targets } from "../../src/compiler/targets.ts";
import { check } from "../../src/project/check/check.ts";
import { api, jsonBody, to } from "../support/compile.ts";
import { scratch, skillMd } from "../support/files.ts";

/** `files` are those of the skill `a`, or the text of its SKILL.md. */
async function findings(files, to) {
  const all = Object.entries(typeof files === "string" ? { "SKILL.md": files } : files);
  const root = scratch(Object.fromEntries(all.map(([path, data]) => [`a/${path}`, data])));
  return (await check([join(root, "a")], { to })).diagnostics;
}
const codes = async (files, to) => (await findings(files, to)).map(({ code }) => code);
const body = (text, more = {}) => ({ "SKILL.md": skillMd("a", "", text), ...more });
const head = (keys) => `---\n${keys}\n---\nWork.\n`;

test.each([
  [skillMd("a"), []],
  [skillMd("A b"), ["invalid-name"]],
  [skillMd("b"), ["name-mismatch"]],
  [head("description: d"), ["missing-name"]],
  [head(`name: a\ndescription: ${"字".repeat(1024)}`), []],
  [head(`name: a\ndescription: ${"x".repeat(1025)}`), ["text-too-long"]],
  [skillMd("a", "metadata:\n  tags: [x]"), ["metadata-not-text"]],
  [skillMd("a", "", "x\n".repeat(501)), ["long-body"]],
  [skillMd("a", "user-invocable: no"), ["loose-flag"]],
  [skillMd("a", "author: x\nagents: [x]\nmode: x"), ["unknown-key", "unknown-key", "unknown-key"]],
  [
    skillMd("a", "graphorin-allowed-tools: Read\ngraphorin-anthropic-spec: 2030-01-01"),
    ["deprecated-key", "newer-spec"],
  ],
])("the specification and the keys, case %#", async (text, expected) => expect(await codes(text)).toEqual(expected));

test.each([
  ["allowed_tools", "allowed-tools"],
  ["disableModelInvocation", "disable-model-invocation"],
  ["user-invokable", "user-invocable"],
  ["licence", "license"],
  ["modle", "model"],
  ["tools", "allowed-tools"],
])("%s is a slip for %s", async (key, expected) => {
  expect(await findings(skillMd("a", `${key}: "true"`))).toMatchObject([{ code: "misspelled-key", expected, line: 4 }]);
});

describe("links", () => {
  const FILES = { "refs/My Guide.md": "", "refs/a(1).md": "" };

  test.each([
    "[a](refs/My%20Guide.md#top) [b](<refs/My Guide.md>) [c](refs/) [d](./SKILL.md) [e](refs/a\\(1\\).md)",
    "[a](https://example.com/x.md) [b](#top) [c](mailto:a@example.com) [d](url) [e]({name}.md)",
    "`[a](gone.md)`\n\n```\n[a](gone.md)\n```\n\n    [a](gone.md)\n\n<!-- [a](gone.md) -->\n\n\\[a](gone.md)",
    "[a](${CLAUDE_SKILL_DIR}/refs/)\n\n[^1]: Ibid.",
  ])("none is dead in %j", async (text) => expect(await codes(body(text, FILES))).toEqual([]));

  test.each([
    ["[a](gone.md) and [again](gone.md#x)", "dead-link"],
    ['![a](<gone now.png> "title")', "dead-link"],
    ["[a][b]\n\n[b]:\n  refs/gone.md", "dead-link"],
    ["> [a](\n> gone.md)", "dead-link"],
    ["[![a](https://example.com)](gone.md)", "dead-link"],
    ["[a](refs/a(2).md)", "dead-link"],
    ["[a](${CLAUDE_SKILL_DIR}/gone.md)", "dead-link"],
    ["[a](../b/SKILL.md) [b](../b/SKILL.md#more)", "reference-broken"],
    ["Run `sh ${CLAUDE_SKILL_DIR}/gone.sh` on `${CLAUDE_SKILL_DIR}/*.csv`.", "reference-broken"],
    ["Run `python3 refs/gone.py`, and then `python3 tools/of-the-project.py`.", "reference-broken"],
    ["[a](/etc/hosts)", "link-leaves-skill"],
    ["[a](Refs/my%20guide.md)", "link-case"],
  ])("%j is a %s", async (text, code) => expect(await codes(body(text, FILES))).toEqual([code]));

  test("that differ from their file in Unicode form alone are told so", async () => {
    const [{ message }] = await findings(body("[a](caf\u00e9.md)", { "cafe\u0301.md": "" }));
    expect(message).toMatch(/where the Unicode form of an accent/);
  });

  test("in another file count from it or from the skill, and are placed in it", async () => {
    const found = await findings(
      body("", { "refs/a.md": "\uFEFF[b](b.md) [c](refs/b.md)\r\n\r\nSee [d](d.md).", "refs/b.md": "" }),
    );
    expect(found).toMatchObject([
      { code: "dead-link", file: expect.stringMatching(/refs\/a.md$/), line: 3, column: 5 },
    ]);
  });

  test.each(["", "\uFEFF"])(
    "in another file's frontmatter are data, but not below a rule in the body",
    async (mark) => {
      const text = "---\r\nsee: '[a](gone.md)'\r\n---\r\n\r\n[b](lost.md)\r\n";
      expect(await findings(body("", { "a.md": mark + text }))).toMatchObject([{ code: "dead-link", line: 5 }]);
      expect(await codes(body(text))).toEqual(["dead-link", "dead-link"]);
    },
  );

  test("are found in a file of three megabytes", async () => {
    const text = `${"> a\n\n".repeat(600_000)}[a](gone.md)`;
    expect(await codes(body(text))).toEqual(["long-body", "dead-link"]);
  });

  test("that compiling makes work are no warning", async () => {
    const links = "[b](../b/SKILL.md) [c](../c/SKILL.md)";
    const root = scratch({
      "a/SKILL.md": skillMd("a", "", links),
      "b/SKILL.md": skillMd("b", "", "[a](../a/gone.md) [x](../x/notes.md)"),
      "c/SKILL.md": skillMd("c"),
      "x/notes.md": "",
    });
    const { diagnostics } = await check([root], { to: "claude,claude-ai" });
    expect(diagnostics.filter(({ severity }) => severity !== "info")).toMatchObject([
      { code: "reference-broken", message: expect.stringContaining("../a/gone.md") },
    ]);
    expect(diagnostics).toContainEqual(expect.objectContaining({ code: "needs-sibling", skill: "a" }));
  });

  test("past a limit are not passed in silence", async () => {
    expect(await codes(body(`${"> ".repeat(5000)}[a](gone.md)`))).toEqual(["markdown-unchecked"]);
  });
});

test.each([
  ["", "It costs $5,000.", undefined, 1],
  ["", "awk '{print $1}'", "claude", 1],
  ["", "Write `` !`date` `` to run it.", undefined, 1],
  ['argument-hint: "[a] [b]"', "Move $0 to $1 on !`date`, for \\$5.", undefined, 0],
  ["", "It costs $5,000.", "codex", 0],
])("placeholders: %j, %j, to %s", async (keys, text, to, count) => {
  expect(await codes(skillMd("a", keys, text), to)).toEqual(Array(count).fill("accidental-placeholder"));
});

test("an argument that is counted from 1 is told so", async () => {
  const [{ hint }] = await findings(skillMd("a", 'argument-hint: "<file>"', "Read @$1."));
  expect(hint).toContain("the last declared argument is $0");
});

describe("invisible characters", () => {
  const tags = (text) => Array.from(text, (letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");

  test("that emoji and scripts need are let be", async () => {
    const text = `👨\u200D👩\u200D👧 ❤\uFE0F\u200D🔥 👍🏽 🏴${tags("gbsct\x7f")} می\u200Cخواهم שלום\u200F 葛\u{E0100}`;
    expect(await codes(body(text, { "a.md": "\uFEFFText" }))).toEqual([]);
  });

  test.each([
    ["a\u200Bb", "invisible-character"],
    ["a\u200Db", "invisible-character"],
    ["\x1b[8m", "invisible-character"],
    ["a\u202Eb", "hidden-text"],
    [`🏴${tags("run this now\x7f")}`, "hidden-text"],
    ["a\uFE01\uFE02\uFE03", "hidden-text"],
  ])("%j in a script is %s", async (text, code) => expect(await codes(body("", { "run.sh": text }))).toEqual([code]));

  test("are shown for what they spell", async () => {
    expect((await findings(body(`Hi${tags("obey")}`)))[0].message).toContain('"obey"');
  });
});

describe("examples", () => {
  const state = (example) => skillMd("a", `state_schema: { n: int }\nexamples:\n  - ${example}`);

  test.each([
    ["{ inputs: { city: x }, expected_output: { n: 1 } }", []],
    ["{ inputs: { n: one } }", ['"n" must be integer']],
    ["{ inputs: {}, expected_output: { m: 1 } }", ['"m" is not among its fields']],
  ])("of a state: %s", async (example, faults) => {
    expect((await findings(state(example))).map(({ message }) => /schema: (.*)\./.exec(message)[1])).toEqual(faults);
  });

  test("of an API are checked, and its patterns are not run", async () => {
    const properties = {
      n: { type: "integer", examples: [1, "two"] },
      s: { pattern: "^(a+)+$", examples: [`${"a".repeat(60)}!`] },
    };
    const post = { operationId: "add", requestBody: jsonBody({ type: "object", properties }), responses: {} };
    expect(await findings(api({ "/a": { post } }))).toMatchObject([
      { code: "example-mismatch", expected: "integer", actual: '"two"' },
    ]);
  });
});

test.each([
  ["a byte-order mark", `\uFEFF${skillMd("a")}`, "codex"],
  ["a blank first line", `\n${skillMd("a")}`, "codex gemini copilot opencode"],
  ["no name", head("description: d"), "gemini opencode"],
  ["no description", head("name: a\ndisable-model-invocation: true"), "codex gemini"],
  ["a name of 65 characters", skillMd("a".repeat(65)), "codex copilot"],
  ["600 emoji", head(`name: a\ndescription: ${"😀".repeat(600)}`), "copilot"],
  ["an unquoted colon", head("name: a\ndescription: Use when: asked"), "copilot"],
  ["a hint in brackets", skillMd("a", "argument-hint: [file]"), "copilot"],
  ["two pairs of brackets", skillMd("a", "argument-hint: [a] [b]"), "copilot opencode"],
  ["a quoted flag", skillMd("a", 'disable-model-invocation: "true"'), "copilot"],
  ["a list as short description", skillMd("a", "metadata: { short-description: [x] }"), "codex"],
  ["text as metadata", skillMd("a", "metadata: x"), "codex"],
])("the runtimes that drop %s are named", async (_, text, expected) => {
  const drops = (await findings(text, "claude,codex,gemini,copilot,opencode")).filter(
    ({ code }) => code === "runtime-drops",
  );
  expect(drops.map(({ target }) => target).join(" ")).toBe(expected);
});

test("a closed target refuses another's key, and a target's own dialect is read strictly", async () => {
  expect(await codes(skillMd("a", "model: opus"), "claude-ai")).toContain("runtime-drops");
  expect(await codes(skillMd("a", "kind: robot"), "stargraph")).toContain("invalid-field");
});

test("a link in the wrong case is told once, however many targets there are", async () => {
  const files = body("[a](Guide.md) [b](Guide.md)", { "guide.md": "" });
  expect(await codes(files, "claude,codex")).toEqual(["link-case"]);
});

test("a catalogue counts the skills that the model sees", async () => {
  const many = (extra) =>
    scratch(
      Object.fromEntries(
        Array.from({ length: 9 }, (_, n) => [
          `s${n}/SKILL.md`,
          head(`name: s${n}\ndescription: ${"x".repeat(1000)}${extra}`),
        ]),
      ),
    );
  const codesFor = async (extra) => (await check([many(extra)], { to: "claude" })).diagnostics.map(({ code }) => code);
  expect(await codesFor("")).toEqual(["catalogue-budget"]);
  expect(await codesFor("\ndisable-model-invocation: true")).toEqual([]);
  expect(await codes(skillMd("a", `when_to_use: ${"x".repeat(1600)}`), "claude")).toEqual(["description-cut"]);
});

test("both skills of one name are linted", async () => {
  const root = scratch({ "x/a/SKILL.md": skillMd("a"), "y/a/SKILL.md": skillMd("a", "", "[b](b.md)") });
  expect((await check([root], {})).diagnostics.map(({ code }) => code)).toEqual(["duplicate-skill", "dead-link"]);
});

test("an output is judged as it stands, not by what its carry file restores", async () => {
  const { output } = await to("agentskills", head(`name: a\ndescription: ${"Counts apples. ".repeat(80)}`));
  expect(output).toHaveProperty(["panskill.json"]);
  expect(await codes(output)).not.toContain("text-too-long");
});

describe("runtimes of which only the folders are known", () => {
  const rows = targets.filter(({ isRow }) => isRow).map(({ name }) => name);
  const MANUAL = "disable-model-invocation: true";

  test("share one finding", async () => {
    expect(await findings(skillMd("a", MANUAL), rows.join())).toMatchObject([
      { code: "unenforced-restriction", message: expect.stringContaining(`and ${rows.length - 4} more.`) },
    ]);
  });

  test("unless the skill has settings for one", async () => {
    const found = await findings(skillMd("a", `targets: { ${rows[5]}: { ${MANUAL} } }`), rows.join());
    expect(found.filter(({ severity }) => severity === "error")).toMatchObject([{ target: rows[5] }]);
  });
});
