import { sha256 } from "#sha256";
import { stringifyJson } from "./json.ts";

/** Bytes that are fetched only when someone asks. */
export interface Content {
  readonly size: number;
  bytes(): Uint8Array;
  /** The same bytes in bounded memory. A chunk is valid only until the next is taken. */
  chunks(): Iterable<Uint8Array>;
  /** Throws a TypeError unless the bytes are UTF-8. A byte-order mark is kept. */
  text(): string;
  /** A quicker way to `asciiOf`. */
  ascii?(): Iterable<string>;
}

export interface SkillFile {
  /** From the skill's folder, with `/`. */
  readonly path: string;
  readonly executable: boolean;
  readonly content: Content;
  /** For a link that became a plain file: the path that it led to, from the skill's folder. */
  readonly linksTo?: string;
}

export const CARRY_FILE = "panskill.json";
export const CONFIG_FILE = "panskill.config.yaml";
export const SIGNATURE_FILE = "panskill.sig";
export const OUTPUT_RECORD = ".panskill-output.json";
export const WORKSPACE_PREFIX = ".panskill-work-";

/** A lone file has no folder of its own, so its signature lies beside it. */
export const signaturePathOf = ({ folderName, manifest }: { folderName?: string; manifest: SkillFile }): string =>
  folderName === undefined ? `${manifest.path}.sig` : SIGNATURE_FILE;

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const encoder = new TextEncoder();

export const decodeUtf8 = (bytes: Uint8Array): string => decoder.decode(bytes);

const lossy = new TextDecoder();

/** The chunks as text in which only ASCII is sure to be right. That is enough for most searches. */
export function* asciiOf(content: Content): Iterable<string> {
  if (content.ascii) yield* content.ascii();
  else for (const chunk of content.chunks()) yield lossy.decode(chunk);
}

/** The start of a file as text, for a look that need not be exact: its first chunk, or at most `bytes` of that. */
export function firstText(content: Content, bytes?: number): string {
  const [start] = content.chunks();
  return lossy.decode(start?.subarray(0, bytes));
}

export class MemoryContent implements Content {
  readonly data: string | Uint8Array;
  #bytes: Uint8Array | undefined;

  constructor(data: string | Uint8Array) {
    this.data = data;
  }
  get size(): number {
    return this.bytes().length;
  }
  bytes(): Uint8Array {
    this.#bytes ??= typeof this.data === "string" ? encoder.encode(this.data) : this.data;
    return this.#bytes;
  }
  chunks(): Iterable<Uint8Array> {
    return [this.bytes()];
  }
  text(): string {
    return typeof this.data === "string" ? this.data : decodeUtf8(this.data);
  }
}

export const memoryFile = (path: string, data: string | Uint8Array, executable = false): SkillFile => ({
  path,
  executable,
  content: new MemoryContent(data),
});

export const jsonFile = (path: string, value: unknown): SkillFile => memoryFile(path, `${stringifyJson(value, 2)}\n`);

/** Code-unit order, which is the same in every locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

export const byPath = (a: { path: string }, b: { path: string }): number => compareText(a.path, b.path);

/** Short text is known to be within a limit without being encoded. */
export const isLargerThan = (content: Content, bytes: number): boolean =>
  !(content instanceof MemoryContent && content.data.length * 3 <= bytes) && content.size > bytes;

/** Stands for the paths, executable bits and bytes of files that come in path order. Lock files hold it. */
export const digestOf = (files: readonly SkillFile[]): string =>
  digestWith(files, (content) => sha256(content.chunks()));

/** The same for a caller that may know a file's SHA-256 already. */
export const digestWith = (files: readonly SkillFile[], hashOf: (content: Content) => string): string =>
  `sha256:${sha256(files.map(({ path, executable, content }) => `${executable ? "x" : "-"} ${hashOf(content)} ${path}\0`))}`;
