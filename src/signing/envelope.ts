// DSSE: https://github.com/secure-systems-lab/dsse/blob/master/protocol.md

import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import type * as z from "zod";
import { type Diagnostic, diagnostic, fail, SkillError } from "../model/diagnostics.ts";
import { compareText, memoryFile, type SkillFile } from "../model/files.ts";
import { isObject, isTextList, type JsonObject } from "../model/json.ts";
import { fromBase64, toBase64 } from "../model/text/base64.ts";
import { canonicalJson } from "../model/text/canonical.ts";
import { documentOf } from "../model/text/document.ts";
import { parseJson } from "../model/text/json.ts";
import { type PublicKey, SIGNATURE_BYTES, type Signed, type Signer, signerId, signWith } from "./keys.ts";
import type { StoredEnvelope } from "./read-statement.ts";

export const PAYLOAD_TYPE = "application/vnd.in-toto+json";

/** Each signature may be tried with each key, so there is a limit. */
export const MOST_SIGNATURES = 32;

export interface Envelope extends Signed {
  payload: Uint8Array;
}

/** The bytes that are signed: DSSE's pre-authentication encoding. */
export const pae = (payloadType: string, payload: Uint8Array): Uint8Array =>
  concatBytes(utf8ToBytes(`DSSEv1 ${utf8ToBytes(payloadType).length} ${payloadType} ${payload.length} `), payload);

/**
 * The envelope of a statement, as a file. Of the `earlier` signatures over the same statement, those of other keys
 * stay. They are sorted, so that the order of signing leaves no trace.
 */
export async function signStatement(
  path: string,
  statement: unknown,
  signer: Signer,
  earlier: Signed["signatures"] = [],
): Promise<SkillFile> {
  const payload = utf8ToBytes(canonicalJson(statement));
  const added = { keyid: signerId(signer) ?? "", sig: toBase64(await signWith(signer, pae(PAYLOAD_TYPE, payload))) };
  const others = earlier
    .map(({ keyId = "", bytes }) => ({ keyid: keyId, sig: toBase64(bytes) }))
    .filter(({ keyid, sig }) => !(keyid && keyid === added.keyid) && sig !== added.sig);
  if (others.length >= MOST_SIGNATURES) fail("signer-failed", `A skill takes at most ${MOST_SIGNATURES} signatures.`);
  const signatures = [...others, added].sort((a, b) => compareText(a.sig, b.sig));
  return memoryFile(path, `${JSON.stringify({ payload: toBase64(payload), payloadType: PAYLOAD_TYPE, signatures })}\n`);
}

export const malformed = (why: string): never =>
  fail("signature-malformed", `The signature is malformed: ${why}.`, {
    hint: "Fetch the skill again, or have its publisher sign it again.",
  });

export const unknownAlgorithm = (what: string): never =>
  fail("unknown-algorithm", `The signature uses an unknown algorithm: ${what}.`, {
    expected: "Ed25519 signatures and SHA-256 digests",
  });

export function untrustedJson(file: SkillFile): unknown {
  try {
    return parseJson(documentOf(file, ""));
  } catch (error) {
    if (!(error instanceof SkillError)) throw error;
    return malformed(`${error.message[0]?.toLowerCase()}${error.message.slice(1, -1)}`);
  }
}

/** JSON from a stranger, in the shape of the schema. */
export function parseUntrusted<T>(schema: z.ZodType<T>, file: SkillFile): T {
  const { data, error } = schema.safeParse(untrustedJson(file));
  const [issue] = error?.issues ?? [];
  return issue ? malformed(`${issue.path.join(".") || file.path} does not fit (${issue.message})`) : (data as T);
}

export const payloadOf = <T>({ payload }: Envelope, schema: z.ZodType<T>): T =>
  parseUntrusted(schema, memoryFile("the payload", payload));

/** Loading zod for these few keys would add a tenth to the time of a short `publish`. */
function isStoredEnvelope(value: unknown): value is StoredEnvelope {
  const { payloadType, payload, signatures } = isObject(value) ? value : ({} as JsonObject);
  if (payloadType !== PAYLOAD_TYPE || typeof payload !== "string" || !Array.isArray(signatures)) return false;
  const isSignature = (each: unknown): boolean => isObject(each) && isTextList([each.sig, each.keyid ?? ""]);
  return signatures.length <= MOST_SIGNATURES && signatures.every(isSignature);
}

/** Throws nothing but a SkillError, whatever the bytes. */
export function parseEnvelope(file: SkillFile): Envelope {
  const stored = untrustedJson(file);
  if (!isStoredEnvelope(stored))
    return malformed(`it is no DSSE envelope of type ${PAYLOAD_TYPE}, with at most ${MOST_SIGNATURES} signatures`);
  // DSSE names no algorithm, but some writers add one.
  for (const { alg, algorithm = alg } of [stored, ...stored.signatures]) {
    if (algorithm !== undefined && !(typeof algorithm === "string" && /^(ed25519|eddsa)$/i.test(algorithm)))
      unknownAlgorithm(JSON.stringify(algorithm).slice(0, 60));
  }
  const signatures = stored.signatures.map(({ keyid, sig }) => ({
    keyId: keyid || undefined,
    bytes: fromBase64(sig) ?? malformed("a signature is not base64"),
  }));
  const { length } = signatures[0]?.bytes ?? fail("signature-missing", `${file.path} holds no signature.`);
  if (signatures.every(({ bytes }) => bytes.length !== SIGNATURE_BYTES))
    (length > SIGNATURE_BYTES ? unknownAlgorithm : malformed)(`it has ${length} bytes, where Ed25519 has 64`);
  const payload = fromBase64(stored.payload) ?? malformed("its payload is not base64");
  return { payload, message: pae(PAYLOAD_TYPE, payload), signatures };
}

export const claimedBy = ({ signatures }: Signed): string[] =>
  signatures.map(({ keyId = "an unnamed key" }) => keyId.slice(0, 100));

/** Why none of the keys made any of the signatures, as far as their hints tell. */
export function distrust(signed: Signed, keys: readonly PublicKey[]): Diagnostic {
  const claimed = keys.find(({ id }) => signed.signatures.some(({ keyId }) => keyId === id));
  if (claimed) {
    const message = `The signature names the key ${claimed.label ?? claimed.id}, but does not hold: it or what it signs was altered.`;
    return diagnostic("signature-invalid", message);
  }
  return diagnostic("untrusted-signer", "None of the given keys made the signature.", {
    expected: keys.map(({ id }) => id).join(", ") || undefined,
    actual: claimedBy(signed).join(", "),
    hint: "Get the publisher's public key from the publisher, and not from the skill.",
  });
}
