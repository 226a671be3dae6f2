// The same signatures and verdicts as ed25519.ts, from OpenSSL, which is some twenty times as fast.

import * as crypto from "node:crypto";
import { type OpenKey, verify as verifyPortably } from "./ed25519.ts";

/** A private key's PKCS #8 form is this and its 32 bytes. */
const PKCS8 = Buffer.from("302e020100300506032b657004220420", "hex");

export function openKey(privateKey: Uint8Array): OpenKey {
  const key = crypto.createPrivateKey({ key: Buffer.concat([PKCS8, privateKey]), format: "der", type: "pkcs8" });
  const { x = "" } = key.export({ format: "jwk" });
  return {
    publicKey: new Uint8Array(Buffer.from(x, "base64url")),
    sign: (message) => new Uint8Array(crypto.sign(null, message, key)),
  };
}

const PRIME = 2n ** 255n - 19n;
const Y_OF_ORDER_8 = 0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826n;
const SMALL_ORDER_YS = [0n, 1n, PRIME - 1n, Y_OF_ORDER_8, PRIME - Y_OF_ORDER_8];

/** OpenSSL takes keys of small order, and those whose y is not reduced. */
function isOrdinary(publicKey: Uint8Array): boolean {
  const y = BigInt.asUintN(255, BigInt(`0x${Buffer.from(publicKey).reverse().toString("hex")}`));
  return y < PRIME && !SMALL_ORDER_YS.includes(y);
}

/** Most runs verify with one key again and again. */
let last: { x: string; key?: crypto.KeyObject } | undefined;

function publicKeyOf(bytes: Uint8Array): crypto.KeyObject | undefined {
  const x = Buffer.from(bytes).toString("base64url");
  if (last?.x === x) return last.key;
  const isUsable = bytes.length === 32 && isOrdinary(bytes);
  last = {
    x,
    key: isUsable ? crypto.createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x }, format: "jwk" }) : undefined,
  };
  return last.key;
}

/**
 * OpenSSL checks the equation without the cofactor, and so refuses a few signatures that RFC 8032 lets pass.
 * So only its yes is final.
 */
export function verify(signature: Uint8Array, message: Uint8Array, publicKey: Uint8Array): boolean {
  const key = publicKeyOf(publicKey);
  const holds = key !== undefined && crypto.verify(null, message, key, signature);
  return holds || verifyPortably(signature, message, publicKey);
}
