// Ed25519 (RFC 8032) on raw bytes. `#ed25519` is this file in a browser, and its native twin under Node.

import * as ed from "@noble/ed25519";
import { sha512 } from "@noble/hashes/sha2.js";

ed.hashes.sha512 = sha512;

export interface OpenKey {
  publicKey: Uint8Array;
  sign(message: Uint8Array): Uint8Array;
}

export const openKey = (privateKey: Uint8Array): OpenKey => ({
  publicKey: ed.getPublicKey(privateKey),
  sign: (message) => ed.sign(message, privateKey),
});

/** Strict: it refuses small-order keys, for which anyone can sign, and second spellings of a point or scalar. */
export const verify = (signature: Uint8Array, message: Uint8Array, publicKey: Uint8Array): boolean =>
  ed.verify(signature, message, publicKey, { zip215: false });
