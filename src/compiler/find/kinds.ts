// What a lone file is, where it is no SKILL.md: a command, a subagent or an always-on rule.

import { firstText, type SkillFile } from "../../model/files.ts";
import { baseName, folderOf, joinPath } from "../../model/paths.ts";
import type { Target } from "../../model/target.ts";
import { dialects } from "../dialects.ts";

export interface FileKind {
  kind: "command" | "agent" | "rule";
  dialect: string;
  /** Of a command: its name as its user types it. */
  command?: string;
}

/** The endings that only one runtime gives to a command. */
const ENDINGS = new Map([
  [".prompt.md", "copilot"],
  [".toml", "gemini"],
  [".mdc", "cursor"],
]);

const NAMES: [RegExp, FileKind][] = [
  [/\.(agent|chatmode)\.md$/, { kind: "agent", dialect: "copilot" }],
  [/(\.|\/copilot-)instructions\.md$/, { kind: "rule", dialect: "copilot" }],
  [/\/CLAUDE(\.local)?\.md$|\/\.claude\/rules\/.*\.md$/, { kind: "rule", dialect: "claude" }],
  [/\/AGENTS\.md$/, { kind: "rule", dialect: "codex" }],
  [/\/GEMINI\.md$/, { kind: "rule", dialect: "gemini" }],
  [/\/\.cursorrules$/, { kind: "rule", dialect: "cursor" }],
];

const ALWAYS_ON = /^alwaysApply:\s*["']?true/im;

/** What a file's keys give away, wherever it lies. */
const KEYS: [RegExp, FileKind][] = [
  [/^mode:\s*["']?(subagent|primary|all)\b/m, { kind: "agent", dialect: "opencode" }],
  [/^tools:[\s["'-]*(Read|Write|Edit|Grep|Glob|Bash|Web(Fetch|Search))\b/m, { kind: "agent", dialect: "claude" }],
  [/^disallowedTools:/m, { kind: "agent", dialect: "claude" }],
  [
    /^tools:[\s["'-]*(read_file|grep_search|list_directory|write_file|run_shell_command)\b/m,
    { kind: "agent", dialect: "gemini" },
  ],
  [/^permission:/m, { kind: "agent", dialect: "opencode" }],
  [/^readonly:/m, { kind: "agent", dialect: "cursor" }],
  [ALWAYS_ON, { kind: "rule", dialect: "cursor" }],
  [/^applyTo:/m, { kind: "rule", dialect: "copilot" }],
];

const lossy = new TextDecoder();

/** `location` is the file's folder. A real path tells more than one that starts below `.claude`. */
export function kindOfFile(location: string, file: SkillFile): FileKind | undefined {
  const path = `/${joinPath(location, file.path)}`.replaceAll("\\", "/");
  if (/\/skill\.md$/i.test(path)) return undefined;
  const named = NAMES.find(([pattern]) => pattern.test(path));
  if (named || !/\.(md|mdc|toml)$/.test(path)) return named?.[1];
  if (/\.mdc$|\/\.cursor\/rules\//.test(path)) return kindOfRule(path, headerOf(file));

  for (const target of dialects) {
    const dialect = target.name;
    const inner = pathBelow(path, target.commands?.folders);
    if (inner?.endsWith(target.commands?.ending ?? "")) return commandIn(inner, dialect);
    if (pathBelow(path, subagentFolders(target))) return { kind: "agent", dialect };
  }
  const name = baseName(path);
  if (name.endsWith(".prompt.md")) return commandIn(name, "copilot");
  if (name.endsWith(".toml")) {
    const text = lossy.decode(file.content.bytes());
    if (/^\s*developer_instructions\s*=/m.test(text)) return { kind: "agent", dialect: "codex" };
    return /^\s*prompt\s*=/m.test(text) ? commandIn(name, "gemini") : undefined;
  }
  // A plugin keeps its parts in folders of these names.
  if (path.endsWith(`/commands/${name}`)) return commandIn(name, "claude");
  const header = headerOf(file);
  const keyed = KEYS.find(([pattern]) => pattern.test(header))?.[1];
  return keyed ?? (header && path.endsWith(`/agents/${name}`) ? { kind: "agent", dialect: "claude" } : undefined);
}

/** A runtime may read another's folder too, whose files were still written for that other. */
const subagentFolders = ({ folders, subagents }: Target): string[] =>
  [...(subagents?.folders.project ?? []), ...(subagents?.folders.user ?? [])].filter((folder) =>
    folders?.own?.some((own) => folderOf(own) === folderOf(folder)),
  );

/** Under `~/.config`, a runtime's folder has no dot. */
function pathBelow(path: string, folders: readonly string[] = []): string | undefined {
  for (const folder of folders.flatMap((each) => [`/${each}/`, `/.config/${each.slice(1)}/`])) {
    const at = path.lastIndexOf(folder);
    if (at !== -1) return path.slice(at + folder.length);
  }
  return undefined;
}

function commandIn(path: string, dialect: string): FileKind | undefined {
  const command = commandAt(path, dialect);
  return command === undefined ? undefined : { kind: "command", dialect, command };
}

/** Cursor attaches a rule by itself if it is always on or has globs. Any other is taken on demand, as a skill is. */
function kindOfRule(path: string, header: string): FileKind {
  const globs = /^globs:(.*(?:\n[ \t-].*)*)/m.exec(header)?.[1]?.replace(/\bnull\b|#.*/g, "") ?? "";
  const isAttached = ALWAYS_ON.test(header) || /[^\s[\]"',-]/.test(globs);
  const command = baseName(path.replace(/\/RULE\.md$|\.mdc?$/, ""));
  return isAttached || !(header || path.endsWith(".mdc"))
    ? { kind: "rule", dialect: "cursor" }
    : { kind: "command", dialect: "cursor", command };
}

/** The frontmatter as text, since that of a rule is seldom valid YAML. */
function headerOf({ content }: SkillFile): string {
  const text = firstText(content, 16_384).replace(/\r\n?/g, "\n");
  return headerIn(text);
}

/** The frontmatter at the start of a text, which may be cut short. */
export const headerIn = (text: string): string => /^\s*---[^\S\n]*\n(.*?)(?:\n---|$)/s.exec(text)?.[1] ?? "";

/** The command that a file is, by its path in a folder of commands: `git/commit.md` is `git:commit`. */
export function commandAt(path: string, dialect: string): string | undefined {
  const ending = [...ENDINGS.keys(), ".md"].find((each) => path.endsWith(each));
  const isRead = ending === ".toml" ? dialect === "gemini" : dialect !== "gemini";
  if (!ending || !isRead || /(^|\/)\./.test(path)) return undefined;
  return path.slice(0, -ending.length).replaceAll("/", dialect === "opencode" ? "/" : ":");
}

/** The runtime that a command's file name tells, whatever plugin it lies in. */
export const dialectOfEnding = (path: string): string | undefined =>
  [...ENDINGS].find(([ending]) => path.endsWith(ending))?.[1];

/** A skill's name has no groups: the command `git:commit` is the skill `git-commit`. */
export const skillNameOf = (command: string): string => command.replace(/[:/]/g, "-");
