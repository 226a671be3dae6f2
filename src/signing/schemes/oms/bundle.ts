// The file of OpenSSF Model Signing: a Sigstore bundle around an in-toto statement.
// https://github.com/ossf/model-signing-spec/blob/main/spec/v1.0.md

import * as z from "zod";
import { fail } from "../../../model/diagnostics.ts";
import { memoryFile, type SkillFile } from "../../../model/files.ts";
import { fromBase64 } from "../../../model/text/base64.ts";
import { malformed, PAYLOAD_TYPE, pae, parseUntrusted } from "../../envelope.ts";
import { STATEMENT_TYPE } from "../../statement.ts";

const PREDICATE_TYPE = "https://model_signing/signature/v1.0";
const MOST_CERTIFICATES = 10;

export interface Bundle {
  /** The bytes that are signed. */
  message: Uint8Array;
  /** ECDSA, in DER. */
  signature: Uint8Array;
  /** In DER, the signer's first. */
  certificates: Uint8Array[];
  /** The SHA-256 of the key's PEM text. */
  hint?: string;
  /** Only Sigstore's log could tell whether its certificate was in date. */
  isKeyless: boolean;
  /** Each file's SHA-256, in no order that matters. */
  digests: Map<string, string>;
  /** Each with all that is under it. */
  ignored: string[];
}

/** Most skills have no such signature, and building a schema takes time. */
const BundleSchema = z.lazy(() => {
  const certificate = z.object({ rawBytes: z.string() });
  return z.object({
    mediaType: z.string().startsWith("application/vnd.dev.sigstore.bundle"),
    verificationMaterial: z.object({
      publicKey: z.object({ hint: z.string().optional() }).optional(),
      x509CertificateChain: z.object({ certificates: z.array(certificate).min(1).max(MOST_CERTIFICATES) }).optional(),
      certificate: certificate.optional(),
    }),
    dsseEnvelope: z.object({
      payloadType: z.literal(PAYLOAD_TYPE),
      payload: z.string(),
      signatures: z.tuple([z.object({ sig: z.string() })]),
    }),
  });
});

const StatementSchema = z.lazy(() =>
  z.object({
    _type: z.literal(STATEMENT_TYPE),
    predicateType: z.literal(PREDICATE_TYPE),
    predicate: z.object({
      resources: z.array(z.object({ name: z.string().min(1), algorithm: z.string(), digest: z.string() })).min(1),
      serialization: z.object({ method: z.string(), ignore_paths: z.array(z.string()).optional() }),
    }),
  }),
);

/** Left out of every signature, at the top only. */
const ALWAYS_IGNORED = [".git", ".gitattributes", ".github", ".gitignore"];

const decoded = (text: string, what: string): Uint8Array => fromBase64(text) ?? malformed(`${what} is not base64`);

/** Throws nothing but a SkillError, whatever the bytes. */
export function parseBundle(file: SkillFile): Bundle {
  const { verificationMaterial, dsseEnvelope } = parseUntrusted(BundleSchema, file);
  const { publicKey, x509CertificateChain, certificate } = verificationMaterial;
  const payload = decoded(dsseEnvelope.payload, "its payload");
  const { resources, serialization } = parseUntrusted(StatementSchema, memoryFile("the payload", payload)).predicate;
  const { method, ignore_paths = [] } = serialization;
  const unknown = method === "files" ? resources.find(({ algorithm }) => algorithm !== "sha256")?.algorithm : method;
  if (unknown !== undefined) {
    const message = `${file.path} takes its digests by ${JSON.stringify(unknown.slice(0, 60))}, which panskill does not check.`;
    fail("unknown-algorithm", message, { expected: "the SHA-256 of each whole file" });
  }
  const digests = new Map(resources.map(({ name, digest }) => [name, digest]));
  if (digests.size < resources.length) malformed("it lists a file twice");
  const certificates = certificate ? [certificate] : (x509CertificateChain?.certificates ?? []);
  return {
    message: pae(PAYLOAD_TYPE, payload),
    signature: decoded(dsseEnvelope.signatures[0].sig, "its signature"),
    certificates: certificates.map(({ rawBytes }) => decoded(rawBytes, "a certificate")),
    hint: publicKey?.hint,
    isKeyless: certificate !== undefined,
    digests,
    ignored: [...ALWAYS_IGNORED, ...ignore_paths],
  };
}
