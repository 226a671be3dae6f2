// `npm run judge` lets the real clients judge panskill's output: every suite, or those that are named.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { installProgram, installTools } from "../../scripts/tools.ts";

const all = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
const suites = process.argv.length > 2 ? process.argv.slice(2) : all;

if (process.env.PANSKILL_OFFLINE) {
  for (const name of suites) await import(`./suites/${name}.ts`);
} else {
  for (const set of ["clients", "more-clients"] as const) installTools(set);
  installProgram("nodejs=24");
  if (suites.includes("requests")) for (const set of ["apis", "prism"] as const) installTools(set);
  // The clients run in a network namespace that has only a loopback, so that none can call home.
  const isolate = process.getuid?.() === 0 ? ["--net"] : ["--net", "--map-root-user"];
  const again = [
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "sh",
    process.execPath,
    ...process.execArgv,
    ...process.argv.slice(1),
  ];
  process.exitCode =
    spawnSync("unshare", [...isolate, ...again], { stdio: "inherit", env: { ...process.env, PANSKILL_OFFLINE: "1" } })
      .status ?? 1;
}
