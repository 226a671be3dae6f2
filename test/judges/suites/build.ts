// One project, built for the five usual clients: does each load what was built, and keep manual-only skills from its model?
import { once } from "node:events";
import { cpSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { CORPUS, panskill, run } from "../../../bench/harness.ts";
import { targetNamed } from "../../../src/compiler/targets.ts";
import { judge, modelSees } from "../clients.ts";
import { loadedSkills } from "../listing.ts";
import { build, MANUAL, manual, projectFor, skill, untidy } from "../project.ts";
import { type Sandbox, start, USUAL_CLIENTS, type UsualClient } from "../sandbox.ts";

async function judgeHidden(box: Sandbox, clients: readonly UsualClient[], when: string): Promise<void> {
  for (const client of clients.filter((each) => targetNamed(each).manualOnly !== "confirmation")) {
    const seen = await modelSees(client, box, "hi");
    judge(
      `${when}, ${client} offers the model other skills but not the manual-only one`,
      seen.includes("quoted-flag") && !seen.includes(MANUAL),
    );
  }
}

const box = projectFor(USUAL_CLIENTS, { ...untidy, ...manual });
cpSync(join(CORPUS, "obra+superpowers"), join(box.project, "skills"), { recursive: true });
const built = [...new Set(build(box).skills.map(({ name }) => name))];
for (const client of USUAL_CLIENTS) {
  const names = (await loadedSkills(client, box)).map(({ name }) => name);
  const wrong = built.filter((name) => names.filter((each) => each === name).length !== 1);
  judge(
    `${client} loads each of the ${built.length} skills once`,
    built.includes(MANUAL) && wrong.length === 0,
    wrong.join(", "),
  );
}
await judgeHidden(box, USUAL_CLIENTS, "with the denial that build wrote");
for (const [client, command] of [
  ["claude", "/"],
  ["codex", "$"],
  ["opencode", "/"],
] as const)
  judge(
    `a user can still start it in ${client}`,
    (await modelSees(client, box, command + MANUAL)).includes("Count down from ten."),
  );

rmSync(join(box.project, "opencode.json"));
judge(
  "without the rule, opencode would offer that output to the model",
  (await modelSees("opencode", box, "hi")).includes(MANUAL),
);

/** Gemini CLI hides no skill, but asks before each. Here a model calls for one, and nobody is there to agree. */
async function geminiHandsOver(...flags: string[]): Promise<boolean> {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    requests.push(await text(request));
    const call = { functionCall: { name: "activate_skill", args: { name: MANUAL } } };
    const parts = [requests.some((body) => body.includes("functionResponse")) ? { text: "Done." } : call];
    const answer = { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] };
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${JSON.stringify(answer)}\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const env = {
    GEMINI_API_KEY: "mock",
    GOOGLE_GEMINI_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  };
  await start("gemini", ["-m", "gemini-2.5-flash", ...flags, "-p", "hi"], box, { env });
  server.close().closeAllConnections();
  if (requests.length < 2) throw new Error("Gemini CLI did not answer the model's call.");
  return requests.some((body) => body.includes("Count down from ten."));
}
judge("gemini does not let the model start the manual-only skill unasked", !(await geminiHandsOver()));
judge("gemini lets it once the user has approved that", await geminiHandsOver("--allowed-tools", "activate_skill"));

const priced = projectFor(["opencode"], skill("priced", "description: Quotes.", "It costs $50K. END"));
build(priced);
judge(
  "opencode replaces an amount such as $50K, as `check` warns",
  /It costs (?!\$50K).*END/.test(await modelSees("opencode", priced, "/priced", "alpha")),
);

const SMALL_WINDOW = { model: "claude-haiku-4-5" };
for (const [count, fits] of [
  [2, true],
  [20, false],
] as const) {
  const marks = Array.from({ length: count }, (_, n) => `mark${n}.`);
  const files = marks.map((mark, n) => skill(`s${n}`, `description: ${"Words. ".repeat(70)}${mark}`));
  const crowded = projectFor(["claude"], Object.assign({ ".claude/settings.json": SMALL_WINDOW }, ...files));
  build(crowded);
  const seen = await modelSees("claude", crowded, "hi");
  const warns = run(panskill("check", "--json"), crowded.project).stdout.includes("catalogue-budget");
  const shown = marks.filter((mark) => seen.includes(mark)).length;
  judge(
    `claude shows ${shown} of ${count} descriptions, and check ${warns ? "warns" : "is silent"}`,
    (shown === count) === fits && warns !== fits,
  );
}
