import { DiskContent } from "./content.ts";
import { nearestFinder } from "./paths.ts";

/** The attributes under which git keeps a file's bytes as they are. */
export const VERBATIM = "* -text -filter -ident -working-tree-encoding";

/** Set when panskill itself runs in a hook. They would point git at another repository than the one that is meant. */
const OF_OUTER_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)$/;

export const gitEnvironment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_OUTER_REPOSITORY.test(name)));

/** Asks git about the repository around `cwd`, and gives the fields of its answer under `-z`. Without git, there are none. */
export function askGit(cwd: string, args: readonly string[], input?: string): string[] {
  // Loaded only now, since most runs never ask.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  // A repository's config can name a file monitor, which git would run.
  const options = { cwd, input, env: gitEnvironment(), maxBuffer: 2 ** 30 };
  const { stdout } = spawnSync("git", ["-c", "core.fsmonitor=false", ...args], options);
  return stdout ? stdout.toString().split("\0").slice(0, -1) : [];
}

/** Takes the real paths of files, by their skill's folder, and gives those whose bytes git would alter. */
export function alteredByGit(skills: readonly { folder: string; files: string[] }[]): Set<string> {
  const byRepository = new Map<string, string[]>();
  const repositoryOf = nearestFinder([".git"]);
  for (const skill of skills) {
    const top = repositoryOf(skill.folder);
    if (top && !byRepository.get(top)?.push(...skill.files)) byRepository.set(top, [...skill.files]);
  }
  return new Set([...byRepository].flatMap(([top, files]) => alteredIn(top, files)));
}

/** Follows https://git-scm.com/docs/gitattributes. `git hash-object` would tell too, but it runs the filters. */
function alteredIn(top: string, files: string[]): string[] {
  const fields = askGit(top, ["check-attr", "-z", "--all", "--stdin"], files.join("\0"));
  const attributes = new Map<string, string | undefined>();
  for (let at = 0; at < fields.length; at += 3) attributes.set(`${fields[at]} ${fields[at + 1]}`, fields[at + 2]);
  let autocrlf: boolean | undefined;
  return files.filter((file) => {
    const attribute = (name: string): string | undefined => attributes.get(`${file} ${name}`);
    const isOn = (name: string): boolean => (attribute(name) ?? "unset") !== "unset";
    if (isOn("filter") || isOn("working-tree-encoding") || (isOn("ident") && holds(file, /\$Id/))) return true;

    const text = attribute("text") ?? attribute("crlf") ?? (isOn("eol") ? "set" : undefined);
    // A commit turns CRLF into LF, and under `eol=crlf` a checkout turns it back.
    const lineEnd = attribute("eol") === "crlf" ? /\n/ : /\r\n/;
    if (text === "unset") return false;
    if (text === "set" || text === "input") return holds(file, lineEnd);
    autocrlf ??= /^(true|yes|on|1|input)$/i.test(askGit(top, ["config", "-z", "core.autocrlf"]).join());
    return (text === "auto" || autocrlf) && holds(file, lineEnd) && !holds(file, BINARY);
  });
}

/** Git takes a file for binary that has a NUL, or a CR that ends no line. */
const BINARY = /\0|\r[^\n]/;

/** For a pattern of at most three characters. It takes bounded memory, and ends the text with a space. */
function holds(file: string, pattern: RegExp): boolean {
  let text = "";
  for (const chunk of new DiskContent(file, Infinity).ascii()) {
    text = text.slice(-2) + chunk;
    if (pattern.test(text)) return true;
  }
  return pattern.test(`${text.slice(-2)} `);
}
