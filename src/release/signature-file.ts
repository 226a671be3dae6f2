// Puts a signature beside what it covers, where others may have signed before.

import { join } from "node:path";
import { VERBATIM } from "../io/disk/git.ts";
import { diskFolder } from "../io/disk/local.ts";
import { stampOf, swapFile } from "../io/output/swap-file.ts";
import { diagnostic, fail, listOf, type Report, unlessFaulty } from "../model/diagnostics.ts";
import { sameJson } from "../model/json.ts";
import { canonicalJson } from "../model/text/canonical.ts";
import { type Envelope, parseEnvelope, signStatement } from "../signing/envelope.ts";
import { type Signer, signerId } from "../signing/keys.ts";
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

interface Place {
  location: string;
  path: string;
  kind?: string;
  /** Whether an earlier statement's needed files will do, where they are not the same. */
  isMetBy?(earlier: Statement): boolean;
}

/** Gives the ids of its signers. */
export async function putSignature(
  place: Place,
  statement: Statement,
  signer: Signer,
  report: Report,
): Promise<string[]> {
  const { location, path, kind = "skill" } = place;
  const file = join(location, path);
  const stamp = stampOf(file);
  const stored = stamp === undefined ? undefined : diskFolder(location || ".").file(path);
  const earlier = stored && unlessFaulty(() => parseEnvelope(stored));
  const shared = earlier && (await statementToShare(earlier, statement, place));
  const signature = await signStatement(path, shared ?? statement, signer, shared && earlier.signatures);
  const text = signature.content.text();
  const isThere = shared && !stored?.linksTo && stored?.content.text() === text;
  // Where another signer was here meanwhile, this one signs what that one left.
  if (!isThere && !(await swapFile(file, stamp, text))) return putSignature(place, statement, signer, report);

  const id = signerId(signer);
  const others = earlier?.signatures.flatMap(({ keyId }) => (keyId && keyId !== id ? keyId : [])) ?? [];
  if (shared) return parseEnvelope(signature).signatures.flatMap(({ keyId }) => keyId ?? []);
  if (others.length > 0) {
    const message = `The ${kind} has changed since ${listOf(others)} signed it, so only the new signature remains.`;
    report(diagnostic("signature-replaced", message, { file: location, skill: statement.predicate.name }));
  }
  return id ? [id] : [];
}

export function refuseAltered(altered: readonly string[], file: string, kind = "skill"): void {
  if (altered.length === 0) return;
  const message = `Git changes the line ends or other bytes of ${listOf(altered, 50)}, so a clone would not verify.`;
  const hint = `Put \`${VERBATIM}\` in a .gitattributes in the ${kind}'s folder, and run \`git add --renormalize\` on it.`;
  fail("line-ends-differ", message, { file, hint });
}

/** A second signer signs the first one's statement, if it is about the same files and all of it is understood. */
async function statementToShare(
  envelope: Envelope,
  statement: Statement,
  { isMetBy }: Place,
): Promise<Statement | undefined> {
  const { parseStatement } = await import("../signing/read-statement.ts");
  const earlier = unlessFaulty(() => parseStatement(envelope));
  const covered = ({ subject, predicate: { name, listings = [] } }: Statement) => [name, subject, listings];
  if (!earlier || !sameJson(covered(earlier), covered(statement))) return undefined;
  const hasNeeds = sameJson(earlier.predicate.needs ?? [], statement.predicate.needs ?? []) || isMetBy?.(earlier);
  return hasNeeds && Buffer.from(canonicalJson(earlier)).equals(envelope.payload) ? earlier : undefined;
}
