// Whether a published archive already stands for a skill. Another release of panskill may have made it.

import { digestOf, type SkillFile } from "../model/files.ts";
import type { LoadedSkill } from "../model/format.ts";
import { sameJson } from "../model/json.ts";
import { VERSION } from "../model/version.ts";
import { isSignature } from "../signing/entries.ts";
import { statementIn } from "../signing/read-statement.ts";
import type { Claims } from "../signing/statement.ts";
import { type Release, skillIn } from "./release.ts";

const choicesOf = ({ version, target, build: { from, carry, allowUnenforced } = {} }: Claims): unknown => [
  version,
  target,
  from,
  carry,
  allowUnenforced,
];

/** What the author typed, without what a reader concludes from the skill's place. */
const typedIn = ({ skill: { source, ...fields } }: LoadedSkill): unknown => [fields, source.header, source.crlf];

/** It does if it has the source and the options of `signed`, which is today's output. Its signer may be another. */
export async function isSameRelease(earlier: Release, signed: SkillFile[], loaded: LoadedSkill): Promise<boolean> {
  const [then, now] = [earlier.statement, statementIn(signed.find(isSignature) as SkillFile)];
  if (!sameJson(choicesOf(then.predicate), choicesOf(now.predicate))) return false;
  const isSameOutput = sameJson(then.subject, now.subject);
  const { sourceDigest, irDigest, compiler } = then.predicate;
  // Within one release, other output has a cause that no signature records, such as an edited target file.
  if (!isSameOutput && compiler.version === VERSION) return false;
  if (sourceDigest) return sourceDigest === now.predicate.sourceDigest;
  if (isSameOutput) return true;

  // 0.1.0 recorded only the IR's digest, which a changed reader alters. But an archive reads back as its source.
  const back = await skillIn(earlier);
  if (!back || digestOf(back.resources) !== digestOf(loaded.resources)) return false;
  return irDigest === now.predicate.irDigest || sameJson(typedIn(back), typedIn(loaded));
}
