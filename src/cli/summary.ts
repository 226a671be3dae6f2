// What a source may do, on one screen. `review` and `add` print it.

import { GRANT_KINDS, type Grant, type GrantKind } from "../compiler/review/facts.ts";
import { listOf } from "../model/diagnostics.ts";
import { folderOf } from "../model/paths.ts";
import type { Reviewed, Reviews } from "../project/reviewed.ts";
import type { RenderOptions } from "./render.ts";
import { type Colors, printable, table } from "./terminal.ts";

/** With their headings. There is room for a row of each kind. */
const LINES = 26;
const WIDEST_VALUE = 64;
/** That a source has none of these is worth a word. */
const USUAL: GrantKind[] = ["tool", "shell", "hook", "mcp", "script", "hidden", "host"];
/** Each of these gets half the rows of the others, when not all fit. */
const PLENTIFUL: GrantKind[] = ["subagent", "script", "comment", "host"];

/** One value, with each place that states it. */
type Row = { value: string; places: Set<string> };

export const shortId = (id: string): string => id.replace(/^sha256:(.{12}).*/, "$1");

export function reviewLines(reviews: Reviews, { verbose }: RenderOptions, colors: Colors): string[] {
  const all = [...reviews.skills, ...reviews.subagents, ...reviews.packages];
  if (all.length === 0) return [];
  const grants = all.flatMap((each) => each.grants);
  const top = commonFolder(grants);
  const kinds = rowsByKind(grants, top);
  const quotas = shareOut(kinds);
  let isCut = false;
  const sections = [...kinds].flatMap(([kind, rows]) => {
    const shown = verbose ? rows : rows.slice(0, quotas.get(kind));
    const count = shown.length < rows.length ? colors.dim(` (${shown.length} of ${rows.length})`) : "";
    isCut ||= count !== "" || shown.some(({ value, places }) => value.length > WIDEST_VALUE || places.size > 1);
    const lines = verbose ? shown.flatMap((row) => inFull(row, colors)) : inShort(shown, colors);
    return [colors.bold(capitalized(GRANT_KINDS[kind])) + count, ...lines];
  });
  const absent = USUAL.flatMap((kind) => (kinds.has(kind) ? [] : GRANT_KINDS[kind]));
  return [
    ...(top ? [colors.dim(printable(`In ${top}`))] : []),
    ...sections,
    ...(absent.length > 0 ? [`No ${absent.join(", ").replace(/, (?!.*,)/, " or ")}.`] : []),
    printable(signersOf([...reviews.skills, ...reviews.subagents])),
    ...(isCut && !verbose ? [colors.dim("--verbose shows each fact in full, with each of its places.")] : []),
  ];
}

const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function rowsByKind(grants: readonly Grant[], top: string): Map<GrantKind, Row[]> {
  const kinds = new Map(Object.keys(GRANT_KINDS).map((kind) => [kind as GrantKind, new Map<string, Row>()]));
  for (const { kind, value, target, file, line } of grants) {
    const path = file.slice(top.length);
    // A script is its place.
    const [key, place] =
      kind === "script" ? [path, undefined] : [value + (target ? ` (for ${target})` : ""), `${path}:${line}`];
    const row = kinds.get(kind)?.get(key) ?? {
      value: key.replace(/\r?\n\s*/g, " ↵ ").replace(/\s+/g, " "),
      places: new Set(),
    };
    if (place) row.places.add(place);
    kinds.get(kind)?.set(key, row);
  }
  const scripts = kinds.get("script");
  const ranks: Partial<Record<GrantKind, (row: Row) => number>> = {
    // A hundred narrow patterns must not push `Bash` off the screen, nor a hundred links the host that code names.
    tool: ({ value }) => (/^(Bash|\*)(\(\*?:?\*\))?( |$)/.test(value) ? 0 : value.includes("(") ? 2 : 1),
    host: ({ places }) => ([...places].some((place) => scripts?.has(place.replace(/:\d+$/, ""))) ? 0 : 1),
  };
  const filled = [...kinds].filter(([, rows]) => rows.size > 0);
  return new Map(filled.map(([kind, rows]) => [kind, ranked([...rows.values()], ranks[kind])]));
}

const ranked = (rows: Row[], rank: (row: Row) => number = () => 0): Row[] =>
  rows
    .map((row) => [rank(row), row] as const)
    .sort(([a], [b]) => a - b)
    .map(([, row]) => row);

/** Each kind gets a row, and then more in turn. */
function shareOut(kinds: ReadonlyMap<GrantKind, Row[]>): Map<GrantKind, number> {
  const turns = [...kinds].flatMap(([kind, rows]) =>
    rows.slice(0, LINES).map((_, index) => ({ kind, turn: index * (PLENTIFUL.includes(kind) ? 2 : 1) })),
  );
  const quotas = new Map<GrantKind, number>();
  for (const { kind } of turns.sort((a, b) => a.turn - b.turn).slice(0, LINES - kinds.size))
    quotas.set(kind, (quotas.get(kind) ?? 0) + 1);
  return quotas;
}

function inShort(rows: readonly Row[], colors: Colors): string[] {
  const cells = rows.map(({ value, places }) => {
    const isLong = value.length > WIDEST_VALUE && places.size > 0;
    return ["", isLong ? `${value.slice(0, WIDEST_VALUE - 1).toWellFormed()}…` : value, listOf([...places], 1)];
  });
  return table(cells, (cell, _, column) => (column === 2 && cell ? colors.dim(cell) : cell));
}

function inFull({ value, places }: Row, colors: Colors): string[] {
  const where = Array.from(places, (place) => colors.dim(printable(place)));
  return where.length > 1
    ? [`  ${printable(value)}`, ...where.map((each) => `    ${each}`)]
    : [["", printable(value), ...where].join("  ")];
}

/** An address or a long path is told once. A short one stays, so that a terminal can open the place. */
function commonFolder(grants: readonly Grant[]): string {
  let folder = folderOf(grants[0]?.file ?? "");
  for (const { file } of grants) while (folder && !file.startsWith(`${folder}/`)) folder = folderOf(folder);
  return folder.length > 24 ? `${folder}/` : "";
}

function signersOf(all: readonly Reviewed[]): string {
  const counts = new Map<string, number>();
  for (const state of all.map(stateOf)) counts.set(state, (counts.get(state) ?? 0) + 1);
  const states = Array.from(counts, ([state, count]) => (counts.size > 1 ? `${state} (${count})` : state));
  return `${capitalized(listOf(states, 3)) || "Unsigned"}.`;
}

function stateOf({ signer, signatures = [] }: Reviewed): string {
  if (signer) return `signed by ${shortId(signer)}`;
  if (signatures.length === 0) return "unsigned";
  if (signatures.some(({ fault }) => fault)) return "with a signature that cannot be read";
  const named =
    listOf(
      signatures.flatMap(({ signers }) => signers.map(shortId)),
      2,
    ) || "an unnamed key";
  const isChanged = signatures.some(({ isIntact }) => isIntact === false);
  return `said to be signed by ${named}, ${isChanged ? "and changed since" : "which is no key that you gave"}`;
}
