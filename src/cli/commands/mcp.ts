import type { Command } from "commander";
import { plural } from "../../model/diagnostics.ts";
import type { CatalogueOptions } from "../../serve/options.ts";
import { withExamples } from "../options.ts";
import type { RenderOptions } from "../render.ts";
import {
  type CallFlags,
  callOptionsOf,
  closeOnSignal,
  ROOTS_HELP,
  rootsOf,
  serverLog,
  withCatalogueOptions,
} from "../serving.ts";
import { printable, printLines } from "../terminal.ts";

export function define(command: Command): void {
  command
    .argument("[root...]", ROOTS_HELP)
    .option("--json", "print a failure to start as one JSON object; once started, the output is the protocol's")
    .option("--verbose", "show every diagnostic of a long run");
  withExamples(
    withCatalogueOptions(command),
    "mcp ~/skills",
    "mcp skills --run-modules",
    "mcp openapi.yaml --call-apis",
  ).action(run);
}

async function run(named: string[], flags: Omit<CatalogueOptions, "roots"> & RenderOptions & CallFlags): Promise<void> {
  const { openServed } = await import("../../serve/open.ts");
  const { mcpOverStdio } = await import("../../serve/mcp/server.ts");
  const roots = await rootsOf(named);
  const log = serverLog(flags);
  const catalogue = await openServed({ ...flags, ...callOptionsOf(flags), roots, onDiagnostic: log.report });
  log.started().forEach(log.report);
  const disconnect = mcpOverStdio(catalogue);
  const close = (): Promise<void> => disconnect().then(catalogue.close);
  closeOnSignal(close);
  process.stdin.once("end", close);
  // The client has gone, though it may not have closed our input.
  process.stdout.once("error", () => void catalogue.close().then(() => process.exit()));
  const from = named.length > 0 ? "" : `, from ${printable(roots.join(", "))}`;
  printLines([`Serving ${plural(catalogue.snapshot.skills.length, "skill")} over MCP${from}.`], process.stderr);
}
