// An archive that was published earlier, read back.

import { readSkill } from "../compiler/read.ts";
import { makeArchive } from "../io/archive/make.ts";
import { readArchive, skillsAmong } from "../io/archive/unpack.ts";
import { unlessFaulty } from "../model/diagnostics.ts";
import { SIGNATURE_FILE } from "../model/files.ts";
import type { LoadedSkill } from "../model/format.ts";
import { type Entry, isCovered, isSignature } from "../signing/entries.ts";
import { type Envelope, parseEnvelope, signStatement } from "../signing/envelope.ts";
import type { Signer } from "../signing/keys.ts";
import { parseStatement } from "../signing/read-statement.ts";
import type { Statement } from "../signing/statement.ts";
import { verifyFiles } from "../signing/verify.ts";

/** Its files match its envelope. That says nothing of who signed it. */
export interface Release {
  entries: Entry[];
  envelope: Envelope;
  statement: Statement;
}

export function releaseIn(archive: Uint8Array): Release | undefined {
  const entries = unlessFaulty(() => readArchive(archive)) ?? [];
  // With no key given, `untrusted` says that the files match the envelope.
  const signature = verifyFiles(entries, []).status === "untrusted" && entries.find(isSignature);
  const envelope = signature && parseEnvelope(signature);
  return envelope ? { entries, envelope, statement: parseStatement(envelope) } : undefined;
}

export async function skillIn({ entries, statement }: Release): Promise<LoadedSkill | undefined> {
  const [source] = skillsAmong(entries, "", () => {}, { name: statement.predicate.name });
  return source && readSkill(source, {}, () => {});
}

/** The same files and the same statement, with what a later release put in it, under another key. */
export async function resigned({ entries, envelope }: Release, signer: Signer): Promise<Uint8Array> {
  const signature = await signStatement(SIGNATURE_FILE, JSON.parse(new TextDecoder().decode(envelope.payload)), signer);
  return makeArchive([...entries.filter(isCovered), signature], "zip");
}
