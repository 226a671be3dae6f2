// One target for a folder that several runtimes read: all the keys that any acts on, within the limits of each.
import { defined, mapValues, sameJson, unlessEmpty } from "../model/json.ts";
import type { BodySyntax } from "../model/schema.ts";
import type { Target } from "../model/target.ts";
import { syntaxInAll, syntaxInSome } from "./lower/syntax.ts";

/** Gets the values of those readers that state the key. */
type Merge<T> = (stated: T[], readers: readonly Target[]) => T | undefined;

/** Each key must have a rule, so a new one is a type error here until it has. */
type Rules<T> = { [K in keyof Required<T>]: Merge<NonNullable<T[K]>> };

type Section<K extends keyof Target> = NonNullable<Target[K]>;

const first = <T>([value]: T[]): T | undefined => value;
const any: Merge<boolean> = (flags) => flags.includes(true) || undefined;
const every: Merge<boolean> = (flags, readers) => flags.filter(Boolean).length === readers.length || undefined;
const least: Merge<number> = (limits) => (limits.length > 0 ? Math.min(...limits) : undefined);
const union = <Item extends string>(lists: Item[][]): Item[] => [...new Set(lists.flat())];
/** For a fact that the shared file does not depend on. Whoever needs it asks each reader. */
const perReader = (): undefined => undefined;

const byKey =
  <T extends object>(rules: Rules<T>): Merge<T> =>
  (stated, readers) => {
    const valuesOf = (key: string) => stated.map((each) => each[key as keyof T]).filter((value) => value !== undefined);
    const merged = mapValues(rules as Record<string, Merge<unknown>>, (merge, key) => merge(valuesOf(key), readers));
    return unlessEmpty(defined(merged)) as T | undefined;
  };

/** The keys that can overrule an approval. */
const GUARDS = ["disallowed-tools", "hooks"];

const approving = (readers: readonly Target[]): Target[] =>
  readers.filter(({ header }) => header?.keys.includes("allowed-tools"));

const merge = byKey<Target>({
  targetVersion: perReader,
  name: (names) => names.join("+"),
  aliases: perReader,
  title: (titles) => titles.join(", "),
  format: () => "skill-md",
  sources: perReader,
  evidence: perReader,
  isRow: perReader,
  folders: perReader,
  readBy: (lists, readers) =>
    lists.includes("anyone") ? "anyone" : union([readers.map(({ name }) => name), ...(lists as string[][])]),
  markers: perReader,
  userMarkers: perReader,
  isUsual: perReader,
  names: byKey<Section<"names">>({
    alphabet: (alphabets) => (new Set(alphabets).size > 1 ? "ascii-kebab" : alphabets[0]),
    maxLength: least,
    forbiddenWords: union,
    reserved: union,
  }),
  limits: byKey<Section<"limits">>({
    utf16: any,
    utf8: any,
    description: least,
    compatibility: least,
    instructions: least,
    operations: least,
    operationDescription: least,
    parameterDescription: least,
    documentBytes: least,
    skillBytes: least,
  }),
  manualOnly: (means) => (means.includes("policy-file") ? "policy-file" : "field"),
  manualOnlyKeys: (stated) => unlessEmpty(Object.assign({}, ...stated)),
  hidingRule: perReader,
  drops: union,
  catalogue: perReader,
  tools: byKey<Section<"tools">>({
    names(_, readers) {
      const [names, ...others] = approving(readers).map(({ tools }) => tools?.names);
      return others.every((each) => sameJson(each, names)) ? names : undefined;
    },
    only: perReader,
  }),
  call: ([call], readers) => (readers.every((reader) => reader.call === call) ? call : undefined),
  syntax: sharedSyntax,
  instructions: byKey<Section<"instructions">>({
    inAll: (_, readers) => commonSyntax(readers.map(syntaxInAll)),
    inSome: (stated, readers) => (stated.length > 0 ? sharedSyntax(readers.map(syntaxInSome)) : undefined),
    fullForUser: (stated, readers) => (readers.length === 1 ? stated[0] : undefined),
    erasesUnfilled: any,
    folder: (variables, readers) =>
      variables.length === readers.length && new Set(variables).size === 1 ? variables[0] : undefined,
    filesByPath: every,
    tools: (_, readers) =>
      readers
        .map(({ instructions }) => instructions?.tools ?? [])
        .reduce((a, b) => a.filter((tool) => b.includes(tool))),
  }),
  commands: perReader,
  subagents: perReader,
  unapprovedShell: any,
  tagFreeDescription: any,
  nestedSkills: (kinds) => (kinds.includes("refused") ? "refused" : kinds[0]),
  isDefault: perReader,
  archiveWrapper: perReader,
  bundle: perReader,
  clients: perReader,
  header: byKey<Section<"header">>({
    dialect: first,
    keys: (lists, readers) =>
      union(lists).filter((key) => readers.every(({ header }) => !header?.closed || header.keys.includes(key))),
    ignoredBySome: (lists, readers) =>
      union([...lists, ...approving(readers).map(({ header }) => GUARDS.filter((key) => !header?.keys.includes(key)))]),
    closed: any,
    optional: perReader,
    toolList: first,
    looseValues: every,
    textMetadata: any,
    textMetadataKeys: union,
    blockStyle: any,
  }),
  openapi: perReader,
});

/** Restrictions are not settled here, since each reader must enforce them by its own means. */
export function sharedTarget(folder: string, readers: readonly Target[]): Target {
  if (readers.length === 1) return readers[0] as Target;
  const shared = merge([...readers], readers) as Target;
  return { ...shared, title: `${folder} (${shared.title})` };
}

/** What any reader acts on is live, so that inert text stays inert in all. The first reader numbers the arguments. */
function sharedSyntax(syntaxes: readonly BodySyntax[]): BodySyntax | undefined {
  const shared: BodySyntax = Object.assign({}, ...syntaxes.toReversed());
  if (syntaxes.some(({ shell }) => shell === "anywhere")) shared.shell = "anywhere";
  if (!syntaxes.every((syntax) => syntax.escape)) delete shared.escape;
  return unlessEmpty(shared);
}

/** What all readers act on alike, which is all that a body may rely on. */
function commonSyntax(syntaxes: readonly BodySyntax[]): BodySyntax {
  const isCommon = ([key, value]: [string, unknown]): boolean =>
    syntaxes.every((syntax) => syntax[key as keyof BodySyntax] === value);
  const common: BodySyntax = Object.fromEntries(Object.entries(syntaxes[0] ?? {}).filter(isCommon));
  if (syntaxes.every(({ shell }) => shell)) common.shell ??= "after-space";
  return common;
}
