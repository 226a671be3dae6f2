import { join } from "node:path";
import { expect, test } from "vitest";
import { KEY_FILES } from "../sign/support.ts";
import { panskill } from "../support/cli.ts";
import { scratch, skillMd, writeTree } from "../support/files.ts";
import { keepPicture, open, served, tab, textAfterEdit, textOf, textsOf } from "./support.ts";

const STATE = "header .signature";

function signed(keysByName) {
  const skills = Object.keys(keysByName).map((name) => [`skills/${name}/SKILL.md`, skillMd(name)]);
  const cwd = scratch({ ...KEY_FILES, ...Object.fromEntries(skills) });
  for (const key of new Set(Object.values(keysByName).filter(Boolean))) {
    const folders = Object.keys(keysByName).flatMap((name) => (keysByName[name] === key ? `skills/${name}` : []));
    expect(panskill(["sign", ...folders, "--key", `${key}.key`], { cwd }).status).toBe(0);
  }
  return { root: join(cwd, "skills"), keys: [join(cwd, "alice.pub")] };
}

test("each skill's state is marked in the list, can be filtered for, and follows an edit", async () => {
  const { root, keys } = signed({ plain: false, theirs: "bob", kept: "alice", ours: "alice" });
  const page = await open((await served(root, { keys })).url);
  for (const [name, state] of Object.entries({ plain: "Unsigned", theirs: "Signed, not verified", ours: "Verified" })) {
    await textOf(page, `[data-skill=${name}] .signature`).toBe(state);
    await page.locator(`[data-skill=${name}]`).click();
    await textOf(page, STATE).toBe(state);
  }
  await textOf(page, "header .aside").toBe("Signed by alice.pub, and unchanged since.");
  writeTree(root, { "ours/extra.md": "New." });
  await textAfterEdit(page, STATE).toBe("Signature fails");
  await textOf(page, "header .aside").toBe("Added since signing: extra.md.");
  await keepPicture(page, "signatures");
  await page.getByLabel("Show only").selectOption("Signature fails (1)");
  await textsOf(page, "#skills strong").toEqual(["ours"]);
  await textOf(page, "#count").toBe("1 of 4 skills");
});

test("the one changed skill among 1,000 is found by the filter", async () => {
  const { root, keys } = signed(Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`s${n}`, "alice"])));
  writeTree(root, { "s777/SKILL.md": skillMd("s777", "", "Tampered.\n") });
  const page = await open((await served(root, { keys, watch: false })).url);
  await page.getByLabel("Show only").selectOption("Signature fails (1)");
  await textsOf(page, "#skills strong").toEqual(["s777"]);
  await textOf(page, "#count").toBe("1 of 1,000 skills");
});

test("without watching, the state is that of the text which is served", async () => {
  const { root, keys } = signed({ ours: "alice" });
  writeTree(root, { "ours/SKILL.md": skillMd("ours", "", "Tampered.\n") });
  const { url } = await served(root, { keys, watch: false });
  writeTree(root, { "ours/SKILL.md": skillMd("ours") });
  const page = await open(`${url}/#skill=ours`);
  await textOf(page, "article").toContain("Tampered.");
  await textsOf(page, ".signature").toEqual(["Signature fails", "Signature fails"]);
  await tab(page, "Files");
  await textOf(page, ".code").toContain("Tampered.");
});
