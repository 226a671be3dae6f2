// Taking a version back for good.

import { sha256 } from "#sha256";
import { fail, listOf, UsageError } from "../model/diagnostics.ts";
import type { SkillFile } from "../model/files.ts";
import { defined } from "../model/json.ts";
import { baseName, folderOf } from "../model/paths.ts";
import { canonicalJson } from "../model/text/canonical.ts";
import { isOlder } from "../model/text/versions.ts";
import { isRestricted } from "../project/plan/plan.ts";
import { isSignature } from "../signing/entries.ts";
import type { IndexEntry, Withdrawal } from "../signing/index-schema.ts";
import { isSignedBy, type Signer } from "../signing/keys.ts";
import { statementIn } from "../signing/read-statement.ts";
import type { Statement } from "../signing/statement.ts";
import { archiveDigest, indexEntryOf } from "../signing/well-known.ts";
import { type Release, releaseIn, skillIn } from "./release.ts";
import type { ListedSkill, Site } from "./site.ts";

interface Stored {
  url: string;
  bytes: Uint8Array;
  release?: Release;
  /** Without one, its folder's name. */
  version: string;
}

/**
 * Notes each `name@version` in the site. Where the index lists it, the highest earlier version that `siteKey` signed
 * takes its place. Throws a SkillError for a version that the site never had, unless `force` insists.
 */
export async function withdraw(asked: readonly string[], site: Site, siteKey: Signer, force?: boolean): Promise<void> {
  const names = new Set<string>();
  for (const text of asked) {
    const [, name, version] = /^([^@]+)@(.+)$/s.exec(text) ?? [];
    if (!name || !version) throw new UsageError(`"${text}" names no version.`, "Write --withdraw NAME@VERSION.");
    note(name, version, site, force);
    names.add(name);
  }
  for (const name of names) {
    const listed = site.listed.get(name);
    if (!listed || !site.withdrawn.some(({ digests }) => digests.includes(listed.digest))) continue;
    const earlier = await predecessorOf(listed, site, siteKey);
    if (earlier) site.listed.set(name, earlier);
    else site.listed.delete(name);
  }
}

/** The withdrawal that covers these signed files. */
export function withdrawalOf(
  { withdrawn }: Site,
  name: string,
  version: string | undefined,
  files: SkillFile[],
): Withdrawal | undefined {
  const own = withdrawn.filter((each) => each.name === name);
  if (version !== undefined || own.length === 0) return own.find((each) => each.version === version);
  const marks = marksOf(statementIn(files.find(isSignature) as SkillFile));
  return own.find(({ sourceDigest = "" }) => marks.includes(sourceDigest));
}

/** What is the same in each archive of one source, whichever key signed it. 0.1.0 recorded only the output. */
const marksOf = ({ predicate, subject }: Statement): string[] => [
  ...(predicate.sourceDigest ? [predicate.sourceDigest] : []),
  `sha256:${sha256([canonicalJson(subject)])}`,
];

const versionAt = ({ url, version }: Pick<IndexEntry, "url" | "version">): string => version ?? baseName(folderOf(url));

const storedIn = (site: Site, name: string): Stored[] =>
  site.archivesOf(name).map((url) => {
    const bytes = site.read(url) as Buffer;
    const release = releaseIn(bytes);
    return { url, bytes, release, version: versionAt({ url, version: release?.statement.predicate.version }) };
  });

function note(name: string, version: string, site: Site, force?: boolean): void {
  const stored = storedIn(site, name);
  const named = stored.find((each) => each.version === version)?.release?.statement;
  const sourceDigest = named && named.predicate.version === undefined ? marksOf(named)[0] : undefined;
  // Each key that signed the version has an archive of its own.
  const isCopy = (statement?: Statement): boolean =>
    !!statement && statement.predicate.version === undefined && marksOf(statement).includes(sourceDigest ?? "");
  const archives = stored.filter((each) => each.version === version || isCopy(each.release?.statement));
  site.unwanted.push(...archives.map(({ url }) => url));
  if (site.withdrawn.some((each) => each.name === name && each.version === version)) return;

  const listed = site.listed.get(name);
  const digests = new Set(archives.map(({ bytes }) => archiveDigest(bytes)));
  if (listed && versionAt(listed) === version) digests.add(listed.digest);
  if (digests.size === 0 && !force) {
    const known = stored.length > 0 ? stored.map((each) => `${name}@${each.version}`) : [...site.listed.keys()];
    fail("ref-not-found", `${site.out} has no ${name}@${version}.`, {
      expected: listOf([...new Set(known)], 20) || undefined,
      hint: "If its archive was deleted, withdraw it with --force.",
    });
  }
  site.withdrawn.push(defined({ name, version, digests: [...digests].sort(), sourceDigest }));
}

async function predecessorOf(
  { name, version }: ListedSkill,
  site: Site,
  key: Signer,
): Promise<ListedSkill | undefined> {
  const gone = new Set(site.withdrawn.flatMap((each) => (each.name === name ? each.version : [])));
  const earlier = storedIn(site, name)
    .filter((each) => version !== undefined && isOlder(each.version, version) && !gone.has(each.version))
    .sort((a, b) => Number(isOlder(a.version, b.version)) - Number(isOlder(b.version, a.version)));
  for (const { url, bytes, release } of earlier) {
    const { name: signedName, version, build } = release?.statement.predicate ?? {};
    const isOurs = release && signedName === name && version && (await isSignedBy(release.envelope, key));
    const loaded = isOurs && (await skillIn(release));
    if (!loaded) continue;
    const entry = indexEntryOf({ name, description: loaded.skill.description, version }, url, bytes);
    return build?.allowUnenforced && isRestricted(loaded) ? { ...entry, isRestricted: true } : entry;
  }
  return undefined;
}
