// Creating files costs the kernel as much as compiling costs us. So in a long run a second thread shares that work.

import type { MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { type Diagnostic, diagnostic } from "../../model/diagnostics.ts";
import { MemoryContent, type SkillFile } from "../../model/files.ts";
import { DiskContent } from "../disk/content.ts";
import { startThread, workerThreads } from "../threads.ts";
import { createFolder } from "./write-file.ts";
import threadScript from "./write-thread.generated.json" with { type: "json" };

/** A file as it crosses to the other thread: where it is on disk, or else its data. */
export type PortableFile = [
  path: string,
  executable: boolean,
  content: [path: string, size: number, isPrivate: boolean] | string | Uint8Array,
];
export type Job = [folder: string, files: PortableFile[]];
/** The digests, or what went wrong. */
export type Answer = [path: string, digest: string][] | string;

/** A thread takes some 20 ms to start, which a run with fewer folders would not win back. */
const FOLDERS_BEFORE_THREAD = 16;
/** With this many jobs waiting there, this thread does the next itself. That also bounds their memory. */
const LONGEST_QUEUE = 48;
/** Waking the other thread costs more than a job's message. */
const JOBS_IN_A_MESSAGE = 12;

interface Thread {
  worker: Worker;
  port: MessagePort;
  receive: typeof receiveMessageOnPort;
  /** The number of jobs that it has answered, or -1 until it runs. */
  answered: Int32Array;
}

export class FolderBuilder {
  #built = 0;
  #thread: Thread | undefined;
  readonly #unsent: Job[] = [];
  readonly #waiting: { digests: Map<string, string>; onFault: (fault: Diagnostic) => void }[] = [];
  #collected = 0;

  /** The folder and its digests are complete after `finish`. A fault is thrown now, or passed to `onFault` by then. */
  build(folder: string, files: readonly SkillFile[], onFault: (fault: Diagnostic) => void): Map<string, string> {
    if (++this.#built === FOLDERS_BEFORE_THREAD) this.#thread = startWriter();
    const thread = this.#thread;
    if (!thread || this.#collect(thread) < 0 || this.#waiting.length >= LONGEST_QUEUE)
      return new Map(createFolder(folder, files));
    const digests = new Map<string, string>();
    this.#waiting.push({ digests, onFault });
    if (this.#unsent.push([folder, files.map(portable)]) === JOBS_IN_A_MESSAGE)
      thread.port.postMessage(this.#unsent.splice(0));
    return digests;
  }

  finish(): void {
    const thread = this.#thread;
    if (!thread) return;
    this.#thread = undefined;
    thread.port.postMessage(this.#unsent.splice(0));
    for (let answered = this.#collect(thread); this.#waiting.length > 0; answered = this.#collect(thread))
      Atomics.wait(thread.answered, 0, answered);
    thread.port.close();
    void thread.worker.terminate();
  }

  /** Takes the answers that have come, and gives the thread's count of them. */
  #collect({ port, answered, receive }: Thread): number {
    const count = Atomics.load(answered, 0);
    while (this.#collected < count) {
      const answers: Answer[] = receive(port)?.message;
      for (const answer of answers) {
        const job = this.#waiting.shift();
        if (typeof answer === "string") job?.onFault(diagnostic("io-error", answer));
        else for (const [path, digest] of answer) job?.digests.set(path, digest);
        this.#collected++;
      }
    }
    return count;
  }
}

function startWriter(): Thread {
  const { MessageChannel, receiveMessageOnPort: receive } = workerThreads();
  const { port1: port, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4)).fill(-1);
  const worker = startThread(threadScript, {
    workerData: { port: port2, answered },
    transferList: [port2],
    stdout: true,
    stderr: true,
  });
  // A thread that fails to start never gets a job.
  worker.on("error", () => {}).unref();
  return { worker, port, receive, answered };
}

const portable = ({ path, executable, content }: SkillFile): PortableFile => [
  path,
  executable,
  // A view would take the whole of its buffer along, so bytes are copied.
  content instanceof DiskContent
    ? [content.path, content.size, content.isPrivate]
    : content instanceof MemoryContent && typeof content.data === "string"
      ? content.data
      : new Uint8Array(content.bytes()),
];
