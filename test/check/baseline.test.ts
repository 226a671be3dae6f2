import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BASELINE_FILE, check } from "../../src/project/check/check.ts";
import { project } from "../project/support.ts";
import { scratch, skillMd, writeTree } from "../support/files.ts";

const a = (body, keys = "author: x") => ({ "skills/a/SKILL.md": skillMd("a", keys, body) });
const FLAWED = { ...a("[x](x.md)\n\n[y](y.md) [again](x.md)\n"), "skills/b/SKILL.md": "---\nname: [\n---\n" };

/** A repository whose findings are accepted. */
async function adopted(files = FLAWED, given = {}) {
  const root = scratch(files);
  const baseline = join(root, BASELINE_FILE);
  const run = (options = {}, path = "skills") => check([join(root, path)], { strict: true, ...options });
  const first = await run({ ...given, baseline, updateBaseline: true });
  return { root, first, run, text: () => readFileSync(baseline, "utf8") };
}

test("a baseline accepts today's findings, and is the same wherever the repository lies", async () => {
  const { first, run, text } = await adopted();
  expect(first).toMatchObject({ ok: true, diagnostics: [], baseline: { known: 4, mended: [] } });
  expect(await run()).toEqual(first);
  expect((await run({ baseline: false })).diagnostics).toHaveLength(4);
  expect(text()).toBe((await adopted()).text());
  expect(text()).toContain('\n    {"file":"skills/a/SKILL.md","code":"dead-link","path":"body","subject":"x.md"},\n');
});

test("it outlasts moved lines, other labels and line ends", async () => {
  const { root, run } = await adopted();
  const [[path, text]] = Object.entries(a("New.\n\n[why](y.md)\n\n- [ex](x.md#top)\n", "license: MIT\nauthor: y"));
  writeTree(root, { [path]: text.replaceAll("\n", "\r\n") });
  expect(await run()).toMatchObject({ ok: true, diagnostics: [], baseline: { known: 4, mended: [] } });
});

test("a new finding fails, even in the place of one that is mended", async () => {
  const { root, run } = await adopted();
  writeTree(root, a("[x](z.md)\n\n[y](y.md)\n"));
  expect(await run()).toMatchObject({
    ok: false,
    diagnostics: [{ code: "dead-link", subject: "z.md" }],
    baseline: { known: 3, mended: [{ file: "skills/a/SKILL.md", code: "dead-link", subject: "x.md" }] },
  });
});

test("another hidden text is a new finding", async () => {
  const { root, run } = await adopted(a("\u{E0061}\u{E0062}"));
  writeTree(root, a("\u{E0061}\u{E0063}"));
  expect((await run()).diagnostics).toMatchObject([{ code: "hidden-text" }]);
});

test.each([
  ["Costs $1.", "Costs $1 or $2."],
  ["`` !`date` ``", "`` !`whoami` ``"],
  ["!`date`", "!`whoami`", "disable-model-invocation: true"],
])("another placeholder or command than %s is a new finding", async (before, after, keys) => {
  const options = { to: "claude,opencode" };
  const { root, run } = await adopted(a(before, keys), options);
  writeTree(root, a(after, keys));
  expect((await run(options)).diagnostics).toContainEqual(
    expect.objectContaining({ subject: expect.stringMatching(/\$2|whoami/) }),
  );
});

test("a run over some skills or targets leaves the entries of the others", async () => {
  const { root, run, text } = await adopted(
    { ...FLAWED, "skills/c/SKILL.md": `\uFEFF${skillMd("c")}` },
    { to: "codex" },
  );
  const before = text();
  expect(before).toContain('"target":"codex"');
  for (const [options, path] of [[{}, "skills/a"], [{ skill: "a" }], [{}]])
    expect((await run({ ...options, updateBaseline: true }, path)).baseline.mended).toEqual([]);
  expect(text()).toBe(before);
  rmSync(join(root, "skills/b"), { recursive: true });
  expect((await run({ updateBaseline: true })).baseline.mended).toMatchObject([{ file: "skills/b/SKILL.md" }]);
  expect(text()).not.toContain("skills/b");
});

test("the findings of a skill that can no longer be read are not taken for mended", async () => {
  const { root, run } = await adopted();
  writeTree(root, { "skills/a/SKILL.md": FLAWED["skills/b/SKILL.md"] });
  expect(await run()).toMatchObject({ ok: false, baseline: { mended: [] } });
});

test("a missing source is never accepted", async () => {
  const { run } = await adopted();
  expect(await run({ updateBaseline: true }, "gone")).toMatchObject({ ok: false, diagnostics: [{ code: "io-error" }] });
});

test.each([
  ["<<<<<<< HEAD\n", "invalid-json"],
  ['{"baselineVersion": 2, "findings": []}', "invalid-field"],
])("the damaged baseline %j is an error, and stays as it is", async (damaged, code) => {
  const { root, run, text } = await adopted();
  writeTree(root, { [BASELINE_FILE]: damaged });
  await expect(run({ updateBaseline: true })).rejects.toMatchObject({ code });
  expect(text()).toBe(damaged);
});

test("the command keeps it beside the config, and tells what is mended", () => {
  const { run, write } = project("targets: claude", a("[x](x.md)", ""));
  expect(run("check --update-baseline", "skills").stdout).toBe(
    `${BASELINE_FILE} now accepts 1 finding of this run.\nChecked 1 skill.\n`,
  );
  write(a("Fine.", ""));
  expect(run("check --strict")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^ {2}mended {2}dead-link {2}skills\/a\/SKILL.md {2}x.md\n.*--update-baseline/),
  });
});
