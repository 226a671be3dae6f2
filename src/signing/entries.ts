// All that lies in a folder or an archive, with nothing skipped and no link followed.

import { checkDepth, memoryFolder, sizeGuard } from "../compiler/find/folder.ts";
import { skillFilesIn } from "../compiler/find/skill-files.ts";
import { readSkill } from "../compiler/read.ts";
import { attempt, fail } from "../model/diagnostics.ts";
import { byPath, memoryFile, SIGNATURE_FILE, type SkillFile, signaturePathOf } from "../model/files.ts";
import type { SkillSource } from "../model/format.ts";
import { folderOf, joinPath } from "../model/paths.ts";

/** A file, a symbolic link whose content is its target, as in git, or something special such as a pipe. */
export interface Entry extends SkillFile {
  readonly kind?: "link" | "special";
}

/** A source from an archive, or a verified one, also knows the entries that are no part of the skill. */
export type ListedSource = SkillSource & {
  readonly entries?: readonly Entry[];
  /** The files outside its folder that its signature covers. */
  readonly signedNeeds?: readonly SkillFile[];
};

export const linkEntry = (path: string, target: string): Entry => ({ ...memoryFile(path, target), kind: "link" });

export const isSignature = ({ path }: Entry): boolean => path === SIGNATURE_FILE;

/** A signature covers all but itself and the top-level `.git`. */
export const isCovered = ({ path }: Entry): boolean =>
  path !== SIGNATURE_FILE && path !== ".git" && !path.startsWith(".git/");

/** Whether a path leads through this entry, which is a link. */
export const isBehind = (link: Entry, path: string): boolean =>
  link.kind === "link" && `${path}/`.startsWith(`${link.path}/`);

const MOST_HOPS = 40;

/** Plain files in path order: each link becomes a copy of what it leads to, which must be among the entries. */
export function resolveLinks(entries: readonly Entry[], location = ""): SkillFile[] {
  if (entries.every(({ kind }) => !kind)) return entries.toSorted(byPath);
  const byName = new Map(entries.map((entry) => [entry.path, entry]));
  const children = childrenByFolder(entries);
  const files: SkillFile[] = [];
  const count = sizeGuard(location);
  const hint = "Remove it, or put a copy of the file in its place.";
  const invalid = (path: string, why: string): never =>
    fail("unsignable-file", `${path} ${why}.`, { file: joinPath(location, path), hint });

  /** Walks step by step, as the system does, since `..` after a link leads elsewhere than it reads. */
  function follow(link: string): string {
    const steps = link.split("/").reverse();
    let at = "";
    for (let hops = 0, step = steps.pop(); step !== undefined; step = steps.pop()) {
      if (!children.has(at)) invalid(link, "is a link that leads to no file of the skill");
      if (step === ".." && at === "") invalid(link, "is a link that leaves the skill");
      const next = step === ".." ? folderOf(at) : step === "." || step === "" ? at : joinPath(at, step);
      const entry = byName.get(next);
      if (entry?.kind !== "link") at = next;
      else if (++hops > MOST_HOPS) invalid(link, "is a link that loops");
      else if (/^(\/|[a-z]:)|\\/i.test(entry.content.text())) invalid(link, "is a link that leaves the skill");
      else steps.push(...entry.content.text().split("/").reverse());
    }
    return byName.has(at) || children.has(at) ? at : invalid(link, "is a link that leads to no file of the skill");
  }

  function add(path: string, from: string, ancestors: string[]): void {
    const isLink = byName.get(from)?.kind === "link";
    const real = isLink ? follow(from) : from;
    const entry = byName.get(real);
    if (entry?.kind) invalid(from, "is no regular file");
    if (entry || isLink) count(entry?.content.size ?? 0);
    if (entry) files.push(path === real ? entry : { ...entry, path, linksTo: real });
    else if (ancestors.includes(real)) invalid(from, "is a link that loops");
    else {
      checkDepth(ancestors.length, location);
      for (const name of children.get(real) ?? [])
        add(joinPath(path, name), joinPath(real, name), [...ancestors, real]);
    }
  }

  add("", "", []);
  return files.sort(byPath);
}

export function childrenByFolder(entries: readonly Entry[]): Map<string, Set<string>> {
  const children = new Map<string, Set<string>>();
  for (const { path } of entries) {
    let folder = "";
    for (const name of path.split("/")) {
      children.set(folder, (children.get(folder) ?? new Set<string>()).add(name));
      folder = joinPath(folder, name);
    }
  }
  return children;
}

/** The files of a lone file: itself, and each neighbour that reading it uses, even one that breaks it. */
export async function filesReadWith(source: SkillSource): Promise<SkillFile[]> {
  const used = new Map([[source.manifest.path, source.manifest]]);
  const file = (path: string): SkillFile | undefined => {
    const found = source.file(path);
    if (found && path !== signaturePathOf(source)) used.set(found.path, found);
    return found;
  };
  const ignore = (): void => {};
  await attempt(undefined, ignore, () => readSkill({ ...source, file, outside: undefined }, {}, ignore));
  return [...used.values()].sort(byPath);
}

/** The same skill, able to read these entries and nothing else. A link that leads out gives what `needs` has there. */
export function sourceLimitedTo(
  source: SkillSource,
  entries: readonly Entry[],
  needs: readonly SkillFile[] = [],
): ListedSource {
  const { location, folderName } = source;
  const copied = entries.flatMap((entry) => {
    const behind = entry.kind ? needs.filter(({ path }) => isBehind(entry, path)) : [];
    return behind.length > 0 ? behind : entry;
  });
  const folder = memoryFolder(resolveLinks(copied, location), location);
  const manifest =
    folder.file(source.manifest.path) ??
    fail("missing-file", `${source.manifest.path} is not among the skill's files.`, { file: location });
  const { files, ...others } = skillFilesIn(folder, manifest.path);
  return { ...source, ...others, manifest, entries, files: folderName === undefined ? () => [manifest] : files };
}
