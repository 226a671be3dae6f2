// What files hold, whatever their format: code, hosts, and text that a reader does not see. No Markdown is parsed.

import { lineOf } from "../../model/diagnostics.ts";
import { firstText, type SkillFile } from "../../model/files.ts";
import { folderOf, joinPath } from "../../model/paths.ts";
import { invisibleIn } from "../../model/text/invisible.ts";
import { isMarkdown } from "../references/links.ts";
import { textOf } from "../references/texts.ts";
import { fact, type Grant, type GrantKind } from "./facts.ts";

export const CODE =
  /\.(?:sh|bash|zsh|fish|psm?1|bat|cmd|vbs|exe|jar|wasm|py[cw]?|ipynb|[cm]?[jt]s|rb|pl|php|lua|r|go|swift|applescript)$/i;
/** Archives and Windows checkouts mark even these executable. */
const DATA = /\.(?:md|txt|json|ya?ml|toml|csv|html|css|xml|svg)$/i;
const MEDIA = /\.(?:png|jpe?g|gif|webp|ico|pdf|[ot]tf|woff2?|zip|t?gz|mp[34]|docx|pptx|xlsx)$/i;

/** The paths count from `location`. A host is stated once, where it first stands. */
export function factsInFiles(files: Iterable<SkillFile>, location: string): Grant[] {
  const grants: Grant[] = [];
  const hosts = new Set<string>();
  for (const each of files) {
    const { path, executable } = each;
    const file = pathAt(location, path);
    const isCode = CODE.test(path) || (executable && !DATA.test(path) && !MEDIA.test(path));
    const text = readable(each);
    if (isCode || (text.startsWith("#!") && !DATA.test(path))) grants.push(fact("script", path, { file }));
    const found = [
      ...hostsIn(text, hosts),
      ...(isMarkdown(path) || !text.includes("\0") ? hiddenIn(text) : []),
      ...(isMarkdown(path) ? commentsIn(text) : []),
    ];
    for (const [at, kind, value] of found.sort(([a], [b]) => a - b)) {
      const [line] = lineOf(text, at);
      grants.push(fact(kind, value, { file, line }));
    }
  }
  return grants;
}

/** A file that comes from outside the skill's folder has a path that starts with `../`. */
const pathAt = (location: string, path: string): string =>
  path.startsWith("../") && !/(^|\/)\.{0,2}$/.test(location)
    ? pathAt(folderOf(location), path.slice("../".length))
    : joinPath(location, path);

const lossy = new TextDecoder();

/** One stray byte must not hide what else a file says. */
function readable(file: SkillFile): string {
  const { path, content } = file;
  if (MEDIA.test(path)) return "";
  const isText = (): boolean => isMarkdown(path) || !firstText(content, 8000).includes("\0");
  return textOf(file) ?? (isText() ? lossy.decode(content.bytes()) : "");
}

type Found = [at: number, kind: GrantKind, value: string];

const HOST =
  /:\/\/(?<=\b(?:https?|wss?|s?ftps?|ssh|git):\/\/)(?:[^\s\\/?#"'`<>]{0,256}@)?(\[[\da-f:.]+\]|[\p{L}\d][\p{L}\d_.-]{0,252})/giu;

function hostsIn(text: string, known: Set<string>): Found[] {
  const found: Found[] = [];
  if (!text.includes("://")) return found;
  for (const { 1: name = "", index } of text.matchAll(HOST)) {
    const host = name.toLowerCase().replace(/[.-]+$/, "");
    if (!known.has(host)) found.push([index, "host", host]);
    known.add(host);
  }
  return found;
}

/** Each text that tags spell, and the first of each other character. */
function hiddenIn(text: string): Found[] {
  const found = new Map<string, Found>();
  for (const { at, name, spelled } of invisibleIn(text)) {
    const value = spelled ? `tags that spell "${spelled}"` : name;
    if (!found.has(value)) found.set(value, [at, "hidden", value]);
  }
  return [...found.values()];
}

/** A comment in a fence or a code span is shown to a reader, and so is passed over with it. */
const COMMENT_OR_CODE =
  /^ {0,3}(`{3,}(?=[^`\n]*$)|~{3,})[\s\S]*?(?:^ {0,3}\1|$(?![\s\S]))|`[^`\n]+`|<!--([\s\S]*?)(?:-->|$(?![\s\S]))/gm;

function commentsIn(text: string): Found[] {
  if (!text.includes("<!--")) return [];
  return Array.from(text.matchAll(COMMENT_OR_CODE)).flatMap(({ 2: comment, index }): Found[] =>
    comment?.trim() ? [[index, "comment", comment.trim().replace(/\s+/g, " ")]] : [],
  );
}
