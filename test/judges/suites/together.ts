// One project, built for all eleven clients, which read one another's folders. Cline and Kilo ignore the manual-only
// flag, so such a skill must reach the others by folders that those two do not read.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CORPUS } from "../../../bench/harness.ts";
import { writeTree } from "../../support/tree.ts";
import { callOf, judge, modelIsOffered, modelSees, prompt } from "../clients.ts";
import { loadedSkills } from "../listing.ts";
import { answering, textOf } from "../model.ts";
import { build, MANUAL, manual, projectFor, skill, untidy } from "../project.ts";
import { ALL_CLIENTS, type ClientName, chosen, sandbox } from "../sandbox.ts";

/** Claude Code's only folder is one that the other two read. */
const WITHOUT: ClientName[] = ["claude", "cline", "kilo"];
const BODY = "Count down from ten.";

const box = projectFor(ALL_CLIENTS, { ...untidy, ...manual });
cpSync(join(CORPUS, "obra+superpowers"), join(box.project, "skills"), { recursive: true });
const { skills, diagnostics } = build(box, [1]);
const errors = diagnostics.filter(({ severity }) => severity === "error");
judge(
  "build refuses nothing but the manual-only skill",
  errors.every(({ code }) => code === "unenforced-restriction"),
  JSON.stringify(errors),
);
const open = [...new Set(skills.map(({ name }) => name))].filter((name) => name !== MANUAL);

// The controls: the same sources copied to the shared folders, and a manual-only skill that has lost its flag.
const copied = sandbox();
for (const folder of [".agents", ".claude"])
  writeTree(join(copied.project, folder), { ...untidy, ...skill(MANUAL, "description: Launches.", BODY) });

for (const client of chosen(ALL_CLIENTS)) {
  const names = (await loadedSkills(client, box)).map(({ name }) => name);
  const wrong = open.filter((name) => names.filter((each) => each === name).length !== 1);
  judge(`${client} loads each of the ${open.length} open skills once`, wrong.length === 0, wrong.join(", "));

  if (client === "gemini") {
    // It hides no skill, but asks before each, and nobody is there to agree.
    const call = () => answering({ name: "activate_skill", input: { name: MANUAL } });
    const [unasked, approved] = [
      await prompt(client, box, ["hi"], call(), []),
      await prompt(client, box, ["hi"], call()),
    ];
    judge(
      `${client} does not let the model start the manual-only one unasked`,
      unasked.requests.length > 1 && !textOf(unasked.requests).includes(BODY),
    );
    judge(`${client}: control: it does once the user has approved that`, textOf(approved.requests).includes(BODY));
    continue;
  }
  const seen = await modelIsOffered(client, box);
  judge(
    `${client} offers the model other skills but not the manual-only one`,
    seen.includes("quoted-flag") && !seen.includes(MANUAL),
  );
  judge(
    `${client}: control: it offers a copy without the flag`,
    (await modelIsOffered(client, copied)).includes(MANUAL),
  );

  if (WITHOUT.includes(client)) judge(`${client} does not load it at all`, !names.includes(MANUAL));
  // Copilot CLI starts a skill only from a terminal.
  else if (client === "copilot") judge(`${client} lists it for the user`, names.includes(MANUAL));
  else judge(`${client} lets the user start it`, (await modelSees(client, box, callOf(client, MANUAL))).includes(BODY));
}

// Kilo obeys OpenCode's rule too, but must not depend on it.
rmSync(join(box.project, "opencode.json"));
for (const client of chosen(["kilo"]))
  judge(`${client} needs no rule for that`, !(await modelIsOffered(client, box)).includes(MANUAL));
