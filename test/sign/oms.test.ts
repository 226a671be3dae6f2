// OpenSSF Model Signing: who signed, and which files.
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { convert } from "../../src/index.ts";
import { findLocalSkills } from "../../src/io/disk/local.ts";
import { signaturesOf } from "../../src/io/verify-skill.ts";
import { memoryFile } from "../../src/model/files.ts";
import { createSkillRegistry } from "../../src/registry.ts";
import { loadPublicKeys, sign, verify, verifyFiles } from "../../src/sign.ts";
import { panskill } from "../support/cli.ts";
import { readTree, writeTree } from "../support/files.ts";
import { AUTHORITY, bundleOf, byKey, certificate, keyless, renewed, SIGNING, signedBy } from "./oms-support.ts";
import { ALICE, below, codesOf, project, TIDES } from "./support.ts";

const ROOT = certificate("Harbour Root", AUTHORITY, undefined, "P-384");
const MIDDLE = certificate("Harbour Issuing", ["basicConstraints=critical,CA:TRUE,pathlen:0"], ROOT);
const SIGNER = certificate("Harbour Signing", SIGNING, MIDDLE, "P-384");
/** It has the real one's name. */
const OTHER_ROOT = certificate("Harbour Root", AUTHORITY);
const SIGNED = signedBy(TIDES, SIGNER);

const entriesOf = (files) => Object.entries(files).map(([path, data]) => memoryFile(path, data));
const check = (files, keys = ROOT.pem) => verifyFiles(entriesOf(files), loadPublicKeys(keys));
const causeOf = ({ diagnostics }) => diagnostics.map(({ code, message }) => `${code}: ${message}`).join("\n");
const vendored = (files = SIGNED) => project({ ...below("tides", files), "root.pem": ROOT.pem });

describe("the signer", () => {
  test.each([
    ["its root", ROOT.pem],
    ["an authority between", MIDDLE.pem],
    ["its own certificate", SIGNER.pem],
    ["its own key", SIGNER.pub],
    ["one file with several roots and keys", OTHER_ROOT.pem + ALICE.pub + ROOT.pem],
    ["a root saved on Windows", `\uFEFF${ROOT.pem.replaceAll("\n", " \r\n")}`],
  ])("is trusted through %s", (_, key) => {
    expect(check(SIGNED, key)).toMatchObject({ ok: true, scheme: "oms", signers: [{ id: expect.any(String) }] });
  });

  test.each(["P-256", "P-384", "P-521"])("may be a bare key on %s", (curve) => {
    const signer = certificate("Key", SIGNING, undefined, curve);
    const files = signedBy(TIDES, signer, byKey(signer));
    expect(check(files, [SIGNER.pub, signer.pub]).ok).toBe(true);
    expect(check(signedBy(TIDES, signer, { material: { publicKey: {} } }), [SIGNER.pub, signer.pub]).ok).toBe(true);
    expect(codesOf(check(files, [SIGNER.pub, ROOT.pem]))).toEqual(["untrusted-signer"]);
  });

  test("may have the extended usage for code signing alone", () => {
    expect(check(signedBy(TIDES, certificate("Code", ["extendedKeyUsage=codeSigning"], ROOT))).ok).toBe(true);
  });

  const under = (extensions, issuer = ROOT) => certificate("Leaf", SIGNING, certificate("Between", extensions, issuer));
  test.each([
    ["under another root of the same name", () => certificate("Leaf", SIGNING, OTHER_ROOT), /none of the given root/],
    ["that is for servers", () => certificate("Web", ["extendedKeyUsage=serverAuth"], ROOT), /not for signing/],
    [
      "that signs only for a server",
      () => certificate("Web", [...SIGNING, "extendedKeyUsage=serverAuth"], ROOT),
      /not for signing/,
    ],
    ["that is for key agreement", () => certificate("Web", ["keyUsage=keyAgreement"], ROOT), /not for signing/],
    ["issued by a signer", () => certificate("Leaf", SIGNING, SIGNER), /none of the given root/],
    ["issued by no authority", () => under(["basicConstraints=CA:FALSE"]), /"Between" may not issue/],
    ["past a path length", () => under(AUTHORITY, MIDDLE), /"Harbour Issuing" may not issue certificates to so many/],
    ["under a name constraint", () => under([...AUTHORITY, "nameConstraints=permitted;DNS:a.test"]), /constraint/],
    ["with an unknown critical extension", () => under([...AUTHORITY, "1.2.3.4=critical,DER:0500"]), /constraint/],
  ])("is not trusted with a certificate %s", (_, signer, cause) => {
    const found = check(signedBy(TIDES, signer()));
    expect(found).toMatchObject({ status: "untrusted", signers: [], subjects: [] });
    expect(causeOf(found)).toMatch(cause);
  });

  test.each([
    [31, /expired on \d{4}-/],
    [-1, /is not valid before/],
  ])("is not trusted %i days from now", (days, cause) => {
    onTestFinished(() => vi.useRealTimers());
    vi.setSystemTime(Date.now() + days * 86_400_000);
    expect(causeOf(check(SIGNED))).toMatch(cause);
  });

  test("is trusted under a renewed root, though the expired one is given too", () => {
    const old = certificate("Old Root", AUTHORITY, undefined, "P-256", 1);
    const [files, fresh] = [signedBy(TIDES, certificate("Leaf", SIGNING, old)), renewed(old, 30)];
    onTestFinished(() => vi.useRealTimers());
    vi.setSystemTime(Date.now() + 2 * 86_400_000);
    expect(causeOf(check(files, old.pem))).toMatch(/"Old Root" expired/);
    expect(check(files, [old.pem, fresh]).signers).toMatchObject([{ id: loadPublicKeys(fresh)[0].id }]);
  });

  test("is refused for its own cause beside a panskill.sig for which no key was given", async () => {
    const { skill } = vendored();
    await sign(skill, ALICE);
    expect(causeOf(await verify(skill, { key: OTHER_ROOT.pem }))).toMatch(/none of the given root/);
    writeTree(skill, { "skill.oms.sig": bundleOf(TIDES, { ...SIGNER, key: MIDDLE.key }) });
    await sign(skill, ALICE);
    expect(codesOf(await verify(skill, { key: ROOT.pem }))).toEqual(["signature-invalid"]);
  });

  test("cannot be borrowed for another statement", () => {
    const forged = JSON.parse(bundleOf(TIDES, { ...SIGNER, key: MIDDLE.key }));
    for (const key of [ROOT.pem, SIGNER.pub])
      expect(codesOf(check({ ...TIDES, "skill.oms.sig": JSON.stringify(forged) }, key))).toEqual(["signature-invalid"]);
  });

  test("is refused, with the reason, where it is keyless or takes other digests", () => {
    expect(causeOf(check(signedBy(TIDES, SIGNER, keyless(SIGNER)), MIDDLE.pem))).toMatch(/keyless/);
    expect(causeOf(check(signedBy(TIDES, SIGNER, { algorithm: "blake3" })))).toMatch(/^unknown-algorithm: .*blake3/);
  });

  test("is named with no key given", () => {
    const { skill } = vendored();
    const claims = () => signaturesOf(findLocalSkills(skill, () => {})[0]);
    const signers = [expect.stringMatching(/^Harbour Signing, under Harbour Root \(sha256:\w{64}\)$/)];
    expect(claims()).toEqual([{ scheme: "oms", path: "skill.oms.sig", signers, isIntact: true }]);
    writeTree(skill, { "extra.md": "" });
    expect(claims()).toMatchObject([{ isIntact: false }]);
    writeTree(skill, { "skill.oms.sig": "{}" });
    expect(claims()).toMatchObject([{ signers: [], fault: expect.stringContaining("malformed") }]);
  });
});

test("a damaged certificate or key is no key", () => {
  const damaged = [ROOT.pem, SIGNER.pub].map((pem) => pem.replace(/\n.*\n(?=.*\n-----END)/, "\n"));
  for (const pem of [...damaged, certificate("Odd", SIGNING, undefined, "secp256k1").pub])
    expect(() => loadPublicKeys(pem)).toThrow(/damaged/);
});

test("no damage to a bundle throws, or lets other files pass", () => {
  const bundle = JSON.parse(SIGNED["skill.oms.sig"]);
  const places = [
    [bundle.dsseEnvelope, "payload"],
    [bundle.dsseEnvelope.signatures[0], "sig"],
    ...bundle.verificationMaterial.x509CertificateChain.certificates.slice(0, 2).map((each) => [each, "rawBytes"]),
  ];
  const property = fc.property(
    fc.constantFrom(...places),
    fc.nat(),
    fc.integer({ min: 1, max: 255 }),
    ([holder, key], at, bits) => {
      const sound = holder[key];
      const bytes = Buffer.from(sound, "base64");
      bytes[at % bytes.length] ^= bits;
      holder[key] = bytes.toString("base64");
      const { ok } = check({ ...TIDES, "skill.oms.sig": JSON.stringify(bundle) });
      holder[key] = sound;
      expect(ok).toBe(false);
    },
  );
  fc.assert(property, { seed: 15, numRuns: 150 });
});

describe("the files", () => {
  test("fail when changed, added or removed, each by its name", () => {
    const { "references/table.md": _, ...rest } = SIGNED;
    expect(check({ ...rest, "scripts/run.sh": "", "scripts/.gitignore": "" })).toMatchObject({
      status: "failed",
      changed: ["scripts/run.sh"],
      added: ["scripts/.gitignore"],
      removed: ["references/table.md"],
    });
  });

  test("fail when one has become a link", async () => {
    const { skill, at } = vendored();
    writeTree(at("."), { "table.md": TIDES["references/table.md"] });
    rmSync(at("tides/references/table.md"));
    symlinkSync("../../table.md", at("tides/references/table.md"));
    expect(codesOf(await verify(skill, { key: ROOT.pem }))).toEqual(["file-changed"]);
  });

  test("are not called tampered where Git LFS has left a pointer", () => {
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 14\n`;
    expect(codesOf(check({ ...SIGNED, "references/table.md": pointer }))).toEqual(["not-fetched"]);
  });

  test("are checked again when they are read", () => {
    const { skill } = vendored();
    const registry = createSkillRegistry({ roots: [skill], verifyKey: ROOT.pem });
    expect(registry.listSkills()).toHaveLength(1);
    writeTree(skill, { "references/table.md": "Low.\n" });
    expect(() => registry.readResource("tides", "references/table.md")).toThrow(/changed after it was verified/);
  });

  test("must include the manifest", () => {
    const files = signedBy({ "a.md": "" }, SIGNER, { ignore: ["SKILL.md"] });
    expect(codesOf(check({ ...files, "SKILL.md": TIDES["SKILL.md"] }))).toEqual(["signature-partial"]);
  });

  test("that the signature passes over are named, and neither converted, installed nor loaded", async () => {
    const passedOver = { ".github/run.sh": "", "cache/a.py": "" };
    const signed = signedBy(TIDES, SIGNER, { ignore: ["cache"] });
    const { skill, at, cwd } = vendored({ ...signed, ...passedOver });
    const verified = await verify(skill, { key: ROOT.pem });
    expect(verified).toMatchObject({ ok: true, skills: [{ ignored: Object.keys(passedOver) }] });
    expect(codesOf(verified)).toEqual(["not-covered"]);

    const converted = await convert([skill], { target: "claude", out: at("out"), verifyKey: ROOT.pem });
    expect(codesOf(converted)).toEqual(["unsigned-left-out"]);
    expect(readTree(at("out/tides"))).toEqual(signed);

    expect(panskill("add ./tides --key root.pem --to claude", { cwd }).status).toBe(0);
    rmSync(at(".claude"), { recursive: true });
    expect(readFileSync(at("panskill.lock"), "utf8")).toContain("BEGIN CERTIFICATE");
    expect(panskill("install", { cwd }).status).toBe(0);
    expect(readTree(at(".claude/skills/tides"))).toEqual(signed);

    const registry = createSkillRegistry({ roots: [skill], verifyKey: ROOT.pem });
    expect(registry.readResource("tides", "references/table.md")).toBeDefined();
    expect(() => registry.readResource("tides", "cache/a.py")).toThrow(/no file/);
  });

  test("are not used under a root once changed, and count as unsigned without one", async () => {
    const { skill, at } = vendored({ ...SIGNED, "scripts/run.sh": "" });
    const converted = (verifyKey) =>
      convert([skill], { target: "claude", out: at("out"), verifyKey, allowUnsigned: true });
    expect(codesOf(await converted(ROOT.pem))).toEqual(["file-changed"]);
    expect(existsSync(at("out/tides"))).toBe(false);
    expect(createSkillRegistry({ roots: [skill], verifyKey: ROOT.pem }).listSkills()).toEqual([]);
    expect(codesOf(await converted(ALICE.pub))).toEqual(["unsigned-accepted"]);
  });

  test("take a team's signature beside the vendor's, and each counts", async () => {
    const { skill } = vendored();
    expect(codesOf(await sign(skill, ALICE))).toEqual(["foreign-signature"]);
    for (const key of [ROOT.pem, ALICE.pub]) expect((await verify(skill, { key })).ok).toBe(true);
    expect((await verify(skill, { key: [ROOT.pem, ALICE.pub], threshold: 2 })).ok).toBe(true);
    writeTree(skill, { "scripts/run.sh": "" });
    await sign(skill, ALICE);
    expect(codesOf(await verify(skill, { key: ROOT.pem }))).toEqual(["file-changed"]);
    expect(codesOf(await verify(skill, { key: [ROOT.pem, ALICE.pub], threshold: 2 }))).toEqual(["too-few-signers"]);
  });
});

test("a failure beside the skills is not told as a count of those that hold", () => {
  const { cwd } = project({
    ...below("set/a", SIGNED),
    ...below("set/b", SIGNED),
    "set/run.sh": "",
    "root.pem": ROOT.pem,
  });
  expect(panskill("verify set --verify-key root.pem", { cwd }).stdout).toMatch(/^Verification failed\.$/m);
});
