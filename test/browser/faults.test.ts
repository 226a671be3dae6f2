import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch, skillMd, writeTree } from "../support/files.ts";
import {
  downloaded,
  EXAMPLES,
  EXAMPLES_URL,
  keepPicture,
  open,
  served,
  textAfterEdit,
  textOf,
  textsOf,
  visit,
} from "./support.ts";

test("a skill that stops being readable shows the file, the line and the reason, until it is mended or gone", async () => {
  const root = scratch({ "folder/SKILL.md": skillMd("deploy"), "other/SKILL.md": skillMd("other") });
  const page = await open(`${(await served(root)).url}/#skill=deploy`);
  writeTree(root, { "folder/SKILL.md": '---\nname: deploy\ndescription: "Open\n---\nText.\n' });
  await textAfterEdit(page, ".messages .place").toBe("folder/SKILL.md:3");
  await textOf(page, ".messages .error .said").toContain("this quote is not closed");
  await textOf(page, "[data-skill=deploy] .signature").toBe("Not served");
  await keepPicture(page, "broken");
  writeTree(root, { "folder/SKILL.md": skillMd("deploy", "", "Mended.") });
  await textAfterEdit(page, "article").toContain("Mended.");
  rmSync(join(root, "folder"), { recursive: true });
  await textAfterEdit(page, ".notice").toBe("There is no skill called “deploy”.");
});

test("the page asks for the token, and again when a download meets a server with another", async () => {
  const first = await served(EXAMPLES, { token: "sesame", watch: false });
  const page = await open(`${first.url}/#skill=order-desk&tab=runtimes&target=plugin`);
  await keepPicture(page, "token");
  await page.keyboard.type("wrong\n");
  await textOf(page, ".lead").toBe("The last token was refused.");
  await page.keyboard.type("sesame\n");
  const skill = "plugins/order-desk/skills/order-desk/SKILL.md";
  expect((await downloaded(page))[1]).toHaveProperty([skill]);

  // A hidden tab does not poll, so only the download can find out.
  await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
  await first.close();
  await served(EXAMPLES, { token: "another", watch: false, port: Number(new URL(first.url).port) });
  await page.getByRole("button", { name: "Download" }).click();
  await page.getByLabel("Token").waitFor();
  await page.keyboard.type("another\n");
  expect((await downloaded(page))[1]).toHaveProperty([skill]);
});

test("a request that fails is tried again: by a button, or by itself once the server answers", async () => {
  const page = await open(`${EXAMPLES_URL}/#skill=release-notes`);
  await page.route("**/api/file?*", (route) => route.fulfill({ status: 500, json: { error: { message: "Oops." } } }), {
    times: 1,
  });
  await visit(page, "skill=release-notes&tab=files");
  await textOf(page, ".notice").toBe("Oops.");
  await page.getByRole("button", { name: "Try again" }).click();
  await textOf(page, ".pane h2").toBe("SKILL.md");

  await page.route("**/api/**", (route) => route.abort());
  await textAfterEdit(page, "#offline:not([hidden])").toContain("may be out of date");
  await visit(page, "skill=release-notes&tab=runtimes");
  await textOf(page, ".notice").toContain("The server does not answer.");
  await page.unroute("**/api/**");
  await textAfterEdit(page, ".chosen-runtime button").toBe("Download for Claude Code");

  await page.route("**/api/download?*", (route) => route.fulfill({ status: 502, body: "<h1>Bad Gateway" }), {
    times: 1,
  });
  await page.getByRole("button", { name: "Download" }).click();
  await textOf(page, "#download-status").toContain("The download failed.");
  expect((await downloaded(page))[0]).toBe("release-notes-claude.zip");
});

test("an address that names something which is gone says so", async () => {
  const page = await open(EXAMPLES_URL);
  for (const [place, text] of Object.entries({
    "tab=files&file=old.md": "The skill has no file “old.md”. This is SKILL.md.",
    "tab=files&at=L900": "SKILL.md has no line or heading “L900”.",
    "tab=runtimes&target=old": "There is no runtime called “old”. This is Claude Code.",
    "tab=runtimes&target=codex&output=old.md": "The output for Codex has no file “old.md”. This is SKILL.md.",
    "tab=runtimes&file=old.md": "The skill has no file “old.md”. This is SKILL.md.",
    "tab=plugin": "The skill has no view called “plugin”. These are its instructions.",
    "at=old": "The instructions have no heading “old”.",
  })) {
    await visit(page, `skill=release-notes&${place}`);
    await textsOf(page, ".notice").toEqual([text]);
  }
});
