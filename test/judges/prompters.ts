// How each real client is pointed at the mock model, and given the user's words.
import { writeTree } from "../support/tree.ts";
import { type Call, type ClientName, type Sandbox, start } from "./sandbox.ts";

type Turn = Call & { args: string[] };
type Prompter = (origin: string, words: string[], box: Sandbox) => Turn | Promise<Turn>;

export const jsonLines = (...messages: object[]): string =>
  messages.map((message) => `${JSON.stringify(message)}\n`).join("");

/** Kilo is a fork of OpenCode. */
function likeOpenCode(variable: string, origin: string, [first = "", ...rest]: string[]): Turn {
  const provider = {
    mock: { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${origin}/v1` }, models: { m: {} } },
  };
  const words = first.startsWith("/") ? ["--command", first.slice(1), ...rest] : [first, ...rest];
  return {
    args: ["run", "--pure", ...words],
    env: { [variable]: JSON.stringify({ model: "mock/m", share: "disabled", provider }) },
  };
}

/** A turn in the Agent Client Protocol. The prompt waits for the list of commands. */
function overAcp(words: string[], cwd: string): Call {
  const request = (id: number, method: string, params: object) => jsonLines({ jsonrpc: "2.0", id, method, params });
  return {
    input:
      request(1, "initialize", { protocolVersion: 1, clientCapabilities: {} }) +
      request(2, "session/new", { cwd, mcpServers: [] }),
    followUp(output) {
      const [, sessionId] = /"sessionId":"([^"]+)".*"available_commands_update"/.exec(output) ?? [];
      return (
        sessionId && request(3, "session/prompt", { sessionId, prompt: [{ type: "text", text: words.join(" ") }] })
      );
    },
    until: /"id":(3,|\d,"error")/,
  };
}

export const PROMPTERS = {
  claude: (origin, words) => ({
    args: ["-p", words.join(" "), "--output-format", "stream-json", "--verbose"],
    env: { ANTHROPIC_BASE_URL: origin, ANTHROPIC_API_KEY: "mock" },
  }),
  codex: (origin, words, { model = "mock" }) => ({
    args: [
      "exec",
      "-c",
      `model="${model}"`,
      "-c",
      'model_provider="mock"',
      "-c",
      `model_providers.mock={name="mock",base_url="${origin}/v1",wire_api="responses"}`,
      words.join(" "),
    ],
  }),
  gemini: (origin, words) => ({
    args: ["-m", "gemini-2.5-flash", "-p", words.join(" ")],
    env: { GEMINI_API_KEY: "mock", GOOGLE_GEMINI_BASE_URL: origin },
  }),
  copilot: (origin, words, { model = "mock" }) => ({
    args: ["-p", words.join(" ")],
    env: { COPILOT_PROVIDER_BASE_URL: `${origin}/v1`, COPILOT_MODEL: model },
  }),
  opencode: (origin, words) => likeOpenCode("OPENCODE_CONFIG_CONTENT", origin, words),
  kilo: (origin, words) => likeOpenCode("KILO_CONFIG_CONTENT", origin, words),
  async cline(origin, words, box) {
    await start("cline", ["auth", "-p", "openai-compatible", "-k", "mock", "-m", "m", "-b", `${origin}/v1`], box);
    // Without a space, the words could be a mistyped command.
    return { args: [`${words.join(" ")} `] };
  },
  qwen: (origin, words) => ({
    args: ["--auth-type", "openai", "--output-format", "stream-json", "-p", words.join(" ")],
    env: { OPENAI_BASE_URL: `${origin}/v1`, OPENAI_API_KEY: "mock", OPENAI_MODEL: "m" },
  }),
  pi(origin, words, { home }) {
    const mock = { baseUrl: `${origin}/v1`, apiKey: "mock", api: "openai-completions", models: [{ id: "m" }] };
    writeTree(home, { ".pi/agent/models.json": { providers: { mock } } });
    return { args: ["--offline", "--approve", "--provider", "mock", "--model", "m", "-p", words.join(" ")] };
  },
  droid(origin, words, { home }) {
    const [id, provider] = ["custom:m-0", "generic-chat-completion-api"];
    const customModels = [{ id, provider, model: "m", baseUrl: `${origin}/v1`, apiKey: "mock" }];
    writeTree(home, { ".factory/settings.json": { customModels } });
    return { args: ["exec", "-m", id, words.join(" ")] };
  },
  // `kimi -p` starts no skill.
  kimi(origin, words, { home, project }) {
    const config = `default_model = "m"
telemetry = false
providers.mock = { type = "openai", base_url = "${origin}/v1", api_key = "mock" }
models.m = { provider = "mock", model = "m", max_context_size = 1000000 }
`;
    writeTree(home, { ".kimi-code/config.toml": config });
    return { args: ["acp"], ...overAcp(words, project) };
  },
} satisfies Record<ClientName, Prompter>;
