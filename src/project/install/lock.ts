// panskill.lock: what was installed, from where, and on whose word. It holds no time and no credential.

import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { fail, SkillError } from "../../model/diagnostics.ts";
import { compareText, memoryFile } from "../../model/files.ts";
import { unlessEmpty } from "../../model/json.ts";
import { confine } from "../../model/paths.ts";
import { documentOf } from "../../model/text/document.ts";
import { parseJson } from "../../model/text/json.ts";
import { validate } from "../../model/text/validate.ts";
import { type Base, home } from "../plan/runtime-folders.ts";

export const LOCK_FILE = "panskill.lock";

const text = z.string();
const digest = text.regex(/^sha256:[\da-f]{64}$/);
const innerPath = text.min(1).refine((path) => confine(path) === path, "Expected a path that stays inside");

const outputPath = text.refine(
  (path) => innerPath.safeParse(path.replace(/^(\.\.\/)+/, "")).success,
  "Expected a path that stays inside",
);

const LockedSkillSchema = z.strictObject({
  source: text.min(1).describe("As it was asked for. `update` follows it again."),
  path: innerPath.optional().describe("The skill's folder inside the source, or a command's or subagent's file."),
  plugin: text.optional().describe("The plugin that it belongs to."),
  listing: z
    .looseObject({ client: text.optional() })
    .optional()
    .describe("The paths and hooks that a marketplace elsewhere stated for that plugin, and its client."),
  alias: text.optional().describe("The name that it goes by, since another has its own."),
  registry: text.optional().describe("The npm registry, where `--registry` named one."),
  commit: text.regex(/^([\da-f]{40}|[\da-f]{64})$/).optional(),
  version: text.optional().describe("Of the npm package, or of the entry in an index."),
  archive: text.optional().describe("The archive's URL, as its index states it."),
  integrity: text.optional().describe("The digest of the archive or npm tarball."),
  digest: digest.describe(
    "Of the skill's files and those that it needs from outside: each path, executable bit and SHA-256.",
  ),
  signer: text
    .nullable()
    .describe("The id of the key that signed it. Null for a folder, or a source accepted unsigned."),
  key: text.optional().describe("That key, which must also sign each update."),
  targets: z.array(text).min(1),
  followsConfig: z
    .literal(true)
    .optional()
    .describe("No runtime was named, so `update` adds those that the config gains."),
  from: text.optional(),
  api: z
    .strictObject({ name: text, description: text, tag: z.array(text), operation: z.array(text), refRoot: text })
    .partial()
    .optional()
    .describe("What was chosen of an API. A `name` that the source's config has stands for what it says there."),
  allowUnenforced: z.literal(true).optional(),
  beside: z
    .record(text, z.boolean())
    .optional()
    .describe("The path of each skill that it links to or calls, and whether that one was installed beside it."),
  ownVersion: text.optional().describe("The version that the skill itself states."),
  grants: z
    .array(text)
    .optional()
    .describe(
      "What it may do, each as a kind and a value. An update that adds one needs consent. 0.1.0 recorded none.",
    ),
  restrictions: z.array(text).optional().describe("What it forbids. An update that drops one needs consent."),
  compiler: text.optional().describe("The release of panskill that made `outputs`. The default is 0.1.0."),
  outputs: z.record(outputPath, digest).describe("The digest of each installed folder, or of a subagent's files."),
});

const Entries = z.record(text, LockedSkillSchema);

export const LockSchema = z
  .strictObject({ lockVersion: z.literal(1), skills: Entries, subagents: Entries.optional() })
  .meta({ title: "panskill lock file" });

export type LockedSkill = z.infer<typeof LockedSkillSchema> & { kind?: "subagent" };
/** By a skill's name, or a subagent's id. */
export type Lock = Map<string, LockedSkill>;

/** A subagent may have a skill's name. Users type this too. */
export const subagentId = (name: string): string => `subagent/${name}`;

export const nameOf = (id: string, { kind }: Pick<LockedSkill, "kind">): string =>
  kind ? id.slice(subagentId("").length) : id;

export const lockFileOf = ({ scope, base }: Base): string => join(base, scope === "user" ? ".panskill" : "", LOCK_FILE);

export function readLock(file: string): Lock | undefined {
  if (!existsSync(file)) return undefined;
  try {
    const document = documentOf(memoryFile(file, readFileSync(file)), "");
    const { skills, subagents = {} } = validate(LockSchema, parseJson(document), document);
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

export function printLock(lock: Lock): string {
  const keys = Object.keys(LockedSkillSchema.shape) as (keyof LockedSkill)[];
  const sorted = [...lock].sort(([a], [b]) => compareText(a, b));
  const entriesOf = (kind: LockedSkill["kind"]) =>
    Object.fromEntries(
      sorted
        .filter(([, entry]) => entry.kind === kind)
        .map(([id, entry]) => [nameOf(id, entry), Object.fromEntries(keys.map((key) => [key, entry[key]]))]),
    );
  const stored = { lockVersion: 1, skills: entriesOf(undefined), subagents: unlessEmpty(entriesOf("subagent")) };
  return `${JSON.stringify(stored, null, 2)}\n`;
}
