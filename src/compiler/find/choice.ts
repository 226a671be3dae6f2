// `--plugin`, `--skill`, `--exclude` and `--all`, applied to what a source offers.

import { diagnostic, listOf, type Report } from "../../model/diagnostics.ts";
import type { SkillSource } from "../../model/format.ts";
import type { Package, Part } from "../../model/package.ts";
import { nameAtAGlance, textOf } from "./glance.ts";
import type { Fault, Offer, OfferOptions } from "./offer.ts";
import { keyOf } from "./packages.ts";
import { type Names, namesOf, type Pattern, pathOf, pluginNames } from "./patterns.ts";
import { manifestOf } from "./places.ts";
import { upFrom } from "./tree.ts";

export type Patterns = Record<"plugin" | "skill" | "exclude", Pattern[]>;

export class Choice<T extends SkillSource> {
  readonly packages: Package[];
  readonly skills: T[];
  readonly parts: Part[];
  readonly #offer: Offer<T>;
  readonly #options: OfferOptions;
  readonly #patterns: Patterns;
  readonly #matched = new Set<Pattern>();
  /** Of each part, by its file. */
  readonly #owners = new Map<string, Package>();

  /** `read` has the names that the skills' readers gave. */
  constructor(
    offer: Offer<T>,
    options: OfferOptions,
    patterns: Patterns,
    read?: ReadonlyMap<SkillSource, string | undefined>,
  ) {
    this.#offer = offer;
    this.#options = options;
    this.#patterns = patterns;
    for (const each of offer.packages.toReversed())
      for (const { source } of each.parts) this.#owners.set(manifestOf(source), each);

    const isByPlugin = patterns.plugin.length > 0;
    const plugins = isByPlugin ? this.#pick(offer.packages, patterns.plugin, pluginNames, keyOf) : offer.packages;
    this.packages = plugins.filter((each) => !this.#excludesPlugin(each));
    const members = new Set(this.packages.flatMap((each) => each.members.map(manifestOf)));
    const isIn = (skill: T): boolean => (skill.memberOf ? members.has(manifestOf(skill)) : !isByPlugin);
    const skills = offer.skills.filter((each) => isIn(each) && !this.#excludes(each));
    const parts = this.packages.flatMap((each) => each.parts.filter(({ source }) => !this.#excludes(source, each)));

    if (patterns.skill.length === 0) {
      // A plugin that is asked for by name is offered whole.
      const isWanted = (source: SkillSource): boolean => isByPlugin || this.isOffered(manifestOf(source));
      this.skills = skills.filter(isWanted);
      this.parts = parts.filter(({ source }) => isWanted(source));
      return;
    }
    this.skills = this.#pick(skills, patterns.skill, (each) => [...namesOf(each), read?.get(each)], manifestOf);
    const subagents = parts.flatMap(({ kind, source }) => (kind === "agent" ? source : []));
    const named = this.#pick(subagents, patterns.skill, (each) => namesOf(each, this.#ownerOf(each)), manifestOf);
    const called = this.skills.flatMap((each) => this.subagentsOf(each).map(({ source }) => source));
    const wanted = new Set([...named, ...called].map(manifestOf));
    this.parts = parts.filter(({ kind, source }) => kind === "agent" && wanted.has(manifestOf(source)));
  }

  /** Takes a key of `passedOver`. `--all` does not look inside skills: `--nested` does. */
  isOffered(key: string): boolean {
    const why = this.#offer.passedOver.get(key);
    return (
      why === undefined || !!this.#options.isLocked || (!!this.#options.all && why !== "nested" && why !== "unnamed")
    );
  }

  /** Whether one of `packages` is wanted for its own sake. */
  isAskedFor(each: Package): boolean {
    return this.#patterns.plugin.length > 0 || this.isOffered(keyOf(each));
  }

  get isBySkill(): boolean {
    return this.#patterns.skill.length > 0;
  }

  get missesSkill(): boolean {
    return this.#patterns.skill.some((each) => !this.#matched.has(each));
  }

  get wantsEveryFolder(): boolean {
    return !!this.#options.asItLies;
  }

  isExcluded(source: SkillSource): boolean {
    const owner = this.#ownerOf(source);
    return this.#excludes(source, owner) || (owner !== undefined && this.#excludesPlugin(owner));
  }

  /** The subagents beside a skill, a command or a subagent that its text names. */
  subagentsOf(source: SkillSource): Part[] {
    const owner = this.#ownerOf(source);
    const beside = owner?.plugin
      ? owner.parts
      : this.#offer.packages.flatMap((each) => (each.plugin ? [] : each.parts));
    const subagents = beside.filter(
      (part) =>
        part.kind === "agent" &&
        manifestOf(part.source) !== manifestOf(source) &&
        part.source.origin?.source === source.origin?.source &&
        (owner?.plugin || this.isOffered(manifestOf(part.source))),
    );
    const words = new Set(subagents.length > 0 ? textOf(source).match(/[\w-]+/g) : []);
    return subagents.filter((part) => words.has(nameAtAGlance(part.source) ?? ""));
  }

  /** Whether the run would have taken what is broken. */
  meets({ plugin, isOffered, diagnostics }: Fault): boolean {
    const { plugin: plugins, skill: skills } = this.#patterns;
    const isWanted = isOffered || !!this.#options.all || !!this.#options.isLocked;
    if (this.#matchesExcluded([plugin], diagnostics[0]?.file ?? "")) return false;
    if (plugin === undefined) return isWanted;
    if (plugins.length > 0) return plugins.some(({ matches, isName }) => matches([plugin]) && (isName || isWanted));
    return isWanted && !(skills.length > 0 && skills.every((each) => each.isName && this.#matched.has(each)));
  }

  reportUnmatched(report: Report): void {
    const { skills, packages, remotes } = this.#offer;
    const remote = remotes.flatMap(({ name }) => name ?? []);
    const present = {
      plugin: () => [...packages.flatMap(({ plugin }) => plugin?.name ?? []), ...remote],
      skill: () => skills.flatMap((each) => each.alias ?? nameAtAGlance(each) ?? []),
    };
    for (const kind of ["plugin", "skill"] as const) {
      for (const { glob, isName, matches } of this.#patterns[kind].filter((each) => !this.#matched.has(each))) {
        const isRemote = kind === "plugin" && matches(remote);
        const hint = isRemote ? "A plugin that lies elsewhere is fetched only by its full name." : undefined;
        const message = `The source has no ${kind} ${isName ? "called" : "that matches"} "${glob}".`;
        const expected = listOf([...new Set(present[kind]())], 20) || undefined;
        report(diagnostic("nothing-chosen", message, { expected, hint }));
      }
    }
  }

  #ownerOf(source: SkillSource): Package | undefined {
    return source.memberOf?.package ?? this.#owners.get(manifestOf(source));
  }

  #excludesPlugin(each: Package): boolean {
    return each.plugin !== undefined && this.#matchesExcluded(pluginNames(each), each.origin?.path ?? "");
  }

  #excludes(source: SkillSource, owner?: Package): boolean {
    return this.#patterns.exclude.length > 0 && this.#matchesExcluded(namesOf(source, owner), pathOf(source));
  }

  #matchesExcluded(names: Names, path: string): boolean {
    return this.#patterns.exclude.some(({ matches }) => matches([...names, ...upFrom(path)]));
  }

  /** A name finds what is not offered only where nothing that is offered has it, and then the likeliest original. */
  #pick<S>(among: S[], patterns: Pattern[], names: (each: S) => Names, key: (each: S) => string): S[] {
    const picked = new Set<S>();
    const isSpare = (each: S): number =>
      Number(["copy", "translation", "fixture"].includes(this.#offer.passedOver.get(key(each)) ?? ""));
    for (const pattern of patterns) {
      const matching = among.filter((each) => pattern.matches(names(each)));
      const offered = matching.filter((each) => this.isOffered(key(each)));
      const others = pattern.isName ? matching.sort((a, b) => isSpare(a) - isSpare(b)).slice(0, 1) : [];
      for (const each of offered.length > 0 ? offered : others) {
        picked.add(each);
        this.#matched.add(pattern);
      }
    }
    return among.filter((each) => picked.has(each));
  }
}
