import { relative } from "node:path";
import { hasAsked } from "../compiler/find/outside.ts";
import { isOutside } from "../compiler/find/skill-files.ts";
import type { Toolkit } from "../compiler/load.ts";
import { type ReadOptions, readSkillWith, withKind } from "../compiler/read.ts";
import { manifestOf } from "../compiler/read-each.ts";
import { isMarkdown } from "../compiler/references/links.ts";
import { follow, toPosix } from "../io/disk/paths.ts";
import { Stamps } from "../io/disk/stamps.ts";
import type { PackageTool } from "../io/modules/tools.ts";
import { type Diagnostic, diagnostic, type Report } from "../model/diagnostics.ts";
import { byPath, CARRY_FILE, SIGNATURE_FILE, type SkillFile } from "../model/files.ts";
import type { LoadedSkill, Settings, SkillSource } from "../model/format.ts";
import { OMS_FILE } from "../model/oms.ts";
import { confine, joinPath } from "../model/paths.ts";
import type { SkillArguments } from "./activation.ts";
import { failTyped, typed } from "./errors.ts";
import { type Instructions, instructionsOf } from "./instructions.ts";
import { readMetadata } from "./metadata.ts";
import { type OpenOptions, openerOf } from "./opener.ts";
import { checkRelative, failOnEscape, resolveResourcePath, resourceOf } from "./resources.ts";
import type { Grant } from "./trust.ts";
import type { RegisteredToolDeclaration, SkillContent, SkillInfo, SkillOrigin, SkillResource } from "./types.ts";

export interface EntryOptions extends Omit<ReadOptions, "trusted">, Grant, OpenOptions {
  toolkit: Toolkit;
  followSymlinks?: boolean;
  /** Describes the skill as its files do, without the restrictions that it has for some targets only. */
  asWritten?: boolean;
  /** Gives the skill as it may go without its plugin's guards, which a program does not run. */
  apart?: (loaded: LoadedSkill, report: Report) => LoadedSkill;
  /** Gets the warnings that arise when the resources are listed. */
  onDiagnostic?: Report;
  /** Gets the source with as much of its manifest as was read, so that nobody need read the frontmatter again. */
  onHead?: (head: SkillSource) => void;
  /** The tools that a program gave an inline skill. */
  inlineTools?: readonly PackageTool[];
}

const entries = new WeakMap<object, RegisteredSkill>();

/** The entry behind a skill that this library loaded. */
export const entryOf = (skill: object): RegisteredSkill | undefined => entries.get(skill);

export function originOf({ info: { scope, source, root, dir } }: RegisteredSkill): SkillOrigin {
  return { scope, source, root, dir };
}

export class RegisteredSkill {
  readonly info: SkillInfo;
  readonly diagnostics: Diagnostic[];
  readonly tools: RegisteredToolDeclaration[];
  readonly settings: Settings | undefined;
  readonly limitsTools: boolean;
  /** As messages show the folder, and the manifest. */
  readonly location: string;
  readonly file: string;
  readonly open: () => SkillSource;
  readonly #options: EntryOptions;
  /** Of the files that have been read or listed. */
  readonly #stamps: Stamps[];
  /** Any file or skill around it may change what a reference leads to. */
  #hasAsked = false;
  #content: SkillContent | undefined;
  #text: Instructions | undefined;
  #files: SkillFile[] | undefined;

  /** Throws a SkillError if the skill is broken. With `stamps`, it can later tell whether its files have changed. */
  constructor(given: SkillSource, origin: SkillOrigin, options: EntryOptions, stamps?: Stamps) {
    const source = withKind(given);
    this.location = source.location;
    this.file = manifestOf(source);
    this.open = openerOf(source, origin, options);
    this.#options = options;
    this.#stamps = stamps ? [stamps] : [];
    const metadata = readMetadata(source, origin, options, stamps);
    this.info = metadata.info;
    this.diagnostics = metadata.diagnostics;
    this.tools = metadata.tools;
    this.settings = metadata.settings;
    this.limitsTools = metadata.limitsTools;
    this.#hasAsked = hasAsked(source);
  }

  get isCurrent(): boolean {
    return !this.#hasAsked && this.#stamps.every(({ areCurrent }) => areCurrent);
  }

  get toolkit(): Toolkit {
    return this.#options.toolkit;
  }

  get inlineTools(): readonly PackageTool[] | undefined {
    return this.#options.inlineTools;
  }

  /** The whole skill, with what decides how far its API may reach. */
  forTools(): LoadedSkill {
    const { source, references, ...loaded } = this.content.loaded;
    const untrusted = this.info.trustPolicy.level === "untrusted" || source.untrusted;
    return {
      ...loaded,
      references: this.#options.followSymlinks === false ? undefined : references,
      source: { ...source, untrusted },
    };
  }

  get content(): SkillContent {
    if (this.#content) return this.#content;
    let resources: SkillResource[] | undefined;
    let loaded: LoadedSkill | undefined;
    const getters = {
      body: { enumerable: true, get: () => this.#forModel.body },
      resources: { enumerable: true, get: () => (resources ??= this.#resources()) },
      loaded: { get: () => (loaded ??= this.read()) },
      diagnostics: { value: this.diagnostics },
      render: { value: (args: SkillArguments = "") => this.#textWith(args).body },
    };
    this.#content = Object.defineProperties({ ...this.info }, getters) as SkillContent;
    entries.set(this.#content, this);
    return this.#content;
  }

  /** A package may keep more dependencies than a skill may have files, so its module is found without a listing. */
  read({ listsFiles = true } = {}): LoadedSkill {
    const options = { ...this.#options, trusted: this.info.trustPolicy.level !== "untrusted" };
    const files = (): SkillFile[] => (listsFiles ? this.#list() : []);
    return this.#using((source) => {
      const loaded = readSkillWith(options.toolkit, { ...source, files }, options, () => {});
      return options.apart?.(loaded, () => {}) ?? loaded;
    });
  }

  resource(rel: string): SkillResource {
    checkRelative(rel);
    const { dir, name } = this.info;
    const path = dir && resolveResourcePath(dir, rel);
    const inner = dir ? toPosix(relative(dir, path)) : (confine(rel) ?? failOnEscape(rel));
    if (dir && follow(path)?.stats.isDirectory())
      failTyped("not_a_file", `"${rel}" is a folder of ${name}, not a file.`);
    const stored = this.#using((source) => {
      // The neighbours of a lone document are not its own, unless it names them.
      const file =
        source.folderName === undefined
          ? [source.manifest, ...this.content.loaded.resources].find((each) => each.path === inner)
          : source.file(inner);
      return file && this.#mayGive(source, file) ? file : undefined;
    });
    // The links in a Markdown file follow the files that came along.
    const generated = (!stored || isMarkdown(inner)) && this.#forModel.generated.find((each) => each.path === inner);
    if (stored && !generated) return resourceOf(stored, dir);
    return generated ? resourceOf(generated) : failTyped("not_found", `${name} has no file "${rel}".`);
  }

  #resources(): SkillResource[] {
    const stored = this.#using((source) => {
      const others = [source.manifest.path, SIGNATURE_FILE, OMS_FILE, CARRY_FILE];
      return source.folderName === undefined
        ? this.content.loaded.resources.filter((file) => this.#mayGive(source, file))
        : this.#list().filter(({ path }) => !others.includes(path));
    });
    const { generated } = this.#forModel;
    return [...new Map([...stored, ...generated].map((file) => [file.path, file])).values()]
      .sort(byPath)
      .map((file) => resourceOf(file, generated.includes(file) ? undefined : this.info.dir));
  }

  get #forModel(): Instructions {
    this.#text ??= this.#textWith();
    return this.#text;
  }

  #textWith(args?: SkillArguments): Instructions {
    return this.#using((source) => instructionsOf(this, source, this.#options, args));
  }

  #list(): SkillFile[] {
    if (this.#files) return this.#files;
    const source = this.open();
    this.#stamps.push(new Stamps().addSkill(source));
    const warn: Report = (found) => {
      const warning = { skill: this.info.name, ...found };
      this.diagnostics.push(warning);
      this.#options.onDiagnostic?.(warning);
    };
    const files = source.files(warn);
    for (const { path } of files.filter(({ linksTo }) => isOutside(linksTo))) {
      const message = `${path} is a link that leaves the skill, so it is left out.`;
      warn(diagnostic("link-skipped", message, { file: joinPath(source.location, path) }));
    }
    this.#files = files.filter((file) => this.#mayGive(source, file));
    return this.#files;
  }

  #mayGive({ leavesOut }: SkillSource, { path, linksTo }: SkillFile): boolean {
    // A program is given paths on disk, and counts on none leading out of the skill's folder.
    if (leavesOut?.(path) || isOutside(linksTo)) return false;
    return linksTo === undefined || (this.#options.followSymlinks !== false && !leavesOut?.(linksTo));
  }

  #using<T>(step: (source: SkillSource) => T): T {
    return typed(this.info.path, () => {
      const source = this.open();
      try {
        return step(source);
      } finally {
        this.#hasAsked ||= hasAsked(source);
      }
    });
  }
}
