// The skills of any source that is no plain folder.

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isEmpty, type Offer, offerOf } from "../../compiler/find/offer.ts";
import { attempt, type Diagnostic, diagnostic, hasErrors, type Report } from "../../model/diagnostics.ts";
import { digestOf, type SkillFile } from "../../model/files.ts";
import { cacheFolder, moveIntoCache, withScratch } from "../disk/cache.ts";
import { diskFolder } from "../disk/local.ts";
import { kindOfPath } from "../kinds.ts";
import { createFolder } from "../output/write-file.ts";
import type { FetchContext, Fetched } from "./context.ts";
import { type ListedSpec, printSource, type SourceSpec } from "./spec.ts";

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

/** Each kind loads only its own code: a repository needs no tar, zip or HTTP. */
async function byKind(spec: Exclude<SourceSpec, ListedSpec>, context: FetchContext, report: Report): Promise<Offer> {
  if (spec.kind === "git-repo") return (await import("./repository.ts")).fetchRepository(spec, context, report);
  if (spec.kind === "npm-package") return (await import("./npm.ts")).fetchPackage(spec, context);
  if (spec.kind === "download" || (spec.kind === "path" && kindOfPath(spec.path) === "archive"))
    return (await import("./lone-archive.ts")).fetchArchive(spec, context, report);
  const { fetchPublished } = await import("./published.ts");
  if (spec.kind === "index") return offerOf(await fetchPublished(spec, context, report));
  const url = pathToFileURL(spec.path).href;
  return offerOf(await fetchPublished({ kind: "index", url }, context, report, spec.path));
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
