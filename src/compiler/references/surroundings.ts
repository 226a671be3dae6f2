// Where a skill's references lead: to which files, and to which other skills.

import { type Diagnostic, diagnostic, fail, type Place, placeAt, unlessFaulty } from "../../model/diagnostics.ts";
import { byPath, type SkillFile } from "../../model/files.ts";
import type { Found, LoadedSkill, Neighbour, SkillSource } from "../../model/format.ts";
import { formatSize, LIMITS } from "../../model/limits.ts";
import { OMS_FILE } from "../../model/oms.ts";
import { baseName, folderOf, joinPath } from "../../model/paths.ts";
import { withEveryRestriction } from "../settings/override.ts";
import { isMarkdown, isTemplate } from "./links.ts";
import { byStart, callsIn, type Form, type Mention, pathsIn, pathsInScript } from "./mentions.ts";
import { isCommandPath, isWithin, leaves, resolve, shortest } from "./paths.ts";
import { subagentCallsIn } from "./subagents.ts";
import { BODY, callsWithDollar, isScript, isSkillMd, textOf } from "./texts.ts";

export interface Reference {
  start: number;
  was: string;
  form: Form;
  /** The file or folder, from the skill's. For a call, the called skill's folder. */
  to: string;
}

export interface Text {
  text: string;
  references: Reference[];
  broken?: Diagnostic[];
}

export interface OtherSkill {
  /** Its folder, as the references know it. */
  path: string;
  /** Absent where only a carry file remembers it. */
  neighbour?: Neighbour;
  name?: string;
}

/** What a carry file remembers of the place where the skill was written. */
export interface Remembered {
  texts: Map<string, Text>;
  files: SkillFile[];
  skills: OtherSkill[];
}

export type NeighbourReader = (source: SkillSource) => LoadedSkill | undefined;

const CAUSES = {
  missing: "does not exist",
  "out-of-bounds": "lies outside the source",
  "held-back": "is a secret, or is ignored by git",
  skills: "is a folder of other skills",
};

const HINTS: Partial<Record<keyof typeof CAUSES, string>> = {
  "out-of-bounds": "Name a source that holds both, or move the file into the skill.",
  skills: "Name one of its files, or link to it by a URL.",
};

const MOST_BROKEN = 20;

/** Many skills of a set refer to the same few. */
const headers = new WeakMap<SkillSource, LoadedSkill | undefined>();

/** A header is kept for the whole run, so it must not hold on to its manifest. */
function withoutText({ skill, ...loaded }: LoadedSkill): LoadedSkill {
  const place = { file: joinPath(loaded.source.location, loaded.source.manifest.path) };
  return { ...loaded, skill: { ...skill, body: "" }, locate: () => place };
}

export const isCall = ({ form }: { form: Form }): boolean => ["call", "name", "subagent"].includes(form);

export const manifestAt = ({ path, neighbour }: OtherSkill): string =>
  isCommandPath(path) ? path : `${path}/${neighbour?.source.manifest.path}`;

export class Surroundings {
  readonly #loaded: LoadedSkill;
  readonly #readNeighbour: NeighbourReader;
  readonly #texts: Map<string, Text>;
  readonly #remembered: SkillFile[];
  readonly #skills: OtherSkill[];
  readonly #found = new Map<string, Found>();
  readonly #calls = new Map<string, string | undefined>();
  readonly #folder: string[];
  /** The skill's own texts that refer to something, or try to. */
  readonly own: Map<string, Text>;

  constructor(loaded: LoadedSkill, texts: Map<string, string>, read: NeighbourReader, remembered?: Remembered) {
    this.#loaded = loaded;
    this.#readNeighbour = read;
    this.#texts = remembered?.texts ?? new Map();
    this.#remembered = remembered?.files ?? [];
    this.#skills = remembered?.skills ?? [];
    const { realPath, location } = loaded.source;
    this.#folder = (realPath ?? location).split(/[\\/]/);
    // An output's neighbours are not its source's, so a word that was no call there does not become one.
    for (const [path, text] of texts) {
      if (this.#texts.has(path)) continue;
      this.#texts.set(path, isScript(path) ? this.#scanScript(path, text) : this.#scan(path, text, !remembered));
    }
    this.own = new Map(
      [...this.#texts].filter(([path, text]) => !leaves(path) && (text.references.length > 0 || text.broken?.length)),
    );
  }

  /** Of a file that comes along. */
  textOf(file: SkillFile): Text | undefined {
    const text = !this.#texts.has(file.path) && isMarkdown(file.path) && textOf(file);
    if (text) this.#texts.set(file.path, this.#scan(file.path, text));
    return this.#texts.get(file.path);
  }

  skillAt(path: string): OtherSkill | undefined {
    let innermost: OtherSkill | undefined;
    for (const each of this.#skills)
      if (isWithin(path, each.path) && each.path.length > (innermost?.path.length ?? -1)) innermost = each;
    return innermost;
  }

  read(other: OtherSkill): LoadedSkill | undefined {
    const source = other.neighbour?.source;
    if (source && !headers.get(source)) {
      const loaded = unlessFaulty(() => this.#readNeighbour({ ...source, files: () => [] }));
      headers.set(source, loaded && withoutText(loaded));
    }
    return source && headers.get(source);
  }

  /** Whether the file lies outside the skill now, and not only where the skill was written. */
  isOutside(file: SkillFile): boolean {
    return !this.#remembered.includes(file);
  }

  /** What must come along in place of the reference's target. Someone who is to read a skill gets its SKILL.md. */
  wantedFor({ to, form }: Reference): string {
    return form !== "command" && this.skillAt(to)?.path === to && !isCommandPath(to) ? `${to}/SKILL.md` : to;
  }

  filesFor(reference: Reference): SkillFile[] {
    return isCall(reference) || !leaves(reference.to) ? [] : this.#filesAt(this.wantedFor(reference));
  }

  /** The files that the references lead to, and those that these need in turn. Throws a SkillError past the limits. */
  reach(follows: (reference: Reference) => boolean): SkillFile[] {
    const reached = new Map<string, SkillFile>();
    const { resources, locate } = this.#loaded;
    const followed = new Set<string>();
    let bytes = 0;
    const add = (files: readonly SkillFile[]): void => {
      for (const file of files) {
        if (reached.has(file.path)) continue;
        reached.set(file.path, file);
        bytes += file.content.size;
        const isTooMany = reached.size + resources.length > LIMITS.skillFiles;
        if (!isTooMany && bytes <= LIMITS.skillBytes) continue;
        const limit = isTooMany ? `${LIMITS.skillFiles} files` : formatSize(LIMITS.skillBytes);
        fail("limit-exceeded", `With ${file.path}, which would come along, the skill is past the limit of ${limit}.`, {
          ...locate("body"),
          hint: "Refer to single files, or link to them by a URL.",
        });
      }
    };
    const follow = (text: Text | undefined): void => {
      for (const reference of text?.references.filter(follows) ?? []) {
        const key = `${reference.form} ${reference.to}`;
        if (!followed.has(key)) add(this.filesFor(reference));
        followed.add(key);
      }
    };
    this.own.forEach(follow);
    // A map's loop also visits what is added meanwhile, and each file is added once. So circles end.
    for (const file of reached.values()) {
      follow(this.textOf(file));
      add(this.#loadedBy(file));
    }
    return [...reached.values()].sort(byPath);
  }

  placeOf(home: string, text: string, offset: number, end?: number): Place {
    const { locate, source } = this.#loaded;
    if (home === BODY) return locate("body", offset, end);
    // An address has no folder above it to show.
    const [start = ""] = /^\/?/.exec(source.location) ?? [];
    const isFolder = !source.location.includes("://");
    return placeAt(
      isFolder ? start + resolve(source.location, home) : joinPath(source.location, home),
      text,
      offset,
      end,
    );
  }

  /** A script is never edited, so the files that it names keep their places around it. */
  #loadedBy(script: SkillFile): SkillFile[] {
    const paths = isScript(script.path) ? pathsInScript(textOf(script) ?? "") : [];
    return [...paths].flatMap((named) => {
      const path = resolve(folderOf(script.path), named);
      const isFile = this.#remembered.some((each) => each.path === path) || this.#lookUp(path).kind === "file";
      return isFile && leaves(shortest(path, this.#folder)) ? this.#filesAt(path) : [];
    });
  }

  #filesAt(path: string): SkillFile[] {
    const remembered = this.#remembered.filter((file) => isWithin(file.path, path));
    if (remembered.length > 0) return remembered;
    const found = this.#lookUp(path);
    const asked = this.#present(path);
    const files = "files" in found ? found.files() : [];
    return files
      .map((file) => ({ ...file, path: path + file.path.slice(asked.length) }))
      .filter((file) => this.#mayBeRead(file.path));
  }

  /** A copy of a restricted skill's instructions would be free of the restriction, and a signature would not hold. */
  #mayBeRead(path: string): boolean {
    const other = this.skillAt(path);
    const isManifest = other && path === manifestAt(other);
    if (!isManifest) return !isSkillMd(path) && baseName(path) !== OMS_FILE;
    const loaded = this.read(other);
    if (!loaded || Object.values(loaded.settings ?? {}).includes(false)) return false;
    const { modelInvocable, deniedTools, governance } = withEveryRestriction(loaded).skill;
    return modelInvocable !== false && !deniedTools?.length && !governance?.requiresApproval;
  }

  /** A remembered skill may lie elsewhere today. */
  #present(path: string): string {
    const other = this.skillAt(path);
    return other?.neighbour ? other.neighbour.path + path.slice(other.path.length) : path;
  }

  #lookUp(path: string): Found {
    let found = this.#found.get(path);
    if (found) return found;
    found = this.#loaded.source.outside?.lookUp(this.#present(path)) ?? { kind: "out-of-bounds" };
    if ("within" in found && found.within) this.#meet(found.within);
    this.#found.set(path, found);
    return found;
  }

  #meet(neighbour: Neighbour): OtherSkill {
    const path = shortest(neighbour.path, this.#folder);
    const known = this.#skills.find((each) => each.path === path || each.neighbour?.path === neighbour.path);
    if (known) return known;
    this.#skills.push({ path, neighbour });
    return this.#skills.at(-1) as OtherSkill;
  }

  #scan(home: string, text: string, withCalls = true): Text {
    const references: Reference[] = [];
    const broken = new Map<string, Diagnostic>();
    const isKnown = (call: Mention): boolean => this.#called(call) !== undefined;
    const calls = withCalls ? callsIn(text, isKnown, callsWithDollar(this.#loaded.skill)) : [];
    const ofSubagents = withCalls ? subagentCallsIn(text, this.#loaded) : [];
    for (const mention of [...calls, ...ofSubagents, ...pathsIn(text, leaves(home))].sort(byStart)) {
      const last = references.at(-1);
      if (last && mention.start < last.start + last.was.length) continue;
      if ("to" in mention) {
        references.push(mention);
        continue;
      }
      const { start, was, form, isMeant, root } = mention;
      const { to, fault } = isCall(mention) ? { to: this.#called(mention) } : this.#target(mention, home);
      if (to !== undefined) references.push({ start, was, form, to });
      // A runtime fills a variable only in the body, so elsewhere it may be an example.
      const isTold = fault && isMeant && !isTemplate(home) && (home === BODY || (!root && form === "link"));
      // Another skill's faults are told with that skill.
      if (!isTold || this.skillAt(home) || broken.has(was) || broken.size >= MOST_BROKEN) continue;
      const details = {
        ...this.placeOf(home, text, start, start + was.length),
        path: "body",
        subject: was,
        hint: HINTS[fault],
      };
      broken.set(was, diagnostic("reference-broken", `${was} ${CAUSES[fault]}, so it cannot come along.`, details));
    }
    return { text, references, broken: [...broken.values()] };
  }

  /** A script is never edited, so a file that it takes from outside the skill cannot follow it. */
  #scanScript(home: string, text: string): Text {
    const broken = [...pathsInScript(text)].flatMap((named) => {
      const to = shortest(resolve(folderOf(home), named), this.#folder);
      const found = leaves(to) && text.includes(named) ? this.#lookUp(to) : undefined;
      if (found?.kind !== "file" || found.within) return [];
      const hint = "Put the file, or a symbolic link to it, into the skill, and have the script read it there.";
      const message = `${home} reads ${named}, which lies outside the skill, and a script is never edited.`;
      return diagnostic("reference-broken", message, {
        ...this.placeOf(home, text, text.indexOf(named)),
        subject: named,
        hint,
      });
    });
    return { text, references: [], broken: broken.slice(0, MOST_BROKEN) };
  }

  #called({ named, form }: Mention): string | undefined {
    const key = `${form} ${named}`;
    if (!this.#calls.has(key)) this.#calls.set(key, this.#findCalled(named, form));
    return this.#calls.get(key);
  }

  #findCalled(named: string, form: Form): string | undefined {
    const { skill, source, ownName = skill.name } = this.#loaded;
    const isOwn = (name: string): boolean => name === ownName || name === (source.command ?? source.folderName);
    // A command's name may have groups, as in `plugin:git:commit`.
    const [plugin, name] = named.split(/:(.+)/);
    if (isOwn(named) || (name && isOwn(name) && source.outside?.plugin()?.name === plugin)) {
      // A skill wins over a command of its name.
      const rival = source.command === undefined ? undefined : source.outside?.skillCalled(source.command);
      return rival && rival.source.command === undefined ? this.#meet(rival).path : "";
    }
    // Skills with a colon in their names come in families, and `md:flex` is far more common.
    const mayBeWhole = !name || skill.name.includes(":") || form === "call";
    const neighbour =
      (mayBeWhole && source.outside?.skillCalled(named)) || (name && source.outside?.skillCalled(name, plugin));
    return neighbour ? this.#meet(neighbour).path : undefined;
  }

  /** Neither a target nor a fault means that the mention is no reference. */
  #target({ named, root, form }: Mention, home: string): { to?: string; fault?: keyof typeof CAUSES } {
    const { source, resources } = this.#loaded;
    if (named.startsWith("/") || named.includes("\\")) return {};
    const isNested = !leaves(home) && isSkillMd(home);
    // Where a nested skill is loaded, its variables are filled for itself.
    if (isNested && root) return {};
    const skillFolder = leaves(home) ? this.skillAt(home)?.path : isNested ? undefined : "";
    // Markdown counts from the file's folder, and the specification from the skill's.
    const bases =
      root === "plugin" ? [source.outside?.plugin()?.root] : root ? [skillFolder] : [folderOf(home), skillFolder];
    let fault: keyof typeof CAUSES | undefined;
    for (const base of new Set(bases)) {
      if (base === undefined) continue;
      const asked = resolve(base, named);
      const to = shortest(asked, this.#folder);
      if (baseName(to) === ".." || (root && named === "")) return {};
      if (!leaves(to)) {
        const isThere = to === "" || to === source.manifest.path || resources.some(({ path }) => isWithin(path, to));
        // A path that stays inside holds wherever the skill goes, unless its file may be renamed.
        const mayBeRenamed = form === "link" && to.includes("/") && isSkillMd(to);
        if (!leaves(asked) && root !== "plugin" && isThere && !mayBeRenamed) return {};
        if (isThere) return { to };
        if (leaves(asked)) fault ??= "missing";
        else if (form === "link") return {};
        continue;
      }
      const found = this.#lookUp(to);
      if (!("files" in found)) fault ??= found.kind;
      else if (found.kind === "file" || found.within) return { to };
      // A shell starts in the project, where a folder of that name is another.
      else if (form === "command" && !root) return {};
      else return found.files().some(({ path }) => isSkillMd(path)) ? { fault: "skills" } : { to };
    }
    return { fault };
  }
}
