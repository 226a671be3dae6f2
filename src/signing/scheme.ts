// What every signature scheme gives, so that one verifier serves them all.

import type { Diagnostic } from "../model/diagnostics.ts";
import type { SkillFile } from "../model/files.ts";
import type { Outside } from "../model/format.ts";
import type { FormatId } from "../model/target.ts";
import type { Differences } from "./differences.ts";
import type { Entry } from "./entries.ts";
import type { Identity, PublicKey } from "./keys.ts";
import type { Statement, Subject } from "./statement.ts";

export interface VerifyFilesOptions {
  /** The skill's folder, for messages. */
  location?: string;
  /** The file system has no executable bit, as on Windows. */
  ignoreExecutable?: boolean;
  /** How many of the keys must have signed. The default is 1. */
  threshold?: number;
  /** For a lone file, whose name does not tell its format. */
  manifest?: { name: string; format: FormatId };
  /** What lies around the skill. Without it, each file that the signature lists there counts as removed. */
  outside?: Pick<Outside, "lookUp">;
}

export interface Scheme {
  readonly name: "dsse" | "oms" | "aeon" | "graphorin";
  /** Whether a key is of a kind that signs in this scheme. */
  takes(key: PublicKey): boolean;
  /** The file that holds the skill's signature in this scheme, if it may have one. */
  find(entries: readonly Entry[], options: VerifyFilesOptions): Entry | undefined;
  /** For another tool's scheme: what to say in place of reading the file, where no key of its kind was given. */
  unasked?(file: Entry): Diagnostic;
  /** Gives `undefined` if that file holds none after all. Throws nothing but a SkillError, whatever its bytes. */
  read(file: Entry, entries: readonly Entry[], options: VerifyFilesOptions): Signature | undefined;
}

/** A signature as it was read. Nothing in it is trusted until `signers` names one. */
export interface Signature {
  /** Who made it, by its own word. */
  readonly claimed: string[];
  /** The skill's name, where that is signed. */
  readonly name?: string;
  readonly statement?: Statement;
  /** It has no digests, so only a key can tell whether its file was changed. */
  readonly isEmbedded?: true;
  /** Those of the keys that made it, or why none did. */
  signers(keys: readonly PublicKey[]): Identity[] | Diagnostic;
  /** How the files differ from what it covers. */
  compare(): Coverage;
}

export interface Coverage extends Differences {
  /** The files that it vouches for. */
  subjects: Subject[];
  /** What lies now at the paths that it lists outside the skill's folder. */
  needs?: SkillFile[];
  /** The files that it passes over by its own rules. They may hold anything. */
  ignored?: string[];
}
