// Aeon's scheme: Ed25519 over the document without its `signature`, as JSON with sorted keys and no white space.
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { UsageError, unlessFaulty } from "../../model/diagnostics.ts";
import { isObject, type JsonObject, omit, sameJson, stringifyJson } from "../../model/json.ts";
import { fromBase64, toBase64 } from "../../model/text/base64.ts";
import { rfc8785 } from "../../model/text/canonical.ts";
import type { Document } from "../../model/text/document.ts";
import { parseJson } from "../../model/text/json.ts";
import { malformed, unknownAlgorithm } from "../envelope.ts";
import { keySigner, parsePublicKeys, SIGNATURE_BYTES, type Signed, type Signer, signersOf, signWith } from "../keys.ts";

export type AeonSignature = { algorithm: "ed25519"; publicKeyId: string; value: string };

const isSigner = (key: unknown): key is Signer => typeof (key as Signer | undefined)?.sign === "function";

/** The text that is signed. Every field counts, known or not. A long integer counts as JavaScript rounds it. */
export const canonicalizeForSigning = (skill: object): string => rfc8785(omit(skill, ["signature"]));

/** `privateKey` is the 32 raw bytes, PEM text or a Signer. */
export async function signAndAttach<T extends object>(
  skill: T,
  privateKey: Uint8Array | string | Signer,
  publicKeyId: string,
): Promise<T & { signature: AeonSignature }> {
  if (typeof publicKeyId !== "string") throw new UsageError("An Aeon signature needs a `publicKeyId`, as text.");
  const signer = isSigner(privateKey) ? privateKey : keySigner(privateKey);
  const value = toBase64(await signWith(signer, utf8ToBytes(canonicalizeForSigning(skill))));
  return { ...skill, signature: { algorithm: "ed25519", publicKeyId, value } };
}

/** Checks the document as it is given. A missing or malformed signature is `false` too. */
export async function verifySkill(signed: unknown, publicKey: Uint8Array | string): Promise<boolean> {
  const keys = parsePublicKeys(publicKey);
  const embedded = unlessFaulty(() => aeonSignatureIn(signed));
  return embedded !== undefined && signersOf(embedded, keys).length > 0;
}

export function aeonSignatureIn(document: unknown): Signed | undefined {
  if (!isObject(document) || document.signature === undefined) return undefined;
  if (!isObject(document.signature)) return malformed('"signature" is not a mapping');
  const { algorithm, publicKeyId, value, ...others } = document.signature;
  if (typeof algorithm !== "string" || typeof publicKeyId !== "string" || typeof value !== "string")
    return malformed("it needs algorithm, publicKeyId and value, each as text");
  if (algorithm !== "ed25519") unknownAlgorithm(JSON.stringify(algorithm.slice(0, 60)));
  // The block itself is not signed, so it is the one place where a field could be slipped in.
  for (const key of Object.keys(others)) malformed(`it has the unknown field "${key}"`);
  const bytes = fromBase64(value);
  if (bytes?.length !== SIGNATURE_BYTES) return malformed("its value is not 64 bytes in base64");
  const name = typeof document.slug === "string" ? document.slug : undefined;
  const message = utf8ToBytes(canonicalizeForSigning(document));
  return { name, signatures: [{ keyId: publicKeyId, bytes }], hasFreeIds: true, message };
}

/** The document's text with its signature, and all else as it was typed. */
export async function signAeonText(document: Document, signer: Signer, publicKeyId: string): Promise<string> {
  const { file, text } = document;
  const before = parseJson(document) as JsonObject;
  const signed = await signAndAttach(before, signer, publicKeyId);
  if (sameJson(before, signed)) return text;
  const [lineStart = "", indent] = /\r?\n([ \t]+)/.exec(text) ?? [];
  const member = `"signature": ${JSON.stringify(signed.signature, null, indent).replaceAll("\n", lineStart)}`;
  const end = text.slice(0, text.lastIndexOf("}")).trimEnd().length;
  const edited =
    before.signature === undefined
      ? `${text.slice(0, end)},${lineStart}${member}${text.slice(end)}`
      : text.replace(/"signature"\s*:\s*\{[^{}"]*(?:"[^"{]*"[^{}"]*){0,8}\}/g, () => member);
  return sameJson(parseJson({ file, text: edited }), signed) ? edited : `${stringifyJson(signed, 2)}\n`;
}
