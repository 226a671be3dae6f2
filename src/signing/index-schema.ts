// The well-known index as panskill writes it. Reading is more lenient: see `contentsOf`.

import * as z from "zod";
import { DIGEST, INDEX_SCHEMA, LISTED_NAME } from "./index-contents.ts";

const text = z.string();

const IndexEntrySchema = z.object({
  name: text.regex(LISTED_NAME),
  type: z.enum(["skill-md", "archive"]),
  description: text,
  url: text.describe("Resolved against the index's own address."),
  digest: text.regex(DIGEST),
  version: text.optional().describe("panskill's addition."),
});

const WithdrawalSchema = z.object({
  name: text,
  version: text.describe("For a skill without one, the name of its archive's folder."),
  digests: z.array(text).describe("Of each archive that held this version."),
  sourceDigest: text.optional().describe("Only without a version. By this `publish` knows the skill again."),
});

const KeyMoveSchema = z.object({
  from: text.describe("The old key's 32 bytes, as base64."),
  to: text.describe("The new key's."),
  sig: text.describe("By the old key, over both keys' bytes as a DSSE payload of type urn:panskill:key-move:v1."),
});

export const IndexSchema = z
  .object({
    $schema: z.literal(INDEX_SCHEMA),
    skills: z.array(IndexEntrySchema),
    restricted: z
      .array(IndexEntrySchema)
      .optional()
      .describe("panskill's addition: skills with a restriction, which an installer that knows none must not find."),
    withdrawn: z.array(WithdrawalSchema).optional().describe("panskill's addition: versions that nobody may install."),
    keyMoves: z.array(KeyMoveSchema).optional().describe("panskill's addition: the site's keys, oldest first."),
  })
  .meta({ title: "Agent Skills index" });

export type Index = z.infer<typeof IndexSchema>;
export type IndexEntry = z.infer<typeof IndexEntrySchema>;
export type Withdrawal = z.infer<typeof WithdrawalSchema>;
export type KeyMove = z.infer<typeof KeyMoveSchema>;
