// Whether a skill may be used. One from elsewhere needs a signature by a key of the caller's, or the caller's word that
// none is needed.

import { type Diagnostic, diagnostic, fail, listOf, type Report, SkillError } from "../model/diagnostics.ts";
import type { Fetched, Trust } from "./fetch/context.ts";
import { asCommand, requireSignedHooks } from "./verify-plugin.ts";
import { verifySource } from "./verify-skill.ts";

export { ON_DISK, verifySource } from "./verify-skill.ts";

/** These say only that no trusted key vouches. Any other fault means that the files differ from what was signed. */
export const isUnvouched = ({ code }: Diagnostic): boolean =>
  ["signature-missing", "untrusted-signer", "signature-partial"].includes(code);

/** Throws a SkillError if the skill may not be used. A folder of the user's is checked only when keys are given. */
export function vouchFor<T extends Fetched>(skill: T, trust: Trust, report: Report): T {
  const { origin, location, config } = skill;
  if (origin.signer || (!origin.isForeign && trust.keys.length === 0)) return skill;
  if (skill.memberOf && trust.keys.length > 0) requireSignedHooks(skill.memberOf.package, trust.keys);
  const command = asCommand(skill, trust.keys);
  if (command) return command;
  const { source, signers, ignored, diagnostics } = verifySource(skill, trust.keys, { asCommand });
  const signer = trust.keys.find(({ id }) => id === signers[0]?.id);
  if (source && ignored) {
    const message = `Left out, since the signature passes over them: ${listOf(ignored)}.`;
    report(diagnostic("unsigned-left-out", message, { file: location }));
  }
  if (source)
    return { ...skill, ...source, origin: { ...origin, signer }, config: config && { ...config, onlyRestricts: true } };
  acceptUnsigned(diagnostics, trust, location);
  report(diagnostic("unsigned-accepted", "No trusted key vouches for this skill.", { file: location }));
  return skill;
}

/** Returns only if the caller accepts what failed to verify for these reasons. */
export function acceptUnsigned(faults: Diagnostic[], { keys, allowUnsigned }: Trust, file: string): void {
  const isIntact = faults.every(isUnvouched);
  if (isIntact && allowUnsigned) return;
  if (isIntact && keys.length === 0) {
    const message = "A skill from elsewhere needs a signature by a key that you trust, and no key was given.";
    const hint =
      "Give its publisher's public key or root certificate with --verify-key. Or see what it may do with `panskill review`, and accept it with --allow-unsigned.";
    fail("signature-required", message, { file, hint });
  }
  const gravestFirst = faults.toSorted((a, b) => Number(isUnvouched(a)) - Number(isUnvouched(b)));
  throw new SkillError(...(gravestFirst as [Diagnostic]));
}
