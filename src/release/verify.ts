// Verifies what a path holds: a skill, a tree of skills, a lone file, an archive or a published folder.

import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { PLUGIN_SIGNATURE } from "../compiler/bundle/plugin.ts";
import { outsideIn } from "../compiler/find/find.ts";
import { manifestOf } from "../compiler/read-each.ts";
import { listFolder } from "../io/disk/listing.ts";
import { diskFolder } from "../io/disk/local.ts";
import { follow } from "../io/disk/paths.ts";
import { type KeyChoice, loadPublicKeys } from "../io/keys/load.ts";
import { ARCHIVE_NAME } from "../io/kinds.ts";
import { verifyPlugin } from "../io/verify-plugin.ts";
import { ON_DISK, verifySource } from "../io/verify-skill.ts";
import {
  attempt,
  type Diagnostic,
  diagnostic,
  fail,
  listOf,
  passes,
  type Report,
  UsageError,
} from "../model/diagnostics.ts";
import type { Outside } from "../model/format.ts";
import { defined } from "../model/json.ts";
import { baseName, confine, folderOf, joinPath } from "../model/paths.ts";
import { filesReadWith } from "../signing/entries.ts";
import type { Identity } from "../signing/keys.ts";
import { type Verification, verifyFiles } from "../signing/verify.ts";
import { INDEX_FILE, INDEX_FOLDER } from "../signing/well-known.ts";
import { allIn } from "./all-in.ts";
import type { RebuildOptions } from "./rebuild.ts";
import { FOLDER_SIGNATURES, failOnEmpty, neededBy, type Run, reportOutside, treeOnDisk } from "./tree.ts";

export interface VerifyOptions extends RebuildOptions {
  key: KeyChoice | readonly KeyChoice[];
  /** How many of the keys must have signed each skill. The default is 1. */
  threshold?: number;
  /** Compile this source again, and require that the artifact is its output. */
  rebuild?: string | readonly string[];
  /** Only warn of files that lie outside every skill of a tree. */
  skillsOnly?: boolean;
  /** Fail on a warning too. */
  strict?: boolean;
}

export interface VerifiedSkill
  extends Pick<Verification, "ok" | "status" | "scheme" | "added" | "removed" | "changed" | "ignored"> {
  /** As signed, or else the name of the folder or file. */
  name: string;
  location: string;
  signers: Identity[];
  version?: string;
  target?: string;
  irDigest?: string;
  /** The version of panskill that signed. */
  compiler?: string;
  /** It is a plugin or a marketplace, signed as a whole. */
  isBundle?: true;
  /** Under `rebuild`: the source compiles to exactly these files. */
  rebuilt?: boolean;
}

export interface VerifyResult {
  ok: boolean;
  skills: VerifiedSkill[];
  diagnostics: Diagnostic[];
}

/** A skill's fault comes back as a diagnostic. An unusable key throws. */
export async function verify(path: string | readonly string[], options: VerifyOptions): Promise<VerifyResult> {
  const paths = [path].flat();
  const { threshold = 1, skillsOnly, rebuild: sources } = options;
  if (paths.length === 0) throw new UsageError("No path was given to verify.");
  if (!Number.isInteger(threshold) || threshold < 1) throw new UsageError("The threshold is a whole number above 0.");
  const diagnostics: Diagnostic[] = [];
  const report: Report = (found) => diagnostics.push(found);
  const skills: VerifiedSkill[] = [];
  const rebuild =
    sources === undefined
      ? undefined
      : await (await import("./rebuild.ts")).rebuilder([sources].flat(), { ...options, avoid: paths });
  async function take(location: string, verification: Verification): Promise<void> {
    const {
      subjects,
      needs,
      statement,
      diagnostics: faults,
      name = basename(resolve(location)),
      ...findings
    } = verification;
    const unlike = findings.ok ? await rebuild?.(location, verification) : undefined;
    for (const found of [...faults, ...(unlike ?? [])]) report({ skill: name, ...found });
    if (findings.ignored) {
      const message = `The signature passes over ${listOf(findings.ignored)}, which may hold anything.`;
      report(diagnostic("not-covered", message, { file: location, skill: name }));
    }
    const { version, target, irDigest, compiler, bundleFolder } = statement?.predicate ?? {};
    const rebuilt = unlike && unlike.length === 0;
    const claims = {
      version,
      target,
      irDigest,
      compiler: compiler?.version,
      ...(bundleFolder !== undefined && { isBundle: true as const }),
    };
    skills.push(defined({ name, location, ...findings, ok: rebuilt ?? findings.ok, ...claims, rebuilt }));
  }
  const run = { keys: loadPublicKeys(options.key), threshold, skillsOnly, report, take };
  for (const each of paths) await attempt(each, report, () => verifyPath(each, run));
  return { ok: passes(diagnostics, options.strict), skills, diagnostics };
}

const packed = () => import("./verify-packed.ts");

async function verifyPath(path: string, run: Run): Promise<void> {
  const { stats } = follow(path) ?? fail("io-error", `${path} does not exist.`);
  if (stats.isDirectory()) return verifyTree(path, run);
  if ([...FOLDER_SIGNATURES, PLUGIN_SIGNATURE].includes(basename(path))) return verifyTree(dirname(path), run);
  if (path.endsWith(".sig")) return verifyPath(path.slice(0, -".sig".length), run);
  if (basename(path) === INDEX_FILE && existsSync(`${path}.sig`)) return (await packed()).verifyPublished(path, run);
  if (ARCHIVE_NAME.test(path)) return (await packed()).verifyArchive(path, run);
  await verifyFile(path, run);
}

/** Gives the files that the signature covers, from the file's folder. */
async function verifyFile(path: string, run: Run): Promise<string[]> {
  const { skills, packages } = await allIn(path, {}, run.report);
  const source = skills[0] ?? packages[0]?.parts[0]?.source;
  if (!source) return [];
  const isLone = source.folderName === undefined;
  const neighbours = isLone && skills[0] ? await filesReadWith(source) : [];
  const { source: _, ...verification } = verifySource(source, run.keys, { ...run, neighbours });
  await run.take(isLone ? manifestOf(source) : source.location, verification);
  return verification.subjects.map(({ name }) => name);
}

async function verifyTree(top: string, run: Run): Promise<void> {
  const { folders, outside: paths } = treeOnDisk(top);
  const outside = new Set(paths);
  const indexFolder = resolve(top).endsWith(resolve("/", INDEX_FOLDER).slice(1)) ? "" : INDEX_FOLDER;
  const index = joinPath(indexFolder, INDEX_FILE);
  const isPublished = outside.has(index);
  if (isPublished) {
    await attempt(joinPath(top, index), run.report, async () =>
      (await packed()).verifyPublished(joinPath(top, index), run),
    );
    for (const path of outside) if (path.startsWith(indexFolder)) outside.delete(path);
  }
  const hasPlugins = await verifyPlugins(top, outside, run);
  const documents = [...outside].filter(
    (path) => /\.(md|mdc|toml|json|ya?ml)$/i.test(path) && outside.has(`${path}.sig`),
  );
  if (!isPublished && !hasPlugins && documents.length + folders.length === 0) failOnEmpty(top);
  const root = diskFolder(top);
  for (const folder of folders) {
    const location = folder === "" ? top : joinPath(top, folder);
    await attempt(location, run.report, () => {
      const around = lazily(() => {
        const place = root.locate(folder);
        // A skill behind a link that leaves the tree has its own surroundings.
        return outsideIn((typeof place !== "string" && place.folder) || diskFolder(location, [], location, top));
      });
      const options = { ...ON_DISK, ...run, location, outside: around };
      const verification = verifyFiles(listFolder(location, location), run.keys, options);
      for (const path of neededBy(verification, folder)) outside.delete(path);
      return run.take(location, verification);
    });
  }
  for (const path of documents) {
    const covered = await verifyFile(joinPath(top, path), run);
    for (const each of [path, `${path}.sig`, ...covered.map((name) => joinPath(folderOf(path), name))])
      outside.delete(each);
  }
  // Clients of a web site reach only what its index lists.
  reportOutside([...outside], top, run.skillsOnly || (isPublished && folders.length === 0), run.report);
}

/** Takes what a plugin's signature covers out of `outside`. Tells whether there was any. */
async function verifyPlugins(top: string, outside: Set<string>, run: Run): Promise<boolean> {
  const folders = [...outside].filter((path) => baseName(path) === PLUGIN_SIGNATURE).map(folderOf);
  const packages = folders.length > 0 ? (await allIn(top, {}, () => {})).packages : [];
  for (const folder of folders) {
    const location = folder === "" ? top : joinPath(top, folder);
    const sharing = packages.filter(({ plugin, realPath }) => plugin && realPath === follow(location)?.realPath);
    if (sharing.length === 0) {
      const message = `${PLUGIN_SIGNATURE} lies here, but the plugin that it signs is gone or broken.`;
      run.report(diagnostic("file-removed", message, { file: location }));
    }
    for (const plugin of sharing) {
      const { files: _, ...verification } = verifyPlugin(plugin, run.keys, run.threshold);
      const told = [PLUGIN_SIGNATURE, ...verification.subjects.map(({ name }) => name), ...verification.added];
      for (const path of told) outside.delete(confine(path, folder) ?? "");
      await run.take(location, { name: plugin.plugin?.name, isBundle: true, ...verification });
    }
  }
  return folders.length > 0;
}

/** Most skills need nothing from outside. */
function lazily(open: () => Outside): Pick<Outside, "lookUp"> {
  let outside: Outside | undefined;
  return {
    lookUp(path) {
      outside ??= open();
      return outside.lookUp(path);
    },
  };
}
