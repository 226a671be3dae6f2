import { join } from "node:path";
import { expect, test } from "vitest";
import { panskill } from "../support/cli.ts";
import { scratch } from "../support/files.ts";
import { EXAMPLES, EXAMPLES_URL, keepPicture, open, textOf, textsOf } from "./support.ts";

test("the review has each grant that the command has, and leads to its line", async () => {
  const page = await open(`${EXAMPLES_URL}/#skill=release-notes&tab=review`);
  const [{ grants }] = panskill(["review", join(EXAMPLES, "release-notes"), "--json"]).json.skills;
  expect(grants.length).toBeGreaterThan(1);
  await textsOf(page, ".grants code").toEqual([...grants.map(({ value }) => value), "manual-only"]);
  await keepPicture(page, "review");
  await page.locator(".grants li", { hasText: "git log" }).getByRole("link").click();
  await textOf(page, ".code [data-spot]").toContain("allowed-tools");
});

test("a plugin's other parts are shown with the fates that convert gives them, and with what they run", async () => {
  const page = await open(`${EXAMPLES_URL}/#skill=triage&tab=plugin`);
  const { parts } = panskill(["convert", ".", "--to", "plugin", "-o", scratch(), "--json"], {
    cwd: join(EXAMPLES, "on-call"),
  }).json;
  const shown = await page
    .locator(".parts tbody tr")
    .evaluateAll((rows) =>
      rows.map((row) => [...row.querySelectorAll("th code, td b")].map((each) => each.textContent)),
    );
  const fatesOf = (path) => parts.filter(({ source }) => source === path).map(({ fate }) => fate.replace("-", " "));
  expect(shown).toEqual(
    [".mcp.json", "agents/log-reader.md", "hooks/hooks.json"].map((path) => [path, ...fatesOf(path)]),
  );
  await textOf(page, "[data-key=Commands] li").toBe("/on-call:handover");
  await textOf(page, "[data-key=Hooks] code").toContain("guard.mjs");
  await textOf(page, "[data-key=Subagents] code").toContain("log-reader");
  await keepPicture(page, "plugin");
});
