// How a user starts a skill: the slash command, and its arguments.

import type { Given } from "../compiler/lower/instructions/index.ts";
import { own } from "../model/json.ts";
import type { Skill } from "../model/schema.ts";
import { failTyped } from "./errors.ts";

export interface SlashCommand {
  name: string;
  /** The free text after the name, trimmed. */
  args: string;
  raw: string;
}

const COMMAND = /^\s*\/skill:([\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,127})(?!\S)/u;

export const isSlashCommand = (text: unknown): boolean => typeof text === "string" && COMMAND.test(text);

/** Reads `/skill:<name> [arguments]`. Anything else is a SlashCommandParseError. */
export function parseSlashCommand(text: string): SlashCommand {
  const [command, name] = (typeof text === "string" && COMMAND.exec(text)) || [];
  if (command && name) return { name, args: text.slice(command.length).trim(), raw: text };
  return failTyped("invalid-slash-command", "This is not a slash command.", {
    expected: "/skill:<name> [arguments], where a name has up to 128 letters, digits and `_.-`",
    actual: typeof text === "string" ? JSON.stringify(text.slice(0, 60)) : typeof text,
  });
}

/** What the user typed after the name, or the value of each argument that the skill names. */
export type SkillArguments = string | Readonly<Record<string, string>>;

/** The key for all that was typed, in a skill that names no argument. */
export const ALL_ARGUMENTS = "arguments";

/** The arguments as the skill's own runtime would split them. */
export function argumentsOf({ arguments: names = [] }: Pick<Skill, "arguments">, given: SkillArguments): Given {
  if (typeof given !== "string" && names.length > 0) {
    const each = names.map((name) => own(given, name) ?? "");
    return { all: each.join(" ").trim(), each };
  }
  const all = typeof given === "string" ? given : (own(given, ALL_ARGUMENTS) ?? "");
  return { all, each: all.match(WORD)?.map(unquoted) ?? [] };
}

/** As in a shell, quotes and a backslash hold a word together. An apostrophe inside a word, as in "it's", is text. */
const HELD = /"((?:\\.|[^"\\])*)"|(?<![\p{L}\p{N}])'([^']*)'|\\([\s"'])/gsu;
const WORD = new RegExp(`(?:${HELD.source}|\\S)+`, HELD.flags);

const unquoted = (word: string): string =>
  word.replace(
    HELD,
    (_, double?: string, single?: string, escaped = "") => double?.replaceAll('\\"', '"') ?? single ?? escaped,
  );
