import { createHash } from "node:crypto";
import { chmodSync, closeSync, mkdirSync, mkdtempSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type SkillFile, WORKSPACE_PREFIX } from "../../model/files.ts";
import { folderOf } from "../../model/paths.ts";
import { DiskContent } from "../disk/content.ts";
import { follow } from "../disk/paths.ts";

/** Creates a file, and gives its SHA-256. The bytes pass through once, and are never decoded. */
export function createFile(path: string, { content, executable }: SkillFile): string {
  const hash = createHash("sha256");
  const readers = content instanceof DiskContent && content.isPrivate ? 0o700 : 0o777;
  const descriptor = openSync(path, "wx", (executable ? 0o777 : 0o666) & readers);
  try {
    for (const chunk of content.chunks()) {
      hash.update(chunk);
      writeFileSync(descriptor, chunk);
    }
  } finally {
    closeSync(descriptor);
  }
  return hash.digest("hex");
}

/** Creates a folder with these files, and gives the SHA-256 of each. */
export function createFolder(folder: string, files: readonly SkillFile[]): [path: string, digest: string][] {
  const made = new Set([""]);
  mkdirSync(folder);
  return files.map((file) => {
    const parent = folderOf(file.path);
    if (!made.has(parent)) mkdirSync(`${folder}/${parent}`, { recursive: true });
    made.add(parent);
    return [file.path, createFile(`${folder}/${file.path}`, file)];
  });
}

const RENAME_PATIENCE_MS = 10_000;

/** On Windows a rename fails for as long as a scanner, an editor or a watcher holds the file or the folder. */
export function rename(from: string, to: string): void {
  for (let waited = 0, pause = 1; ; waited += pause, pause = Math.min(2 * pause, 200)) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      const isHeld = ["EPERM", "EACCES", "EBUSY"].includes((error as NodeJS.ErrnoException).code ?? "");
      // A folder that is in the way gives the same error, and will stay.
      if (process.platform !== "win32" || !isHeld || waited > RENAME_PATIENCE_MS || follow(to)?.stats.isDirectory())
        throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
}

/** Writes one file whole or not at all, in place of any file or link that is there. */
export function putFile(path: string, data: string | Uint8Array, options: { mode?: number; flush?: true } = {}): void {
  mkdirSync(dirname(path), { recursive: true });
  const workspace = mkdtempSync(join(dirname(path), `${WORKSPACE_PREFIX}${process.pid}-`));
  try {
    const staged = join(workspace, "next");
    writeFileSync(staged, data, options);
    // The umask narrows the mode that a new file is given.
    if (options.mode !== undefined) chmodSync(staged, options.mode);
    rename(staged, path);
  } finally {
    rmSync(workspace, { recursive: true, force: true });
  }
}

/** The same for a file of the user's: a link to it stays a link, and its mode stays. */
export function replaceFile(path: string, data: string | Uint8Array): void {
  const { realPath = path, stats } = follow(path) ?? {};
  putFile(realPath, data, { mode: stats?.mode });
}
