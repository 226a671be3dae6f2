// What each real client loads from a project.
import { stripVTControlCharacters } from "node:util";
import type { Skill } from "../../src/model/schema.ts";
import { modelSees, prompt, TERMINAL } from "./clients.ts";
import { textOf, withMockModel } from "./model.ts";
import { jsonLines, PROMPTERS } from "./prompters.ts";
import { type ClientName, type Sandbox, start } from "./sandbox.ts";

/** The commands of extensions that Gemini CLI has loaded. Only `/help` in its terminal lists them. */
export async function geminiCommands(box: Sandbox): Promise<string[]> {
  const keys = ["/help", "\r"];
  const atTerminal = (screen: string, type: (keys: string) => void): boolean => {
    // Each key waits for its sign: the prompt, and then the suggestion, which shows that the commands are loaded.
    if (screen.includes(keys.length === 2 ? "Type your message" : "For help on gemini-cli")) type(keys.shift() ?? "");
    return screen.includes("Keyboard Shortcuts");
  };
  const { result } = await withMockModel((origin) =>
    start("gemini", [], box, { env: { ...PROMPTERS.gemini(origin, []).env, ...TERMINAL }, atTerminal }),
  );
  const screen = stripVTControlCharacters(result.stdout);
  if (!screen.includes("Keyboard Shortcuts")) throw new Error(`gemini showed no help:\n${screen.slice(-3000)}`);
  return [...new Set(Array.from(screen.matchAll(/ \/(\S+) - \[[\w-]+\] /g), ([, name = ""]) => name))];
}

export interface ListedSkill {
  name: string;
  /** Not every client gives these. */
  description?: string;
  path?: string;
}

/** One request to Codex's app server, through which its own front ends work. */
export async function askCodex(box: Sandbox, method: string, params: object) {
  const input = jsonLines(
    { id: 1, method: "initialize", params: { clientInfo: { name: "judge", version: "1" } } },
    { method: "initialized" },
    { id: 2, method, params },
  );
  const until = /^\{(?:"error":.*,)?"id":2[,}].*\n/m;
  const { stdout } = await start("codex", ["app-server"], box, { input, until });
  const { result, error } = JSON.parse(until.exec(stdout)?.[0] ?? "");
  if (error) throw new Error(`Codex refused ${method}: ${error.message}`);
  return result;
}

const eventsIn = (output: string) =>
  output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const namesIn = (requests: string[], entry: RegExp): string[] =>
  Array.from(textOf(requests).matchAll(entry), ([, name = ""]) => name);

const skillsAmong = (commands: (ListedSkill & { sourceInfo?: { path: string } })[]): ListedSkill[] =>
  commands
    .filter(({ name }) => name.startsWith("skill:"))
    .map(({ name, description, sourceInfo }) => ({
      name: name.replace("skill:", ""),
      description,
      path: sourceInfo?.path,
    }));

async function debugSkills(client: "opencode" | "kilo", box: Sandbox): Promise<ListedSkill[]> {
  const skills: { name: string; description?: string; location: string }[] = JSON.parse(
    (await start(client, ["debug", "skill", "--pure"], box)).stdout,
  );
  return skills.map(({ name, description, location }) => ({ name, description, path: location }));
}

const LISTERS: Record<ClientName, (box: Sandbox) => Promise<ListedSkill[]>> = {
  async claude(box) {
    const { result, requests } = await prompt("claude", box, ["hi"]);
    const { skills, slash_commands: commands } = eventsIn(result.stdout).find((event) => event.skills);
    // The first line of output names what a user can start, and the request what the model can.
    const offered = namesIn(requests, /^- (\S+?)(?::? |$)/gm);
    const ofPlugins = commands.filter((name: string) => name.includes(":"));
    return [...new Set([...skills, ...ofPlugins, ...offered])].map((name) => ({ name }));
  },
  codex: async (box) => (await askCodex(box, "skills/list", { cwds: [box.project], forceReload: true })).data[0].skills,
  async gemini(box) {
    const { stdout, stderr } = await start("gemini", ["skills", "list"], box);
    const entries = (stdout + stderr).matchAll(/^(.+) \[Enabled\].*\n +Description: ([\s\S]*?)\n +Location: +(.*)/gm);
    return Array.from(entries, ([, name = "", description, path]) => ({ name, description, path }));
  },
  copilot: async (box) => JSON.parse((await start("copilot", ["skill", "list", "--json"], box)).stdout),
  opencode: (box) => debugSkills("opencode", box),
  kilo: (box) => debugSkills("kilo", box),
  cline: async (box) => JSON.parse((await start("cline", ["config", "skills", "--json"], box)).stdout),
  async qwen(box) {
    const { result, requests } = await prompt("qwen", box, ["hi"]);
    const { slash_commands: commands } = eventsIn(result.stdout).find((event) => event.slash_commands);
    const offered = namesIn(requests, /^<name>\n(.+)\n<\/name>/gm);
    return [...new Set([...commands, ...offered])].map((name) => ({ name }));
  },
  async pi(box) {
    const call = { input: jsonLines({ type: "get_commands" }), until: /"get_commands".*\n/ };
    const { stdout } = await start("pi", ["--offline", "--approve", "--mode", "rpc"], box, call);
    return skillsAmong(eventsIn(stdout).find(({ command }) => command === "get_commands").data.commands);
  },
  async droid(box) {
    const [list = ""] = /^Available skills[\s\S]*?<\/system-reminder>/m.exec(await modelSees("droid", box, "hi")) ?? [];
    // A long list ends with bare names.
    return Array.from(list.matchAll(/^(\S+?)(?:: |$)/gm), ([, name = ""]) => ({ name }));
  },
  async kimi(box) {
    const events = eventsIn((await prompt("kimi", box, ["/status"])).result.stdout);
    return skillsAmong(events.map(({ params }) => params?.update?.availableCommands).findLast(Boolean));
  },
};

/** The client's built-in skills are among them. */
export const loadedSkills = (client: ClientName, box: Sandbox): Promise<ListedSkill[]> => LISTERS[client](box);

/** Claude Code shows nowhere a skill that nobody may start. Without a login, Droid shows only what the model may. */
export const isListable = (client: ClientName, { modelInvocable, userInvocable }: Skill): boolean =>
  modelInvocable !== false || (client === "claude" ? userInvocable !== false : client !== "droid");
