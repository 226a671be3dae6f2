// What `add`, `install`, `update` and `remove` give back.

import type { Change } from "../../io/output/disk-state.ts";
import type { Written } from "../../io/output/writer.ts";
import { attempt, type Diagnostic, passes, type Report } from "../../model/diagnostics.ts";
import { defined, unlessEmpty } from "../../model/json.ts";
import type { Base } from "../plan/runtime-folders.ts";
import { toldOnce } from "../plan/told-once.ts";
import type { Reviews } from "../reviewed.ts";
import type { FileChange } from "./changes.ts";
import { type LockedSkill, lockFileOf, nameOf } from "./lock.ts";
import type { InstallOptions, Run } from "./options.ts";
import { baseOf } from "./runtimes.ts";
import type { Upstream } from "./upstream.ts";
import type { Gained } from "./vet.ts";

export interface InstalledSkill extends Omit<LockedSkill, "key" | "outputs" | "beside" | "grants" | "restrictions"> {
  name: string;
  status: "added" | "updated" | "installed" | "unchanged" | "removed";
  /** From the project's root, or from `~`. For a subagent, its files. */
  folders: string[];
  /** What an updated skill was before. */
  previous?: Pick<LockedSkill, "commit" | "version" | "ownVersion" | "digest" | "signer">;
}

export interface Installed {
  /** The subagents too. */
  items: InstalledSkill[];
  /** What `install` removed, since the lock file no longer has it. */
  pruned: string[];
  /** In a dry run: what would change, by the runtime's folder. */
  planned?: Written["changes"];
  /** To the runtimes' own settings, which may have to deny a skill. */
  settingsChanges?: Change[];
}

export interface InstallResult extends Pick<Installed, "pruned"> {
  /** From `add`: what the chosen skills may do. */
  review?: Reviews;
  /** The new versions that may do more than the installed ones. */
  gained?: Gained[];
  /** The runtimes' settings files that were changed, or would be. */
  settings?: string[];
  /** In a dry run: the files that would change. */
  changes?: FileChange[];
  /** In a dry run of `update`: what each source has gained or lost. */
  upstream?: Upstream[];
  ok: boolean;
  skills: InstalledSkill[];
  subagents: InstalledSkill[];
  diagnostics: Diagnostic[];
  lockFile: string;
}

interface Outcome extends Partial<Installed>, Pick<InstallResult, "review" | "gained" | "upstream"> {
  /** The ids of those whose files have been remarked on by an earlier run. */
  toldOf?: ReadonlySet<string>;
}

/** Runs one command. Only a wrong call throws. */
export async function installing<Given extends InstallOptions>(
  options: Given,
  command: (base: Base, options: Run<Given>, report: Report) => Promise<Outcome>,
): Promise<InstallResult> {
  const base = baseOf(options);
  const diagnostics: Diagnostic[] = [];
  const report: Report = (found) => diagnostics.push(found);
  const outcome = await attempt(undefined, report, () => command(base, { ...options, indexes: new Map() }, report));
  const { items = [], pruned = [], planned, settingsChanges = [], review, gained, upstream } = outcome ?? {};
  const changes = planned && (await import("./changes.ts")).changesOf(planned, settingsChanges, items, base);
  const isNews = ({ severity, file, skill = "" }: Diagnostic): boolean =>
    severity === "error" || !file || !outcome?.toldOf?.has(skill);
  const [skills, subagents] = [items.filter(({ kind }) => !kind), items.filter(({ kind }) => kind)];
  return {
    ok: passes(diagnostics),
    skills,
    subagents,
    diagnostics: toldOnce(diagnostics.filter(isNews)),
    lockFile: lockFileOf(base),
    pruned,
    ...defined({
      settings: unlessEmpty(settingsChanges.map(({ path }) => path)),
      review,
      gained: unlessEmpty(gained),
      changes,
      upstream,
    }),
  };
}

/** What became of an entry. `isChanged` says whether its files did. */
export function describe(
  id: string,
  now: LockedSkill | undefined,
  old: LockedSkill | undefined,
  isChanged: boolean,
): Omit<InstalledSkill, "folders"> {
  const { key, outputs, beside, grants, restrictions, ...entry } = (now ?? old) as LockedSkill;
  const name = nameOf(id, entry);
  if (!now || !old) return defined({ name, status: now ? "added" : "removed", ...entry });
  const { commit, version, ownVersion, digest, signer } = old;
  if (commit === now.commit && version === now.version && digest === now.digest && signer === now.signer)
    return defined({ name, status: isChanged ? "installed" : "unchanged", ...entry });
  return defined({
    name,
    status: "updated",
    ...entry,
    previous: defined({ commit, version, ownVersion, digest, signer }),
  });
}
