import { fail } from "../../model/diagnostics.ts";
import { firstText, type SkillFile } from "../../model/files.ts";
import { isObject } from "../../model/json.ts";
import type { FormatId } from "../../model/target.ts";
import { documentOf } from "../../model/text/document.ts";
import { parseJson } from "../../model/text/json.ts";

const TELLING_KEYS: [string, FormatId][] = [
  ["irVersion", "ir"],
  ["openapi", "openapi"],
  ["swagger", "openapi"],
  ["slug", "aeon"],
  ["schemaVersion", "aeon"],
  ["main", "agentium"],
];

export function formatOfContent(manifest: SkillFile, location: string, byName?: FormatId): FormatId {
  if (byName === "skill-md" || /\.(md|mdc|markdown|toml)$/i.test(manifest.path)) return "skill-md";
  // An API may be large, and its reader will decode and parse it.
  if (/^\s*\{\s*"(openapi|swagger)"/.test(firstText(manifest.content, 256))) return "openapi";
  const document = documentOf(manifest, location);
  const { file, text } = document;
  const start = text.trimStart();
  if (start.startsWith("{") || /\.json$/i.test(file)) {
    const value = parseJson(document);
    const [, format] = TELLING_KEYS.find(([key]) => isObject(value) && key in value) ?? [];
    if (format) return format;
    // A GPT action's schema may lack the key.
    if (isObject(value) && isObject(value.info) && isObject(value.paths)) return "openapi";
  } else if (
    /^["']?(openapi|swagger)["']? ?:/m.test(start) ||
    (/^info:\s*$/m.test(start) && /^paths:\s*$/m.test(start))
  )
    return "openapi";
  else if (start.startsWith("---")) return "skill-md";
  return (
    byName ??
    fail("unknown-format", "This file is not a skill in a format that panskill reads.", {
      file,
      expected: "a SKILL.md, a skill.json, an Aeon document, an IR file or an OpenAPI document",
    })
  );
}
