// What this machine has seen a site take back: versions and keys. An older index is validly signed too, and must not
// undo that. It is state and no cache, since deleting the cache must be safe.

import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { sha256 } from "#sha256";
import { contentsOf, type IndexContents } from "../../signing/index-contents.ts";
import { readNote } from "../disk/cache.ts";
import { putFile } from "../output/write-file.ts";

export type Retractions = Pick<IndexContents, "withdrawn" | "keyMoves">;

export const memoryFolderOf = (index: URL): string =>
  join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "panskill", "sites", sha256([index.href]));

export function recall(index: URL): Retractions {
  const folder = memoryFolderOf(index);
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  const notes = names.flatMap((name) => readNote<Partial<Retractions>>(join(folder, name)) ?? []);
  return contentsOf({
    withdrawn: notes.flatMap(({ withdrawn = [] }) => withdrawn),
    keyMoves: notes.flatMap(({ keyMoves = [] }) => keyMoves),
  });
}

/** Adds what `known` lacks, in a file of its own, so that runs side by side lose nothing of each other's. */
export function remember(index: URL, seen: Retractions, known: Retractions): void {
  const told = new Set(known.withdrawn.map((each) => JSON.stringify(each)));
  const withdrawn = seen.withdrawn.filter((each) => !told.has(JSON.stringify(each)));
  // A stolen key could vouch for a second successor.
  const keyMoves = seen.keyMoves.filter(({ from }) => !known.keyMoves.some((move) => move.from === from));
  if (withdrawn.length + keyMoves.length === 0) return;
  const note = JSON.stringify({ index: index.href, withdrawn, keyMoves }, null, 2);
  putFile(join(memoryFolderOf(index), `${sha256([note]).slice(0, 16)}.json`), note);
}
