// A source opens to packages. Each has skills, which are `SkillSource`s, and the parts below.
import type { Place, Report } from "./diagnostics.ts";
import type { SkillFile } from "./files.ts";
import type { Fate, FieldFate, Origin, SkillSource } from "./format.ts";

/** What a run takes from its sources. `skills` has the commands and each plugin's members too. */
export interface Opened<T extends SkillSource = SkillSource> {
  skills: T[];
  packages: Package[];
}

/** A plugin, or the parts that lie loose in one source. */
export interface Package {
  /** Its top folder, as the user would type it. */
  readonly location: string;
  /** That folder's real path, for a package on disk. */
  readonly realPath?: string;
  /** Absent for loose parts. */
  readonly plugin?: Plugin;
  /** A plugin's skills and commands, under the names that they have inside it. Two plugins may link to one. */
  readonly members: readonly SkillSource[];
  /** All but its skills and commands, in path order. */
  readonly parts: readonly Part[];
  readonly origin?: Origin;
  /** It was fetched from elsewhere, so its carry files restore no permission. */
  readonly untrusted?: true;
  /** Why its parts may not be shipped, as where no trusted key vouches for them. */
  readonly refusal?: Error;
  /** The command that wrote it, if it is panskill's own output. */
  readonly writtenBy?: SkillSource["writtenBy"];
  /** For one that has only its guards: all of it, as it lies now. Throws a SkillError if that cannot be read. */
  whole?(): Package;
  /** Its files, from its top: no secret, no litter, nothing ignored, and no skill or part that the run leaves out. */
  files(report: Report): SkillFile[];
  /** One of them by its confined path. */
  file(path: string): SkillFile | undefined;
}

export interface Plugin {
  readonly name: string;
  /** The client that it was written for. */
  readonly dialect: string;
  /** From its top. Absent where only a marketplace describes it. */
  readonly manifestPath?: string;
  /** The manifest's keys, over those of its marketplace's entry. */
  readonly manifest: Readonly<Record<string, unknown>>;
  /** The marketplace that lists it: its own keys without `plugins`, and this plugin's entry. */
  readonly listing?: { marketplace: Readonly<Record<string, unknown>>; entry: Readonly<Record<string, unknown>> };
}

/** A `rule` is always on. An `lsp` is a language server. */
export type PartKind = "agent" | "hook" | "mcp" | "lsp" | "rule" | "output-style" | "other";

export interface Part {
  readonly kind: PartKind;
  /** Its file, from the package's top. */
  readonly path: string;
  /** The key that holds it in a manifest or a client's settings. Of a marketplace, `source` has only the plugin's entry. */
  readonly key?: string;
  /** Finds a key in that manifest or entry. */
  place?(...keys: PropertyKey[]): Place;
  /** The client that it was written for. */
  readonly dialect: string;
  /** Its file as a lone source, with what lies around it. */
  readonly source: SkillSource;
}

/** A `left-out` part has no place in the target. A `refused` one would lose a restriction there. */
export interface PartFate {
  kind: PartKind;
  /** The path of the file that it was read from. */
  source: string;
  target: string;
  /** In a plugin: the client that it has this fate in. */
  client?: string;
  fate: Extract<Fate, "native" | "rewritten" | "carried"> | "left-out" | "refused";
  note?: string;
}

export interface CompiledSubagent {
  /** Its name in the target. */
  name: string;
  /** From the target's folder of subagents: its own file first, then its carry file and what comes along. */
  files: SkillFile[];
  fates: FieldFate[];
}
