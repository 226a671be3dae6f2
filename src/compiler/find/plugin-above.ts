// A plugin's skill, command or subagent may be named without the plugin, whose guards still concern it.

import { type Diagnostic, diagnosticsOf, SkillError, unlessFaulty } from "../../model/diagnostics.ts";
import type { SkillSource } from "../../model/format.ts";
import { omit } from "../../model/json.ts";
import { memoized } from "../../model/memo.ts";
import type { Package } from "../../model/package.ts";
import { joinPath } from "../../model/paths.ts";
import { contentsOf, type Item } from "./contents.ts";
import { Maker } from "./maker.ts";
import type { FoundPlugin, Statement } from "./manifests.ts";
import { type Offer, pathIn, type Search } from "./offer.ts";
import { manifestOf } from "./places.ts";
import { Survey } from "./survey.ts";
import { Tree } from "./tree.ts";

/** Throws a SkillError if the plugin's hooks cannot be found. */
export function withPluginAbove(offer: Offer, search: Search): Offer {
  if (offer.skills.every(({ memberOf }) => memberOf) && offer.packages.every(({ plugin }) => plugin)) return offer;
  const { root } = search;
  const tree = new Tree(root);
  const plugin = new Survey(tree.top, () => undefined).pluginOf(tree.home);
  if (!plugin) return offer;
  const { items, takenFrom } = guardsIn(tree, plugin, search);

  const realPath = (path: string): string | undefined => tree.itemAt(path)?.path;
  const offered = new Set(items.map(({ path }) => realPath(path)));
  function marked<T extends SkillSource>(source: T): T {
    const paths = [source.location, manifestOf(source)].map((each) => joinPath(tree.home, pathIn(root, each)));
    const isOffered = paths.some((path) => offered.has(realPath(path.replace(/\/$/, ""))));
    return isOffered && !source.memberOf ? { ...source, takenFrom } : source;
  }
  return {
    ...offer,
    skills: offer.skills.map(marked),
    packages: offer.packages.map((each) =>
      each.plugin ? each : { ...each, parts: each.parts.map((part) => ({ ...part, source: marked(part.source) })) },
    ),
  };
}

/** For a search that takes only skills, whose plugins may lie above its root or below. */
export function withOwnPlugins(offer: Offer, search: Search): Offer {
  const tree = new Tree(search.root);
  const survey = new Survey(tree.top, () => undefined);
  const guardsOf = memoized((plugin: FoundPlugin) => {
    const { items, takenFrom } = guardsIn(tree, plugin, search);
    return { takenFrom, dialects: new Map(items.map(({ path, dialect }) => [path, dialect])) };
  });
  const skills = offer.skills.flatMap((skill) => {
    const path = joinPath(tree.home, pathIn(search.root, skill.location)).replace(/\/$/, "");
    const plugin = survey.pluginOf(path);
    if (!plugin) return skill;
    try {
      const { takenFrom, dialects } = guardsOf(plugin);
      return { ...skill, takenFrom, dialect: dialects.get(path) ?? skill.dialect };
    } catch (error) {
      offer.faults.push({ isOffered: true, diagnostics: diagnosticsOf(error, skill.location) });
      return [];
    }
  });
  return { ...offer, skills };
}

/** All that a plugin holds, and a package of what may guard that. */
function guardsIn(tree: Tree, plugin: FoundPlugin, search: Search) {
  const items = unlessFaulty(() => contentsOf(tree, plugin)) ?? contentsOf(tree, withHooksOnly(plugin));
  const guards = items.filter(({ kind }) => kind === "hook" || kind === "other");
  function whole(): Package {
    const now = new Tree(search.root);
    return packageOf(now, plugin, contentsOf(now, plugin), search);
  }
  return { items, takenFrom: { ...packageOf(tree, plugin, guards, search), whole } };
}

function packageOf(tree: Tree, plugin: FoundPlugin, items: Item[], search: Search): Package {
  const { package: made, faults } = new Maker(tree, search).packageOf({ root: plugin.root, items, plugin });
  if (!made) throw new SkillError(...(faults as [Diagnostic]));
  return made;
}

/** A wrong path to something else does not hide the guards. */
function withHooksOnly(plugin: FoundPlugin): FoundPlugin {
  const others = ["skills", "commands", "agents", "mcpServers", "lspServers", "outputStyles", "rules"];
  const bare = <T extends Statement>(statement?: T) =>
    statement && { ...statement, value: omit(statement.value, others) };
  return { ...plugin, manifest: bare(plugin.manifest), entry: bare(plugin.entry) };
}
