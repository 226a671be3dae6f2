import { crc32 } from "node:zlib";
import { Gunzip } from "fflate/browser";
import { Parser } from "tar/parse";
import type { ReadEntry } from "tar/read-entry";
import { fail, SkillError } from "../../model/diagnostics.ts";
import { memoryFile } from "../../model/files.ts";
import { formatSize, LIMITS } from "../../model/limits.ts";
import { confine } from "../../model/paths.ts";
import { type Entry, linkEntry } from "../../signing/entries.ts";
import { damaged, type EntryGuard, unsafe } from "./guard.ts";

/** Deflate expands at most about a thousandfold, so one slice gives at most 4 MB before the next check. */
const SLICE = 4096;
const MOST_INFLATED = LIMITS.skillBytes + LIMITS.skillFiles * 4096;

export function readTgz(tgz: Buffer, guard: EntryGuard): Entry[] {
  const entries = new Map<string, Entry>();
  const parser = new Parser({ strict: true, zstd: false, onReadEntry: (entry) => take(entry, guard, entries) });
  let hasEnded = false;
  parser.on("eof", () => {
    hasEnded = true;
  });
  parser.on("ignoredEntry", ({ path }: ReadEntry) => unsafe(path, "is no file, folder or link"));
  let inflated = 0;
  let crc = 0;
  const gunzip = new Gunzip((chunk) => {
    if (inflated === 0 && isGzip(chunk)) damaged("gzipped twice");
    inflated += chunk.length;
    if (inflated > MOST_INFLATED)
      fail("limit-exceeded", `The archive unpacks to more than the limit of ${formatSize(LIMITS.skillBytes)}.`);
    if (chunk.length > 0) crc = crc32(chunk, crc);
    if (!hasEnded && chunk.length > 0) parser.write(Buffer.from(chunk));
  });
  try {
    for (let at = 0; at < tgz.length; at += SLICE) gunzip.push(tgz.subarray(at, at + SLICE), at + SLICE >= tgz.length);
  } catch (error) {
    if (error instanceof SkillError) throw error;
    // fflate takes the zeros that bsdtar pads its output with for a second member.
    if (!hasEnded) damaged(`truncated or corrupt: ${(error as Error).message}`);
  }
  const isWhole = hasEnded && endsWithTrailer(tgz, crc, inflated);
  return isWhole ? [...entries.values()] : damaged("truncated or corrupt: it ends early, or fails its checksum");
}

/** fflate checks neither the checksum nor the length that end a gzip stream. */
function endsWithTrailer(tgz: Buffer, crc: number, length: number): boolean {
  const trailer = Buffer.alloc(8);
  trailer.writeUInt32LE(crc);
  trailer.writeUInt32LE(length, 4);
  const at = tgz.lastIndexOf(trailer);
  return at !== -1 && tgz.subarray(at + trailer.length).every((byte) => byte === 0);
}

export const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

function take(entry: ReadEntry, guard: EntryGuard, entries: Map<string, Entry>): void {
  const { type, path: name, size, linkpath = "", mode = 0 } = entry;
  if (type === "Directory") guard.folder(name);
  else if (type === "SymbolicLink") {
    const path = guard.file(name, linkpath.length, true);
    entries.set(path, linkEntry(path, linkpath));
  } else if (type === "Link") {
    const earlier = entries.get(confine(linkpath) ?? "") ?? unsafe(name, "is a hard link that leaves the archive");
    const path = guard.file(name, earlier.content.size);
    entries.set(path, { ...earlier, path });
  } else if (type === "File" || type === "OldFile") {
    const path = guard.file(name, size);
    const bytes = new Uint8Array(size);
    let filled = 0;
    entry.on("data", (chunk) => {
      bytes.set(chunk, filled);
      filled += chunk.length;
    });
    entries.set(path, memoryFile(path, bytes, (mode & 0o100) !== 0));
  } else unsafe(name, "is no file, folder or link");
  entry.resume();
}
