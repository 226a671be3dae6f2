// Calls and links that a look around the skill cannot answer: those to a command, and from one.

import type { Neighbour, Outside, SkillSource } from "../../model/format.ts";
import { grouped } from "../../model/grouped.ts";
import type { Package } from "../../model/package.ts";
import { baseName, pathFrom } from "../../model/paths.ts";
import { nameAtAGlance } from "./glance.ts";
import type { Offer } from "./offer.ts";
import { rebound } from "./packages.ts";
import { manifestOf, placeOf } from "./places.ts";

const plain = (location: string): string => location.replace(/^\.(\/|$)/, "");

/** The same offer, whose skills know their neighbours as it has them: with their plugins, dialects and aliases. */
export function withCalls<T extends SkillSource>(offer: Offer<T>): Offer<T> {
  const { skills, packages, passedOver } = offer;
  if (packages.length === 0 && skills.every(({ command }) => command === undefined)) return offer;
  const byPlace = new Map<string, SkillSource>(skills.map((skill) => [placeOf(skill), skill]));
  const scopeOf = ({ origin, memberOf }: SkillSource, plugin = memberOf?.package.plugin?.name ?? ""): string =>
    `${origin?.source}\0${plugin}\0`;
  /** By their files' names. */
  const commands = grouped<SkillSource>(skills, ({ command, manifest }) =>
    command === undefined ? [] : [manifest.path],
  );
  let byCall: Map<string, SkillSource> | undefined;

  /** A skill wins over a command of its name, and what is offered over the rest. */
  function directory(): Map<string, SkillSource> {
    const rank = (each: SkillSource): number =>
      Number(each.command === undefined) + (passedOver.has(manifestOf(each)) ? 0 : 2);
    const all = [...skills.filter(({ memberOf }) => !memberOf), ...packages.flatMap(({ members }) => members)];
    const entries = all
      .reverse()
      .sort((a, b) => rank(a) - rank(b))
      .flatMap((each) => {
        const names = each.command === undefined ? [each.folderName, nameAtAGlance(each)] : [each.command];
        return names.map((name) => [scopeOf(each) + name, byPlace.get(placeOf(each)) ?? each] as const);
      });
    return new Map(entries);
  }

  function widened(skill: SkillSource, outside: Outside): Outside {
    const known = (neighbour: Neighbour): Neighbour => {
      const { memberOf, dialect, alias } = byPlace.get(placeOf(neighbour.source)) ?? {};
      return { ...neighbour, source: { ...neighbour.source, memberOf, dialect, alias } };
    };
    const neighbourOf = (source: SkillSource): Neighbour => {
      const isFile = source.folderName === undefined;
      const path = pathFrom(plain(skill.location), plain(isFile ? manifestOf(source) : source.location));
      return { path, source, isTaken: false };
    };
    return {
      ...outside,
      skillCalled(name, plugin) {
        const near = outside.skillCalled(name, plugin);
        if (near) return known(near);
        byCall ??= directory();
        // In `plugin:group:command`, the plugin is the first step.
        const [first, ...rest] = name.split(":");
        const other = byCall.get(scopeOf(skill, plugin) + name) ?? byCall.get(scopeOf(skill, first) + rest.join(":"));
        if (!other || (other.command === undefined && skill.command === undefined && !skill.memberOf)) return undefined;
        if (other === skill && skill.command === undefined && skill.alias === undefined) return undefined;
        const neighbour = neighbourOf(other);
        // A cache goes by the files that were asked for.
        outside.lookUp(other.folderName === undefined ? neighbour.path : `${neighbour.path}/${other.manifest.path}`);
        return neighbour;
      },
      lookUp(path) {
        const found = outside.lookUp(path);
        if (!("files" in found)) return found;
        if (found.within) return { ...found, within: known(found.within) };
        const named = found.kind === "file" ? (commands.get(baseName(path)) ?? []) : [];
        const within = named.map(neighbourOf).find((command) => command.path === path);
        return within ? { ...found, within } : found;
      },
    };
  }
  const calling = <S extends SkillSource>(source: S, as: SkillSource = source): S =>
    source.outside ? { ...source, outside: widened(as, source.outside) } : source;
  const withParts = (home: Package): Package => ({
    ...home,
    parts: home.parts.map((part) => {
      const { kind, path, source } = part;
      const memberOf = { package: home, path };
      return kind === "agent" ? { ...part, source: calling(source, { ...source, memberOf }) } : part;
    }),
  });
  return { ...offer, ...rebound({ skills: skills.map((skill) => calling(skill)), packages }, withParts) };
}
