// What is signed: an in-toto statement (https://in-toto.io/Statement/v1) with one subject for each file.

import * as z from "zod";
import { sha256 } from "#sha256";
import { byPath, SIGNATURE_FILE, type SkillFile } from "../model/files.ts";
import type { Origin } from "../model/format.ts";
import { defined } from "../model/json.ts";
import { shapingSchemas } from "../model/options-schema.ts";
import type { Skill } from "../model/schema.ts";
import { canonicalJson } from "../model/text/canonical.ts";
import { VERSION } from "../model/version.ts";
import { type Entry, isCovered } from "./entries.ts";
import { type Envelope, malformed, parseEnvelope, payloadOf, signStatement, unknownAlgorithm } from "./envelope.ts";
import type { Signer } from "./keys.ts";

export const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";
export const SKILL_PREDICATE = "urn:panskill:skill:v1";

/** Stands for the target of a skill that was signed as it is, not compiled. */
export const UNCOMPILED = "source";

/** Stands for the target of a subagent that was compiled on its own. */
export const SUBAGENT = "subagent";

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

export type Statement = z.infer<typeof StatementSchema>;
export type Subject = z.infer<typeof SubjectSchema>;
export type Build = z.infer<typeof BuildSchema>;

/** What a statement says beside its files. */
export type Claims = Omit<Statement["predicate"], "compiler">;

export function claimsOf(skill: Skill, target: string): Claims {
  return { name: skill.name, version: skill.version, irDigest: `sha256:${sha256([canonicalJson(skill)])}`, target };
}

/** A folder of the signer's own has none: its path and its checkout differ from one machine to the next. */
export function upstreamOf({ source = "", path, pin }: Partial<Origin> = {}): Claims["upstream"] {
  const isRemote = /^(npm:|(git\+)?(https?|ssh):)/.test(source);
  if (!isRemote && !pin?.commit) return undefined;
  // Credentials are split off by now, but for the user of an ssh address.
  const address = source.replace(/^(git\+ssh:\/\/)(?!git@)[^/]*@/, "$1");
  return defined({ source: isRemote ? address : undefined, path, commit: pin?.commit, version: pin?.version });
}

export const subjectOf = ({ path, executable, content, kind }: Entry): Subject => ({
  name: path,
  digest: { sha256: sha256(content.chunks()) },
  annotations: kind === "link" ? { executable: false, link: true } : { executable },
});

export const statementOf = (entries: readonly Entry[], predicate: Claims): Statement => ({
  _type: STATEMENT_TYPE,
  subject: entries.filter(isCovered).sort(byPath).map(subjectOf),
  predicateType: SKILL_PREDICATE,
  predicate: defined({ ...predicate, compiler: { name: "panskill", version: VERSION } }),
});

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

/** The files, with their `panskill.sig` among them. */
export async function signFiles(files: readonly SkillFile[], signer: Signer, predicate: Claims): Promise<SkillFile[]> {
  const signature = await signStatement(SIGNATURE_FILE, statementOf(files, predicate), signer);
  return [...files.filter(isCovered), signature].sort(byPath);
}
