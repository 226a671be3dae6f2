// What this machine has seen a site take back: versions and keys. An older index is validly signed too, and must not
// undo that. It is state and no cache, since deleting the cache must be safe.

import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { sha256 } from "#sha256";
import { contentsOf, type IndexContents } from "../../signing/index-contents.ts";
import type { Withdrawal } from "../../signing/index-schema.ts";
import { idsUpTo } from "../../signing/key-moves.ts";
import type { PublicKey } from "../../signing/keys.ts";
import { readNote } from "../disk/cache.ts";
import { putFile } from "../output/write-file.ts";

export type Retractions = Pick<IndexContents, "withdrawn" | "keyMoves">;

export const memoryFolder = (): string =>
  join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "panskill", "sites");

/** `about` is the address of an index, or the id of a key. */
export function recall(about: string): Retractions {
  const folder = join(memoryFolder(), sha256([about]));
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  const notes = names.flatMap((name) => readNote<Partial<Retractions>>(join(folder, name)) ?? []);
  return contentsOf({
    withdrawn: notes.flatMap(({ withdrawn = [] }) => withdrawn),
    keyMoves: notes.flatMap(({ keyMoves = [] }) => keyMoves),
  });
}

/** Only their digests count elsewhere: another site of the same key may give that name and version to other files. */
export const withdrawnBy = (keys: readonly PublicKey[]): Withdrawal[] => keys.flatMap(({ id }) => recall(id).withdrawn);

/** One site has many addresses, so its withdrawals are also noted under its key, and under those that it had before. */
export function remember(index: URL, { withdrawn, keyMoves, signer }: Retractions & { signer?: PublicKey }): void {
  note(index.href, { withdrawn, keyMoves });
  for (const id of signer && withdrawn.length > 0 ? idsUpTo(signer, keyMoves) : [])
    note(id, { withdrawn, keyMoves: [] });
}

/** Adds what is new in a file of its own, so that runs side by side lose nothing of each other's. */
function note(about: string, seen: Retractions): void {
  const known = recall(about);
  const told = new Set(known.withdrawn.map((each) => JSON.stringify(each)));
  const withdrawn = seen.withdrawn.filter((each) => !told.has(JSON.stringify(each)));
  // A stolen key could vouch for a second successor.
  const keyMoves = seen.keyMoves.filter(({ from }) => !known.keyMoves.some((move) => move.from === from));
  if (withdrawn.length + keyMoves.length === 0) return;
  const text = JSON.stringify({ about, withdrawn, keyMoves }, null, 2);
  putFile(join(memoryFolder(), sha256([about]), `${sha256([text]).slice(0, 16)}.json`), text);
}
