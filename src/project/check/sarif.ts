// Findings as SARIF 2.1.0, which code-scanning services show beside the lines concerned.

import { isAbsolute, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { Location, Log, ReportingDescriptor } from "sarif";
import { nearestWith } from "../../io/disk/paths.ts";
import { CODES, type Severity } from "../../model/codes.ts";
import type { Diagnostic, Place } from "../../model/diagnostics.ts";
import { CONFIG_FILE } from "../../model/files.ts";
import { defined, own } from "../../model/json.ts";
import { VERSION } from "../../model/version.ts";
import { isTunable } from "../severities.ts";
import { FIXES } from "./fix.ts";

const LEVELS = { error: "error", warning: "warning", info: "note" } as const satisfies Record<Severity, string>;

/**
 * Paths count from the top of the repository around `folder`, or else from that folder.
 * A service refuses a whole log for one result without a place, so such a finding is shown at `fallback`.
 */
export function sarifOf(diagnostics: readonly Diagnostic[], folder: string, fallback: string): Log {
  const base = nearestWith(folder, ".git") ?? folder;
  const codes = [...new Set(diagnostics.map(({ code }) => code))].sort();
  const results = diagnostics.map((found) => {
    const { code, severity, message, hint, skill, target, path, expected, actual } = found;
    return {
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: LEVELS[severity],
      message: { text: literal(hint ? `${message} ${hint}` : message) },
      locations: [locationOf(found.file || fallback, found, base)],
      properties: defined({ skill, target, path, expected, actual }),
    };
  });
  const rules = codes.map(ruleOf);
  return {
    $schema: "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "panskill", version: VERSION, rules } }, columnKind: "utf16CodeUnits", results }],
  };
}

/** Brackets would make a link, and braces a placeholder (3.11.5 and 3.11.6). */
const literal = (text: string): string => text.replace(/[[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");

function ruleOf(id: string): ReportingDescriptor {
  const [severity, meaning] = own(CODES, id) ?? (["error", "The check itself failed."] as const);
  const fix = own(FIXES, id);
  const help = [
    meaning,
    fix && `\`panskill check --fix\` ${fix}.`,
    isTunable(id) && `\`rules\` in ${CONFIG_FILE} changes the severity of \`${id}\`, or turns it off.`,
  ];
  return {
    id,
    shortDescription: { text: literal(meaning) },
    fullDescription: { text: literal(meaning) },
    help: { text: literal(help.filter(Boolean).join(" ")) },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

function locationOf(file: string, { line = 1, column = 1, endLine, endColumn }: Place, base: string): Location {
  const path = relative(base, file) || ".";
  const segments = path.split(sep);
  const uri =
    isAbsolute(path) || segments[0] === ".." ? pathToFileURL(file).href : segments.map(encodeURIComponent).join("/");
  const region = defined({ startLine: line, startColumn: column, endLine, endColumn });
  return { physicalLocation: { artifactLocation: { uri }, region } };
}
