import { type Place, placeAt } from "../../model/diagnostics.ts";
import { UNKNOWN_KEY } from "../../model/fields.ts";
import type { Locate } from "../../model/format.ts";
import type { Document } from "../../model/text/document.ts";
import { lineEnd } from "../../model/text/edits.ts";
import { KEY_OF_FIELD } from "./vocabulary.ts";

const DIALECT_KEYS = new Map([
  ["callableTools", "tools"],
  ["onlyTools", "tools"],
  ["runsAs", "agent"],
  ["requirements", "requires"],
  ["operations.run", "state_schema"],
]);

/** Finds a key or an IR field by searching the file as typed, since a repaired header has moved. */
export function locatorIn({ file, text }: Document, bodyStart: number): Locate {
  let offsets: Map<string, number> | undefined;
  const lineAt = (start = 0): Place =>
    placeAt(file, text, start, start + text.slice(start, lineEnd(text, start)).trimEnd().length);
  return (field, offset = 0, end) => {
    if (field === "body") return placeAt(file, text, bodyStart + offset, end && bodyStart + end);
    offsets ??= keyOffsets(text.slice(0, bodyStart));
    // `mode` is the older name of a prompt file's `agent`.
    if (field === "runsAs" && !offsets.has("agent")) return lineAt(offsets.get("mode"));
    const key = KEY_OF_FIELD.get(field) ?? DIALECT_KEYS.get(field) ?? field.replace(UNKNOWN_KEY, "");
    const last = key.slice(key.lastIndexOf(".") + 1);
    const found = [key, `graphorin-${last}`, `metadata.${key}`, last, key.split(".", 1)[0] ?? ""].find((each) =>
      offsets?.has(each),
    );
    return lineAt(found === undefined ? 0 : offsets.get(found));
  };
}

function keyOffsets(header: string): Map<string, number> {
  const offsets = new Map<string, number>();
  let parent = "";
  for (const { 1: indent = "", 2: key = "", index } of header.matchAll(/^([ \t]*)["']?([\w.-]+)["']? ?:/gm)) {
    if (indent === "") parent = key;
    const path = indent === "" ? key : `${parent}.${key}`;
    if (!offsets.has(path)) offsets.set(path, index + indent.length);
  }
  return offsets;
}
