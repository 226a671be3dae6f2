// Each skill as an archive of a site. One that is there is never replaced.

import { fail, type Report } from "../model/diagnostics.ts";
import type { SkillFile } from "../model/files.ts";
import type { LoadedSkill } from "../model/format.ts";
import { isSignedBy, type Signer } from "../signing/keys.ts";
import { archiveDigest } from "../signing/well-known.ts";
import { archiveUrl, type ListedSkill, releaseOf, resignedUrl, type Site } from "./site.ts";
import type { KeyChange } from "./site-key.ts";

export interface PublishedSkill extends ListedSkill {
  /** False if its archive was already there. */
  isNew: boolean;
}

export interface Publishing {
  site: Site;
  signer: Signer;
  keyChange: KeyChange;
  force?: boolean;
  /** By the skill's folder in the batch. */
  published: Map<string, PublishedSkill>;
  /** The withdrawals of this very run, as `name@version`. */
  withdrawing: readonly string[];
  versionOf(skill: LoadedSkill["skill"]): string | undefined;
}

interface Archive {
  url: string;
  bytes: Uint8Array;
  isNew: boolean;
}

/** The archive that stands for the skill: an earlier one of the same source, or else a new one. */
export async function archiveFor(
  { name, version, files, bytes }: { name: string; version?: string; files: SkillFile[]; bytes: Uint8Array },
  loaded: LoadedSkill,
  { site, signer, keyChange, force }: Publishing,
): Promise<Archive> {
  const last = site.listed.get(name);
  const refuse = (
    url: string,
    why: string,
    hint = "Raise the skill's version, or give it one with --set-version.",
  ): never =>
    fail("version-exists", `${name} ${version ?? url} is already published, ${why}.`, { file: site.fileAt(url), hint });
  const at = (url: string, chosen: Uint8Array): Archive => {
    const there = site.read(url);
    if ((there && !there.equals(chosen)) || (last?.url === url && last.digest !== archiveDigest(chosen)))
      refuse(url, "from another source, target or option");
    return { url, bytes: chosen, isNew: !there };
  };

  const usual = archiveUrl(name, releaseOf(version, bytes));
  // Without a version, or under a second key, the address depends on the bytes. So the index says where they are.
  const earlierUrl = last && last.version === version ? last.url : usual;
  const earlier = site.read(earlierUrl);
  if (!earlier) return at(version === undefined ? usual : earlierUrl, bytes);
  if (earlier.equals(bytes)) return at(earlierUrl, bytes);

  const [{ releaseIn, resigned }, { isSameRelease }] = [
    await import("./release.ts"),
    await import("./same-release.ts"),
  ];
  const release = releaseIn(earlier);
  if (!release || !(await isSameRelease(release, files, loaded)))
    return at(version === undefined ? usual : earlierUrl, bytes);
  if (await isSignedBy(release.envelope, signer)) return at(earlierUrl, earlier);
  if (keyChange === "anew" && version !== undefined && !force) {
    const hint = "Move the site with --old-key, and its users follow. Without the old key, sign it anew with --force.";
    refuse(earlierUrl, "under another key", hint);
  }
  // Only what the old key listed is signed as it lies. Anyone may have put another archive there.
  const isVouched = keyChange === "moved" && last?.digest === archiveDigest(earlier);
  const signed = isVouched ? await resigned(release, signer) : bytes;
  return at(resignedUrl({ name, version }, signed), signed);
}

/** Puts the archive of a skill that this run has no source for under the new key. */
export async function resignListed(
  entry: ListedSkill,
  { site, signer }: Publishing,
  report: Report,
): Promise<PublishedSkill> {
  const { releaseIn, resigned } = await import("./release.ts");
  const earlier = site.read(entry.url);
  const release = earlier && archiveDigest(earlier) === entry.digest && releaseIn(earlier);
  if (!release) {
    return fail(
      "file-changed",
      `${entry.url} is missing, or is not what the index lists, so the new key does not sign it.`,
      {
        file: site.fileAt(entry.url),
        hint: `Restore it, or withdraw that version of ${entry.name}.`,
      },
    );
  }
  const bytes = await resigned(release, signer);
  const moved = { ...entry, url: resignedUrl(entry, bytes), digest: archiveDigest(bytes) };
  await site.putArchive(moved, bytes, report);
  return { ...moved, isNew: true };
}
