import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { sep } from "node:path";
import { type Command, Option } from "commander";
import { resolveTarget, resolveTargets } from "../../io/targets.ts";
import { type Diagnostic, diagnostic, passes, plural } from "../../model/diagnostics.ts";
import type { Target } from "../../model/target.ts";
import { type LooseFile, looseFilesOf } from "../../project/install/loose-files.ts";
import { type Provenance, provenances } from "../../project/install/provenance.ts";
import { runtimesInUse } from "../../project/plan/in-use.ts";
import { restrictionsOf, type Sighting, takeInventory } from "../../registry/inventory.ts";
import { originOf, type RegisteredSkill } from "../../registry/registered.ts";
import { notLoaded, startedByModel } from "../../registry/sighted.ts";
import { type DisplayOptions, finish } from "../finish.ts";
import { commaList, withDisplayOptions, withExamples, withOptions } from "../options.ts";
import { shortId } from "../summary.ts";
import { type Colors, table } from "../terminal.ts";

interface ListOptions extends DisplayOptions {
  runtime?: string;
  from?: string;
  nested?: boolean;
  strict?: boolean;
  duplicates?: "shadow" | "error";
}

/** What a lock file says of it. */
interface Installed {
  installed?: Provenance;
}

export function define(command: Command): void {
  command
    .argument(
      "[root...]",
      "folders to search, weakest first (default: those of the runtimes in use, here and in your home)",
    )
    .option("-r, --runtime <runtimes>", "only the folders that these runtimes read", commaList)
    .addOption(
      new Option("--duplicates <policy>", "what two skills of one name do (default: shadow)").choices([
        "shadow",
        "error",
      ]),
    )
    .option("--strict", "fail on a warning too");
  withExamples(
    withDisplayOptions(withOptions(command, "from", "nested")),
    "list",
    "list --runtime codex",
    "list ~/skills ./skills --json",
  ).action(run);
}

async function run(roots: string[], options: ListOptions): Promise<void> {
  const runtimes = options.runtime ? await resolveTargets(options.runtime) : await runtimesInUse();
  const from = options.from === undefined ? undefined : await resolveTarget(options.from);
  const diagnostics: Diagnostic[] = roots
    .filter((root) => !existsSync(root))
    .map((root) => diagnostic("io-error", `${root} does not exist.`, { file: root }));
  const found = await takeInventory(roots, runtimes, { ...options, from }, (each) => {
    // No runtime reads a carry file, so what one would have restored is no news.
    if (each.severity !== "info" && each.code !== "not-restored") diagnostics.push(each);
  });
  // In a folder that was named, each skill is shown, whoever loads it.
  const isUnloaded = ({ runtimes, hiddenBy }: Sighting) => roots.length === 0 && runtimes.length + hiddenBy.size === 0;
  diagnostics.push(...found.filter(isUnloaded).flatMap(notLoaded));
  const provenanceOf = await provenances((each) => diagnostics.push(each));
  const sightings = found
    .filter((each) => !isUnloaded(each))
    .map((sighting) => ({
      ...sighting,
      ...restrictionsOf(sighting, runtimes),
      installed: provenanceOf(sighting.entry.location),
    }));
  diagnostics.push(...sightings.flatMap(startedByModel));
  const visible = sightings.filter(({ runtimes, hiddenBy }) => runtimes.length > 0 || hiddenBy.size === 0);
  const skills = visible.map(({ entry, runtimes, droppedBy, hides, manualOnlyFor, optedOutOf, installed }) => {
    const { metadata, trustPolicy, ...info } = entry.info;
    const modelInvocable = info.modelInvocable && manualOnlyFor.length === 0;
    const shadowed = Array.from(hides, originOf);
    return {
      ...info,
      modelInvocable,
      runtimes: namesOf(runtimes),
      droppedBy: namesOf([...droppedBy.keys()]),
      manualOnlyFor,
      optedOutOf,
      shadowed,
      installed,
    };
  });
  const loose = await looseFilesOf(roots.length > 0 ? [] : runtimes, (each) => diagnostics.push(each));
  const subagents = loose.subagents.map((each) => ({ ...each, installed: provenanceOf(each.file) }));
  const outcome = {
    ok: passes(diagnostics, options.strict),
    skills,
    count: skills.length,
    ...loose,
    subagents,
    diagnostics,
  };
  finish(outcome, options, (colors) => [
    ...listFiles("command", loose.commands, colors),
    ...listFiles("subagent", subagents, colors),
    ...listing(sightings, visible.length, colors),
  ]);
}

function fromHome(path: string): string {
  const home = homedir() + sep;
  return path.startsWith(home) ? `~/${path.slice(home.length)}` : path;
}

/** Without the columns that are empty. */
function headed(heads: string[], rows: string[][], colors: Colors): string[] {
  const isUsed = heads.map((_, column) => rows.some((row) => row[column]));
  return table(
    [heads, ...rows].map((row) => row.filter((_, column) => isUsed[column])),
    (cell, row, column) => (row === 0 ? colors.dim(cell) : column === 0 ? colors.bold(cell) : cell),
  );
}

function listFiles(kind: string, files: readonly (LooseFile & Installed)[], colors: Colors): string[] {
  const rows = files.map(({ name, file, runtimes, installed }) => [
    name,
    fromHome(file),
    runtimes.join(", "),
    ...originCells(installed),
    installed?.isEdited ? "edited" : "",
  ]);
  return rows.length > 0 ? [...headed([kind, "file", "runtimes", "source", "signer", "notes"], rows, colors), ""] : [];
}

const originCells = (installed: Provenance | undefined): string[] =>
  installed ? [installed.source, installed.signer ? shortId(installed.signer) : "unsigned"] : ["", ""];

const namesOf = (runtimes: readonly Target[]): string[] => runtimes.map(({ name }) => name);

function listing(
  sightings: (Sighting & ReturnType<typeof restrictionsOf> & Installed)[],
  visible: number,
  colors: Colors,
): string[] {
  if (sightings.length === 0) return ["No skills were found."];
  const shown = ({ location }: RegisteredSkill): string => fromHome(location);
  const rows = sightings.map(
    ({ entry, runtimes, droppedBy, hiddenBy, manualOnlyFor, optedOutOf, among, installed }) => {
      const { name, namespace, version = "" } = entry.info;
      const notes = Array.from(
        hiddenBy,
        ([winner, from]) => `shadowed${from.length > 0 ? ` for ${namesOf(from).join(", ")}` : ""} by ${shown(winner)}`,
      );
      if (installed?.isEdited) notes.unshift("edited");
      if (droppedBy.size > 0) notes.push(`not loaded by ${namesOf([...droppedBy.keys()]).join(", ")}`);
      if (optedOutOf.length > 0) notes.unshift(`not for ${optedOutOf.join(", ")}`);
      if (manualOnlyFor.length > 0)
        notes.unshift(manualOnlyFor.length === among ? "manual-only" : `manual-only for ${manualOnlyFor.join(", ")}`);
      const label = namespace === "local" ? name : `${namespace}/${name}`;
      return [label, version, shown(entry), namesOf(runtimes).join(", "), ...originCells(installed), notes.join("; ")];
    },
  );
  const heads = ["skill", "version", "folder", "runtimes", "source", "signer", "notes"];
  const hidden = sightings.length - visible;
  return [
    ...headed(heads, rows, colors),
    "",
    `${plural(visible, "skill")}${hidden > 0 ? `, and ${hidden} shadowed` : ""}.`,
  ];
}
