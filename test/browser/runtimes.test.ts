import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, readTree, scratch, skillMd } from "../support/files.ts";
import {
  downloaded,
  EXAMPLES,
  EXAMPLES_URL,
  eventually,
  isInView,
  open,
  PHONE,
  served,
  textOf,
  textsOf,
  visit,
} from "./support.ts";

const { convert, targets } = await import(join(ROOT, "dist/index.js"));

const RELEASE_NOTES = `${EXAMPLES_URL}/#skill=release-notes&tab=runtimes`;
const BUTTON = ".chosen-runtime button";

async function converted(source, target) {
  const out = scratch();
  const { skills, diagnostics } = await convert(source, { target, out });
  const { ".panskill-output.json": _, ...files } = readTree(out);
  const said = diagnostics.map(({ message }) => message.replaceAll("`", "")).sort();
  return { fates: skills[0]?.fates, files, said };
}

const saidOn = async (page) => (await page.locator(".messages .said").allTextContents()).sort();

test("beside a download stands what convert says, also of reading the skill, and the zip is what it writes", async () => {
  const root = scratch({
    "a/SKILL.md": "---\nname: a\ndescription: Use when: asked\nargument-hint: x\n---\nRead [this](../b/notes.md).\n",
    "a/.env": "TOKEN=1",
    "b/SKILL.md": skillMd("b"),
    "b/notes.md": "Notes.",
    ".git/HEAD": "ref: refs/heads/main\n",
  });
  symlinkSync("nowhere", join(root, "a/link.md"));
  const page = await open(`${(await served(root)).url}/#skill=a&tab=runtimes&target=codex`);
  const { said, files } = await converted(join(root, "a"), "codex");
  expect(said.join()).toMatch(/\.env/);
  expect(said.join()).toMatch(/link\.md/);
  expect(await saidOn(page)).toEqual(said);
  expect(await downloaded(page)).toEqual(["a-codex.zip", files]);
  expect(await page.locator("main").textContent()).not.toContain(root);
  await visit(page, "skill=a&tab=runtimes&target=plugin");
  expect(Object.keys((await downloaded(page))[1])).toContain("plugins/a/skills/a/included/b/notes.md");
});

test("a package's unread tools, and a plugin's guard that stays behind, are told", async () => {
  const page = await open(`${EXAMPLES_URL}/#skill=order-desk&tab=runtimes&target=gpt-action`);
  expect(await saidOn(page)).toEqual((await converted(join(EXAMPLES, "order-desk"), "gpt-action")).said);
  await page.getByRole("link", { name: "skill.json:5" }).click();
  await textOf(page, ".code [data-spot]").toContain('"main"');
  await visit(page, "skill=triage&tab=runtimes&target=codex");
  await textsOf(page, ".messages .warning .said").toEqual([expect.stringContaining("A guard of on-call")]);
  const { said, files } = await converted(join(EXAMPLES, "on-call/skills/triage"), "codex");
  expect([await saidOn(page), (await downloaded(page))[1]]).toEqual([said, files]);
});

test("the matrix shows the fates that convert reports, and why a runtime refuses", async () => {
  const page = await open(`${RELEASE_NOTES}&target=codex`);
  const { fates } = await converted(join(EXAMPLES, "release-notes"), "codex");
  expect(await page.locator("tr.chosen td").allTextContents()).toEqual(fates.map(({ fate }) => fate));
  await page.getByLabel("Output file").selectOption("agents/openai.yaml");
  await textOf(page, ".pane + .pane .code").toContain("allow_implicit_invocation: false");
  await page.getByLabel("Runtime", { exact: true }).selectOption("claude-ai");
  await textOf(page, ".messages .error").toContain("manual-only");
  expect(await page.getByRole("button").count()).toBe(0);
});

test("the matrix has the author's keys, each mark is in its legend, and no word is broken", async () => {
  const page = await open(`${RELEASE_NOTES}&target=claude-ai`, PHONE);
  const keys = [
    "name",
    "description",
    "license",
    "argument-hint",
    "allowed-tools",
    "disable-model-invocation",
    "version",
  ];
  expect((await page.locator("thead th").allTextContents()).sort()).toEqual(
    [...keys, "Runtimes", "instructions"].sort(),
  );
  const marksIn = (selector) =>
    page.locator(`${selector} .mark`).evaluateAll((all) => all.map(({ className }) => className));
  expect(new Set(await marksIn(".legend"))).toEqual(new Set(await marksIn(".matrix")));

  await visit(page, "skill=expense-approval&tab=runtimes");
  await textsOf(page, "thead th").toEqual(expect.arrayContaining(["slug", "name", "trigger", "inputs"]));

  await visit(page, "skill=order-desk&tab=runtimes&target=gpt-action");
  // A wide font, since a fixed width fits only the font that it was measured in.
  const broken = await page.evaluate(() => {
    document.body.style.letterSpacing = "0.15em";
    const texts = document.createTreeWalker(document.querySelector(".tabs + div"), NodeFilter.SHOW_TEXT);
    const words = [];
    for (let text = texts.nextNode(); text; text = texts.nextNode()) {
      for (const { 0: word, index } of text.parentElement.closest("pre, .unseen")
        ? []
        : text.data.matchAll(/[a-z]+/gi)) {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        if (range.getClientRects().length > 1) words.push(word);
      }
    }
    return words;
  });
  expect(broken).toEqual([]);
});

test("each runtime is in one of a few rows, and is found by its name or an alias", async () => {
  const page = await open(RELEASE_NOTES);
  expect((await page.locator("a.runtime").allTextContents()).sort()).toEqual(targets.map(({ title }) => title).sort());
  expect(await page.locator(".matrix tbody tr").count()).toBeLessThan(20);
  const { title, name } = targets.at(-1);
  await page.getByLabel("Find a runtime").fill(name);
  await page.locator(".matrix").getByRole("link", { name: title, exact: true }).waitFor();
  await page.getByLabel("Find a runtime").fill("claude-code");
  await textsOf(page, "a.runtime").toEqual(["Claude Code"]);
  await page.getByLabel("Find a runtime").fill("cursor");
  await page.keyboard.press("Enter");
  await textOf(page, BUTTON).toBe("Download for Cursor");
});

test("a click in the middle of a name chooses that runtime, and so does typing it into the select", async () => {
  const page = await open(RELEASE_NOTES);
  for (const link of (await page.locator("th > a.runtime").all()).slice(0, 8)) {
    const { x, y, width, height } = await link.boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
    await textOf(page, "a.runtime[aria-current]").toBe(await link.textContent());
  }
  await visit(page, "skill=release-notes&tab=runtimes");
  await page.getByLabel("Runtime", { exact: true }).focus();
  // The view is drawn anew between the keys.
  await page.keyboard.type("codex", { delay: 150 });
  await textOf(page, BUTTON).toBe("Download for Codex");
});

test("a tap on a mark leads to its note", async () => {
  const page = await open(RELEASE_NOTES, PHONE);
  const column = (await page.locator("thead th").allTextContents()).indexOf("disable-model-invocation");
  await page.locator("tr", { hasText: "Codex" }).locator("> *").nth(column).tap();
  await textOf(page, ".changes [data-spot]").toContain("allow_implicit_invocation: false in agents/openai.yaml");
  await eventually(() => isInView(page.locator(".changes [data-spot]"))).toBe(true);
});

test("the rewritten lines of each Markdown file are listed, with the words that differ", async () => {
  const root = scratch({
    "a/SKILL.md": skillMd("a", "argument-hint: who\n", "Stay.\n\nGreet $0 now.\n\nSee [more](more.md).\n"),
    "a/more.md": "Stay.\nRead [this](../b/notes.md) first.\n",
    "b/SKILL.md": skillMd("b"),
    "b/notes.md": "Notes.",
  });
  const page = await open(`${(await served(root)).url}/#skill=a&tab=runtimes&target=opencode`);
  const change = page.locator(".rewrites li", { hasText: "Greet" });
  expect(await change.locator("del, ins").allTextContents()).toEqual(["Greet $0 now.", "Greet $1 now."]);
  expect(await change.locator("mark").allTextContents()).toEqual(["0", "1"]);
  await page.locator(".rewrites").getByRole("link", { name: "more.md:2" }).click();
  await textOf(page, ".code [data-spot]").toContain("../b/notes.md");
});

test("the operations of a large API that fare alike are one column", async () => {
  const get = (index) => ({ get: { operationId: `get${index}`, responses: { 200: { description: "OK" } } } });
  const paths = Object.fromEntries(Array.from({ length: 70 }, (_, index) => [`/things${index}`, get(index)]));
  const api = { openapi: "3.1.0", info: { title: "things", version: "1", description: "Things." }, paths };
  const root = scratch({ "things/openapi.json": { ...api, servers: [{ url: "https://things.example" }] } });
  const page = await open(`${(await served(root)).url}/#skill=things&tab=runtimes`);
  await textsOf(page, ".changes code").toContain("70 operations");
  expect(await page.locator("thead th").count()).toBeLessThan(12);
  expect((await downloaded(page))[1]).toEqual((await converted(join(root, "things"), "claude")).files);
});

test("a download does not wait for a matrix that is slow to come", async () => {
  const page = await open(`${EXAMPLES_URL}/#skill=release-notes`);
  const held = new Promise((done) => page.route("**/api/matrix?*", done));
  await page.getByRole("link", { name: "Runtimes" }).click();
  expect((await downloaded(page))[0]).toBe("release-notes-claude.zip");
  await textOf(page, ".pending").toContain("Converting for all");
  await (await held).continue();
  await textOf(page, "a.runtime[aria-current]").toBe("Claude Code");
});

test("a plugin's skill is read in its client's dialect, as convert reads it", async () => {
  const root = scratch({
    ".claude-plugin/plugin.json": { name: "p" },
    "skills/a/SKILL.md": skillMd("a", "tools: Read\nmodel: opus\n"),
  });
  const page = await open(`${(await served(root)).url}/#skill=a&tab=runtimes&target=codex`);
  const { said, files } = await converted(join(root, "skills/a"), "codex");
  expect([await saidOn(page), (await downloaded(page))[1]]).toEqual([said, files]);
});
