import { basename } from "node:path";
import { entriesOf } from "../io/disk/listing.ts";
import { verifySource } from "../io/verify-skill.ts";
import { listOf, unlessFaulty } from "../model/diagnostics.ts";
import { byPath, type SkillFile } from "../model/files.ts";
import type { LoadedSkill, SkillSource } from "../model/format.ts";
import type { Entry, ListedSource } from "../signing/entries.ts";
import type { PublicKey } from "../signing/keys.ts";
import type { SignatureState } from "./page-data.ts";

/** The server gives `texts` as it read them, and each other file as it is now. */
function asServed(source: SkillSource, texts: readonly SkillFile[]): ListedSource {
  const now = source.folderName === undefined ? undefined : unlessFaulty(() => entriesOf(source));
  if (!now) return source;
  const entries = new Map<string, Entry>(now.map((entry) => [entry.path, entry]));
  for (const { path, linksTo = path, executable, content } of texts)
    if (!linksTo.startsWith("../")) entries.set(linksTo, { path: linksTo, executable, content });
  return { ...source, entries: [...entries.values()].sort(byPath) };
}

/** The verifier's own words hold paths of the machine, so they are not passed on. */
export function signatureState(
  { source }: LoadedSkill,
  texts: readonly SkillFile[],
  keys: readonly PublicKey[],
): SignatureState {
  const { status, signers, added, removed, changed } = verifySource(asServed(source, texts), keys);
  // An index may have signed the skill, which then needs no signature of its own.
  const vouching = status === "verified" ? signers : keys.filter(({ id }) => id === source.origin?.signer?.id);
  if (vouching.length > 0) {
    const names = vouching.map(({ id, label }) => (label ? basename(label) : id));
    return { state: "verified", detail: `Signed by ${listOf(names)}, and unchanged since.` };
  }
  if (status === "unsigned") return { state: "unsigned", detail: "" };
  if (status === "untrusted") return { state: "unchecked", detail: "The server has no key that made this signature." };
  const differences = Object.entries({ Added: added, Removed: removed, Changed: changed })
    .filter(([, paths]) => paths.length > 0)
    .map(([what, paths]) => `${what} since signing: ${listOf(paths)}.`);
  return { state: "failed", detail: differences.join(" ") || "`panskill verify` says why." };
}
