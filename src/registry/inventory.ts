// What is installed: each skill, the runtimes that see it, and what holds for it in each.

import { homedir } from "node:os";
import { dirname } from "node:path";
import { toolkitWith } from "../compiler/load.ts";
import { partsFor } from "../compiler/read.ts";
import { resolveSkillField } from "../formats/skill-md/dialects/graphorin-fields.ts";
import { readPolicy } from "../formats/skill-md/policy-file.ts";
import { toPosix } from "../io/disk/paths.ts";
import { type Report, unlessFaulty } from "../model/diagnostics.ts";
import type { Fields } from "../model/fields.ts";
import { compareText } from "../model/files.ts";
import type { SkillSource } from "../model/format.ts";
import { own } from "../model/json.ts";
import { memoized } from "../model/memo.ts";
import type { Target } from "../model/target.ts";
import { FLAG, missingLine } from "../project/plan/flag.ts";
import { type HidingRules, isHidden, rulesOfFiles } from "../project/plan/hiding-rules.ts";
import { atHome, pathAt } from "../project/plan/home.ts";
import { byName } from "./catalog.ts";
import { entriesOf, findInRoot, originIn } from "./discover.ts";
import { whyDropped } from "./loading.ts";
import { RegisteredSkill } from "./registered.ts";
import { type ResolvedRoot, resolveRoot, runtimeRoots } from "./roots.ts";
import { winnersOf } from "./shadowing.ts";

export interface Sighting {
  entry: RegisteredSkill;
  /** The runtimes that load it. */
  runtimes: Target[];
  /** The runtimes that read its folder and pass over it, each with the reason. */
  droppedBy: Map<Target, string>;
  /** The skills that it hides, from at least one runtime. */
  hides: Set<RegisteredSkill>;
  /** Each skill that hides it, and from which runtimes. */
  hiddenBy: Map<RegisteredSkill, Target[]>;
}

export interface InventoryOptions {
  from?: Target;
  nested?: boolean;
  duplicates?: "shadow" | "error";
}

/** The skills in `roots` or, without any, in the folders that `runtimes` read. Each folder is searched once. */
export async function takeInventory(
  roots: readonly string[],
  runtimes: readonly Target[],
  options: InventoryOptions,
  report: Report,
): Promise<Sighting[]> {
  const fails = options.duplicates === "error";
  const searched = new Map<string, RegisteredSkill[]>();
  const sightings = new Map<RegisteredSkill, Sighting>();
  const sightingOf = (entry: RegisteredSkill): Sighting => {
    const sighting = sightings.get(entry) ?? {
      entry,
      runtimes: [],
      droppedBy: new Map(),
      hides: new Set(),
      hiddenBy: new Map(),
    };
    sightings.set(entry, sighting);
    return sighting;
  };

  const judges = new Map<RegisteredSkill, ReturnType<typeof whyDropped>>();
  // A skill is judged as soon as it is read, while its folder is listed and its header parsed.
  const judge = (entry: RegisteredSkill, source: SkillSource): void => {
    if (roots.length === 0 || liesHidden(toPosix(entry.info.dir))) judges.set(entry, whyDropped(source));
  };
  const isLoaded = (entry: RegisteredSkill, runtime: Target, root?: string): boolean => {
    // A folder that a variable has moved is not known by its name.
    const isTooDeep = runtime.folders?.flat && root !== undefined && dirname(entry.info.dir) !== root;
    const why = judges.get(entry)?.(runtime) ?? (isTooDeep ? "that lies more than one folder deep" : undefined);
    if (why) sightingOf(entry).droppedBy.set(runtime, why);
    return !why;
  };

  for (const runtime of roots.length > 0 ? [undefined] : runtimes) {
    const given = runtime ? runtimeRoots(runtime).map(({ path, scope }) => ({ path, scope })) : roots;
    const seen = given.map((root) => resolveRoot(root, {}));
    for (const root of seen)
      if (!searched.has(root.path)) searched.set(root.path, await entriesIn(root, options, judge, report));
    const entries = seen.map(({ path }) =>
      (searched.get(path) ?? []).filter((entry) => !runtime || isLoaded(entry, runtime, path)),
    );
    // A runtime that reads two others' folders meets every shared skill twice, which is no cause for a warning.
    const winners = winnersOf(entries, { withinRoot: fails, acrossRoots: fails }, runtime ? () => {} : report);
    for (const { entry, hidden } of winners.values()) {
      const readers = runtime
        ? [runtime]
        : readersOf(toPosix(entry.info.dir), runtimes).filter((each) => isLoaded(entry, each));
      sightingOf(entry).runtimes.push(...readers);
      for (const loser of hidden) {
        const { hiddenBy } = sightingOf(loser);
        sightingOf(entry).hides.add(loser);
        hiddenBy.set(entry, [...(hiddenBy.get(entry) ?? []), ...readers]);
      }
    }
  }
  return [...sightings.values()].sort(
    (a, b) => byName(a.entry.info, b.entry.info) || compareText(a.entry.file, b.entry.file),
  );
}

/** Loads only the readers that the skills need. No runtime reads a carry file, so none is trusted. */
async function entriesIn(
  root: ResolvedRoot,
  options: InventoryOptions,
  onRead: (entry: RegisteredSkill, source: SkillSource) => void,
  report: Report,
): Promise<RegisteredSkill[]> {
  const found = findInRoot(root, options, report);
  const sources = found.some(({ format, config }) => format === "openapi" && config)
    ? (await import("../io/configured-apis.ts")).withConfiguredApis(found, {}, report)
    : found;
  const hasFile = sources.some(({ folderName }) => folderName === undefined);
  const toolkit = await toolkitWith(...new Set(sources.flatMap(partsFor)), hasFile && "commands");
  const reading = { ...options, toolkit, trustLevel: "untrusted", asWritten: true } as const;
  function read(source: SkillSource): RegisteredSkill {
    let head = source;
    const entry = new RegisteredSkill(source, originIn(root, source), { ...reading, onHead: (read) => (head = read) });
    onRead(entry, head);
    return entry;
  }
  const entries = entriesOf(sources, read, report);
  for (const { diagnostics } of entries) diagnostics.forEach(report);
  return entries;
}

/** Only a hidden folder tells its runtime: any project may have one called `skills`. */
const liesHidden = (dir: string): boolean => dir.includes("/.");

function readersOf(dir: string, runtimes: readonly Target[]): Target[] {
  const holds = (folder: string): boolean => folder.startsWith(".") && dir.includes(`/${folder}/`);
  return liesHidden(dir)
    ? runtimes.filter(({ folders }) => folders?.project.some(holds) || folders?.user.some(holds))
    : [];
}

/**
 * A runtime that loads the skill goes by its files, and by its own means of hiding one.
 * For a skill that none loads, the answer is what its settings would make of it in `targets`.
 */
export function restrictionsOf({ entry, runtimes }: Sighting, targets: readonly Target[]) {
  const { info, settings = {} } = entry;
  if (runtimes.length > 0 || (info.modelInvocable && !entry.settings)) {
    const hiding = info.modelInvocable ? [] : runtimes.filter((runtime) => keepsFromModel(runtime, entry));
    return { manualOnlyFor: hiding.map(({ name }) => name), optedOutOf: [], among: runtimes.length };
  }
  const names = [...new Set([...targets.map(({ name }) => name), ...Object.keys(settings)])];
  const optedOutOf = names.filter((name) => own(settings, name) === false);
  const manualOnlyFor = names.filter((name) => {
    const setting = own(settings, name) ?? {};
    return setting && { [FLAG]: !info.modelInvocable, ...setting }[FLAG];
  });
  return { manualOnlyFor, optedOutOf, among: names.length - optedOutOf.length };
}

/** The user's rules, and over them the project's. A broken settings file hides nothing. */
const rulesHere = memoized((runtime: Target): HidingRules => {
  const { name, hidingRule } = atHome(runtime);
  if (!hidingRule) return {};
  const files = [...hidingRule.user.map((file) => pathAt(homedir(), file)), ...hidingRule.project];
  return unlessFaulty(() => ({ [name]: rulesOfFiles(files, hidingRule) })) ?? {};
});

function keepsFromModel(runtime: Target, entry: RegisteredSkill): boolean {
  const { name, description, frontmatter } = entry.info;
  switch (runtime.manualOnly) {
    case "field":
      return !missingLine(runtime, { ...frontmatter, [FLAG]: resolveSkillField(frontmatter, FLAG).value });
    case "policy-file": {
      const fields: Fields = new Map();
      readPolicy(entry.open(), fields, () => {});
      return fields.get("modelInvocable") === false;
    }
    case "omit-description":
      return description === "" || isHidden(rulesHere(runtime), runtime, name);
    default:
      return runtime.manualOnly === "confirmation";
  }
}
