// Puts a signature beside what it covers, where others may have signed before.

import { join } from "node:path";
import { VERBATIM } from "../io/disk/git.ts";
import { diskFolder } from "../io/disk/local.ts";
import { putFile } from "../io/output/write-file.ts";
import { diagnostic, fail, listOf, type Report, unlessFaulty } from "../model/diagnostics.ts";
import type { SkillFile } from "../model/files.ts";
import { sameJson } from "../model/json.ts";
import { canonicalJson } from "../model/text/canonical.ts";
import { type Envelope, parseEnvelope, signStatement } from "../signing/envelope.ts";
import { type Signer, signerId } from "../signing/keys.ts";
import { parseStatement } from "../signing/read-statement.ts";
import type { Statement } from "../signing/statement.ts";

export interface SignedSkill {
  name: string;
  location: string;
  /** The files that hold the signature, from `location`. */
  signatures: string[];
  /** The files that it covers. */
  files: string[];
  /** The ids of the keys that the signatures name, this one among them. */
  signers: string[];
}

/** Gives the ids of its signers. */
export async function putSignature(
  { location, path, kind = "skill" }: { location: string; path: string; kind?: string },
  statement: Statement,
  signer: Signer,
  report: Report,
): Promise<string[]> {
  // The folder is listed again, since another signer may have been here while this one waited.
  const earlier = envelopeIn(diskFolder(location || ".").file(path));
  const shared = earlier && statementToShare(earlier, statement);
  const signature = await signStatement(path, shared ?? statement, signer, shared && earlier.signatures);
  putFile(join(location, path), signature.content.bytes());
  const dropped = shared ? [] : idsIn(earlier).filter((each) => each !== signerId(signer));
  if (dropped.length > 0) {
    const message = `The ${kind} has changed since ${listOf(dropped)} signed it, so only the new signature remains.`;
    report(diagnostic("signature-replaced", message, { file: location, skill: statement.predicate.name }));
  }
  return idsIn(envelopeIn(signature));
}

export function refuseAltered(altered: readonly string[], file: string, kind = "skill"): void {
  if (altered.length === 0) return;
  const message = `Git changes the line ends or other bytes of ${listOf(altered, 50)}, so a clone would not verify.`;
  const hint = `Put \`${VERBATIM}\` in a .gitattributes in the ${kind}'s folder, and run \`git add --renormalize\` on it.`;
  fail("line-ends-differ", message, { file, hint });
}

const envelopeIn = (file?: SkillFile): Envelope | undefined => file && unlessFaulty(() => parseEnvelope(file));

const idsIn = (envelope?: Envelope): string[] => envelope?.signatures.flatMap(({ keyId }) => keyId ?? []) ?? [];

/** A second signer signs the first one's statement, if it is about the same files and all of it is understood. */
function statementToShare(envelope: Envelope, statement: Statement): Statement | undefined {
  const earlier = unlessFaulty(() => parseStatement(envelope));
  const covered = ({ subject, predicate: { name, needs = [], listings = [] } }: Statement) => [
    name,
    subject,
    needs,
    listings,
  ];
  const isSame = earlier && sameJson(covered(earlier), covered(statement));
  return isSame && Buffer.from(canonicalJson(earlier)).equals(envelope.payload) ? earlier : undefined;
}
