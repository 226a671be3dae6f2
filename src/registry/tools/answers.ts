// What listSkills, getSkill and getResource answer, in a program, over HTTP and over MCP alike.
import { isUtf8 } from "node:buffer";
import type { ModelText } from "../../compiler/for-model.ts";
import { type Content, compareText, decodeUtf8, type SkillFile } from "../../model/files.ts";
import { RequestError } from "../../model/http/errors.ts";
import { formatSize } from "../../model/limits.ts";
import { lastMemoized } from "../../model/memo.ts";
import { confine } from "../../model/paths.ts";
import type { Skill } from "../../model/schema.ts";
import { shorten } from "../../model/text/shorten.ts";
import { ranked } from "../search.ts";
import { notFound } from "./errors.ts";

const REPLY_LIMITS = {
  /** A GPT action takes a reply of under 100,000 characters. */
  replyLength: 90_000,
  /** The largest file that is sent in pages or over MCP, which is what an MCP host must take of a skill. */
  fileBytes: 16 * 1024 * 1024,
} as const;

/** What a listing needs of a skill. */
export interface Listed {
  readonly name: string;
  readonly skill: Pick<Skill, "name" | "description">;
}

const ROOM = REPLY_LIMITS.replyLength;
const ROOM_FOR_PATHS = 20_000;
/** Four times what the specification allows. */
const DESCRIPTION_LENGTH = 4096;

export const descriptionOf = ({ description = "" }: Listed["skill"]): string =>
  shorten(description, DESCRIPTION_LENGTH, true);

/** By name or, with a query, the best match first. */
export function listSkills(skills: readonly Listed[], query = "", page = 1) {
  const sorted = skills.toSorted((a, b) => compareText(a.name, b.name));
  const found = ranked(sorted, query, ({ skill }) => skill);
  const pages = listPages(
    found.map(({ name, skill }) => ({ name, description: descriptionOf(skill) })),
    ROOM,
  );
  return { skills: pageAt(pages, page), page, pages: pages.length };
}

/** Each page of getSkill's reply. A long list of files is spread over the pages, as the instructions are. */
export function skillPages({ name, skill }: Listed, { skill: { body }, files }: ModelText) {
  const description = descriptionOf(skill);
  const allPaths = files.map(({ path }) => path);
  const paths = listPages(allPaths, ROOM_FOR_PATHS);
  const taken = jsonLength(description) + Math.max(...paths.map(jsonLength));
  const texts = textPages(body, ROOM - taken);
  const pages = Math.max(texts.length, paths.length);
  return Array.from({ length: pages }, (_, index) => ({
    name,
    description,
    instructions: texts[index] ?? "",
    resources: paths[index] ?? [],
    page: index + 1,
    pages,
  }));
}

/** A path is only ever looked up in a list, and never given to the file system. */
export function fileAmong(files: readonly SkillFile[], wanted: string): SkillFile {
  const tidy = confine(wanted);
  return (
    files.find(({ path }) => path === wanted) ??
    files.find(({ path }) => path === tidy) ??
    notFound("The skill has no such file. Take a path from its list of resources.")
  );
}

export const textOf = (bytes: Uint8Array): string | undefined =>
  isUtf8(bytes) && !bytes.includes(0) ? decodeUtf8(bytes) : undefined;

export function bytesToSend({ content }: Pick<SkillFile, "content">): Uint8Array {
  if (content.size <= REPLY_LIMITS.fileBytes) return content.bytes();
  const message = `The file has ${formatSize(content.size)}, and the limit is ${formatSize(REPLY_LIMITS.fileBytes)}. It is in the skill's download.`;
  throw new RequestError(422, "file-too-large", message);
}

export const base64Of = ({ buffer, byteOffset, length }: Uint8Array): string =>
  Buffer.from(buffer, byteOffset, length).toString("base64");

function readInPages(content: Content) {
  const bytes = bytesToSend({ content });
  const text = textOf(bytes);
  // With room for its quotes, a page of base64 holds whole groups of four, and so decodes by itself.
  const pages = text === undefined ? textPages(base64Of(bytes), ROOM + 2) : textPages(text, ROOM);
  return { pages, encoding: text === undefined ? "base64" : "utf-8" };
}

/** A long file is asked for page by page, and would be read whole for each. */
const lastReadInPages = lastMemoized(readInPages);

/** What getResource answers. */
export function pageOfFile({ path, content }: SkillFile, page = 1) {
  const { pages, encoding } = (page === 1 ? readInPages : lastReadInPages)(content);
  return { path, encoding, content: pageAt(pages, page), page, pages: pages.length };
}

/** Pages are measured as JSON, since a reply's limit counts the escapes too. */
const jsonLength = (value: unknown): number => JSON.stringify(value).length;

/** The pages, joined, are the text. Each ends with a line where one ends in its second half. */
export function textPages(text: string, room: number): string[] {
  const pages: string[] = [];
  for (let start = 0; start < text.length; ) {
    let page = text.slice(start, start + room);
    for (let length = jsonLength(page); length > room; length = jsonLength(page))
      page = page.slice(0, Math.floor((page.length * room) / length));
    if (start + page.length < text.length) {
      const lineEnd = page.lastIndexOf("\n") + 1;
      if (lineEnd > page.length / 2) page = page.slice(0, lineEnd);
      else if (/[\ud800-\udbff]/.test(page.slice(-1))) page = page.slice(0, -1);
    }
    pages.push(page);
    start += page.length;
  }
  return pages.length > 0 ? pages : [""];
}

export function listPages<T>(items: readonly T[], room: number): T[][] {
  const pages: T[][] = [[]];
  let used = 0;
  for (const item of items) {
    const length = jsonLength(item) + 1;
    if (used > 0 && used + length > room) {
      pages.push([]);
      used = 0;
    }
    pages.at(-1)?.push(item);
    used += length;
  }
  return pages;
}

export function pageAt<T>(pages: readonly T[], page: number): T {
  if (page <= pages.length) return pages[page - 1] as T;
  throw new RequestError(404, "not-found", `There is no page ${page}: the last is ${pages.length}.`, "page");
}
