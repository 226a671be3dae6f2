import { type Command, InvalidArgumentError, Option } from "commander";
import { listOf, plural } from "../../model/diagnostics.ts";
import { sameJson } from "../../model/json.ts";
import type { Catalogue } from "../../serve/catalogue.ts";
import type { ServeOptions } from "../../serve/listen.ts";
import { DEFAULT_PORT } from "../../serve/options.ts";
import { type DisplayOptions, finish } from "../finish.ts";
import { repeatable, withDisplayOptions, withExamples } from "../options.ts";
import {
  type CallFlags,
  callOptionsOf,
  closeOnSignal,
  ROOTS_HELP,
  rootsOf,
  serverLog,
  withCatalogueOptions,
} from "../serving.ts";
import { printable, printLines, table } from "../terminal.ts";

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError("Expected a number from 0 to 65535.");
}

export function define(command: Command): void {
  command
    .argument("[root...]", ROOTS_HELP)
    .option("-p, --port <number>", "the port; 0 takes a free one", portNumber, DEFAULT_PORT)
    // These keys only mark signatures on the page. Those of --verify-key do that too.
    .addOption(new Option("--key <file>").argParser(repeatable).hideHelp())
    .optionsGroup("Beyond this machine, which needs --token or --public:")
    .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
    .option("--public-url <url>", "where clients reach the server; it goes into the documents")
    .option("--allow-host <name>", "another name that the Host header may hold", repeatable)
    .addOption(new Option("--token <token>", "the bearer token that requests must bring").env("PANSKILL_TOKEN"))
    .option("--public", "let anyone in, without a token");
  withDisplayOptions(withCatalogueOptions(command));
  withExamples(
    command,
    "serve",
    "serve .claude/skills",
    "serve skills --run-modules --port 8080",
    'serve apis --call-apis --token "$TOKEN"',
    'serve skills --public-url https://skills.example.com --token "$TOKEN"',
  ).action(run);
}

type Flags = Omit<ServeOptions, "roots"> & DisplayOptions & CallFlags & { key?: string[]; allowHost?: string[] };

async function run(named: string[], flags: Flags): Promise<void> {
  const { listen } = await import("../../serve/listen.ts");
  const roots = await rootsOf(named);
  const log = serverLog(flags);
  const options = {
    ...flags,
    ...callOptionsOf(flags),
    roots,
    keys: flags.key,
    allowedHosts: flags.allowHost,
    onDiagnostic: log.report,
  };
  const [{ url, close }, catalogue] = await listen(options, true);
  closeOnSignal(close);

  const skills = catalogue.snapshot.skills.map(({ name }) => ({ name }));
  const base = flags.publicUrl?.replace(/\/$/, "") ?? url;
  const outcome = { ok: true, url, skills, diagnostics: log.started() };
  finish(outcome, flags, (colors) => [
    `Serving ${plural(skills.length, "skill")} at ${colors.bold(printable(url))}`,
    ...table([
      ...(named.length > 0 ? [] : [["  From", roots.join(", ")]]),
      ["  Page", `${base}/`],
      ["  MCP", `${base}/mcp`],
      ["  OpenAPI", `${base}/openapi.json`],
      ["  GPT action", `${base}/gpt-action/openapi.json`],
    ]),
    colors.dim(`${flags.token ? "Requests need the bearer token. " : ""}Press Ctrl-C to stop.`),
  ]);
  logReloads(catalogue);
}

/** Only a change to the IR is told. The log itself may be a file of a skill, and must not feed on its own lines. */
function logReloads(catalogue: Catalogue): void {
  let before = catalogue.snapshot;
  catalogue.onChange((now) => {
    const loaded = now.skills.filter(({ name, skill }) => !sameJson(skill, before.byName.get(name)?.skill));
    const removed = before.skills.filter(({ name }) => !now.byName.has(name));
    const lines = Object.entries({ Loaded: loaded, Removed: removed })
      .filter(([, skills]) => skills.length > 0)
      .map(([verb, skills]) => printable(`${verb} ${listOf(skills.map(({ name }) => name))}.`));
    printLines(lines, process.stderr);
    before = now;
  });
}
