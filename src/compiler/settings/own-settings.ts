// Reads a skill's settings for its targets: those in its own frontmatter, and those in its project's config.

import { KINDS, VOCABULARY } from "../../formats/skill-md/vocabulary.ts";
import { type Details, diagnostic, fail, type Report } from "../../model/diagnostics.ts";
import type { SkillFile } from "../../model/files.ts";
import type { ConfigFile, LoadedSkill, Settings } from "../../model/format.ts";
import { isObject, type JsonObject, kindOf, mapValues, own, unlessEmpty } from "../../model/json.ts";
import type { Target } from "../../model/target.ts";
import { proseOf } from "../../model/text/document.ts";
import { locatorFor } from "../../model/text/locate.ts";
import { parseYaml } from "../../model/text/yaml.ts";
import { builtInName } from "../dialects.ts";
import { SETTINGS_KEY, statedSettings, tightened } from "./override.ts";

type Locate = (path: string[]) => Details;

/** Throws a SkillError if the config or a setting is malformed. */
export function readSettings(loaded: LoadedSkill, trusted: boolean, alias?: string): Settings | undefined {
  const { skill, source } = loaded;
  const stated = Object.entries(statedSettings(skill) ?? {}).filter(
    ([name, value]) => builtInName(name) || looksLikeSetting(value),
  );
  const ofSkill = checked(Object.fromEntries(stated), [SETTINGS_KEY], locatorOf(loaded));
  if (!source.config) return unlessEmpty(ofSkill);
  const ofConfig = mergedSettings(
    settingsIn(source.config, skill.name),
    alias === undefined ? {} : settingsIn(source.config, alias),
  );
  if (trusted && !source.config.onlyRestricts) return unlessEmpty(mergedSettings(ofSkill, ofConfig));
  const restricted = mapValues(ofConfig, (setting, name) => {
    const before = own(ofSkill, name) ?? {};
    return setting && before && tightened(loaded, before, setting);
  });
  return unlessEmpty({ ...ofSkill, ...restricted });
}

/** The config wins, key by key. */
export const mergedSettings = (ofSkill: Settings = {}, ofConfig: Settings = {}): Settings => ({
  ...ofSkill,
  ...mapValues(ofConfig, (setting, name) => setting && { ...(own(ofSkill, name) || {}), ...setting }),
});

/** Reading cannot tell a target of the user's own from another tool's entry, so its setting is checked on use. */
export function checkSettingFor(loaded: LoadedSkill, { name }: Target): void {
  const setting = own(statedSettings(loaded.skill), name);
  if (setting !== undefined) checked({ [name]: setting }, [SETTINGS_KEY], locatorOf(loaded));
}

/** `chosen` may hold targets of the user's own. */
export function reportUnknownTargets(loaded: LoadedSkill, chosen: readonly Target[], report: Report): void {
  for (const name of Object.keys(statedSettings(loaded.skill) ?? {})) {
    if (builtInName(name) || isAmong(chosen, name)) continue;
    const details = { ...locatorOf(loaded)([SETTINGS_KEY, name]), path: `${SETTINGS_KEY}.${name}` };
    const message = `There are settings for "${name}", but no target has that name.`;
    report(diagnostic("unknown-target", message, { ...details, hint: "`panskill targets` lists the names." }));
  }
  for (const target of chosen) checkSettingFor(loaded, target);
}

const isAmong = (known: readonly Target[], name: string): boolean => known.some((target) => target.name === name);

const looksLikeSetting = (value: unknown): boolean =>
  value === false || (isObject(value) && Object.keys(value).some((key) => VOCABULARY.has(key)));

const locatorOf =
  ({ skill, locate }: LoadedSkill): Locate =>
  (path) => ({ ...locate(path.slice(0, 2).join(".")), skill: skill.name });

/** All skills of a project share one config, which is parsed once. */
const configs = new WeakMap<SkillFile, { skills: JsonObject; locate: Locate }>();

function settingsIn({ file, location }: ConfigFile, name: string): Settings {
  let config = configs.get(file);
  if (!config) {
    const document = proseOf(file, location);
    const locate = locatorFor(document);
    const { skills = {} } = mappingAt([], parseYaml(document) ?? {}, locate);
    config = { skills: mappingAt(["skills"], skills, locate), locate };
    configs.set(file, config);
  }
  const settings = own(config.skills, name);
  return settings === undefined ? {} : checked(settings, ["skills", name], config.locate);
}

/** Checks what `OverrideSchema` describes, without loading zod. */
function checked(settings: unknown, path: string[], locate: Locate): Settings {
  for (const [name, setting] of Object.entries(mappingAt(path, settings, locate))) {
    if (setting === false) continue;
    if (!isObject(setting)) failAt([...path, name], "`false`, or frontmatter other than `name`", setting, locate);
    for (const [key, value] of Object.entries(setting)) {
      const kind = key === "name" ? undefined : VOCABULARY.get(key)?.kind;
      if (!kind) failAt([...path, name, key], "a frontmatter key other than `name`", key, locate);
      const fits = kind.endsWith("flag") ? typeof value === "boolean" : KINDS[kind].read(value) !== undefined;
      if (!fits && value !== null) failAt([...path, name, key], KINDS[kind].expected, value, locate);
    }
  }
  return withAliasesResolved(settings as Settings);
}

/** What is set for an alias holds for its target. The key stays, since a user's own target may have that name. */
export const withAliasesResolved = (settings: Settings): Settings => ({
  ...Object.fromEntries(Object.entries(settings).map(([name, setting]) => [builtInName(name) ?? name, setting])),
  ...settings,
});

const mappingAt = (path: string[], value: unknown, locate: Locate): JsonObject =>
  isObject(value) ? value : failAt(path, "a mapping", value, locate);

function failAt(keys: string[], expected: string, value: unknown, locate: Locate): never {
  const path = keys.join(".");
  const message = `${path ? `"${path}"` : "The config"} should be ${expected}.`;
  return fail("invalid-field", message, { ...locate(keys), path, expected, actual: kindOf(value) });
}
