// panskill.lock: what was installed, from where, and on whose word. It holds no time and no credential.

import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fail, SkillError } from "../../model/diagnostics.ts";
import { compareText, memoryFile } from "../../model/files.ts";
import { unlessEmpty } from "../../model/json.ts";
import { documentOf } from "../../model/text/document.ts";
import { type Base, home } from "../plan/runtime-folders.ts";
import type { StoredSkill } from "./lock-schema.ts";

export const LOCK_FILE = "panskill.lock";

export type LockedSkill = StoredSkill & { kind?: "subagent" };
/** By a skill's name, or a subagent's id. */
export type Lock = Map<string, LockedSkill>;

/** A subagent may have a skill's name. Users type this too. */
export const subagentId = (name: string): string => `subagent/${name}`;

export const nameOf = (id: string, { kind }: Pick<LockedSkill, "kind">): string =>
  kind ? id.slice(subagentId("").length) : id;

export const lockFileOf = ({ scope, base }: Base): string => join(base, scope === "user" ? ".panskill" : "", LOCK_FILE);

export async function readLock(file: string): Promise<Lock | undefined> {
  if (!existsSync(file)) return undefined;
  const { parseLock } = await import("./lock-schema.ts");
  try {
    const { text } = documentOf(memoryFile(file, readFileSync(file)), "");
    const { skills, subagents = {} } = parseLock(file, text);
    const lock: Lock = new Map(Object.entries(skills));
    for (const [name, entry] of Object.entries(subagents)) lock.set(subagentId(name), { ...entry, kind: "subagent" });
    // A variable may move a runtime's folder out of the user's home, but none out of a project.
    const outside = [...lock.values()]
      .flatMap(({ outputs }) => Object.keys(outputs))
      .find((path) => path.startsWith("../"));
    if (outside && resolve(file) !== resolve(lockFileOf(home())))
      fail("invalid-lock", `${outside} leads out of the project.`, { file });
    return lock;
  } catch (error) {
    if (!(error instanceof SkillError)) throw error;
    const { severity, code, message, ...place } = error.diagnostics[0] as SkillError["diagnostics"][0];
    return fail("invalid-lock", `The lock file is damaged, or comes from a later panskill. ${message}`, {
      ...place,
      hint: "Restore it from version control, or delete it and add the skills again.",
    });
  }
}

/** Each key of an entry, in the order in which the file has them. */
const BLANK: Record<keyof StoredSkill, undefined> = {
  source: undefined,
  path: undefined,
  plugin: undefined,
  listing: undefined,
  alias: undefined,
  registry: undefined,
  commit: undefined,
  version: undefined,
  archive: undefined,
  integrity: undefined,
  digest: undefined,
  signer: undefined,
  key: undefined,
  targets: undefined,
  followsConfig: undefined,
  from: undefined,
  api: undefined,
  allowUnenforced: undefined,
  beside: undefined,
  ownVersion: undefined,
  grants: undefined,
  restrictions: undefined,
  compiler: undefined,
  outputs: undefined,
};

export function printLock(lock: Lock): string {
  const sorted = [...lock].sort(([a], [b]) => compareText(a, b));
  const entriesOf = (kind: LockedSkill["kind"]) =>
    Object.fromEntries(
      sorted
        .filter(([, entry]) => entry.kind === kind)
        .map(([id, entry]) => [nameOf(id, entry), { ...BLANK, ...entry, kind: undefined }]),
    );
  const stored = { lockVersion: 1, skills: entriesOf(undefined), subagents: unlessEmpty(entriesOf("subagent")) };
  return `${JSON.stringify(stored, null, 2)}\n`;
}
