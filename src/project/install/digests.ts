// The digests of the lock file. Most files of a source are in each of its outputs too, and are hashed once for all.

import { sha256 } from "#sha256";
import { type Content, digestWith, MemoryContent, type SkillFile } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import { LIMITS } from "../../model/limits.ts";

type Hashing = "exact" | "any-line-ends";

/** An unsigned folder of the project's own is checked out with each machine's line ends, so they do not count. */
const hashingFor = ({ origin }: SkillSource): Hashing =>
  origin?.isForeign || origin?.signer ? "exact" : "any-line-ends";

const known = { exact: new WeakMap<Content, string>(), "any-line-ends": new WeakMap<Content, string>() };

export const digestFor = (source: SkillSource, files: readonly SkillFile[]): string =>
  digestBy(hashingFor(source), files);

export const digestBy = (hashing: Hashing, files: readonly SkillFile[]): string =>
  digestWith(files, (content) => known[hashing].get(content) ?? hash(hashing, content, held(content)));

/** The files in memory, for a caller that reads them all. Their digest then needs no second reading. */
export const readAndHashed = (source: SkillSource, files: readonly SkillFile[]): SkillFile[] =>
  files.map((file) => {
    const bytes = held(file.content);
    if (!bytes) return file;
    hash(hashingFor(source), file.content, bytes);
    return { ...file, content: new MemoryContent(bytes) };
  });

function held(content: Content): Buffer | undefined {
  if (content.size > LIMITS.manifestBytes) return undefined;
  const bytes = content.bytes();
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function hash(hashing: Hashing, content: Content, bytes: Buffer | undefined): string {
  const found = sha256(bytes ? [hashing === "exact" ? bytes : withUnixLineEnds(bytes)] : content.chunks());
  known[hashing].set(content, found);
  return found;
}

function withUnixLineEnds(bytes: Buffer): Buffer {
  const isText = bytes.includes("\r\n") && !bytes.includes(0);
  return isText ? Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1") : bytes;
}
