import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SHARED } from "../support/files.ts";
import { keepPicture, open, served, tab, textOf } from "./support.ts";

const CORPUS = join(SHARED, "corpus");

test.skipIf(!existsSync(CORPUS))(
  "each skill of the corpus is listed, found and rendered",
  { timeout: 300_000 },
  async () => {
    const page = await open((await served(CORPUS, { watch: false })).url);
    expect(await page.locator("#skills a").count()).toBe(1000);
    const misfits = await page.evaluate(async () => {
      const main = document.querySelector("main");
      const found = [];
      for (const link of document.querySelectorAll("#skills a")) {
        const shown = new Promise((done) =>
          new MutationObserver((_, self) => done(self.disconnect())).observe(main, { childList: true }),
        );
        location.replace(link.href);
        await shown;
        const fits = document.documentElement.scrollWidth <= innerWidth;
        if (!fits || !main.querySelector("article, .empty") || main.querySelector("img, script, iframe"))
          found.push(link.dataset.skill);
      }
      return found;
    });
    expect(misfits).toEqual([]);
    await page.getByRole("searchbox").fill("pdf");
    await textOf(page, "#count").toMatch(/^\d+ of 1,000 skills$/);
    await page.keyboard.press("Enter");
    await textOf(page, "h1").toContain("pdf");
    await keepPicture(page, "corpus");
    await tab(page, "Files");
    await keepPicture(page, "corpus-files");
  },
);
