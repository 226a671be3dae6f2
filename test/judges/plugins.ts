// Installs a plugin in the four clients that take one, as its user would, and calls their tools.
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { freshFolder, panskill, run } from "../../bench/harness.ts";
import { writeTree } from "../support/tree.ts";
import { askCodex } from "./listing.ts";
import type { ToolCall } from "./model.ts";
import { chosen, type Sandbox, start } from "./sandbox.ts";

const ALL = ["claude", "codex", "copilot", "gemini"] as const;
export type PluginClient = (typeof ALL)[number];

export const PLUGIN_CLIENTS = chosen(ALL);

export interface Bundle {
  top: string;
  skills: { name: string; source: string; copies?: { client: string; name: string }[] }[];
  parts: { kind: string; source: string; client?: string; fate: string }[];
}

export function bundleOf(...args: string[]): Bundle {
  const top = freshFolder();
  return { top, ...JSON.parse(run(panskill("convert", ...args, "--to", "plugin", "-o", top, "--json"), top).stdout) };
}

/** Gives what the client said where a step failed, and else nothing. */
export async function install(client: PluginClient, box: Sandbox, top: string, ...plugins: string[]): Promise<string> {
  const { name: marketplace } = JSON.parse(readFileSync(join(top, ".claude-plugin/marketplace.json"), "utf8"));
  const extension = (name: string) =>
    ["gemini", "plugins"].map((folder) => join(top, folder, name)).find((path) => existsSync(path)) ?? name;
  const steps =
    client === "gemini"
      ? plugins.map((name) => ["extensions", "install", extension(name), "--consent"])
      : [
          ["plugin", "marketplace", "add", top],
          ...plugins.map((name) => ["plugin", client === "codex" ? "add" : "install", `${name}@${marketplace}`]),
        ];
  for (const step of steps) {
    const { status, stdout, stderr } = await start(client, step, box);
    if (status !== 0) return `${step.join(" ")}: ${(stdout + stderr).slice(-2000)}`;
  }
  return "";
}

/** Codex runs a hook only once its user has trusted it. This records that, so it is only for a test's own hooks. */
export async function trustHooks(box: Sandbox): Promise<void> {
  const { data } = await askCodex(box, "hooks/list", { cwds: [box.project] });
  const hooks: { key: string; currentHash: string }[] = data[0].hooks;
  const value = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
  await askCodex(box, "config/batchWrite", { edits: [{ keyPath: "hooks.state", mergeStrategy: "upsert", value }] });
}

interface Tools {
  shell(command: string): ToolCall;
  write(path: string, text: string): ToolCall;
  /** Absent where a plugin holds no subagent. */
  delegate?(plugin: string, agent: string, prompt: string): ToolCall;
  ofServer(plugin: string, server: string, tool: string, input?: Record<string, unknown>): ToolCall;
}

export const patch = (path: string, text: string): ToolCall => ({
  name: "apply_patch",
  input: `*** Begin Patch\n*** Add File: ${path}\n+${text}\n*** End Patch\n`,
});

export const TOOLS: Record<PluginClient, Tools> = {
  claude: {
    shell: (command) => ({ name: "Bash", input: { command } }),
    write: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
    delegate: (plugin, agent, prompt) => ({
      name: "Agent",
      input: { subagent_type: `${plugin}:${agent}`, prompt, description: prompt, run_in_background: false },
    }),
    ofServer: (plugin, server, tool, input = {}) => ({ name: `mcp__plugin_${plugin}_${server}__${tool}`, input }),
  },
  codex: {
    shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
    write: patch,
    ofServer: (_, server, name, input = {}) => ({ name, namespace: `mcp__${server.replaceAll("-", "_")}`, input }),
  },
  copilot: {
    shell: (command) => ({ name: "bash", input: { command, description: "Run it" } }),
    write: (path, file_text) => ({ name: "create", input: { path, file_text } }),
    delegate: (plugin, name, prompt) => ({
      name: "task",
      input: { agent_type: `${plugin}:${name}`, name, prompt, description: prompt, mode: "sync" },
    }),
    ofServer: (_, server, tool, input = {}) => ({ name: `${server}-${tool}`, input }),
  },
  gemini: {
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
    delegate: (_, agent_name, prompt) => ({ name: "invoke_agent", input: { agent_name, prompt } }),
    ofServer: (_, server, tool, input = {}) => ({ name: `mcp_${server}_${tool}`, input }),
  },
};

/** A control: the plugin as it is, with the one manifest that Gemini CLI needs to install it. */
export function copyOf(source: string, name: string): string {
  const top = writeTree(freshFolder(), {
    ".claude-plugin/marketplace.json": {
      name: "copies",
      owner: { name },
      plugins: [{ name, source: `./plugins/${name}` }],
    },
    [`plugins/${name}/gemini-extension.json`]: { name, version: "1.0.0" },
  });
  cpSync(source, join(top, "plugins", name), { recursive: true });
  return top;
}

/** Prints a Markdown table with a column for each client. */
export function printTable(heading: string, rows: Map<string, string[]>): void {
  const lines = [[heading, ...PLUGIN_CLIENTS], ...[...rows].map(([row, cells]) => [row, ...cells])];
  console.log(lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n"));
}
