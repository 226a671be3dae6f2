// The name of another runtime's tool becomes the action in plain words.
import { namesTools, toolsOf } from "../syntax.ts";
import type { Draft } from "./draft.ts";

interface Action {
  /** For "use X". */
  verb: string;
  /** For "with X". */
  means: string;
  /** For any other place, after "the". */
  noun: string;
}

const ASK = { verb: "ask the user", means: "a question to the user", noun: "question tool" };
const TRACK = { verb: "keep a to-do list", means: "a to-do list", noun: "to-do list" };
const FETCH = { verb: "fetch the page", means: "a web request", noun: "web-fetch tool" };
const SEARCH = { verb: "search the web", means: "a web search", noun: "web-search tool" };
const DELEGATE = { verb: "start a subagent", means: "your subagent tool", noun: "subagent tool" };
const RUN = { verb: "run a shell command", means: "the shell", noun: "shell" };
const EDIT = { verb: "edit the file", means: "your file-editing tool", noun: "file-editing tool" };
const APPROVE = { verb: "present the plan for approval", means: "a request for approval", noun: "plan-approval step" };

const ACTIONS: Record<string, Action> = {
  AskUserQuestion: ASK,
  request_user_input: ASK,
  ask_user: ASK,
  TodoWrite: TRACK,
  TaskCreate: TRACK,
  write_todos: TRACK,
  todowrite: TRACK,
  WebFetch: FETCH,
  webfetch: FETCH,
  WebSearch: SEARCH,
  google_web_search: SEARCH,
  "Task tool": DELEGATE,
  "Agent tool": DELEGATE,
  spawn_agent: DELEGATE,
  invoke_agent: DELEGATE,
  run_shell_command: RUN,
  exec_command: RUN,
  apply_patch: EDIT,
  ExitPlanMode: APPROVE,
};

const NAME = new RegExp(
  `(?<![\\w\`/.:"'=-])(\\*\\*|\`|)(${Object.keys(ACTIONS)
    .map((name) => name.replace(" tool", "(?=(?:\\*\\*|`)? tool\\b)"))
    .join("|")})\\1( tool\\b)?(?![\\w\`(/-]|\\.\\w)`,
  "g",
);

/** A line that names a runtime, or lists tools, is about tools and has been written with that in mind. */
const ABOUT_TOOLS =
  /\b(?:Claude|Codex|Gemini|Copilot|OpenCode|Cursor|ToolSearch|allowed-tools)\b|\b(?:Read|Write|Edit|Bash|Grep|Glob)`?[,/]|, `?(?:Read|Write|Edit|Bash|Grep|Glob|[A-Z][a-z]+[A-Z]\w+)\b/;
const ENGLISH = /\b(?:the|an?|to|use|call|with|via|using|for|and|or|is|it|if|of)\b/i;

export function rewriteTools(draft: Draft): void {
  const { body, target, loaded } = draft;
  if (draft.isAtHome || !namesTools(body, loaded.skill.source.dialect)) return;
  const ofSource = toolsOf(loaded.skill.source.dialect);
  const found = Array.from(body.matchAll(NAME), ({ 0: text, 1: mark, 2: word = "", index }) => {
    const name = word in ACTIONS ? word : `${word} tool`;
    return { text, mark, name, index, action: ACTIONS[name] as Action };
  });
  // Whoever gives two runtimes' names for asking has written for several already.
  const askers = new Set(found.flatMap(({ name, action }) => (action === ASK ? name : [])));

  for (const { text, mark, name, index, action } of found) {
    // A name in lower case could be any program's function, unless the skill's own runtime has it.
    if (target.instructions?.tools?.includes(name) || !(/^[A-Z]/.test(name) || ofSource.includes(name))) continue;
    const { fence, span, before, after } = draft.placeOf(index);
    const rest = after.slice(text.length);
    const line = before + rest;
    if (fence || span !== undefined || draft.isTalk(index + (mark?.length ?? 0), name)) continue;
    if (
      ABOUT_TOOLS.test(line) ||
      /[a-z][A-Z]\w+`?, $/.test(before) ||
      !ENGLISH.test(line) ||
      (action === ASK && askers.size > 1)
    )
      continue;
    const wording = wordingOf(name, action, before, rest);
    if (!wording) continue;
    const [replacedBefore, words, replacedAfter = ""] = wording;
    const start = index - replacedBefore.length;
    const opensSentence =
      /^[A-Z]/.test(replacedBefore) || /(?:^[\s>*#\d.-]*|[.!?] )$/.test(draft.placeOf(start).before);
    const now =
      opensSentence && !/^[a-z]/.test(replacedBefore) ? words.charAt(0).toUpperCase() + words.slice(1) : words;
    draft.add({ start, end: index + text.length + replacedAfter.length, text: now, topic: "tool names" });
  }
}

/** The new words, with what they replace before the name and after it. */
function wordingOf(name: string, action: Action, before: string, rest: string): [string, string, string?] | undefined {
  if (/^ (?:model|class|schema|type|struct|interface|component|function|method|object)\b/.test(rest)) return undefined;
  const [use] = /\b(?:[Uu]se|[Cc]all|[Ii]nvoke) (?:the )?$/.exec(before) ?? [];
  // To forbid a tool is not to forbid what it does.
  if (use && /(?:\bnot|\bnever|n['’]t)\W{1,3}(?:\w+ )?$/i.test(before.slice(0, -use.length)))
    return ["", use.endsWith("the ") ? action.noun : `the ${action.noun}`];
  if (use && action === ASK) {
    const [toAsk] = /^ to ask\b/.exec(rest) ?? [];
    if (toAsk) return [use, "ask", toAsk];
    if (/^ to (?!confirm|choose|pick|select|approve)/.test(rest)) return [use, `${action.verb} in order`];
  }
  if (use && action === FETCH && rest.startsWith(" to "))
    return [use, `${use.startsWith("U") ? "Use" : "use"} ${action.means}`];
  if (use && action === DELEGATE && /^ to (?:launch|spawn|start|dispatch) /.test(rest))
    return [use, rest.split(" ")[2] as string, rest.split(" ", 3).join(" ")];
  if (use && /^(?: to |[.:;](?:\s|$)|$| (?:if|when|before|again|first)\b)/.test(rest)) return [use, action.verb];

  // "Ask with X" says it all without X.
  const [, tail] = /\bask\b[^,.;:]{0,80}?( (?:with|via|using) (?:the )?)$/i.exec(before) ?? [];
  if (tail && action === ASK && !/^(?:'s| calls?\b| prompts?\b)/.test(rest)) return [tail, ""];
  const [, article] = /\b(?:with|via|using|through) ((?:the )?)$/i.exec(before) ?? [];
  if (article !== undefined && !/^(?:'s| calls?\b| prompts?\b)/.test(rest)) return [article, action.means];
  // "Agent tool" and "Task tool" are common words in any other place.
  if (name.endsWith(" tool") && !use && !/^ calls?\b/.test(rest)) return undefined;
  if (action === FETCH && /^ (?:the |https?:)/.test(rest)) return ["", "fetch"];
  if (/\b[Aa]n $/.test(before)) return [before.slice(-3), `a ${action.noun}`];
  const hasArticle = /\b(?:the|a|one|two|all|each|every|any|your|no|multiple|single|same|up-front) $/i.test(before);
  return ["", hasArticle || /^ calls\b/.test(rest) ? action.noun : `the ${action.noun}`];
}
