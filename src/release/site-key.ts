// Which key a site is published with: the same as before, one that the old key vouches for, or another.

import { fail, UsageError } from "../model/diagnostics.ts";
import { MOST_KEY_MOVES, moveFrom, signMove } from "../signing/key-moves.ts";
import { isSignedBy, type Signer } from "../signing/keys.ts";
import type { Site } from "./site.ts";

export type KeyChange = "none" | "moved" | "anew";

/** Notes a move in the site. Throws a SkillError for a key that the site has left. */
export async function changeKey(site: Site, signer: Signer, old: Signer | undefined): Promise<KeyChange> {
  const { signature, keyMoves, out } = site;
  if (old && !(old.publicKey && signer.publicKey))
    throw new UsageError("A move names both public keys.", "Give each beside its command, with --key and --old-key.");
  if (signature ? await isSignedBy(signature, signer) : !old) return "none";
  if (signer.publicKey && moveFrom(signer.publicKey, keyMoves)) {
    const hint = "Publish with the site's current key. A key that was left cannot come back.";
    fail("key-retired", `${out} has moved from this key to another.`, { hint });
  }
  if (!old) return "anew";
  if (!signature || !(await isSignedBy(signature, old)))
    fail("untrusted-signer", `The old key did not sign an index in ${out}, so it cannot vouch for the new one.`);
  if (keyMoves.length >= MOST_KEY_MOVES)
    fail("limit-exceeded", `A site can move at most ${MOST_KEY_MOVES} times.`, { hint: "Publish a new site." });
  keyMoves.push(await signMove(old as Required<Signer>, signer.publicKey as Uint8Array));
  return "moved";
}
