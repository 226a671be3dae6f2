// What a signature covers on disk. The search for skills skips litter and stray links, but a runtime could read them.
import { lstatSync, readdirSync, readlinkSync } from "node:fs";
import { checkDepth, sizeGuard } from "../../compiler/find/folder.ts";
import { byPath, memoryFile, SIGNATURE_FILE, signaturePathOf } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import { OMS_FILE, OMS_MODEL_FILE } from "../../model/oms.ts";
import { type Entry, type ListedSource, linkEntry } from "../../signing/entries.ts";
import { DiskContent } from "./content.ts";
import { nearestWith } from "./paths.ts";

/** Every file and link below a folder but its own `.git`, and what `skip` names. No link is followed. */
export function listFolder(folder: string, location: string, skip?: (path: string) => boolean): Entry[] {
  const entries: Entry[] = [];
  const count = sizeGuard(location);
  function walk(prefix: string, depth: number): void {
    checkDepth(depth, location);
    for (const child of readdirSync(`${folder}/${prefix}`, { withFileTypes: true })) {
      const path = prefix + child.name;
      if (path === ".git" || skip?.(path)) continue;
      if (child.isDirectory()) walk(`${path}/`, depth + 1);
      else {
        const entry = entryAt(`${folder}/${path}`, path);
        // The signature does not count, so that a skill at the limit can be signed.
        if (path !== SIGNATURE_FILE) count(entry.content.size);
        entries.push(entry);
      }
    }
  }
  walk("", 0);
  return entries.sort(byPath);
}

function entryAt(file: string, path: string): Entry {
  const stats = lstatSync(file);
  if (stats.isSymbolicLink()) return linkEntry(path, readlinkSync(file));
  if (!stats.isFile()) return { ...memoryFile(path, ""), kind: "special" };
  return { path, executable: (stats.mode & 0o100) !== 0, content: new DiskContent(file, stats.size) };
}

/** All that lies in a skill's folder, wherever that is. */
export const entriesOf = (source: ListedSource, skip?: (path: string) => boolean): readonly Entry[] =>
  source.entries ?? (source.realPath ? listFolder(source.realPath, source.location, skip) : source.files(() => {}));

/** Whether a folder on disk, or one around it, is signed. */
export const isInSignedFolder = (folder: string): boolean =>
  nearestWith(folder, SIGNATURE_FILE, OMS_FILE) !== undefined;

/** Whether a signature file covers a skill on disk: its own, or that of a skill or plugin around it. */
export const hasSignatureFile = (source: SkillSource): boolean =>
  source.file(signaturePathOf(source)) !== undefined ||
  source.file(OMS_MODEL_FILE) !== undefined ||
  isInSignedFolder(source.realPath ?? source.location);
