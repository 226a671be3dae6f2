// A commit in the cache is two files: `listing`, which `git ls-tree` printed, and `blobs`, which `git cat-file` did.

import { closeSync, openSync, readSync } from "node:fs";
import { fail } from "../../model/diagnostics.ts";
import { type Content, decodeUtf8 } from "../../model/files.ts";
import { formatSize, LIMITS } from "../../model/limits.ts";

export const MODES = { folder: "040000", executable: "100755", link: "120000", submodule: "160000" };

export interface Listed {
  mode: string;
  id: string;
  size: number;
  path: string;
}

/** Takes what `git ls-tree -r -l -z` prints. */
export const parseListing = (listing: string): Listed[] =>
  Array.from(listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g), ([, mode = "", id = "", size, path = ""]) => ({
    mode,
    id,
    size: Number(size) || 0,
    path,
  }));

/** Each blob once, and where it starts. `git cat-file --batch=` puts a line break before and after each. */
export function blobsIn(listed: readonly Listed[]): Map<string, number> {
  const offsets = new Map<string, number>();
  let end = 0;
  for (const { mode, id, size } of listed) {
    if (mode === MODES.submodule || offsets.has(id)) continue;
    offsets.set(id, end + 1);
    end += size + 2;
  }
  return offsets;
}

/** A repository may be this many times as large as one skill. */
const SKILLS_OF_ROOM = 10;
/** What git would refuse to check out: a path that leads out, or into a `.git` under any name that Windows has for it. */
const UNSAFE_PATH = /(^|\/)(\/|$)|(^|[\\/])(\.\.?|(\.git|git~1)[. ]*(:[^/]*)?)([\\/]|$)/i;

export function checkListing(listed: readonly Listed[], url: string): void {
  const [mostFiles, mostBytes] = [LIMITS.skillFiles * SKILLS_OF_ROOM, LIMITS.skillBytes * SKILLS_OF_ROOM];
  if (listed.length > mostFiles || listed.reduce((sum, { size }) => sum + size, 0) > mostBytes)
    fail("limit-exceeded", `${url} is larger than the limit of ${mostFiles} files or ${formatSize(mostBytes)}.`);
  const unsafe = listed.find(({ path }) => path.length > LIMITS.pathLength || UNSAFE_PATH.test(path));
  if (unsafe) fail("path-escape", `${url} holds a path that git would not check out: "${unsafe.path.slice(0, 200)}".`);
}

const CHUNK_BYTES = 256 * 1024;
const WINDOW_BYTES = 64 * 1024;

/** Blobs lie in the order of their paths, so one reading mostly holds all of a skill. */
export class BlobFile {
  readonly #path: string;
  #start = 0;
  #window: Buffer = Buffer.alloc(0);

  constructor(path: string) {
    this.#path = path;
  }

  read(offset: number, length: number): Buffer {
    if (length > WINDOW_BYTES) return this.#readAtLeast(offset, length);
    if (offset < this.#start || offset + length > this.#start + this.#window.length) {
      this.#window = this.#readAtLeast(offset, length);
      this.#start = offset;
    }
    // A copy, so that a caller who keeps or changes it holds no window.
    return Buffer.from(this.#window.subarray(offset - this.#start, offset - this.#start + length));
  }

  #readAtLeast(offset: number, length: number): Buffer {
    const buffer = Buffer.allocUnsafe(Math.max(length, WINDOW_BYTES));
    const descriptor = openSync(this.#path, "r");
    try {
      const got = readSync(descriptor, buffer, 0, buffer.length, offset);
      if (got >= length) return buffer.subarray(0, got);
    } finally {
      closeSync(descriptor);
    }
    return fail("io-error", `${this.#path} ends early.`, { hint: "The cache is safe to delete." });
  }
}

export class BlobContent implements Content {
  readonly size: number;
  readonly #file: BlobFile;
  readonly #offset: number;

  constructor(file: BlobFile, offset: number, size: number) {
    this.size = size;
    this.#file = file;
    this.#offset = offset;
  }

  bytes(): Buffer {
    return this.#file.read(this.#offset, this.size);
  }

  text(): string {
    return decodeUtf8(this.bytes());
  }

  *chunks(): Iterable<Buffer> {
    for (let at = 0; at < this.size; at += CHUNK_BYTES)
      yield this.#file.read(this.#offset + at, Math.min(CHUNK_BYTES, this.size - at));
  }

  *ascii(): Iterable<string> {
    for (const chunk of this.chunks()) yield chunk.toString("latin1");
  }
}
