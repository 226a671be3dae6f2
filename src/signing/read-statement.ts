// The schemas of a signature, and reading one. Signing needs neither, and so starts without zod.

import * as z from "zod";
import type { SkillFile } from "../model/files.ts";
import { shapingSchemas } from "../model/options-schema.ts";
import {
  type Envelope,
  MOST_SIGNATURES,
  malformed,
  PAYLOAD_TYPE,
  parseEnvelope,
  payloadOf,
  unknownAlgorithm,
} from "./envelope.ts";
import { SKILL_PREDICATE, STATEMENT_TYPE, type Statement } from "./statement.ts";

export const EnvelopeSchema = z
  .looseObject({
    payloadType: z.literal(PAYLOAD_TYPE),
    payload: z.string().describe("An in-toto statement in RFC 8785 form, as base64."),
    signatures: z.array(z.looseObject({ keyid: z.string().optional(), sig: z.string() })).max(MOST_SIGNATURES),
  })
  .meta({ title: "panskill signature" });

export type StoredEnvelope = z.infer<typeof EnvelopeSchema>;

const text = z.string();
const texts = z.array(text).optional();

const SubjectSchema = z.object({
  name: text.min(1),
  digest: z.object({ sha256: text.optional() }),
  annotations: z.object({
    executable: z.boolean(),
    link: z.literal(true).optional().describe("A symbolic link. The digest is that of its target's path."),
  }),
});

/** The options that shaped the output, so that it can be made again. */
const BuildSchema = z.object({
  ...shapingSchemas(text),
  chosen: z
    .object({ plugin: texts, skill: texts, exclude: texts, all: z.boolean().optional() })
    .optional()
    .describe("What the run took of its source."),
  packed: z.boolean().optional().describe("It was compiled into an archive."),
});

export const StatementSchema = z
  .object({
    _type: z.literal(STATEMENT_TYPE),
    subject: z.array(SubjectSchema).min(1),
    predicateType: z.literal(SKILL_PREDICATE),
    predicate: z.object({
      name: text,
      version: text.optional(),
      irDigest: text.optional().describe("Of the source's IR in RFC 8785 form. A bundle of several skills has none."),
      sourceDigest: text.optional().describe("Of the source's files and settings, the same in every release."),
      upstream: z
        .object({ source: text, path: text, commit: text, version: text })
        .partial()
        .optional()
        .describe("Where the source was fetched from, without a login. A place on the signer's machine is left out."),
      needs: z
        .array(SubjectSchema)
        .optional()
        .describe("The files outside the skill's folder that it refers or links to, by their paths from there."),
      target: text,
      compiler: z.object({ name: text, version: text }),
      build: BuildSchema.optional(),
      hooks: z
        .array(text)
        .optional()
        .describe("Of a plugin: its files of hooks, without which no skill of it is used."),
      listings: z
        .array(text)
        .optional()
        .describe("Of a plugin: the digest of the parts that each of its entries in a marketplace states."),
      bundleFolder: text.optional().describe("The folder of a bundle that is signed as a whole, from its top."),
    }),
  })
  .meta({ title: "panskill statement" });

/** Throws nothing but a SkillError, whatever the payload. */
export function parseStatement(envelope: Envelope): Statement {
  const statement = payloadOf(envelope, StatementSchema);
  const { subject } = statement;
  const foreign = [...subject, ...(statement.predicate.needs ?? [])].find(({ digest }) => digest.sha256 === undefined);
  if (foreign) unknownAlgorithm(`${foreign.name} has no SHA-256 digest`);
  if (new Set(subject.map(({ name }) => name)).size < subject.length) malformed("it lists a file twice");
  return statement;
}

export const statementIn = (signature: SkillFile): Statement => parseStatement(parseEnvelope(signature));
