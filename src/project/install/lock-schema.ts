// What a lock file may hold. A project that has none yet never loads this, nor zod.

import * as z from "zod";
import { lastMemoized } from "../../model/memo.ts";
import { confine } from "../../model/paths.ts";
import type { Document } from "../../model/text/document.ts";
import { parseJson } from "../../model/text/json.ts";
import { validate } from "../../model/text/validate.ts";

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

export type StoredSkill = z.infer<typeof LockedSkillSchema>;

/** A command asks for the lock several times, and it seldom changes between. */
export const parseLock = lastMemoized((file: string, saved: string) => {
  const document: Document = { file, text: saved };
  return validate(LockSchema, parseJson(document), document);
});
