// The page's own files. They hold nothing of any skill.
import type { Hono } from "hono";
import type { PublicKey } from "../../signing/keys.ts";
import type { Catalogue } from "../catalogue.ts";
import icon from "../page/icon.txt";
import html from "../page/index.html";
import script from "../page/main.ts?script";
import base from "../page/styles/base.css";
import layout from "../page/styles/layout.css";
import matrix from "../page/styles/matrix.css";
import reading from "../page/styles/reading.css";
import runtimes from "../page/styles/runtimes.css";
import type { Access } from "./access.ts";
import { addDataRoutes } from "./page-api.ts";
import { bytesReply } from "./replies.ts";

const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; " +
  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

export const ASSETS: Record<string, [text: string, type: string]> = {
  "/": [html, "text/html"],
  "/page.js": [script, "text/javascript"],
  "/page.css": [base + layout + reading + matrix + runtimes, "text/css"],
  "/icon.svg": [icon, "image/svg+xml"],
};

export function addPageRoutes(app: Hono, catalogue: Catalogue, access: Access, keys: readonly PublicKey[]): void {
  for (const [path, [text, type]] of Object.entries(ASSETS)) {
    const headers = { "content-security-policy": POLICY, "referrer-policy": "no-referrer" };
    app.get(path, () => bytesReply(text, `${type}; charset=utf-8`, headers));
  }
  addDataRoutes(app, catalogue, access, keys);
}
