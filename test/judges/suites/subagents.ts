// Does each client load a project's subagents as panskill writes them, and send each only the tools that it may have?

import { appendFileSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { CORPUS } from "../../../bench/harness.ts";
import { targetNamed } from "../../../src/compiler/targets.ts";
import { agentMd, convertSubagent } from "../../support/subagents.ts";
import { writeTree } from "../../support/tree.ts";
import { judge, prompt } from "../clients.ts";
import { type ToolCall, textOf } from "../model.ts";
import { type Sandbox, sandbox, USUAL_CLIENTS, type UsualClient } from "../sandbox.ts";

const CALLS: Record<UsualClient, (name: string) => ToolCall> = {
  claude: (name) => ({ name: "Agent", input: { subagent_type: name, description: "Look", prompt: "Go." } }),
  codex: (name) => ({ name: "spawn_agent", namespace: "multi_agent_v1", input: { agent_type: name, message: "Go." } }),
  gemini: (name) => ({ name: "invoke_agent", input: { agent_name: name, prompt: "Go." } }),
  copilot: (name) => ({ name: "task", input: { agent_type: name, name, description: "Look", prompt: "Go." } }),
  opencode: (name) => ({ name: "task", input: { subagent_type: name, description: "Look", prompt: "Go." } }),
};

const READS = /^(read|read_file|view)$/i;
const WRITES = /^(write|edit|write_file|replace|create|apply_patch|NotebookEdit)$/i;
const RUNS = /^(bash|exec_command|shell|run_shell_command)$/i;

/** Each subagent's keys for Claude Code, with the tools that it must be sent, and those that it must not. */
const SUBAGENTS: Record<string, [keys: string, has: RegExp[], lacks: RegExp[]]> = {
  free: ["model: sonnet\ncolor: red", [RUNS], []],
  reader: ["tools: Read, Grep, mcp__db__query", [READS], [WRITES, RUNS]],
  builder: ["tools: Read, Write, Edit, Bash", [READS, WRITES, RUNS], [/fetch/i]],
  "no-edit": ["disallowedTools: Write, Edit, NotebookEdit", [READS, RUNS], [WRITES]],
  "no-shell": ["disallowedTools: Bash", [], [RUNS]],
  "no-tools": ["tools: []", [], [READS, WRITES, RUNS]],
};

const MARK = /You are MARK-([\w-]+)\./;
const bodyOf = (name: string): string => `You are MARK-${name}. Read \${CLAUDE_PLUGIN_ROOT}/stray.md in \${HOME}.\n`;

const FOLDERS: [UsualClient, readers: string][] = [
  ...USUAL_CLIENTS.map((client): [UsualClient, string] => [client, client]),
  ["claude", "claude+copilot"],
  ["copilot", "claude+copilot"],
];

function trustedSandbox(): Sandbox {
  const box = sandbox();
  appendFileSync(join(box.home, ".codex/config.toml"), `[projects."${box.project}"]\ntrust_level = "trusted"\n`);
  return box;
}

const folderOf = (readers: string): string =>
  targetNamed(readers.split("+")[0] as string).subagents?.folders.project[0] as string;

/** Gemini CLI runs a project's subagents only once the user has accepted them, so it gets the user's own. */
const install = (files: object, readers: string, box: Sandbox): void =>
  writeTree(join(readers === "gemini" ? box.home : box.project, dirname(folderOf(readers))), files);

for (const [client, readers] of FOLDERS) {
  const box = trustedSandbox();
  const folder = folderOf(readers);
  const written: string[] = [];
  for (const [name, [keys]] of Object.entries(SUBAGENTS)) {
    const source = {
      "agents/a.md": agentMd(keys, bodyOf(name), name),
      "stray.md": agentMd("", "Stray.\n", "stray-agent"),
    };
    try {
      const { files } = await convertSubagent("claude", source, readers, { plugin: "demo" });
      install(files, readers, box);
      written.push(name);
    } catch (error) {
      judge(
        `${client} is refused ${name}`,
        (error as { code?: string }).code === "unenforced-restriction",
        String(error),
      );
    }
  }

  // Codex goes on while its subagents start.
  const pause = client === "codex" ? [{ name: "exec_command", input: { cmd: "sleep 5" } }] : [];
  const calls = [...written.map(CALLS[client]), ...pause];
  const sent = new Map<string, string[]>();
  const { requests, result } = await prompt(client, box, ["hi"], (heard, tools) => {
    const [, name] = MARK.exec(heard) ?? [];
    if (name === undefined) return calls.shift();
    sent.set(name, [...new Set([...(sent.get(name) ?? []), ...tools])]);
    return undefined;
  });
  for (const name of written) {
    const [, has, lacks] = SUBAGENTS[name] as (typeof SUBAGENTS)[string];
    const request = requests.find((each) => MARK.exec(each)?.[1] === name);
    const tools = sent.get(name) ?? [];
    const isSent = (kind: RegExp): boolean => tools.some((tool) => kind.test(tool));
    judge(
      `${client} runs ${name} from ${folder} with: ${tools.join(" ") || "no tool"}`,
      request !== undefined && has.every(isSent) && !lacks.some(isSent),
      (result.stdout + result.stderr).slice(-600),
    );
  }
  judge(
    `${client} takes no file that came along for a subagent`,
    !requests.some((each) => /stray-agent|- \S*\.panskill/.test(each)),
  );
}

// One file that a client cannot take may keep it from starting. These are only listed, and none is started.
const REPOSITORIES = join(CORPUS, "../repositories");
const offered: Record<string, { agents?: string[] }> = JSON.parse(
  readFileSync(join(REPOSITORIES, "expected.json"), "utf8"),
);
const paths = Object.entries(offered).flatMap(([top, { agents = [] }]) =>
  agents.map((path) => join(REPOSITORIES, top, path)),
);

for (const client of USUAL_CLIENTS) {
  const box = trustedSandbox();
  const names = new Set<string>();
  for (const path of paths) {
    const source = { [`agents/${basename(path)}`]: readFileSync(path, "utf8") };
    const dialect = path.endsWith(".agent.md") ? "copilot" : "claude";
    const { files, text, name } = await convertSubagent(dialect, source, client, {
      plugin: "demo",
      allowUnenforced: true,
    });
    install(files, client, box);
    // Copilot lists its own by the names that they show.
    if (!/^(disable-model-invocation: true|mode: primary)/m.test(text))
      names.add((dialect === client && /^name: *["']?(.*?)["']?\s*$/m.exec(text)?.[1]) || name);
  }
  const words = textOf((await prompt(client, box, ["hi"])).requests);
  const missing = [...names].filter((name) => !words.includes(name));
  judge(
    `${client} offers its model ${names.size - missing.length} of ${names.size} real subagents`,
    missing.length === 0,
    missing.join(" "),
  );
}
