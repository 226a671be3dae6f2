import { fail, type Report } from "../../model/diagnostics.ts";
import { byPath, compareText, OUTPUT_RECORD, type SkillFile, WORKSPACE_PREFIX } from "../../model/files.ts";
import { formatSize, LIMITS } from "../../model/limits.ts";
import { baseName, confine, joinPath } from "../../model/paths.ts";

export type PathTest = (path: string, isFolder: boolean) => boolean;

/** A folder in which skills are looked for: on disk, in an archive or in memory. */
export interface Folder {
  /** As the user would type it. */
  readonly location: string;
  readonly name: string;
  readonly realPath?: string;
  /** Its direct children, in name order. */
  list(): { files: string[]; folders: Folder[] };
  /** All files below it, in path order. Links are resolved, and none leaves the bounds. `skip` prunes the walk. */
  files(report: Report, skip?: PathTest, below?: string): SkillFile[];
  /** A file below it by its confined path. */
  file(path: string): SkillFile | undefined;
  /** Where a confined path leads once its links are followed, and the folder that is there. */
  locate(path: string): { path: string; folder?: Folder } | "missing" | "out-of-bounds";
  /** The widest of its plugin, its repository and the folder that was named, and the way from there to here. */
  bounds(): Bounds;
  /** The record of what panskill wrote here. */
  record?(): SkillFile | undefined;
  /** What git ignores in a skill that lies here. */
  ignoring?(manifest: string): PathTest;
  /** Whether it, or a path below it, lies in a submodule that git has not fetched. */
  isUnfetched?(path?: string): boolean;
}

export interface Bounds {
  top: Folder;
  path: string;
}

const LITTER = new Set([".git", ".DS_Store", "__MACOSX", "Thumbs.db", "desktop.ini", OUTPUT_RECORD]);

/** What git, a file manager or panskill leaves in a folder. It is no part of a skill. */
export const isLitter = (name: string): boolean =>
  LITTER.has(name) || name.startsWith("._") || name.startsWith(WORKSPACE_PREFIX);

/** Counts a skill's files as they are listed, to refuse one past the limits without listing it all. */
export function sizeGuard(location: string): (bytes: number) => void {
  let files = 0;
  let total = 0;
  return (bytes) => {
    total += bytes;
    const past =
      ++files > LIMITS.skillFiles
        ? `${LIMITS.skillFiles} files`
        : total > LIMITS.skillBytes && formatSize(LIMITS.skillBytes);
    if (past) fail("limit-exceeded", `The skill is larger than the limit of ${past}.`, { file: location });
  };
}

export function memoryFolder(files: readonly SkillFile[], location = "", name = baseName(location)): Folder {
  const confined = files.map((file) => {
    const path =
      confine(file.path) || fail("path-escape", `"${file.path}" is not a path inside the skill.`, { file: location });
    return path === file.path ? file : { ...file, path };
  });
  const isKept = (part: string): boolean => part === OUTPUT_RECORD || !isLitter(part);
  return folderOf(confined.filter(({ path }) => path.split("/").every(isKept)).sort(byPath), location, name);
}

function folderOf(withRecords: SkillFile[], location: string, name: string, bounds?: Bounds): Folder {
  const files = withRecords.filter(({ path }) => baseName(path) !== OUTPUT_RECORD);
  let index: Map<string, SkillFile> | undefined;
  const childOf = (inner: SkillFile[], child: string): Folder => {
    const { top, path } = folder.bounds();
    return folderOf(inner, joinPath(location, child), baseName(child), { top, path: joinPath(path, child) });
  };
  const folder: Folder = {
    location,
    name,
    bounds: () => bounds ?? { top: folder, path: "" },
    locate(path) {
      if (path === "") return { path, folder };
      if (folder.file(path)) return { path };
      const inner = entriesBelow(withRecords, path);
      return inner.length > 0 ? { path, folder: childOf(inner, path) } : "missing";
    },
    record: () => withRecords.find(({ path }) => path === OUTPUT_RECORD),
    files(_, skip, below = "") {
      const count = sizeGuard(location);
      const kept = files.filter(({ path }) => path.startsWith(joinPath(below, "")) && !skip?.(path, false));
      for (const { content } of kept) count(content.size);
      return kept;
    },
    file(path) {
      index ??= new Map(files.map((file) => [file.path, file]));
      return index.get(path);
    },
    list() {
      const direct: string[] = [];
      const below = new Map<string, SkillFile[]>();
      for (const file of withRecords) {
        if (file.path === OUTPUT_RECORD) continue;
        const slash = file.path.indexOf("/");
        const child = file.path.slice(0, slash);
        const inner = { ...file, path: file.path.slice(slash + 1) };
        if (slash === -1) direct.push(file.path);
        else if (!below.get(child)?.push(inner)) below.set(child, [inner]);
      }
      const children = [...below].sort(([a], [b]) => compareText(a, b));
      return {
        files: direct,
        folders: children.map(([child, inner]) => childOf(inner, child)),
      };
    },
  };
  return folder;
}

/** The files below a folder, with paths from there. */
export function entriesBelow<T extends SkillFile>(entries: readonly T[], folder: string): T[] {
  const prefix = joinPath(folder, "");
  return entries.flatMap((each) =>
    each.path.startsWith(prefix) ? { ...each, path: each.path.slice(prefix.length) } : [],
  );
}

export function checkDepth(depth: number, file?: string): void {
  if (depth > LIMITS.nesting)
    fail(
      "limit-exceeded",
      `Folders are nested deeper than the limit of ${LIMITS.nesting}.`,
      file === undefined ? {} : { file },
    );
}

/** The same folder, whose subfolders pass through `change` when it is searched. */
export const withFolders = (folder: Folder, change: (folders: Folder[], files: string[]) => Folder[]): Folder => ({
  location: folder.location,
  name: folder.name,
  realPath: folder.realPath,
  files: (...args) => folder.files(...args),
  locate: (path) => folder.locate(path),
  bounds: () => folder.bounds(),
  record: folder.record?.bind(folder),
  ignoring: folder.ignoring?.bind(folder),
  isUnfetched: folder.isUnfetched?.bind(folder),
  file: (path) => folder.file(path),
  list() {
    const { files, folders } = folder.list();
    return { files, folders: change(folders, files) };
  },
});
