// One browser, and one server of the examples, for all the tests.
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { chromium } from "playwright-core";

const OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export default async function setup({ provide }) {
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("These tests need Chromium: put it on PATH, or name it in CHROMIUM.");
  const args = ["--disable-gpu", "--no-first-run", ...OFFLINE];
  const browser = await chromium.launchServer({ executablePath, args, host: "127.0.0.1" });
  const { serve } = await import(resolve(import.meta.dirname, "../../dist/serve.js"));
  const examples = await serve({ roots: resolve(import.meta.dirname, "../../examples"), port: 0, watch: false });
  provide("browser", browser.wsEndpoint());
  provide("examples", examples.url);
  return () => Promise.all([browser.close(), examples.close()]);
}
