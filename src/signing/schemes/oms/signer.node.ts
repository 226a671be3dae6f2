// Who made a bundle's signature: a key that the user gave, or a certificate under a root that the user gave.

import { createPublicKey, type KeyObject, verify, X509Certificate } from "node:crypto";
import { sha256 } from "#sha256";
import { type Diagnostic, diagnostic, fail } from "../../../model/diagnostics.ts";
import { malformed } from "../../envelope.ts";
import { type Identity, isCertificate, type PublicKey, publicKeyPem } from "../../keys.ts";
import type { Bundle } from "./bundle.ts";
import { faultOf, nameOf, pathsToRoots } from "./chain.node.ts";

/** The signature's hash follows the curve. */
const HASHES: Record<string, string> = { prime256v1: "sha256", secp384r1: "sha384", secp521r1: "sha512" };

const hashOf = (key: KeyObject): string | undefined => HASHES[key.asymmetricKeyDetails?.namedCurve ?? ""];

const holds = ({ message, signature }: Bundle, key?: KeyObject): boolean =>
  key !== undefined && verify(hashOf(key), message, key, signature);

/** A catalogue's skills share one chain, and reading a certificate takes longer than hashing a skill. */
const recent = new Map<string, X509Certificate>();
const MOST_RECENT = 256;

function certificateOf(der: Uint8Array): X509Certificate | undefined {
  const id = sha256([der]);
  try {
    const certificate = recent.get(id) ?? new X509Certificate(der);
    if (recent.size === MOST_RECENT) recent.clear();
    recent.set(id, certificate);
    // A key that cannot be read throws only when it is asked for.
    return certificate.publicKey && certificate;
  } catch {
    return undefined;
  }
}

const chainOf = ({ certificates }: Bundle): X509Certificate[] =>
  certificates.map((der) => certificateOf(der) ?? malformed("a certificate in it is damaged"));

const keyObjects = new WeakMap<Uint8Array, KeyObject | undefined>();

function keyObjectOf({ bytes }: PublicKey): KeyObject | undefined {
  try {
    if (!keyObjects.has(bytes)) keyObjects.set(bytes, createPublicKey(publicKeyPem(bytes)));
  } catch {
    keyObjects.set(bytes, undefined);
  }
  return keyObjects.get(bytes);
}

/** Throws a SkillError unless it is a certificate, or a key on one of the three curves. */
export function checkTrustedKey(key: PublicKey): void {
  const object = keyObjectOf(key);
  if (isCertificate(key.bytes) ? certificateOf(key.bytes) : object && hashOf(object)) return;
  const what = isCertificate(key.bytes)
    ? "certificate is damaged"
    : "key is damaged, or is not on P-256, P-384 or P-521";
  fail("invalid-key", `This ${what}.`, { file: key.label });
}

/** Who signed, by the bundle's own word. */
export function claimedIn(bundle: Bundle): string {
  const [signer, ...above] = chainOf(bundle);
  const top = above.at(-1);
  if (!signer) return bundle.hint ? `the ECDSA key ${bundle.hint.slice(0, 100)}` : "an unnamed ECDSA key";
  const issuer = top ? `${nameOf(top.subject)} (sha256:${sha256([top.raw])})` : nameOf(signer.issuer);
  return `${nameOf(signer.subject) || signer.subjectAltName?.slice(0, 200)}, under ${issuer}`;
}

/** The key or the root that vouches for the bundle, or why none does. */
export function signerOf(bundle: Bundle, keys: readonly PublicKey[]): Identity[] | Diagnostic {
  const [signer] = chainOf(bundle);
  if (bundle.isKeyless) {
    const message = "The signature is keyless, and panskill does not ask Sigstore's log.";
    return untrusted(bundle, keys, message, "Check it with `model_signing verify sigstore`.");
  }
  if (signer && !hashOf(signer.publicKey))
    fail("unknown-algorithm", "The signer's certificate has no key on P-256, P-384 or P-521.");

  const plain = keys.filter(({ bytes }) => !isCertificate(bytes));
  const named = plain.find((key) =>
    signer ? keyObjectOf(key)?.equals(signer.publicKey) : sha256([publicKeyPem(key.bytes)]) === bundle.hint,
  );
  if (signer && !named) return signerUnderRoot(bundle, signer, keys);
  // Early bundles name no key.
  const unnamed = /^[0-9a-f]{64}$/.test(bundle.hint ?? "") ? [] : plain;
  const key = (named ? [named] : unnamed).find((each) => holds(bundle, keyObjectOf(each)));
  if (key) return [{ id: key.id, label: key.label }];
  if (named) return altered(named.label ?? named.id);
  const hint = "Get the publisher's public key from the publisher, and not from the skill.";
  return untrusted(bundle, keys, "None of the given keys made the signature.", hint);
}

function signerUnderRoot(bundle: Bundle, signer: X509Certificate, keys: readonly PublicKey[]): Identity[] | Diagnostic {
  const roots = new Map(
    keys.flatMap((each) => {
      const certificate = isCertificate(each.bytes) ? certificateOf(each.bytes) : undefined;
      return certificate ? [[certificate, each] as const] : [];
    }),
  );
  const paths = pathsToRoots(signer, chainOf(bundle).slice(1), [...roots.keys()]);
  const faults = paths.map((path) => faultOf(path, Date.now()));
  if (paths.length === 0) {
    const hint = "Get the publisher's root certificate from the publisher, and not from the skill.";
    return untrusted(bundle, keys, "The signer's certificate leads to none of the given root certificates.", hint);
  }
  if (!holds(bundle, signer.publicKey)) return altered(nameOf(signer.subject));
  const top = paths[faults.indexOf(undefined)]?.at(-1);
  const root = top && roots.get(top);
  if (!root) return untrusted(bundle, keys, faults[0] as string, "Have its publisher sign it again.");
  return [{ id: root.id, label: root.label, certificate: nameOf(signer.subject) }];
}

const untrusted = (bundle: Bundle, keys: readonly PublicKey[], message: string, hint: string): Diagnostic =>
  diagnostic("untrusted-signer", message, {
    expected: keys.map(({ id }) => id).join(", "),
    actual: claimedIn(bundle),
    hint,
  });

const altered = (signer: string): Diagnostic =>
  diagnostic("signature-invalid", `The signature names ${signer}, but does not hold: it or what it signs was altered.`);
