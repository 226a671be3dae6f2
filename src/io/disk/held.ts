// For work that passes over a skill's files several times: each is read once.

import { isAscii } from "node:buffer";
import { type Content, decodeUtf8, type SkillFile } from "../../model/files.ts";
import { DiskContent } from "./content.ts";

/** Files past this sum stay on disk, so that memory does not grow with a skill's size. */
const MOST_BYTES = 4 * 2 ** 20;

export function heldInMemory<T extends SkillFile>(files: readonly T[]): T[] {
  let room = MOST_BYTES;
  return files.map((file) => {
    const { content } = file;
    if (!(content instanceof DiskContent) || content.size > room) return file;
    room -= content.size;
    return { ...file, content: new HeldContent(content) };
  });
}

class HeldContent implements Content {
  readonly #bytes: Buffer;
  #latin1: string | undefined;

  constructor(content: DiskContent) {
    const chunks = Array.from(content.chunks(), (chunk) => Buffer.from(chunk));
    this.#bytes = chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
  }
  get size(): number {
    return this.#bytes.length;
  }
  bytes(): Uint8Array {
    return this.#bytes;
  }
  chunks(): Iterable<Uint8Array> {
    return [this.#bytes];
  }
  ascii(): [string] {
    this.#latin1 ??= this.#bytes.toString("latin1");
    return [this.#latin1];
  }
  text(): string {
    return isAscii(this.#bytes) ? this.ascii()[0] : decodeUtf8(this.#bytes);
  }
}
