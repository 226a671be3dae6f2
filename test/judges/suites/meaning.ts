// Does a compiled skill mean in the client what it meant in the source? Judged by what the client sends to a model.
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { freshFolder, panskill, run } from "../../../bench/harness.ts";
import { targetNamed } from "../../../src/compiler/targets.ts";
import { writeTree } from "../../support/tree.ts";
import { callOf, judge, modelIsOffered, modelSees } from "../clients.ts";
import { ALL_CLIENTS, type ClientName, chosen, type Sandbox, sandbox } from "../sandbox.ts";

const folderOf = (client: ClientName): string => targetNamed(client).folders?.project[0] as string;

function compiledFor(client: ClientName, files: Record<string, unknown>, statuses = [0]): Sandbox {
  const box = sandbox();
  const source = writeTree(freshFolder(), files);
  run(panskill("convert", source, "--to", client, "-o", folderOf(client)), box.project, statuses);
  return box;
}

function copiedFor(client: ClientName, files: Record<string, unknown>): Sandbox {
  const box = sandbox();
  writeTree(join(box.project, folderOf(client)), files);
  return box;
}

const skill = (name: string, keys: string, body: string): string => `---\nname: ${name}\n${keys}\n---\n${body}\n`;

const TEXT =
  "Pay $5,000 or $0 or $1 for $ARGUMENTS in ${CLAUDE_SKILL_DIR}, then !`touch ran` and\n```!\ntouch ran\n```\nEND";
const aeon = JSON.parse(
  readFileSync(resolve(import.meta.dirname, "../../../examples/expense-approval/skill.aeon.json"), "utf8"),
);
const inert = {
  "skill.aeon.json": { ...aeon, slug: "inert", steps: [{ order: 0, type: "lookup", description: TEXT }] },
};
// With these, an inline command would be approved, so only the rewriting can keep it from running.
const APPROVING = { ".claude/settings.local.json": { permissions: { allow: ["Bash"] } } };

for (const client of chosen(["claude", "opencode", "kilo"])) {
  const box = compiledFor(client, inert);
  writeTree(box.project, APPROVING);
  const [sent = ""] = /Pay \$[\s\S]*?END/.exec(await modelSees(client, box, "/inert", "alpha", "beta")) ?? [];
  const isVerbatim = sent.replace(/\s|\\(?=!)/g, "") === TEXT.replace(/\s/g, "");
  judge(`${client} takes an Aeon step as text`, isVerbatim && !existsSync(join(box.project, "ran")), sent);

  const control = sandbox();
  writeTree(control.project, {
    ...APPROVING,
    ".claude/skills/inert/SKILL.md": skill("inert", "description: A control.", TEXT),
  });
  const live = await modelSees(client, control, "/inert", "alpha", "beta");
  judge(
    `${client} acts on the same text after a plain copy`,
    // Kilo takes a project's inline command out instead of running it.
    live.includes("for alpha beta in") &&
      (client === "kilo" ? !live.includes("!`touch ran`") : existsSync(join(control.project, "ran"))),
  );
}

const MOVE = "Move $0 to $1, or $from to $ARGUMENTS[1].";
const moving = (body: string) => ({
  "move/SKILL.md": skill("move", "description: Moves.\narguments: [from, to]", body),
});
const moved = (client: ClientName, box: Sandbox) => modelSees(client, box, callOf(client, "move"), "alpha", "beta");

for (const client of chosen(["claude", "opencode", "kilo", "kimi"])) {
  const lands = (sent: string): boolean => sent.includes("Move alpha to beta, or alpha to beta.");
  const sent = await moved(client, compiledFor(client, moving(MOVE)));
  judge(`${client} puts each argument in its place`, lands(sent), String(sent.match(/Move .*/g)));
  // Claude Code and Kimi read the source's own syntax.
  const isNative = targetNamed(client).syntax?.firstArgument === 0;
  const control = await moved(client, copiedFor(client, moving(isNative ? MOVE.replace("$0", "$1") : MOVE)));
  judge(
    `${client}: control: not so in a ${isNative ? "spoiled" : "plain"} copy`,
    /Move \w+ to/.test(control) && !lands(control),
  );
}

for (const client of chosen(["cline", "qwen", "pi", "droid"])) {
  const sent = await moved(client, compiledFor(client, moving(MOVE)));
  const explained = ["Move <from> to <to>, or <from> to <to>.", "Fill in `<from>`", "alpha beta"];
  judge(
    `${client} gives the model the arguments beside named slots`,
    explained.every((text) => sent.includes(text)),
    String(sent.match(/.*(Move |alpha|<from>).*/g)),
  );
  const control = await moved(client, copiedFor(client, moving(MOVE)));
  judge(`${client}: control: a plain copy keeps its placeholders`, control.includes(MOVE));
}

const flagged = (flag: string) => ({
  "open-skill/SKILL.md": skill("open-skill", "description: Anyone may start this.", "Go."),
  "manual-skill/SKILL.md": skill("manual-skill", `description: Only a person starts this.\n${flag}: yes`, "Go."),
  "dashed-skill/SKILL.md": skill("dashed-skill", `description: One --- two.\n${flag}: true`, "Go."),
});
const FLAG = "disable-model-invocation";

for (const client of chosen(ALL_CLIENTS)) {
  const { manualOnly } = targetNamed(client);
  if (manualOnly === "confirmation") continue;
  const offered = async (box: Sandbox): Promise<string> =>
    [...new Set((await modelIsOffered(client, box)).match(/(open|manual|dashed)-skill/g))].sort().join();
  // Where a client has no means, the manual-only skills are refused.
  const compiled = await offered(compiledFor(client, flagged(FLAG), [manualOnly ? 0 : 1]));
  judge(`${client} offers the model an open skill and no manual-only one`, compiled === "open-skill", compiled);
  const [copy, flag] = manualOnly === "field" ? ["a copy without the flag", "unknown-key"] : ["a plain copy", FLAG];
  const control = await offered(copiedFor(client, flagged(flag)));
  judge(`${client}: control: it offers them after ${copy}`, control.includes("manual-skill"), control);
}
