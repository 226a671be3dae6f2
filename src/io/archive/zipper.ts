// Compressing is a third of publishing, so a long run leaves it to a second thread. The bytes are the same.

import type { Worker } from "node:worker_threads";
import { startThread } from "../threads.ts";
import { type Packed, writeZip } from "./write-zip.ts";
import threadScript from "./zip-thread.generated.json" with { type: "json" };

/** A run with fewer archives would not win back the thread's start. */
const ARCHIVES_BEFORE_THREAD = 16;

export class Zipper {
  #made = 0;
  #thread: Worker | undefined;
  readonly #waiting: { files: Packed[]; resolve(zip: Uint8Array): void }[] = [];

  async zip(files: Packed[]): Promise<Uint8Array> {
    if (++this.#made === ARCHIVES_BEFORE_THREAD) this.#thread = this.#start();
    if (!this.#thread) return writeZip(files);
    // A view would take the whole of its buffer along, so bytes are copied.
    const copies = files.map(([path, mode, bytes]) => [path, mode, new Uint8Array(bytes)] as const);
    this.#thread.postMessage(
      copies,
      copies.map(([, , { buffer }]) => buffer),
    );
    return new Promise((resolve) => this.#waiting.push({ files, resolve }));
  }

  close(): void {
    void this.#thread?.terminate();
  }

  #start(): Worker {
    return startThread(threadScript)
      .on("message", (zip: Uint8Array) => this.#waiting.shift()?.resolve(zip))
      .on("error", () => {
        this.#thread = undefined;
        for (const { files, resolve } of this.#waiting.splice(0)) resolve(writeZip(files));
      });
  }
}
