// A runtime that reads the source folder itself gets the skill as it stands, so its restrictions must hold as they stand.

import { parseHeader, unfenced } from "../../formats/skill-md/header.ts";
import { POLICY_FILE, withPolicy } from "../../formats/skill-md/policy-file.ts";
import { diagnostic, type Report } from "../../model/diagnostics.ts";
import type { LoadedSkill } from "../../model/format.ts";
import type { Target } from "../../model/target.ts";
import { missingLine } from "./flag.ts";
import { hidingAdvice } from "./hiding-rules.ts";
import type { Placement } from "./routes.ts";
import { type PlaceOptions, shownBy } from "./shared-folder.ts";

const MOVE_OUT = "Move the skills to a folder that no runtime reads, and each gets a build of its own.";

export function checkInPlace(
  loaded: LoadedSkill,
  { folder, readers }: Placement,
  options: PlaceOptions,
  report: Report,
): void {
  const { skill, source, locate } = loaded;
  for (const reader of readers) {
    const reads = `${reader.title} reads "${skill.name}" from ${folder} as it stands`;
    const at = (path: string) => ({ ...locate(path), path, target: reader.name, hint: MOVE_OUT });
    if (source.format !== "skill-md") {
      report(diagnostic("read-in-place", `${reads}, and finds no SKILL.md.`, at("name")));
      continue;
    }
    if (skill.deniedTools?.length && !reader.header?.keys.includes("disallowed-tools"))
      report(diagnostic("read-in-place", `${reads}, and takes no tools away.`, at("deniedTools")));
    const remedy = skill.modelInvocable === false && remedyFor(reader, loaded, options);
    if (!remedy) continue;
    const message = `${reads}, and lets the model start it although it is manual-only. ${remedy}`;
    report(
      diagnostic(
        options.allowUnenforced ? "restriction-weakened" : "unenforced-restriction",
        message,
        at("modelInvocable"),
      ),
    );
  }
}

/** What would keep the skill from this runtime's model, unless something does already. */
function remedyFor(reader: Target, { skill, resources }: LoadedSkill, options: PlaceOptions): string | undefined {
  switch (reader.manualOnly) {
    case undefined:
      return "panskill knows no means against that there; --allow-unenforced accepts it.";
    case "omit-description":
      if (skill.description === undefined || shownBy(skill.name, [reader], options.hidingRules).length === 0) return;
      return hidingAdvice(reader, options.scope) ?? "Take the description out.";
    case "policy-file":
      if (withPolicy(skill, resources) === resources) return;
      return `Put \`policy: { allow_implicit_invocation: false }\` in the skill's ${POLICY_FILE}.`;
    case "field": {
      const header = parseHeader(unfenced(skill.source.header ?? "") ?? "");
      const lacking = missingLine(reader, "data" in header ? header.data : {});
      return lacking && `Put \`${lacking}\` in its frontmatter.`;
    }
    default:
      return undefined;
  }
}
