import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";

const idle = [];

function startHost() {
  const host = fork(new URL("host.mjs", import.meta.url), { execArgv: [], stdio: ["ignore", "pipe", "pipe", "ipc"] });
  for (const stream of [host.stdout, host.stderr]) stream.setEncoding("utf8");
  return host;
}

/** Gives `{ status, stdout, stderr }`, as a process of its own would. A run that calls `process.exit` ends its host. */
export async function runInHost({ program, args, cwd, env }) {
  const host = idle.pop() ?? startHost();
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
      stream.on("data", add).on("end", end);
    });
  host.send({ program, args, cwd, env, endMark });
  const [[stdout, stated], [stderr]] = await Promise.all([outputOf(host.stdout), outputOf(host.stderr)]);
  if (stated !== undefined) idle.push(host);
  else if (host.exitCode === null && host.signalCode === null) await once(host, "exit");
  return { status: stated === undefined ? host.exitCode : Number(stated), stdout, stderr };
}
