// A frontmatter's YAML as values, and as stretches of text that can be kept, replaced or removed.

import { isObject, type JsonObject, rounded } from "../../model/json.ts";
import { LIMITS } from "../../model/limits.ts";
import { fingerprint } from "../../model/text/canonical.ts";
import { applyEdits, lineStart } from "../../model/text/edits.ts";
import {
  entriesOf,
  failOnYaml,
  flowStarts,
  hasOddities,
  printYaml,
  tryYaml,
  usesAliases,
  type YamlEntry,
  type YamlFault,
} from "../../model/text/yaml.ts";

export interface Header {
  readonly yaml: string;
  readonly data: JsonObject;
  /** The keys of the top two levels. */
  readonly entries: YamlEntry[];
  readonly flowStarts: number[];
  readonly usesAliases: boolean;
  /** It is spelled in a way that not every parser takes. */
  readonly isOdd: boolean;
}

export interface Stretch {
  key: string;
  start: number;
  end: number;
}

// The reader, each writer and each reading back parse the same header. Without this cache a batch takes 8% longer.
let recent = new Map<string, Header>();
const REMEMBERED = 64;

export function parseHeader(yaml: string): Header | YamlFault {
  const known = recent.get(yaml);
  if (known) return known;
  const parsed = tryYaml(yaml, LIMITS.yamlAliases);
  if ("reason" in parsed) return parsed;
  const data = parsed.value ?? {};
  if (!isObject(data)) return { reason: "expected a mapping of keys to values", offset: 0 };
  const { events } = parsed;
  const entries = entriesOf(yaml, events);
  const header = {
    yaml,
    data,
    entries: entries.filter(({ path }) => path.length <= 2),
    isOdd: hasOddities(events) || /^\t[\t ]*(#|$)/m.test(yaml) || entries.some(({ path }) => path.at(-1) === ""),
    flowStarts: flowStarts(events),
    usesAliases: usesAliases(events),
  };
  if (recent.size === REMEMBERED) recent = new Map();
  recent.set(yaml, header);
  return header;
}

/** The lines of each top-level key, or `undefined` if they cannot be changed one by one. */
export function stretchesOf({ yaml, data, entries, usesAliases }: Header): Stretch[] | undefined {
  const keys = entries.filter(({ path }) => path.length === 1);
  const starts = keys.map(({ keyStart }) => lineStart(yaml, keyStart));
  const plainBlock = keys.every(
    ({ path, keyStart }, i) =>
      Object.hasOwn(data, path[0] as string) && /^["']?$/.test(yaml.slice(starts[i], keyStart)),
  );
  if (usesAliases || !plainBlock || keys.length === 0 || /^(\{|\.\.\.)/m.test(yaml)) return undefined;
  return keys.map(({ path }, i) => {
    const start = starts[i] as number;
    let end = starts[i + 1] ?? yaml.length;
    // Comments and blank lines before the next key belong to no value.
    for (
      let last = lineStart(yaml, end - 1);
      last > start && /[#\n]/.test(yaml.charAt(last));
      last = lineStart(yaml, end - 1)
    )
      end = last;
    return { key: String(path[0]), start, end };
  });
}

export function headerFrom(data: JsonObject): Header {
  return wellFormed(printKeys(new Map(Object.entries(data).filter(([, value]) => value !== undefined))));
}

/** The header with other values, in which all other lines stay as typed. `undefined` takes a key away. */
export function withEntries(header: Header, entries: JsonObject): Header {
  const { yaml, data } = header;
  const stretches = stretchesOf(header);
  if (!stretches) return headerFrom({ name: undefined, description: undefined, ...data, ...entries });
  const printed = (key: string): string => (entries[key] === undefined ? "" : printKey(key, entries[key]));
  const changed = stretches.filter(({ key }) => Object.hasOwn(entries, key) && entries[key] !== data[key]);
  const added = Object.keys(entries).filter((key) => !Object.hasOwn(data, key));
  const kept = applyEdits(
    yaml,
    changed.map((stretch) => ({ ...stretch, text: printed(stretch.key) })),
  );
  const [first, last] = [added.filter((key) => key === "name"), added.filter((key) => key !== "name")];
  return wellFormed(first.map(printed).join("") + kept + last.map(printed).join(""));
}

function wellFormed(yaml: string): Header {
  const header = parseHeader(yaml);
  return "reason" in header ? failOnYaml(header.reason, {}) : header;
}

/** Stands for what an embedded signature covers: the values and the body, however they are spelled. */
export const signedContent = (data: JsonObject, body: string): string => fingerprint([rounded(data), body]);

/** The IR keeps a header with its fences, since the last one may lack its line end. */
export const fenced = (yaml: string, lineEnd = "\n"): string => `---\n${yaml}---${lineEnd}`;

export const unfenced = (header: string): string | undefined => {
  const yaml = header.slice(4, header.lastIndexOf("---"));
  const isWhole = header === fenced(yaml) || header === fenced(yaml, "");
  return isWhole && (yaml === "" || yaml.endsWith("\n")) && !/^---|\r/m.test(yaml) ? yaml : undefined;
};

export const printKeys = (keys: Map<string, unknown>): string =>
  Array.from(keys, ([key, value]) => printKey(key, value)).join("");

export function printKey(key: string, value: unknown): string {
  const text = printYaml({ [key]: value }, key === "argument-hint" || key === "version");
  // Claude Code ends the frontmatter at any three dashes, so inside quotes one of them is escaped.
  return text.includes("---") ? printYaml({ [key]: value }, true).replace(/"(?:[^"\\]|\\.)*"/g, escapeDashes) : text;
}

const escapeDashes = (quoted: string): string => quoted.replaceAll("---", "--\\x2D");
