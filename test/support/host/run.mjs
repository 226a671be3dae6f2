import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";

/** Only a server's host has a standard input. */
const idle = { ignore: [], pipe: [] };

function startHost(stdin) {
  // Each run leaves all its modules behind, and with more room they die young.
  const execArgv = ["--min-semi-space-size=32", "--max-semi-space-size=32"];
  const host = fork(new URL("host.mjs", import.meta.url), { execArgv, stdio: [stdin, "pipe", "pipe", "ipc"] });
  for (const stream of [host.stdout, host.stderr]) stream.setEncoding("utf8");
  return host;
}

/** `ended` gives `{ status, stdout, stderr }`, as a process of its own would. `host` is this run's only until then. */
export function startInHost({ program, args, cwd, env, isServer = false }) {
  const stdin = isServer ? "pipe" : "ignore";
  const host = idle[stdin].pop() ?? startHost(stdin);
  const endMark = `\0${randomUUID()}`;
  const outputOf = (stream) =>
    new Promise((resolve) => {
      let text = "";
      const end = () => {
        stream.removeListener("data", add).removeListener("end", end);
        resolve(text.split(endMark));
      };
      const add = (chunk) => {
        text += chunk;
        if (text.slice(-endMark.length - 3).includes(endMark)) end();
      };
      stream.on("data", add).on("end", end).resume();
    });
  host.send({ program, args, cwd, env, endMark, isServer });
  const outputs = Promise.all([outputOf(host.stdout), outputOf(host.stderr)]);
  const ended = outputs.then(async ([[stdout, stated], [stderr]]) => {
    if (stated !== undefined) idle[stdin].push(host);
    else if (host.exitCode === null && host.signalCode === null) await once(host, "exit");
    return { status: stated === undefined ? host.exitCode : Number(stated), stdout, stderr };
  });
  return { host, ended };
}

/** A run that calls `process.exit` ends its host. */
export const runInHost = (run) => startInHost(run).ended;
