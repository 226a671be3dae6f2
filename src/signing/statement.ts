// What is signed: an in-toto statement (https://in-toto.io/Statement/v1) with one subject for each file.

import type * as z from "zod";
import { sha256 } from "#sha256";
import { byPath, SIGNATURE_FILE, type SkillFile } from "../model/files.ts";
import type { Origin } from "../model/format.ts";
import { defined } from "../model/json.ts";
import type { Skill } from "../model/schema.ts";
import { canonicalJson } from "../model/text/canonical.ts";
import { VERSION } from "../model/version.ts";
import { type Entry, isCovered } from "./entries.ts";
import { signStatement } from "./envelope.ts";
import type { Signer } from "./keys.ts";
import type { StatementSchema } from "./read-statement.ts";

export const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";
export const SKILL_PREDICATE = "urn:panskill:skill:v1";

/** Stands for the target of a skill that was signed as it is, not compiled. */
export const UNCOMPILED = "source";

/** Stands for the target of a subagent that was compiled on its own. */
export const SUBAGENT = "subagent";

export type Statement = z.infer<typeof StatementSchema>;
export type Subject = Statement["subject"][number];
export type Build = NonNullable<Claims["build"]>;

/** What a statement says beside its files. */
export type Claims = Omit<Statement["predicate"], "compiler">;

export function claimsOf(skill: Skill, target: string): Claims {
  return { name: skill.name, version: skill.version, irDigest: `sha256:${sha256([canonicalJson(skill)])}`, target };
}

/** A folder of the signer's own has none: its path and its checkout differ from one machine to the next. */
export function upstreamOf({ source = "", path, pin }: Partial<Origin> = {}): Claims["upstream"] {
  const isRemote = /^(npm:|https?:|git\+(?!file:))/.test(source);
  if (!isRemote && !pin?.commit) return undefined;
  // Credentials are split off by now, but for the user of an ssh address.
  const address = source.replace(/^(git\+(?:ssh:\/\/)?)(?!git@)[^/:]*@/, "$1");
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

/** The files, with their `panskill.sig` among them. */
export async function signFiles(files: readonly SkillFile[], signer: Signer, predicate: Claims): Promise<SkillFile[]> {
  const signature = await signStatement(SIGNATURE_FILE, statementOf(files, predicate), signer);
  return [...files.filter(isCovered), signature].sort(byPath);
}
