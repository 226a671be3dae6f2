// https://agentskills.io/specification

import { statesDescription } from "../../../formats/skill-md/frontmatter.ts";
import { read } from "../../../formats/skill-md/read.ts";
import { type Diagnostic, diagnostic, unlessFaulty } from "../../../model/diagnostics.ts";
import { CARRY_FILE } from "../../../model/files.ts";
import { kindOf } from "../../../model/json.ts";
import { compareAuthorSpecHint, getKnownField, getSpecSnapshot } from "../../../model/spec/index.ts";
import { nameFor } from "../../lower/name.ts";
import { targetNamed } from "../../targets.ts";
import { isSkillMd, type LintedSkill, type Rule } from "../rule.ts";

const ADVISED_LINES = 500;

export const specRules: Rule = (linted, report) => {
  const { source, frontmatter, locate, targets } = linted;
  if (!isSkillMd(source)) return;
  const { skill, ownName } = asItStands(linted);
  const { metadata = {} } = skill;
  const name = ownName ?? skill.name;
  const at = (path: string) => ({ ...locate(path), path });
  // Against targets, what counts as an error is for those targets to say.
  const breach = (found: Diagnostic): void => report(targets.length > 0 ? { ...found, severity: "warning" } : found);

  const fitting = nameFor(name, targetNamed("agentskills"));
  if (fitting !== name) {
    const expected = "1 to 64 lower-case letters, digits and single hyphens";
    breach(
      diagnostic("invalid-name", `The specification does not allow the name "${name}".`, {
        ...at("name"),
        expected,
        actual: name,
        hint: `Try "${fitting}".`,
      }),
    );
  } else if (source.folderName && source.folderName.normalize() !== name.normalize()) {
    const hint = "Rename one of the two. Claude Code goes by the folder, and most others by the name.";
    report(
      diagnostic("name-mismatch", `The skill "${name}" lies in a folder called "${source.folderName}".`, {
        ...at("name"),
        hint,
      }),
    );
  }
  // Its own runtime does without these, or it would not have been read.
  if (!frontmatter) {
    const details = {
      ...at("frontmatter"),
      hint: "Start the file with `---`, a name, a description, and `---` again.",
    };
    breach(diagnostic("missing-frontmatter", "The file has no frontmatter, which most runtimes need.", details));
  } else if (!statesDescription(frontmatter) && skill.modelInvocable !== false)
    breach(
      diagnostic("missing-description", "The frontmatter has no description.", {
        ...at("description"),
        hint: `Add \`description: ${skill.description}\`, or a better one.`,
      }),
    );
  if (frontmatter && !frontmatter.meant.data.name && !frontmatter.meant.data["graphorin-name"])
    report(
      diagnostic("missing-name", "The frontmatter has no name.", { ...at("name"), hint: `Add \`name: ${name}\`.` }),
    );

  for (const field of ["description", "compatibility"] as const) {
    const limit = getKnownField(field)?.maxLength ?? Infinity;
    const text = (skill[field] ?? "").trim();
    const length = text.length <= limit ? text.length : [...text].length;
    if (length <= limit) continue;
    const details = {
      ...at(field),
      expected: `at most ${limit} characters`,
      actual: `${length} characters`,
      hint: "Move the detail into the instructions.",
    };
    breach(
      diagnostic(
        "text-too-long",
        `The ${field} is longer than the ${limit} characters that the specification allows.`,
        details,
      ),
    );
  }

  const [key, value] = Object.entries(metadata).find(([, each]) => typeof each !== "string") ?? [];
  if (key !== undefined)
    report(
      diagnostic("metadata-not-text", `The specification wants text for "metadata.${key}".`, {
        ...at(`metadata.${key}`),
        expected: "text",
        actual: kindOf(value),
      }),
    );

  const lines = linesIn(skill.body.trim());
  if (lines > ADVISED_LINES) {
    const hint = "Move what is seldom needed into files beside SKILL.md, and link to them.";
    report(
      diagnostic(
        "long-body",
        `The instructions have ${lines} lines, and the specification advises ${ADVISED_LINES} at most.`,
        { ...at("body"), hint },
      ),
    );
  }

  const edition = skill.extensions?.graphorin?.["anthropic-spec"];
  if (edition !== undefined && compareAuthorSpecHint(String(edition)) === "newer") {
    const message = `The skill follows the specification of ${edition}, and panskill that of ${getSpecSnapshot().snapshotDate}.`;
    report(diagnostic("newer-spec", message, { ...at("graphorin-anthropic-spec"), hint: "Update panskill." }));
  }
};

function linesIn(text: string): number {
  let lines = 1;
  for (let end = text.indexOf("\n"); end !== -1; end = text.indexOf("\n", end + 1)) lines++;
  return lines;
}

/** A runtime reads the SKILL.md, and not what a carry file would restore. */
function asItStands(linted: LintedSkill): Pick<LintedSkill, "skill" | "ownName"> {
  const { source } = linted;
  const isOutput = source.folderName !== undefined && source.file(CARRY_FILE) !== undefined;
  return (isOutput && unlessFaulty(() => read(source, { report() {} }))) || linted;
}
