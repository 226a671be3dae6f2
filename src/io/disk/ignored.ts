// What git would leave out of a commit. Only .gitignore files count, so that every machine gives the same answer.

import { existsSync, lstatSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import type { PathTest } from "../../compiler/find/folder.ts";
import { CONFIG_FILE } from "../../model/files.ts";
import { folderOf, joinPath } from "../../model/paths.ts";
import { withoutBom } from "../../model/text/document.ts";
import { askGit } from "./git.ts";
import { childPath, innerPath, isWithin, nearestWith, toPosix } from "./paths.ts";

export const IGNORE_FILE = ".gitignore";

/** All rules that hold in a folder, the outermost first. They count from the top folder. */
interface Rules {
  lines: string[];
  matcher: Ignore;
}

const rulesOf = (lines: string[]): Rules => ({
  lines,
  matcher: ignore({ ignorecase: false, allowRelativePaths: true }).add(lines),
});

/** A line of the .gitignore in `folder`, as it would read in the top folder. */
function fromTop(line: string, folder: string): string {
  const [, not, pattern] = /^(!?)(?!#)(.*\S.*)$/.exec(line) ?? [];
  if (!pattern || folder === "") return line;
  const isAnchored = pattern.trimEnd().slice(0, -1).includes("/");
  return `${not}/${folder.replace(/[\\*?[]/g, "\\$&")}/${isAnchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
}

/** One search's view of the rules. It takes real paths, and reads each file once. */
export class IgnoreRules {
  readonly #root: string;
  readonly #listless = new Set<string>();
  readonly #repositories = new Map<string, string | undefined>();
  /** By their top folder and their own, or else by their lines. */
  readonly #rules = new Map<string, Rules>();
  readonly #tracked = new Map<string, Set<string>>();
  #project: [string | undefined] | undefined;

  /** `root` is where the search starts. */
  constructor(root: string) {
    this.#root = root;
  }

  /** A listing that is made anyway saves looking for the folder's list, and for its repository. */
  noteListing(folder: string, entries: readonly { name: string }[]): void {
    if (!entries.some(({ name }) => name === IGNORE_FILE)) this.#listless.add(folder);
    if (!entries.some(({ name }) => name === ".git") && folder !== dirname(folder))
      this.#repositories.set(folder, this.#repositoryOf(dirname(folder)));
  }

  /** Whether git would leave this file out. */
  ignores(file: string): boolean {
    const folder = dirname(file);
    const top = this.#topOf(folder);
    const { matcher } = this.#rulesIn(folder, top);
    return matcher.ignores(innerPath(top, file) ?? "") && !this.#isTracked(folder, basename(file));
  }

  /** Takes paths from the skill's folder. A rule that ignores a whole untracked skill, such as `.claude/`, is passed over. */
  inSkill(folder: string, manifest: string, { evenIfTracked = false } = {}): PathTest {
    const top = this.#topOf(folder);
    const start = toPosix(folder.slice(childPath(top, "").length));
    const spared = new Map<Rules, Rules>();
    const sparing = (rules: Rules): Rules => {
      const { ignored, rule } = rules.matcher.test(joinPath(start, manifest));
      const lines =
        ignored && !this.#isTracked(folder, manifest) && rules.lines.filter((line) => line !== rule?.pattern);
      if (!lines || lines.length === rules.lines.length) return rules;
      return sparing(this.#known(lines.join("\n"), () => rulesOf(lines)));
    };
    let last: { inner: string; rules: Rules } | undefined;
    return (path, isFolder) => {
      const inner = folderOf(path);
      if (last?.inner !== inner) last = { inner, rules: this.#rulesIn(inner ? join(folder, inner) : folder, top) };
      const { rules } = last;
      if (rules.lines.length === 0) return false;
      const asked = joinPath(start, path) + (isFolder ? "/" : "");
      if (!rules.matcher.ignores(asked)) return false;
      if (!spared.has(rules)) spared.set(rules, sparing(rules));
      return spared.get(rules)?.matcher.ignores(asked) === true && (evenIfTracked || !this.#isTracked(folder, path));
    };
  }

  /** The top of the repository, or else of the project, or else the folder itself. */
  #topOf(folder: string): string {
    const repository = this.#repositoryOf(folder);
    if (repository !== undefined) return repository;
    this.#project ??= [nearestWith(this.#root, CONFIG_FILE)];
    const [project] = this.#project;
    return project !== undefined && isWithin(project, folder) ? project : folder;
  }

  #rulesIn(folder: string, top: string): Rules {
    return this.#known(`${top}\0${folder}`, () => {
      const outer = folder === top ? this.#known("", () => rulesOf([])) : this.#rulesIn(dirname(folder), top);
      const file = childPath(folder, IGNORE_FILE);
      // Git follows no link to a list.
      if (this.#listless.has(folder) || !existsSync(file) || !lstatSync(file).isFile()) return outer;
      const lines = withoutBom(readFileSync(file, "utf8")).split(/\r?\n/);
      return rulesOf([...outer.lines, ...lines.map((line) => fromTop(line, innerPath(top, folder) ?? ""))]);
    });
  }

  #known(key: string, make: () => Rules): Rules {
    if (!this.#rules.has(key)) this.#rules.set(key, make());
    return this.#rules.get(key) as Rules;
  }

  #repositoryOf(folder: string): string | undefined {
    if (!this.#repositories.has(folder)) {
      const above = (): string | undefined =>
        folder === dirname(folder) ? undefined : this.#repositoryOf(dirname(folder));
      this.#repositories.set(folder, existsSync(join(folder, ".git")) ? folder : above());
    }
    return this.#repositories.get(folder);
  }

  /** A tracked file is not ignored, whatever the rules say. Git is asked once for a search, and only if a rule matches. */
  #isTracked(folder: string, path: string): boolean {
    const top = this.#repositoryOf(folder);
    if (top === undefined) return false;
    const scope = isWithin(top, this.#root) && isWithin(this.#root, folder) ? this.#root : top;
    if (!this.#tracked.has(scope)) this.#tracked.set(scope, withFoldersAbove(askGit(scope, ["ls-files", "-z"])));
    return this.#tracked.get(scope)?.has(joinPath(innerPath(scope, folder) ?? "", path)) === true;
  }
}

function withFoldersAbove(files: readonly string[]): Set<string> {
  const paths = new Set([""]);
  for (const file of files) for (let path = file; !paths.has(path); path = folderOf(path)) paths.add(path);
  return paths;
}
