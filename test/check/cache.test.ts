import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { check } from "../../src/project/check/check.ts";
import { findProject } from "../../src/project/config.ts";
import { skills } from "../project/support.ts";
import { scratch, skillMd, writeTree } from "../support/files.ts";

const TARGET = "name: mine\ntitle: Mine\nformat: skill-md\nheader: { keys: [name, description] }\n";
const FILES = {
  ".git/HEAD": "",
  ".gitignore": "*.log\n",
  "panskill.config.yaml": "targets: claude\n",
  "mine.yaml": TARGET,
  "docs/guide.md": "",
  "docs/more/page.md": "",
  ...skills(..."bcdefghij"),
  "skills/a/SKILL.md": skillMd(
    "a",
    "",
    "[a](../../docs/guide.md) [b](../../docs/new.md) [c](../../docs/more/) [d](refs/a.md) [e](run.log) Run /the-other.",
  ),
  "skills/a/refs/a.md": "",
  "skills/a/run.log": "",
};

// A file that has only just been written is never taken for current, so the clock runs ahead.
beforeEach(() => {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  vi.stubEnv("PANSKILL_CACHE_DIR", scratch());
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

/** Checks a repository, and then again after a change: with the cache, and without. */
async function expectSeen(change, { files = FILES, prepare = (_root) => {}, paths = ["skills"], from = "" } = {}) {
  const root = scratch(files);
  prepare(root);
  async function run(cache) {
    const onProgress = vi.fn();
    const options = {
      cache,
      onProgress,
      from: from ? join(root, from) : undefined,
      to: join(root, "mine.yaml"),
      project: await findProject(root),
    };
    const result = await check(
      paths.map((path) => join(root, path)),
      options,
    );
    return { result: JSON.parse(JSON.stringify(result)), read: onProgress.mock.calls.length };
  }
  const before = await run(true);
  expect(await run(true)).toEqual({ result: before.result, read: 0 });
  if (typeof change === "function") change(root);
  else writeTree(root, change);
  const after = await run(true);
  expect(after.result).not.toEqual(before.result);
  expect(after.result).toEqual((await run(false)).result);
  return after.read;
}

const remove = (path) => (root) => rmSync(join(root, path), { recursive: true });

test.each([
  ["a manifest", { "skills/b/SKILL.md": skillMd("x") }],
  ["another file", { "skills/a/refs/a.md": "[a](gone.md)" }],
  ["a removed file", remove("skills/a/refs/a.md")],
  ["a new skill", skills("the-other")],
  ["a renamed skill", (root) => renameSync(join(root, "skills/b"), join(root, "skills/z"))],
  ["a new link", (root) => symlinkSync("nowhere", join(root, "skills/b/link"))],
  ["a linked file outside that goes", remove("docs/guide.md")],
  ["a linked file outside that comes", { "docs/new.md": "" }],
  ["a linked folder outside that goes", remove("docs/more")],
  ["a folder outside that becomes a skill", { "docs/SKILL.md": skillMd("docs") }],
  ["a rule of git's above", { ".gitignore": "" }],
  ["a rule of git's outside", { "docs/.gitignore": "guide.md" }],
  ["the repository's end", remove(".git")],
  ["the config", { "panskill.config.yaml": "targets: claude\nrules: { dead-link: off }" }],
  ["a target's file", { "mine.yaml": `${TARGET}catalogue: { characters: 10 }` }],
])("the cache sees %s", (_, change) => expectSeen(change));

const LINKING = {
  ...FILES,
  "mine.yaml": `${TARGET}catalogue: { characters: 10 }`,
  "skills/c/SKILL.md": skillMd("c", "", "[d](../d/notes.md)"),
  "skills/d/notes.md": "",
  "skills/e/SKILL.md": skillMd("e", "", "[gone](gone.md)"),
};

test.each([
  ["an edit", { "skills/b/SKILL.md": skillMd("b", "", "[x](x.md)") }, 2],
  [
    "a longer description",
    { "skills/b/SKILL.md": "---\nname: b\ndescription: Longer than any other, by far.\n---\n" },
    2,
  ],
  ["a file that another skill links to", remove("skills/d/notes.md"), 2],
  ["a name that a later skill has", { "skills/b/SKILL.md": skillMd("e") }, 10],
  ["a name that another skill calls", { "skills/b/SKILL.md": skillMd("the-other") }, 10],
  ["a removed manifest", remove("skills/b/SKILL.md"), 9],
])("after %s, only what it can affect is checked again", async (_, change, read) =>
  expect(await expectSeen(change, { files: LINKING })).toBe(read),
);

test("the cache sees an empty folder in a linked one that is filled", () =>
  expectSeen(
    { "docs/more/empty/a.md": "[a](../../gone.md) `../../../../gone.md`" },
    { prepare: (root) => mkdirSync(join(root, "docs/more/empty")) },
  ));

test("the cache sees a held-back file in a linked folder that changes", () =>
  expectSeen(
    { "docs/more/notes.md": "[a](../gone.md)" },
    { files: { ...FILES, "docs/more/notes.md": `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}\n` } },
  ));

test("the cache sees the file of the runtime that the skills were written for", async () => {
  const files = { ...FILES, "from.yaml": TARGET, "skills/b/SKILL.md": "Work." };
  const change = { "from.yaml": TARGET.replace("header: {", "header: { optional: true,") };
  await expectSeen(change, { files, from: "from.yaml" });
});

test("the cache sees a called skill beside those that were named", () =>
  expectSeen(skills("the-other"), { paths: [..."abcdefghij"].map((name) => `skills/${name}`) }));

test("the cache sees a called skill elsewhere in the plugin", () => {
  const files = { ...FILES, ".claude-plugin/plugin.json": '{"name": "p", "skills": ["./docs/more"]}' };
  return expectSeen({ "docs/more/the-other/SKILL.md": skillMd("the-other") }, { files });
});

test("the cache sees that git has come to track an ignored file", () => {
  const git = (cwd, ...args) => execFileSync("git", args, { cwd, stdio: "ignore" });
  const prepare = (root) => {
    remove(".git")(root);
    git(root, "init", "--separate-git-dir", scratch());
  };
  return expectSeen((root) => git(root, "add", "--force", "skills/a/run.log"), { prepare });
});
