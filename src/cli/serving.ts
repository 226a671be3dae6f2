// What `serve` and `mcp` share: their options, their log and their end.

import { type Command, InvalidArgumentError } from "commander";
import type { CallOptions } from "../io/http/options.ts";
import { type Diagnostic, type Report, UsageError } from "../model/diagnostics.ts";
import { positiveNumber, repeatable, withOptions } from "./options.ts";
import { type RenderOptions, renderDiagnostics } from "./render.ts";
import { colorsFor, printLines } from "./terminal.ts";

export const ROOTS_HELP =
  "folders, files, archives, or addresses such as owner/repo and npm:… (default: the folders that `list` searches)";

export async function rootsOf(named: string[]): Promise<string[]> {
  if (named.length > 0) return named;
  const { usualRoots } = await import("../registry/roots.ts");
  const found = usualRoots().map(({ path }) => path);
  if (found.length > 0) return found;
  throw new UsageError(
    "No runtime has a folder of skills here or in your home.",
    "Name a folder, a file or an address.",
  );
}

/** The keys are those of `CatalogueOptions`. */
export const withCatalogueOptions = (command: Command): Command =>
  withOptions(command, "reading", "api", "fetching", "allowUnenforced")
    .option("--no-watch", "do not reload skills when their files change")
    .optionsGroup("Calling APIs:")
    .option("--call-apis", "offer an API's operations as tools that send the request")
    .option(
      "--allow-origin <origin>",
      "where a fetched API may get its credential or reach a private address (repeatable)",
      repeatable,
    )
    .option("--api-url <skill=url>", "call this skill's API there instead (repeatable)", namedUrls)
    .option("--call-timeout <seconds>", "how long a call may take (default: 30)", positiveNumber)
    .option("--max-reply-bytes <number>", "where a reply is cut (default: 262144)", positiveNumber);

function namedUrls(text: string, earlier?: Record<string, string>): Record<string, string> {
  const [, name, url] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (name && url) return { ...earlier, [name]: url };
  throw new InvalidArgumentError("Expected a skill's name and a URL, as in shop=http://localhost:8080.");
}

export type CallFlags = CallOptions & { allowOrigin?: string[]; apiUrl?: Record<string, string> };

export function callOptionsOf({ callApis, allowOrigin, apiUrl, callTimeout, maxReplyBytes }: CallFlags): CallOptions {
  if (!callApis && (allowOrigin || apiUrl || callTimeout || maxReplyBytes))
    throw new UsageError("--allow-origin, --api-url, --call-timeout and --max-reply-bytes need --call-apis.");
  return { callApis, allowOrigins: allowOrigin, apiUrls: apiUrl, callTimeout, maxReplyBytes };
}

export interface Log {
  report: Report;
  /** Gives what was reported while the server started. From now on, diagnostics go to standard error. */
  started(): Diagnostic[];
}

/** What comes close together is printed together, so that a long list is summed up by cause. */
export function serverLog({ verbose }: RenderOptions): Log {
  const held: Diagnostic[] = [];
  let hasStarted = false;
  const flush = (): void =>
    printLines(renderDiagnostics(held.splice(0), colorsFor(process.stderr), { verbose }), process.stderr);
  return {
    report(found) {
      if (held.push(found) === 1 && hasStarted) setImmediate(flush);
    },
    started() {
      hasStarted = true;
      return held.splice(0);
    },
  };
}

/** A second signal ends the process at once. */
export function closeOnSignal(close: () => Promise<void>): void {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  const stop = (): void => {
    for (const signal of signals) process.off(signal, stop);
    void close().then(() => process.exit());
  };
  for (const signal of signals) process.on(signal, stop);
}
