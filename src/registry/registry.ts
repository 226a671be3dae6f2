import type { FindOptions } from "../compiler/find/find.ts";
import { withConfiguredApis } from "../io/configured-apis.ts";
import { loadPublicKeys } from "../io/keys/load.ts";
import { vouchFor } from "../io/verify-source.ts";
import { type Diagnostic, type Report, UsageError } from "../model/diagnostics.ts";
import { compareText } from "../model/files.ts";
import type { SkillSource } from "../model/format.ts";
import { apiChoiceOf } from "../model/options.ts";
import { kebabCase } from "../model/text/names.ts";
import { parseSlashCommand } from "./activation.ts";
import { byName, type CatalogOptions, renderSkillCatalog } from "./catalog.ts";
import { errorOf, failTyped, throwErrors, typed } from "./errors.ts";
import { keysOf, unknownOptions } from "./options.ts";
import { entryOf, originOf, type RegisteredSkill } from "./registered.ts";
import { RootSearch } from "./root-search.ts";
import { type Places, resolveRoot, type SkillRoot } from "./roots.ts";
import { ranked } from "./search.ts";
import { duplicateOf, keyOf, type Winner, winnersOf } from "./shadowing.ts";
import { entryOptionsOf, type InlineSkill, inlineEntry, type ReadingOptions } from "./sources.ts";
import type { SkillTool, ToolOptions } from "./tools/types.ts";
import type { RegisteredToolDeclaration, SkillContent, SkillInfo, SkillResource } from "./types.ts";

export interface RegistryOptions extends Places, FindOptions, ReadingOptions {
  /**
   * Weakest first. Each is a tree, one skill's folder or one document. The search goes down until it meets a manifest,
   * into hidden folders too, but not into `.git` or `node_modules`. It passes over a root that does not exist, also
   * under `strict`, and a project's build where the root holds its source too.
   */
  roots?: readonly (string | SkillRoot)[];
  /**
   * What two different skills of one `namespace/name` do. Under `shadow`, the default, the later root wins, and within
   * a root the first folder, with a warning. Identical copies count once.
   */
  duplicates?: "shadow" | "error";
  /** A broken skill, or one name twice in one root, throws. */
  strict?: boolean;
  /** False leaves out linked skill folders and linked resources. */
  followSymlinks?: boolean;
}

export interface Activation {
  skill: SkillContent;
  activationKind: "slash-command" | "auto";
  args?: string;
}

/** A skill is named by its `name`, by `namespace/name` or by its id. */
export interface SkillRegistry {
  /** What the last search reported, and the warnings from listing resources since. */
  readonly diagnostics: Diagnostic[];
  /**
   * Searches the roots again. An unchanged skill is not read, and `loadSkill` gives the same object for it. A change to
   * a `.gitignore`, a config, a plugin's hooks or git's index above them counts for all skills of the root.
   */
  refresh(): void;
  /** Sorted by name, or in the order in which they were found. */
  listSkills(options?: { order?: "name" | "discovery" }): SkillInfo[];
  /**
   * The skills whose name or description has any word of a request, the best match first. A rare word counts more, and
   * so does one in a name. Case, accents, English endings and filler words do not count. It knows no synonyms.
   */
  search(query: string): SkillInfo[];
  has(name: string): boolean;
  /** The skill, of which nothing more has been read yet. */
  getSkill(name: string): SkillContent | undefined;
  /** The skill, with its body read. */
  loadSkill(name: string): SkillContent | undefined;
  /**
   * Throws `invalid_input` if `rel` is empty, absolute or over 4,096 characters, `path_escape` if it leads outside,
   * `not_found` if it is no resource, and `not_a_file` for a folder or a file that exists only in memory.
   */
  resourcePath(name: string, rel: string): string;
  /** Confined as `resourcePath` is. It also reaches files that exist only in memory. */
  readResource(name: string, rel: string): SkillResource;
  /** Adds a skill, which `refresh` keeps. Throws a SkillNameCollisionError if its name is taken. */
  register(skill: SkillContent | InlineSkill): SkillContent;
  /** As `register`, but it takes the place of any skill of that name. */
  replace(skill: SkillContent | InlineSkill): SkillContent;
  /** Removes a skill. One from a root comes back with the next `refresh`. */
  unregister(name: string): boolean;
  /** The skills that the model may choose by itself. */
  getAutoActivationMetadata(): SkillInfo[];
  renderSkillCatalog(options?: CatalogOptions): string;
  /**
   * `/skill:<name> args` is the user's call, and any other text the model's. Null if it names no skill for that caller.
   * A skill called `PDF tools` or `team:deploy` starts as `pdf-tools` or `team-deploy`. A malformed `/skill:` throws.
   */
  resolveTrigger(text: string): Activation | null;
  /** Each declared tool and operation, with its skill and that skill's trust. */
  toolDeclarations(): RegisteredToolDeclaration[];
  /** `listSkills`, `getSkill`, `getResource` and each operation that can run: the tools that MCP offers. */
  tools(options?: ToolOptions): Promise<SkillTool[]>;
}

const REGISTRY_OPTIONS = keysOf<RegistryOptions>({
  ...{ roots: 0, duplicates: 0, strict: 0, nested: 0, followSymlinks: 0, workspace: 0, cwd: 0, home: 0 },
  ...{ from: 0, verifyKey: 0, conflictPolicy: 0, runtimeVersion: 0, onDiagnostic: 0 },
  ...{ name: 0, description: 0, tag: 0, operation: 0, refRoot: 0 },
});
const ROOT_OPTIONS = keysOf<SkillRoot>({ path: 0, scope: 0, source: 0, from: 0, trustLevel: 0 });
const TOOL_OPTIONS = keysOf<ToolOptions>({
  ...{ callApis: 0, allowOrigins: 0, apiUrls: 0, callTimeout: 0, maxReplyBytes: 0, env: 0 },
  ...{ handlers: 0, runModules: 0, allowUnenforced: 0 },
});

export function createSkillRegistry(options: RegistryOptions = {}): SkillRegistry {
  const { roots = [], duplicates = "shadow", strict = false, nested, followSymlinks } = options;
  if (!Array.isArray(roots)) throw new UsageError("`roots` is a list of paths.");
  if (!["shadow", "error"].includes(duplicates)) throw new UsageError('`duplicates` is "shadow" or "error".');

  let diagnostics: Diagnostic[] = [];
  const report: Report = (found) => {
    diagnostics.push(found);
    options.onDiagnostic?.(found);
  };
  const isHeard = options.onDiagnostic !== undefined;
  const slips = unknownOptions(options, REGISTRY_OPTIONS, "createSkillRegistry", isHeard);
  const keys = typed("", () => loadPublicKeys(options.verifyKey ?? []));
  const verify = (skill: SkillSource) => vouchFor({ ...skill, origin: { source: skill.location } }, { keys }, report);
  const configure = (found: SkillSource[], note: Report) => withConfiguredApis(found, apiChoiceOf(options) ?? {}, note);
  const searching = { nested, followSymlinks, configure, ...(keys.length > 0 && { verify, signatureRequired: true }) };
  const searches = roots.map((given: string | SkillRoot) => {
    const root = resolveRoot(given, options);
    if (typeof given !== "string") slips.push(...unknownOptions(given, ROOT_OPTIONS, "a root", isHeard));
    const reading = { ...options, from: root.from ?? options.from, onDiagnostic: report };
    return new RootSearch(root, { ...entryOptionsOf(reading, root.trustLevel), ...searching });
  });
  const registered = new Map<string, RegisteredSkill>();
  let winners = new Map<string, Winner<RegisteredSkill>>();
  let byOtherNames: typeof winners | undefined;

  function refresh(): void {
    const found = [...slips];
    const note: Report = (each) => found.push(each);
    const entries = searches.map((root) => root.search(note));
    if (strict) throwErrors(found);
    const acrossRoots = duplicates === "error";
    winners = winnersOf(entries, { acrossRoots, withinRoot: acrossRoots || strict }, note);
    for (const entry of registered.values()) put(entry);
    byOtherNames = undefined;
    diagnostics = [];
    found.forEach(report);
  }

  function put(entry: RegisteredSkill): SkillContent {
    const key = keyOf(entry);
    const rival = winners.get(key);
    const hidden = rival
      ? [...rival.hidden, rival.entry].filter((each) => each !== entry && each !== registered.get(key))
      : [];
    registered.set(key, entry);
    winners.set(key, { entry, hidden });
    byOtherNames = undefined;
    return entry.content;
  }

  /** A bare name means the skill without a namespace or, failing that, the first that was found. */
  function winnerOf(name: string): Winner<RegisteredSkill> | undefined {
    byOtherNames ??= new Map(
      [...winners.values()]
        .reverse()
        .flatMap((winner) => [winner.entry.info.name, winner.entry.info.id].map((each) => [each, winner])),
    );
    return winners.get(`local/${name}`) ?? winners.get(name) ?? byOtherNames.get(name);
  }

  const find = (name: string): RegisteredSkill | undefined => winnerOf(name)?.entry;

  function getSkill(name: string): SkillContent | undefined {
    const winner = winnerOf(name);
    if (!winner) return undefined;
    const { content } = winner.entry;
    if (winner.hidden.length > 0) content.shadowed = winner.hidden.map(originOf);
    else delete content.shadowed;
    return content;
  }

  const named = (name: string): RegisteredSkill =>
    find(name) ?? failTyped("not_found", `There is no skill called "${name}".`);
  const given = (skill: SkillContent | InlineSkill): RegisteredSkill =>
    entryOf(skill) ?? inlineEntry(skill as InlineSkill);

  function listSkills({ order = "name" } = {}): SkillInfo[] {
    const infos = Array.from(winners.values(), ({ entry, hidden }) =>
      hidden.length > 0 ? { ...entry.info, shadowed: hidden.map(originOf) } : entry.info,
    );
    return order === "name" ? infos.sort((a, b) => byName(a, b) || compareText(a.id, b.id)) : infos;
  }

  function loadSkill(name: string): SkillContent | undefined {
    const skill = getSkill(name);
    return skill?.body === undefined ? undefined : skill;
  }

  function resolveTrigger(text: string): Activation | null {
    if (typeof text === "string" && !text.trimStart().startsWith("/skill:")) {
      const skill = getSkill(text.trim());
      return skill?.modelInvocable ? { skill, activationKind: "auto" } : null;
    }
    const { name, args } = parseSlashCommand(text);
    // A name such as "PDF tools" cannot stand in a command, so "pdf-tools" stands for it.
    const spelledAlike = () =>
      listSkills({ order: "discovery" }).find((each) => kebabCase(each.name) === kebabCase(name));
    const skill = getSkill(name) ?? getSkill(spelledAlike()?.id ?? name);
    return skill?.userInvocable ? { skill, activationKind: "slash-command", args } : null;
  }

  refresh();
  return {
    get diagnostics() {
      return diagnostics;
    },
    refresh,
    listSkills,
    loadSkill,
    resolveTrigger,
    search: (query) => ranked(listSkills(), query, (info) => info),
    has: (name) => find(name) !== undefined,
    getSkill,
    resourcePath: (name, rel) =>
      named(name).resource(rel).path ??
      failTyped("not_a_file", `"${rel}" of ${name} exists only in memory.`, { hint: "Use readResource." }),
    readResource: (name, rel) => named(name).resource(rel),
    register(skill) {
      const entry = given(skill);
      const rival = winners.get(keyOf(entry));
      if (rival) throw errorOf(duplicateOf(rival.entry, entry));
      return put(entry);
    },
    replace: (skill) => put(given(skill)),
    unregister(name) {
      const entry = find(name);
      if (!entry) return false;
      registered.delete(keyOf(entry));
      byOtherNames = undefined;
      return winners.delete(keyOf(entry));
    },
    getAutoActivationMetadata: () => listSkills({ order: "discovery" }).filter(({ modelInvocable }) => modelInvocable),
    renderSkillCatalog: (style) => renderSkillCatalog(listSkills(), style),
    toolDeclarations: () => [...winners.values()].flatMap(({ entry }) => entry.tools),
    async tools(given = {}) {
      unknownOptions(given, TOOL_OPTIONS, "tools()", isHeard).forEach(report);
      const all = () => Array.from(winners.values(), ({ entry }) => entry);
      return (await import("./tools/of-registry.ts")).toolsOfRegistry({ all, find, report }, given);
    },
  };
}
