import { expect, test } from "vitest";
import { scratch, skillMd, writeTree } from "../support/files.ts";
import { eventually, isInView, open, PHONE, served, tab, textAfterEdit, textOf } from "./support.ts";

const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index + 1)));
const FILLER = "Some words.\n\n".repeat(80);
const LINKS = "[Quick Start](#quick-start), [again](#quick-start-1), [size](#größe--maße), [part](f/01.md#last-part)";

const FILES = {
  "a/SKILL.md": skillMd(
    "a",
    "",
    `${LINKS}\n\n${FILLER}## Quick Start\n\n[File](f/02.md)\n\n${FILLER}## Quick Start\n\n${FILLER}## Größe & Maße\n`,
  ),
  ...many(45, (index) => [`a/f/${String(index).padStart(2, "0")}.md`, `${FILLER}## Last part\n`]),
  ...many(40, (index) => [`s${index}/SKILL.md`, skillMd(`s${index}`)]),
};

const positionsOn = (page) =>
  page.evaluate(() =>
    ["html", "#skills", ".files nav", ".code"].map((each) => document.querySelector(each)?.scrollTop),
  );

test("the place is kept when a file is picked, on going back, and when another skill is saved", async () => {
  const root = scratch(FILES);
  const page = await open(`${(await served(root)).url}/#skill=a`);
  const link = page.getByRole("link", { name: "File", exact: true });
  await link.scrollIntoViewIfNeeded();
  const reading = await positionsOn(page);
  await link.click();
  await textOf(page, ".pane h2").toBe("f/02.md");
  await page.goBack();
  await eventually(() => positionsOn(page)).toEqual(reading);
  expect(reading[0]).toBeGreaterThan(1000);

  await tab(page, "Files");
  const file = page.getByRole("link", { name: "f/39.md" });
  await file.scrollIntoViewIfNeeded();
  const picking = await positionsOn(page);
  await file.click();
  await textOf(page, ".pane h2").toBe("f/39.md");
  expect([await positionsOn(page), await isInView(file)]).toEqual([picking, true]);

  for (const selector of ["#skills", ".code"]) await page.locator(selector).evaluate((each) => each.scrollTo(0, 500));
  const before = await positionsOn(page);
  expect(before.slice(1)).not.toContain(0);
  writeTree(root, { "s9/SKILL.md": "---\nname: s9\ndescription: Saved.\n---\n" });
  await textAfterEdit(page, "[data-skill=s9] .minor").toBe("Saved.");
  await page.locator("main:not([aria-busy])").waitFor();
  expect([await positionsOn(page), await page.locator(":focus").textContent()]).toEqual([
    before,
    await file.textContent(),
  ]);

  await page.reload();
  await eventually(() => isInView(file)).toBe(true);
});

test("on a phone, the list is where it was left", async () => {
  const page = await open((await served(scratch(FILES), { watch: false })).url, PHONE);
  const link = page.locator("[data-skill=s9]");
  await link.tap();
  await textOf(page, "h1").toBe("s9");
  await page.goBack();
  await eventually(() => isInView(link)).toBe(true);
});

test("a link to a heading leads there, in the instructions or in a file", async () => {
  const page = await open(`${(await served(scratch(FILES), { watch: false })).url}/#skill=a`);
  // The first is followed twice, and the address stays the same.
  for (const [name, index] of [
    ["Quick Start", 0],
    ["Quick Start", 0],
    ["again", 1],
    ["size", 2],
  ]) {
    await page.getByRole("link", { name }).click();
    await eventually(() => isInView(page.locator("article h2").nth(index))).toBe(true);
  }
  await page.getByRole("link", { name: "part" }).click();
  await textOf(page, ".code [data-spot]").toBe("## Last part\n");
  expect(await isInView(page.locator(".code [data-spot]"))).toBe(true);
});
