// The options that commands share. Their flags, their types, the config's keys and a signature's record of a build
// all come from this table. It is plain data, so that reading the command line needs no zod.

import { defined } from "./json.ts";
import { confine } from "./paths.ts";

export interface OptionSpec {
  readonly help: string;
  /** What the flag takes, as the help names it. Absent for a switch. */
  readonly takes?: string;
  readonly kind?: "seconds" | "repeatable" | "globs" | "on-by-default";
  readonly choices?: readonly string[];
  /** It changes what is written. So the config can set it, and a signature records it. */
  readonly shapesOutput?: true;
  /** The config sets it for one skill, under `apis`, and not for all. */
  readonly perApi?: true;
}

const OF_AN_API = { shapesOutput: true, perApi: true } as const;

export const OPTION_GROUPS = {
  choosing: {
    plugin: {
      takes: "glob",
      kind: "globs",
      help: "only these plugins; a full name also finds an unlisted or remote one",
    },
    skill: { takes: "glob", kind: "globs", help: "only these skills; a full name also finds one that is not offered" },
    exclude: { takes: "glob", kind: "globs", help: "leave out the skills, plugins and parts of this name or path" },
    all: { help: "also take what the source does not offer, such as unlisted and internal skills" },
  },
  reading: {
    from: {
      takes: "runtime",
      help: "the runtime that the skills were written for, where that cannot be told",
      shapesOutput: true,
    },
    nested: { help: "also take the skills inside other skills", shapesOutput: true },
    // No file may set this, since a config or a signature can be a stranger's.
    runModules: { help: "import a skill.json module to read its tools; this runs its code" },
    moduleTimeout: { takes: "seconds", kind: "seconds", help: "how long a module may take (default: 10)" },
    conflictPolicy: {
      takes: "policy",
      choices: ["warn", "error", "silent"],
      help: "when Graphorin's tiers state a field twice (default: warn)",
    },
    runtimeVersion: { takes: "version", help: "the Graphorin version to hold against a skill's range" },
  },
  api: {
    name: { takes: "name", help: "the name of the skill that is made from an API", ...OF_AN_API },
    description: { takes: "text", help: "when to use that skill", ...OF_AN_API },
    tag: { takes: "glob", kind: "globs", help: "only the operations with these tags", ...OF_AN_API },
    operation: {
      takes: "glob",
      kind: "globs",
      help: "only the operations with these names or paths, such as 'list*' or 'GET /pets/*'",
      ...OF_AN_API,
    },
    refRoot: {
      takes: "folder",
      help: "the folder that a named API document's $refs stay in (default: its own)",
      ...OF_AN_API,
    },
  },
  fetching: {
    verifyKey: {
      takes: "key",
      kind: "repeatable",
      help: "a public key or root certificate that you trust: a file, a folder or env:NAME (repeatable); refuse a source that none of them signed",
    },
    allowUnsigned: { help: "accept a source that no trusted key has signed" },
    registry: { takes: "url", help: "the npm registry (default: the one that npm uses)" },
    cacheDir: { takes: "folder", help: "where fetched sources are kept (default: ~/.cache/panskill)" },
  },
  writing: {
    serverUrl: { takes: "url", help: "where the operations are served, by panskill or by an API", shapesOutput: true },
    bearer: { help: "declare that this server wants a bearer token", shapesOutput: true },
    allowUnenforced: {
      help: "write a restriction that a target cannot enforce as prose, and do not refuse the skill",
      shapesOutput: true,
    },
    carry: { kind: "on-by-default", help: "panskill.json, which keeps what the target cannot use", shapesOutput: true },
  },
  bundling: {
    merge: { help: "write all skills as one OpenAPI document or GPT action", shapesOutput: true },
    bundleName: {
      takes: "name",
      help: "the name of a plugin or merged document (default: skills)",
      shapesOutput: true,
    },
    bundleVersion: { takes: "version", help: "the version of that bundle", shapesOutput: true },
    bundleAuthor: { takes: "name", help: "who publishes the plugin (default: its name)", shapesOutput: true },
  },
} as const satisfies Record<string, Record<string, OptionSpec>>;

const { choosing, reading, api, fetching, writing, bundling } = OPTION_GROUPS;
export const OPTIONS = { ...choosing, ...reading, ...api, ...fetching, ...writing, ...bundling };

type Specs = typeof OPTIONS;
export type OptionGroup = keyof typeof OPTION_GROUPS;
export type OptionName = keyof Specs;

type Value<Spec> = Spec extends { choices: readonly (infer Choice)[] }
  ? Choice
  : Spec extends { kind: "seconds" }
    ? number
    : Spec extends { kind: "globs" }
      ? Globs
      : Spec extends { takes: string }
        ? string
        : boolean;

/** One or several, and each may hold more, apart by commas. */
export type Globs = string | readonly string[];

/** A comma in braces belongs to its glob. */
export const globsOf = (globs: Globs = []): string[] =>
  [globs].flat().flatMap((text) => text.split(/,(?![^{]*\})/).flatMap((each) => each.trim() || []));

/** The named options, and those of the named groups, as a program passes them. */
export type Options<Names extends OptionName | OptionGroup> = {
  [Name in Names extends OptionGroup ? keyof (typeof OPTION_GROUPS)[Names] : Names]?: Value<Specs[Name & OptionName]>;
};

type ShapingName = { [Name in OptionName]: Specs[Name] extends { shapesOutput: true } ? Name : never }[OptionName];
export type ShapingOptions = Options<ShapingName>;

export const SHAPING = Object.entries<OptionSpec>(OPTIONS).filter(([, spec]) => spec.shapesOutput) as [
  ShapingName,
  OptionSpec,
][];

/** Those of the options that shape the output and are set. A folder outside the working one is this machine's alone. */
export function shapingOf(options: { [Name in ShapingName]?: unknown }): ShapingOptions {
  const refRoot = typeof options.refRoot === "string" ? confine(options.refRoot) : undefined;
  const portable = { ...options, refRoot: refRoot === "" ? "." : refRoot };
  return defined(Object.fromEntries(SHAPING.map(([name]) => [name, portable[name]])));
}

/** What a user chooses to make of an API. Only the config has a `serverUrl` for one skill. */
export type ApiChoice = Options<"name" | "description" | "tag" | "operation" | "serverUrl">;

/** The choice that a run's options make, if any. */
export function apiChoiceOf({ name, description, tag, operation }: ApiChoice): ApiChoice | undefined {
  return (name ?? description ?? tag ?? operation) === undefined
    ? undefined
    : defined({ name, description, tag, operation });
}
