// The result of the last check, for as long as nothing that it could have read has changed. Like a build's cache, it
// goes by stamps, lies outside the project, and costs only time when it is lost.

import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { sha256 } from "#sha256";
import { MANIFEST_PATHS } from "../../compiler/find/manifests.ts";
import { noteFile, readNote, writeNote } from "../../io/disk/cache.ts";
import { isWithinAny, nearestFinder, realPathOf } from "../../io/disk/paths.ts";
import { areCurrent, type Stamp, Stamps } from "../../io/disk/stamps.ts";
import { MANIFESTS, type SkillSource } from "../../model/format.ts";
import { VERSION } from "../../model/version.ts";
import type { Findings, Recall, Run } from "./lint.ts";
import type { StoredVerdicts } from "./verdicts.ts";

/** Fewer are checked in about the time that it takes to stamp them. */
const FEWEST_SKILLS = 10;

interface Note {
  key: string;
  /** Ties it to the verdicts of its run. They lie apart, since a run that finds no change needs none. */
  run: string;
  stamps: Stamp[];
  findings: Findings;
}

/** `folders` hold the skills. `call` is what the user asked for, and `context` all else that bears on the findings. */
export async function remembered(
  folders: readonly string[],
  call: unknown,
  context: unknown,
  lint: (recall?: Recall) => Promise<Run>,
): Promise<Findings> {
  const started = Date.now();
  const about = JSON.stringify([process.cwd(), call]);
  const [file, verdictsFile] = [noteFile("check", about), noteFile("check-skills", about)];
  const reach = reachOf(folders);
  // The name of a bundled file holds a digest of its code, which tells apart two builds of one version.
  const key = sha256([JSON.stringify([VERSION, import.meta.url, context, reach])]);
  const note = readNote<Note>(file);
  const changed = note?.key === key ? note.stamps.flatMap((stamp) => (areCurrent([stamp]) ? [] : stamp[0])) : undefined;
  if (note && changed?.length === 0) return note.findings;

  const earlier = changed && readNote<StoredVerdicts & Pick<Note, "run">>(verdictsFile);
  const recall: Recall | undefined =
    earlier && earlier.run === note?.run
      ? async (opened) => (await import("./verdicts.ts")).stillHolding(opened, earlier, changed)
      : undefined;
  const { findings, opened, verdicts } = await lint(recall);
  const sources = opened.skills;
  const mayDiffer =
    sources.some(({ origin }) => origin?.isForeign) || findings.diagnostics.some(({ code }) => code === "io-error");
  if (sources.length < FEWEST_SKILLS || mayDiffer) return findings;
  const run = crypto.randomUUID();
  const asked = [...verdicts.values()].flatMap((each) => each.asked);
  writeNote(verdictsFile, { run, ...(await import("./verdicts.ts")).toStore(opened, verdicts) });
  writeNote(file, { key, run, stamps: stampsOf(reach, sources, asked, started), findings } satisfies Note);
  return findings;
}

/** In real paths: each folder, its repository, and the tree that holds all skills which one of its own may call. */
type Reach = { folder: string; repository?: string; tree: string }[];

function reachOf(folders: readonly string[]): Reach {
  const [repositoryOf, pluginOf] = [nearestFinder([".git"]), nearestFinder(MANIFEST_PATHS)];
  return folders.map((typed) => {
    const folder = realPathOf(resolve(typed));
    const repository = repositoryOf(folder);
    const above = (each: string): string => (each === repository ? each : dirname(each));
    let outermost = pluginOf(folder);
    while (outermost && outermost !== above(outermost) && pluginOf(above(outermost)))
      outermost = pluginOf(above(outermost));
    const unit = outermost ?? (MANIFESTS.some(([name]) => existsSync(join(folder, name))) ? folder : undefined);
    // In a repository, a plugin or a skill may call those beside it.
    return { folder, repository, tree: unit && repository ? above(unit) : (unit ?? folder) };
  });
}

function stampsOf(reach: Reach, sources: readonly SkillSource[], asked: readonly string[], moment: number): Stamp[] {
  const stamps = new Stamps(moment).addSurroundings(sources, { tracked: false });
  const repositories = new Set(reach.flatMap(({ repository }) => repository ?? []));
  const skills = new Set(sources.flatMap(({ realPath }) => realPath ?? []));
  const takes = (path: string): boolean => {
    if (path.endsWith("/node_modules")) return isWithinAny(skills, resolve(path));
    if (!path.endsWith("/.git")) return true;
    repositories.add(dirname(path));
    return false;
  };
  for (const tree of new Set(reach.map(({ tree }) => tree))) stamps.addTree(tree, takes);
  // A folder's stamp tells of a file that comes or goes, such as the SKILL.md that makes it a skill.
  for (const path of new Set(asked.flatMap((each) => [each, dirname(each)]))) stamps.add(path);
  // A file that git tracks belongs to its skill, whatever the rules say.
  for (const repository of repositories) stamps.add(indexOf(repository));
  return stamps.taken;
}

/** A worktree and a submodule keep theirs elsewhere. */
function indexOf(repository: string): string {
  const git = join(repository, ".git");
  const link = statSync(git).isFile() ? /^gitdir: (.*)/.exec(readFileSync(git, "utf8"))?.[1] : undefined;
  return resolve(repository, link ?? git, "index");
}
