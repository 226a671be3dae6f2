// What each real client sends to a model.
import { targetNamed } from "../../src/compiler/targets.ts";
import { type Model, textOf, withMockModel } from "./model.ts";
import { PROMPTERS } from "./prompters.ts";
import { type ClientName, type Sandbox, start } from "./sandbox.ts";

/** Nobody is there to approve a tool call, so these do. OpenCode asks for none. */
const APPROVALS: Partial<Record<ClientName, string[]>> = {
  claude: ["--allowedTools", "Bash,Skill"],
  codex: ["--sandbox", "workspace-write"],
  gemini: ["--yolo"],
  copilot: ["--allow-all-tools"],
};

/** One turn. With a `model`, the client runs the calls that it makes. */
export function prompt(
  client: ClientName,
  box: Sandbox,
  words: string[],
  model?: Model,
  approvals = APPROVALS[client] ?? [],
) {
  return withMockModel(async (origin) => {
    const { args, ...call } = await PROMPTERS[client](origin, words, box);
    return start(client, model ? [...args, ...approvals] : args, box, call);
  }, model);
}

/** All the text that the model gets. Starting a skill with `/name` runs its inline shell, so start only a test's own. */
export async function modelSees(client: ClientName, box: Sandbox, ...words: string[]): Promise<string> {
  const { result, requests } = await prompt(client, box, words);
  const sent = textOf(requests);
  if (sent === "") throw new Error(`${client} sent nothing to the model:\n${result.stdout}\n${result.stderr}`);
  return sent;
}

export const TERMINAL = { CI: undefined, TERM: "xterm", COPILOT_ALLOW_ALL: "true" };

/** What the model gets for words in Copilot CLI's terminal, which alone takes a command. */
export async function modelSeesFromTerminal(box: Sandbox, words: string[]): Promise<string> {
  let heard = "";
  const listener: Model = (text) => {
    heard ||= text;
    return undefined;
  };
  await withMockModel((origin) => {
    const env = { ...PROMPTERS.copilot(origin, words, box).env, ...TERMINAL };
    return start("copilot", ["-i", words.join(" ")], box, { env, atTerminal: () => heard !== "" });
  }, listener);
  return heard;
}

/** All that the model is told unasked, less the project's file tree, where Qwen Code and Kimi show skills' folders. */
export const modelIsOffered = async (client: ClientName, box: Sandbox): Promise<string> =>
  (await modelSees(client, box, "hi")).replace(/^[│ ]*[├└]──.*/gm, "");

/** What a user types to start a skill. */
export const callOf = (client: ClientName, name: string): string =>
  (targetNamed(client).call ?? "/{name}").replace("{name}", name);

/** Prints a verdict. One that fails makes the run fail. */
export function judge(claim: string, holds: boolean, evidence = ""): void {
  console.log(`${holds ? "ok    " : "FAILED"} ${claim}${holds || !evidence ? "" : `\n${evidence}`}`);
  if (!holds) process.exitCode = 1;
}
