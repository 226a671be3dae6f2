// The ways to name the skill's own folder, and the runtimes' other variables.
import { diagnostic, type Report } from "../../../model/diagnostics.ts";
import { isLive } from "../../../model/syntax.ts";
import { nameFor } from "../name.ts";
import { FOLDER_SLOT, hasFolderSlot, setsVariable } from "../syntax.ts";
import type { Draft } from "./draft.ts";

const VARIABLE =
  /\$\{CLAUDE_SKILL_DIR(?::?[-=?](?:[^{}\n]|\{[^{}\n]*\}){0,200})?\}|\$(?:env:)?CLAUDE_SKILL_DIR\b|%CLAUDE_SKILL_DIR%|\$\{KIMI_SKILL_DIR\}|(?<![${])\{baseDir\}/g;

/** Such as `~/.claude/skills/<name>` or `.config/opencode/skills/<name>`. */
const INSTALLED =
  /(?:(?<![\w/.}~-])|(?<=:-))((?:~|\.|"?\$\{?(?:HOME|CLAUDE_PROJECT_DIR)\}?"?)\/)?(\.[\w-]{1,40}(?:\/[\w-]{1,40})?\/skills)\/([\w.-]{0,127}\w)/g;

export function rewriteFolders(draft: Draft): void {
  if (hasFolderSlot(draft.loaded))
    draft.slots.set("the full path of this skill's folder (in its other files)", {
      slot: FOLDER_SLOT,
      isArgument: false,
    });
  const { body, from, target, loaded } = draft;
  const { skill, source } = loaded;
  // A command has no folder, so a path with its name is a skill's.
  const ownNames = source.command === undefined ? [loaded.ownName ?? skill.name, source.folderName] : [];
  const isNamed = ownNames.some((name) => body.includes(`/skills/${name}`));
  if (!isNamed && !body.includes("_SKILL_DIR") && !body.includes("{baseDir}")) return;

  const definesItself = /\b(?:CLAUDE_SKILL_DIR|baseDir) ?=/.test(body);
  for (const { 0: text, index: start } of body.matchAll(VARIABLE)) {
    const end = start + text.length;
    const isPath = /^"?[/\\]/.test(body.slice(end, end + 2));
    const isPlain = text === "${CLAUDE_SKILL_DIR}";
    if (!(isPath || from.variables) || (definesItself && !isPlain)) continue;
    if (leadsToFile(draft, end) || !draft.isTalk(start, text)) writeFolder(draft, start, end);
  }

  for (const { 0: text, 1: root = "./", 2: folder, 3: name, index } of body.matchAll(INSTALLED)) {
    if (!ownNames.includes(name)) continue;
    const end = index + text.length;
    const isUsualPlace = draft.isAtHome || (root === "./" && target.folders?.project[0] === folder);
    if (isUsualPlace && name === nameFor(skill.name, target)) continue;
    // Without a file after it, the folder is mostly named to say where the skill is installed.
    const isUsed =
      /(?::-|\w="?|\bcd "?)$/.test(draft.placeOf(index).before) && !/^\/[\w.]/.test(body.slice(end, end + 2));
    // A quote that opens before the variable and closes after the path stays.
    const start = root.startsWith('"') && !root.endsWith('"/') ? index + 1 : index;
    if (isUsed || leadsToFile(draft, end)) writeFolder(draft, start, end);
  }
}

function leadsToFile({ body, loaded: { resources, source } }: Draft, offset: number): boolean {
  const [, path] = /^"?\/([\w@+-][\w@+./-]*)/.exec(body.slice(offset, offset + 300)) ?? [];
  const name = path?.replace(/[./]+$/, "");
  if (!name || name.includes("..")) return false;
  const isResource = resources.some((file) => `${file.path}/`.startsWith(`${name}/`));
  return isResource || name === "SKILL.md" || source.file(name) !== undefined;
}

function writeFolder(draft: Draft, start: number, end: number): void {
  const { body, target, inAll } = draft;
  const topic = "the skill's folder";
  const { folder = inAll.variables ? "${CLAUDE_SKILL_DIR}" : undefined, filesByPath } = target.instructions ?? {};
  if (folder) draft.add({ start, end, text: folder, topic });
  else if (filesByPath || body.endsWith("](", start)) {
    const [, path] = /^\/([\w@+./-]+)/.exec(body.slice(end, end + 300)) ?? [];
    draft.add({ start, end: path ? end + 1 + path.length : end, text: path ?? ".", topic });
  } else {
    const text = draft.slotFor("the full path of this skill's folder", "skill-dir", false);
    draft.add({ start, end, text, topic, isSlot: true });
  }
}

const ADVICE = new Map([
  ["CLAUDE_PLUGIN_ROOT", "Put what the skill needs into its own folder, and name that ${CLAUDE_SKILL_DIR}."],
  [
    "CLAUDE_PLUGIN_DATA",
    "Name a folder for the data, or give a fallback, as in ${CLAUDE_PLUGIN_DATA:-$HOME/.cache/name}.",
  ],
  ["CLAUDE_SESSION_ID", "Tell the model to make up an identifier."],
  ["CLAUDE_EFFORT", "Say what to do where the level is not known."],
]);

export function rewriteVariables(draft: Draft, report: Report): void {
  const { body, from, target, loaded } = draft;
  for (const token of draft.tokens) {
    const { kind, start, text } = token;
    if (kind !== "variable") continue;
    if (!isLive(token, body, from)) draft.keepInert(token);
    else if (text === "${CLAUDE_PROJECT_DIR}" && !draft.inAll.variables && isUse(draft, start, text)) {
      const slot = draft.slotFor("the full path of the project's folder", "project-dir", false);
      draft.add({ start, end: start + text.length, text: slot, topic: "the project's folder", isSlot: true });
    }
  }

  const told = new Set<string>();
  for (const { 0: text, 1: braced, 2: bare, index } of body.matchAll(/\$(?:\{(CLAUDE_\w+)\}|(CLAUDE_\w+))/g)) {
    const name = (braced ?? bare) as string;
    const hint = ADVICE.get(name);
    if (!hint || !from.variables || told.has(name) || setsVariable(target, name) || !isUse(draft, index, text))
      continue;
    if (bare && draft.placeOf(index).span === text) continue;
    told.add(name);
    const message = `The instructions use ${text}, which ${target.title} does not set for a skill.`;
    report(diagnostic("variable-unset", message, { ...loaded.locate("body", index), path: "body", hint }));
  }
}

/** In a sample of a configuration, a variable belongs to the hook or the server that it shows. */
const isUse = (draft: Draft, start: number, text: string): boolean =>
  !draft.isTaken(start) &&
  !draft.isTalk(start, text) &&
  !/^(json|yaml)/.test(draft.placeOf(start).fence?.language ?? "");
