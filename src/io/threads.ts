import type { Worker, WorkerOptions } from "node:worker_threads";

/** Loaded only on need, to keep it out of a short run's start. */
export const workerThreads = () => process.getBuiltinModule("node:worker_threads");

/**
 * A thread starts from text, which is still there when a program bundles panskill.
 * The program's own flags, such as --input-type, are not for that text.
 */
export const startThread = (script: string, options?: WorkerOptions): Worker =>
  new (workerThreads().Worker)(script, { ...options, eval: true, execArgv: [] });
