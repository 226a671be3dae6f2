// The report of `add`, `install`, `update` and `remove`.

import { existsSync } from "node:fs";
import { statementOf } from "../compiler/review/facts.ts";
import { listOf, plural } from "../model/diagnostics.ts";
import { baseName, folderOf } from "../model/paths.ts";
import type { FileChange } from "../project/install/changes.ts";
import { subagentId } from "../project/install/lock.ts";
import type { InstalledSkill, InstallResult } from "../project/install/result.ts";
import type { Upstream } from "../project/install/upstream.ts";
import type { Gained } from "../project/install/vet.ts";
import { counted, type DisplayOptions, finish, withTally } from "./finish.ts";
import { LISTED, renderDiff } from "./render.ts";
import { reviewLines, shortId } from "./summary.ts";
import { type Colors, printable, table } from "./terminal.ts";

/** A dry run shows the diff of this many files. */
const DIFFED = 20;

export function showInstalled(result: InstallResult, options: DisplayOptions & { dryRun?: boolean }): void {
  const { ok, skills, subagents, diagnostics, lockFile, pruned, review, gained = [], changes, upstream = [] } = result;
  const isChanged = ({ status }: InstalledSkill): boolean => status !== "unchanged";
  const prunedFiles = pruned.filter((path) => /\.(md|toml)$/.test(path)).length;
  const changed = counted({
    skill: skills.filter(isChanged).length + pruned.length - prunedFiles,
    subagent: subagents.filter(isChanged).length + prunedFiles,
  });
  const idle = ok && existsSync(lockFile) ? `Everything in ${lockFile} is up to date` : "Nothing was changed";
  const waiting = gained.filter(({ isAccepted }) => !isAccepted).length;
  const planned = `Would change ${changed || "nothing"}${changed && waiting > 0 ? `, ${waiting} only with your consent` : ""}`;
  const done = options.dryRun ? planned : changed ? `Changed ${changed}` : idle;
  finish(result, options, (colors) => {
    const rows = [
      ...rowsOf([...skills, ...subagents], options),
      ...pruned.map((folder) => ["removed", baseName(folder), "", "", folder]),
    ];
    return [
      ...diffLines(changes ?? [], options, colors),
      ...(review ? reviewLines(review, options, colors) : []),
      ...gainLines(gained, colors),
      ...table(rows, (cell, _, column) => (column === 1 ? colors.bold(cell) : column > 1 ? colors.dim(cell) : cell)),
      ...(result.settings && !options.dryRun ? [printable(`Updated ${listOf(result.settings)}.`)] : []),
      ...upstream.flatMap((each) => upstreamLines(each, options)).map(printable),
      withTally(done, ok, diagnostics, colors),
    ];
  });
}

/** Each in full, since this is what the user consents to. */
export const gainLines = (gained: readonly Gained[], colors: Colors): string[] =>
  gained.flatMap(({ name, gains, losses }) => {
    const line = (verb: string, what: string): string =>
      `${colors.bold(printable(name))} ${colors.yellow(verb)} ${printable(what)}`;
    return [
      ...gains.map(
        (each) => `${line("gains", statementOf(each))}  ${colors.dim(printable(`${each.file}:${each.line}`))}`,
      ),
      ...losses.map((each) => line("loses the restriction", each)),
    ];
  });

/** An update is always listed. Many of another status share a row. */
function rowsOf(items: readonly InstalledSkill[], { verbose }: DisplayOptions): string[][] {
  return [...new Set(items.map(({ status }) => status))].flatMap((status) => {
    const all = items.filter((each) => each.status === status);
    if (verbose || status === "updated" || all.length <= 2 * LISTED) return all.map(rowOf);
    const subagent = all.filter(({ kind }) => kind).length;
    const signers = [...new Set(all.map(({ signer }) => signedBy(signer)))];
    const folders = new Set(all.flatMap((each) => each.folders.map(folderOf)));
    return [
      [status, counted({ skill: all.length - subagent, subagent }), "", listOf(signers, 2), [...folders].join(", ")],
    ];
  });
}

type Revision = NonNullable<InstalledSkill["previous"]>;

const revisionOf = ({ commit, version, digest }: Revision): string =>
  version ?? shortId(commit?.slice(0, 12) ?? digest);

const signedBy = (signer: string | null): string => (signer ? `signed by ${shortId(signer)}` : "unsigned");

function rowOf(skill: InstalledSkill): string[] {
  const { previous = skill } = skill;
  const moved = (show: (each: Revision) => string): string => [...new Set([previous, skill].map(show))].join(" → ");
  return [
    skill.status,
    skill.kind ? subagentId(skill.name) : skill.name,
    moved(revisionOf),
    moved(({ signer }) => signedBy(signer)),
    skill.folders.join(", "),
  ];
}

/** Several runtimes' copies often change alike, which is shown once. */
function diffLines(changes: readonly FileChange[], { verbose }: DisplayOptions, colors: Colors): string[] {
  const distinct = new Map<string, string>();
  for (const { path, diff } of changes) {
    const key = diff?.replaceAll(path, baseName(path)) ?? "";
    if (diff && !distinct.has(key)) distinct.set(key, diff);
  }
  const shown = [...distinct.values()].slice(0, verbose ? undefined : DIFFED);
  const hidden = distinct.size - shown.length;
  return [
    ...shown.flatMap((diff) => renderDiff(diff, colors)),
    ...(hidden > 0 ? [colors.dim(`${plural(hidden, "more file")} would change. See them with --verbose.`)] : []),
  ];
}

function upstreamLines({ source, added, others, gone }: Upstream, { verbose }: DisplayOptions): string[] {
  const line = (what: string, names: string[], advice: string) =>
    names.length > 0 ? `${what} ${source}: ${listOf(names, verbose ? Infinity : LISTED)}. ${advice}` : [];
  return [
    line("New in", added, "`panskill add` installs them."),
    line("New or not chosen in", others, "`panskill add` installs them."),
    line("Gone from", gone, "`panskill remove` uninstalls them."),
  ].flat();
}
