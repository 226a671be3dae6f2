import { join } from "node:path";
import { expect, test } from "vitest";
import { panskill } from "../support/cli.ts";
import { readTree, scratch } from "../support/files.ts";
import { downloaded, EXAMPLES, EXAMPLES_URL, keepPicture, open, overflowOf, PHONE, tab, textOf } from "./support.ts";

test("by keyboard alone: search, read, compare and download", async () => {
  const page = await open(EXAMPLES_URL);
  const { keyboard } = page;
  const tabTo = async (text) => {
    for (let presses = 0; presses < 80; presses++) {
      await keyboard.press("Tab");
      if (await page.evaluate((start) => document.activeElement.textContent.startsWith(start), text)) return;
    }
    throw new Error(`Tab does not reach "${text}".`);
  };
  await keyboard.type("/commits");
  await textOf(page, "#count").toBe("1 of 5 skills");
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await textOf(page, "article h1").toBe("Release notes");

  await tabTo("the style guide");
  await keyboard.press("Enter");
  await textOf(page, ".pane h2").toBe("references/style.md");
  await tabTo("references/style.md");
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await textOf(page, ".pane h2").toBe("scripts/commits.sh");
  await page.goBack();
  await page.goBack();
  await textOf(page, "article h1").toBe("Release notes");
  await tabTo("Runtimes");
  await keyboard.press("Enter");
  await page.locator(".matrix").waitFor();
  await tabTo("OpenCode");
  await keyboard.press("Enter");
  await textOf(page, ".chosen-runtime button").toBe("Download for OpenCode");
  expect(await page.locator(":focus").textContent()).toBe("OpenCode");
  expect(await page.locator(".code del").allTextContents()).toContainEqual(expect.stringContaining("the tag $0"));
  expect(await page.locator(".code ins").allTextContents()).toContainEqual(expect.stringContaining("the tag $1"));
  await textOf(page, ".changes").toContain("disable-model-invocation");

  await tabTo("Download for OpenCode");
  const out = scratch();
  panskill(["convert", join(EXAMPLES, "release-notes"), "--to", "opencode", "-o", out]);
  const { ".panskill-output.json": _, ...written } = readTree(out);
  expect(await downloaded(page, () => keyboard.press("Enter"))).toEqual(["release-notes-opencode.zip", written]);
});

test.each(["light", "dark"])("on a phone, in %s, each view fits the screen", async (colorScheme) => {
  const page = await open(EXAMPLES_URL, { ...PHONE, colorScheme });
  const [red] = (await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).match(/\d+/);
  expect(red > 128).toBe(colorScheme === "light");
  expect(await overflowOf(page)).toBe(0);
  await keepPicture(page, `phone-${colorScheme}`);
  await page.locator("[data-skill=triage]").tap();
  for (const name of ["Instructions", "Files", "Runtimes", "Review", "Plugin"]) {
    await tab(page, name);
    expect(await overflowOf(page), name).toBe(0);
    await keepPicture(page, `phone-${colorScheme}-${name}`);
  }
  await page.getByRole("link", { name: "All skills" }).tap();
  await page.getByRole("searchbox").waitFor();
});
