import { basename, dirname, isAbsolute, relative, resolve } from "node:path";
import { configIn, findSkills, type Surroundings, skillInFile } from "../../compiler/find/find.ts";
import type { Folder } from "../../compiler/find/folder.ts";
import { PLUGIN_MANIFESTS } from "../../compiler/find/manifests.ts";
import { type Adopt, isEmpty, type Offer, type OfferOptions, pathIn } from "../../compiler/find/offer.ts";
import { findOffer, offerOfFile } from "../../compiler/find/search.ts";
import { type Diagnostic, diagnosticsOf, fail, type Report } from "../../model/diagnostics.ts";
import { CONFIG_FILE } from "../../model/files.ts";
import { MANIFESTS, type SkillSource } from "../../model/format.ts";
import type { Options } from "../../model/options.ts";
import { confine, joinPath } from "../../model/paths.ts";
import { DiskFolder } from "./folder.ts";
import { IgnoreRules } from "./ignored.ts";
import { follow, isWithin, nearestFinder, nearestWith, toPosix } from "./paths.ts";

export interface LocalOptions extends Options<"nested" | "refRoot"> {
  /** Files and folders that are neither searched nor part of a skill. */
  avoid?: readonly string[];
  /** The source in which the path was found, where that is a folder above it. */
  named?: string;
  /** Stands between the search and the disk. */
  view?: (folder: Folder) => Folder;
}

const OTHER_SOURCES = "A repository on GitHub is github:<owner>/<repo>, and an npm package is npm:<name>.";

/** `named` is the source in which it was found, where that is a folder above it. */
export function diskFolder(
  path: string,
  avoid: readonly string[] = [],
  location = toPosix(path),
  named = path,
): DiskFolder {
  const realPath =
    follow(path)?.realPath ?? fail("io-error", `${path} does not exist.`, { file: path, hint: OTHER_SOURCES });
  const excluded = avoid.flatMap((folder) => follow(folder)?.realPath ?? []);
  const listings = new Map();
  const tops = new Map<string, DiskFolder>();
  let topAround: ReturnType<typeof boundsFinder> | undefined;
  function topOf(folder: string): DiskFolder {
    topAround ??= boundsFinder(named);
    const top = topAround(folder);
    if (!tops.has(top)) {
      const search = { excluded, listings, rules: new IgnoreRules(top), topOf: () => tops.get(top) as DiskFolder };
      tops.set(top, new DiskFolder(top, toPosix(isAbsolute(path) ? top : relative("", top)), basename(top), search));
    }
    return tops.get(top) as DiskFolder;
  }
  const search = { excluded, listings, rules: new IgnoreRules(realPath), topOf };
  return new DiskFolder(realPath, location, basename(resolve(path)), search);
}

/** The repository or else the plugin of a real path, or the named folder if that holds more. */
function boundsFinder(named: string): (folder: string) => string {
  const [repositoryOf, pluginOf] = [nearestFinder([".git"]), nearestFinder([...PLUGIN_MANIFESTS.keys()])];
  const source = follow(named)?.realPath;
  return (folder) => {
    // Where no plugin lies around the named folder, none inside it can hold more.
    const isInPlainSource = source !== undefined && isWithin(source, folder) && pluginOf(source) === undefined;
    const own = repositoryOf(folder) ?? (isInPlainSource ? source : (pluginOf(folder) ?? folder));
    return source !== undefined && isWithin(source, own) ? source : own;
  };
}

/** The config of the project that a folder lies in. */
export function surroundingsOf(folder: string): Surroundings {
  const root = nearestWith(folder, CONFIG_FILE);
  return root === undefined
    ? {}
    : { config: configIn(diskFolder(isAbsolute(folder) ? root : relative("", root) || ".")) };
}

/** The folder that a path names, or the one that holds the file which it names. */
function startOf(path: string, options: LocalOptions): { root: Folder; above: Surroundings; file?: string } {
  if (!follow(path)?.stats.isFile()) {
    const folder = diskFolder(path, options.avoid, undefined, options.named);
    return { root: options.view?.(folder) ?? folder, above: surroundingsOf(path) };
  }
  const root = options.refRoot ?? dirname(path);
  const file = confine(relative(root, path)) ?? fail("path-escape", `${path} is not inside ${root}.`);
  return { root: diskFolder(root, options.avoid), above: surroundingsOf(root), file };
}

const failEmpty = (path: string): never =>
  fail("no-skills", `There is no skill in ${path}.`, {
    expected: `a folder that holds one of ${MANIFESTS.map(([name]) => name).join(", ")}`,
    hint: "A document with another name is read when you name the file itself.",
  });

/** The skills in a folder or a file, by a plain search. What goes wrong is reported, not thrown. */
export function findLocalSkills(path: string, report: Report, options: LocalOptions = {}): SkillSource[] {
  try {
    const { root, above, file } = startOf(path, options);
    if (file !== undefined) return [skillInFile(root, file, above)];
    const faults: Diagnostic[] = [];
    const found = findSkills(root, (fault) => faults.push(fault), options, above);
    faults.forEach(report);
    return found.length + faults.length > 0 ? found : failEmpty(path);
  } catch (error) {
    diagnosticsOf(error, path).forEach(report);
    return [];
  }
}

/** All that a folder or a file holds. Throws a SkillError if that is nothing. */
export async function findLocalOffer(path: string, options: LocalOptions & OfferOptions): Promise<Offer> {
  const { root, above, file } = startOf(path, options);
  const adopt: Adopt = (found, { location }) => {
    const isInside = location.startsWith(joinPath(root.location, "")) && !location.startsWith("../");
    const inner = file === undefined && (isInside ? pathIn(root, location) : toPosix(relative(path, location)));
    return { ...found, origin: { source: path, path: inner || undefined } };
  };
  const search = { ...options, root, above, adopt };
  const offer = await (file === undefined ? findOffer(search) : offerOfFile(search, file));
  return isEmpty(offer) ? failEmpty(path) : offer;
}
