// Windows by simulation: its name, and the errors that its renames give.
import { chmodSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { convert } from "../../src/index.ts";
import { rename } from "../../src/io/output/write-file.ts";
import { isPortableName } from "../../src/model/paths.ts";
import { add } from "../../src/project/install/add.ts";
import { provenances } from "../../src/project/install/provenance.ts";
import { scratch, skillMd, writeTree } from "../support/files.ts";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});
afterEach(() => {
  vi.restoreAllMocks();
  renameSync.mockReset();
});

/** Each rename fails this many times before it works. */
async function holdFiles(platform, times) {
  const [fs, tries] = [await vi.importActual("node:fs"), new Map()];
  vi.spyOn(process, "platform", "get").mockReturnValue(platform);
  vi.spyOn(Atomics, "wait").mockReturnValue("timed-out");
  renameSync.mockImplementation((from, to) => {
    tries.set(from, (tries.get(from) ?? 0) + 1);
    if (tries.get(from) <= times) throw Object.assign(new Error("held"), { code: "EBUSY" });
    fs.renameSync(from, to);
  });
}

test("a conversion waits for files that a scanner holds", async () => {
  const [source, out] = [scratch({ "SKILL.md": skillMd("pdf") }), scratch()];
  await holdFiles("win32", 2);
  expect(await convert(source, { target: "claude", out })).toMatchObject({ ok: true });
  expect(readdirSync(out)).toEqual([".panskill-output.json", "pdf"]);
});

test.each([
  ["win32", Number.POSITIVE_INFINITY],
  ["linux", 1],
])("on %s a rename gives up", async (platform, times) => {
  const folder = scratch({ a: "" });
  await holdFiles(platform, times);
  expect(() => rename(join(folder, "a"), join(folder, "b"))).toThrow("held");
});

test("a script that has lost its executable bit is no local edit", async () => {
  const project = scratch({ "pdf/SKILL.md": skillMd("pdf"), "pdf/run.sh": "#!/bin/sh\n" });
  const [before, copy] = [process.cwd(), join(project, ".claude/skills/pdf")];
  process.chdir(project);
  onTestFinished(() => process.chdir(before));
  chmodSync("pdf/run.sh", 0o755);
  await add(["pdf"], { to: "claude" });
  chmodSync(join(copy, "run.sh"), 0o644);
  const provenanceOf = await provenances(() => {});
  expect(provenanceOf(copy).isEdited).toBe(true);
  vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  expect(provenanceOf(copy).isEdited).toBe(false);
  writeTree(copy, { "run.sh": "edited" });
  expect(provenanceOf(copy).isEdited).toBe(true);
});

test.each(["COM¹", "lpt³.txt", "nul.md"])("%s is a device", (name) => expect(isPortableName(name)).toBe(false));
