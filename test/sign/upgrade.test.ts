// What another release of panskill signed or published.
import { cpSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compile } from "../../src/index.ts";
import { listFolder } from "../../src/io/disk/listing.ts";
import { memoryFile } from "../../src/model/files.ts";
import { makeArchive, pack, publish, readArchive, verify } from "../../src/sign.ts";
import { isCovered, isSignature } from "../../src/signing/entries.ts";
import { signStatement } from "../../src/signing/envelope.ts";
import { statementIn } from "../../src/signing/read-statement.ts";
import { statementOf } from "../../src/signing/statement.ts";
import { INDEX_FOLDER, indexEntryOf, indexOf, signIndex } from "../../src/signing/well-known.ts";
import { panskill } from "../support/cli.ts";
import { ROOT, readTree, skillMd, writeTree } from "../support/files.ts";
import { ALICE, BOB, codesOf, project, TIDES } from "./support.ts";

const bytesByPath = (files) => Object.fromEntries(files.map(({ path, content }) => [path, content.bytes()]));

/** The files, signed by a release that is not this one. */
async function signedElsewhere(files, claims) {
  const statement = statementOf(files, claims);
  statement.predicate.compiler.version = "0.0.9";
  return [...files.filter(isCovered), await signStatement("panskill.sig", statement, ALICE.signer)];
}

/** Another compiler spells the carry file otherwise. */
const respelled = (file) =>
  file.path === "panskill.json" ? memoryFile(file.path, JSON.stringify(JSON.parse(file.content.text()))) : file;

const header = (version, more = "") =>
  `argument-hint: a port\n${version ? `metadata:\n  version: "${version}"` : ""}${more}`;

describe.each([
  ["a release that records the source's digest", {}],
  ["one that records only the IR's", { sourceDigest: undefined }],
  ["one that also read the source otherwise", { sourceDigest: undefined, irDigest: "sha256:0" }],
])("a site that was published by %s", (_, claims) => {
  async function published(version) {
    const made = project({ "tides/SKILL.md": skillMd("tides", header(version)) });
    await pack(made.skill, { ...ALICE, out: made.at("a.zip") });
    const files = readArchive(readFileSync(made.at("a.zip")));
    const { predicate } = statementIn(files.find(isSignature));
    expect(files.map(({ path }) => path)).toContain("panskill.json");
    const archive = makeArchive(await signedElsewhere(files.map(respelled), { ...predicate, ...claims }), "zip");
    const url = `tides/${version ?? "0123456789abcdef"}/tides.zip`;
    const entry = indexEntryOf({ ...(await compile(made.skill, { target: "ir" })).skills[0], version }, url, archive);
    const index = bytesByPath(await signIndex(indexOf([entry]), ALICE.signer));
    writeTree(made.at(`site/${INDEX_FOLDER}`), { [url]: archive, ...index });
    const again = (options = {}) => publish(made.skill, { ...ALICE, out: made.at("site"), force: true, ...options });
    return { ...made, url, digest: entry.digest, again };
  }

  test.each(["1.0.0", undefined])("keeps the archive of the same source, with the version %s", async (version) => {
    const { at, url, digest, again } = await published(version);
    expect(await again()).toMatchObject({ ok: true, skills: [{ url, digest, isNew: false }] });
    expect((await verify(at("site"), { key: ALICE.pub })).ok).toBe(true);
  });

  test.each([
    ["another body", { "SKILL.md": `${skillMd("tides", header("1.0.0"))}More.\n` }, {}],
    ["a new comment", { "SKILL.md": skillMd("tides", header("1.0.0", "\n# Why")) }, {}],
    ["another script", { "scripts/run.sh": "#!/bin/sh\necho low\n" }, {}],
    ["a new file", { "new.md": "" }, {}],
    ["another target", {}, { target: "claude" }],
    ["another option", {}, { carry: false }],
    ["another key", {}, { ...BOB, force: false }],
  ])("refuses %s under the same version", async (_, files, options) => {
    const { at, skill, again } = await published("1.0.0");
    const before = readTree(at("site"), "latin1");
    writeTree(skill, files);
    expect(codesOf(await again(options))).toContain("version-exists");
    expect(readTree(at("site"), "latin1")).toEqual(before);
  });

  test("gives a changed source without a version a new address", async () => {
    const { skill, url, again } = await published(undefined);
    writeTree(skill, { "new.md": "" });
    expect((await again()).skills).toMatchObject([{ url: expect.not.stringContaining(url), isNew: true }]);
  });
});

test("the site of version 1 is unchanged when its source is published again", () => {
  const { cwd, at } = project();
  cpSync(join(ROOT, "test/fixtures/v1/sign"), at("v1"), { recursive: true });
  const before = readTree(at(`v1/site/${INDEX_FOLDER}`), "latin1");
  expect(panskill("publish v1/tides --key alice.key -o v1/site", { cwd }).stdout).toMatch(
    /tides +1\.0\.0 .* unchanged/,
  );
  expect(readTree(at(`v1/site/${INDEX_FOLDER}`), "latin1")).toEqual(before);
});

test("the source's digest covers the config's settings, and what is read with a lone file", async () => {
  const api = readFileSync(join(ROOT, "examples/weather-gpt/openapi.yaml"));
  const { cwd, at } = project({ "api.yaml": api });
  async function digestOf(path) {
    await pack(at(path), { ...ALICE, out: at("a.zip") });
    return statementIn(readArchive(readFileSync(at("a.zip"))).find(isSignature)).predicate.sourceDigest;
  }
  const before = [await digestOf("tides"), await digestOf("api.yaml")];
  // Later releases must come to the same digest.
  expect(before[0]).toMatchInlineSnapshot(`"sha256:2f5e80009cddf436bdf854d13a26e56687dcbf63ad91e2596f271d3c9603d363"`);
  writeTree(cwd, { "instructions.md": "Be brief.", "panskill.config.yaml": "skills:\n  tides:\n    codex: false\n" });
  expect(new Set([...before, await digestOf("tides"), await digestOf("api.yaml")]).size).toBe(4);
});

test("--rebuild passes another release's output if it is the same, and else names the compiler", async () => {
  const { skill, at } = project({ "tides/SKILL.md": skillMd("tides", header("1.0.0")) });
  const { files } = (await compile(skill, { target: "codex" })).skills[0];
  async function rebuilt(each) {
    const signed = await signedElsewhere(each, { name: "tides", target: "codex" });
    return verify(writeTree(at("out"), bytesByPath(signed)), { key: ALICE.pub, rebuild: skill });
  }
  expect(await rebuilt(files)).toMatchObject({ ok: true, skills: [{ rebuilt: true, compiler: "0.0.9" }] });
  expect(await rebuilt(files.map(respelled))).toMatchObject({
    ok: false,
    diagnostics: [{ code: "compiler-differs", message: expect.stringMatching(/0\.0\.9.*panskill\.json/) }],
  });
});

test.each(["tides", "a.zip"])(
  "%s, signed with a secret and litter in it, verifies and installs without them",
  async (source) => {
    const held = { ".env": "A=1", ".DS_Store": "", "scripts/__pycache__/a.pyc": "" };
    const { skill, at } = project();
    const signed = await signedElsewhere(listFolder(writeTree(skill, held), ""), { name: "tides", target: "source" });
    writeTree(skill, bytesByPath(signed.filter(isSignature)));
    writeTree(at("."), { "a.zip": makeArchive(signed, "zip") });
    expect((await verify(at(source), { key: ALICE.pub })).ok).toBe(true);
    mkdirSync(at("app"));
    for (const command of [`add ../${source} --key ../alice.pub --to claude`, "install"])
      expect(panskill(command, { cwd: at("app") }).status).toBe(0);
    const isInstalled = (path) => existsSync(at(`app/.claude/skills/tides/${path}`));
    expect(Object.keys({ ...TIDES, ...held }).filter(isInstalled)).toEqual(Object.keys(TIDES));
  },
);
