// Keys as bytes and as PEM text, and signing and verifying with those of Ed25519 (RFC 8410).

import { bytesToHex, concatBytes, hexToBytes, isBytes, randomBytes } from "@noble/hashes/utils.js";
import { openKey, verify } from "#ed25519";
import { sha256 } from "#sha256";
import { fail, UsageError } from "../model/diagnostics.ts";
import { fromBase64, toBase64 } from "../model/text/base64.ts";
import { membersOf } from "./der.ts";

const KEY_BYTES = 32;
export const SIGNATURE_BYTES = 64;

/** A key's DER is a fixed prefix and its 32 bytes. */
const PREFIXES = { PUBLIC: "302a300506032b6570032100", PRIVATE: "302e020100300506032b657004220420" };
type Kind = keyof typeof PREFIXES;

export interface KeyPair {
  privateKey: Uint8Array;
  publicKey: Uint8Array;
}

export interface Identity {
  /** `sha256:` and the digest of the public key's DER. Graphorin calls it the fingerprint. */
  id: string;
  /** Where the verifier got the key, such as its file. */
  label?: string;
  /** Where the key is a root certificate: the name in the certificate that signed under it. */
  certificate?: string;
}

/** What a verifier trusts. */
export interface PublicKey extends Identity {
  /** The 32 raw bytes of an Ed25519 key. For OpenSSF Model Signing, the DER of an ECDSA key or of a certificate. */
  bytes: Uint8Array;
}

export const isEd25519 = ({ bytes }: Pick<PublicKey, "bytes">): boolean => bytes.length === KEY_BYTES;

/** A certificate has three members, and a key has two. */
export const isCertificate = (bytes: Uint8Array): boolean => !isEd25519({ bytes }) && membersOf(bytes).length === 3;

const isEcdsa = (der: Uint8Array): boolean => bytesToHex(der.subarray(0, 16)).includes("06072a8648ce3d0201");

export async function generateKeyPair(): Promise<KeyPair> {
  const privateKey = randomBytes(KEY_BYTES);
  return { privateKey, publicKey: openKey(privateKey).publicKey };
}

const derOf = (kind: Kind, key: Uint8Array): Uint8Array =>
  isEd25519({ bytes: key }) ? concatBytes(hexToBytes(PREFIXES[kind]), key) : key;

function pemOf(kind: Kind, key: Uint8Array): string {
  const title = isCertificate(key) ? "CERTIFICATE" : `${kind} KEY`;
  return `-----BEGIN ${title}-----\n${toBase64(derOf(kind, key)).replace(/.{1,64}/g, "$&\n")}-----END ${title}-----\n`;
}

export const publicKeyPem = (publicKey: Uint8Array): string => pemOf("PUBLIC", publicKey);
export const privateKeyPem = (privateKey: Uint8Array): string => pemOf("PRIVATE", privateKey);

export const keyIdOf = (publicKey: Uint8Array): string => `sha256:${sha256([derOf("PUBLIC", publicKey)])}`;

export const holdsPrivateKey = (text: string): boolean => text.includes("PRIVATE KEY-----");

export const parsePublicKeys = (key: Uint8Array | string, label?: string): PublicKey[] =>
  keysIn(key, "PUBLIC", label).map((bytes) => ({ id: keyIdOf(bytes), label, bytes }));

export const parsePrivateKey = (key: Uint8Array | string, label?: string): Uint8Array =>
  keysIn(key, "PRIVATE", label)[0] as Uint8Array;

/** Takes raw bytes, or PEM text with one key or more. `file` names it in messages, which never quote it. */
function keysIn(key: Uint8Array | string, kind: Kind, file?: string): Uint8Array[] {
  const noun = `${kind.toLowerCase()} key`;
  if (isBytes(key) && key.length === KEY_BYTES) return [key];
  if (typeof key !== "string") throw new UsageError(`A ${noun} is ${KEY_BYTES} raw bytes, or PEM text.`);
  const invalid = (message: string, hint: string): never => fail("invalid-key", message, { file, hint });
  if (kind === "PUBLIC" && holdsPrivateKey(key))
    invalid("This is a private key, and verifying takes public keys.", "Pass the .pub file.");
  if (kind === "PRIVATE" && !holdsPrivateKey(key) && key.includes("PUBLIC KEY-----"))
    invalid("This is a public key, and signing takes the private key.", "Pass the .key file.");
  const hint = "Make one with `panskill keygen`, or with `openssl genpkey -algorithm ed25519`.";
  if (/BEGIN (ENCRYPTED|OPENSSH) PRIVATE/.test(key))
    invalid("panskill reads no encrypted key, and none in OpenSSH's form.", `${hint} Or use --signer-command.`);

  const titles = `(?:RSA |EC )?${kind} KEY${kind === "PUBLIC" ? "|CERTIFICATE" : ""}`;
  const blocks = [...key.matchAll(new RegExp(`-----BEGIN (${titles})-----([^-]*)-----END`, "g"))];
  if (blocks.length === 0) invalid(`There is no ${noun} in PEM form here.`, hint);
  return blocks.map(([, title, body = ""]) => {
    const der = fromBase64(body);
    if (der && bytesToHex(der.subarray(0, -KEY_BYTES)) === PREFIXES[kind]) return der.slice(-KEY_BYTES);
    if (title === "CERTIFICATE")
      return der && isCertificate(der) ? der : invalid("This certificate is damaged.", "Fetch it again.");
    if (der && kind === "PUBLIC" && der.length > KEY_BYTES && isEcdsa(der)) return der;
    return invalid(`This ${noun} is damaged, or is no Ed25519${kind === "PUBLIC" ? " or ECDSA" : ""} key.`, hint);
  });
}

export const signBytes = (message: Uint8Array, privateKey: Uint8Array): Uint8Array =>
  openKey(parsePrivateKey(privateKey)).sign(message);

/** Strict: it refuses small-order keys, for which anyone can sign, and second spellings of a point or scalar. */
export const verifyBytes = (signature: Uint8Array, message: Uint8Array, publicKey: Uint8Array): boolean =>
  signature.length === SIGNATURE_BYTES && verify(signature, message, publicKey);

/** Whatever holds a private key: this process, a KMS or a hardware token. */
export interface Signer {
  /** The 32 raw bytes. Without them, signatures name no key and cannot be checked when they are made. */
  readonly publicKey?: Uint8Array;
  /** The 64 bytes of plain Ed25519 over the message itself, not over its digest. */
  sign(message: Uint8Array): Uint8Array | Promise<Uint8Array>;
}

/** Signers whose key is in this process. Their signatures need no check. */
const local = new WeakSet<Signer>();

/** Takes the 32 raw bytes, or PEM text. */
export function keySigner(key: Uint8Array | string): Signer {
  const signer = openKey(parsePrivateKey(key));
  local.add(signer);
  return signer;
}

export const signerId = ({ publicKey }: Signer): string | undefined => publicKey && keyIdOf(publicKey);

/** Checks the result, so that a wrongly set up signer fails for the publisher and not for those who verify. */
export async function signWith(signer: Signer, message: Uint8Array): Promise<Uint8Array> {
  const signature = await signer.sign(message);
  if (signature.length !== SIGNATURE_BYTES)
    fail("signer-failed", `The signer gave ${signature.length} bytes, and an Ed25519 signature has 64.`);
  if (local.has(signer) || !signer.publicKey || verifyBytes(signature, message, signer.publicKey)) return signature;
  const hint = "It must sign the message itself, not a digest, and with the private half of that key.";
  return fail("signer-failed", "The signer's signature does not hold for its public key.", { hint });
}

/** A message with its signatures, in any scheme. */
export interface Signed {
  message: Uint8Array;
  signatures: { keyId?: string; bytes: Uint8Array }[];
  /** Its scheme holds a signature valid whatever key it names, so an id rules out no key. */
  hasFreeIds?: boolean;
  /** The skill's name, where the message is a manifest. */
  name?: string;
}

const isKeyId = (text = ""): boolean => /^sha256:[0-9a-f]{64}$/.test(text);

/** The keys that made any of the signatures, each once. One that names its key is tried with that key alone. */
export function signersOf({ message, signatures, hasFreeIds }: Signed, given: readonly PublicKey[]): Identity[] {
  const found = new Map<string, Identity>();
  const keys = given.filter(isEd25519);
  for (const { keyId, bytes } of signatures) {
    const named = keys.filter(({ id }) => id === keyId);
    const others = isKeyId(keyId) && !hasFreeIds ? [] : keys.filter(({ id }) => id !== keyId);
    const key = [...named, ...others].find((each) => !found.has(each.id) && verifyBytes(bytes, message, each.bytes));
    if (key) found.set(key.id, { id: key.id, label: key.label });
  }
  return [...found.values()];
}

/** Without a public key, only signing again tells: one key and one message give one signature. */
export async function isSignedBy(signed: Signed, signer: Signer): Promise<boolean> {
  if (signer.publicKey) return signersOf(signed, parsePublicKeys(signer.publicKey)).length > 0;
  const again = toBase64(await signWith(signer, signed.message));
  return signed.signatures.some(({ bytes }) => toBase64(bytes) === again);
}
