// Diagnostics for a person: each with its place and source line, and for a long run a summary by cause.

import { CODES, type Severity } from "../model/codes.ts";
import { type Diagnostic, listOf, type Place } from "../model/diagnostics.ts";
import { own } from "../model/json.ts";
import { type Colors, printable, table } from "./terminal.ts";

/** Up to this many skills or diagnostics, each is shown. Past it, they are summed up. */
export const LISTED = 12;
const ERRORS_OF_A_CAUSE = 25;
/** Each of these needs a look, however long the run. */
const ALWAYS_SHOWN = ["permission-restored", "not-restored"];
/** Notes of what the run did with files and sources, which nobody should have to ask for. */
const SHOWN_NOTES = [
  "left-out",
  "output-ignored",
  "credentials-omitted",
  "skill-brought",
  "listed-apart",
  "passed-over",
  "name-qualified",
];

export const wordFor = (severity: string): string => (severity === "info" ? "note" : severity);

const RANKS: Record<Severity, number> = { error: 0, warning: 1, info: 2 };
const tint = (colors: Colors, severity: Severity) =>
  ({ error: colors.red, warning: colors.yellow, info: colors.cyan })[severity];

/** A diagnostic that stands for the same one of other targets. */
type Cause = Diagnostic & { targets?: string };

function groupBy(
  diagnostics: readonly Diagnostic[],
  keyOf: (each: Diagnostic) => string,
): [Diagnostic, ...Diagnostic[]][] {
  const groups = new Map<string, [Diagnostic, ...Diagnostic[]]>();
  for (const each of diagnostics) if (!groups.get(keyOf(each))?.push(each)) groups.set(keyOf(each), [each]);
  return [...groups.values()];
}

const distinct = (values: readonly (string | undefined)[]): string[] =>
  [...new Set(values)].filter((each) => each !== undefined);

/** Warnings of one kind at one place differ only in their target's name. An error says what was not written where. */
function acrossTargets(diagnostics: readonly Diagnostic[]): Cause[] {
  const placeOf = ({ severity, code, file, line, column, path, target, message }: Diagnostic): string =>
    JSON.stringify([code, file, line, column, path, (severity === "error" || !target) && [target, message]]);
  return groupBy(diagnostics, placeOf).flatMap((all): Cause[] => {
    const targets = distinct(all.map(({ target }) => target));
    const ofFirst = all.filter(({ target }) => target === all[0].target);
    return targets.length > 1 && ofFirst.length * targets.length === all.length
      ? ofFirst.map((each) => ({ ...each, targets: targets.join(", ") }))
      : all;
  });
}

/** A place of several lines is underlined to the end of its first. */
function underlineOf(excerpt: string, place: Place): [indent: string, underline: string] {
  const { line, column = 1, endLine = line, endColumn = column, excerptColumn = 1 } = place;
  const start = excerptColumn - 1;
  const marked = excerpt.slice(start, endLine === line ? start + endColumn - column : undefined);
  return [" ".repeat(widthOf(excerpt.slice(0, start))), "^".repeat(widthOf(marked) || 1)];
}

/** These take two cells of a terminal, as does an emoji, whose two units count already. */
const WIDE = /[\u1100-\u115F\u2E80-\uA4CF\uAC00-\uD7A3\uF900-\uFAFF\uFF01-\uFF60]/g;

const widthOf = (text: string): number => printable(text).length + (text.match(WIDE)?.length ?? 0);

function renderDiagnostic({ severity, code, message, ...details }: Cause, colors: Colors): string[] {
  const { file, line, column, excerpt, expected, actual, hint, targets } = details;
  const paint = tint(colors, severity);
  const place = file ? `${colors.bold(printable(file))}${line ? `:${line}:${column}` : ""}: ` : "";
  const lines = [`${place}${paint(colors.bold(wordFor(severity)))}: ${printable(message)} ${colors.dim(`[${code}]`)}`];
  if (excerpt?.trim()) {
    const number = String(line).padStart(4);
    const [indent, underline] = underlineOf(excerpt, details);
    lines.push(
      `${colors.dim(`${number} |`)} ${printable(excerpt)}`,
      `${colors.dim(`${" ".repeat(number.length)} |`)} ${indent}${paint(underline)}`,
    );
  }
  for (const [label, text] of Object.entries({ expected, found: actual, for: targets, hint })) {
    if (text !== undefined) lines.push(`     ${colors.dim("=")} ${colors.bold(label)}: ${printable(text)}`);
  }
  return [...lines, ""];
}

export interface RenderOptions {
  verbose?: boolean;
}

/** Notes wait for `verbose`. A long run shows its errors, one warning of each cause, and a summary. */
export function renderDiagnostics(found: readonly Diagnostic[], colors: Colors, options: RenderOptions): string[] {
  const wanted = found.filter(
    ({ severity, code }) => options.verbose || severity !== "info" || SHOWN_NOTES.includes(code),
  );
  const diagnostics = acrossTargets(wanted);
  if (diagnostics.length <= LISTED) return diagnostics.flatMap((each) => renderDiagnostic(each, colors));

  const causes = groupBy(diagnostics, ({ severity, code }) => `${severity} ${code}`).map((all) => ({ all, ...all[0] }));
  causes.sort((a, b) => RANKS[b.severity] - RANKS[a.severity] || a.all.length - b.all.length);

  const isOneSkill = diagnostics.every(({ skill }) => skill === diagnostics[0]?.skill && skill !== undefined);
  const quotas = { error: ERRORS_OF_A_CAUSE, warning: 1, info: 1 };
  const quota = ({ severity, code }: Diagnostic): number =>
    ALWAYS_SHOWN.includes(code) ? Infinity : quotas[isOneSkill ? "error" : severity];
  const shown = options.verbose ? diagnostics : causes.flatMap((cause) => cause.all.slice(0, quota(cause)));
  const ranked = causes.toReversed();
  const rows = ranked.map(({ all, severity, code }) => [
    String(all.length).padStart(6),
    wordFor(severity),
    code,
    listOf(distinct(all.map(({ skill, file }) => skill ?? file)), 2).replace(/^./, "in $&"),
    listOf(distinct(wanted.flatMap((each) => (each.code === code ? each.target : []))), 3),
    own(CODES, code)?.[1] ?? "",
  ]);
  const summary = table(rows, (cell, row, column) =>
    column === 1 ? tint(colors, ranked[row]?.severity ?? "info")(cell) : column > 2 ? colors.dim(cell) : cell,
  );
  const hidden = diagnostics.length - shown.length;
  return [
    ...shown.flatMap((each) => renderDiagnostic(each, colors)),
    colors.bold("By cause:"),
    ...summary,
    ...(hidden > 0 ? [colors.dim(`${hidden} more are not shown. See them with --verbose or --json.`)] : []),
    "",
  ];
}

/** A unified diff, for the terminal. A carriage return is shown, since it may be all that differs. */
export function renderDiff(diff: string, colors: Colors): string[] {
  const paints: Record<string, (text: string) => string> = { "+": colors.green, "-": colors.red, "@": colors.cyan };
  return diff
    .replace(/\n$/, "")
    .split("\n")
    .map((line, index) => {
      const paint = index < 2 ? colors.bold : (paints[line.charAt(0)] ?? String);
      return paint(line.replace(/\r$/, "␍").split("\t").map(printable).join("\t"));
    });
}
