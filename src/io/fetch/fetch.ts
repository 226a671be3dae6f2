// The skills of any source that is no plain folder.

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isEmpty, type Offer, offerOf } from "../../compiler/find/offer.ts";
import { attempt, type Diagnostic, diagnostic, hasErrors, type Report } from "../../model/diagnostics.ts";
import { digestOf, type SkillFile } from "../../model/files.ts";
import { baseName } from "../../model/paths.ts";
import { offerAmong, readArchive } from "../archive/unpack.ts";
import { cacheFolder, moveIntoCache, withScratch } from "../disk/cache.ts";
import { diskFolder } from "../disk/local.ts";
import { ARCHIVE_NAME, kindOfPath } from "../kinds.ts";
import { createFolder } from "../output/write-file.ts";
import { downloadArchive } from "./archives.ts";
import { asForeign, type FetchContext, type Fetched } from "./context.ts";
import { fetchPackage } from "./npm.ts";
import { fetchPublished, refuseIfWithdrawn } from "./published.ts";
import { fetchRepository } from "./repository.ts";
import { type DownloadSpec, type ListedSpec, type PathSpec, printSource, type SourceSpec } from "./spec.ts";

/** What goes wrong is reported, not thrown. Nothing that comes back is verified: see `vouchFor`. */
export async function fetchOffer(
  spec: Exclude<SourceSpec, ListedSpec>,
  context: FetchContext,
  report: Report,
): Promise<Offer> {
  const shown = printSource(spec);
  const said: Diagnostic[] = [];
  const collect: Report = (found) => said.push(found);
  const offer = (await attempt(shown, collect, () => byKind(spec, context, collect))) ?? offerOf();
  if (isEmpty(offer) && !hasErrors(said) && !context.names)
    said.push(diagnostic("no-skills", `There is no skill in ${shown}.`, { file: shown }));
  said.forEach(report);
  return { ...offer, isPartial: hasErrors(said) };
}

async function byKind(spec: Exclude<SourceSpec, ListedSpec>, context: FetchContext, report: Report): Promise<Offer> {
  switch (spec.kind) {
    case "git-repo":
      return fetchRepository(spec, context, report);
    case "npm-package":
      return fetchPackage(spec, context);
    case "download":
      return fetchArchive(spec, context, report);
    case "index":
      return offerOf(await fetchPublished(spec, context, report));
    case "path":
      return kindOfPath(spec.path) === "archive"
        ? fetchArchive(spec, context, report)
        : offerOf(
            await fetchPublished({ kind: "index", url: pathToFileURL(spec.path).href }, context, report, spec.path),
          );
  }
}

async function fetchArchive(spec: DownloadSpec | PathSpec, context: FetchContext, report: Report): Promise<Offer> {
  const source = printSource(spec);
  const [url, login] = spec.kind === "path" ? [pathToFileURL(source)] : [new URL(source), spec.credentials];
  const { bytes, integrity } = await downloadArchive(url, context.pin?.integrity, context, login);
  await refuseIfWithdrawn(url, integrity, context, report);
  const name = baseName(source).replace(ARCHIVE_NAME, "");
  const adopt = asForeign(source, { source, pin: { integrity } });
  return offerAmong(readArchive(bytes, source), source, { ...context, name }, adopt);
}

/**
 * A fetched skill as a real folder, for a module that is imported or a script that is run by its path.
 * A signed skill is copied out of its repository, where a `node_modules` that nobody signed could answer its imports.
 */
export async function onDisk(source: Fetched, cacheDir?: string): Promise<Fetched> {
  if (!source.untrusted || (!source.origin.signer && (await source.unpack?.()))) return source;
  const cache = cacheFolder(cacheDir);
  const files = source.files(() => {});
  const place = join(cache, "skills", digestOf(files).replace(":", "-"));
  // Windows keeps no executable bit, so only paths and bytes are compared.
  const contents = (each: SkillFile[]): string => digestOf(each.map((file) => ({ ...file, executable: false })));
  const isThere = existsSync(place);
  if (!isThere || contents(diskFolder(place).files(() => {})) !== contents(files)) {
    await withScratch(cache, (scratch) => {
      createFolder(join(scratch, "skill"), files);
      if (isThere) rmSync(place, { recursive: true, force: true });
      moveIntoCache(join(scratch, "skill"), place);
    });
  }
  return { ...source, realPath: diskFolder(place).realPath };
}
