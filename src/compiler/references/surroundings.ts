// A skill's references, and the files that they need.

import { fail } from "../../model/diagnostics.ts";
import { byPath, type SkillFile } from "../../model/files.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { formatSize, LIMITS } from "../../model/limits.ts";
import { OMS_FILE } from "../../model/oms.ts";
import { baseName, folderOf } from "../../model/paths.ts";
import { withEveryRestriction } from "../settings/override.ts";
import { isMarkdown } from "./links.ts";
import { pathsInScript } from "./mentions.ts";
import { type NeighbourReader, Neighbours } from "./neighbours.ts";
import { isCommandPath, isWithin, leaves, resolve, shortest } from "./paths.ts";
import { isCall, manifestAt, type OtherSkill, type Reference, type Text } from "./reference.ts";
import { Scanner } from "./scanner.ts";
import { isScript, isSkillMd, textOf } from "./texts.ts";

/** What a carry file remembers of the place where the skill was written. */
export interface Remembered {
  texts: Map<string, Text>;
  files: SkillFile[];
  skills: OtherSkill[];
}

export class Surroundings {
  readonly neighbours: Neighbours;
  readonly scanner: Scanner;
  /** The skill's own texts that refer to something, or try to. */
  readonly own: Map<string, Text>;
  readonly #loaded: LoadedSkill;
  readonly #texts: Map<string, Text>;
  readonly #remembered: SkillFile[];

  constructor(loaded: LoadedSkill, texts: Map<string, string>, read: NeighbourReader, remembered?: Remembered) {
    this.neighbours = new Neighbours(loaded.source, read, remembered?.skills);
    this.scanner = new Scanner(loaded, this.neighbours);
    this.#loaded = loaded;
    this.#texts = remembered?.texts ?? new Map();
    this.#remembered = remembered?.files ?? [];
    // An output's neighbours are not its source's, so a word that was no call there does not become one.
    for (const [path, text] of texts) {
      if (this.#texts.has(path)) continue;
      this.#texts.set(
        path,
        isScript(path) ? this.scanner.script(path, text) : this.scanner.markdown(path, text, !remembered),
      );
    }
    this.own = new Map(
      [...this.#texts].filter(([path, text]) => !leaves(path) && (text.references.length > 0 || text.broken?.length)),
    );
  }

  /** Of a file that comes along. */
  textOf(file: SkillFile): Text | undefined {
    const text = !this.#texts.has(file.path) && isMarkdown(file.path) && textOf(file);
    if (text) this.#texts.set(file.path, this.scanner.markdown(file.path, text));
    return this.#texts.get(file.path);
  }

  /** Whether the file lies outside the skill now, and not only where the skill was written. */
  isOutside(file: SkillFile): boolean {
    return !this.#remembered.includes(file);
  }

  /** What must come along in place of the reference's target. Someone who is to read a skill gets its SKILL.md. */
  wantedFor({ to, form }: Reference): string {
    return form !== "command" && this.neighbours.skillAt(to)?.path === to && !isCommandPath(to) ? `${to}/SKILL.md` : to;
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

  /** A script is never edited, so the files that it names keep their places around it. */
  #loadedBy(script: SkillFile): SkillFile[] {
    const paths = isScript(script.path) ? pathsInScript(textOf(script) ?? "") : [];
    return [...paths].flatMap((named) => {
      const path = resolve(folderOf(script.path), named);
      const isFile =
        this.#remembered.some((each) => each.path === path) || this.neighbours.lookUp(path).kind === "file";
      return isFile && leaves(shortest(path, this.neighbours.folder)) ? this.#filesAt(path) : [];
    });
  }

  #filesAt(path: string): SkillFile[] {
    const remembered = this.#remembered.filter((file) => isWithin(file.path, path));
    if (remembered.length > 0) return remembered;
    const found = this.neighbours.lookUp(path);
    const asked = this.neighbours.present(path);
    const files = "files" in found ? found.files() : [];
    return files
      .map((file) => ({ ...file, path: path + file.path.slice(asked.length) }))
      .filter((file) => this.#mayBeRead(file.path));
  }

  /** A copy of a restricted skill's instructions would be free of the restriction, and a signature would not hold. */
  #mayBeRead(path: string): boolean {
    const other = this.neighbours.skillAt(path);
    const isManifest = other && path === manifestAt(other);
    if (!isManifest) return !isSkillMd(path) && baseName(path) !== OMS_FILE;
    const loaded = this.neighbours.read(other);
    if (!loaded || Object.values(loaded.settings ?? {}).includes(false)) return false;
    const { modelInvocable, deniedTools, governance } = withEveryRestriction(loaded).skill;
    return modelInvocable !== false && !deniedTools?.length && !governance?.requiresApproval;
  }
}
