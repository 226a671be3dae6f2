// The working threads. One starts when none is free, and ends when it has had no work for a while.

import { MessageChannel, Worker } from "node:worker_threads";
import { memoized } from "../../model/memo.ts";
import { byCaller } from "../../model/wording.ts";
import { quiet } from "../listings.ts";
import type { ServedSkill } from "../snapshot.ts";
import { CALLBACK, type Lent, type Order, type Reply, type Returned, type ThreadData } from "./messages.ts";
import { isContent, type Outcome, type Parcel, pack, resultOf, unpack } from "./parcel.ts";
import script from "./thread.ts?thread";

/** More than a small machine has cores, so that a short job need not wait for a long one. */
const MOST_THREADS = 4;
const IDLE_MS = 30_000;

const threads = new Set<Thread>();
const waiting: (() => void)[] = [];

const resourcesOf = memoized(
  ({ loaded }: ServedSkill) => new Map(loaded.resources.map(({ path, content }) => [path, content])),
);

class Thread {
  readonly #worker: Worker;
  readonly #results = new MessageChannel();
  readonly #signal = new Int32Array(new SharedArrayBuffer(4));
  #skills: readonly ServedSkill[] = [];
  /** What the thread may call back. */
  #lent: ((...args: unknown[]) => unknown)[] = [];
  #finish: ((outcome: Outcome) => void) | undefined;
  #idle: NodeJS.Timeout | undefined;

  constructor() {
    const { port2: results } = this.#results;
    const isCommandLine = byCaller({ command: "yes", program: "" }) !== "";
    const workerData: ThreadData = { results, signal: this.#signal, isCommandLine };
    // The program's own flags, such as --input-type, are not for this script.
    this.#worker = new Worker(script, { eval: true, execArgv: [], workerData, transferList: [results] });
    this.#worker.on("message", (reply: Reply) => this.#take(reply));
    this.#worker.on("error", (error) => {
      threads.delete(this);
      this.#finish?.({ error });
    });
    threads.add(this);
  }

  get isFree(): boolean {
    return !this.#finish;
  }

  holds(skills: readonly ServedSkill[]): boolean {
    return skills.length === this.#skills.length && skills.every((each, index) => each === this.#skills[index]);
  }

  async run(job: string, args: unknown[], skills: readonly ServedSkill[]): Promise<unknown> {
    clearTimeout(this.#idle);
    this.#worker.ref();
    try {
      const outcome = await new Promise<Outcome>((finish) => {
        this.#finish = finish;
        const recipes = this.holds(skills) ? undefined : this.#hold(skills);
        this.#worker.postMessage({ job, args: this.#pack(args), skills: recipes } satisfies Order);
      });
      return resultOf(outcome);
    } finally {
      this.#finish = undefined;
      this.#worker.unref();
      this.#idle = setTimeout(() => threads.delete(this) && this.#worker.terminate(), IDLE_MS).unref();
      waiting.shift()?.();
    }
  }

  #hold(skills: readonly ServedSkill[]): Parcel<Lent> {
    this.#skills = skills;
    this.#lent = [];
    return this.#pack(skills.map(({ recipe }) => recipe));
  }

  #pack(value: unknown): Parcel<Lent> {
    const lend = (call: (...args: unknown[]) => unknown): number => this.#lent.push(call) - 1;
    return pack<Lent>(value, (each) => {
      if (typeof each === "function") return { is: "function", id: lend(each as () => unknown) };
      if (isContent(each)) return { is: "content", id: lend(() => each.bytes()), size: each.size };
      return "recipe" in each && this.#skills.includes(each as ServedSkill)
        ? { is: "skill", id: this.#skills.indexOf(each as ServedSkill) }
        : undefined;
    });
  }

  #take(reply: Reply): void {
    const resource = ({ skill, path }: Returned) => resourcesOf(this.#skills[skill] as ServedSkill).get(path);
    if ("call" in reply) this.#answer(reply.call, reply.args);
    else this.#finish?.(unpack(reply.outcome, resource) as Outcome);
  }

  #answer(id: number, args: unknown[]): void {
    const give = (outcome: Outcome): void => this.#results.port1.postMessage(this.#pack(outcome));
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
