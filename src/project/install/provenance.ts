// What the lock files know of an installed folder, for `list`.

import { dirname, join, resolve } from "node:path";
import { isLitterPath } from "../../compiler/find/skill-files.ts";
import { listFolder } from "../../io/disk/listing.ts";
import { compare, DiskState } from "../../io/output/disk-state.ts";
import { readRecord } from "../../io/output/record.ts";
import { attempt, type Report, unlessFaulty } from "../../model/diagnostics.ts";
import { byPath, type SkillFile } from "../../model/files.ts";
import { defined } from "../../model/json.ts";
import type { Unit } from "../../model/output-record.ts";
import { baseName } from "../../model/paths.ts";
import { digestBy } from "./digests.ts";
import { type LockedSkill, lockFileOf, readLock } from "./lock.ts";
import { baseOf } from "./runtimes.ts";

export interface Provenance extends Pick<LockedSkill, "source" | "commit" | "version" | "signer"> {
  /** Its files are no longer those that were installed. */
  isEdited: boolean;
}

/** Reads the project's lock file and the user's. The result gives nothing for a folder, or a subagent's file, that `add` did not write. */
export async function provenances(report: Report): Promise<(folder: string) => Provenance | undefined> {
  const installed = new Map<string, { entry: LockedSkill; digest: string }>();
  for (const base of [baseOf({ global: true }), baseOf({})])
    await attempt(
      lockFileOf(base),
      (found) => report({ ...found, severity: "warning" }),
      async () => {
        for (const entry of (await readLock(lockFileOf(base)))?.values() ?? [])
          for (const [path, digest] of Object.entries(entry.outputs))
            installed.set(resolve(join(base.base, path)), { entry, digest });
      },
    );
  return (folder) => {
    const { entry, digest } = installed.get(resolve(folder)) ?? {};
    if (!entry || !digest) return undefined;
    const { source, commit, version, signer } = entry;
    if (entry.kind) return defined({ source, commit, version, signer, isEdited: isEditedSubagent(folder) });
    const isLeftByUse = (path: string): boolean => isLitterPath(path) || baseName(path) === "node_modules";
    const files = unlessFaulty(() => listFolder(folder, folder, isLeftByUse).sort(byPath));
    const isSame = files && isAsInstalled(folder, files, digest);
    return defined({ source, commit, version, signer, isEdited: !isSame });
  };
}

function isAsInstalled(folder: string, files: SkillFile[], digest: string): boolean {
  if (digestBy("exact", files) === digest || digestBy("any-line-ends", files) === digest) return true;
  // The digest covers executable bits, which Windows does not keep. The record has the bytes alone.
  const unit = process.platform === "win32" ? unitAt(folder) : undefined;
  if (unit?.files.size !== files.length || !files.every(({ path }) => unit.files.has(path))) return false;
  return compare(new DiskState(dirname(folder)), baseName(folder), [], unit).edited.length === 0;
}

const unitAt = (path: string): Unit | undefined =>
  unlessFaulty(() => readRecord(dirname(path)).units.get(baseName(path)));

/** It shares its folder with others, so only the record tells which files are its own. */
function isEditedSubagent(file: string): boolean {
  const unit = unitAt(file);
  return !unit || compare(new DiskState(dirname(file)), "", [], unit).edited.length > 0;
}
