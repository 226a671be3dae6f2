// What the answering thread and a working one say to each other.

import type { MessagePort } from "node:worker_threads";
import type { Parcel } from "./parcel.ts";

export interface ThreadData {
  /** The results of calls come here, and `signal` is raised for each. */
  results: MessagePort;
  signal: Int32Array;
  isCommandLine: boolean;
}

/** Both threads have each resource of a skill, so a message only names it. */
export type Resource = { is: "resource"; skill: number; path: string };

/** What stays with the answering thread, or is read anew by the working one. An `id` holds until the next `skills`. */
export type Lent =
  { is: "function"; id: number } | { is: "content"; id: number; size: number } | { is: "skill"; id: number } | Resource;

export interface Order {
  job: string;
  args: Parcel<Lent>;
  /** A `Recipe` for each skill among the arguments. Absent if they are those of the last order. */
  skills?: Parcel<Lent>;
}

export type Reply = { call: number; args: unknown[] } | { outcome: Parcel<Resource> };

/** Stands for a function among a call's arguments. That is a `Report`, and all was reported at the first reading. */
export const CALLBACK = "\0callback";
