// An archive's bytes to files in memory. Nothing is written, so a refusal leaves nothing behind.

import { type FindOptions, findSkills } from "../../compiler/find/find.ts";
import { entriesBelow, type Folder, memoryFolder } from "../../compiler/find/folder.ts";
import type { Adopt, Offer, OfferOptions } from "../../compiler/find/offer.ts";
import { withNeighbours } from "../../compiler/find/outside.ts";
import { findOffer } from "../../compiler/find/search.ts";
import { upFrom } from "../../compiler/find/tree.ts";
import { type Diagnostic, diagnosticsOf, fail, type Report, SkillError } from "../../model/diagnostics.ts";
import { byPath, MemoryContent, type SkillFile } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import { baseName, folderOf } from "../../model/paths.ts";
import { isPointer, refusePointer } from "../../model/unfetched.ts";
import { type Entry, type ListedSource, resolveLinks } from "../../signing/entries.ts";
import { damaged, EntryGuard } from "./guard.ts";
import { isGzip, readTgz } from "./read-tgz.ts";
import { readZip } from "./read-zip.ts";

const readerOf = (buffer: Buffer) =>
  isGzip(buffer) ? readTgz : buffer.toString("latin1", 0, 2) === "PK" ? readZip : undefined;

export const isArchive = (bytes: Buffer): boolean => readerOf(bytes) !== undefined;

/** Every file and link, in path order. The kind of archive is told from its bytes. Throws a SkillError. */
export function readArchive(bytes: Uint8Array, location = ""): Entry[] {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const read = readerOf(buffer);
  if (!read && isPointer(new MemoryContent(bytes))) refusePointer(baseName(location), location);
  try {
    const entries = read?.(buffer, new EntryGuard(location)) ?? damaged("empty, or neither a zip nor a gzipped tar");
    // Every link must lead to a file of the archive.
    resolveLinks(entries, location);
    return entries.sort(byPath);
  } catch (error) {
    const [fault] = diagnosticsOf(error, location) as [Diagnostic];
    if (fault.code !== "unsignable-file") throw new SkillError(fault);
    const message = `The archive's entry ${fault.message.replace("the skill", "the archive")}`;
    return fail("archive-unsafe", message, { file: location });
  }
}

/** The same as plain files: a link becomes a copy of what it leads to. */
export const unpackArchive = (bytes: Uint8Array, location = ""): SkillFile[] =>
  resolveLinks(readArchive(bytes, location), location);

interface Place extends FindOptions {
  name: string;
  subdir?: string;
}

function startOf(entries: readonly Entry[], location: string, { name, subdir = "" }: Place): Folder {
  const start = memoryFolder(resolveLinks(entries, location), location, name).locate(subdir.replace(/\/$/, ""));
  return (typeof start !== "string" && start.folder) || fail("ref-not-found", `${location} has no folder "${subdir}".`);
}

/** Gives a skill or a package all its own entries, as verifying needs. */
function listedIn(entries: readonly Entry[], top: string): <T extends { location: string }>(found: T) => T {
  const byFolder = new Map<string, Entry[]>();
  for (const entry of entries)
    for (const folder of upFrom(folderOf(entry.path)))
      if (!byFolder.get(folder)?.push(entry)) byFolder.set(folder, [entry]);
  function listed<T extends { location: string }>(found: T): T {
    const isLoneFile = "manifest" in found && (found as Partial<SkillSource>).folderName === undefined;
    const folder = found.location.slice(top.length).replace(/^\//, "");
    return isLoneFile ? found : { ...found, entries: entriesBelow(byFolder.get(folder) ?? [], folder) };
  }
  return (found) => withNeighbours(listed(found), (neighbour) => ({ ...neighbour, source: listed(neighbour.source) }));
}

/** The skills among an archive's entries, by a plain search. */
export const skillsAmong = (
  entries: readonly Entry[],
  location: string,
  report: Report,
  place: Place,
): ListedSource[] => findSkills(startOf(entries, location, place), report, place).map(listedIn(entries, location));

/** All that an archive's entries hold. */
export function offerAmong(
  entries: readonly Entry[],
  location: string,
  options: Place & OfferOptions,
  adopt: Adopt,
): Promise<Offer> {
  const listed = listedIn(entries, location);
  return findOffer({
    ...options,
    root: startOf(entries, location, options),
    adopt: (found, at) => adopt(listed(found), at),
  });
}
