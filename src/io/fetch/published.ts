// A published index: the well-known one of Agent Skills discovery, with a signature beside it.

import { isMarkdown } from "../../compiler/references/links.ts";
import { callsIn } from "../../compiler/references/mentions.ts";
import { textOf } from "../../compiler/references/texts.ts";
import {
  attempt,
  type Diagnostic,
  diagnostic,
  fail,
  listOf,
  type Report,
  SkillError,
} from "../../model/diagnostics.ts";
import { memoryFile } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import { memoized } from "../../model/memo.ts";
import type { IndexEntry, Withdrawal } from "../../signing/index-schema.ts";
import type { PublicKey } from "../../signing/keys.ts";
import { isArchive, readArchive, skillsAmong } from "../archive/unpack.ts";
import { isUnvouched, verifySource } from "../verify-source.ts";
import { downloadArchive } from "./archives.ts";
import { type FetchContext, type Fetched, foreign } from "./context.ts";
import { indexOfSite, indexUnchecked, type SiteIndex } from "./site-index.ts";
import { type IndexSpec, printSource } from "./spec.ts";

/** A lock file records no type. */
type Listed = Pick<IndexEntry, "name" | "url" | "digest" | "version"> & Partial<Pick<IndexEntry, "type">>;

interface Site {
  spec: IndexSpec;
  /** The path by which the user named a published folder on disk. */
  folder?: string;
  shown: string;
  index: SiteIndex;
  context: FetchContext;
  report: Report;
}

export async function fetchPublished(
  spec: IndexSpec,
  context: FetchContext,
  report: Report,
  folder?: string,
): Promise<Fetched[]> {
  const { pin, names } = context;
  const shown = folder ?? spec.url;
  const index = await indexOfSite(spec, shown, context, report);
  const site = { spec, folder, shown, index, context, report };
  if (pin?.archive && pin.integrity) {
    const name = spec.skill ?? names?.[0] ?? "skill";
    return fetchLocked({ name, url: pin.archive, digest: pin.integrity, version: pin.version }, site);
  }

  requireTrusted(index);
  const fetched: Fetched[] = [];
  const wanted = new Set(chosen(site));
  // What the named skills call is fetched too, for `add` to bring. The loop also reaches what it adds.
  for (const entry of wanted) {
    const sources =
      (await attempt(`${shown}#${entry.name}`, report, () => fetchEntry(entry, index.signer, site))) ?? [];
    fetched.push(...sources);
    for (const source of names ? sources : [])
      for (const versions of calledAmong(index.listed, source)) wanted.add(versions.at(-1) as IndexEntry);
  }
  return fetched;
}

/** Those of an index's skills, by their names, that this one calls. */
export function calledAmong<T>(listed: ReadonlyMap<string, T>, source: SkillSource): T[] {
  if (listed.size === 0) return [];
  const texts = source.files(() => {}).flatMap((file) => (isMarkdown(file.path) && textOf(file)) || []);
  const calls = texts.flatMap((text) => callsIn(text, ({ named }) => listed.has(named), true));
  return calls.map(({ named }) => listed.get(named)).filter((each) => each !== undefined);
}

function requireTrusted({ faults }: SiteIndex): void {
  if (faults.length > 0) throw new SkillError(...(faults as [Diagnostic]));
}

/** The index may list a later version by now. The locked archive is still there, with its own signature. */
async function fetchLocked(locked: Listed, site: Site): Promise<Fetched[]> {
  const { index, shown, context, report } = site;
  const { keys, pinSigner, allowUnsigned } = context;
  const signer = pinSigner ?? (index.digests.has(locked.digest) ? index.signer : undefined);
  const fetched = await fetchEntry(locked, signer, site);

  const doubts = signer || allowUnsigned ? [] : fetched.flatMap((source) => verifySource(source, keys).diagnostics);
  if (keys.length > 0 && doubts.length > 0 && doubts.every(isUnvouched)) {
    requireTrusted(index);
    const message = `None of the given keys signed the locked archive of ${locked.name}, and ${shown} no longer lists it.`;
    const hint = `\`panskill update ${locked.name} --verify-key <key>\` takes what it lists now, and \`panskill remove ${locked.name}\` uninstalls it.`;
    fail("untrusted-signer", message, { hint });
  }
  const [fault] = index.faults;
  if (fault) report(indexUnchecked(shown, fault));
  return fetched;
}

async function fetchEntry(entry: Listed, signer: PublicKey | undefined, site: Site): Promise<Fetched[]> {
  const { spec, folder, shown, index, context, report } = site;
  const { name, version, digest, type } = entry;
  // This comes before the download, which the cache may answer.
  const withdrawal = withdrawalOf(entry, index);
  if (withdrawal && !context.evenWithdrawn) throw new SkillError(withdrawnFault(name, withdrawal.version, site));

  const asked = new URL(spec.url);
  const url = URL.canParse(entry.url, index.base.href) ? new URL(entry.url, index.base) : undefined;
  if (!url || url.username || url.password || !["https:", asked.protocol].includes(url.protocol))
    return fail("invalid-source", `The index lists ${name} at an address that panskill does not follow.`);
  const { bytes } = await downloadArchive(
    url,
    digest,
    context,
    url.origin === asked.origin ? spec.credentials : undefined,
  );
  const location = `${shown}#${name}`;
  const isPacked = type ? type === "archive" : isArchive(bytes);
  const entries = isPacked ? readArchive(bytes, location) : [memoryFile("SKILL.md", bytes)];
  const sources = skillsAmong(entries, location, report, { name });
  if (sources.length === 0) fail("no-skills", `There is no skill in ${location}.`, { file: location });
  const origin = {
    source: folder ?? printSource({ ...spec, skill: name }),
    pin: { version, archive: entry.url, integrity: digest },
    signer,
    listed: namesIn(index),
    withdrawn: index.withdrawn.get(name)?.map((each) => each.version),
  };
  return sources.map((skill) => foreign(skill, skill.location, origin));
}

const namesIn = memoized(({ listed }: SiteIndex) => [...listed.keys()]);

const withdrawalOf = ({ name, version, digest }: Listed, index: SiteIndex): Withdrawal | undefined =>
  index.withdrawnArchives.get(digest)?.[0] ?? index.withdrawn.get(name)?.find((each) => each.version === version);

function withdrawnFault(skill: string, version: string, { shown, index }: Site): Diagnostic {
  const listed = index.listed.get(skill)?.at(-1);
  const hint = !listed
    ? `If it is installed, \`panskill remove ${skill}\` uninstalls it.`
    : withdrawalOf(listed, index)
      ? "The index still lists it, but this machine has seen it withdrawn, at this address or by the same key at another."
      : `The index lists ${listed.version ?? "another version"}. If ${skill} is installed, \`panskill update ${skill}\` takes that.`;
  return diagnostic("version-withdrawn", `${shown} has withdrawn ${skill} ${version}.`, { skill, hint });
}

function chosen(site: Site): Listed[] {
  const { spec, shown, index, context, report } = site;
  const { listed, withdrawn, skipped } = index;
  const { skill, version } = spec;
  const names = skill === undefined ? context.names : [skill];
  for (const { name, reason } of skipped.filter(({ name }) => !names || names.includes(name)))
    report(diagnostic("entry-skipped", `The index lists ${name}, which is left out: ${reason}.`, { file: shown }));
  if (!names) return [...listed.values()].flat();

  return names.flatMap((name) => {
    const isMeant = (each: { version?: string }): boolean => version === undefined || each.version === version;
    const entry = listed.get(name)?.findLast(isMeant);
    if (entry) return entry;
    const gone = withdrawn.get(name)?.findLast(isMeant);
    if (gone) report(withdrawnFault(name, gone.version, site));
    else if (skill !== undefined) {
      const all = [...listed.values()]
        .flat()
        .map((each) => (each.version ? `${each.name}@${each.version}` : each.name));
      fail("ref-not-found", `${shown} does not list ${name}${version ? `@${version}` : ""}.`, {
        expected: listOf(all),
      });
    }
    return [];
  });
}
