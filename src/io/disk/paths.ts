import { existsSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";

export const childPath = (folder: string, name: string): string =>
  folder.endsWith(sep) ? folder + name : folder + sep + name;

export const toPosix = (path: string): string => path.replaceAll(sep, "/");

/** Whether `path` is `folder` or lies below it. Both are real paths. */
export const isWithin = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(childPath(folder, ""));

export const isWithinAny = (folders: ReadonlySet<string>, path: string): boolean =>
  folders.has(path) || (path !== dirname(path) && isWithinAny(folders, dirname(path)));

/** Where a path really leads, or `undefined` if it leads nowhere. */
export function follow(path: string): { realPath: string; stats: Stats } | undefined {
  try {
    const realPath = realpathSync.native(path);
    return { realPath, stats: statSync(realPath) };
  } catch (error) {
    if (["ENOENT", "ELOOP", "ENOTDIR", "ENAMETOOLONG"].includes((error as NodeJS.ErrnoException).code ?? ""))
      return undefined;
    throw error;
  }
}

/** Where a path leads, or would lead if the rest of it existed. */
export function realPathOf(path: string): string {
  let existing = path;
  for (;;) {
    const real = follow(existing)?.realPath;
    if (real !== undefined) return join(real, path.slice(existing.length));
    if (existing === dirname(existing)) return path;
    existing = dirname(existing);
  }
}

/** The nearest folder, from `start` upwards, that holds one of these names. The search ends with the repository. */
export const nearestWith = (start: string, ...names: string[]): string | undefined =>
  nearestFinder(names)(resolve(start));

/** The same for many absolute paths. Each folder is looked at once. */
export function nearestFinder(names: readonly string[]): (folder: string) => string | undefined {
  const known = new Map<string, string | undefined>();
  const holds = (folder: string, name: string): boolean => existsSync(childPath(folder, name));
  return function nearest(folder) {
    if (!known.has(folder)) {
      const isHere = names.some((name) => holds(folder, name));
      const isLast = !isHere && (folder === dirname(folder) || holds(folder, ".git"));
      known.set(folder, isHere ? folder : isLast ? undefined : nearest(dirname(folder)));
    }
    return known.get(folder);
  };
}

/** The way from `top` down to `path`, if they differ. */
export const innerPath = (top: string, path: string): string | undefined => toPosix(relative(top, path)) || undefined;
