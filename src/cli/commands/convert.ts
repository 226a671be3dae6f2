import type { Command } from "commander";
import { resolveTargets } from "../../io/targets.ts";
import { listOf, plural } from "../../model/diagnostics.ts";
import type { FieldFate } from "../../model/format.ts";
import { grouped } from "../../model/grouped.ts";
import { joinPath } from "../../model/paths.ts";
import { type ConvertedSkill, type ConvertOptions, convert } from "../../project/convert.ts";
import { type DisplayOptions, finish, summaryOf, withTally } from "../finish.ts";
import { commaList, withDisplayOptions, withExamples, withOptions, withSignerOptions } from "../options.ts";
import { howToInstall } from "../plugins.ts";
import { progressBar } from "../progress.ts";
import { LISTED } from "../render.ts";
import { type Colors, printable, table } from "../terminal.ts";

type Options = Omit<ConvertOptions, "target"> & DisplayOptions & { to: string };

export function define(command: Command): void {
  command
    .argument("<source...>", "skill folders, folders of skills, or files")
    .requiredOption("-t, --to <targets>", "targets, apart by commas, or the path of a target file", commaList)
    .requiredOption("-o, --out <folder>", "gets <name>/, or <target>/<name>/ for several targets")
    .option("--check", "write nothing, and fail if the output is not up to date")
    .option("--strict", "fail on a warning too")
    .option("--force", "replace files that panskill did not write, or that were edited since");
  withSignerOptions(withOptions(command, "writing", "bundling"));
  withDisplayOptions(withOptions(command, "choosing", "reading", "api", "fetching"));
  withExamples(
    command,
    "convert .claude/skills --to codex -o .agents/skills",
    "convert skills --to claude,openapi,gpt-action --server-url https://skills.example.com -o out",
    "convert refund.json --to claude -o .claude/skills",
    "convert skills --to plugin --bundle-name my-tools -o marketplace",
    "convert skills --to codex --verify-key author.pub --key release.key -o out",
  ).action(run);
}

async function run(sources: string[], options: Options): Promise<void> {
  const { to: target, out, check } = options;
  const { update: onProgress, stop } = progressBar("Converting");
  const { ok, skills, parts, plugins, diagnostics, changes } = await convert(sources, {
    ...options,
    target,
    onProgress,
  }).finally(stop);
  const stale = changes.flatMap(({ kind, path }) => (kind === "remove" && !check ? joinPath(out, path) : []));
  const idle = skills.length > 0 ? `${out} is up to date` : `Wrote 0 files to ${out}`;
  const done = check ? `${plural(changes.length, "file")} would change in ${out}` : (summaryOf(changes, out) ?? idle);
  const installing = plugins && !check ? howToInstall(plugins, await resolveTargets(target), out) : [];
  finish({ ok, skills, parts, plugins, diagnostics }, options, (colors) => [
    ...listing(skills, options, colors),
    ...installing,
    ...(stale.length > 0 ? [printable(`Removed: ${listOf(stale, LISTED)}`)] : []),
    withTally(done, ok, diagnostics, colors),
  ]);
}

function listing(skills: ConvertedSkill[], { out, verbose }: Options, colors: Colors): string[] {
  if (skills.length > LISTED && !verbose) {
    const counts = new Map<string, number>();
    for (const { target } of skills) counts.set(target, (counts.get(target) ?? 0) + 1);
    return table(Array.from(counts, ([target, count]) => [target, plural(count, "skill")]));
  }
  return skills.flatMap(({ name, target, folder, files, fates }) => {
    const changed = fates.filter(({ fate }) => fate !== "native");
    const rows = (verbose ? changed : folded(changed)).map(({ field, fate, note = "" }) => [`  ${field}`, fate, note]);
    const heading = `${colors.bold(printable(name))} → ${target}: ${printable(joinPath(out, folder))} ${colors.dim(`(${plural(files.length, "file")})`)}`;
    return [heading, ...table(rows, (cell, _, column) => (column === 2 ? colors.dim(cell) : cell))];
  });
}

/** An API may have a thousand operations, so those with one fate share a row. */
function folded(fates: readonly FieldFate[]): FieldFate[] {
  const groups = grouped(fates, ({ field, fate, note }) => [
    field.startsWith("operations.") ? `${fate} ${note}` : field,
  ]);
  return [...groups.values()].flatMap((group) =>
    group.length > 3 ? { ...(group[0] as FieldFate), field: plural(group.length, "operation") } : group,
  );
}
