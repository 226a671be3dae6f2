// Replaces one small file that another run may be replacing too, as git does a ref: the staged file is the lock.

import { lstatSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { WORKSPACE_PREFIX } from "../../model/files.ts";

/** A living run holds the lock for three system calls. */
const ABANDONED_MS = 5000;

/** Changes whenever the file is replaced. */
export function stampOf(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.ctimeMs} ${stats.size}`;
}

/** Writes the file whole, unless it has changed since `stamp` was taken. Tells whether it did. */
export async function swapFile(path: string, stamp: string | undefined, data: Uint8Array | string): Promise<boolean> {
  const staged = join(dirname(path), `${WORKSPACE_PREFIX}next`);
  try {
    writeFileSync(staged, data, { flag: "wx" });
    if (stampOf(path) === stamp) {
      renameSync(staged, path);
      return true;
    }
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === "EEXIST") return waitFor(staged);
    // A run that locks the whole folder has cleared the staged file away.
    if (syscall === "rename" && code === "ENOENT") return false;
    rmSync(staged, { force: true });
    throw error;
  }
  rmSync(staged, { force: true });
  return false;
}

async function waitFor(staged: string): Promise<false> {
  const made = lstatSync(staged, { throwIfNoEntry: false })?.mtimeMs;
  if (made !== undefined && Math.abs(Date.now() - made) > ABANDONED_MS)
    rmSync(staged, { recursive: true, force: true });
  else await new Promise((resolve) => setTimeout(resolve, 10));
  return false;
}
