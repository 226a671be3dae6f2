// The seam between the pipeline and a format: a reader, a writer, and what it can hold.
import type { Diagnostic, Place, Report } from "./diagnostics.ts";
import type { SkillFile } from "./files.ts";
import type { ApiChoice } from "./options.ts";
import type { Package, Part } from "./package.ts";
import type { BodySyntax, Skill } from "./schema.ts";
import type { FormatId, HeaderDialect, Target } from "./target.ts";

/** One skill's files, wherever they come from. */
export interface SkillSource {
  /** The skill's folder as the user would type it. It goes into messages, never into output. */
  readonly location: string;
  /** Absent for a lone file, whose folder is not the skill's. */
  readonly folderName?: string;
  /** The folder's real path, for a skill on disk. */
  readonly realPath?: string;
  /** It was fetched from elsewhere, so its carry file restores no permission. */
  readonly untrusted?: true;
  readonly format: FormatId;
  readonly manifest: SkillFile;
  /** The nearest panskill.config.yaml above it, which may have settings for the skill. */
  readonly config?: ConfigFile;
  /** The command that wrote it, if it is panskill's own output. */
  readonly writtenBy?: "convert" | "build" | "install";
  /** Every file of the skill, the manifest too, in path order: no secret, no litter and nothing that git ignores. */
  files(report: Report): SkillFile[];
  /** The same with what is held back, which only a digest may see. */
  allFiles?(): SkillFile[];
  /** One file by its confined path, for a reader: which may need one that git ignores. */
  file(path: string): SkillFile | undefined;
  /** Why `files` leaves this path out, where its name tells. That needs no listing. */
  leavesOut?(path: string, isFolder?: boolean): "litter" | "ignored" | undefined;
  /** Present once the skill has been opened for a command. */
  readonly origin?: Origin;
  /** What lies around the skill. Absent where nothing does, as in memory without a folder above. */
  readonly outside?: Outside;
  /** The plugin that offers it, and the path of its folder or its lone file from the plugin's top. */
  readonly memberOf?: { package: Package; path: string };
  /** Where it was named without the plugin that offers it: that plugin, with only the parts that may guard it. */
  readonly takenFrom?: Package;
  /** The runtime that it was written for, where its plugin or its place tells. */
  readonly dialect?: string;
  /** For a command, a prompt file or an on-demand rule: its name as its user types it, such as `git:commit`. */
  readonly command?: string;
  /** The name that it goes by, since another skill of the run has its own. */
  readonly alias?: string;
  /** What its config makes of it, for an API. `locate` finds a key there. */
  readonly choice?: ApiChoice & { locate(key: string): Place };
  /** The run names a `serverUrl`: for this skill alone, or for others too. Absent for a config's. */
  readonly serverUrlIs?: "its-own" | "shared";
}

/**
 * The skill's plugin, its repository or the folder that was named as the source: all that it may take a file from.
 * Paths count from the skill's folder, with `/`, and may start with `../`.
 */
export interface Outside {
  /** The files that its answers rest on, and an empty path once anything was asked. A cache goes by it. */
  readonly asked: ReadonlySet<string>;
  /** The plugin that holds the skill, and the path of its top. */
  plugin(): { name: string; root: string } | undefined;
  /** What a path leads to. Under a key, it throws a SkillError for a file that no trusted signature covers. */
  lookUp(path: string): Found;
  /** The other skill that has this name, or this folder's name, in the named plugin or else beside this skill. */
  skillCalled(name: string, plugin?: string): Neighbour | undefined;
}

export type Found =
  /** The paths of `files` count as the one that was asked for does. `within` is the other skill that holds it. */
  | { kind: "file" | "folder"; files(): SkillFile[]; within?: Neighbour }
  /** `held-back` is a secret, litter, part of `.git` or ignored by git. Nothing beyond the bounds is looked at. */
  | { kind: "missing" | "out-of-bounds" | "held-back" };

export interface Neighbour {
  /** Its folder. */
  path: string;
  source: SkillSource;
  /** The same run takes it too, so it lands beside the skill. */
  isTaken: boolean;
}

/** Where a skill came from, and who vouches for it. */
export interface Origin {
  /** The source that gives this skill, without credentials. */
  source: string;
  /** The skill's folder inside that source. */
  path?: string;
  pin?: Pin;
  /** Absent for a folder or document of the user's own. */
  isForeign?: true;
  /** The trusted key that signed the skill, or an index with its digest. */
  signer?: { id: string; bytes: Uint8Array };
  /** The versions of the skill that its index has withdrawn. */
  withdrawn?: string[];
  /** The names of all that its index lists. */
  listed?: readonly string[];
}

/** What it takes to fetch the very same files again. */
export interface Pin {
  commit?: string;
  version?: string;
  archive?: string;
  integrity?: string;
}

export interface ConfigFile {
  /** The folder that holds it, as messages show it. */
  readonly location: string;
  readonly file: SkillFile;
  /** It is a stranger's, or the skill's signature does not cover it. So it may restrict the skill, and no more. */
  readonly onlyRestricts?: true;
}

/** What a reader must know about the runtime that a skill was written for. */
export interface Dialect {
  name: string;
  header?: HeaderDialect;
  syntax?: BodySyntax;
  toolNames?: Record<string, string>;
  /** A skill without a description is manual-only. */
  hidesUndescribed?: boolean;
  /** The keys that grant something elsewhere, and nothing in this runtime. */
  ignores?: string[];
}

export interface ReadContext {
  readonly report: Report;
  readonly dialect?: Dialect;
  /** The runtime needs no header, and takes a missing description from the instructions. */
  readonly describesItself?: boolean;
  /** A writer has just made these files, so their syntax needs no checking. */
  readonly isOwnOutput?: true;
  /** Of the carry file beside them, whose digests are of the fields as the reader gave them then. */
  readonly carryVersion?: number;
  /** What to do when Graphorin's tiers state one field twice. The default is `warn`. */
  readonly conflictPolicy?: "warn" | "error" | "silent";
}

/** Finds a field in the manifest or, given `body` and offsets, a place in the instructions. */
export type Locate = (field: string, offset?: number, end?: number) => Place;

export interface Reading {
  skill: Skill;
  /** Files beside the manifest that are now part of the IR, and so do not travel. */
  consumed?: string[];
  /** Files that the manifest needs beside it. They travel even with a lone file. */
  borrowed?: string[];
  locate: Locate;
}

export type Fate = "native" | "rewritten" | "prose" | "carried" | "lost";

export interface FieldFate {
  field: string;
  fate: Fate;
  note?: string;
  /** Under `--no-carry`: the field, or a part of it, will not come back. */
  lost?: true;
}

export interface WriteContext {
  readonly target: Target;
  readonly report: Report;
  readonly serverUrl?: string;
  readonly bearer?: boolean;
  /** The skill is manual-only or needs approval, so the user should confirm each call. */
  readonly confirmEachUse: boolean;
}

export interface Format {
  /** It holds any skill as it is, so there is nothing to lower. */
  readonly lossless?: true;
  /** The model gets its files from a server, and runs none. */
  readonly servesFiles?: true;
  /** Its manifest is Markdown under a header, which each runtime reads in its own dialect. */
  readonly hasFrontmatter?: true;
  readonly needsDescription?: true;
  read(source: SkillSource, context: ReadContext): Reading;
  /** The skill that a user chooses to make of an API. Throws a SkillError if a pattern matches nothing. */
  choose?(api: Skill, choice: ApiChoice, locate: (key: string) => Place): Skill;
  /** How the format holds a field in this target, if it does. */
  holds(field: string, skill: Skill, target: Target): "native" | "rewritten" | undefined;
  /** Names that the writer or the reader takes, beside the manifest's, so that no resource may have them. */
  reserves?(skill: Skill, target: Target, resources: readonly SkillFile[]): string[];
  /** Spells a lowered skill. The manifest comes first, and the resources are among the result. */
  write(skill: Skill, resources: SkillFile[], context: WriteContext): SkillFile[];
}

/** Frontmatter that replaces a skill's own for one target. `null` takes a key away. */
export type Override = Record<string, unknown>;

/** One skill's settings, by the target's name. `false` opts out. */
export type Settings = Record<string, false | Override>;

/** A skill as read: its IR, and the files that travel with it. */
export interface LoadedSkill {
  readonly skill: Skill;
  readonly resources: SkillFile[];
  readonly source: SkillSource;
  /** Other tools' signatures, which travel only where they hold. */
  readonly signatures?: ForeignSignature[];
  /** The name that it has in its source, where it goes by an alias. The carry file keeps it. */
  readonly ownName?: string;
  /** What the skill refers to outside its folder: each file under its path from there, the other skills, and subagents. */
  readonly needs?: {
    files: SkillFile[];
    /** Those that it still needs where some of the other skills lie beside it. */
    filesWithout(isBeside: (other: Neighbour) => boolean): SkillFile[];
    skills: Neighbour[];
    subagents?: Part[];
  };
  /** Absent if it refers to nothing outside its folder. */
  readonly references?: References;
  readonly locate: Locate;
  /** Its own and its config's, checked and not yet applied. */
  readonly settings?: Settings;
  /** It lies in a folder that several runtimes read, and nothing says for which it was written. */
  readonly sharedFolder?: SharedFolder;
}

export interface ForeignSignature {
  file: SkillFile;
  /** For one from a carry file: the digest of the files that it lay beside. */
  seen?: string;
}

export interface References {
  /** The faults that no target mends. */
  readonly broken: readonly Diagnostic[];
  /** The skill with links and calls that hold in the target, and the files that must come along for that. */
  follow(loaded: LoadedSkill, target: Target, travel: Travel, report: Report): Followed;
}

/** What decides whether another skill lands beside this one. */
export interface Travel {
  /** Each skill may be installed without the others, as from an archive or an index. */
  alone?: boolean;
  /** None of the skills that were opened with it goes too, not even into a bundle. */
  isOnlyOne?: boolean;
  /** Another skill as the target gets it, unless it opts out. Throws a SkillError if the target refuses it. */
  admit?(other: LoadedSkill): LoadedSkill | undefined;
  /** The path that a nested SKILL.md gets in the target. */
  nestedPath?(file: SkillFile): string;
}

export interface Followed {
  loaded: LoadedSkill;
  fates: FieldFate[];
  /** What the carry file needs to undo it. Absent if nothing changed. */
  carried?: object;
}

export interface SharedFolder {
  readonly folder: string;
  readonly readers: readonly Target[];
}

/** In order of precedence: of several in one folder, the first is the manifest. */
export const MANIFESTS: readonly (readonly [name: string, format: FormatId])[] = [
  ["SKILL.md", "skill-md"],
  ["skill.json", "agentium"],
  ["skill.aeon.json", "aeon"],
  ["skill.ir.json", "ir"],
  ["openapi.json", "openapi"],
  ["openapi.yaml", "openapi"],
  ["openapi.yml", "openapi"],
];
