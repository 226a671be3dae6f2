import type { Diagnostic } from "../model/diagnostics.ts";
import type { LoadedSkill, Pin } from "../model/format.ts";
import type { JsonObject } from "../model/json.ts";
import type { FormatId } from "../model/target.ts";
import type { SkillArguments } from "./activation.ts";
import type { TrustPolicy } from "./trust.ts";

/** Where a skill was found. The paths are absolute, and empty for a skill that exists only in memory. */
export interface SkillOrigin {
  /** `workspace` or `user` for the presets; any label otherwise. */
  scope: string;
  /** The root's label, or the source that the skill was fetched from. */
  source: string;
  root: string;
  dir: string;
  /** For a fetched skill: the commit, or the version and digest, that it came from. */
  pin?: Pin;
}

/** The first tier: what discovery knows. */
export interface SkillInfo extends SkillOrigin {
  /** `namespace/name@version`, by default in `local` and at `0.1.0`. */
  id: string;
  name: string;
  /** Empty if the skill has none. */
  description: string;
  namespace: string;
  version?: string;
  format: FormatId;
  /** The whole frontmatter as written. In the other formats, the fields that a frontmatter would hold. */
  frontmatter: JsonObject;
  /** For a SKILL.md, Clarvis's name for `frontmatter`. For a skill.json, its `metadata`. */
  metadata: JsonObject;
  /** These four have each restriction that the skill has for any target. A plugin's guard empties `allowedTools`. */
  allowedTools?: string[];
  deniedTools?: string[];
  userInvocable: boolean;
  modelInvocable: boolean;
  trustPolicy: TrustPolicy;
  /** The manifest. */
  path: string;
  /** The skills of the same name that this one hides. */
  shadowed?: SkillOrigin[];
}

export type ResourceKind = "scripts" | "references" | "assets" | "examples" | "other";

/** The third tier: a file that is read when it is asked for. */
export interface SkillResource {
  kind: ResourceKind;
  /** From the skill's folder, with `/`. */
  rel: string;
  /** Absolute. Absent for a file that is inline, generated or included, or whose links were rewritten. */
  path?: string;
  readonly size: number;
  read(): Uint8Array;
  readText(): string;
}

/** A skill with its second and third tiers, each read on first use and then kept. */
export interface SkillContent extends SkillInfo {
  /** The instructions, trimmed. Steps, inputs and operations of other formats are told in it as prose. */
  readonly body: string;
  /**
   * In path order: no secret, no litter, nothing that git ignores, and no link that dangles, loops or leaves the folder.
   * A file that the skill refers to outside its folder is under `included/`, and the body names it there.
   */
  readonly resources: SkillResource[];
  /** The IR and the files, as the compiler takes them: its settings for targets are not yet applied. */
  readonly loaded: LoadedSkill;
  /** Warnings so far. Listing the resources may add to them. */
  readonly diagnostics: Diagnostic[];
  /** The instructions with the arguments filled in. Where they have no placeholder, the arguments follow them. */
  render(args?: SkillArguments): string;
}

export interface RegisteredToolDeclaration {
  name: string;
  description?: string;
  module?: string;
  tags?: string[];
  skillName: string;
  trustLevel: TrustPolicy["level"];
}
