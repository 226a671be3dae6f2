// A client's own settings, where they keep a skill from the model.

import { existsSync, readFileSync } from "node:fs";
import { isObject, type JsonObject, own } from "../../model/json.ts";
import type { Target } from "../../model/target.ts";
import { parseJsonWithComments } from "../../model/text/json.ts";
import { pathAt } from "./home.ts";
import { type Scope, shownIn } from "./routes.ts";

export type HidingRule = NonNullable<Target["hidingRule"]>;

/** `isLater` is set where it follows all rules for skills, so that it overrules a denial that is added to them. */
type Rule = [pattern: string, hides: boolean, isLater?: boolean];

/** By runtime: its name patterns in order, and the same for each agent that adds its own. Plain JSON, so it can key a cache. */
export type HidingRules = Record<string, Rule[][]>;

/** `base` is the project's root, or `~`. Throws a SkillError if a settings file is broken. */
export function readHidingRules(runtimes: readonly Target[], scope: Scope, base: string): HidingRules {
  const rules: HidingRules = {};
  for (const { name, hidingRule } of runtimes) {
    const files = hidingRule?.[scope].map((file) => pathAt(base, file)) ?? [];
    if (hidingRule && files.length > 0) rules[name] = rulesOfFiles(files, hidingRule);
  }
  return rules;
}

/** The files come weakest first. */
export function rulesOfFiles(files: readonly string[], { path, value, agentsKey }: HidingRule): Rule[][] {
  const settings = files.map(settingsIn).reduce((earlier, later) => merged(earlier, later, path.length), {});
  const common = rulesIn(settings, path, value);
  const agents = Object.values(asMapping(agentsKey && valueAt(settings, [agentsKey]))).filter(isObject);
  const ofAgents = agents.map((agent) => rulesIn(agent, path, value).map(asLater)).filter(({ length }) => length > 0);
  return [common, ...ofAgents.map((rules) => [...common, ...rules])];
}

const settingsIn = (file: string): unknown =>
  (existsSync(file) && parseJsonWithComments({ file, text: readFileSync(file, "utf8") })) || {};

const valueAt = (settings: unknown, path: readonly string[]): unknown =>
  path.reduce((value, key) => (isObject(value) ? own(value, key) : undefined), settings);

export const hasRulesForSkills = (file: string, { path }: HidingRule): boolean =>
  valueAt(settingsIn(file), path) !== undefined;

const asMapping = (value: unknown): JsonObject => (isObject(value) ? value : { "*": value });

/** A later file sets a key's value, but the key keeps its place. For `depth` levels, a plain value is that of `*`. */
function merged(earlier: unknown, later: unknown, depth: number): unknown {
  if (earlier === undefined || (depth <= 0 && !(isObject(earlier) && isObject(later)))) return later;
  const before = asMapping(earlier);
  const entries = Object.entries(asMapping(later)).map(([key, each]) => [
    key,
    merged(own(before, key), each, depth - 1),
  ]);
  return { ...before, ...Object.fromEntries(entries) };
}

const asLater = ([pattern, hides]: Rule): Rule => [pattern, hides, true];

function rulesIn(value: unknown, [step, ...rest]: readonly string[], denial: string): Rule[] {
  if (!isObject(value)) return [["*", value === denial]];
  if (step === undefined) return Object.entries(value).map(([pattern, each]) => [pattern, each === denial]);
  const keys = Object.keys(value).filter((key) => matches(key, step));
  const place = keys.indexOf(step);
  return keys.flatMap((key, index) => {
    const rules = rulesIn(value[key], rest, denial);
    return place !== -1 && index > place ? rules.map(asLater) : rules;
  });
}

const lastRule = (rules: readonly Rule[], skill: string): Rule | undefined =>
  rules.findLast(([pattern]) => matches(pattern, skill));

export const isHidden = (rules: HidingRules, runtime: Target, skill: string): boolean =>
  own(rules, runtime.name)?.every((each) => lastRule(each, skill)?.[1]) === true;

/** Whether an agent's own settings let the skill through, whatever the client's say. */
export const overrules = (agent: JsonObject, { path, value }: HidingRule, skill: string): boolean =>
  lastRule(rulesIn(agent, path, value), skill)?.[1] === false;

/** Whether a denial holds, or would as the last rule for skills. One that allows the skill by name is never overruled. */
export const canHide = (rules: HidingRules, runtime: Target, skill: string): boolean =>
  own(rules, runtime.name)?.every((each) => {
    const [, hides, isLater] = lastRule(each, skill) ?? [];
    return hides || (!isLater && each.every(([pattern, denies]) => denies || pattern !== skill));
  }) === true;

/** `*` stands for any text, and `?` for one character. Nothing else is special. */
function matches(pattern: string, name: string): boolean {
  if (!/[*?]/.test(pattern)) return pattern === name;
  const source = pattern.replace(/\*+|\W/g, (mark) => (mark[0] === "*" ? ".*" : mark === "?" ? "." : `\\${mark}`));
  return new RegExp(`^${source}$`).test(name);
}

/** What to do about a skill that `canHide` finds shown. */
export function hidingAdvice({ hidingRule }: Target, scope: Scope): string | undefined {
  if (!hidingRule) return undefined;
  const { path, value, [scope]: files } = hidingRule;
  const file = shownIn(scope, files[0] ?? "its settings");
  return `A rule of yours in ${file} lets it through; follow that with a "${value}" for the skill under ${path.join(".")}.`;
}
