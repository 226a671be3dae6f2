// Which of the files in a skill's folder belong to the skill. Every source of every command is made here.

import { diagnostic, fail, listOf } from "../../model/diagnostics.ts";
import { CARRY_FILE, type SkillFile } from "../../model/files.ts";
import { MANIFESTS, type SkillSource } from "../../model/format.ts";
import { confine, joinPath } from "../../model/paths.ts";
import { isPointer, pointerSkipped, refusePointer } from "../../model/unfetched.ts";
import { type Folder, isLitter, type PathTest } from "./folder.ts";
import { secretIn } from "./secrets.ts";

/** What running a skill's scripts leaves behind. */
const CACHE = /(^|\/)(__pycache__|\.venv|\.(pytest|mypy|ruff)_cache)(\/|$)/;

/** Leaving these unread would lift a restriction or skip a signature. A package's module may be built, and is only run. */
const READ_IF_IGNORED = /^(panskill\.json|agents\/openai\.yaml)$|\.(sig|[cm]?[jt]s)$/;

export const isLitterPath = (path: string): boolean => CACHE.test(path) || path.split("/").some(isLitter);

/** Takes a path from the skill's folder. */
export const isOutside = (path?: string): boolean => path?.startsWith("../") === true;

type SkillFiles = Required<Pick<SkillSource, "files" | "file" | "leavesOut">>;

interface Listing {
  /** Where `files` starts. */
  below?: string;
  /** What git has not fetched is refused, unless it is spare. */
  isSpare?: (path: string) => boolean;
  /** Gets each file and folder that `files` comes upon, unless it is ignored. */
  onEntry?: (path: string, isFolder: boolean) => void;
}

/** Holds back secrets, litter and what git ignores. A link counts as what it leads to as well. */
export function skillFilesIn(folder: Folder, manifest: string, { below, isSpare, onEntry }: Listing = {}): SkillFiles {
  const { location } = folder;
  let isIgnored: PathTest | undefined;
  let around: SkillFiles | undefined;
  // An API's document often lies at the top of the service that answers it.
  const isApi = MANIFESTS.some(([name, format]) => name === manifest && format === "openapi");
  const isDependencyOfService = (path: string): boolean =>
    isApi && /(^|\/)node_modules(\/|$)/.test(path) && !folder.file(CARRY_FILE);
  const ignores: PathTest = (path, isFolder) => {
    if (isOutside(path)) {
      const { top, path: home } = folder.bounds();
      const fromTop = confine(path, home);
      around ??= skillFilesIn(top, joinPath(home, manifest));
      // A verified copy in memory has nothing around it, and was judged when it was found.
      return fromTop !== undefined && around.leavesOut(fromTop, isFolder) !== undefined;
    }
    isIgnored ??= folder.ignoring?.(manifest) ?? (() => false);
    return path !== manifest && (isIgnored(path, isFolder) || isDependencyOfService(path));
  };
  // A skill is listed several times, and each file is searched once.
  const secrets = new Map<string, string | undefined>();
  const pointers = new Set<string>();
  const secretOf = (file: SkillFile): string | undefined => {
    const { path, linksTo } = file;
    if (secrets.has(path)) return secrets.get(path);
    secrets.set(path, secretIn(file) ?? (linksTo && secretIn({ ...file, path: linksTo })));
    // The file has just been read, so this costs no second reading.
    if (!secrets.get(path) && isPointer(file.content)) pointers.add(path);
    return secrets.get(path);
  };

  return {
    files(report) {
      const ignored: string[] = [];
      const leavesOut: PathTest = (path, isFolder) =>
        CACHE.test(path) || (ignores(path, isFolder) && ignored.push(isFolder ? `${path}/` : path) > 0);
      // The search has named such a submodule.
      const skips: PathTest = (path, isFolder) => {
        if (leavesOut(path, isFolder)) return true;
        onEntry?.(path, isFolder);
        return isFolder && !!isSpare && !!folder.isUnfetched?.(path) && isSpare(path);
      };
      const files = folder.files(report, skips, below).filter((file) => {
        if (file.linksTo !== undefined && leavesOut(file.linksTo, false)) return false;
        const secret = secretOf(file);
        if (pointers.has(file.path)) {
          if (!isSpare?.(file.path)) refusePointer(file.path, joinPath(location, file.path));
          report(pointerSkipped(file.path, joinPath(location, file.path)));
          return false;
        }
        // An API's document is never copied, and its reader cuts a key out.
        if (!secret || (isApi && file.path === manifest)) return true;
        if (file.path === manifest) failOnSecret(file, location);
        const at = {
          file: joinPath(location, file.path),
          hint: "If the skill needs it, have it read the environment.",
        };
        report(diagnostic("secret-left-out", `${file.path} is left out: it is a ${secret}.`, at));
        return false;
      });
      if (ignored.length > 0)
        report(diagnostic("left-out", `Left out, as git would: ${listOf(ignored, 50)}.`, { file: location }));
      return files;
    },
    file(path) {
      const file = folder.file(path);
      if (!file || secretOf(file)) return undefined;
      if (isOutside(file.linksTo) && ignores(file.linksTo as string, false)) return undefined;
      return READ_IF_IGNORED.test(path) || !ignores(file.linksTo ?? path, false) ? file : undefined;
    },
    leavesOut: (path, isFolder = false) =>
      isLitterPath(path) ? "litter" : ignores(path, isFolder) ? "ignored" : undefined,
  };
}

/** A manifest cannot be left out. */
export function failOnSecret(manifest: SkillFile, location: string): void {
  const secret = secretIn(manifest);
  if (!secret) return;
  fail("key-in-skill", `${manifest.path} is or holds a ${secret}, which would be shipped with the skill.`, {
    file: joinPath(location, manifest.path),
    hint: "Take it out. If it is only an example, shorten it.",
  });
}
