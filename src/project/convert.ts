// Sources on disk to a folder on disk.

import { Batch, type BatchOptions, checkOptions, compileEach, planFor, type Sink } from "../compiler/batch.ts";
import type { WrittenPlugin } from "../compiler/bundle/plugin.ts";
import type { SpelledTargets } from "../compiler/targets.ts";
import type { SignerOptions } from "../io/keys/load.ts";
import { openSources, readerFor, type SourceOptions } from "../io/open.ts";
import { type Change, outdated } from "../io/output/disk-state.ts";
import { Writer, type Written } from "../io/output/writer.ts";
import { resolveTargets, type TargetChoice } from "../io/targets.ts";
import { attempt, type Diagnostic, hasErrors, passes, type Report, UsageError } from "../model/diagnostics.ts";
import type { PartFate } from "../model/package.ts";
import { joinPath } from "../model/paths.ts";
import { type ConvertedSkill, Notes } from "./converted.ts";

export type { ConvertedSkill };

export interface ConvertOptions extends SourceOptions, BatchOptions, SignerOptions {
  target: TargetChoice | readonly TargetChoice[];
  /** One target is written to `out/<name>/`, and several to `out/<target>/<name>/`. */
  out: string;
  force?: boolean;
  /** Write nothing, and fail if anything would change. */
  check?: boolean;
  /** Fail on a warning too. */
  strict?: boolean;
  onProgress?: (done: number, total: number) => void;
}

export interface ConvertResult {
  ok: boolean;
  skills: ConvertedSkill[];
  /** All that is no skill or command, with its fate in each target. */
  parts: PartFate[];
  /** Under the `plugin` target. Their folders count from the output folder. */
  plugins?: WrittenPlugin[];
  diagnostics: Diagnostic[];
  changes: Change[];
}

export async function convert<Name extends string>(
  source: string | readonly string[],
  options: ConvertOptions & SpelledTargets<Name>,
): Promise<ConvertResult> {
  const { out, force, check, onProgress } = options;
  const targets = await resolveTargets(options.target);
  checkOptions(targets, options);
  if (!out) throw new UsageError("No output folder was given.");
  const signing = await signingFor(options);
  const diagnostics: Diagnostic[] = [];
  const report: Report = (found) => signing?.isMoot(found) || diagnostics.push(found);
  const read = await readerFor(options);
  const { skills: found, packages } = await openSources([source].flat(), { ...options, avoid: [out] }, report);
  const sources = [...found, ...packages.flatMap(({ parts }) => parts.map((part) => part.source))];

  const notes = new Notes();
  let parts: PartFate[] = [];
  const write = async (writer: Writer): Promise<Written> => {
    await writer.open(out);
    const sink = notes.into(writer);
    const batch = new Batch(planFor(targets, out), options, signing?.into(sink) ?? sink, read);
    parts = await compileEach({ skills: found, packages }, read, batch, report, onProgress);
    writer.settle();
    // A skill that failed may be one of the earlier run's.
    const isComplete = !hasErrors(diagnostics);
    return writer.commit(() => isComplete, report);
  };
  const written =
    sources.length + packages.length > 0
      ? await attempt(out, report, () => Writer.use({ sources, force, dryRun: check }, write))
      : undefined;
  const changes = written?.changes.get(out) ?? [];
  for (const { path, kind } of check ? changes : [])
    report(outdated(joinPath(out, path), kind, "Run the same command without --check."));
  const [skills, plugins] = [notes.skillsAmong(written?.skills ?? []), notes.plugins];
  return { ok: passes(diagnostics, options.strict), skills, parts, ...(plugins && { plugins }), diagnostics, changes };
}

/** Signing is loaded only for a run that asks for it. */
async function signingFor(options: ConvertOptions) {
  if ((options.key ?? options.signerCommand ?? options.signer) === undefined) return undefined;
  const { isMoot, signingSink } = await import("../signing/signed-output.ts");
  const signer = (await import("../io/keys/load.ts")).requireSigner(options);
  return { isMoot, into: (sink: Sink): Sink => signingSink(sink, signer, options) };
}
