// A large marketplace and a large API through the command and the library, beside starting Node and copying the input.

import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { installTools } from "../../scripts/tools.ts";
import { CORPUS, freshFolder, ms, panskill, peakMemory, printTable, race, ratio, run } from "../harness.ts";

const MARKETPLACE = join(CORPUS, "../repositories/wshobson--agents");
const API = join(installTools("apis"), "@octokit/openapi/generated/api.github.com.json");
const LIBRARY = pathToFileURL(resolve(import.meta.dirname, "../../dist/index.js"));

const convert = (source: string, target: string) => () =>
  panskill("convert", source, "--to", target, "--allow-unenforced", "-o", freshFolder());

const program = (call: string) => () => [
  process.execPath,
  "--input-type=module",
  "-e",
  `import * as panskill from "${LIBRARY}"; process.exitCode = (await panskill.${call}).ok ? 0 : 1;`,
];

/** An update is timed in a project that has the source installed. */
function jobsOn(source: string, targets: string[], cwd: string): Record<string, () => string[]> {
  run(panskill("add", source, "--to", "claude", "--allow-unenforced"), cwd);
  return {
    ...Object.fromEntries(targets.map((target) => [`\`convert --to ${target}\``, convert(source, target)])),
    "`review`": () => panskill("review", source),
    "`update --dry-run`": () => panskill("update", "--dry-run"),
    "library: `compile`": program(`compile(${JSON.stringify(source)}, { target: "claude" })`),
    "library: `review`": program(`review(${JSON.stringify(source)})`),
  };
}

const rows = [];
for (const [title, source, targets] of [
  ["91 plugins", MARKETPLACE, ["codex", "plugin"]],
  ["GitHub's API", API, ["claude", "openapi", "gpt-action"]],
] as const) {
  const cwd = freshFolder();
  const copy = () => run(["sh", "-c", '"$0" -e 0 && cp -r "$1" "$2"', process.execPath, source, freshFolder()], cwd);
  for (const [job, command] of Object.entries(jobsOn(source, [...targets], cwd))) {
    const { floor, ours } = await race({ floor: { run: copy }, ours: { run: () => run(command(), cwd) } }, 3);
    rows.push([title, job, ms(ours), ratio(ours, floor), `${Math.round(peakMemory(command(), cwd))} MB`]);
  }
}
printTable("Packages and APIs", [["source", "job", "time", "÷ floor", "peak memory"], ...rows]);
