// The working threads. One starts when none is free, and ends when it has had no work for a while.

import { MessageChannel, type Worker } from "node:worker_threads";
import { startThread } from "../../io/threads.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { byCaller } from "../../model/wording.ts";
import { quiet } from "../listings.ts";
import type { ServedSkill } from "../snapshot.ts";
import { CALLBACK, type Lent, type Order, type Reply, type ThreadData } from "./messages.ts";
import { isContent, type Outcome, type Parcel, pack, resultOf, unpack } from "./parcel.ts";
import { contentAmong, resourceAmong } from "./resources.ts";
import script from "./thread.ts?thread";

/** More than a small machine has cores, so that a short job need not wait for a long one. */
const MOST_THREADS = 4;
const IDLE_MS = 30_000;

const threads = new Set<Thread>();
const waiting: (() => void)[] = [];

class Thread {
  readonly #worker: Worker;
  readonly #results = new MessageChannel();
  readonly #signal = new Int32Array(new SharedArrayBuffer(4));
  #skills: readonly ServedSkill[] | undefined;
  #loaded: readonly LoadedSkill[] = [];
  /** What the thread may call back. */
  #lent: ((...args: unknown[]) => unknown)[] = [];
  #finish: ((outcome: Outcome) => void) | undefined;
  #idle: NodeJS.Timeout | undefined;

  constructor() {
    const { port2: results } = this.#results;
    const isCommandLine = byCaller({ command: "yes", program: "" }) !== "";
    const workerData: ThreadData = { results, signal: this.#signal, isCommandLine };
    this.#worker = startThread(script, { workerData, transferList: [results] });
    this.#worker.on("message", (reply: Reply) => this.#take(reply));
    this.#worker.on("error", (error) => this.#end(error));
    this.#worker.on("exit", () => this.#end(new Error("A working thread ended before its job did.")));
    threads.add(this);
  }

  get isFree(): boolean {
    return !this.#finish;
  }

  holds(skills: readonly ServedSkill[]): boolean {
    return skills.length === this.#skills?.length && skills.every((each, index) => each === this.#skills?.[index]);
  }

  async run(job: string, args: unknown[], skills: readonly ServedSkill[]): Promise<unknown> {
    clearTimeout(this.#idle);
    this.#worker.ref();
    try {
      const outcome = await new Promise<Outcome>((finish) => {
        this.#finish = finish;
        const recipes = this.holds(skills) ? undefined : this.#hold(skills);
        this.#worker.postMessage({ job, args: this.#packArguments(args), skills: recipes } satisfies Order);
      });
      return resultOf(outcome);
    } catch (error) {
      // It may be the reading that failed, and the next may not.
      this.#skills = undefined;
      throw error;
    } finally {
      this.#finish = undefined;
      this.#worker.unref();
      this.#idle = setTimeout(() => threads.delete(this) && this.#worker.terminate(), IDLE_MS).unref();
      waiting.shift()?.();
    }
  }

  #end(error: unknown): void {
    threads.delete(this);
    this.#finish?.({ error });
  }

  #hold(skills: readonly ServedSkill[]): Parcel<Lent> {
    this.#skills = skills;
    this.#loaded = skills.map(({ loaded }) => loaded);
    this.#lent = [];
    return this.#lend(skills.map(({ recipe }) => recipe));
  }

  #packArguments(args: unknown[]): Parcel<Lent> {
    const ids = new Map<object, number>(this.#skills?.map((served, id) => [served, id]));
    return this.#lend(args, (each) => {
      const id = ids.get(each);
      if (id !== undefined) return { is: "skill", id };
      return isContent(each) ? resourceAmong(this.#loaded, each) : undefined;
    });
  }

  /** `shared` tells what the thread has a copy of, once it has read the skills. */
  #lend(value: unknown, shared?: (value: object) => Lent | undefined): Parcel<Lent> {
    const idOf = (call: (...args: unknown[]) => unknown): number => this.#lent.push(call) - 1;
    return pack<Lent>(value, (each) => {
      const note = shared?.(each);
      if (note) return note;
      if (typeof each === "function") return { is: "function", id: idOf(each as () => unknown) };
      return isContent(each) ? { is: "content", id: idOf(() => each.bytes()), size: each.size } : undefined;
    });
  }

  #take(reply: Reply): void {
    if ("call" in reply) this.#answer(reply.call, reply.args);
    else this.#finish?.(unpack(reply.outcome, (note) => contentAmong(this.#loaded, note)) as Outcome);
  }

  #answer(id: number, args: unknown[]): void {
    const give = (outcome: Outcome): void => this.#results.port1.postMessage(this.#lend(outcome));
    try {
      give({ result: this.#lent[id]?.(...args.map((each) => (each === CALLBACK ? quiet : each))) });
    } catch (error) {
      give({ error });
    }
    Atomics.store(this.#signal, 0, 1);
    Atomics.notify(this.#signal, 0);
  }
}

/** `skills` are those among `args`. A thread that has read them already is the first choice. */
export async function runOnThread(job: string, args: unknown[], skills: readonly ServedSkill[]): Promise<unknown> {
  for (;;) {
    const free = [...threads].filter(({ isFree }) => isFree);
    const thread = free.find((each) => each.holds(skills)) ?? (threads.size < MOST_THREADS ? new Thread() : free[0]);
    if (thread) return thread.run(job, args, skills);
    await new Promise<void>((wake) => waiting.push(wake));
  }
}
