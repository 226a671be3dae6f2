// A chain of certificates (RFC 5280), from a signer to a root that the user gave. Revocation is not checked.

import type { X509Certificate } from "node:crypto";
import { extensionsOf, itemsOf } from "../../der.ts";

const BASIC_CONSTRAINTS = "551d13";
const KEY_USAGE = "551d0f";
/** Those two, the extended key usage, and other names and policies, on which nothing here depends. */
const UNDERSTOOD = [BASIC_CONSTRAINTS, KEY_USAGE, "551d25", "551d11", "551d20"];
const NAME_CONSTRAINTS = "551d1e";
/** The extended usages "code signing" and "any". */
const FOR_SIGNING = ["1.3.6.1.5.5.7.3.3", "2.5.29.37.0"];
const INTEGER = 0x02;

/** The common name of a subject or issuer, or else all of it. Node gives nothing for an empty one. */
export const nameOf = (name = ""): string =>
  (/^CN=(.*)$/m.exec(name)?.[1] ?? name.replaceAll("\n", ", ")).slice(0, 200);

/** A catalogue's skills share one chain, so each link is checked once. */
const issuers = new WeakMap<X509Certificate, WeakSet<X509Certificate>>();

function isIssuedBy(certificate: X509Certificate, issuer: X509Certificate): boolean {
  if (issuers.get(certificate)?.has(issuer)) return true;
  const isIssued = certificate.checkIssued(issuer) && certificate.verify(issuer.publicKey);
  if (isIssued) issuers.set(certificate, (issuers.get(certificate) ?? new WeakSet()).add(issuer));
  return isIssued;
}

/**
 * Each has the signer first, and one of `roots` last. A root that the bundle carries proves nothing.
 * There may be several, since a renewed root keeps its name and its key.
 */
export function pathsToRoots(
  signer: X509Certificate,
  carried: readonly X509Certificate[],
  roots: readonly X509Certificate[],
): X509Certificate[][] {
  const issuer = carried.find((each) => isIssuedBy(signer, each));
  const others = carried.filter((each) => each !== issuer);
  const above = [
    ...roots.flatMap((root) => (isIssuedBy(signer, root) ? [[root]] : [])),
    ...(issuer ? pathsToRoots(issuer, others, roots) : []),
  ];
  const same = roots.flatMap((root) => (root.raw.equals(signer.raw) ? [[root]] : []));
  return [...same, ...above.map((path) => [signer, ...path])];
}

/** Why such a path does not vouch for its signer at this time, if it does not. */
export function faultOf(path: readonly X509Certificate[], now: number): string | undefined {
  for (const [depth, certificate] of path.entries()) {
    const fault = faultOfDates(certificate, now) ?? faultOfUse(certificate, depth);
    if (fault) return `The certificate "${nameOf(certificate.subject)}" ${fault}.`;
  }
  return undefined;
}

function faultOfDates({ validFrom, validTo }: X509Certificate, now: number): string | undefined {
  const [from, to] = [new Date(validFrom), new Date(validTo)];
  if (now >= from.getTime() && now <= to.getTime()) return undefined;
  const dayOf = (date: Date): string => date.toJSON()?.slice(0, 10);
  return now < from.getTime() ? `is not valid before ${dayOf(from)}` : `expired on ${dayOf(to)}`;
}

/** Node shows neither the plain key usage nor the path length, so they are read from the DER. */
function faultOfUse(certificate: X509Certificate, depth: number): string | undefined {
  const extensions = extensionsOf(certificate.raw);
  const itemIn = (id: string) => itemsOf(extensions.get(id)?.value)[0]?.content;
  for (const [id, { isCritical }] of extensions)
    if (id === NAME_CONSTRAINTS || (isCritical && !UNDERSTOOD.includes(id)))
      return "has a constraint that panskill does not check";
  if (depth === 0) {
    // A server's certificate has digitalSignature too, so an extended usage decides where there is one.
    const extended = certificate.keyUsage?.some((usage) => FOR_SIGNING.includes(usage));
    // After the count of unused bits, the first bit is digitalSignature.
    return (extended ?? (itemIn(KEY_USAGE)?.[1] ?? 0) >= 0x80) ? undefined : "is not for signing";
  }
  if (!certificate.ca) return "may not issue certificates";
  const longest = itemsOf(itemIn(BASIC_CONSTRAINTS)).find(({ tag }) => tag === INTEGER)?.content;
  const allowed = longest?.reduce((value, byte) => value * 256 + byte, 0) ?? Infinity;
  return depth - 1 > allowed ? "may not issue certificates to so many authorities below it" : undefined;
}
