import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { forShell } from "../../src/io/keys/command-signer.ts";
import { loadPublicKeys, sign, verify, verifyBytes } from "../../src/sign.ts";
import { signersOf } from "../../src/signing/keys.ts";
import { panskill } from "../support/cli.ts";
import { ALICE, BOB, codesOf, project, run } from "./support.ts";

describe("keys", () => {
  test("keygen writes a pair that openssl reads, and keeps the private half private", () => {
    const { cwd, at } = project();
    const { status, stdout, stderr } = panskill("keygen -o keys/team --json", { cwd });
    expect(status).toBe(0);
    expect(statSync(at("keys/team.key")).mode & 0o777).toBe(0o600);
    expect(run(cwd, "openssl", "pkey", "-in", "keys/team.key", "-pubout")).toBe(
      readFileSync(at("keys/team.pub"), "utf8"),
    );
    expect(stdout + stderr).not.toContain(readFileSync(at("keys/team.key"), "utf8").split("\n")[1]);
    expect(readdirSync(at("keys"))).toEqual(["team.key", "team.pub"]);
  });

  test("keygen overwrites neither half", () => {
    const { cwd, at } = project({ "half.pub": "mine" });
    expect(panskill("keygen -o alice --json", { cwd })).toMatchObject({ status: 1, codes: ["key-exists"] });
    expect(readFileSync(at("alice.key"), "utf8")).toBe(ALICE.key);
    expect(panskill("keygen -o half", { cwd }).status).toBe(1);
    expect(existsSync(at("half.key"))).toBe(false);
  });

  test("openssl's keys sign and verify", async () => {
    const { cwd, skill, at } = project();
    run(cwd, "openssl", "genpkey", "-algorithm", "ed25519", "-out", "made.key");
    run(cwd, "openssl", "pkey", "-in", "made.key", "-pubout", "-out", "made.pem");
    await sign(skill, { key: at("made.key") });
    expect((await verify(skill, { key: at("made.pem") })).ok).toBe(true);
  });

  test("a key comes from the environment, on one line or several", async () => {
    const { cwd, skill } = project();
    expect(panskill("sign tides", { cwd, env: { PANSKILL_KEY: "" } }).status).toBe(2);
    panskill("sign tides", { cwd, env: { PANSKILL_KEY: ALICE.key } });
    panskill("sign tides --key env:OTHER", { cwd, env: { OTHER: BOB.key.replaceAll("\n", "\\n") } });
    expect((await verify(skill, { key: [ALICE.pub, BOB.pub], threshold: 2 })).ok).toBe(true);
  });

  test("no message repeats a private key", () => {
    const { cwd } = project();
    const material = ALICE.key.split("\n")[1];
    for (const args of [
      ["sign", "tides", "--key", material],
      ["verify", "tides", "--key", ALICE.key],
      ["verify", "tides", "--key", "alice.key"],
    ]) {
      const { status, stdout, codes } = panskill([...args, "--json"], { cwd });
      expect({ status, codes }).toEqual({ status: 1, codes: ["invalid-key"] });
      expect(stdout).not.toContain(material);
    }
  });

  test("a folder gives each public key once, however the files were saved", () => {
    const { cwd, at } = project({
      "again.pem": `\uFEFF${ALICE.pub.replaceAll("\n", "\r\n").trim()}`,
      "secret.pem": BOB.key,
    });
    expect(loadPublicKeys(cwd).map(({ id }) => id)).toEqual([ALICE.id, BOB.id]);
    expect(() => loadPublicKeys(at("tides"))).toThrow(/no public key/);
  });

  test("a key of another algorithm is refused", async () => {
    const { cwd, skill, at } = project();
    run(cwd, "openssl", "genpkey", "-algorithm", "x25519", "-out", "x.key");
    await expect(sign(skill, { key: at("x.key") })).rejects.toThrow(/no Ed25519 key/);
  });

  test("nothing verifies under a key of small order", () => {
    const identity = Uint8Array.from({ length: 32 }, (_, at) => (at === 0 ? 1 : 0));
    expect(verifyBytes(Uint8Array.of(...identity, ...new Uint8Array(32)), Uint8Array.of(7), identity)).toBe(false);
  });
});

describe("an outside signer", () => {
  const OPENSSL = 'openssl pkeyutl -sign -rawin -inkey alice.key -in "$PANSKILL_MESSAGE"';

  test.each([OPENSSL, `${OPENSSL} | openssl base64`, "openssl pkeyutl -sign -rawin -inkey alice.key -in /dev/stdin"])(
    "%s gives the bytes that the key itself gives",
    async (command) => {
      const [local, outside] = [project(), project()];
      await sign(local.skill, ALICE);
      const args = ["sign", "tides", "--key", "alice.pub", "--signer-command", command];
      expect(panskill(args, outside).status).toBe(0);
      expect(readFileSync(outside.at("tides/panskill.sig"))).toEqual(readFileSync(local.at("tides/panskill.sig")));
    },
  );

  test("needs no public key", async () => {
    const { cwd, skill } = project();
    panskill(["sign", "tides", "--signer-command", OPENSSL], { cwd });
    expect((await verify(skill, { key: [BOB.pub, ALICE.pub] })).skills[0].signers).toMatchObject([{ id: ALICE.id }]);
  });

  test.each([
    ["fails", { signerCommand: "echo denied >&2; exit 3" }],
    ["prints no signature", { signerCommand: "echo done" }],
    ["holds another key", { signer: { publicKey: BOB.raw, sign: ALICE.signer.sign } }],
  ])("that %s leaves the skill unsigned", async (_, options) => {
    const { skill } = project();
    expect(codesOf(await sign(skill, options))).toEqual(["signer-failed"]);
    expect(readdirSync(skill)).toEqual(["SKILL.md", "references", "scripts"]);
  });
});

test("a signer command names the message in one way on every system", () => {
  const command = 'sign -in "$PANSKILL_MESSAGE" ${PANSKILL_MESSAGE}';
  expect(forShell(command, "win32")).toBe('sign -in "%PANSKILL_MESSAGE%" %PANSKILL_MESSAGE%');
  expect(forShell(command, "linux")).toBe(command);
});

test("a signature that names a stranger's key is tried with no other, and one that names none with each", () => {
  const message = Uint8Array.of(1);
  const keys = loadPublicKeys([BOB.pub, ALICE.pub]);
  const found = (keyId, hasFreeIds = false) =>
    signersOf({ message, signatures: [{ keyId, bytes: ALICE.signer.sign(message) }], hasFreeIds }, keys).length;
  const strangers = `sha256:${"0".repeat(64)}`;
  expect([found(ALICE.id), found(undefined), found("team-2027"), found(strangers, true)]).toEqual([1, 1, 1, 1]);
  expect(found(strangers)).toBe(0);
});
