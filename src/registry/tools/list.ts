// The one list of tools, for MCP and for `registry.tools()`: three that read skills, and the skills' own operations.
import { CHANNELS, type ModelText } from "../../compiler/for-model.ts";
import { nameFor } from "../../compiler/lower/name.ts";
import { operationsForCatalogue, ROLE, type SkillQuery } from "../../formats/openapi/skill-api.ts";
import { listOf } from "../../model/diagnostics.ts";
import type { SkillFile } from "../../model/files.ts";
import type { JsonObject } from "../../model/json.ts";
import { memoized } from "../../model/memo.ts";
import { uniqueNames } from "../../model/text/names.ts";
import { fileAmong, type Listed, listSkills, pageAt, pageOfFile, skillPages } from "./answers.ts";
import { isLarge, toolsOfLargeApi } from "./large-api.ts";
import type { Callable } from "./operations.ts";
import { plainName, withPlainKeys } from "./plain-names.ts";
import { type ListedTool, toolOf, toolOfOperation } from "./tool.ts";

/** The skills that a model may use. */
export interface Shelf {
  /** `query` is what they will be searched for. */
  list(query?: string): readonly Listed[] | Promise<readonly Listed[]>;
  /** Gives the same object for as long as the skill is unchanged. Throws a RequestError if there is none. */
  open(name: string): OpenedText | Promise<OpenedText>;
  /** For each skill that has any. */
  operations: readonly (readonly Callable[])[];
}

export type OpenedText = Listed & {
  text: ModelText;
  /** Calls `pageOfFile` somewhere else. */
  readPage?(file: SkillFile, page?: number): Promise<JsonObject>;
};

const pagesOf = memoized((opened: OpenedText) => skillPages(opened, opened.text));

const READERS = operationsForCatalogue(false);

export function toolsOn(shelf: Shelf): ListedTool[] {
  const unique = uniqueNames();
  const apiTools = new Map<string, string[]>();
  const tools = shelf.operations.flatMap((callables) => {
    const skill = callables[0]?.skill.name ?? "";
    const stem = nameFor(skill, CHANNELS.mcp);
    const named = toolsOfSkill(callables).map((tool) => ({ ...tool, name: unique(plainName(`${stem}_${tool.name}`)) }));
    const offered = named.flatMap(({ name, reaches }) => (reaches === "none" ? [] : name));
    if (callables.some(({ callsApi }) => callsApi)) apiTools.set(skill, offered);
    return named;
  });

  const answers: Record<string, (input: SkillQuery) => Promise<JsonObject>> = {
    list: async ({ query, page }) => listSkills(await shelf.list(query), query, page),
    async instructions({ name, page = 1 }) {
      const opened = await shelf.open(name);
      const reply = pageAt(pagesOf(opened), page);
      const names = page === 1 && apiTools.get(opened.skill.name);
      return names ? { ...reply, instructions: preferTools(names) + reply.instructions } : reply;
    },
    async resource({ name, path, page }) {
      const { text, readPage = pageOfFile } = await shelf.open(name);
      return readPage(fileAmong(text.files, path), page);
    },
  };
  const readers = READERS.map((reader) =>
    toolOf<SkillQuery>(reader, (input) => answers[String(reader.http.rest?.[ROLE])]?.(input)),
  );
  return [...readers, ...tools];
}

/** An API's instructions are written for a model with a shell. */
const preferTools = (names: string[]): string =>
  `Call this API through your tools, and not by curl: ${listOf(names)}. They sign in by themselves.\n\n`;

export const toolsOfSkill = memoized((callables: readonly Callable[]): ListedTool[] => {
  const answered = callables.filter(({ handler }) => handler);
  const [single, folded] = isLarge(answered)
    ? [callables.filter(({ handler }) => !handler), toolsOfLargeApi(answered)]
    : [callables, []];
  return [...folded, ...single.map(toolOfOperation).map(withPlainKeys)];
});
