// One skill in a registry. Its metadata is read at once, and its body and resources on first use.

import { existsSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { dialectOf, targetOfLocation } from "../compiler/dialects.ts";
import { skillIn, skillInFile } from "../compiler/find/find.ts";
import { hasAsked } from "../compiler/find/outside.ts";
import { isOutside } from "../compiler/find/skill-files.ts";
import { isProse, textForModel } from "../compiler/for-model.ts";
import { partOf, type Toolkit } from "../compiler/load.ts";
import { type ReadOptions, readPlain, readSkillWith, withKind } from "../compiler/read.ts";
import { manifestOf } from "../compiler/read-each.ts";
import { isMarkdown } from "../compiler/references/links.ts";
import { withEveryRestriction } from "../compiler/settings/override.ts";
import { parseToolDeclarations } from "../formats/skill-md/dialects/graphorin-fields.ts";
import { lacksFrontmatter, splitFrontmatter } from "../formats/skill-md/split.ts";
import { diskFolder } from "../io/disk/local.ts";
import { follow, toPosix } from "../io/disk/paths.ts";
import { Stamps } from "../io/disk/stamps.ts";
import type { PackageTool } from "../io/modules/tools.ts";
import { type Diagnostic, diagnostic, diagnosticsOf, type Report } from "../model/diagnostics.ts";
import { limitsTools } from "../model/fields.ts";
import { byPath, CARRY_FILE, CONFIG_FILE, memoryFile, SIGNATURE_FILE, type SkillFile } from "../model/files.ts";
import type { LoadedSkill, Settings, SkillSource } from "../model/format.ts";
import { defined, detached, mapLeaves } from "../model/json.ts";
import { apiChoiceOf } from "../model/options.ts";
import { confine, joinPath } from "../model/paths.ts";
import type { Skill } from "../model/schema.ts";
import { argumentsOf, type SkillArguments } from "./activation.ts";
import { failTyped, typed } from "./errors.ts";
import { parseFrontmatter } from "./frontmatter.ts";
import { checkRelative, failOnEscape, resolveResourcePath, resourceOf } from "./resources.ts";
import { type Grant, trustPolicyOf } from "./trust.ts";
import type { RegisteredToolDeclaration, SkillContent, SkillInfo, SkillOrigin, SkillResource } from "./types.ts";

export interface EntryOptions extends Omit<ReadOptions, "trusted">, Grant {
  toolkit: Toolkit;
  followSymlinks?: boolean;
  refRoot?: string;
  /** Describes the skill as its files do, without the restrictions that it has for some targets only. */
  asWritten?: boolean;
  /** Gets the warnings that arise when the resources are listed. */
  onDiagnostic?: Report;
  /** The tools that a program gave an inline skill. */
  inlineTools?: readonly PackageTool[];
}

/** Nearly every frontmatter ends within this many bytes. */
const HEAD_BYTES = 4096;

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
  #text: { body: string; generated: SkillFile[] } | undefined;
  #files: SkillFile[] | undefined;

  /** Throws a SkillError if the skill is broken. With `stamps`, it can later tell whether its files have changed. */
  constructor(given: SkillSource, origin: SkillOrigin, options: EntryOptions, stamps?: Stamps) {
    const source = withKind(given);
    const { dir } = origin;
    const path = dir && dir + sep + source.manifest.path;
    this.location = source.location;
    this.file = manifestOf(source);
    // Only the search knows which part of an API was chosen, and how far its references may go.
    const isChosen = source.choice || (source.format === "openapi" && options.refRoot !== undefined);
    this.open = isChosen ? constant(source) : openerOf(source, origin);
    this.#options = options;
    this.#stamps = stamps ? [stamps.add(dir).add(path)] : [];
    if (source.config?.location === source.location) stamps?.add(join(dir, CONFIG_FILE));

    const head = { ...(stamps ? stamping(source, dir, stamps) : source), manifest: headOf(source), files: () => [] };
    const read = (trusted: boolean) => {
      const found: Diagnostic[] = [];
      const loaded = readSkillWith(options.toolkit, head, { ...options, trusted }, (each) => found.push(each));
      const declared = loaded.skill.extensions?.graphorin?.["trust-level"];
      return { loaded, found, trustPolicy: trustPolicyOf(source, options, declared) };
    };
    const granted = trustPolicyOf(source, options).level;
    const first = read(granted !== "untrusted");
    const { trustPolicy } = first;
    // A skill that asks for less trust gets no permission from its carry file either.
    const { loaded, found } = trustPolicy.level === granted ? first : read(false);
    const { skill } = options.asWritten ? loaded : withEveryRestriction(loaded);
    const facts = {
      info: { ...describe(head, skill), trustPolicy, ...origin, path },
      diagnostics: found.map((each) => ({ skill: skill.name, ...each })),
      tools: toolsOf(skill, options.inlineTools).map((tool) => ({
        ...tool,
        skillName: skill.name,
        trustLevel: trustPolicy.level,
      })),
    };
    // A piece of a string keeps the whole in memory, so what was cut from a whole manifest is copied.
    const copy = (leaf: unknown) => (typeof leaf === "string" ? detached(leaf) : leaf);
    const kept = head.manifest === source.manifest ? mapLeaves(facts, copy) : facts;
    this.info = kept.info;
    this.diagnostics = kept.diagnostics;
    this.tools = kept.tools;
    this.settings = loaded.settings;
    this.limitsTools = limitsTools(skill);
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
    return this.#using((source) =>
      readSkillWith(options.toolkit, { ...source, files: () => (listsFiles ? this.#list() : []) }, options, () => {}),
    );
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
      const others = [source.manifest.path, SIGNATURE_FILE, CARRY_FILE];
      return source.folderName === undefined
        ? this.content.loaded.resources.filter((file) => this.#mayGive(source, file))
        : this.#list().filter(({ path }) => !others.includes(path));
    });
    const { generated } = this.#forModel;
    return [...new Map([...stored, ...generated].map((file) => [file.path, file])).values()]
      .sort(byPath)
      .map((file) => resourceOf(file, generated.includes(file) ? undefined : this.info.dir));
  }

  get #forModel(): { body: string; generated: SkillFile[] } {
    this.#text ??= this.#textWith();
    return this.#text;
  }

  /** A carry file is not merged: it would take out of the body the very prose that was written for the model. */
  #textWith(args?: SkillArguments): { body: string; generated: SkillFile[] } {
    return this.#using((source) => {
      const { toolkit, from = targetOfLocation(source.location) } = this.#options;
      const carry = source.folderName === undefined ? undefined : partOf(toolkit, "carry").readCarry(source);
      const context = { report() {}, dialect: carry?.target ?? (from && dialectOf(from)), describesItself: true };
      const isPartOfApi = source.format === "openapi" && (source.choice ?? apiChoiceOf(this.#options));
      const bare =
        source.command === undefined && !isPartOfApi
          ? readPlain({ ...source, files: () => [] }, partOf(toolkit, source.format), context)
          : this.read();
      // An output of panskill's holds what it needs. Files are listed only for a skill that has a use for them.
      const refers = !carry && this.#options.followSymlinks !== false && this.read({ listsFiles: false }).references;
      const { resources, references } = isProse(bare) && !refers ? bare : this.content.loaded;
      const loaded = { ...bare, resources, references: refers ? references : undefined };
      const given = args === undefined ? undefined : argumentsOf(bare.skill, args);
      const { skill, generated } = textForModel(loaded, "prompt", { given });
      return { body: skill.body.trim(), generated };
    });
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

/** A folder of the user's is opened anew each time, so that it is seen as it is then and nothing is held. */
function openerOf(source: SkillSource, { dir, root }: SkillOrigin): () => SkillSource {
  const { location, folderName, format, config, origin, manifest, writtenBy } = source;
  if (!dir || origin?.signer || origin?.isForeign) return constant(source);
  const name = manifest.path;
  return () => {
    const folder = diskFolder(dir, [], location, root);
    const opened =
      folderName === undefined
        ? withKind(skillInFile(folder, name, { config }))
        : skillIn(folder, { name, format }, { config });
    // Only the search sees the record of an output, which lies above the skill.
    return writtenBy ? { ...opened, writtenBy } : opened;
  };
}

const constant = (source: SkillSource) => (): SkillSource => source;

/** A plain SKILL.md up to its closing fence. A carry file or a signature is checked against the whole. */
function headOf(source: SkillSource): SkillFile {
  const { manifest, format, origin } = source;
  if (format !== "skill-md" || source.command !== undefined || origin?.signer || source.file(CARRY_FILE))
    return manifest;
  const [chunk = new Uint8Array()] = manifest.content.chunks();
  const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, Math.min(chunk.length, HEAD_BYTES));
  try {
    // In Latin-1, an offset in the text is one in the bytes.
    const { bodyStart, yaml } = splitFrontmatter({ file: manifest.path, text: bytes.toString("latin1") });
    // Without a description, a runtime may take one from the instructions.
    return bodyStart < bytes.length && /^description:[ \t]*["']?[^\s"']/m.test(yaml)
      ? memoryFile(manifest.path, new Uint8Array(bytes.subarray(0, bodyStart)))
      : manifest;
  } catch (error) {
    // The reader gets the whole file, and says what is wrong with it, if anything is.
    diagnosticsOf(error);
    return manifest;
  }
}

/** Stamps each file that a reader asks for. One that would lie directly in the folder shows in the folder's stamp. */
const stamping = (source: SkillSource, dir: string, stamps: Stamps): SkillSource => ({
  ...source,
  file(path) {
    const file = source.file(path);
    const slash = path.indexOf("/");
    if (file || (slash > 0 && existsSync(dir + sep + path.slice(0, slash)))) stamps.add(join(dir, path));
    return file;
  },
});

/** A command, and a skill whose runtime needs no header, may have none. */
function frontmatterOf({ manifest, command }: SkillSource, { name, description }: Skill) {
  const text = manifest.content.text();
  return command !== undefined || lacksFrontmatter(text) ? defined({ name, description }) : parseFrontmatter(text);
}

function describe(source: SkillSource, skill: Skill) {
  const { format } = source;
  const { name, description, namespace = "local", version, license, metadata, allowedTools, deniedTools } = skill;
  const frontmatter =
    format === "skill-md" ? frontmatterOf(source, skill) : defined({ name, description, version, license, metadata });
  return defined({
    id: `${namespace}/${name}@${version ?? "0.1.0"}`,
    name,
    description: description ?? "",
    namespace,
    version,
    format,
    frontmatter,
    metadata: format === "agentium" ? (metadata ?? {}) : frontmatter,
    allowedTools,
    deniedTools,
    userInvocable: skill.userInvocable !== false,
    modelInvocable: skill.modelInvocable !== false,
  });
}

/** Graphorin's declarations, and the operations that a manifest states. A module's tools are known only by running it. */
function toolsOf({ extensions, operations = [] }: Skill, inline: readonly PackageTool[] = []) {
  const declared = parseToolDeclarations(extensions?.graphorin?.tools) ?? [];
  const undeclared = inline.filter((tool) => !declared.some(({ name }) => name === tool.name));
  return [
    ...declared,
    ...undeclared.map(({ name, description }) => defined({ name, description })),
    ...operations.map(({ name, summary, description = summary }) => defined({ name, description })),
  ];
}
