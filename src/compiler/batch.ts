// Many skills through the pipeline, one at a time, so that memory does not grow with their number.
// A plan says where each goes, and a sink takes the result.

import { attempt, fail, type Report, SkillError, UsageError } from "../model/diagnostics.ts";
import { digestOf, type SkillFile } from "../model/files.ts";
import type { LoadedSkill, SkillSource } from "../model/format.ts";
import type { Options } from "../model/options.ts";
import type { CompiledSubagent, Package, PartFate } from "../model/package.ts";
import { collisionKey, joinPath } from "../model/paths.ts";
import type { Skill } from "../model/schema.ts";
import type { Target } from "../model/target.ts";
import { serverUrlOf } from "../model/text/url.ts";
import { apartFromPlugin, type Bundle, type BundledSkill, hasSubagents, looseSkillsFolder } from "./bundle/plugin.ts";
import { compileSkill, type WriteOptions } from "./compile.ts";
import { keyOf } from "./find/packages.ts";
import { nameFor } from "./lower/name.ts";
import { type ReadOptions, readSkill } from "./read.ts";
import { manifestOf, type Reader, readEach, withProgress } from "./read-each.ts";

export type BatchOptions = Options<"writing" | "bundling"> &
  Pick<WriteOptions, "alone" | "isOnlyOne" | "signs"> &
  Pick<ReadOptions, "trusted">;

/** The way of a skill into one folder. */
export interface Route {
  /** The output folder, which holds the record of what was written. */
  directory: string;
  /** The target's own folder in it, where several targets share it. */
  prefix?: string;
  target: Target;
  /** For a folder that runtimes read, which has more to settle than one target. */
  compile?: typeof compileSkill;
}

export interface OutputPlan {
  /** The routes that every skill takes. Only these can be bundles. */
  readonly common: readonly Route[];
  routesOf(loaded: LoadedSkill, report: Report): readonly Route[];
}

/** One target is written to `<name>/`, and several to `<target>/<name>/`. */
export function planFor(targets: readonly Target[], directory = ""): OutputPlan {
  const common = targets.map((target) => ({ directory, prefix: targets.length > 1 ? target.name : "", target }));
  return { common, routesOf: () => common };
}

/** A folder that is written as a whole. */
export interface Destination {
  directory: string;
  folder: string;
}

export const pathOf = ({ directory, folder }: Destination): string =>
  folder ? joinPath(directory, folder) : directory;

export interface Sink extends Pick<WriteOptions, "signs"> {
  /** `loaded` is absent for a merged document. Throwing a SkillError refuses this one skill. */
  putSkill(at: Destination, compiled: BundledSkill, loaded: LoadedSkill | undefined, report: Report): unknown;
  /** All of a bundle that lies in no skill's folder. */
  putFiles(at: Destination, files: SkillFile[], target: Target, report: Report, bundle?: Bundle): unknown;
  /** `within` is a folder of subagents. Absent where the sink takes only skills. */
  putSubagent?(within: Destination, compiled: CompiledSubagent, source: SkillSource, report: Report): unknown;
  /** Takes back what was put, and leaves the folder as it was. */
  withdraw(at: Destination): void;
  /** The skill may no longer be in this folder, so what an earlier run put there must go. */
  revoke?(at: Destination, loaded: LoadedSkill, report: Report): unknown;
}

export function checkOptions(targets: readonly Target[], { serverUrl, merge, bundleName }: BatchOptions): void {
  if (targets.length === 0) throw new UsageError("No target was given.");
  if (new Set(targets.map(({ name }) => name)).size < targets.length)
    throw new UsageError("Two targets have one name.");
  if (merge && !targets.some(({ openapi }) => openapi))
    throw new UsageError("--merge needs an OpenAPI target, such as openapi or gpt-action.");
  if (bundleName !== undefined && !/^(?=.{1,52}$)[a-z0-9]+(-[a-z0-9]+)*$/.test(bundleName)) {
    throw new UsageError(`"${bundleName}" cannot name a bundle.`, "Use lower-case letters, digits and hyphens.");
  }
  if (serverUrl === undefined) return;
  const url = serverUrlOf(serverUrl, "--server-url");
  const strict = url.protocol !== "https:" && targets.find(({ openapi }) => openapi?.httpsOnly);
  if (strict) throw new UsageError(`${strict.title} calls only an https:// server, and --server-url is ${serverUrl}.`);
}

/** A skill in its folder. */
export interface Placed extends Destination {
  /** Its name in the source, and in the target. */
  skill: string;
  name: string;
  target: string;
}

const FORBIDDING = ["unenforced-restriction", "opted-out"];

export class Batch {
  readonly #plan: OutputPlan;
  readonly #options: BatchOptions;
  readonly #sink: Sink;
  /** By the key under which folders collide. */
  readonly #placed = new Map<string, Placed & { file?: string; digest?: string }>();
  readonly #merged: Map<Route, Map<string, Skill>>;
  readonly #packages = new Map<string, Package>();
  /** By name: the loose skills that wait for the loose subagents, to make a plugin with them. */
  #held: Map<string, LoadedSkill> | undefined;
  readonly #unguarded = new Set<string>();
  readonly #read: Reader;

  /** `read` is for the skills of a plugin, which a bundle takes under the names that they have there. */
  constructor(plan: OutputPlan, options: BatchOptions, sink: Sink, read?: Reader) {
    this.#read = read ?? ((source, report) => readSkill(source, {}, report));
    this.#plan = plan;
    this.#options = sink.signs ? { ...options, signs: true } : options;
    this.#sink = sink;
    const merging = plan.common.filter(({ target }) => options.merge && target.openapi);
    this.#merged = new Map(merging.map((route) => [route, new Map()]));
  }

  /** Takes a package's parts, which `finish` writes or leaves out. It must come before the skills. */
  addPackage(added: Package): void {
    this.#packages.set(keyOf(added), added);
    if (!added.plugin && hasSubagents(added)) this.#held ??= new Map();
  }

  /** Compiles a skill for each of its routes, and gives the folders that took it. A fault on one route stops no other. */
  async add(loaded: LoadedSkill, report: Report): Promise<Destination[]> {
    const placed: (Destination | undefined)[] = [];
    const skill = loaded.skill.name;
    const file = manifestOf(loaded.source);
    const ofSkill: Report = (found) => report({ skill, ...found });
    for (const route of (await attempt(file, ofSkill, () => this.#plan.routesOf(loaded, ofSkill))) ?? []) {
      const ofRoute: Report = (found) => ofSkill({ target: route.target.name, ...found });
      placed.push(await attempt(file, ofRoute, () => this.#send(loaded, route, ofRoute)));
    }
    return placed.filter((at) => at !== undefined);
  }

  /** Counts a skill that an earlier run has put in its folder. */
  keep(placed: Placed): void {
    this.#placed.set(collisionKey(pathOf(placed)), placed);
  }

  /** Takes a skill back from all its folders. */
  withdraw(skill: string): void {
    for (const skills of this.#merged.values()) skills.delete(skill);
    this.#held?.delete(skill);
    for (const [key, placed] of this.#placed)
      if (placed.skill === skill && this.#placed.delete(key)) this.#sink.withdraw(placed);
  }

  /** Writes what stands for all skills together: plugins, or a merged document. Gives the fate of each part. */
  async finish(report: Report, { hadSkills = true } = {}): Promise<PartFate[]> {
    const fates: PartFate[][] = [await this.#settleParts(!hadSkills, report)];
    for (const route of this.#plan.common) {
      const { directory, prefix = "", target } = route;
      const ofRoute: Report = (found) => report({ target: target.name, ...found });
      const merged = [...(this.#merged.get(route)?.values() ?? [])];
      await attempt(pathOf({ directory, folder: prefix }) || ".", ofRoute, async () => {
        if (target.bundle) fates.push(await this.#writeMarketplace({ directory, folder: prefix }, target, ofRoute));
        if (merged.length === 0) return;
        const compiled = (await import("./bundle/merge.ts")).compileMerged(merged, target, this.#options, ofRoute);
        await this.#sink.putSkill(this.#destination(route, compiled.folderName), compiled, undefined, ofRoute);
      });
    }
    return fates.flat();
  }

  async #writeMarketplace(at: Destination, target: Target, report: Report): Promise<PartFate[]> {
    const { writeMarketplace } = await import("./bundle/marketplace.ts");
    const contents = {
      packages: [...this.#packages.values()],
      placed: [...this.#placed.values()].filter((each) => each.target === target.name),
      held: [...(this.#held?.values() ?? [])],
    };
    return writeMarketplace(
      contents,
      { at, target, options: this.#options, sink: this.#sink, read: this.#read },
      report,
    );
  }

  /** For the routes that are no bundle. Where the sources hold only subagents, each is a folder of subagents. */
  async #settleParts(writesSubagents: boolean, report: Report): Promise<PartFate[]> {
    const packages = [...this.#packages.values()].filter(({ parts }) => parts.length > 0);
    const routes = this.#plan.common.filter(({ target }) => !target.bundle);
    if (packages.length === 0 || routes.length === 0) return [];
    const isSubagents = packages.every(({ plugin, parts }) => !plugin && parts.every(({ kind }) => kind === "agent"));
    if (isSubagents && writesSubagents)
      return (await import("./bundle/subagent-files.ts")).writeSubagents(
        packages,
        routes,
        this.#options,
        this.#sink,
        report,
      );
    const targets = routes.map(({ target }) => target.name);
    return (await import("./bundle/left-out.ts")).leaveOut(packages, targets, report);
  }

  async #send(loaded: LoadedSkill, route: Route, report: Report): Promise<Destination | undefined> {
    const { target, compile = compileSkill } = route;
    const skill = loaded.skill.name;
    const merged = this.#merged.get(route);
    const plugin = loaded.source.memberOf?.package;
    if (target.bundle && plugin?.plugin && this.#packages.has(keyOf(plugin))) return undefined;
    const apart = () => apartFromPlugin(loaded, this.#unguarded, report);
    if (target.bundle && this.#held) return void this.#held.set(skill, await apart());
    if (merged) {
      const { admitToMerge } = await import("./bundle/merge.ts");
      return void merged.set(skill, admitToMerge(await apart(), target, this.#options, report));
    }
    const compileApart = async () => compile(await apart(), target, this.#options, report);
    const compiled = await compileApart().catch(async (error) => {
      const at = this.#destination(route, nameFor(nameFor(skill, target), {}));
      if (error instanceof SkillError && FORBIDDING.includes(error.code) && !this.#placed.has(collisionKey(pathOf(at))))
        await attempt(pathOf(at), report, () => this.#sink.revoke?.(at, loaded, report));
      throw error;
    });

    const at = this.#destination(route, compiled.folderName);
    const [file, key] = [manifestOf(loaded.source), collisionKey(pathOf(at))];
    const rival = this.#placed.get(key);
    if (rival && rival.skill !== skill) {
      this.#sink.withdraw(rival);
      const message = `${rival.file ?? rival.skill} and ${file} would both be written to ${pathOf(at)}, which is one folder on macOS and Windows too.`;
      fail("duplicate-skill", message, { ...loaded.locate("name"), hint: "Rename one of them." });
    }
    const [client] = Object.keys(target.clients ?? {});
    await this.#sink.putSkill(at, target.bundle ? { ...compiled, client } : compiled, loaded, report);
    const digest = target.bundle && this.#options.bundleVersion === undefined ? digestOf(compiled.files) : undefined;
    this.#placed.set(key, { skill, name: compiled.name, target: target.name, file, digest, ...at });
    return at;
  }

  #destination({ directory, prefix = "", target }: Route, name: string): Destination {
    const parent = target.bundle ? joinPath(prefix, looseSkillsFolder(this.#options)) : prefix;
    return { directory, folder: joinPath(parent, name) };
  }
}

export async function compileEach(
  { skills, packages }: { skills: readonly SkillSource[]; packages: readonly Package[] },
  read: Reader,
  batch: Batch,
  report: Report,
  onProgress?: (done: number, total: number) => void,
): Promise<PartFate[]> {
  for (const each of packages) batch.addPackage(each);
  for await (const loaded of readEach(withProgress(skills, onProgress), read, report, (name) => batch.withdraw(name)))
    await batch.add(loaded, report);
  return batch.finish(report, { hadSkills: skills.length > 0 });
}
