// What the server tells the page. Both sides are checked against these types, so this file imports nothing.

export interface SkillRow {
  name: string;
  description: string;
  /** The format that it is written in, as a person would call it. */
  format: string;
  manualOnly: boolean;
  /** Only where the server has keys. */
  state?: SignatureState["state"];
}

/** A skill that is found and not served. */
export interface BrokenSkill {
  name: string;
  messages: Message[];
}

export interface Runtime {
  name: string;
  title: string;
  aliases: string[];
  /** A heading in the list to choose from. */
  kind: string;
}

export interface Overview {
  url: string;
  hasToken: boolean;
  skills: SkillRow[];
  broken: BrokenSkill[];
  /** The log's errors that are about no single skill. */
  errors: number;
  runtimes: Runtime[];
}

/** A diagnostic, without a path of the server's machine. */
export interface Message {
  severity: "error" | "warning" | "info";
  code: string;
  message: string;
  file?: string;
  line?: number;
  excerpt?: string;
  expected?: string;
  actual?: string;
  hint?: string;
}

export interface FileRow {
  path: string;
  size: number;
}

export type FileView = FileRow & ({ kind: "text" | "image"; content: string } | { kind: "binary" | "large" });

export interface SignatureState {
  state: "unsigned" | "unchecked" | "verified" | "failed";
  detail: string;
}

export interface SkillDetail extends SkillRow {
  title?: string;
  version?: string;
  license?: string;
  /** The name of the plugin that it lies in. */
  plugin?: string;
  /** Markdown. */
  instructions: string;
  /** The manifest is the first. */
  files: FileRow[];
  signature: SignatureState;
}

/** `refused` is the field for which the skill is not written, and `unwritten` each other field then. */
export type Mark = "native" | "rewritten" | "prose" | "carried" | "lost" | "refused" | "unwritten" | "left-out";

export interface Matrix {
  /** A column may stand for many fields that fare alike, and `field` is then the first. */
  columns: { field: string; label: string }[];
  /** The runtimes in which each field has the same fate. */
  groups: { targets: string[]; marks: Mark[] }[];
}

/** Lines that follow each other, and what a target has in their place. */
export interface Rewrite {
  file: string;
  /** In the source. */
  line: number;
  before: string[];
  after: string[];
}

/** What `convert` makes and says of a skill for one target. */
export interface Outcome {
  /** The manifest is the first. Empty if the target refuses the skill. */
  files: FileRow[];
  /** The fields that do not stay as they are. Those of one kind that fare alike share a row. */
  changes: { fields: string[]; label: string; mark: Mark; note?: string }[];
  messages: Message[];
  rewrites: Rewrite[];
}

/** Something that a skill or a plugin may do. */
export interface Fact {
  value: string;
  file?: string;
  line?: number;
}

export interface FactGroup {
  title: string;
  facts: Fact[];
}

export interface PluginDetail {
  name: string;
  version?: string;
  description?: string;
  clients: string[];
  members: { name: string; isCommand: boolean }[];
  /** Each has a fate for each of the clients. */
  parts: { kind: string; path: string; fates: { mark: Mark; note?: string }[] }[];
  review: FactGroup[];
  messages: Message[];
}
