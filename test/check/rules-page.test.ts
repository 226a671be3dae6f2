// docs/rules.md is made here, from the code.
import { expect, test } from "vitest";
import { targets } from "../../src/compiler/targets.ts";
import { CODES, CODES_BY_AREA } from "../../src/model/codes.ts";
import { FIXES } from "../../src/project/check/fix.ts";
import { isTunable } from "../../src/project/severities.ts";

const FROM_READING = [
  "header-repaired",
  "manifest-case",
  "link-case",
  "link-skipped",
  "unknown-key",
  "ignored-field",
  "field-conflict",
  "duplicate-skill",
];

const listed = [...Object.keys(CODES_BY_AREA.CHECKING), ...FROM_READING].sort();
const rulesOf = (severity) =>
  listed
    .filter((code) => CODES[code][0] === severity)
    .map((code) => `- \`${code}\`${FIXES[code] ? " (fixable)" : ""}: ${CODES[code][1]}`)
    .join("\n");

const flaws = [...new Set(targets.flatMap(({ drops = [] }) => drops))].sort().map((flaw) => `\`${flaw}\``);
const budgets = targets.flatMap(({ title, catalogue }) =>
  catalogue
    ? `- ${title}: ${catalogue.characters} characters${catalogue.entry ? `, and ${catalogue.entry} for one description` : ""}`
    : [],
);

const page = `# Rules of \`check\`

<!-- Made by \`npm run update\`. -->

To change a rule, set its code to \`off\`, \`info\`, \`warning\` or \`error\` in [the config](authoring.md#the-config). \`panskill check --fix\` mends the fixable ones.

\`check\` also reports [what reading and compiling would](diagnostics.md). An error that keeps a skill from being read stays one.

In a random sample of 100 findings on 1,000 public skills, all were true of the files, and 95 named a fault (model-labelled). The other five were links that work once the skills are installed together. The 95 include 47 dead links in copies from which files had been left out.

## Errors

${rulesOf("error")}

Against targets, \`invalid-name\` and \`text-too-long\` are warnings, and \`runtime-drops\` names who refuses the skill. It goes by a target's closed set of keys, and by its \`drops\`: ${flaws.join(", ")}.

## Warnings

${rulesOf("warning")}

## Notes

${rulesOf("info")}

## Catalogue budgets

These count names and descriptions, for a context window of 200,000 tokens. Manual-only skills take no room. Built-in and personal skills do, and \`check\` cannot see them.

${budgets.join("\n")}
`;

test("docs/rules.md says what the code does", async () => {
  expect(listed.filter((code) => !isTunable(code))).toEqual([]);
  expect(listed).toEqual(expect.arrayContaining(Object.keys(FIXES)));
  await expect(page).toMatchFileSnapshot("../../docs/rules.md");
});
