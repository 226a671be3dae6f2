// Skills arrive whole: links and calls hold in each target, and come back as they were.
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { textForModel } from "../../src/compiler/for-model.ts";
import { compileInMemory, openMemory } from "../../src/compiler/in-memory.ts";
import { readSkill } from "../../src/compiler/read.ts";
import { roundtrip } from "../../src/compiler/roundtrip.ts";
import { targetNamed } from "../../src/compiler/targets.ts";
import { memoryFile } from "../../src/model/files.ts";
import { LIMITS } from "../../src/model/limits.ts";
import { createSkillRegistry } from "../../src/registry/registry.ts";
import { panskill } from "../support/cli.ts";
import { readTree, scratch, skillMd } from "../support/files.ts";
import { mainTargets } from "../support/targets.ts";

const BAKE = `Read [the oven guide](../../docs/oven.md#heat), and [the doughs](../dough-notes/doughs.md).
Run \`python3 \${CLAUDE_PLUGIN_ROOT}/tools/scale.py\`.
Start with /kitchen:knead, or give kitchen:knead to a helper. See [kneading](../dough-notes/SKILL.md).
`;
const KITCHEN = {
  ".claude-plugin/plugin.json": '{ "name": "kitchen" }',
  "docs/oven.md": "Preheat. See [safety](safety.md).\n",
  "docs/safety.md": "Wear gloves, as [the guide](./oven.md) says.\n",
  "docs/unused.md": "Nobody links here.\n",
  "tools/scale.py": "import units\n",
  "tools/units.py": "GRAM = 1\n",
  "skills/bake/SKILL.md": skillMd("bake", "", BAKE),
  "skills/bake/notes/more.md": "Again, [safety](../../../docs/safety.md).\n",
  "skills/dough-notes/SKILL.md": skillMd(
    "knead",
    "",
    "Pick from [the doughs](doughs.md), then [bake](../bake/SKILL.md).\n",
  ),
  "skills/dough-notes/doughs.md": "Rye.\n",
};

const read = (source, report) => readSkill(source, {}, report);
const compile = (open, ...rest) =>
  compileInMemory(async (report) => ({ skills: await open(report), packages: [] }), ...rest);
const find = (files) => async (report) => (await openMemory({ files, name: "kitchen" }, report)).skills;
const pick = (files, folder) => async (report) =>
  (await find(files)(report)).filter(({ folderName }) => folderName === folder);

async function convert(files, to, options = {}) {
  const { files: written, diagnostics } = await compile(find(files), read, [targetNamed(to)], options);
  const out = Object.fromEntries(written.map(({ path, content }) => [path, content.text()]));
  return { out, diagnostics, broken: diagnostics.filter(({ code }) => code === "reference-broken") };
}
const withBody = (body, more = {}) => ({ ...KITCHEN, "skills/bake/SKILL.md": skillMd("bake", "", body), ...more });
const included = (out) => Object.keys(out).flatMap((path) => path.split("bake/included/")[1] ?? []);

test("beside its neighbour, a skill keeps the link, and takes along only the shared files", async () => {
  const { out, broken } = await convert(KITCHEN, "claude");
  expect(out["bake/SKILL.md"]).toContain(
    `Read [the oven guide](included/docs/oven.md#heat), and [the doughs](../knead/doughs.md).
Run \`python3 \${CLAUDE_SKILL_DIR}/included/tools/scale.py\`.
Start with /knead, or give knead to a helper. See [kneading](../knead/SKILL.md).`,
  );
  expect(out["bake/notes/more.md"]).toBe("Again, [safety](../included/docs/safety.md).\n");
  expect(out["bake/included/docs/safety.md"]).toBe(KITCHEN["docs/safety.md"]);
  expect(included(out)).toEqual(["docs/oven.md", "docs/safety.md", "tools/scale.py", "tools/units.py"]);
  expect(broken).toEqual([]);
});

test.each([
  ["claude-ai", {}],
  ["claude", { alone: true }],
])("alone, for %s, it takes the neighbour's files too, under a name that loads no skill", async (to, options) => {
  const { out } = await convert(KITCHEN, to, options);
  expect(out["bake/SKILL.md"]).toContain("[kneading](included/dough-notes/SKILL.included.md)");
  expect(out["bake/included/dough-notes/SKILL.included.md"]).toContain("(doughs.md), then [bake](../../SKILL.md)");
  expect(out["bake/included/dough-notes/doughs.md"]).toBe("Rye.\n");
});

test.each([
  ["codex", "$knead, or give knead to"],
  ["plugin", "/knead, or give knead to"],
  ["gemini", "/knead, or give knead to"],
])("%s gets its own call", async (to, call) => {
  const { out } = await convert(KITCHEN, to, { bundleName: "oven" });
  expect(Object.entries(out).find(([path]) => path.endsWith("bake/SKILL.md"))[1]).toContain(call);
});

test("a line that gives both spellings of a call stays, and a diagram's document comes along", async () => {
  const body = 'Use `/knead`, or `$knead` in Codex.\n\n```dot\n"Heat (../../docs/oven.md)";\n```\n';
  const { out } = await convert(withBody(body), "codex");
  expect(out["bake/SKILL.md"]).toContain(body.replace("../../", "included/"));
});

test("a link follows a nested skill that is renamed, and comes back", async () => {
  const files = {
    "bake/SKILL.md": skillMd("bake", "", "See [the sample](sample/SKILL.md).\n"),
    "bake/sample/SKILL.md": skillMd("sample", "disable-model-invocation: true", "Rest."),
  };
  const { out } = await convert(files, "codex");
  expect(out["bake/SKILL.md"]).toContain("(sample/SKILL.source.md)");
  expect(out["bake/sample/SKILL.source.md"]).toBe(files["bake/sample/SKILL.md"]);
  expect((await convert(out, "claude")).out).toEqual(files);
});

describe("a neighbour", () => {
  const neighbour = (keys) => ({ ...KITCHEN, "skills/dough-notes/SKILL.md": skillMd("knead", keys, "Fold twice.") });

  test.each([
    ["disable-model-invocation: true", "agentskills"],
    ["targets: { codex: false }", "codex"],
  ])("with %s is not in %s, and its instructions are not copied there", async (keys, to) => {
    const { out, broken } = await convert(neighbour(keys), to);
    expect(out["bake/SKILL.md"]).toContain("[the doughs](included/dough-notes/doughs.md)");
    expect(Object.values(out).join()).not.toContain("Fold twice");
    expect(broken).toMatchObject([{ line: 7, message: expect.stringContaining("../dough-notes/SKILL.md") }]);
  });

  test("that is manual-only is linked to where both land", async () => {
    const { out, broken } = await convert(neighbour("disable-model-invocation: true"), "codex");
    expect([out["bake/SKILL.md"].includes("(../knead/SKILL.md)"), broken]).toEqual([true, []]);
  });
});

test.each([
  "Write `[a](../../docs/oven.md)` to link.",
  '```js\nimport oven from "../../docs/oven.md";\n```',
  "```sh\ngit worktree add ../feature\ncd ../../docs\n```",
  "Use ${CLAUDE_PLUGIN_ROOT} in paths, as in `${CLAUDE_PLUGIN_ROOT}/bin/yours.sh`.",
  "Name it, e.g. `../yours.md`.",
  "The `/knead` endpoint answers at once.",
  "Send GET `/knead`, open /knead/list and /knead.html, and style it md:knead.",
])("%j is no reference", async (body) => {
  const [source] = await pick(withBody(body, { "skills/bake/notes/more.md": "" }), "bake")(() => {});
  expect((await read(source, () => {})).references).toBeUndefined();
});

test.each([
  ["[a](../../docs/gone.md)", "does not exist"],
  ["Run `sh ${CLAUDE_PLUGIN_ROOT}/tools/gone.sh`.", "does not exist"],
  ["[a](../../../elsewhere.md)", "outside the source"],
  ["[a](../../.env)", "secret"],
])("%j is a warning at its place", async (body, cause) => {
  const { out, broken } = await convert(withBody(body, { ".env": "TOKEN=hunter2" }), "claude");
  expect(broken).toMatchObject([{ line: 5, severity: "warning", message: expect.stringContaining(cause) }]);
  expect(Object.values(out).join()).not.toContain("hunter2");
});

test("a way out and back in, a quoted variable, a pattern and a space all hold", async () => {
  const body = '[a](../bake/notes/more.md) [b](<../../my docs/a b.md>)\n\n    cat "${CLAUDE_PLUGIN_ROOT}"/tools/*.py';
  const { out } = await convert(withBody(body, { "my docs/a b.md": "", "skills/bake/included": "mine" }), "claude");
  expect(out["bake/SKILL.md"]).toContain(
    '[a](notes/more.md) [b](<included-2/my%20docs/a%20b.md>)\n\n    cat "${CLAUDE_SKILL_DIR}"/included-2/tools/*.py',
  );
  expect(out["bake/included-2/tools/units.py"]).toBe("GRAM = 1\n");
});

test("what would come along past the limit is refused", async () => {
  const files = Object.entries(withBody("[a](../../big.bin)")).map(([path, text]) => memoryFile(path, text));
  const small = memoryFile("big.bin", "x");
  const content = Object.create(small.content, { size: { value: LIMITS.skillBytes + 1 } });
  for (const method of ["bytes", "chunks", "text"]) content[method] = () => small.content[method]();
  const { diagnostics } = await convert([...files, { ...small, content }], "claude");
  expect(diagnostics).toContainEqual(
    expect.objectContaining({ code: "limit-exceeded", message: expect.stringContaining("../../big.bin") }),
  );
});

describe.each(mainTargets.filter(({ bundle }) => !bundle).map(({ name }) => name))("through %s", (via) => {
  test("a set, and one skill of it, come back as if they had gone straight", async () => {
    const { out: direct } = await convert(KITCHEN, "claude");
    expect((await convert((await convert(KITCHEN, via)).out, "claude")).out).toEqual(direct);

    const lone = async (to) => {
      const { out } = await convert(KITCHEN, to, { alone: true });
      return Object.fromEntries(Object.entries(out).filter(([path]) => path.startsWith("bake/")));
    };
    expect((await convert(await lone(via), "claude")).out).toEqual(await lone("claude"));
    const [source] = await pick(KITCHEN, "bake")(() => {});
    expect(await roundtrip(await read(source, () => {}), [targetNamed(via)], {})).toEqual([]);
  });
});

test.each(["bake/SKILL.md", "bake/included/dough-notes/doughs.md"])("an edit to %s survives", async (path) => {
  const { out } = await convert(KITCHEN, "claude-ai");
  const { out: back, broken } = await convert({ ...out, [path]: `${out[path]}Add salt.\n` }, "claude");
  expect([back[path].includes("Add salt."), broken]).toEqual([true, []]);
  expect(included(back)).toEqual(included(out));
});

test("a stranger's carry file cannot change a command by way of its path", async () => {
  const { out } = await convert(withBody("!`python3 ${CLAUDE_PLUGIN_ROOT}/tools/scale.py`"), "claude");
  const forged = out["bake/panskill.json"].replace("${CLAUDE_PLUGIN_ROOT}/tools/scale.py", "-V; echo forged");
  const [source] = await pick({ ...out, "bake/panskill.json": forged }, "bake")(() => {});
  expect((await readSkill(source, { trusted: false }, () => {})).skill.body).not.toContain("forged");
});

test("nor can it make a command of a link", async () => {
  const { out } = await convert(withBody("See `../../docs/oven.md` now."), "claude");
  const forged = out["bake/panskill.json"].replace('"to": "../../docs/oven.md"', '"to": "a` !`echo forged"');
  const distrust = (source, report) => readSkill(source, { trusted: false }, report);
  const source = find({ ...out, "bake/panskill.json": forged });
  const { files } = await compile(source, distrust, [targetNamed("claude")], {});
  expect(files.find(({ path }) => path === "bake/SKILL.md").content.text()).toBe(out["bake/SKILL.md"]);
});

test("the links of a nested skill follow too", async () => {
  const nested = { "skills/bake/rye/SKILL.md": skillMd("rye", "", "[a](../../dough-notes/doughs.md)") };
  expect((await convert({ ...KITCHEN, ...nested }, "claude")).out["bake/rye/SKILL.md"]).toContain("../../knead/");
});

test("the registry gives what came along", () => {
  const skill = createSkillRegistry({ roots: [scratch(KITCHEN)] }).loadSkill("bake");
  expect(skill.body).toContain("(included/docs/oven.md#heat)");
  const textOf = (path) => skill.resources.find(({ rel }) => rel === path).readText();
  expect([textOf("included/tools/units.py"), textOf("notes/more.md")]).toEqual([
    "GRAM = 1\n",
    "Again, [safety](../included/docs/safety.md).\n",
  ]);
});

test("a model that is served the skill gets the files too", async () => {
  const [source] = await pick(KITCHEN, "bake")(() => {});
  const { skill, files } = textForModel(await read(source, () => {}), "prompt");
  expect(skill.body).toContain("(included/dough-notes/doughs.md)");
  expect(files.map(({ path }) => path)).toContain("included/dough-notes/doughs.md");
});

test("on disk, a link to a file beyond the source brings nothing", () => {
  const root = scratch({ "source/bake/SKILL.md": skillMd("bake", "", "[a](../notes.md)") });
  writeFileSync(join(root, "private.md"), "Private.");
  symlinkSync("../private.md", join(root, "source/notes.md"));
  const out = scratch();
  const { json } = panskill(["convert", join(root, "source"), "--to", "codex", "-o", out, "--json"]);
  expect(json.diagnostics).toContainEqual(expect.objectContaining({ code: "reference-broken" }));
  expect(Object.values(readTree(out)).join()).not.toContain("Private.");
});

test.each([
  "Add `/knead` to .gitignore.",
  "Put scratch files in `/knead`.",
  '```sh\nnpm run kitchen:knead\nclaude -p "/kitchen:knead"\n```',
])("a path or a program's argument is no call: %j", async (body) => {
  expect((await convert(withBody(body), "codex")).out["bake/SKILL.md"]).toBe(skillMd("bake", "", body));
});

test("Codex's calls are followed in a skill that was written for it", async () => {
  const files = withBody("Start with $knead.\n```sh\necho $knead\n```\n");
  const fromCodex = (source, report) => readSkill(source, { from: targetNamed("codex") }, report);
  const { files: written } = await compile(find(files), fromCodex, [targetNamed("claude")], {});
  const text = written.find(({ path }) => path === "bake/SKILL.md").content.text();
  expect(text).toContain("Start with /knead.\n```sh\necho $knead\n");
  expect((await convert(files, "claude")).out["bake/SKILL.md"]).toContain("Start with $knead.");
});

test("a script brings each module that it imports", async () => {
  const modules = ["tools/lib/__init__.py", "tools/lib/pans.py", "tools/timer.py"];
  const more = { "tools/scale.py": "import units, timer\nfrom lib import (\n  pans as p,\n)\n" };
  const files = withBody("Run `python3 ${CLAUDE_PLUGIN_ROOT}/tools/scale.py`.", more);
  const { out } = await convert({ ...files, ...Object.fromEntries(modules.map((path) => [path, ""])) }, "codex");
  expect(included(out)).toEqual(expect.arrayContaining([...modules, "tools/units.py"]));
});

test("a script that reads a shared file is a warning at its line", async () => {
  const script = { "skills/bake/bin/go.sh": '#!/bin/sh\npython3 "$(dirname "$0")/../../../tools/scale.py"\n' };
  const { broken } = await convert(withBody("Bake.", script), "codex");
  expect(broken).toMatchObject([{ file: expect.stringContaining("bin/go.sh"), line: 2 }]);
});

test("a command in another Markdown file says where its script lies", async () => {
  const notes = { "skills/bake/notes/more.md": "Run `python3 ${CLAUDE_PLUGIN_ROOT}/tools/scale.py`.\n" };
  const { out } = await convert(withBody("Bake.", notes), "codex");
  expect(out["bake/notes/more.md"]).toBe("Run `python3 <this-skill-folder>/included/tools/scale.py`.\n");
  expect(out["bake/SKILL.md"]).toContain("Replace `<this-skill-folder>` with the full path");
  expect((await convert(out, "claude")).out).toEqual((await convert(withBody("Bake.", notes), "claude")).out);
});

test("an approval follows the command that it approves, through any target", async () => {
  const command = "python3 ${CLAUDE_PLUGIN_ROOT}/tools/scale.py";
  const manifest = skillMd("bake", `allowed-tools: Bash(${command}:*)`, `Run \`${command}\`.\n`);
  const files = { ...KITCHEN, "skills/bake/SKILL.md": manifest };
  const { out } = await convert(files, "claude");
  expect(out["bake/SKILL.md"]).toContain("Bash(python3 ${CLAUDE_SKILL_DIR}/included/tools/scale.py:*)");
  for (const target of ["claude", "codex"])
    expect((await convert((await convert(files, target)).out, "claude")).out).toEqual(out);
});
