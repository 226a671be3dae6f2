// Node's Ed25519 against noble's, which decides what a signature is.
import { createHash, createPublicKey, verify as verifyWithOpenSsl } from "node:crypto";
import { Point } from "@noble/ed25519";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as native from "../../src/signing/ed25519.node.ts";
import * as noble from "../../src/signing/ed25519.ts";

const { n: ORDER, p: PRIME } = Point.CURVE();
const SEEDED = { seed: 8032, numRuns: 40 };

const bytesOf = (value: bigint): Uint8Array => Buffer.from(value.toString(16).padStart(64, "0"), "hex").reverse();
const numberOf = (bytes: Uint8Array): bigint => BigInt(`0x${Buffer.from(bytes).reverse().toString("hex")}`);

const OF_ORDER_8 = Point.fromHex("c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a");
const SMALL = Array.from({ length: 8 }, (_, times) => OF_ORDER_8.multiply(BigInt(times), false));
/** Each small point as it should be written, with the other sign, and with a y that is not reduced. */
const SPELLINGS = [...SMALL.map((point) => numberOf(point.toBytes())), PRIME, PRIME + 1n]
  .flatMap((value) => [value, value ^ (1n << 255n)])
  .filter((value, index, all) => all.indexOf(value) === index)
  .map(bytesOf);

const seeds = fc.uint8Array({ minLength: 32, maxLength: 32 });
const messages = fc.uint8Array({ maxLength: 200 });
const scalars = fc.bigInt(1n, ORDER - 1n);

/** RFC 8032's signing, for any spelling of the key and of the point R. */
function signAs(key: Uint8Array, secret: bigint, point: Uint8Array, nonce: bigint, message: Uint8Array): Uint8Array {
  const challenge = numberOf(createHash("sha512").update(point).update(key).update(message).digest()) % ORDER;
  return Buffer.concat([point, bytesOf((nonce + challenge * secret) % ORDER)]);
}

function verdict(...args: Parameters<typeof noble.verify>): boolean {
  const expected = noble.verify(...args);
  expect(native.verify(...args)).toBe(expected);
  return expected;
}

function verdictOfOpenSsl(signature: Uint8Array, message: Uint8Array, key: Uint8Array): boolean {
  const jwk = { kty: "OKP", crv: "Ed25519", x: Buffer.from(key).toString("base64url") };
  return verifyWithOpenSsl(null, message, createPublicKey({ key: jwk, format: "jwk" }), signature);
}

test("keys and signatures are the same bytes, and one flipped bit anywhere fails both", () => {
  const property = fc.property(seeds, messages, fc.nat(), (seed, message, bit) => {
    const [ours, theirs] = [native.openKey(seed), noble.openKey(seed)];
    const signature = ours.sign(message);
    expect([ours.publicKey, signature]).toEqual([theirs.publicKey, theirs.sign(message)]);
    expect(verdict(signature, message, ours.publicKey)).toBe(true);
    const all = Buffer.concat([signature, ours.publicKey, message]);
    const at = (bit >> 3) % all.length;
    all.writeUInt8(all.readUInt8(at) ^ (1 << (bit & 7)), at);
    expect(verdict(all.subarray(0, 64), all.subarray(96), all.subarray(64, 96))).toBe(false);
  });
  fc.assert(property, SEEDED);
});

test("no spelling of a small-order key verifies, though OpenSSL alone takes each that it can read", () => {
  const taken = SPELLINGS.filter((key) => {
    // With no secret at all, OpenSSL's equation holds for at least one message in eight.
    const forgeries = Array.from({ length: 64 }, (_, byte) => {
      const message = Uint8Array.of(byte);
      return [signAs(key, 0n, Point.BASE.toBytes(), 1n, message), message, key] as const;
    });
    const forged = forgeries.find((each) => verdictOfOpenSsl(...each));
    expect(verdict(...(forged ?? (forgeries[0] as (typeof forgeries)[0])))).toBe(false);
    return forged;
  });
  expect(taken.length).toBeGreaterThanOrEqual(SMALL.length);
});

test("a key or a point with a small-order part verifies, though OpenSSL alone refuses most", () => {
  const small = fc.constantFrom(...SMALL);
  let refused = 0;
  const property = fc.property(scalars, scalars, small, small, messages, (secret, nonce, inKey, inPoint, message) => {
    const key = Point.BASE.multiply(secret).add(inKey).toBytes();
    const signature = signAs(key, secret, Point.BASE.multiply(nonce).add(inPoint).toBytes(), nonce, message);
    expect(verdict(signature, message, key)).toBe(true);
    if (!verdictOfOpenSsl(signature, message, key)) refused++;
  });
  fc.assert(property, SEEDED);
  expect(refused).toBeGreaterThan(0);
});

test("a small-order point verifies only in its one spelling, and a scalar only when it is reduced", () => {
  const property = fc.property(scalars, messages, (secret, message) => {
    const key = Point.BASE.multiply(secret).toBytes();
    const held = SPELLINGS.filter((point) => verdict(signAs(key, secret, point, 0n, message), message, key));
    expect(held).toHaveLength(SMALL.length);
    const sound = signAs(key, secret, Point.BASE.toBytes(), 1n, message);
    const unreduced = Buffer.concat([sound.subarray(0, 32), bytesOf(numberOf(sound.subarray(32)) + ORDER)]);
    expect([verdict(sound, message, key), verdict(unreduced, message, key)]).toEqual([true, false]);
  });
  fc.assert(property, { ...SEEDED, numRuns: 3 });
});

test("a key whose y is not reduced verifies nothing", () => {
  const { sign } = native.openKey(new Uint8Array(32));
  for (let y = PRIME; y < 2n ** 255n; y++) expect(verdict(sign(bytesOf(y)), bytesOf(y), bytesOf(y))).toBe(false);
});
