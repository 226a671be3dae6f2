// One skill's entries against the keys that the verifier trusts. No key is ever taken from the skill.

import { diagnostic, diagnosticsOf, fail, plural } from "../model/diagnostics.ts";
import { byPath, type SkillFile } from "../model/files.ts";
import { type Differences, noDifferences } from "./differences.ts";
import { type Entry, isCovered, isSignature } from "./entries.ts";
import type { Identity, PublicKey } from "./keys.ts";
import type { Scheme, VerifyFilesOptions } from "./scheme.ts";
import { dsse } from "./schemes/dsse.ts";
import { aeon, graphorin } from "./schemes/embedded.ts";
import { oms } from "./schemes/oms/index.ts";
import type { Statement, Subject } from "./statement.ts";

export type { VerifyFilesOptions };

/** Of several signatures on one skill, the first must fit the files. */
const SCHEMES: readonly Scheme[] = [dsse, oms, aeon, graphorin];

export interface Verification extends Differences {
  ok: boolean;
  /** `untrusted`: none of the keys signed, and no file is known to differ. That proves nothing. */
  status: "verified" | "unsigned" | "untrusted" | "failed";
  scheme?: Scheme["name"];
  /** The name that was signed. */
  name?: string;
  /** Those of the given keys that signed. */
  signers: Identity[];
  /** What an envelope says. It is present only if one of the keys signed it. */
  statement?: Statement;
  /** The files that the signers vouch for. */
  subjects: Subject[];
  /** What lies at the paths that the signers list outside the skill's folder. */
  needs?: SkillFile[];
  /** The files that the signature passes over. They are no part of the verified skill. */
  ignored?: string[];
}

type Findings = Partial<Verification>;

/** Takes every file and link of a skill, its signatures among them. A fault comes back as a diagnostic. */
export const verifyFiles = (
  entries: readonly Entry[],
  keys: readonly PublicKey[],
  options: VerifyFilesOptions = {},
): Verification => verificationOf(options.location, () => checkFiles(entries, keys, options));

const STATUSES: Record<string, Verification["status"]> = {
  "signature-missing": "unsigned",
  "untrusted-signer": "untrusted",
};

/** Completes what a check finds or throws. `file` is the place of a fault that names none. */
export function verificationOf(file: string | undefined, check: () => Findings): Verification {
  const findings = caught(check) ?? {};
  const diagnostics = (findings.diagnostics ?? []).map((found) => ({ ...found, file: found.file ?? file }));
  const [first, second] = diagnostics;
  const status = !first ? "verified" : (!second && STATUSES[first.code]) || "failed";
  return { signers: [], subjects: [], ...noDifferences(), ...findings, ok: !first, status, diagnostics };
}

function caught(check: () => Findings | undefined): Findings | undefined {
  try {
    return check();
  } catch (error) {
    return { diagnostics: diagnosticsOf(error) };
  }
}

const signable = (entries: readonly Entry[]): Entry[] =>
  entries.filter((entry) => isCovered(entry) || isSignature(entry)).sort(byPath);

/** The same as `verifyFiles`, but it may throw a SkillError. */
export function checkFiles(all: readonly Entry[], keys: readonly PublicKey[], options: VerifyFilesOptions): Findings {
  const { threshold = 1 } = options;
  const entries = signable(all);
  let findings: Findings | undefined;
  for (const scheme of SCHEMES) {
    if (!findings) findings = checkScheme(scheme, entries, keys, options);
    else if (mayGainSigners(findings, keys)) {
      const further = caught(() => checkScheme(scheme, entries, keys, options));
      if (further) findings = joined(findings, { ...further, scheme: scheme.name }, keys);
    }
  }
  findings ??= fail("signature-missing", "The skill is not signed.", {
    expected: "a panskill.sig or skill.oms.sig in the skill's folder, or <file>.sig beside a lone file",
    hint: "Its publisher signs it with `panskill sign`.",
  });
  const { signers = [], diagnostics = [] } = findings;
  if (signers.length === 0 || signers.length >= threshold) return findings;
  const message = `Only ${signers.length} of the given keys signed, and ${plural(threshold, "signer")} must.`;
  return { ...findings, diagnostics: [...diagnostics, diagnostic("too-few-signers", message)] };
}

const mayGainSigners = ({ diagnostics = [], signers = [] }: Findings, keys: readonly PublicKey[]): boolean =>
  signers.length < keys.length && diagnostics.every(({ code }) => code === "untrusted-signer");

function checkScheme(
  scheme: Scheme,
  entries: readonly Entry[],
  keys: readonly PublicKey[],
  options: VerifyFilesOptions,
): Findings | undefined {
  const file = scheme.find(entries, options);
  if (!file) return undefined;
  const usable = keys.filter(scheme.takes);
  const unasked = usable.length === 0 && scheme.unasked?.(file);
  if (unasked) return { scheme: scheme.name, diagnostics: [unasked] };
  const signature = scheme.read(file, entries, options);
  if (!signature) return undefined;
  const { name, statement, isEmbedded } = signature;
  const signers = signature.signers(usable);
  const { subjects, needs, ignored, ...found } = { ...signature.compare(), scheme: scheme.name };
  // It cannot vouch for this skill, whoever made it.
  if (isEmbedded && found.diagnostics.length > 0) return found;
  if (Array.isArray(signers)) return { ...found, signers, name, statement, subjects, needs, ignored };
  if (signers.code !== "signature-invalid") return { ...found, diagnostics: [signers, ...found.diagnostics] };
  // What a broken signature lists means nothing.
  return { scheme: scheme.name, changed: isEmbedded ? [file.path] : [], diagnostics: [signers] };
}

/** A further signature stands in for a stranger's. Beside a trusted one it counts if it covers as much. */
function joined(first: Findings, further: Findings, keys: readonly PublicKey[]): Findings {
  const { signers = [], subjects = [], statement } = first;
  const holds = further.diagnostics?.length === 0;
  // Where neither is trusted, the cause lies with the one for which a key was given.
  const hasKey = ({ scheme }: Findings): boolean =>
    SCHEMES.some(({ name, takes }) => name === scheme && keys.some(takes));
  if (signers.length === 0) return further.signers?.length || (hasKey(further) && !hasKey(first)) ? further : first;
  const covered = new Set(further.subjects?.map(({ name }) => name));
  if (!holds || statement?.predicate.needs?.length || !subjects.every(({ name }) => covered.has(name))) return first;
  const others = further.signers?.filter(({ id }) => !signers.some((signer) => signer.id === id)) ?? [];
  return { ...first, signers: [...signers, ...others] };
}

/** A signature as it describes itself. Anyone could have written this. */
export interface SignatureClaim {
  scheme: Scheme["name"];
  /** The file that holds it. */
  path: string;
  /** The keys or the certificate that it names. */
  signers: string[];
  /** Whether the files are those that it lists. Absent where only a key can tell. */
  isIntact?: boolean;
  /** Why it cannot be read. */
  fault?: string;
}

/** Each signature among a skill's entries, with no key given. */
export function signaturesAmong(all: readonly Entry[], options: VerifyFilesOptions = {}): SignatureClaim[] {
  const entries = signable(all);
  return SCHEMES.flatMap((scheme): SignatureClaim | [] => {
    const file = scheme.find(entries, options);
    if (!file) return [];
    const found = { scheme: scheme.name, path: file.path };
    try {
      const signature = scheme.read(file, entries, options);
      if (!signature) return [];
      const isIntact = signature.isEmbedded ? undefined : signature.compare().diagnostics.length === 0;
      return { ...found, signers: signature.claimed, isIntact };
    } catch (error) {
      return { ...found, signers: [], fault: diagnosticsOf(error)[0]?.message };
    }
  });
}
