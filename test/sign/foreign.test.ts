// Another tool's signature never lies beside content that panskill changed.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compile, convert } from "../../src/index.ts";
import { pack, readArchive, sign, verify } from "../../src/sign.ts";
import { panskill } from "../support/cli.ts";
import { readTree, skillMd, writeTree } from "../support/files.ts";
import { certificate, SIGNING, signedBy } from "./oms-support.ts";
import { ALICE, below, codesOf, project, TIDES } from "./support.ts";

const VENDOR = certificate("Vendor", SIGNING);
const FILES = { ...TIDES, "SKILL.md": skillMd("tides", "argument-hint: a port", "Look up $ARGUMENTS.\n") };
const SIGNED = signedBy(FILES, VENDOR);

async function compiled(files, target, options = {}) {
  const { skills, diagnostics } = await compile({ files, name: "tides" }, { target, ...options });
  const [{ files: output, fates }] = skills;
  const told = diagnostics.filter(({ code }) => code === "signature-dropped");
  return { files: Object.fromEntries(output.map(({ path, content }) => [path, content.text()])), fates, told };
}

const via = ["agentskills", "claude", "claude-ai", "codex", "graphorin", "aeon", "agentium", "ir", "openapi"];

test.each(via)("for %s it stays with the same files or waits, and comes back with the source's", async (target) => {
  const there = await compiled(SIGNED, target, { serverUrl: "https://example.com" });
  if ("skill.oms.sig" in there.files) expect(there).toMatchObject({ files: SIGNED, told: [] });
  else {
    expect(there.told).toMatchObject([{ message: expect.stringContaining("skill.oms.sig") }]);
    expect(there.fates).toContainEqual(expect.objectContaining({ field: "files.skill.oms.sig", fate: "carried" }));
  }
  expect((await compiled(there.files, "claude")).files).toEqual(SIGNED);
});

test("it waits through several formats, and after an edit it does not come back", async () => {
  const { files } = await compiled((await compiled(SIGNED, "aeon")).files, "codex");
  expect((await compiled(files, "claude")).files).toEqual(SIGNED);
  const edited = await compiled({ ...files, "references/table.md": "Low.\n" }, "claude");
  expect(edited.files).not.toHaveProperty(["skill.oms.sig"]);
});

test("without a carry file it is lost, and said to be", async () => {
  const { files, fates, told } = await compiled(SIGNED, "codex", { carry: false });
  expect(Object.keys(files)).toEqual(expect.not.arrayContaining(["skill.oms.sig", "panskill.json"]));
  expect(fates).toContainEqual(expect.objectContaining({ field: "files.skill.oms.sig", fate: "lost" }));
  expect(told).toHaveLength(1);
});

test("it goes when a file that it lists is held back", async () => {
  const { files } = await compiled(signedBy({ ...FILES, ".env": "A=1" }, VENDOR), "claude");
  expect(Object.keys(files)).toEqual(expect.not.arrayContaining(["skill.oms.sig", ".env"]));
});

test("one that its publisher left stale is no business of a conversion that changes nothing", async () => {
  const stale = { ...SIGNED, "references/table.md": "Low.\n" };
  expect(await compiled(stale, "claude")).toMatchObject({ files: stale, told: [] });
});

test("one in an inner folder goes by that folder alone", async () => {
  const files = { ...FILES, ...below("inner", signedBy({ "SKILL.md": skillMd("inner") }, VENDOR)) };
  expect((await compiled(files, "codex")).files).toHaveProperty(["inner/skill.oms.sig"]);
  const renamed = (await compiled(files, "claude-ai")).files;
  expect(Object.keys(renamed).filter((path) => path.startsWith("inner/"))).toEqual(["inner/SKILL.source.md"]);
  expect((await compiled(renamed, "claude")).files).toEqual(files);
});

test("a model.sig is known in either alphabet of base64", async () => {
  const { "skill.oms.sig": text, ...files } = signedBy({ ...FILES, "a~~~~.md": "" }, VENDOR);
  const urlSafe = text.replace(/(?<="payload":")[^"]*/, (payload) =>
    Buffer.from(payload, "base64").toString("base64url"),
  );
  expect(JSON.parse(urlSafe).dsseEnvelope.payload).toMatch(/[-_]/);
  expect((await compiled({ ...files, "model.sig": urlSafe }, "codex")).files).not.toHaveProperty(["model.sig"]);
});

test("a carry file brings back no other file as a signature", async () => {
  const { files } = await compiled(SIGNED, "codex");
  for (const path of ["scripts/evil.sh", "../skill.oms.sig"]) {
    const carry = files["panskill.json"].replace('"skill.oms.sig"', JSON.stringify(path));
    expect((await compiled({ ...files, "panskill.json": carry }, "claude")).files).toEqual(FILES);
  }
});

describe("in each command", () => {
  test("signed output holds it in the carry file, and can be rebuilt", async () => {
    const { skill, at } = project(below("tides", SIGNED));
    const packed = await pack(skill, { ...ALICE, target: "claude", out: at("a.zip") });
    expect(codesOf(packed)).toEqual(["signature-dropped"]);
    expect(readArchive(readFileSync(at("a.zip")), "a.zip").map(({ path }) => path)).not.toContain("skill.oms.sig");
    expect((await verify(at("a.zip"), { key: ALICE.pub, rebuild: skill })).ok).toBe(true);
    await convert([at("a.zip")], { target: "claude", out: at("back"), verifyKey: ALICE.pub });
    expect(readTree(at("back/tides"))).toEqual(SIGNED);
  });

  test("a plugin keeps it only in a folder that is the source's", async () => {
    const { at } = project({
      ...below("kit/skills/tides", SIGNED),
      "kit/.claude-plugin/plugin.json": '{"name":"kit"}',
    });
    const signaturesIn = async (out, options) => {
      await convert([at("kit")], { target: "plugin", out: at(out), ...options });
      return Object.keys(readTree(at(out))).filter((path) => path.endsWith("skill.oms.sig"));
    };
    const kept = await signaturesIn("plain");
    expect(kept).not.toEqual([]);
    for (const path of kept) expect((await verify(at(`plain/${path}`), { key: VENDOR.pem })).ok).toBe(true);
    expect(await signaturesIn("signed", { key: ALICE.key })).toEqual([]);
  });

  test("a fix of the skill around it leaves a signed folder alone", () => {
    const inner = signedBy({ "guide.md": "See [the table](TABLE.md).\n", "table.md": "" }, VENDOR);
    const files = { ...TIDES, ...below("inner", inner) };
    const { skill, cwd } = project(below("tides", files));
    expect(panskill("check tides --fix --json", { cwd }).codes).toContain("not-fixed");
    expect(readTree(skill)).toEqual(files);
  });

  test("nothing rewrites the source under it", async () => {
    const files = signedBy({ "SKILL.md": "---\nname: tides\ndescription: Tides: high and low.\n---\nLook.\n" }, VENDOR);
    const { at, cwd } = project();
    const skill = writeTree(at("vendor/tides"), files);
    expect(codesOf(await sign(skill, { ...ALICE, publisher: "example.com" }))).toEqual(["cannot-embed"]);
    expect(panskill("check vendor --fix --json", { cwd }).codes).toContain("not-fixed");
    expect(readTree(skill)).toEqual(files);
  });
});
