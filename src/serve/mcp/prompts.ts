// A skill that the user may start is a prompt.
import type { GetPromptResult, Prompt } from "@modelcontextprotocol/server";
import { ALL_ARGUMENTS } from "../../registry/activation.ts";
import { descriptionOf } from "../../registry/tools/answers.ts";
import { notFound } from "../errors.ts";
import { specNameOf } from "../listings.ts";
import type { ServedSkill, Snapshot } from "../snapshot.ts";
import { run } from "../threads/run.ts";
import { mapYielding } from "../yielding.ts";
import { mcpSkillsOf, uriOf } from "./skills.ts";

const isPrompt = ({ skill }: ServedSkill): boolean => skill.userInvocable !== false;

export async function listPrompts(snapshot: Snapshot): Promise<Prompt[]> {
  return mapYielding([...(await mcpSkillsOf(snapshot)).values()].filter(isPrompt), (served) => {
    const { title, arguments: names, argumentHint = "What the skill should work on." } = served.skill;
    return {
      name: specNameOf(served),
      title,
      description: descriptionOf(served.skill),
      arguments: names?.length ? names.map((name) => ({ name })) : [{ name: ALL_ARGUMENTS, description: argumentHint }],
    };
  });
}

export async function getPrompt(
  snapshot: Snapshot,
  name: string,
  given: Record<string, string> = {},
): Promise<GetPromptResult> {
  const served = (await mcpSkillsOf(snapshot)).get(name);
  if (!served || !isPrompt(served)) notFound("There is no prompt of that name.");
  const { skill: lowered, files } = await run("textOverMcp", served, true, given);
  const listing = files.map(({ path }) => `- ${uriOf(served, path)}\n`).join("");
  const text = listing
    ? `${lowered.body.trimEnd()}\n\nThe skill's files are these MCP resources:\n\n${listing}`
    : lowered.body;
  return { description: descriptionOf(served.skill), messages: [{ role: "user", content: { type: "text", text } }] };
}
