// What a git repository offers.

import { join } from "node:path";
import { configIn } from "../../compiler/find/find.ts";
import type { Adopt, Offer } from "../../compiler/find/offer.ts";
import { withNeighbours } from "../../compiler/find/outside.ts";
import { findOffer, offerOfFile } from "../../compiler/find/search.ts";
import { upFrom } from "../../compiler/find/tree.ts";
import { diagnostic, fail, type Report, SkillError } from "../../model/diagnostics.ts";
import { CONFIG_FILE } from "../../model/files.ts";
import { lastMemoized } from "../../model/memo.ts";
import { baseName, folderOf, joinPath } from "../../model/paths.ts";
import { refuseSubmodule } from "../../model/unfetched.ts";
import { cacheFolder } from "../disk/cache.ts";
import { DiskFolder } from "../disk/folder.ts";
import { innerPath } from "../disk/paths.ts";
import { Commit } from "./commit.ts";
import { asForeign, type FetchContext } from "./context.ts";
import { type Cached, cacheCommit, cacheCommitOrRecall } from "./git.ts";
import { isRefusal } from "./run-git.ts";
import { checkRef, type GitSpec, printSource } from "./spec.ts";

export async function fetchRepository(spec: GitSpec, context: FetchContext, report: Report): Promise<Offer> {
  const { url, page, skill } = spec;
  const cached = await cacheFor(spec, context, report);
  // The lock file records where a page led, so that a later branch cannot change what it means.
  const [ref, subdir = ""] = page
    ? [cached.ref, page.slice(`${cached.ref}/`.length)]
    : [spec.ref ?? context.defaultRef, spec.subdir];
  const source = printSource({ kind: "git-repo", url, ref, subdir });
  const offer = await offerIn(cached, url, subdir, source, context);
  return skill ? (await import("../../compiler/find/named.ts")).onlyNamed(offer, skill, report) : offer;
}

async function cacheFor(spec: GitSpec, context: FetchContext, report: Report): Promise<Cached> {
  const ref = context.pin?.commit ?? spec.ref ?? context.defaultRef;
  if (ref !== undefined) checkRef(ref);
  // What the cache saw last may be older than what is installed, so an update must hear from the remote.
  const get = context.isLocked ? cacheCommit : cacheCommitOrRecall;
  const cached = await get({ ...spec, ref }, cacheFolder(context.cacheDir)).catch((error) => explain(error, spec));
  if (cached.unreached) {
    const message = `${cached.ref ? `"${cached.ref}"` : "The default branch"} is taken from the cache, at ${cached.commit.slice(0, 12)}, and may be out of date. ${cached.unreached.message}`;
    report(diagnostic("cached-ref-used", message, { hint: "A commit after # needs no network once it is cached." }));
  }
  return cached;
}

/** A host asks for a login where there is no repository too, and `owner/repo` may have been a mistyped path. */
function explain(error: unknown, { url, typedAs, credentials }: GitSpec): never {
  if (!(error instanceof SkillError) || error.code !== "fetch-failed") throw error;
  const hint =
    isRefusal(error) && !credentials && url.startsWith("http")
      ? "Check the name. For a private repository, give git a login, or name it by its ssh address."
      : undefined;
  const message = typedAs ? `${typedAs} does not exist here, and ${error.message}` : error.message;
  return fail("fetch-failed", message, { hint, file: typedAs });
}

/** A lock file may name each of a commit's folders as a source of its own. */
const commitAt = lastMemoized((place: string) => new Commit(place));

function offerIn(cached: Cached, url: string, subdir: string, source: string, context: FetchContext): Promise<Offer> {
  const volume = commitAt(cached.place);
  const repository = url.replace(/\/$/, "");
  const location = `git+${repository}`;
  const isFile = volume.follow(join(volume.top, subdir))?.stats.isFile();
  const start = isFile ? folderOf(subdir) : subdir;
  const name = baseName(start) || repository.replace(/^.*[/:]|\.git$/g, "");
  const folderAt = (path: string, shown = path): DiskFolder =>
    new DiskFolder(join(volume.top, path), shown ? joinPath(location, shown) : location, name, {
      volume,
      topOf: () => whole,
    });
  const whole: DiskFolder = folderAt("");

  const spot = whole.locate(start);
  if (spot === "out-of-bounds") return fail("path-escape", `"${subdir}" is a link that leaves the repository.`);
  if (whole.isUnfetched(start)) refuseSubmodule(subdir, joinPath(location, subdir));
  if (spot === "missing")
    return fail("ref-not-found", `${url} has no folder "${subdir}" at ${cached.commit.slice(0, 12)}.`);
  const project = upFrom(spot.path).find((path) => whole.file(joinPath(path, CONFIG_FILE)));
  const config = project === undefined ? undefined : configIn(folderAt(project));

  const unpack = (): Promise<boolean> => volume.unpack(cacheFolder(context.cacheDir));
  const listed = <T extends { location: string; realPath?: string }>(found: T): T =>
    found.realPath ? { ...found, entries: volume.entriesIn(found.realPath), unpack } : found;
  const mark = asForeign(location, { source, pin: { commit: cached.commit } });
  const adopt: Adopt = (found, { realPath, location: typed }) =>
    mark(
      withNeighbours(listed(found), (neighbour) => ({ ...neighbour, source: listed(neighbour.source) })),
      { location: realPath ? joinPath(location, innerPath(volume.top, realPath) ?? "") : typed },
    );
  const search = { ...context, root: folderAt(spot.path, start), above: { config }, adopt };
  return isFile ? offerOfFile(search, baseName(subdir)) : findOffer(search);
}
