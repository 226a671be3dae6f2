// The same files give the same bytes: order, times, modes and owners are fixed.
import { gzipSync } from "fflate/browser";
import { Header } from "tar/header";
import { Pax } from "tar/pax";
import type { SkillFile } from "../../model/files.ts";
import { packedOf } from "./packed.ts";
import { type Packed, writeZip } from "./write-zip.ts";

export type ArchiveKind = "zip" | "tgz";

/** claude.ai also saves a zip as `.skill`. */
export const archiveKindOf = (name: string): ArchiveKind | undefined =>
  /\.(zip|skill)$/i.test(name) ? "zip" : /\.(tgz|tar\.gz)$/i.test(name) ? "tgz" : undefined;

/** `wrapper` is a folder to put all in. Throws a SkillError for what unpacking would refuse. */
export function makeArchive(files: readonly SkillFile[], kind: ArchiveKind, wrapper = ""): Uint8Array {
  const packed = packedOf(files, wrapper);
  return kind === "zip" ? writeZip(packed) : gzipSync(tarOf(packed), { mtime: 0 });
}

const BLOCK = 512;

function tarOf(files: readonly Packed[]): Uint8Array {
  const mtime = new Date(Date.UTC(2020, 0, 1, 12));
  const parts = files.flatMap(([path, mode, bytes]) => {
    const header = new Header({ path, mode, uid: 0, gid: 0, size: bytes.length, mtime, type: "File" });
    const block = Buffer.alloc(BLOCK);
    const longName = header.encode(block) ? [new Pax({ path }).encode()] : [];
    return [...longName, block, bytes, Buffer.alloc(-bytes.length & (BLOCK - 1))];
  });
  return Buffer.concat([...parts, Buffer.alloc(2 * BLOCK)]);
}
