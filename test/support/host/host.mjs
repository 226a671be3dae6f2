// Runs the built command again and again in one process, which spares each run the start of Node and the compiling.
// Each run gets fresh modules, its own folder and environment, and ends as a process does: when nothing is left to do.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, resolve } from "node:path";
import { compileFunction } from "node:vm";

const compiled = new Map();

function load(file, modules) {
  if (modules.has(file)) return modules.get(file).exports;
  const module = { exports: {} };
  modules.set(file, module);
  const outer = createRequire(file);
  const require = (id) => (id.startsWith(".") ? load(resolve(dirname(file), id), modules) : outer(id));
  const names = ["exports", "require", "module", "__filename", "__dirname"];
  if (!compiled.has(file)) compiled.set(file, compileFunction(readFileSync(file, "utf8"), names, { filename: file }));
  compiled.get(file)(module.exports, Object.assign(require, outer), module, file, dirname(file));
  return module.exports;
}

process.on("message", ({ program, args, cwd, env, endMark, isServer }) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv = [process.execPath, program, ...args];
  const end = () => {
    const status = process.exitCode ?? 0;
    process.exitCode = undefined;
    process.chdir(env.TMPDIR ?? tmpdir());
    process.off("beforeExit", end).channel.ref();
    if (isServer) process.stdin.unpipe().removeAllListeners("end");
    for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners("error").write(endMark + status);
  };
  process.on("beforeExit", end);
  // A server calls it once it has closed, after a signal.
  if (isServer) process.exit = end;
  process.channel.unref();
  load(program, new Map());
});
process.on("disconnect", process.exit.bind(process, 0));
