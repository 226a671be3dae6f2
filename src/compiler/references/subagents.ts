// Calls to subagents: where a text makes one, and what the subagent is called in a target.
import { fail } from "../../model/diagnostics.ts";
import type { LoadedSkill } from "../../model/format.ts";
import type { Package, Part } from "../../model/package.ts";
import type { Target } from "../../model/target.ts";
import { type Callable, keyedCalls, subagentName, subagentsOf } from "../subagents/client.ts";
import type { Reference } from "./reference.ts";
import { hasAliasedSubagents } from "./texts.ts";

/** `plugin:name` or `plugin:folder:name`. Some authors double the colon. */
const QUALIFIED = /(?<![\w/:.-])([\w-]{1,100})::?(?:[\w-]{1,100}:)?([\w-]{1,100})(?![\w/:=-]|\.\w)/g;

/** A word that stands alone in a code span, or before "agent". */
const BARE = /(?<=`)[\w-]{1,100}(?=`)|(?<![\w/:.-])[\w-]{1,100}(?=\*{0,2} (?:sub-?)?agents?\b)/g;

/** Each leads `to` `plugin:name`, or `plugin:name:alias` where another plugin has a subagent of that name. */
export function subagentCallsIn(text: string, { skill, source, locate }: LoadedSkill): Reference[] {
  const home = source.memberOf?.package;
  const plugin = home?.plugin?.name;
  const calls: Reference[] = [];
  const add = (start: number, was: string, name: string, owner = plugin): void => {
    // Only where the key of a call names it is another plugin's subagent unmistakable.
    const own = owner === plugin ? home && subagentsOf(home).get(name) : undefined;
    if (!own && owner === plugin) {
      // A subagent that no trusted key vouches for has been taken out of its package.
      if (home?.refusal && home.file(`agents/${name}.md`))
        fail("reference-unsigned", `The skill calls the subagent ${name}, which no trusted signature covers.`, {
          ...locate("body"),
          hint: "Its publisher signs the whole plugin with `panskill sign`.",
        });
      return;
    }
    const steps = [owner ?? "", own?.name ?? name, own?.part.source.alias ?? []].flat();
    calls.push({ start, was, form: "subagent", to: steps.join(":") });
  };
  for (const { nameStart, name } of keyedCalls(text, skill.source.dialect)) {
    const steps = name.split(/:+/);
    add(nameStart, name, steps.at(-1) as string, steps[1] && steps[0]);
  }
  if (plugin !== undefined && text.includes(`${plugin}:`))
    for (const { 0: was, 1: owner, 2: name = "", index } of text.matchAll(QUALIFIED))
      if (owner === plugin) add(index, was, name);
  // A bare name is a call to mend only where the subagent goes by another.
  for (const { 0: was, index } of home && hasAliasedSubagents(source) ? text.matchAll(BARE) : [])
    if (home && subagentsOf(home).get(was)?.part.source.alias) add(index, was, was);
  return calls;
}

export function subagentCallFor({ was, to }: Reference, { skill, source }: LoadedSkill, target: Target): string {
  const { dialect = "claude" } = skill.source;
  const { plugin, qualifiedInPlugin } = target.subagents ?? {};
  const [owner, own = was, alias = own] = to.split(":");
  const isAtHome = dialect === target.name && plugin !== undefined && owner !== "";
  // A plugin for several clients has no one name for a subagent.
  if (isAtHome || target.bundle) return was;
  const name = subagentName(owner && plugin !== undefined ? own : alias, dialect, target);
  if (plugin === undefined || !qualifiedInPlugin) return name;
  return `${owner && owner !== source.memberOf?.package.plugin?.name ? owner : plugin}:${name}`;
}

/** Those of its own package. */
export function subagentsCalled(references: readonly Reference[], { source }: LoadedSkill): Part[] {
  const home = source.memberOf?.package;
  const parts = references.flatMap(({ form, to }) => {
    const [owner, name = ""] = form === "subagent" ? to.split(":") : [];
    return (home && owner === (home.plugin?.name ?? "") && subagentsOf(home).get(name)?.part) || [];
  });
  return [...new Set(parts)];
}

/** Those that a skill calls, or only names, as in "the reviewer agent". */
export function subagentsNamed({ skill: { body }, needs }: LoadedSkill, home: Package): Callable[] {
  const known = [...subagentsOf(home)];
  // Few bodies hold any of the names, and a search for plain text is far quicker.
  const words = new Set(known.some(([word]) => body.includes(word)) ? body.match(BARE) : []);
  const named = known.filter(
    ([word, { part }]) => words.has(word) || needs?.subagents?.some(({ path }) => path === part.path),
  );
  return [...new Map(named.map(([, each]) => [each.part, each])).values()];
}
