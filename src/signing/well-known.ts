// The well-known index of Agent Skills discovery 0.2.0, and panskill's signature over it.

import { sha256 } from "#sha256";
import { type Diagnostic, diagnosticsOf, fail, SkillError } from "../model/diagnostics.ts";
import { compareText, jsonFile, memoryFile, type SkillFile } from "../model/files.ts";
import { defined, isObject, unlessEmpty } from "../model/json.ts";
import { shorten } from "../model/text/shorten.ts";
import { distrust, type Envelope, malformed, parseEnvelope, signStatement, untrustedJson } from "./envelope.ts";
import { contentsOf, entriesOf, INDEX_SCHEMA, type IndexContents, LISTED_NAME } from "./index-contents.ts";
import type { Index, IndexEntry } from "./index-schema.ts";
import { type Identity, type PublicKey, type Signer, signersOf } from "./keys.ts";
import { STATEMENT_TYPE } from "./statement.ts";

export const INDEX_FOLDER = ".well-known/agent-skills";
export const INDEX_FILE = "index.json";
export const INDEX_SIGNATURE_FILE = "index.json.sig";
const INDEX_PREDICATE = "urn:panskill:index:v1";

const DESCRIPTION_LENGTH = 1024;

export const archiveDigest = (bytes: Uint8Array): string => `sha256:${sha256([bytes])}`;

/** The entry for what is served at `url`: an archive with SKILL.md at its top, or a SKILL.md. */
export function indexEntryOf(
  { name, description, version }: { name: string; description?: string; version?: string },
  url: string,
  bytes: Uint8Array,
): IndexEntry {
  if (!LISTED_NAME.test(name)) {
    const expected = "up to 64 lower-case ASCII letters and digits, joined by single hyphens";
    fail("not-publishable", `The index cannot list a skill called "${name}".`, { expected });
  }
  return defined({
    name,
    type: url.endsWith(".md") ? "skill-md" : "archive",
    description: shorten(description || name, DESCRIPTION_LENGTH, true),
    url,
    digest: archiveDigest(bytes),
    version,
  });
}

const byName = <T extends { name: string }>(entries: readonly T[]): T[] =>
  entries.toSorted((a, b) => compareText(a.name, b.name));

export const indexOf = (
  skills: readonly IndexEntry[],
  { restricted = [], withdrawn = [], keyMoves }: Partial<IndexContents> = {},
): Index =>
  defined({
    $schema: INDEX_SCHEMA,
    skills: byName(skills),
    restricted: unlessEmpty(byName(restricted)),
    withdrawn: unlessEmpty(byName(withdrawn)),
    keyMoves: unlessEmpty(keyMoves),
  });

/** `index.json` and `index.json.sig`, which repeats the lists, so that publishing can go on from it alone. */
export async function signIndex(index: Index, signer: Signer): Promise<[SkillFile, SkillFile]> {
  const file = jsonFile(INDEX_FILE, index);
  const { $schema, ...predicate } = index;
  const statement = {
    _type: STATEMENT_TYPE,
    subject: [{ name: INDEX_FILE, digest: { sha256: sha256(file.content.chunks()) } }],
    predicateType: INDEX_PREDICATE,
    predicate,
  };
  return [file, await signStatement(INDEX_SIGNATURE_FILE, statement, signer)];
}

/** What `index.json.sig` says. Nobody has vouched for it yet. */
export interface IndexSignature {
  envelope: Envelope;
  /** The SHA-256 of index.json. */
  digest: unknown;
  contents: IndexContents;
}

/** Throws nothing but a SkillError, whatever the bytes. */
export function parseIndexSignature(bytes: Uint8Array): IndexSignature {
  const envelope = parseEnvelope(memoryFile(INDEX_SIGNATURE_FILE, bytes));
  const statement = untrustedJson(memoryFile("the payload", envelope.payload));
  const { _type, predicateType, predicate, subject } = isObject(statement) ? statement : ({} as Record<string, never>);
  if (_type !== STATEMENT_TYPE || predicateType !== INDEX_PREDICATE || !isObject(predicate) || !Array.isArray(subject))
    return malformed("its payload is no statement about an index");
  return { envelope, digest: subject[0]?.digest?.sha256, contents: contentsOf(predicate) };
}

/** Those of the keys that signed this very index. Throws a SkillError if none did. */
export function signersOfIndex(
  index: Uint8Array,
  signature: IndexSignature | undefined,
  keys: readonly PublicKey[],
): Identity[] {
  if (!signature) fail("signature-missing", `The index is not signed: there is no ${INDEX_SIGNATURE_FILE}.`);
  const signers = signersOf(signature.envelope, keys);
  if (signers.length === 0) throw new SkillError(distrust(signature.envelope, keys));
  if (signature.digest !== sha256([index])) fail("file-changed", `${INDEX_FILE} was changed after signing.`);
  return signers;
}

export interface IndexVerification {
  ok: boolean;
  signers: Identity[];
  /** Empty unless `ok`. */
  skills: IndexEntry[];
  diagnostics: Diagnostic[];
}

/** `signature` is `undefined` where the host has none. A fault comes back as a diagnostic. */
export function verifyIndex(
  index: Uint8Array,
  signature: Uint8Array | undefined,
  keys: readonly PublicKey[],
  location = INDEX_FILE,
): IndexVerification {
  try {
    const signed = signature && parseIndexSignature(signature);
    const signers = signersOfIndex(index, signed, keys);
    return { ok: true, signers, skills: signed ? entriesOf(signed.contents) : [], diagnostics: [] };
  } catch (error) {
    return { ok: false, signers: [], skills: [], diagnostics: diagnosticsOf(error, location) };
  }
}
