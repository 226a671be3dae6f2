import { join } from "node:path";
import { unzipSync } from "fflate";
import { chromium } from "playwright-core";
import { afterAll, expect, inject, onTestFinished } from "vitest";
import { ROOT } from "../support/files.ts";

const browser = await chromium.connect(inject("browser"));
afterAll(() => browser.close());

/** The built library, since only the build turns the page into text. */
const { serve } = await import(join(ROOT, "dist/serve.js"));

export const EXAMPLES = join(ROOT, "examples");
export const EXAMPLES_URL = inject("examples");
export const PHONE = { viewport: { width: 375, height: 812 }, hasTouch: true };

const SETTLED = "main:not([aria-busy]) .view:not(:has(.pending))";

/** A server in this process, for one test. */
export async function served(roots, options = {}) {
  const server = await serve({ roots, port: 0, onDiagnostic() {}, ...options });
  onTestFinished(server.close);
  return server;
}

/** The test fails if the page throws, opens a dialog, breaks its policy or asks another origin for anything. */
export async function open(url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 }, ...options });
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  await page.route(
    new RegExp(`^(?!${new URL(url).origin.replaceAll(".", "\\.")}/)`),
    (route) => faults.push(route.request().url()) && route.abort(),
  );
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  await page.locator(SETTLED).waitFor();
  return page;
}

/** Goes to a fragment, and waits for its view. */
export async function visit(page, fragment) {
  await page.evaluate(
    (hash) =>
      new Promise((done) => {
        addEventListener("hashchange", done, { once: true });
        location.hash = hash;
      }),
    fragment,
  );
  await page.locator(SETTLED).waitFor();
}

export const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 50 });

export const textsOf = (page, selector) => eventually(() => page.locator(selector).allTextContents());
export const textOf = (page, selector) =>
  eventually(async () => (await page.locator(selector).allTextContents())[0] ?? "");

/** The page asks for news when its tab comes into view, which spares a test the wait for its timer. */
export const textAfterEdit = (page, selector) =>
  eventually(async () => {
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    return (await page.locator(selector).allTextContents())[0] ?? "";
  });

export async function tab(page, name) {
  await page.locator(".tabs").getByRole("link", { name }).click();
  await textOf(page, ".tabs [aria-current]").toContain(name);
}

export async function downloaded(page, trigger = () => page.getByRole("button", { name: "Download" }).click()) {
  const [download] = await Promise.all([page.waitForEvent("download"), trigger()]);
  const files = Object.entries(unzipSync(Buffer.concat(await (await download.createReadStream()).toArray())));
  return [
    download.suggestedFilename(),
    Object.fromEntries(files.map(([path, bytes]) => [path, Buffer.from(bytes).toString()])),
  ];
}

export const isInView = (locator) =>
  locator.evaluate((element) => {
    const { left, top, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 4, top + height / 2));
  });

/** Set SCREENSHOTS to a folder to look at what the tests saw. */
export const keepPicture = (page, name) =>
  process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });

export const overflowOf = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
