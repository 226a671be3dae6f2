// One skill against its signature. A verified skill can then read only the verified bytes.

import { createHash } from "node:crypto";
import { sha256 } from "#sha256";
import { fail, unlessFaulty } from "../model/diagnostics.ts";
import { type Content, decodeUtf8, SIGNATURE_FILE, signaturePathOf } from "../model/files.ts";
import type { SkillSource } from "../model/format.ts";
import { confine, joinPath } from "../model/paths.ts";
import { type Entry, isSignature, type ListedSource, sourceLimitedTo } from "../signing/entries.ts";
import type { PublicKey } from "../signing/keys.ts";
import { signedOutside } from "../signing/needs.ts";
import { statementIn } from "../signing/read-statement.ts";
import type { Subject } from "../signing/statement.ts";
import {
  checkFiles,
  type SignatureClaim,
  signaturesAmong,
  type Verification,
  type VerifyFilesOptions,
  verificationOf,
} from "../signing/verify.ts";
import { entriesOf } from "./disk/listing.ts";

export interface SourceVerification extends Verification {
  /** Present if `ok`. Reading a file that has changed since throws a SkillError. */
  source?: SkillSource;
}

interface How {
  threshold?: number;
  /** Verifies a neighbour that has no signature of its own. */
  asCommand?(neighbour: SkillSource, keys: readonly PublicKey[]): SkillSource | undefined;
}

/** Windows keeps no executable bit on disk. */
export const ON_DISK: VerifyFilesOptions = { ignoreExecutable: process.platform === "win32" };

/** A fault comes back as a diagnostic. `neighbours` must have been signed with a lone file. */
export function verifySource(
  source: SkillSource,
  keys: readonly PublicKey[],
  { neighbours = [], ...how }: How & { neighbours?: Entry[] } = {},
): SourceVerification {
  const { location, folderName } = source;
  const options = { ...optionsFor(source), threshold: how.threshold };
  return verificationOf(folderName === undefined ? joinPath(location, source.manifest.path) : location, () => {
    const entries = folderName === undefined ? entriesOfLoneFile(source, neighbours) : entriesOf(source);
    const findings = checkFiles(entries, keys, options);
    if (findings.diagnostics?.length) return findings;
    const signed = findings.statement?.predicate.needs ?? [];
    const needs = pinnedAmong(findings.needs ?? [], signed, location);
    const own = pinnedAmong(entries, findings.subjects ?? [], location);
    return { ...findings, source: limitedTo(source, own, needs, keys, how) };
  });
}

/** Who a skill's signatures say made them. It needs no key, and proves nothing. */
export function signaturesOf(source: SkillSource): SignatureClaim[] {
  const entries = unlessFaulty(() =>
    source.folderName === undefined ? entriesOfLoneFile(source, []) : entriesOf(source),
  );
  return signaturesAmong(entries ?? [], optionsFor(source));
}

const optionsFor = ({ location, manifest, format, outside }: SkillSource): VerifyFilesOptions => ({
  ...ON_DISK,
  location,
  manifest: { name: manifest.path, format },
  outside,
});

/** The same skill, able to read only its signed entries, the signed files around it, and its signed neighbours. */
export function limitedTo(
  source: SkillSource,
  entries: readonly Entry[],
  around: readonly Entry[],
  keys: readonly PublicKey[],
  how: How,
): ListedSource {
  const limited = sourceLimitedTo(source, entries, around);
  const others = new Map<string, SkillSource | undefined>();
  const verified = (other: SkillSource): SkillSource | undefined => {
    const file = joinPath(other.location, other.manifest.path);
    if (!others.has(file)) others.set(file, verifiedNeighbour(other, keys, how));
    return others.get(file);
  };
  return { ...limited, signedNeeds: around, outside: signedOutside(limited, around, verified) };
}

/** The skills of a set refer to each other, and each is verified once. What it gives checks each reading again. */
const verifiedOnes = new WeakMap<
  SkillSource,
  { keys: readonly PublicKey[]; threshold?: number; source: SkillSource }
>();

function verifiedNeighbour(other: SkillSource, keys: readonly PublicKey[], how: How): SkillSource | undefined {
  const known = verifiedOnes.get(other);
  if (known?.keys === keys && known.threshold === how.threshold) return known.source;
  const source = how.asCommand?.(other, keys) ?? verifySource(other, keys, how).source;
  if (source) verifiedOnes.set(other, { keys, threshold: how.threshold, source });
  return source;
}

export function pinnedAmong(entries: readonly Entry[], signed: readonly Subject[], location: string): Entry[] {
  const subjects = new Map(signed.map((subject) => [subject.name, subject]));
  return entries.flatMap((entry): Entry | [] => {
    const subject = subjects.get(entry.path);
    if (!subject) return isSignature(entry) ? entry : [];
    const content = pinnedTo(subject.digest.sha256, entry.content, joinPath(location, entry.path));
    return { ...entry, executable: subject.annotations.executable, content };
  });
}

/** A lone file and the neighbours that were signed with it, as if they were a folder. */
function entriesOfLoneFile(source: SkillSource, neighbours: Entry[]): Entry[] {
  const signature = source.file(signaturePathOf(source));
  const signed = signature ? statementIn(signature).subject.map(({ name }) => name) : [];
  const paths = new Set([...signed, ...neighbours.map(({ path }) => path)]);
  paths.delete(source.manifest.path);
  const files = [source.manifest, ...[...paths].flatMap((path) => (confine(path) === path && source.file(path)) || [])];
  return signature ? [...files, { ...signature, path: SIGNATURE_FILE }] : files;
}

/** Checks each reading again, since a file can change between verifying and compiling. Nothing is held in memory. */
function pinnedTo(digest: string | undefined, content: Content, file: string): Content {
  const check = (found: string): void => {
    if (found !== digest) fail("file-changed", `${file} was changed after it was verified.`, { file });
  };
  const bytes = (): Uint8Array => {
    const read = content.bytes();
    check(sha256([read]));
    return read;
  };
  function* chunks(): Iterable<Uint8Array> {
    const hash = createHash("sha256");
    for (const chunk of content.chunks()) {
      hash.update(chunk);
      yield chunk;
    }
    check(hash.digest("hex"));
  }
  return { size: content.size, bytes, chunks, text: () => decodeUtf8(bytes()) };
}
