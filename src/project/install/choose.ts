// What `add` takes of what the options chose: what the user picks, with all that it calls, under names that are free.

import type { Pool, Selection } from "../../compiler/find/choose.ts";
import { manifestOf, withoutBuilds } from "../../compiler/read-each.ts";
import type { Fetched } from "../../io/fetch/context.ts";
import { identityOf } from "../../io/kinds.ts";
import type { Report } from "../../model/diagnostics.ts";
import type { Base } from "../plan/runtime-folders.ts";
import type { AddOptions } from "./add.ts";
import { type Candidate, candidatesIn, idOf, selectionOf, withAlias } from "./candidates.ts";
import { NOTHING, takingOf } from "./item.ts";
import { type Lock, type LockedSkill, nameOf } from "./lock.ts";
import { isNewTo, neededBy } from "./needs.ts";
import { keysOf } from "./options.ts";
import { recordedSource } from "./runtimes.ts";

export interface Choice {
  kind: "skill" | "command" | "subagent";
  name: string;
  plugin?: string;
}

export class Chooser {
  taking = NOTHING;
  /** The sources' skills that the lock file has already. */
  installed: Fetched[] = [];
  /** The id of the installed item that newly needs it, by the file of what comes along. */
  readonly needers = new Map<string, string | undefined>();
  readonly #base: Base;
  readonly #lock: Lock;
  readonly #entries: Map<string, LockedSkill>;
  readonly #options: AddOptions;
  readonly #report: Report;

  constructor(base: Base, lock: Lock, options: AddOptions, report: Report) {
    this.#base = base;
    this.#lock = lock;
    this.#entries = new Map(Array.from(lock.values(), (entry) => [identityOf(entry), entry]));
    this.#options = options;
    this.#report = report;
  }

  async select(skills: Fetched[], pool: Pool<Fetched>): Promise<Selection<Fetched>> {
    const { skill, from } = this.#options;
    const candidates = candidatesIn(pool);
    for (const [file, each] of this.#lock.size > 0 ? candidates : []) candidates.set(file, await this.#named(each));
    const sources = [...(await withoutBuilds(skills)), ...pool.parts.map(({ source }) => source)];
    const offered = [...new Set(sources.flatMap((source) => candidates.get(manifestOf(source)) ?? []))];
    const picked = await this.#picked(offered);

    const isNarrowed = skill?.length || pool.isNarrowed || picked.length < offered.length;
    const mayCome = ({ source }: Candidate): boolean => !pool.isExcluded(source);
    const brought = isNarrowed
      ? await neededBy(picked, { pool, candidates, from, mayCome }, this.#report)
      : new Map<Candidate, Candidate>();
    for (const [other, cause] of brought)
      if (this.#entryOf(cause) && isNewTo(this.#entryOf(cause), other))
        this.needers.set(manifestOf(other.source), await idOf(cause));
    const taken = new Set([...picked, ...brought.keys()]);
    const all = [...candidates.values()];
    const earlier = all.filter((each) => !taken.has(each) && this.#entryOf(each));
    const chosen = all.filter((each) => taken.has(each));
    this.taking = takingOf(chosen, pool);
    this.installed = earlier.flatMap(({ source, part }) => (part ? [] : source));

    // The hooks and servers of a plugin that the user did not pick are not missed.
    const unpicked = new Set(offered.flatMap(({ owner }) => owner ?? []));
    for (const { owner } of chosen) if (owner) unpicked.delete(owner);
    const dropped = new Set([...unpicked].flatMap(({ parts }) => parts));
    const others = pool.parts.filter((part) => part.kind !== "agent" && !dropped.has(part));
    return selectionOf(chosen, [
      ...(chosen.length > 0 || offered.length === 0 ? others : []),
      ...earlier.flatMap(({ part }) => part ?? []),
    ]);
  }

  #entryOf({ source: { origin } }: Candidate): LockedSkill | undefined {
    return this.#entries.get(identityOf({ source: recordedSource(this.#base, origin.source), path: origin.path }));
  }

  /** What is installed keeps its name. Where another plugin's has the name, this one goes by its plugin's too. */
  async #named(candidate: Candidate): Promise<Candidate> {
    const entry = this.#entryOf(candidate);
    if (entry && !entry.archive) return withAlias(candidate, entry.alias);
    const plugin = candidate.owner?.plugin?.name;
    const id = plugin && !this.#options.force ? await idOf(candidate) : undefined;
    const rival = id === undefined ? undefined : this.#lock.get(id);
    if (!id || !rival?.plugin || rival.plugin === plugin) return candidate;
    return withAlias(candidate, `${plugin}-${nameOf(id, rival)}`);
  }

  async #picked(offered: Candidate[]): Promise<Candidate[]> {
    const { pick, plugin, skill, all, allowUnsigned, dryRun, acceptUnsigned } = this.#options;
    // Nobody is asked to choose among what is about to be refused.
    const mayPass = keysOf(this.#options).length > 0 || allowUnsigned || dryRun || acceptUnsigned;
    const isRefused = !mayPass && offered.every(({ source }) => source.origin.isForeign);
    if (!pick || offered.length < 2 || plugin?.length || skill?.length || all || isRefused) return offered;
    const choices = new Map<Choice, Candidate>();
    for (const each of offered) {
      const kind = each.part ? "subagent" : each.source.command === undefined ? "skill" : "command";
      const id = await idOf(each);
      const name = id ? nameOf(id, { kind: each.part && "subagent" }) : each.source.manifest.path;
      choices.set({ kind, name, plugin: each.owner?.plugin?.name }, each);
    }
    return (await pick([...choices.keys()])).flatMap((choice) => choices.get(choice) ?? []);
  }
}
