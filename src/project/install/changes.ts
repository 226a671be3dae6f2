// The files that a dry run would change.

import { posix } from "node:path";
import type { Change } from "../../io/output/disk-state.ts";
import type { Written } from "../../io/output/writer.ts";
import { firstStep, joinPath } from "../../model/paths.ts";
import { diffOf } from "../build/drift.ts";
import type { Base } from "../plan/runtime-folders.ts";
import type { InstalledSkill } from "./result.ts";

export interface FileChange extends Pick<Change, "kind"> {
  /** From the working folder. */
  path: string;
  /** From what is installed to what would be. Absent where the whole skill is new. */
  diff?: string;
}

export function changesOf(
  planned: Written["changes"],
  settings: readonly Change[],
  items: readonly InstalledSkill[],
  { base }: Base,
): FileChange[] {
  const added = new Set(items.flatMap(({ status, folders }) => (status === "added" ? folders : [])));
  const ofSkills = [...planned].flatMap(([directory, changes]) =>
    changes.map((change): FileChange => {
      const unit = firstStep(change.path);
      const path = joinPath(directory, change.path);
      const isNew = change.kind === "add" && added.has(posix.relative(base, joinPath(directory, unit)));
      return isNew ? { path, kind: change.kind } : { path, kind: change.kind, diff: diffOf({ ...change, path }) };
    }),
  );
  return [...ofSkills, ...settings.map((change) => ({ path: change.path, kind: change.kind, diff: diffOf(change) }))];
}
