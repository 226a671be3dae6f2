// `serve` and `mcp` in a process that stays up, for tests of what they answer. Each stops when its test ends.
import { PassThrough } from "node:stream";
import { Client } from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { onTestFinished } from "vitest";
import { panskillServer } from "./cli.ts";

export async function hostedServer(args, options = {}) {
  const server = await panskillServer(args, options);
  if (!server.stop) throw new Error(server.stderr);
  onTestFinished(() => server.stop());
  return server;
}

/** Gives what `use` makes of a client. The server then stops, so that the next one finds its process free. */
export async function withMcpClient(args, options, use) {
  const { stdin, stdout, stop } = await hostedServer(["mcp", ...args], options);
  const client = new Client({ name: "test", version: "1.0.0" });
  // The client's own transport would start a process. This one only frames lines, alike in both directions.
  await client.connect(new StdioServerTransport(stdout.pipe(new PassThrough()), stdin));
  try {
    return await use(client);
  } finally {
    await client.close();
    stdout.unpipe().resume();
    await stop();
  }
}
