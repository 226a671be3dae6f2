// Where a key stands in a YAML or JSON document. The text is searched only once a message needs it.
import type { Place } from "../diagnostics.ts";
import type { Locate } from "../format.ts";
import { type Document, placeIn } from "./document.ts";
import { entriesOf, tryYaml } from "./yaml.ts";

/** In characters. To parse a large API once more would take longer than to convert it. */
const LARGEST_PARSED = 200_000;
/** Deep enough for an API's operation. */
const UPPER_LEVELS = 3;

/** Finds a key itself, or else the nearest key above it. */
export function locatorFor(document: Document): (path: readonly PropertyKey[]) => Place {
  let offsets: Map<string, number> | undefined;
  return (path) => {
    const { file, text } = document;
    const isLargeJson = text.length > LARGEST_PARSED && /\.json$/i.test(file);
    if (!text.includes(isLargeJson ? `"${String(path[0])}"` : String(path[0]))) return placeIn(document, 0);
    offsets ??= isLargeJson ? upperKeyOffsets(text) : keyOffsets(text);
    for (let length = path.length; length > 0; length--) {
      const offset = offsets.get(path.slice(0, length).join("\0"));
      if (offset !== undefined) return placeIn(document, offset);
    }
    return placeIn(document, 0);
  };
}

function keyOffsets(text: string): Map<string, number> {
  const offsets = new Map<string, number>();
  const parsed = tryYaml(text);
  for (const { path, keyStart } of "events" in parsed ? entriesOf(text, parsed.events) : []) {
    const start = /["']/.test(text.charAt(keyStart - 1)) ? keyStart - 1 : keyStart;
    offsets.set(path.join("\0"), start);
    // An item of a list is found by its first key.
    const parent = path.slice(0, -1).join("\0");
    if (!offsets.has(parent)) offsets.set(parent, start);
  }
  return offsets;
}

/** The keys near the top of valid JSON, outside its lists. */
function upperKeyOffsets(text: string): Map<string, number> {
  const offsets = new Map<string, number>();
  const path: (string | undefined)[] = [];
  const token = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}[\]]/g;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [mark, quoted, colon] = match;
    if (mark === "{" || mark === "[") path.push(undefined);
    else if (quoted === undefined) path.pop();
    else if (colon && path.length <= UPPER_LEVELS) {
      path[path.length - 1] = JSON.parse(quoted);
      if (!path.includes(undefined)) offsets.set(path.join("\0"), match.index);
    }
  }
  return offsets;
}

/** Finds a place in instructions that a document holds as a string, by the text that follows it. */
export function placeInString(document: Document, string: string, offset: number): Place {
  const spelled = JSON.stringify(string.slice(offset, offset + 24)).slice(1, -1);
  return placeIn(document, Math.max(0, document.text.indexOf(spelled)));
}

/** Finds IR fields. `keys` gives the key of each that the format calls otherwise. */
export function fieldLocator(document: Document, body: () => string, keys: Record<string, string> = {}): Locate {
  const locate = locatorFor(document);
  return (field, offset = 0) => {
    if (field === "body") return placeInString(document, body(), offset);
    const [first = "", ...rest] = field.replace(/^extensions\.[^.]+\./, "").split(".");
    return locate(Object.hasOwn(keys, first) ? [keys[first] as string] : [first, ...rest]);
  };
}
