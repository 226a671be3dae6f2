// Changes to the runtime folders and the lock file, made as one run's work. Another run waits its turn.

import { dirname, join, posix } from "node:path";
import { type Destination, pathOf } from "../../compiler/batch.ts";
import { isWithin } from "../../io/disk/paths.ts";
import { withLock } from "../../io/output/workspace.ts";
import { replaceFile } from "../../io/output/write-file.ts";
import { Writer } from "../../io/output/writer.ts";
import { fail, type Report } from "../../model/diagnostics.ts";
import { compareText, digestOf, type SkillFile } from "../../model/files.ts";
import { own, sameJson } from "../../model/json.ts";
import type { Owner } from "../../model/output-record.ts";
import { baseName, collisionKey, folderOf } from "../../model/paths.ts";
import type { Target } from "../../model/target.ts";
import { kebabCase } from "../../model/text/names.ts";
import { VERSION } from "../../model/version.ts";
import type { Project } from "../config.ts";
import { isRestricted } from "../plan/plan.ts";
import { type Base, RuntimeFolders } from "../plan/runtime-folders.ts";
import { type Placing, putSkill, putSubagent } from "./copies.ts";
import { digestFor } from "./digests.ts";
import type { Entry } from "./entry.ts";
import type { Item } from "./item.ts";
import { type Lock, type LockedSkill, lockFileOf, printLock, readLock } from "./lock.ts";
import { isNews, otherOutput } from "./news.ts";
import { describe, type Installed } from "./result.ts";
import { configuredRuntimes, lockedRuntimes, projectAt, runtimesAt, usableRuntimes } from "./runtimes.ts";

interface RunOptions {
  force?: boolean;
  dryRun?: boolean;
  /** The runtimes that this run brings to the project. */
  newRuntimes?: readonly string[];
  /** Nothing is written over these. */
  items?: readonly Item[];
  /** Make the folders match the lock file, and leave that as it is. */
  isExact?: boolean;
}

interface Setup extends RunOptions {
  base: Base;
  project?: Project;
  /** The config's runtimes. */
  configured: string[];
  /** Each runtime that the project uses, by the choice that the lock file records. */
  runtimes: Map<string, Target>;
  folders: RuntimeFolders;
  subagentFolders: RuntimeFolders;
}

export class Installation {
  /** As it will be written. */
  readonly lock: Lock;
  /** As it was read. */
  readonly before: Lock;
  readonly #setup: Setup;
  readonly #writer: Writer;
  /** The folders of each skill that was put or removed, from the base. */
  readonly #handled = new Map<string, string[]>();
  readonly #refitted = new Set<string>();
  /** The skill in each installed folder, by the key under which folders collide. */
  readonly #holders = new Map<string, string>();

  /** Runs `work`, then carries out what it planned. */
  static run(
    base: Base,
    options: RunOptions,
    report: Report,
    work: (installation: Installation) => Promise<void>,
  ): Promise<Installed> {
    const lockFile = lockFileOf(base);
    const run = async (): Promise<Installed> => {
      const project = await projectAt(base);
      const configured = await configuredRuntimes(base, project);
      const choices = [...new Set([...configured, ...(await lockedRuntimes(base)), ...(options.newRuntimes ?? [])])];
      const runtimes = await usableRuntimes(base, choices);
      const folders = new RuntimeFolders([...runtimes.values()], base);
      const setup = {
        ...options,
        base,
        project,
        configured,
        runtimes,
        folders,
        subagentFolders: folders.forSubagents(),
      };
      const isUsers = base.scope === "user";
      const owner: Owner = isUsers ? "panskill:install:user" : "panskill:install";
      const sources = options.items?.map(({ source }) => source);
      const writing = {
        owner,
        sources,
        force: options.force,
        dryRun: options.dryRun,
        exact: options.isExact,
        project: isUsers ? undefined : base.base,
      };
      return Writer.use(writing, async (writer) => {
        const installation = new Installation(setup, writer, (await readLock(lockFile)) ?? new Map());
        for (const directory of [...setup.folders.recorded(), ...setup.subagentFolders.recorded()].sort())
          if (!writer.leadsOut(directory)) await writer.open(directory);
        await work(installation);
        const { denials } = folders;
        const denying = { writer, owner, dryRun: options.dryRun };
        await denials.deny(installation.#handled.keys(), denying);
        const installed = installation.#commit(report);
        await denials.lift(({ skill }) => installation.#handled.has(skill) || !installation.lock.has(skill), denying);
        return { ...installed, settingsChanges: denials.changes(options.dryRun) };
      });
    };
    return options.dryRun ? run() : withLock(dirname(lockFile), run);
  }

  private constructor(setup: Setup, writer: Writer, before: Lock) {
    this.#setup = setup;
    this.#writer = writer;
    this.before = before;
    this.lock = new Map(before);
    for (const [name, { outputs }] of before)
      for (const path of Object.keys(outputs)) this.#holders.set(this.#keyOf(this.#destinationOf(path)), name);
  }

  get base(): Base {
    return this.#setup.base;
  }

  /** The runtimes that find what is installed for `targets`, though they are not among them. */
  bystandersOf({ targets, kind }: Pick<LockedSkill, "targets" | "kind">): string[] {
    const { runtimes, folders, subagentFolders } = this.#setup;
    const named = targets.flatMap((choice) => runtimes.get(choice)?.name ?? []);
    const readers = (kind ? subagentFolders : folders).withBystanders(named).filter((name) => !named.includes(name));
    return [...runtimes].flatMap(([choice, { name }]) => (readers.includes(name) ? choice : []));
  }

  /** The runtimes that an item should be installed for by now. */
  runtimesFor(
    { id, skill }: Item,
    { targets, followsConfig }: Pick<LockedSkill, "targets" | "followsConfig">,
  ): string[] {
    const wanted = [...new Set([...targets, ...(followsConfig ? this.#setup.configured : [])])];
    const isGuarded = !skill || isRestricted(skill) || own(this.#setup.project?.config.skills, id);
    const others = isGuarded ? this.bystandersOf({ targets: wanted, kind: skill ? undefined : "subagent" }) : [];
    return [...wanted, ...others].sort();
  }

  /** Plans the item for all its runtimes or, after an error, for none. */
  async put(item: Item, entry: Entry, report: Report): Promise<void> {
    const { base, folders, subagentFolders, project, isExact } = this.#setup;
    const { id: name, source } = item;
    const old = this.before.get(name);
    const placing: Placing = {
      writer: this.#writer,
      folders: item.skill ? folders : subagentFolders,
      runtimes: (await runtimesAt(base, entry.targets)).map((runtime) => runtime.name),
      project,
      allowUnenforced: entry.allowUnenforced,
      claim: (at) => this.#checkPlace(item, at),
      revoke: async (directory) => {
        // Asking for one more runtime in vain does not make the installed copy unsafe.
        if (old?.digest === entry.digest && entry.targets.length > old.targets.length) return;
        for (const at of Object.keys(old?.outputs ?? {}).map((path) => this.#destinationOf(path)))
          if (this.#writer.realPathOf(at.directory) === this.#writer.realPathOf(directory))
            await this.#writer.revoke(at);
      },
    };
    let hasFailed = false;
    const ofSkill: Report = (found) => {
      hasFailed ||= found.severity === "error";
      if (isNews(found, entry, isExact)) report({ skill: name, ...found });
    };
    const copies = item.skill
      ? await putSkill(item.skill, placing, ofSkill)
      : await putSubagent(item.subagent, placing, ofSkill);
    const outputs = new Map(copies.map(([at, files]) => [posix.relative(folders.base, pathOf(at)), files]));

    const digestsBy = (digest: (files: SkillFile[]) => string): LockedSkill["outputs"] =>
      Object.fromEntries(
        [...outputs].sort(([a], [b]) => compareText(a, b)).map(([path, files]) => [path, digest(files)]),
      );
    const digests = hasFailed ? {} : digestsBy((files) => digestFor(source, files));
    if (isExact && old && !hasFailed && !sameJson(digests, old.outputs) && !sameJson(digestsBy(digestOf), old.outputs))
      ofSkill(otherOutput(name, old));
    if (hasFailed) for (const [at] of copies) this.#writer.withdraw(at);
    // A subagent may have a place in none of the runtimes.
    if (hasFailed || (item.subagent && !old && copies.length === 0)) return;
    for (const path of outputs.keys()) this.#holders.set(this.#keyOf(this.#destinationOf(path)), name);
    if (!isExact) this.lock.set(name, { ...entry, compiler: VERSION, outputs: digests });
    this.#handled.set(name, Object.keys(digests));
  }

  /** The same from its locked source. Its digest may now cover a neighbour's file, and that is no update. */
  refit(item: Item, entry: Entry, report: Report): Promise<void> {
    if (!this.#handled.has(item.id)) this.#refitted.add(item.id);
    return this.put(item, entry, report);
  }

  /** Throws a SkillError, and changes nothing, if a copy was edited. */
  async remove(name: string): Promise<void> {
    const paths = Object.keys(this.lock.get(name)?.outputs ?? {});
    const copies = paths.map((path) => this.#destinationOf(path));
    try {
      for (const at of copies) await this.#writer.revoke(at);
    } catch (error) {
      for (const at of copies) this.#writer.withdraw(at);
      throw error;
    }
    this.lock.delete(name);
    this.#handled.set(name, paths);
  }

  #destinationOf(path: string): Destination {
    return { directory: this.#setup.folders.pathOf(folderOf(path)), folder: baseName(path) };
  }

  #keyOf({ directory, folder }: Destination): string {
    return join(this.#writer.realPathOf(directory), collisionKey(folder));
  }

  #checkPlace({ id, source }: Item, at: Destination): void {
    const holder = this.#holders.get(this.#keyOf(at)) ?? id;
    if (holder !== id) fail("name-taken", `${id} would be written to ${pathOf(at)}, which holds ${holder}.`);
    // The lock file and the output would become part of the skill, and change its digest.
    if (source.realPath && isWithin(source.realPath, this.#writer.realPathOf(at.directory)))
      fail("output-overlaps-input", `${at.directory} lies inside the skill ${id}.`, {
        hint: "Install it from another project.",
      });
  }

  /** Another release may have given a skill another folder than the lock file has. */
  #skillAt(at: Destination): string | undefined {
    const isAlike = (name: string): boolean => kebabCase(name) === kebabCase(at.folder);
    return this.#holders.get(this.#keyOf(at)) ?? [...this.before.keys()].find(isAlike);
  }

  #commit(report: Report): Installed {
    for (const at of this.#writer.settle()) {
      const name = this.#skillAt(at) as string;
      const old = this.before.get(name);
      for (const path of this.#handled.get(name) ?? []) this.#writer.withdraw(this.#destinationOf(path));
      this.#handled.delete(name);
      if (old) this.lock.set(name, old);
      else this.lock.delete(name);
    }
    const isStale = (at: Destination): boolean => {
      const name = this.#skillAt(at);
      return name === undefined ? this.#setup.isExact === true : this.#handled.has(name);
    };
    const changed = new Set<string>();
    const pruned = new Set<string>();
    const written = this.#writer.commit(isStale, report);
    for (const at of written.changed) {
      const name = this.#skillAt(at);
      if (name !== undefined && this.#handled.has(name)) changed.add(name);
      else pruned.add(pathOf(at));
    }
    const { dryRun, isExact, base } = this.#setup;
    const text = dryRun || isExact ? undefined : printLock(this.lock);
    if (text && text !== printLock(this.before)) replaceFile(lockFileOf(base), text);
    const items = Array.from(this.#handled, ([name, folders]) => ({
      ...describe(
        name,
        this.lock.get(name),
        (this.#refitted.has(name) ? this.lock : this.before).get(name),
        changed.has(name),
      ),
      folders,
    }));
    return { items, pruned: [...pruned], planned: dryRun ? written.changes : undefined };
  }
}
