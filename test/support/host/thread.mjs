// Lets a test wait for a run without `await`: the test's thread sleeps while this one listens.
import { parentPort } from "node:worker_threads";
import { runInHost } from "./run.mjs";

parentPort.on("message", async ({ run, port, isDone }) => {
  port.postMessage(await runInHost(run));
  Atomics.store(isDone, 0, 1);
  Atomics.notify(isDone, 0);
});
