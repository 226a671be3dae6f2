// Mends YAML that parses, but not as its author meant: `1.10` is no number, and `[file]` is no list.
import { isNumber, isObject, own } from "../../model/json.ts";
import { memoized } from "../../model/memo.ts";
import { type Edit, lineEnd } from "../../model/text/edits.ts";
import type { YamlEntry } from "../../model/text/yaml.ts";
import type { Header } from "./header.ts";
import { splitComment } from "./repair-syntax.ts";
import { VOCABULARY } from "./vocabulary.ts";

export interface Repair extends Edit {
  what: string;
}

const SENTENCES = new Set(["description", "when_to_use", "argument-hint", "compatibility"]);

export const meaningRepairs = memoized((header: Header): Repair[] =>
  header.entries.flatMap((entry) => {
    const [key, inner] = entry.path as [string, string?];
    if (inner === undefined) return (VOCABULARY.get(key)?.kind === "text" && textRepair(header, entry, key)) || [];
    const { metadata } = header.data;
    if (key !== "metadata" || !entry.plain || !isObject(metadata)) return [];
    const typed = header.yaml.slice(entry.plain.start, entry.plain.end);
    const value = own(metadata, inner);
    const misread = isNumber(value) && (inner === "version" || String(Number(value)) !== typed);
    return misread ? quoted(entry.plain.start, typed, `YAML reads ${typed} as a number`) : [];
  }),
);

function textRepair(
  { yaml, data, usesAliases }: Header,
  { keyStart, plain, flowStart }: YamlEntry,
  key: string,
): Repair | undefined {
  const value = data[key];
  const restOfLine = (start: number): string => splitComment(yaml.slice(start, lineEnd(yaml, start)).trimEnd())[0];

  if (flowStart !== undefined) {
    const typed = restOfLine(flowStart);
    const isWhole = /[\]}]$/.test(typed) && !/^\n\s+[^\s#]/.test(yaml.slice(lineEnd(yaml, flowStart)));
    if (!isWhole) return undefined;
    const repair = quoted(flowStart, typed, `YAML reads the brackets of "${key}" as a collection`);
    // In `["file"]` the quotes only guard the item.
    const isGuarded = Array.isArray(value) && value.length === 1 && /^\[["']/.test(typed);
    return isGuarded ? { ...repair, text: JSON.stringify(`[${value[0]}]`) } : repair;
  }

  const lead =
    plain && SENTENCES.has(key) && !usesAliases ? yaml.slice(keyStart, plain.start).search(/(?<=:\s)(&|!\s)/) : -1;
  if (plain && lead !== -1) {
    const text = JSON.stringify(yaml.slice(keyStart + lead, plain.start) + value);
    return {
      start: keyStart + lead,
      end: plain.end,
      text,
      what: `YAML does not take the first word of "${key}" as text`,
    };
  }

  const afterValue = plain?.end ?? (value === null ? yaml.indexOf(":", keyStart) + 1 : -1);
  const [gap] =
    (afterValue > 0 &&
      SENTENCES.has(key) &&
      /^[ \t]+(?=#[^\s#])/.exec(yaml.slice(afterValue, lineEnd(yaml, afterValue)))) ||
    [];
  if (gap) {
    const what = `Runtimes cut "${key}" short at the #, which starts a comment in YAML`;
    if (!plain) return quoted(afterValue + gap.length, restOfLine(afterValue + gap.length), what);
    const cutOff = restOfLine(afterValue);
    const head = typeof value === "string" ? value : yaml.slice(plain.start, plain.end);
    return { start: plain.start, end: afterValue + cutOff.length, text: JSON.stringify(head + cutOff), what };
  }

  // A number too large for this parser is still a number to others.
  if (!plain || value === null || (typeof value === "string" && !/^[-+]?[\d.]+e[-+]?\d+$/i.test(value)))
    return undefined;
  const typed = yaml.slice(plain.start, plain.end);
  return quoted(plain.start, typed, `YAML reads ${typed} as a ${typeof value === "boolean" ? "boolean" : "number"}`);
}

const quoted = (start: number, typed: string, what: string): Repair => ({
  start,
  end: start + typed.length,
  text: JSON.stringify(typed),
  what,
});
