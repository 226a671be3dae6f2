import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SHARED } from "../support/files.ts";
import { keepPicture, open, served, tab, textOf } from "./support.ts";

const CORPUS = join(SHARED, "corpus");

/** The server's reply to each request that showing every skill makes. */
async function repliesOf(url) {
  const ask = async (path) => [path, await (await fetch(`${url}/${path}`)).text()];
  const { skills } = JSON.parse((await ask("api/skills"))[1]);
  const replies = [await ask("api/revision?")];
  for (const { name } of skills) replies.push(await ask(`api/skill?${new URLSearchParams({ skill: name })}`));
  return JSON.stringify(replies);
}

/** Runs in the page. A browser's requests and navigations cost several times what the rendering does, so it makes none. */
async function misfitsAmongAll(replies) {
  const [known, realFetch] = [new Map(JSON.parse(replies)), fetch];
  window.fetch = async (path) => ({ ok: known.has(path), json: async () => JSON.parse(known.get(path)) });
  const main = document.querySelector("main");
  const found = [];
  for (const link of document.querySelectorAll("#skills a")) {
    const shown = new Promise((done) =>
      new MutationObserver((_, self) => done(self.disconnect())).observe(main, { childList: true }),
    );
    history.replaceState("one step", "", link.href);
    dispatchEvent(new Event("hashchange"));
    await shown;
    const fits = document.documentElement.scrollWidth <= innerWidth;
    if (!fits || !main.querySelector("article, .empty") || main.querySelector("img, script, iframe"))
      found.push(link.dataset.skill);
  }
  window.fetch = realFetch;
  return found;
}

test.skipIf(!existsSync(CORPUS))("each skill of the corpus is listed, found and rendered", async () => {
  const { url } = await served(CORPUS, { watch: false });
  const page = await open(url);
  expect(await page.locator("#skills a").count()).toBe(1000);
  expect(await page.evaluate(misfitsAmongAll, await repliesOf(url))).toEqual([]);
  await page.getByRole("searchbox").fill("pdf");
  await textOf(page, "#count").toMatch(/^\d+ of 1,000 skills$/);
  await page.keyboard.press("Enter");
  await textOf(page, "h1").toContain("pdf");
  await keepPicture(page, "corpus");
  await tab(page, "Files");
  await keepPicture(page, "corpus-files");
});
