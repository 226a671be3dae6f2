import { isAscii } from "node:buffer";
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { type Content, decodeUtf8 } from "../../model/files.ts";

const CHUNK_BYTES = 256 * 1024;
/** A large file becomes text in short pieces. Long ones are collected late, and memory would grow with the file. */
const PIECE_BYTES = 16 * 1024;
/** One buffer serves each reader in turn. A second reader at the same time makes its own. */
let spare: Buffer | undefined;

/** A skill's files are searched for secrets and then for references, so the last small ones are remembered. */
let recent = new Map<DiskContent, string>();
const MOST_RECENT = 32;

/** A file on disk. It keeps nothing in memory. */
export class DiskContent implements Content {
  readonly path: string;
  readonly size: number;

  /** Only its owner may read it, and so it stays in a copy. */
  readonly isPrivate: boolean;

  constructor(path: string, size: number, isPrivate = false) {
    this.isPrivate = isPrivate;
    this.path = path;
    this.size = size;
  }

  bytes(): Uint8Array {
    return readFileSync(this.path);
  }

  text(): string {
    if (this.size < CHUNK_BYTES) {
      for (const chunk of this.chunks()) {
        if (chunk.length !== this.size) break;
        // Node copies Latin-1 several times as fast as it decodes UTF-8.
        return this.#remember(isAscii(chunk) ? chunk.toString("latin1") : decodeUtf8(chunk));
      }
    }
    return decodeUtf8(this.bytes());
  }

  *ascii(): Iterable<string> {
    const known = recent.get(this);
    if (known !== undefined) return yield known;
    for (const chunk of this.chunks()) {
      if (chunk.length === this.size) yield this.#remember(chunk.toString("latin1"));
      else for (let at = 0; at < chunk.length; at += PIECE_BYTES) yield chunk.toString("latin1", at, at + PIECE_BYTES);
    }
  }

  #remember(text: string): string {
    // A cleared map would keep each later text from being collected young.
    if (recent.size === MOST_RECENT) recent = new Map();
    recent.set(this, text);
    return text;
  }

  *chunks(): Iterable<Buffer> {
    const descriptor = openSync(this.path, "r");
    const buffer = spare ?? Buffer.allocUnsafeSlow(CHUNK_BYTES);
    spare = undefined;
    try {
      for (let total = 0; ; ) {
        const length = readSync(descriptor, buffer, 0, CHUNK_BYTES, null);
        total += length;
        if (length > 0) yield buffer.subarray(0, length);
        // A short read that reaches the known size is the end, which saves a system call on each small file.
        if (length === 0 || (length < CHUNK_BYTES && total === this.size)) return;
      }
    } finally {
      spare = buffer;
      closeSync(descriptor);
    }
  }
}
