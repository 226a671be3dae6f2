// The runtimes that have subagents, and what a subagent is called in each.
import type { Package, Part } from "../../model/package.ts";
import type { SubagentFacts } from "../../model/subagent.ts";
import type { Target } from "../../model/target.ts";
import { callKeyOf } from "../dialects.ts";
import { nameAtAGlance } from "../find/outside.ts";
import { nameFor } from "../lower/name.ts";
import { targets } from "../targets.ts";
import { stemOf } from "./places.ts";

export type Client = Target & { subagents: SubagentFacts };

export const isClient = (target: Target): target is Client => target.subagents !== undefined;

export const clientNamed = (name: string | undefined): Client | undefined =>
  targets.filter(isClient).find((each) => each.name === name);

/** The one whose form a folder's files have: the others read its folder too. */
export const ownerOf = (readers: readonly [Client, ...Client[]]): Client =>
  readers.find(({ subagents: { folders } }) =>
    readers.every((each) => each.subagents.folders.project.includes(folders.project[0] as string)),
  ) ?? readers[0];

const RESERVED = targets.flatMap(({ subagents }) => subagents?.reserved ?? []);

/** Away from home, a name is one that every runtime takes, and that replaces no built-in agent. */
export function subagentName(name: string, dialect: string | undefined, target: Target): string {
  if (dialect === target.name) return name;
  const plain = nameFor(name, { names: { alphabet: "ascii-kebab", maxLength: 64 } });
  return RESERVED.includes(plain) ? `${plain}-agent` : plain;
}

export interface Callable {
  part: Part;
  name: string;
}

const callable = new WeakMap<Package, Map<string, Callable>>();

/** A package's subagents by the names that call them: their own, and their files'. None is read in full. */
export function subagentsOf(home: Package): Map<string, Callable> {
  const known = callable.get(home);
  if (known) return known;
  const [byFile, byName] = [new Map<string, Callable>(), new Map<string, Callable>()];
  for (const part of home.parts.filter(({ kind }) => kind === "agent")) {
    const { source, dialect } = part;
    const stem = stemOf(source.manifest.path);
    const own = (!clientNamed(dialect)?.subagents.namedByFile && nameAtAGlance(source)) || stem;
    byFile.set(stem, { part, name: own });
    byName.set(own, { part, name: own });
  }
  const all = new Map([...byFile, ...byName]);
  callable.set(home, all);
  return all;
}

/** Each place where a text names a subagent as its runtime's model does, as in `subagent_type: "plugin:name"`. */
export function keyedCalls(text: string, dialect: string | undefined) {
  const key = callKeyOf(dialect);
  if (key === undefined || !text.includes(key)) return [];
  const call = String.raw`\b${key}(["'\x60]? ?(?:[:=] ?["'\x60]?|["'\x60]))([\w-]{1,100}(?:::?[\w-]{1,100}){0,2})`;
  return Array.from(text.matchAll(new RegExp(call, "g")), ({ 1: gap = "", 2: name = "", index: start }) => ({
    start,
    key,
    nameStart: start + key.length + gap.length,
    name,
  }));
}
