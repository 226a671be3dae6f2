// A review with whose it is, as `review` and `add` give it.

import { keyOf } from "../compiler/find/packages.ts";
import { manifestOf } from "../compiler/read-each.ts";
import { filesOf, type Review, reviewOf } from "../compiler/review/index.ts";
import type { LoadedSubagent } from "../compiler/subagents/index.ts";
import { attempt, type Report } from "../model/diagnostics.ts";
import { SIGNATURE_FILE, type SkillFile, signaturePathOf } from "../model/files.ts";
import type { LoadedSkill, Origin } from "../model/format.ts";
import { defined, unlessEmpty } from "../model/json.ts";
import type { Opened } from "../model/package.ts";
import type { SignatureClaim } from "../signing/verify.ts";

export interface Reviewed extends Review {
  name: string;
  /** The file that it was read from, or a package's folder. */
  source: string;
  /** The plugin that it belongs to. */
  plugin?: string;
  /** The id of the given key that signed it. */
  signer: string | null;
  /** Where none of the given keys signed it: whom its signatures name. Anyone can make such a claim. */
  signatures?: SignatureClaim[];
}

export interface Reviews {
  /** The commands too. */
  skills: Reviewed[];
  subagents: Reviewed[];
  /** Each plugin, and the hooks and servers that lie loose in a source. */
  packages: Reviewed[];
}

export async function reviewed(loaded: LoadedSkill | LoadedSubagent, files = filesOf(loaded)): Promise<Reviewed> {
  const { source } = loaded;
  return defined({
    name: "skill" in loaded ? loaded.skill.name : loaded.name,
    source: manifestOf(source),
    plugin: (source.memberOf?.package ?? source.takenFrom)?.plugin?.name,
    signer: signerOf(source),
    signatures: source.origin?.signer ? undefined : unlessEmpty(await claimsOf(loaded, files)),
    ...(await reviewOf(loaded, { files })),
  });
}

/** Those of the run, and the plugins of the skills that were named without them, each by its `keyOf`. */
export async function reviewedPackages({ skills, packages }: Opened, report: Report): Promise<Map<string, Reviewed>> {
  const all = [...skills.flatMap(({ takenFrom }) => takenFrom ?? []), ...packages];
  const reviews = new Map<string, Reviewed>();
  for (const [key, each] of new Map(all.map((one) => [keyOf(one), one]))) {
    const [source, plugin] = [each.location, each.plugin?.name];
    const review = await attempt(source, report, () => reviewOf(each, { report }));
    if (review && (plugin || review.grants.length > 0))
      reviews.set(key, defined({ name: plugin ?? source, source, plugin, signer: signerOf(each), ...review }));
  }
  return reviews;
}

const signerOf = ({ origin }: { origin?: Origin }): string | null => origin?.signer?.id ?? null;

/** Most skills have no signature, and then the code that reads one is not loaded. */
async function claimsOf(loaded: LoadedSkill | LoadedSubagent, files: readonly SkillFile[]): Promise<SignatureClaim[]> {
  const { source } = loaded;
  const hasOwn =
    ("skill" in loaded && loaded.skill.signature) ||
    (source.folderName === undefined
      ? source.file(signaturePathOf(source))
      : files.some(({ path }) => path.endsWith(".sig")));
  if (hasOwn) return (await import("../io/verify-skill.ts")).signaturesOf(source);
  const ofPlugin = source.memberOf?.package.file(SIGNATURE_FILE);
  const claims = ofPlugin ? (await import("../signing/verify.ts")).signaturesAmong([ofPlugin]) : [];
  return claims.map(({ isIntact, ...claim }) => claim);
}
