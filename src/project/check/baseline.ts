// The findings that a repository has accepted for now, so that only new ones show. An entry has no line, no message
// and no absolute path: it outlasts edits around it, a reworded release, and the way to another machine.

import { readFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import * as z from "zod";
import { toPosix } from "../../io/disk/paths.ts";
import { isAddress } from "../../io/kinds.ts";
import { putFile } from "../../io/output/write-file.ts";
import type { Diagnostic } from "../../model/diagnostics.ts";
import { compareText, memoryFile } from "../../model/files.ts";
import { defined } from "../../model/json.ts";
import { LIMITS } from "../../model/limits.ts";
import { documentOf } from "../../model/text/document.ts";
import { parseJson } from "../../model/text/json.ts";
import { validate } from "../../model/text/validate.ts";
import { isTunable } from "../severities.ts";

const EntrySchema = z.strictObject({
  file: z.string().optional(),
  code: z.string(),
  path: z.string().optional(),
  subject: z.string().optional(),
  target: z.string().optional(),
  count: z.int().min(1).optional(),
});
const BaselineSchema = z.strictObject({ baselineVersion: z.literal(1), findings: z.array(EntrySchema) });

/** `file` counts from the baseline's folder. `count` is absent for one. */
export type Entry = z.infer<typeof EntrySchema>;

/** Whether a run looked for a finding: by its absolute file, if it has one, and its target. */
export type Scope = (file: string | undefined, target: string | undefined) => boolean;

export interface Comparison {
  /** The findings that the baseline lacks. */
  fresh: Diagnostic[];
  /** How many it has. */
  known: number;
  /** The entries that were looked for and not found. */
  mended: Entry[];
}

export function readBaseline(file: string): Entry[] {
  const document = documentOf(memoryFile(file, readFileSync(file)), "", LIMITS.carryBytes);
  return validate(BaselineSchema, parseJson(document), document).findings;
}

export function compare(
  file: string,
  entries: readonly Entry[],
  found: readonly Diagnostic[],
  scope: Scope,
): Comparison {
  const left = tally(entries);
  const fresh = found.filter((each) => {
    const entry = mayBeAccepted(each) ? left.get(keyOf(entryOf(each, file))) : undefined;
    return !entry || entry.count-- <= 0;
  });
  const mended = [...left.values()].filter((entry) => entry.count > 0 && isIn(scope, entry, file)).map(asStored);
  return { fresh, known: found.length - fresh.length, mended };
}

/** Accepts what a run found, and keeps the entries that it did not look for. Gives all entries. */
export function updateBaseline(
  file: string,
  earlier: readonly Entry[],
  found: readonly Diagnostic[],
  scope: Scope,
): Entry[] {
  const kept = tally(earlier.filter((entry) => !isIn(scope, entry, file)));
  const accepted = tally(found.filter(mayBeAccepted).map((each) => entryOf(each, file)));
  const entries = [...new Map([...kept, ...accepted])]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, entry]) => asStored(entry));
  // An entry to a line, so that a review and a merge go by findings.
  const lines = entries.map((entry) => `\n    ${JSON.stringify(entry)}`).join();
  putFile(file, `{\n  "baselineVersion": 1,\n  "findings": [${lines}\n  ]\n}\n`);
  return entries;
}

/** A broken file may be accepted. A source that is missing, or cannot be fetched, may not. */
const mayBeAccepted = ({ code, line }: Diagnostic): boolean =>
  isTunable(code) || (line !== undefined && code !== "io-error");

function entryOf({ file, code, path, subject, target }: Diagnostic, baseline: string): Entry {
  // This one is about all skills, and is told at whichever has the longest description.
  if (file === undefined || code === "catalogue-budget") return { code, target };
  const from = isAddress(file) ? file : toPosix(relative(dirname(baseline), file)).normalize();
  return { file: from, code, path, subject, target };
}

const isIn = (scope: Scope, { file, target }: Entry, baseline: string): boolean =>
  scope(file === undefined || isAddress(file) ? file : resolve(dirname(baseline), file), target);

const keyOf = ({ file, code, path, subject, target }: Entry): string => [file, code, path, subject, target].join("\0");

const asStored = ({ file, code, path, subject, target, count }: Entry): Entry =>
  defined({ file, code, path, subject, target, count: count === 1 ? undefined : count });

function tally(entries: readonly Entry[]): Map<string, Entry & { count: number }> {
  const counted = new Map<string, Entry & { count: number }>();
  for (const entry of entries) {
    const key = keyOf(entry);
    counted.set(key, { ...entry, count: (counted.get(key)?.count ?? 0) + (entry.count ?? 1) });
  }
  return counted;
}
