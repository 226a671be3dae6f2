// What is installed, locked and removed as one: a skill, a command or a subagent.

import type { Pool } from "../../compiler/find/choose.ts";
import { listedOnce, manifestOf, readEach } from "../../compiler/read-each.ts";
import { filesOf } from "../../compiler/review/index.ts";
import type { LoadedSubagent } from "../../compiler/subagents/index.ts";
import type { Fetched } from "../../io/fetch/context.ts";
import { readerFor, type SourceOptions } from "../../io/open.ts";
import { attempt, type Report } from "../../model/diagnostics.ts";
import type { SkillFile } from "../../model/files.ts";
import type { LoadedSkill, SkillSource } from "../../model/format.ts";
import { own } from "../../model/json.ts";
import type { Opened, Part } from "../../model/package.ts";
import { readSubagents, subagentParts } from "../plan/read-subagents.ts";
import type { Candidate } from "./candidates.ts";
import { type LockedSkill, subagentId } from "./lock.ts";
import { besideOf, pathOf } from "./needs.ts";

export type Item = Pick<LoadedSkill, "source"> &
  Pick<LockedSkill, "beside" | "key"> & {
    /** Its key in the lock. */
    id: string;
    /** Those that its digest covers. */
    files: SkillFile[];
  } & Read;

type Read = { skill: LoadedSkill; subagent?: never } | { subagent: LoadedSubagent; skill?: never };

/** What one run of `openSources` was to take, of all that there was. */
export interface Taking {
  /** Among all of the source, taken or not. */
  subagentsOf(source: SkillSource): Part[];
  /** By their files. The packages also have those that are installed already, since a call to them holds. */
  subagents: ReadonlySet<string>;
}

const TOOLS_NOT_READ = "Installing never runs a module, so the package's tools are not described to the runtime.";

export const NOTHING: Taking = { subagentsOf: () => [], subagents: new Set() };

/** An opened source knows only what was taken with it, so the pool is asked about the one that it has. */
export const takingOf = (taken: readonly Candidate[], pool: Pool<Fetched>): Taking => {
  const whole = new Map(taken.map(({ source }) => [manifestOf(source), source]));
  return {
    subagentsOf: (source) => pool.subagentsOf(whole.get(manifestOf(source)) ?? source),
    subagents: new Set(taken.flatMap(({ source, part }) => (part ? manifestOf(source) : []))),
  };
};

/** The files that its digest covers. Which other skills lay `beside` it is the lock file's word. */
export const lockedFiles = (loaded: Parameters<typeof filesOf>[0], beside: LockedSkill["beside"]): SkillFile[] =>
  filesOf(loaded, (other) => own(beside, pathOf(other, loaded.source)) === true);

/** One that fails is reported, and stops no other. */
export async function readItems(
  { skills, packages }: Opened,
  { subagentsOf, subagents: wanted }: Taking,
  reading: SourceOptions,
  report: Report,
): Promise<Item[]> {
  const parts = subagentParts(packages);
  const items = new Map<string, Item>();
  const take = (id: string, read: Read) =>
    attempt(
      manifestOf((read.skill ?? read.subagent).source),
      (found) => report({ skill: id, ...found }),
      async () => {
        const loaded = read.skill ?? read.subagent;
        const { source } = loaded;
        const signer = source.origin?.signer;
        const key = signer && (await import("../../signing/keys.ts")).publicKeyPem(signer.bytes);
        const beside = besideOf(loaded, subagentsOf(source), parts);
        items.set(id, { id, source, files: lockedFiles(loaded, beside), beside, key, ...read });
      },
    );
  const reworded: Report = (found) =>
    report(found.code === "tools-not-read" ? { ...found, message: TOOLS_NOT_READ } : found);
  for await (const skill of readEach(skills.map(listedOnce), await readerFor(reading), reworded, (name) =>
    items.delete(name),
  ))
    await take(skill.skill.name, { skill });
  const taken = [...parts.values()].filter(([{ source }]) => wanted.has(manifestOf(source)));
  for (const subagent of (await readSubagents(taken, {}, report)).subagents)
    await take(subagentId(subagent.name), { subagent });
  return [...items.values()];
}
