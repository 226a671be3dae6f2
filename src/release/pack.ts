// One skill, or one bundle, as a reproducible and signed archive.

import { lstatSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { Batch, type BatchOptions, compileEach, planFor } from "../compiler/batch.ts";
import { Collector } from "../compiler/in-memory.ts";
import { type ArchiveKind, archiveKindOf, makeArchive } from "../io/archive/make.ts";
import { unpackArchive } from "../io/archive/unpack.ts";
import { requireSigner, type SignerOptions } from "../io/keys/load.ts";
import { openSources, readerFor, type SourceOptions } from "../io/open.ts";
import { withLock } from "../io/output/workspace.ts";
import { putFile } from "../io/output/write-file.ts";
import type { TargetChoice } from "../io/targets.ts";
import {
  attempt,
  type Diagnostic,
  fail,
  listOf,
  passes,
  type Report,
  UsageError,
  unlessFaulty,
} from "../model/diagnostics.ts";
import { byPath } from "../model/files.ts";
import type { PartFate } from "../model/package.ts";
import { joinPath } from "../model/paths.ts";
import { signerId } from "../signing/keys.ts";
import { isMoot, signingSink } from "../signing/signed-output.ts";
import { archiveDigest } from "../signing/well-known.ts";
import { onlyTarget } from "./only-target.ts";

export interface PackOptions extends SourceOptions, BatchOptions, SignerOptions {
  /** The default is `agentskills`. */
  target?: TargetChoice;
  out: string;
  /** Replace a file that panskill did not write. */
  force?: boolean;
  /** Fail on a warning too. */
  strict?: boolean;
  /** Make the archive without a signature. */
  unsigned?: boolean;
}

export interface PackResult {
  ok: boolean;
  skills: { name: string; target: string; files: string[] }[];
  parts: PartFate[];
  /** Absent if nothing was written. `files` are the archive's entries. */
  archive?: { file: string; size: number; digest: string; signer?: string; files: string[] };
  diagnostics: Diagnostic[];
}

/** Writes `out`, a `.zip` or `.tgz`, unless there is an error. */
export async function pack(source: string | readonly string[], options: PackOptions): Promise<PackResult> {
  const { out, strict, force } = options;
  const kind = archiveKindOf(out);
  if (!kind) throw new UsageError(`${out} names no archive.`, "End the name in .zip, .tgz or .tar.gz.");
  const target = await onlyTarget(options);
  const signer = options.unsigned ? undefined : requireSigner(options, " --unsigned packs without a signature.");
  const diagnostics: Diagnostic[] = [];
  const report: Report = (found) => (signer && isMoot(found)) || diagnostics.push(found);
  const sources = await openSources([source].flat(), { ...options, avoid: [out] }, report);
  const made = new Collector();
  const sink = signer ? signingSink(made, signer, options, { asArchive: true }) : made;
  const read = await readerFor(options);
  const batch = new Batch(planFor([target]), { ...options, alone: true }, sink, read);
  const parts = await compileEach(sources, read, batch, report);
  if (!passes(diagnostics, strict)) return { ok: false, skills: [], parts, diagnostics };

  // A plugin's skill counts once, however many clients have a copy.
  const [client] = Object.keys(target.clients ?? {});
  const skills = made.skills
    .filter((each) => each.client === client)
    .map(({ name, target, files }) => ({ name, target, files: files.map(({ path }) => path) }));
  const archive = await attempt(out, report, async () => {
    const [first] = made.skills;
    if (target.bundle ? made.files.length === 0 : skills.length !== 1) {
      const names = listOf(skills.map(({ name }) => name));
      const hint = "Pack one at a time, bundle them with --to plugin, or use `panskill publish`.";
      fail("not-packable", `An archive holds one skill, and the source has ${skills.length}: ${names}.`, { hint });
    }
    const wrapper = (target.archiveWrapper && !target.bundle && first?.folderName) || "";
    const packed = target.bundle || !first ? made.files.sort(byPath) : first.files;
    const bytes = makeArchive(packed, kind, wrapper);
    await withLock(dirname(out), () => {
      const hint = "Move it away, or replace it with --force.";
      if (!force && !mayReplace(out, kind))
        fail("output-conflict", `${out} was not written by panskill, or was edited since.`, { hint });
      putFile(out, bytes);
    });
    const files = packed.map(({ path }) => joinPath(wrapper, path));
    return { file: out, size: bytes.length, digest: archiveDigest(bytes), signer: signer && signerId(signer), files };
  });
  return { ok: archive !== undefined, skills: archive ? skills : [], parts, archive, diagnostics };
}

/** Packing is reproducible, so an archive is ours and unedited if packing its files gives its bytes. */
function mayReplace(file: string, kind: ArchiveKind): boolean {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return !stats;
  const bytes = readFileSync(file);
  return unlessFaulty(() => bytes.equals(makeArchive(unpackArchive(bytes), kind))) === true;
}
