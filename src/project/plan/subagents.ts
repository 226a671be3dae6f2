// Which folder gets which copy of a subagent, for `build` and `add`.

import { resolve } from "node:path";
import { mayHaveGuards } from "../../compiler/bundle/plugin.ts";
import { manifestOf } from "../../compiler/read-each.ts";
import {
  compileSubagent,
  type LoadedSubagent,
  type SubagentOptions,
  unenforcedInPlace,
} from "../../compiler/subagents/index.ts";
import { realPathOf } from "../../io/disk/paths.ts";
import { type Diagnostic, diagnostic, diagnosticsOf, type Report } from "../../model/diagnostics.ts";
import type { CompiledSubagent } from "../../model/package.ts";
import type { Target } from "../../model/target.ts";
import { foldersOf, type Placement, placementAt, planFolders, shownIn } from "./routes.ts";
import type { RuntimeFolders } from "./runtime-folders.ts";
import { standInFor, takesStandIn } from "./stand-in.ts";

export interface LayoutOptions extends Pick<SubagentOptions, "allowUnenforced" | "carry"> {
  /** The names of the runtimes that are to get it. */
  runtimes: readonly string[];
  /** As for a skill: a runtime that reads the source needs no copy, and each copy suits the project's other runtimes. */
  isAuthors?: boolean;
}

export interface SubagentLayout {
  copies: (Placement & { compiled: CompiledSubagent })[];
  /** Runtime folders that hold the source itself. */
  inPlace: Placement[];
  /** The folders in which it may not lie. */
  refused: string[];
}

/** `folders` are those of subagents. A refusal in one folder costs no other its copy. */
export async function layOut(
  loaded: LoadedSubagent,
  folders: RuntimeFolders,
  options: LayoutOptions,
  reportOfRun: Report,
): Promise<SubagentLayout> {
  const { scope } = folders;
  const file = manifestOf(loaded.source);
  const report: Report = (found) => reportOfRun({ skill: loaded.name, ...found });
  const wanting = folders.runtimes.filter(({ name }) => options.runtimes.includes(name));
  const holders = options.isAuthors ? folders.holdersOf({ realPath: realPathOf(resolve(file)) }) : [];
  const layout: SubagentLayout = { copies: [], inPlace: [], refused: [] };
  const refusals = new Map<Placement, Diagnostic[]>();
  // A runtime whose own copy hides the others no longer has a say in them.
  let readers = options.isAuthors ? folders.runtimes : wanting;

  async function tryFolder(folder: string): Promise<CompiledSubagent | undefined> {
    if ([...holders, ...layout.refused].includes(folder)) return undefined;
    const placement = placementAt(folder, readers, scope);
    const found: Diagnostic[] = [];
    try {
      const shown = shownIn(scope, folder);
      const compiled = await compileSubagent(loaded, placement.readers, { ...options, folder: shown }, (each) =>
        found.push(each),
      );
      for (const each of found) report({ target: placement.target.name, ...each });
      layout.copies.push({ ...placement, compiled });
      return compiled;
    } catch (error) {
      layout.refused.push(folder);
      refusals.set(placement, diagnosticsOf(error, file));
      return undefined;
    }
  }
  const ownFolderOf = (runtime: Target): string => foldersOf(runtime, scope)[0] as string;
  const readsInPlace = (runtime: Target): boolean => foldersOf(runtime, scope).some((each) => holders.includes(each));
  const hasCopy = (runtime: Target): boolean => layout.copies.some((each) => each.readers.includes(runtime));

  /** These go without it, and get a stand-in that hides the others' copies. */
  const shielded: Target[] = [];
  for (const runtime of wanting.filter(({ subagents }) => subagents?.ownWins)) {
    if (readsInPlace(runtime) && !unenforcedInPlace(loaded, runtime)) continue;
    const compiled = await tryFolder(ownFolderOf(runtime));
    if (!compiled && !readsInPlace(runtime) && takesStandIn(runtime)) shielded.push(runtime);
    if (compiled?.name === loaded.name || shielded.includes(runtime))
      readers = readers.filter((each) => each !== runtime);
  }
  const waiting = (): Target[] =>
    wanting.filter((each) => !hasCopy(each) && !readsInPlace(each) && !shielded.includes(each));
  for (const { folder } of planFolders(waiting(), scope)) await tryFolder(folder);
  for (const runtime of waiting()) await tryFolder(ownFolderOf(runtime));

  for (const [{ folder, readers: refusing, target }, faults] of refusals) {
    const missing = refusing.filter((each) => !hasCopy(each) && !readsInPlace(each));
    if (missing.length > 0)
      for (const fault of faults) report({ target: target.name, ...asRefusal(fault, folder, missing) });
  }
  for (const runtime of shielded) {
    const found = layout.copies.filter(({ folder }) => foldersOf(runtime, scope).includes(folder));
    const placement = placementAt(ownFolderOf(runtime), [runtime], scope);
    for (const name of new Set(found.map(({ compiled }) => compiled.name)))
      layout.copies.push({ ...placement, compiled: standInFor(name, runtime) });
  }
  layout.inPlace = holders
    .map((folder) => placementAt(folder, readers, scope))
    .filter((each) => each.readers.length > 0);
  for (const placement of layout.inPlace) checkInPlace(loaded, placement, report);
  const home = loaded.source.takenFrom ?? loaded.package;
  if (layout.copies.length > 0 && home.plugin && mayHaveGuards(home))
    (await import("../../compiler/bundle/unmet-guard.ts")).withoutHooks(loaded.instructions, home, report);
  return layout;
}

/** The runtimes go without, which fails no run. */
function asRefusal(fault: Diagnostic, folder: string, missing: readonly Target[]): Diagnostic {
  if (fault.code !== "unenforced-restriction") return fault;
  const shared =
    missing.length > 1
      ? ` ${missing.map(({ title }) => title).join(" and ")} share ${folder}, so each goes without.`
      : "";
  return { ...fault, severity: "warning", code: "part-refused", message: fault.message + shared };
}

function checkInPlace(loaded: LoadedSubagent, { folder, readers }: Placement, report: Report): void {
  for (const reader of readers) {
    const ability = unenforcedInPlace(loaded, reader);
    if (!ability) continue;
    const message = `${reader.title} reads "${loaded.name}" from ${folder} as it stands, and cannot ${ability}.`;
    const hint = "Move the subagent to a folder that no runtime reads, and it is written only where its limit holds.";
    report(diagnostic("read-in-place", message, { ...loaded.file.locate("tools"), target: reader.name, hint }));
  }
}
