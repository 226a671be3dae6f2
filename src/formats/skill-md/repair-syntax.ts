// Mends YAML that does not parse, where its author's meaning is plain. Each line keeps its number.
import { isNumber, isObject, type JsonObject, sameJson } from "../../model/json.ts";
import { lastMemoized } from "../../model/memo.ts";
import { tryYaml } from "../../model/text/yaml.ts";
import { VOCABULARY } from "./vocabulary.ts";

/** Tells of one repair, by the line's index. */
export type Noted = (line: number, what: string) => void;

/** Marks a line that was joined to the one above or deleted, until `dropRemoved`. */
const REMOVED = "#\u{F0000}";

export const dropRemoved = (yaml: string): string => yaml.replaceAll(`${REMOVED}\n`, "");

const KEY_LINE = /^( *(?:- +)?)([\w][\w.-]*|"[^"]*"|'[^']*') ?:(?:[ \t]+|$)/;
const indentOf = (line: string): number => line.search(/[^ ]|$/);

/** A wrapped sentence with a colon parses as a mapping, whose first key has several words. */
export const isSentence = (value: unknown): boolean => isObject(value) && Object.keys(value)[0]?.includes(" ") === true;

export function repairSyntax(yaml: string, note: Noted): string {
  const lines = yaml.split("\n");
  mendSpacing(lines, note);
  for (let at = 0; at < lines.length; at++) at = quoteValue(lines, at, note);
  dropRepeats(lines, note);
  return lines.join("\n");
}

function mendSpacing(lines: string[], note: Noted): void {
  const typed = [...lines];
  for (const [at, line] of typed.entries()) {
    const [, key = "", gap = ""] = /^([\w-]+)(:\u00A0+ ?|：\s?|:(?=\S))/.exec(line) ?? [];
    // A tab has no width, so beside lines that are indented with spaces its depth would be a guess.
    const besideSpaces = typed[at - 1]?.startsWith(" ") || typed[at + 1]?.startsWith(" ");
    if (VOCABULARY.has(key)) {
      lines[at] = `${key}: ${line.slice(key.length + gap.length)}`;
      note(at, `"${key}" is not followed by a colon and a plain space`);
    } else if (/^[\t\u00A0]/.test(line) && !besideSpaces) {
      lines[at] = line.replace(/^[\t\u00A0]+/, (indent) => indent.replaceAll("\t", "  ").replaceAll("\u00A0", " "));
      note(at, "YAML is indented with plain spaces only");
    }
  }
}

/** Quotes the value that starts on line `at` if it does not parse. Gives the last line that it dealt with. */
function quoteValue(lines: string[], at: number, note: Noted): number {
  const line = lines[at] as string;
  const [prefix, lead = "", key = ""] = KEY_LINE.exec(line) ?? /^( *)- +/.exec(line) ?? [];
  if (prefix === undefined) return at;
  const first = line.slice(prefix.length);
  if (/^(#|$)/.test(first) && VOCABULARY.get(key)?.kind !== "text") return at;

  let last = at;
  for (let next = at + 1; next < lines.length; next++) {
    if (lines[next]?.trim() === "") continue;
    if (indentOf(lines[next] as string) <= lead.length) break;
    last = next;
  }
  const rest = lines.slice(at + 1, last + 1);
  const alone = tryYaml([`${" ".repeat(lead.length)}key: ${first}`, ...rest].join("\n"));
  // An alias cannot be judged apart from its anchor.
  if (
    !("reason" in alone || (key === "description" && isSentence((alone.value as JsonObject).key))) ||
    /^([|>][-+\d]*|[&*][\w-]+)\s*(#|$)/.test(first)
  )
    return last;
  // Joining a setting to the text above it would drop that setting.
  if (rest.some((each) => VOCABULARY.has(KEY_LINE.exec(each)?.[2] ?? "") || each.trimStart().startsWith("- ")))
    return last;

  const [typed = "", comment = ""] = splitComment(
    [first, ...rest]
      .map((each) => each.trim())
      .join(" ")
      .trim(),
  );
  const text = meaningOf(typed);
  if (text === undefined) return last;
  lines[at] = `${prefix.trimEnd()} ${JSON.stringify(text)}${comment}`;
  lines.fill(REMOVED, at + 1, last + 1);
  note(at, `${key ? `The value of "${key}"` : "This item"} is not valid YAML without quotes around it`);
  return last;
}

/** A hash that is joined to a word, as in `#general`, belongs to the sentence. */
export function splitComment(text: string): [value: string, comment: string] {
  const hash = /["']$/.test(text) && text[0] === text.at(-1) ? -1 : text.search(/\s#(\s|$)/);
  const value = hash === -1 ? text : text.slice(0, hash).trimEnd();
  return [value, text.slice(value.length)];
}

/** The text that was meant, or `undefined` where an open quote or bracket leaves that in doubt. */
function meaningOf(typed: string): string | undefined {
  const [opening = ""] = typed;
  const closing = { "[": "]", "{": "}", '"': '"', "'": "'" }[opening];
  if (!closing) return typed;
  const firstClosing = typed.indexOf(closing, 1);
  if (firstClosing === -1) return undefined;
  if (closing !== opening || !typed.endsWith(closing)) return typed;
  // `"Ship it" or "go"` has two quotations; in `"Say "go" now"` and `'It's fine'` the outer pair wraps the text.
  const endsQuotation = /^\S.[\s,.;:]/.test(typed.slice(firstClosing - 1, firstClosing + 2));
  return endsQuotation ? typed : typed.slice(1, -1);
}

/** Deletes the second of two keys that are siblings and have one value. */
function dropRepeats(lines: string[], note: Noted): void {
  const levels: { indent: number; seen: Map<string, number> }[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    const [prefix, lead = "", quotedKey = ""] = KEY_LINE.exec(line) ?? [];
    if (prefix === undefined) continue;
    const startsItem = lead.includes("-");
    while ((levels.at(-1)?.indent ?? -1) > lead.length - (startsItem ? 1 : 0)) levels.pop();
    if (levels.at(-1)?.indent !== lead.length) levels.push({ indent: lead.length, seen: new Map() });
    const { seen } = levels.at(-1) as (typeof levels)[number];
    const key = quotedKey.replace(/^["']|["']$/g, "");
    const earlier = seen.get(key);
    const end =
      earlier === undefined && /^(#|$)/.test(line.slice(prefix.length)) ? at + 1 : endOfEntry(lines, at, lead.length);
    if (earlier === undefined) seen.set(key, at);
    else if (sameValue(lines, earlier, at, lead.length)) {
      lines.fill(REMOVED, at, end);
      note(at, `"${key}" is given twice`);
    } else return;
    at = end - 1;
  }
}

function endOfEntry(lines: string[], at: number, indent: number): number {
  let end = at + 1;
  for (let next = end; next < lines.length; next++) {
    const line = lines[next] as string;
    if (line.trim() === "") continue;
    if (indentOf(line) < indent || (indentOf(line) === indent && !line.startsWith("- ", indent))) break;
    end = next + 1;
  }
  return end;
}

function sameValue(lines: string[], first: number, second: number, indent: number): boolean {
  const [a, b] = [first, second].map((at) => {
    const entry = lines.slice(at, endOfEntry(lines, at, indent));
    return valueOfEntry(entry.map((line) => line.slice(indent)).join("\n"));
  });
  return a !== undefined && sameJson(a, b);
}

const valueOfEntry = lastMemoized((text: string): unknown => {
  const parsed = tryYaml(text);
  const value = "value" in parsed && isObject(parsed.value) ? Object.values(parsed.value)[0] : undefined;
  // 1.1 and 1.10 are one number, but two versions.
  return isNumber(value)
    ? text
        .slice(text.indexOf(":") + 1)
        .trim()
        .split(/\s/, 1)[0]
    : value;
});
