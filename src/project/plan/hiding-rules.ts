// A client's own settings, where they keep a skill from the model.

import { existsSync, readFileSync } from "node:fs";

import picomatch from "picomatch";
import { isObject, own } from "../../model/json.ts";
import type { Target } from "../../model/target.ts";
import { parseJsonWithComments } from "../../model/text/json.ts";
import { pathAt } from "./home.ts";
import type { Scope } from "./routes.ts";

/** `isLater` is set where a wider key follows the one for skills, so that it overrules whatever stands there. */
type Rule = [pattern: string, hides: boolean, isLater?: boolean];

/** By runtime: its name patterns in order. Plain JSON, so it can key a cache. */
export type HidingRules = Record<string, Rule[]>;

/** `base` is the project's root, or `~`. Throws a SkillError if a settings file is broken. */
export function readHidingRules(runtimes: readonly Target[], scope: Scope, base: string): HidingRules {
  const rules: HidingRules = {};
  for (const { name, hidingRule } of runtimes) {
    if (!hidingRule?.[scope].length) continue;
    const files = hidingRule[scope].map((file) => pathAt(base, file)).filter((file) => existsSync(file));
    rules[name] = files.flatMap((file) => {
      const settings = parseJsonWithComments({ file, text: readFileSync(file, "utf8") });
      return settings === undefined ? [] : rulesIn(settings, hidingRule.path, hidingRule.value);
    });
  }
  return rules;
}

function rulesIn(value: unknown, [step, ...rest]: readonly string[], denial: string): Rule[] {
  if (!isObject(value)) return [["*", value === denial]];
  if (step === undefined) return Object.entries(value).map(([pattern, each]) => [pattern, each === denial]);
  const keys = Object.keys(value).filter((key) => matches(key, step));
  const place = keys.indexOf(step);
  return keys.flatMap((key, index) =>
    rulesIn(value[key], rest, denial).map(
      ([pattern, hides, isLater]): Rule => [pattern, hides, isLater || (place !== -1 && index > place)],
    ),
  );
}

const lastRule = (rules: HidingRules, runtime: Target, skill: string): Rule | undefined =>
  own(rules, runtime.name)?.findLast(([pattern]) => matches(pattern, skill));

export const isHidden = (rules: HidingRules, runtime: Target, skill: string): boolean =>
  lastRule(rules, runtime, skill)?.[1] === true;

/** Whether a denial holds, or would once it is added. The user's own rule for that name is never overruled. */
export function canHide(rules: HidingRules, runtime: Target, skill: string): boolean {
  const [, hides, isLater] = lastRule(rules, runtime, skill) ?? [];
  return hides || (!isLater && own(rules, runtime.name)?.every(([pattern]) => pattern !== skill) === true);
}

/** `*` stands for any text, and `?` for one character. Nothing else is special. */
const matches = (pattern: string, name: string): boolean =>
  /[*?]/.test(pattern) ? picomatch.isMatch(name, pattern.replace(/[^\w*?]/g, "\\$&"), { dot: true }) : pattern === name;

/** What to do about a skill that `canHide` finds shown. */
export const hidingAdvice = ({ hidingRule }: Target, scope: Scope): string | undefined =>
  hidingRule &&
  `A rule of yours under ${hidingRule.path.join(".")} in ${scope === "user" ? "~/" : ""}${hidingRule[scope][0]} lets it through; make that "${hidingRule.value}".`;
