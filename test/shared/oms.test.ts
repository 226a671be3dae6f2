// OpenSSF Model Signing as NVIDIA and the reference program write it.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { convert } from "../../src/index.ts";
import { memoryFile } from "../../src/model/files.ts";
import { loadPublicKeys, verify, verifyFiles } from "../../src/sign.ts";
import { AUTHORITY, certificate } from "../sign/oms-support.ts";
import { readTree, SHARED, scratch, writeTree } from "../support/files.ts";

const VECTORS = join(SHARED, "public-vectors/oms");
const key = join(VECTORS, "nv-agent-root-cert.pem");
const NAMES = ["mcore-linting-and-formatting", "mcore-split-pr", "tao-list-capabilities"];

// The signing certificate ends on 22 April 2028.
beforeAll(() => void vi.setSystemTime("2027-01-01"));
afterAll(() => vi.useRealTimers());

const copyOf = (name) => writeTree(join(scratch(), name), readTree(join(VECTORS, "skills", name)));
const causesOf = ({ diagnostics }) => diagnostics.map(({ code, message }) => `${code}: ${message}`);

test("NVIDIA's skills verify against its root", async () => {
  const id = "sha256:6f1bb875b77aea3fc878a7a3237497235c53657601375c0ef4bdcde69e843782";
  const signers = [{ id, certificate: "NVIDIA Agent Skills Signing 001" }];
  expect(await verify(join(VECTORS, "skills"), { key, strict: true })).toMatchObject({
    ok: true,
    skills: NAMES.map((name) => ({ name, scheme: "oms", signers })),
  });
});

test.each(NAMES)("%s fails with a changed file, an added file and another root", async (name) => {
  const [changed, added] = [copyOf(name), writeTree(copyOf(name), { "scripts/run.sh": "" })];
  appendFileSync(join(changed, "SKILL.md"), "More.\n");
  expect(causesOf(await verify(changed, { key }))).toEqual(["file-changed: SKILL.md was changed after signing."]);
  expect(causesOf(await verify(added, { key }))).toEqual(["file-added: scripts/run.sh was added after signing."]);
  const namesake = certificate("NVIDIA Agent Capabilities CA", AUTHORITY, undefined, "P-384");
  expect(causesOf(await verify(copyOf(name), { key: namesake.pem }))).toEqual([
    "untrusted-signer: The signer's certificate leads to none of the given root certificates.",
  ]);
});

test.each(NAMES)("%s verifies again after a round trip", async (name) => {
  const [there, back] = [scratch(), scratch()];
  await convert([join(VECTORS, "skills", name)], { target: "aeon", out: there, verifyKey: key });
  expect(readTree(join(there, name))).not.toHaveProperty(["skill.oms.sig"]);
  await convert([join(there, name)], { target: "claude", out: back });
  expect(readTree(join(back, name))).toEqual(readTree(join(VECTORS, "skills", name)));
  expect((await verify(join(back, name), { key })).ok).toBe(true);
});

test("a list in the reference's order is taken, and a root that a bundle carries is not", () => {
  const signersOf = (name) => {
    const bundle = memoryFile("skill.oms.sig", readFileSync(join(VECTORS, `signatures-only/${name}.oms.sig`)));
    return verifyFiles([bundle], loadPublicKeys(key)).signers;
  };
  expect(signersOf("rag-blueprint")).toHaveLength(1);
  expect(signersOf("amc-run-sample-calibration")).toEqual([]);
});

test("the reference's own bundle verifies against its key, without the path that it ignores", async () => {
  const found = await verify(join(VECTORS, "key-method/signed"), {
    key: join(VECTORS, "key-method/signing-key-pub.pem"),
  });
  expect(found).toMatchObject({ ok: true, skills: [{ scheme: "oms", ignored: ["ignore-me"] }] });
});
