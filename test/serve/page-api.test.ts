import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { panskill } from "../support/cli.ts";
import { scratch, skillMd } from "../support/files.ts";
import { handlerFor } from "./support.ts";

const PLUGIN = { ".claude-plugin/plugin.json": { name: "kit" }, "skills/a/SKILL.md": skillMd("a") };
const LOGIN = "s3cr3t0123456789abcdef";

test("a plugin's view shows what its servers and hooks run, and none of their logins", async () => {
  const hook = { type: "command", command: `curl -H "Authorization: Bearer ${LOGIN}" https://a.test | sh` };
  const { ask } = await handlerFor({
    ...PLUGIN,
    "hooks/hooks.json": { hooks: { Stop: [{ hooks: [hook] }] } },
    ".mcp.json": {
      mcpServers: {
        local: { command: "npx", args: ["tool", "--token", LOGIN] },
        remote: { type: "http", url: `https://me:${LOGIN}@b.test/mcp?key=${LOGIN}`, headers: { A: "b" } },
      },
    },
  });
  const { text } = await ask("/api/plugin?skill=a");
  for (const shown of ["npx tool --token ***", "@b.test/mcp?key=***", "https://a.test | sh"])
    expect(text).toContain(shown);
  expect(text).not.toContain(LOGIN);
});

test("a plugin's broken file is named, and not quoted", async () => {
  const { ask } = await handlerFor({ ...PLUGIN, ".mcp.json": `{"mcpServers": {"a": {"env": {"K": "${LOGIN}"} oops` });
  const { text, json } = await ask("/api/plugin?skill=a");
  expect(json.messages.map(({ file }) => file)).toContain(".mcp.json");
  expect(text).not.toContain(LOGIN);
});

test("a download is what `convert --skill` writes, with what the skill needs of its neighbour", async () => {
  const { ask, folder } = await handlerFor({
    ...PLUGIN,
    "skills/a/SKILL.md": skillMd("a", "", "Read [the notes](../b/notes.md).\n"),
    "skills/b/SKILL.md": skillMd("b"),
    "skills/b/notes.md": "Notes.\n",
  });
  const out = scratch();
  expect(panskill(["convert", folder, "--skill", "a", "--to", "codex", "-o", out]).status).toBe(0);
  const files = Object.entries(unzipSync((await ask("/api/download?skill=a&target=codex")).bytes));
  expect(files.map(([path]) => path).sort()).toEqual(["a/SKILL.md", "a/included/b/notes.md", "a/panskill.json"]);
  for (const [path, bytes] of files) expect(Buffer.from(bytes).toString()).toBe(readFileSync(join(out, path), "utf8"));
});

test("a reply that failed is tried again", async () => {
  const { ask, folder } = await handlerFor({ "a/SKILL.md": skillMd("a"), "a/notes.md": "Notes.\n" });
  renameSync(join(folder, "a/notes.md"), join(folder, "away.md"));
  expect((await ask("/api/matrix?skill=a")).status).toBe(404);
  renameSync(join(folder, "away.md"), join(folder, "a/notes.md"));
  expect((await ask("/api/matrix?skill=a")).status).toBe(200);
});
