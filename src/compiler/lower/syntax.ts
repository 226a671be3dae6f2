// What a target acts on in a body, and how text is kept from it. All other rewriting is in instructions/, loaded on need.
import { diagnostic, type Report } from "../../model/diagnostics.ts";
import { MemoryContent } from "../../model/files.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { lastMemoized } from "../../model/memo.ts";
import type { BodySyntax, Skill } from "../../model/schema.ts";
import { disarmed, isLive, PLAIN_TEXT, type Token, tokensIn } from "../../model/syntax.ts";
import type { Target } from "../../model/target.ts";
import { applyEdits, type Edit } from "../../model/text/edits.ts";
import { oneLine, shorten } from "../../model/text/shorten.ts";
import { dialects, hasCallKey } from "../dialects.ts";

/** What a body may rely on: each client of the target acts on it. */
export const syntaxInAll = ({ instructions, syntax = PLAIN_TEXT }: Target): BodySyntax => instructions?.inAll ?? syntax;

/** What text must be kept from: some client of the target acts on it. */
export const syntaxInSome = ({ instructions, syntax = PLAIN_TEXT }: Target): BodySyntax =>
  instructions?.inSome ?? syntax;

/** Only a skill in a plugin has the plugin's variables, and there only in one of the clients. */
export const setsVariable = (target: Target, name: string): boolean =>
  syntaxInAll(target).variables === true && !name.startsWith("CLAUDE_PLUGIN_");

// One pattern for all the signs takes several times as long as these searches.
const FOLDERS = ["CLAUDE_", "KIMI_SKILL_DIR", "{baseDir}", "{extensionPath}", "/skills/"];
const CAPITALISED = dialects
  .flatMap(({ instructions }) => instructions?.tools ?? [])
  .filter((name) => /^[A-Z]/.test(name));
const TOOLS = new RegExp(CAPITALISED.map((name) => name.replace(" ", "[`*]{0,2} ")).join("|"));

/** A quick test that most bodies fail. */
export const mayNeedRewriting = ({ body, arguments: names, source }: Skill): boolean =>
  hasSigns(body, names, source.dialect);

// It is asked to load the rewriter, and again for each target.
const hasSigns = lastMemoized(
  (body: string, names: string[] | undefined, dialect: string | undefined): boolean =>
    tokensIn(body, names).length > 0 ||
    FOLDERS.some((sign) => body.includes(sign)) ||
    namesTools(body, dialect) ||
    hasCallKey(body, dialect),
);

/** The skill's folder, in a command in another of its files. */
export const FOLDER_SLOT = "<this-skill-folder>";

/** Whether following a reference has put that slot into a file, so that the body must explain it. */
export const hasFolderSlot = ({ references, resources, skill }: LoadedSkill): boolean =>
  references !== undefined &&
  !skill.body.includes(FOLDER_SLOT) &&
  resources.some(
    ({ content }) =>
      content instanceof MemoryContent && typeof content.data === "string" && content.data.includes(FOLDER_SLOT),
  );

/** A name in lower case counts only in its own runtime's dialect. */
export const namesTools = lastMemoized(
  (body: string, dialect: string | undefined): boolean =>
    TOOLS.test(body) || toolsOf(dialect).some((name) => !CAPITALISED.includes(name) && body.includes(name)),
);

export const toolsOf = (dialect: string | undefined): string[] =>
  dialects.find(({ name }) => name === dialect)?.instructions?.tools ?? [];

/** What became of a token that is worth telling. */
export interface Change {
  token: Token;
  outcome: keyof typeof WORDINGS;
  edit?: Edit;
}

export const edited = (text: string, changes: readonly Change[]): string =>
  applyEdits(
    text,
    changes.flatMap(({ edit }) => edit ?? []),
  );

export const isOpenCommand = ({ token }: Pick<Change, "token">): boolean =>
  (token.kind === "shell" || token.kind === "fence") && token.command === undefined;

/** Keeps all of a text from acting in a runtime with this syntax. */
export function inertChanges(text: string, to: BodySyntax, names?: readonly string[]): Change[] {
  return tokensIn(text, names).flatMap((token) => (isLive(token, text, to) ? keepInert(token, text, to) : []));
}

export function keepInert(token: Token, text: string, to: BodySyntax, escapedInSource = false): Change {
  const edit = disarmed(token);
  if (/^\$\w/.test(token.text) && to.escape && text[token.start - 1] !== "\\")
    return { token, outcome: "escaped", edit: { ...edit, text: `\\${token.text}` } };
  // A price with a space in it, and a path in quotes, say what they said.
  const isFaithful = token.text === "@" || /^\$\d(?:\d|[.,]\d)/.test(text.slice(token.start, token.start + 4));
  const outcome = isFaithful ? "escaped" : "disarmed";
  return { token, outcome, edit: escapedInSource ? { ...edit, start: edit.start - 1 } : edit };
}

type Wording = (shown: string, target: Target, now: string) => Parameters<typeof diagnostic>;

const WORDINGS = {
  escaped: (shown, { title }, now) => [
    "text-escaped",
    `${title} would replace ${shown}, which is plain text in the source, so it is written as ${now}.`,
  ],
  disarmed: (shown, { title }, now) => [
    "text-rewritten",
    `${title} would act on ${shown}, which is plain text in the source. It has no escape for that, so it is written as ${now}`,
  ],
  unsupported: (shown, { title }) => [
    "syntax-unsupported",
    `${shown} is no declared argument, so it is left as it stands, and does nothing in ${title}.`,
    { hint: "If it is an argument, declare it in argument-hint or arguments." },
  ],
  ambiguous: (shown, { title, syntax }) => [
    "syntax-ambiguous",
    `${shown} is left as it stands, but ${title} may replace it with an argument.`,
    {
      hint: `Declare an argument in argument-hint or arguments. Put ${syntax?.escape ? "a backslash before" : "a space after"} a $ that is text.`,
    },
  ],
  unapproved: (shown, { title }) => [
    "syntax-ambiguous",
    `${title} runs ${shown} without asking, whenever the user starts the skill.`,
    { subject: shown },
  ],
} satisfies Record<string, Wording>;

const MOST_MESSAGES = 20;

export function reportChanges(
  changes: readonly Change[],
  { locate }: LoadedSkill,
  target: Target,
  report: Report,
  field = "body",
): void {
  const told = new Set<string>();
  for (const { token, outcome, edit } of changes) {
    const { kind, text, command, path = "" } = token;
    const closing = kind === "fence" ? "```" : text === "!{" ? "}" : "`";
    const rest = command === undefined ? "" : shorten(oneLine(command.slice(0, 400)), 80) + closing;
    const shown = text + path + rest;
    if (told.has(outcome + shown)) continue;
    const [code, message, details] = (WORDINGS[outcome] as Wording)(shown, target, (edit?.text ?? "") + rest);
    report(diagnostic(code, message, { ...locate(field, token.start), path: field, ...details }));
    if (told.add(outcome + shown).size === MOST_MESSAGES) return;
  }
}
