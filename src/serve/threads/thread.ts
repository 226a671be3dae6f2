// A working thread. It reads a skill as the server did, from the same source, and keeps it for the next job.

import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { type Content, decodeUtf8 } from "../../model/files.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { own } from "../../model/json.ts";
import { nameFlags } from "../../model/wording.ts";
import * as jobs from "../jobs.ts";
import { type Recipe, readAgain } from "../reading.ts";
import { CALLBACK, type Lent, type Order, type Reply, type Resource, type ThreadData } from "./messages.ts";
import { isContent, type Outcome, type Parcel, pack, resultOf, unpack } from "./parcel.ts";
import { contentAmong, resourceAmong } from "./resources.ts";

const { results, signal, isCommandLine } = workerData as ThreadData;
const port = parentPort as MessagePort;
const send = (reply: Reply): void => port.postMessage(reply);

let reading: Promise<LoadedSkill[]> = Promise.resolve([]);
let skills: LoadedSkill[] = [];

/** The compiler is synchronous, so this thread stands still until the other has answered. */
function call(id: number, args: unknown[] = []): unknown {
  Atomics.store(signal, 0, 0);
  send({ call: id, args: args.map((each) => (typeof each === "function" ? CALLBACK : each)) });
  while (Atomics.load(signal, 0) === 0) Atomics.wait(signal, 0, 0);
  return resultOf(opened(receiveMessageOnPort(results)?.message) as Outcome);
}

const opened = (parcel: Parcel<Lent>): unknown =>
  unpack(parcel, (note) => {
    if (note.is === "skill") return skills[note.id];
    if (note.is === "resource") return contentAmong(skills, note);
    if (note.is === "function") return (...args: unknown[]) => call(note.id, args);
    const bytes = () => call(note.id) as Uint8Array;
    return { size: note.size, bytes, chunks: () => [bytes()], text: () => decodeUtf8(bytes()) } satisfies Content;
  });

const packed = (outcome: Outcome): Parcel<Resource> =>
  pack<Resource>(outcome, (value) =>
    isContent(value) ? (resourceAmong(skills, value) ?? { is: "memory", data: value.bytes() }) : undefined,
  );

if (isCommandLine) nameFlags();
port.on("message", async (order: Order) => {
  try {
    if (order.skills) reading = Promise.all((opened(order.skills) as Recipe[]).map(readAgain));
    skills = await reading;
    const job = own(jobs, order.job) as (...args: unknown[]) => unknown;
    send({ outcome: packed({ result: await job(...(opened(order.args) as unknown[])) }) });
  } catch (error) {
    send({ outcome: packed({ error }) });
  }
});
