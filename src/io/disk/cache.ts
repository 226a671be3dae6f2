// The cache: fetched trees, each named for its content, and notes of earlier runs. A tree is built aside and then
// renamed, so that it is whole even if a run is killed, or several fill the cache at once.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { sha256 } from "#sha256";
import { putFile, rename } from "../output/write-file.ts";

/** A scratch folder of this age was left by a run that was killed. */
const ABANDONED_MS = 24 * 60 * 60 * 1000;

export function cacheFolder(cacheDir?: string): string {
  const { PANSKILL_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return resolve(cacheDir || PANSKILL_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "panskill"));
}

/** Runs `work` with an empty folder inside the cache, which goes afterwards. */
export async function withScratch<T>(cache: string, work: (scratch: string) => T | Promise<T>): Promise<T> {
  const top = join(cache, "tmp");
  // The cache holds private repositories.
  mkdirSync(top, { recursive: true, mode: 0o700 });
  for (const name of readdirSync(top))
    if (Date.now() - Number.parseInt(name, 10) > ABANDONED_MS)
      rmSync(join(top, name), { recursive: true, force: true });
  const scratch = mkdtempSync(join(top, `${Date.now()}-`));
  try {
    return await work(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Moves a finished tree to its place, unless another run has put the same tree there first. */
export function moveIntoCache(tree: string, place: string): string {
  mkdirSync(dirname(place), { recursive: true });
  try {
    rename(tree, place);
  } catch (error) {
    if (!existsSync(place)) throw error;
  }
  return place;
}

/** A file of the cache, named for what it is about. */
export const noteFile = (kind: string, ...about: string[]): string =>
  join(cacheFolder(), kind, `${sha256(about)}.json`);

/** Losing a note makes no result wrong, so one that cannot be read or written is passed over. */
export function readNote<T>(file: string): T | undefined {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    return undefined;
  }
}

export function writeNote(file: string, note: unknown): void {
  try {
    putFile(file, JSON.stringify(note));
  } catch {}
}
