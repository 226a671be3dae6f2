// Tells which of a text's mentions are references, where each leads, and which are broken.

import { type Diagnostic, diagnostic, type Place, placeAt } from "../../model/diagnostics.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { baseName, folderOf, joinPath } from "../../model/paths.ts";
import { isTemplate } from "./links.ts";
import { byStart, callsIn, type Form, type Mention, pathsIn, pathsInScript } from "./mentions.ts";
import type { Neighbours } from "./neighbours.ts";
import { isWithin, leaves, resolve, shortest } from "./paths.ts";
import { isCall, type Reference, type Text } from "./reference.ts";
import { subagentCallsIn } from "./subagents.ts";
import { BODY, callsWithDollar, isSkillMd } from "./texts.ts";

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

export class Scanner {
  readonly #loaded: LoadedSkill;
  readonly #neighbours: Neighbours;
  readonly #calls = new Map<string, string | undefined>();

  constructor(loaded: LoadedSkill, neighbours: Neighbours) {
    this.#loaded = loaded;
    this.#neighbours = neighbours;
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

  markdown(home: string, text: string, withCalls = true): Text {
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
      if (!isTold || this.#neighbours.skillAt(home) || broken.has(was) || broken.size >= MOST_BROKEN) continue;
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
  script(home: string, text: string): Text {
    const broken = [...pathsInScript(text)].flatMap((named) => {
      const to = shortest(resolve(folderOf(home), named), this.#neighbours.folder);
      const found = leaves(to) && text.includes(named) ? this.#neighbours.lookUp(to) : undefined;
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
      return rival && rival.source.command === undefined ? this.#neighbours.meet(rival).path : "";
    }
    // Skills with a colon in their names come in families, and `md:flex` is far more common.
    const mayBeWhole = !name || skill.name.includes(":") || form === "call";
    const neighbour =
      (mayBeWhole && source.outside?.skillCalled(named)) || (name && source.outside?.skillCalled(name, plugin));
    return neighbour ? this.#neighbours.meet(neighbour).path : undefined;
  }

  /** Neither a target nor a fault means that the mention is no reference. */
  #target({ named, root, form }: Mention, home: string): { to?: string; fault?: keyof typeof CAUSES } {
    const { source, resources } = this.#loaded;
    if (named.startsWith("/") || named.includes("\\")) return {};
    const isNested = !leaves(home) && isSkillMd(home);
    // Where a nested skill is loaded, its variables are filled for itself.
    if (isNested && root) return {};
    const skillFolder = leaves(home) ? this.#neighbours.skillAt(home)?.path : isNested ? undefined : "";
    // Markdown counts from the file's folder, and the specification from the skill's.
    const bases =
      root === "plugin" ? [source.outside?.plugin()?.root] : root ? [skillFolder] : [folderOf(home), skillFolder];
    let fault: keyof typeof CAUSES | undefined;
    for (const base of new Set(bases)) {
      if (base === undefined) continue;
      const asked = resolve(base, named);
      const to = shortest(asked, this.#neighbours.folder);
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
      const found = this.#neighbours.lookUp(to);
      if (!("files" in found)) fault ??= found.kind;
      else if (found.kind === "file" || found.within) return { to };
      // A shell starts in the project, where a folder of that name is another.
      else if (form === "command" && !root) return {};
      else return found.files().some(({ path }) => isSkillMd(path)) ? { fault: "skills" } : { to };
    }
    return { fault };
  }
}
