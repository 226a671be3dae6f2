// Which codes `check` reports, and the severity that the config gives each.

import { CODES, CODES_BY_AREA } from "../model/codes.ts";
import { type Diagnostic, fail } from "../model/diagnostics.ts";
import { own } from "../model/json.ts";
import { likelySpelling } from "../model/text/spelling.ts";
import type { Project } from "./config.ts";
import type { Config } from "./config-schema.ts";

const TUNABLE_ERRORS = ["duplicate-skill", "unenforced-restriction", "target-limit"];

/** A skill that cannot be read has not been checked, so such an error stays one. */
export const isTunable = (code: string): boolean =>
  code in CODES_BY_AREA.CHECKING || TUNABLE_ERRORS.includes(code) || own(CODES, code)?.[0] !== "error";

type Rules = NonNullable<Config["rules"]>;

/** Gives a finding its configured severity, or nothing if its rule is off. */
export function severitiesOf(project: Project | undefined): (found: Diagnostic) => Diagnostic | undefined {
  if (!project) return (found) => found;
  const { rules = {}, rulesByPath = {} } = project.config;
  checkRules(rules, project, "rules");
  for (const [glob, each] of Object.entries(rulesByPath)) checkRules(each, project, "rulesByPath", glob);
  return (found) => {
    const globs = (found.file && project.globsOf?.(found.file)) || [];
    const ofPaths = globs.map((glob) => own(rulesByPath[glob], found.code));
    const severity = ofPaths.findLast(Boolean) ?? own(rules, found.code) ?? found.severity;
    return severity === "off" ? undefined : { ...found, severity };
  };
}

function checkRules(rules: Rules, project: Project, ...keys: string[]): void {
  for (const code of Object.keys(rules)) {
    const at = () => ({ ...project.locate(...keys, code), path: [...keys, code].join(".") });
    if (!own(CODES, code)) {
      const meant = likelySpelling(code, Object.keys(CODES));
      fail("invalid-field", `There is no rule called "${code}".`, {
        ...at(),
        hint: meant && `Did you mean "${meant}"?`,
      });
    }
    if (!isTunable(code) && rules[code] !== "error")
      fail("invalid-field", `"${code}" keeps a skill from being checked, so it stays an error.`, at());
  }
}
