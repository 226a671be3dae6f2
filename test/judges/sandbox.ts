// A project and a home of their own, in which a real client runs without a login.
import { spawn } from "node:child_process";
import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { freshFolder, run } from "../../bench/harness.ts";
import { installProgram, installTools } from "../../scripts/tools.ts";

if (!process.env.PANSKILL_OFFLINE)
  throw new Error("Start the judges with `npm run judge`, which cuts off the network.");

const [modules, more] = [installTools("clients"), installTools("more-clients")];
const PROGRAMS = {
  claude: join(modules, `@anthropic-ai/claude-code-linux-${process.arch}/claude`),
  codex: join(modules, ".bin/codex"),
  gemini: join(modules, ".bin/gemini"),
  copilot: join(modules, `@github/copilot-linux-${process.arch}/copilot`),
  opencode: join(modules, `opencode-linux-${process.arch}/bin/opencode`),
  cline: join(more, `@cline/cli-linux-${process.arch}/bin/cline`),
  kilo: join(more, `@kilocode/cli-linux-${process.arch}/bin/kilo`),
  qwen: join(more, ".bin/qwen"),
  pi: join(more, ".bin/pi"),
  droid: join(more, `@factory/cli-linux-${process.arch}/bin/droid`),
  kimi: join(more, ".bin/kimi"),
};
export type ClientName = keyof typeof PROGRAMS;
export const ALL_CLIENTS = Object.keys(PROGRAMS) as ClientName[];

/** The mock model also knows the tools of these. */
export const USUAL_CLIENTS = ["claude", "codex", "gemini", "copilot", "opencode"] as const;
export type UsualClient = (typeof USUAL_CLIENTS)[number];

/** `PANSKILL_CLIENTS=codex,gemini` narrows a run. */
export const chosen = <Name extends ClientName>(clients: readonly Name[]): Name[] =>
  clients.filter((client) => process.env.PANSKILL_CLIENTS?.split(",").includes(client) ?? true);

// Qwen Code, Pi and Kimi need a newer Node than panskill. OpenCode's skill tool needs ripgrep, and Codex ships one.
const codexPrograms = join(modules, `@openai/codex-linux-${process.arch}/vendor`);
const PATH = [
  installProgram("nodejs=24"),
  process.env.PATH,
  ...readdirSync(codexPrograms).map((system) => join(codexPrograms, system, "codex-path")),
].join(":");

const QUIET = {
  CI: "1",
  NO_COLOR: "1",
  DO_NOT_TRACK: "1",
  DISABLE_TELEMETRY: "1",
  DISABLE_AUTOUPDATER: "1",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  COPILOT_OFFLINE: "true",
  COPILOT_AUTO_UPDATE: "false",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  KILO_DISABLE_AUTOUPDATE: "1",
  KILO_DISABLE_MODELS_FETCH: "1",
  GEMINI_CLI_TRUST_WORKSPACE: "true",
};

export interface Sandbox {
  project: string;
  home: string;
  /** What the user's shell has set. */
  env?: Record<string, string>;
  /** The name under which the mock model is asked. Codex and Copilot CLI choose their tools by it. */
  model?: string;
}

export function sandbox(): Sandbox {
  const [project, home] = [freshFolder(), freshFolder()];
  run(["git", "init", "-q"], project);
  for (const folder of [".gemini", ".codex"]) mkdirSync(join(home, folder));
  const gemini = {
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    security: { auth: { selectedType: "gemini-api-key" } },
  };
  writeFileSync(join(home, ".gemini/settings.json"), JSON.stringify(gemini));
  writeFileSync(
    join(home, ".codex/config.toml"),
    "check_for_update_on_startup = false\n[analytics]\nenabled = false\n",
  );
  return { project, home };
}

export interface Call {
  env?: Record<string, string | undefined>;
  /** Written to standard input, which stays open until `until` matches the output. */
  input?: string;
  until?: RegExp;
  /** More input, once the output lets this give some. */
  followUp?: (output: string) => string | undefined;
  /** Runs it in a terminal. This watches the screen, may type, and says when to end it. */
  atTerminal?: (screen: string, type: (keys: string) => void) => boolean;
}

export async function start(
  client: ClientName,
  args: string[],
  { project, home, env: shell }: Sandbox,
  { env, input, until, followUp, atTerminal }: Call = {},
) {
  // Some clients exit before a pipe has drained, so their output goes to files.
  const logs = freshFolder();
  const [out, err] = ["stdout", "stderr"].map((name) => openSync(join(logs, name), "w")) as [number, number];
  const read = (name: string): string => readFileSync(join(logs, name), "utf8");
  const words = [PROGRAMS[client], ...args];
  const quoted = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  const [program = "", ...rest] = atTerminal
    ? ["script", "-qec", `stty cols 160 rows 500; exec ${quoted}`, "/dev/null"]
    : words;
  const child = spawn(program, rest, {
    cwd: project,
    env: { PATH, HOME: home, ...QUIET, ...shell, ...env },
    stdio: [input || atTerminal ? "pipe" : "ignore", out, err],
    timeout: 400_000,
  });
  if (input) child.stdin?.write(input);
  let reply: string | undefined;
  const watch = setInterval(() => {
    if (followUp && !reply) {
      reply = followUp(read("stdout"));
      if (reply) child.stdin?.write(reply);
    }
    if (until?.test(read("stdout"))) child.stdin?.end();
    if (atTerminal?.(read("stdout"), (keys) => child.stdin?.write(keys))) child.kill();
  }, 200);
  const status = await new Promise((resolve, reject) => child.on("close", resolve).on("error", reject));
  clearInterval(watch);
  [out, err].forEach(closeSync);
  return { status, stdout: read("stdout"), stderr: read("stderr") };
}
