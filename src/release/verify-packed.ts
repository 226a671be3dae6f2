// Verifies an archive, or a published index with the archives that it lists.

import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { outsideIn } from "../compiler/find/find.ts";
import { entriesBelow, memoryFolder } from "../compiler/find/folder.ts";
import { readArchive } from "../io/archive/unpack.ts";
import { follow } from "../io/disk/paths.ts";
import { attempt, diagnostic, fail } from "../model/diagnostics.ts";
import { formatSize, LIMITS } from "../model/limits.ts";
import { confine, joinPath } from "../model/paths.ts";
import { resolveLinks } from "../signing/entries.ts";
import { verifyFiles } from "../signing/verify.ts";
import { archiveDigest, verifyIndex } from "../signing/well-known.ts";
import { failOnEmpty, neededBy, type Run, treeAmong } from "./tree.ts";

export async function verifyArchive(path: string, run: Run, bytes = bytesOf(path)): Promise<void> {
  const entries = readArchive(bytes, path);
  const { folders, outside: paths } = treeAmong(entries);
  const outside = new Set(paths);
  const top = memoryFolder(resolveLinks(entries, path), path);
  if (folders.length === 0) failOnEmpty(path);
  for (const folder of folders) {
    const location = folder === "" ? path : joinPath(path, folder);
    const place = top.locate(folder);
    const around = outsideIn((typeof place !== "string" && place.folder) || top);
    const verification = verifyFiles(entriesBelow(entries, folder), run.keys, { ...run, location, outside: around });
    for (const needed of neededBy(verification, folder)) outside.delete(needed);
    await run.take(location, verification);
  }
  for (const extra of outside) {
    const message = `${extra} was added to the archive outside the signed folder.`;
    run.report(diagnostic("file-added", message, { file: joinPath(path, extra) }));
  }
}

export async function verifyPublished(index: string, run: Run): Promise<void> {
  const signature = existsSync(`${index}.sig`) ? bytesOf(`${index}.sig`) : undefined;
  const { skills, diagnostics } = verifyIndex(bytesOf(index), signature, run.keys, index);
  diagnostics.forEach(run.report);
  for (const { url, digest } of skills) {
    const file = joinPath(dirname(index), confine(url) ?? "");
    await attempt(file, run.report, () => {
      if (!follow(file)?.stats.isFile()) fail("file-removed", `The index lists ${url}, which is not there.`);
      const bytes = bytesOf(file);
      if (archiveDigest(bytes) !== digest) fail("file-changed", `${url} is not what the signed index lists.`);
      return verifyArchive(file, run, bytes);
    });
  }
}

/** Stored without compression, a skill at the limit is somewhat larger than the limit. */
const LARGEST_ARCHIVE = LIMITS.skillBytes * 1.25;

function bytesOf(path: string): Uint8Array {
  if (statSync(path).size > LARGEST_ARCHIVE)
    fail("limit-exceeded", `The file holds more than the limit of ${formatSize(LIMITS.skillBytes)}.`, { file: path });
  return readFileSync(path);
}
