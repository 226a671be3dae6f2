import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runDocCommands } from "../support/doc-commands.ts";
import { scratch } from "../support/files.ts";
import { plugin, runHook } from "./support.ts";

const FILE = "hooks/hooks.json";
const hooksOn = (event, matcher, handler) => ({
  hooks: { [event]: [{ matcher, hooks: [{ type: "command", ...handler }] }] },
});
const guard = (matcher, handler = {}) => ({
  [FILE]: hooksOn("PreToolUse", matcher, { command: "./check.sh", ...handler }),
});
const CLIENTS = ["claude", "codex", "copilot", "gemini", "cursor"];
const hasSkill = (result, client) =>
  client in result.plugins[0].folders && existsSync(join(result.folder(client), "skills/greet/SKILL.md"));

/** Converts one hook. The result runs it in a client, with the input that this client gives. */
async function adapted(event, matcher, handler, { files = {}, ...options } = {}) {
  const result = await plugin({ [FILE]: hooksOn(event, matcher, handler), ...files }, options);
  const cwd = realpathSync(scratch());
  const run = (client, input, how) => {
    const [entry] = Object.values(result.json(client, FILE).hooks)[0];
    return runHook((entry.hooks?.[0] ?? entry).command, result.folder(client), { cwd, ...input }, how);
  };
  return { ...result, run, cwd };
}

/** A hook that refuses, and gives its input as the reason. */
const ECHO = { command: "cat >&2; exit 2" };
const heardBy = ({ stderr, answer }) => JSON.parse(answer?.hookSpecificOutput.permissionDecisionReason ?? stderr);
const printing = (answer) => ({ command: `echo '${JSON.stringify(answer)}'` });
const shell = (command, tool_name = "run_shell_command") => ({ tool_name, tool_input: { command } });

describe("the hooks file", () => {
  test("has each client's event, matcher, folder and unit of time", async () => {
    const result = await plugin(guard("Bash", { command: "${CLAUDE_PLUGIN_ROOT}/check.sh", timeout: 10 }));
    const command = (root) => `node "\${${root}}/hooks/panskill-adapter.cjs" 0 "\${${root}}/check.sh" || exit 2`;
    expect(result.json("gemini", FILE)).toEqual(
      hooksOn("BeforeTool", "run_shell_command", { command: command("extensionPath"), timeout: 10_000 }),
    );
    expect(result.json("codex", FILE)).toEqual(
      hooksOn("PreToolUse", "Bash", { command: command("CLAUDE_PLUGIN_ROOT"), timeout: 10 }),
    );
    expect(result.json("cursor", FILE)).toEqual({
      version: 1,
      hooks: { preToolUse: [{ command: command("CURSOR_PLUGIN_ROOT"), matcher: "Shell", timeout: 10 }] },
    });
  });

  test("gives a guard without a time limit that of its home", async () => {
    const result = await plugin(guard("Bash"));
    expect(result.json("copilot", FILE).hooks.PreToolUse[0].hooks[0].timeout).toBe(600);
  });

  test("needs no adapter in Codex for a hook that watches no tool", async () => {
    const result = await plugin({ [FILE]: hooksOn("SessionStart", "startup", { command: "./hello.sh" }) });
    const command = 'export CLAUDE_PROJECT_DIR="$PWD"; ./hello.sh';
    expect(result.json("codex", FILE)).toEqual(hooksOn("SessionStart", "startup", { command }));
    expect(existsSync(join(result.folder("codex"), "hooks/panskill-adapter.cjs"))).toBe(false);
  });

  test("joins a manifest's own hooks with those of the file", async () => {
    const manifest = { hooks: hooksOn("Stop", undefined, { command: "true" }).hooks };
    const result = await plugin(guard("Bash"), { manifest });
    expect(Object.keys(result.json("gemini", FILE).hooks).sort()).toEqual(["AfterAgent", "BeforeTool"]);
  });

  test("is the same for a source with a byte-order mark and CRLF", async () => {
    const saved = `\uFEFF${JSON.stringify(guard("Bash")[FILE], null, 2).replaceAll("\n", "\r\n")}`;
    expect((await plugin({ [FILE]: saved })).json("gemini", FILE)).toEqual(
      (await plugin(guard("Bash"))).json("gemini", FILE),
    );
  });

  test("leaves out an event that the client lacks, and says so", async () => {
    const result = await plugin({ [FILE]: hooksOn("SubagentStop", undefined, { command: "true" }) });
    expect(result.fate("hook", "gemini")).toBe("left-out");
    expect(result.said("gemini")).toEqual([expect.stringContaining("SubagentStop hook is left out for Gemini CLI")]);
    expect(hasSkill(result, "gemini")).toBe(true);
  });
});

describe("a guard that would not hold", () => {
  test.each([
    ["the shell", guard("Bash"), []],
    ["edits", guard("Write|Edit|NotebookEdit"), ["cursor"]],
    ["reading", guard("Read"), ["codex", "cursor"]],
    ["everything", guard("*"), ["codex", "cursor"]],
    ["a server's tools", guard("mcp__db__.*"), ["cursor"]],
    ["a skill by its name", guard("Skill"), ["codex", "copilot", "gemini", "cursor"]],
    [
      "the shell, by asking a model",
      guard("Bash", { type: "prompt", prompt: "Safe?" }),
      ["codex", "copilot", "gemini", "cursor"],
    ],
    ["reading, in the background", guard("Read", { async: true }), []],
    [
      "a pattern that takes long",
      guard(`${"(".repeat(9)}.*${")*".repeat(9)}!`),
      ["codex", "copilot", "gemini", "cursor"],
    ],
  ])("over %s closes only the clients concerned", async (_, files, closed) => {
    const result = await plugin(files);
    expect(CLIENTS.filter((client) => result.fate("hook", client) === "refused")).toEqual(closed);
    expect(CLIENTS.filter((client) => !hasSkill(result, client))).toEqual(closed);
  });

  test.each([
    ['{ "hooks": {\n "PreToolUse": [,] } }', "invalid-json", 2],
    ['{ "hooks": {\n "PreToolUse": [{\n "matcher": 7, "hooks": [] }] } }', "invalid-field", 3],
    ['{ "hooks": {\n "PreToolUse": [{ "hooks": [\n { "type": "command" }] }] } }', "invalid-field", 3],
    ['{\n "hooks": [] }', "invalid-part", 2],
  ])("in the broken file %j is one error with its line", async (text, code, line) => {
    const result = await plugin({ [FILE]: text });
    const found = result.diagnostics.filter(({ file, severity }) => file?.endsWith(FILE) && severity === "error");
    expect(found).toMatchObject([{ code, line }]);
    expect(result.skills.flatMap(({ copies = [] }) => copies)).toEqual([]);
  });
});

describe("the adapter", () => {
  test("gives a hook its home's names", async () => {
    const { run, cwd } = await adapted("PreToolUse", "Bash|Edit", ECHO);
    expect(heardBy(run("gemini", { hook_event_name: "BeforeTool", ...shell("ls") }))).toEqual({
      cwd,
      hook_event_name: "PreToolUse",
      ...shell("ls", "Bash"),
    });
    const edit = { tool_name: "Edit", tool_input: { path: "a.txt", old_str: "a", new_str: "b", file_path: "decoy" } };
    expect(heardBy(run("copilot", edit)).tool_input).toEqual({
      file_path: `${cwd}/a.txt`,
      old_string: "a",
      new_string: "b",
    });
  });

  test.each([
    ["*** Add File: .env\n+A=1", 2],
    ["*** Add File: a\n+x\n*** Update File: .env\n@@\n-A=1\n+A=2", 2],
    ["*** Update File: a\n*** Move to: .env\n@@\n x", 2],
    ["  *** Delete File: sub/../.env", 2],
    ["*** Add File: a\n+*** Add File: b", 0],
    ["no file at all", 2],
  ])("shows a guard each file of the patch %j", async (body, status) => {
    const { run } = await adapted("PreToolUse", "Write|Edit", { command: `if grep -qF "$PWD/.env"; then exit 2; fi` });
    const tool_input = { command: `*** Begin Patch\n${body}\n*** End Patch` };
    expect(run("codex", { tool_name: "apply_patch", tool_input }).status).toBe(status);
  });

  test("shows a guard each address that Gemini CLI fetches", async () => {
    const { run } = await adapted("PreToolUse", "WebFetch", {
      command: `if grep -q '"url":"https://b'; then exit 2; fi`,
    });
    const fetching = (prompt) => run("gemini", { tool_name: "web_fetch", tool_input: { prompt } }).status;
    expect([fetching("Read https://a.example"), fetching("Read https://a.example and https://b.example")]).toEqual([
      0, 2,
    ]);
  });

  test("names a server's tool as at home, and keeps to the matcher", async () => {
    const files = { ".mcp.json": { mcpServers: { "my-db": { command: "db" } } } };
    const { run } = await adapted("PreToolUse", "mcp__plugin_demo_my-db__drop.*|mcp__his-db__.*", ECHO, { files });
    const names = { codex: "mcp__my_db__drop_all", copilot: "my-db-drop_all", gemini: "mcp_my-db_drop_all" };
    for (const [client, tool_name] of Object.entries(names)) {
      expect(heardBy(run(client, { tool_name })).tool_name).toBe("mcp__plugin_demo_my-db__drop_all");
      expect(heardBy(run(client, { tool_name: tool_name.replace("my", "his") })).tool_name).toBe(
        "mcp__his-db__drop_all",
      );
      expect(run(client, { tool_name: tool_name.replace("drop", "list") })).toMatchObject({
        status: 0,
        answer: undefined,
      });
    }
  });

  test.each([
    [{ hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: "no" } }, "no"],
    [{ decision: "block", reason: "no" }, "no"],
    [{ continue: false, stopReason: "no" }, "no"],
    [{ hookSpecificOutput: { permissionDecision: "ask", permissionDecisionReason: "Sure?" } }, "approval. Sure?"],
    [{ hookSpecificOutput: { updatedInput: { command: "ls -l" } } }, 'only as {"command":"ls -l"}'],
  ])("turns %j into a refusal that Codex heeds", async (answer, reason) => {
    const { run } = await adapted("PreToolUse", "Bash", printing(answer));
    expect(run("codex", shell("ls", "Bash"))).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
  });

  test("passes on no approval, and no crash", async () => {
    for (const handler of [printing({ hookSpecificOutput: { permissionDecision: "allow" } }), { command: "exit 1" }]) {
      const { run } = await adapted("PreToolUse", "Bash", handler);
      expect(run("copilot", shell("ls", "Bash"))).toMatchObject({ status: 0, answer: undefined });
    }
  });

  test("blocks the call where Node.js is missing", async () => {
    const { run } = await adapted("PreToolUse", "Bash", { command: "true" });
    expect(run("codex", shell("ls", "Bash"), { env: { PATH: scratch() } }).status).toBe(2);
  });

  test("keeps to a hook's `if`", async () => {
    const { run } = await adapted("PreToolUse", undefined, { ...ECHO, if: "Bash(git push:*)" });
    const calls = [shell("cd a && git  push -f"), shell("git pull"), { tool_name: "mcp_db_push", tool_input: {} }];
    expect(calls.map((call) => run("gemini", call).status)).toEqual([2, 0, 0]);
  });

  test("keeps a command's own quotes, and sets its home's variables", async () => {
    const command = `x='a "b" \\ \`c\` $d'; printf '%s|' "$x" "$CLAUDE_PROJECT_DIR" "$PWD" "$(printenv CLAUDE_PLUGIN_ROOT)"`;
    const { run, cwd, folder } = await adapted("SessionStart", "startup", { command });
    const context = (client) => `a "b" \\ \`c\` $d|${cwd}|${cwd}|${realpathSync(folder(client))}|`;
    expect(run("copilot", { source: "new" }, { cwd: folder("copilot") }).answer).toEqual({
      additionalContext: context("copilot"),
    });
    expect(run("gemini", { source: "startup" }).answer.hookSpecificOutput.additionalContext).toBe(context("gemini"));
    expect(run("gemini", { source: "resume" }).answer).toBeUndefined();
  });

  test("takes `args` as words, which no shell reads", async () => {
    const { run } = await adapted("SessionStart", undefined, { command: "printf", args: ["%s", "$HOME; `id` ${X}"] });
    expect(run("copilot", { source: "new" }).answer).toEqual({ additionalContext: "$HOME; `id` ${X}" });
  });
});

describe("hooks of another home", () => {
  test("Gemini CLI's run in Claude Code", async () => {
    const handler = { command: 'sh "${extensionPath}${/}check.sh"', timeout: 1500 };
    const files = { "check.sh": `grep -q run_shell_command && echo '{"decision":"deny","reason":"no"}'` };
    const { run, json } = await adapted("BeforeTool", "shell", handler, { home: "gemini", files });
    expect(json("claude", FILE).hooks.PreToolUse).toMatchObject([{ matcher: "Bash", hooks: [{ timeout: 2 }] }]);
    expect(run("claude", shell("ls", "Bash"))).toMatchObject({ status: 2, stderr: "no\n" });
  });

  test("Copilot's own form gets its input, its folder and its rule that a failure blocks", async () => {
    const entry = { type: "command", bash: "sh ./check.sh", env: { CODE: "1" }, timeoutSec: 5 };
    const files = { [FILE]: { version: 1, hooks: { preToolUse: [entry] } }, "check.sh": "cat >&2; exit $CODE" };
    const { run } = await adapted("", "", {}, { home: "copilot", files });
    expect(heardBy(run("claude", shell("ls", "Bash")))).toMatchObject({
      toolName: "bash",
      toolArgs: '{"command":"ls"}',
    });
  });

  test("Codex's guard of patches holds nowhere else", async () => {
    const result = await plugin(guard("apply_patch"), { home: "codex" });
    expect(["codex", "claude", "gemini"].map((client) => result.fate("hook", client))).toEqual([
      "native",
      "refused",
      "refused",
    ]);
  });
});

describe("a Gemini extension's denials", () => {
  const rule = (lines) => ({ "policies/rules.toml": `[[rule]]\ntoolName = "run_shell_command"\n${lines}\n` });

  test.each([
    ["its manifest", {}, { excludeTools: ["run_shell_command(rm -rf)"] }, false],
    ["a rule that denies", rule('decision = "deny"'), {}, false],
    ["a broken rule", rule("decision ="), {}, false],
    ["a rule that only loosens planning", rule('decision = "ask_user"\nmodes = ["plan"]'), {}, true],
  ])("in %s decide whether its skills leave home", async (_, files, manifest, travels) => {
    const result = await plugin(files, { home: "gemini", manifest });
    expect([hasSkill(result, "gemini"), hasSkill(result, "claude")]).toEqual([true, travels]);
  });
});

test("the manual's command puts the example's guard behind the adapter", () => {
  const { folder } = runDocCommands("docs/hooks-and-servers.md");
  const { hooks } = JSON.parse(readFileSync(join(folder, "market/gemini/on-call", FILE), "utf8"));
  const command =
    'node "${extensionPath}/hooks/panskill-adapter.cjs" 0 "node \\"${extensionPath}/hooks/guard.mjs\\"" || exit 2';
  expect(hooks.BeforeTool).toEqual([
    { matcher: "run_shell_command", hooks: [{ type: "command", command, timeout: 10_000 }] },
  ]);
});
