// `add` and `update` under a real pseudo-terminal, which util-linux's `script` gives it.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { makeArchive } from "../../src/io/archive/make.ts";
import { memoryFile } from "../../src/model/files.ts";
import { project } from "../project/support.ts";
import { CLI } from "../support/cli.ts";
import { scratch, skillMd } from "../support/files.ts";

const hasScript = spawnSync("script", ["--version"], { encoding: "utf8" }).stdout?.includes("util-linux");

/** Presses each step's keys once its question shows. */
async function onTerminal({ root, env }, args, source, ...steps) {
  const command = `stty cols 100 rows 30; exec "$NODE" "$CLI" ${args}`;
  const child = spawn("script", ["-qec", command, "/dev/null"], {
    cwd: root,
    env: {
      ...process.env,
      ...env,
      CI: "",
      TERM: "xterm",
      SHELL: "/bin/sh",
      NODE: process.execPath,
      CLI,
      SOURCE: source,
    },
  });
  onTestFinished(() => child.kill());
  const closed = once(child, "close");
  let said = "";
  child.stdout.on("data", (data) => (said += data));
  for (const [question, keys] of steps) {
    await vi.waitFor(() => expect(said).toContain(question), { timeout: 15_000 });
    child.stdin.write(keys);
  }
  const [status] = await closed;
  return { status, said };
}

async function addOnTerminal(flags, keys) {
  const source = scratch({
    "a/SKILL.md": skillMd("a", "", "See [notes](../c/notes.md).\n"),
    "b/SKILL.md": skillMd("b"),
    "c/SKILL.md": skillMd("c"),
    "c/notes.md": "Notes.",
  });
  const made = project("");
  const steps = keys ? [["Which of these 3?", keys]] : [];
  const { status } = await onTerminal(made, `add "$SOURCE" --to claude ${flags}`, source, ...steps);
  return [
    status,
    made
      .outputs()
      .map((folder) => folder.at(-1))
      .join(""),
  ];
}

test.runIf(hasScript).each([
  ["Enter takes all", "", "\r", [0, "abc"]],
  ["what is picked comes with what it links to", "", "a \r", [0, "ac"]],
  ["Ctrl-C installs nothing", "", "\x03", [130, ""]],
  ["--yes asks nothing", "--yes", "", [0, "abc"]],
  ["nor does --skill", "--skill b", "", [0, "b"]],
])("%s", async (_, flags, keys, expected) => {
  expect(await addOnTerminal(flags, keys)).toEqual(expected);
});

test.runIf(hasScript).each([
  ["yes", "y", 0, 2],
  ["Enter, which is no", "\r", 1, 0],
])("an unsigned source is asked about once, after its summary: %s", async (_, keys, expected, count) => {
  const files = [memoryFile("a/SKILL.md", skillMd("a", "allowed-tools: Bash")), memoryFile("b/SKILL.md", skillMd("b"))];
  const source = `${scratch({ "both.zip": makeArchive(files, "zip") })}/both.zip`;
  const made = project("");
  const { status, said } = await onTerminal(made, 'add "$SOURCE" --all --to claude', source, ["anyway?", keys]);
  expect([status, made.outputs().length, said.match(/Pre-approved tools/g).length]).toEqual([expected, count, 1]);
  expect(said).toMatch(/Bash.*Unsigned.*anyway\?/s);
});

test.runIf(hasScript)("an update that gains a grant asks", async () => {
  const made = project("", { "skills/a/SKILL.md": skillMd("a") });
  made.run("add skills --to claude");
  made.write({ "skills/a/SKILL.md": skillMd("a", "allowed-tools: Bash") });
  const { status, said } = await onTerminal(made, "update", "", ["more than before?", "y"]);
  expect([status, said.match(/tool Bash/g).length]).toEqual([0, 1]);
  expect(made.read(".claude/skills/a/SKILL.md")).toContain("Bash");
});
