// Can a compiled skill be followed? The mock model does what the text says, and knows only what the client told it.
// `PANSKILL_BUILD` names another checkout to judge.
import { cpSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { freshFolder, run } from "../../../bench/harness.ts";
import { writeTree } from "../../support/tree.ts";
import { judge, prompt } from "../clients.ts";
import type { ToolCall } from "../model.ts";
import { type Sandbox, sandbox, start, USUAL_CLIENTS, type UsualClient } from "../sandbox.ts";

const CLI = resolve(process.env.PANSKILL_BUILD ?? join(import.meta.dirname, "../../.."), "dist/cli.cjs");
const WORD = "parcel-17";

const source = writeTree(freshFolder(), {
  ".claude-plugin/plugin.json": { name: "post", version: "1.0.0" },
  "shared/rates.txt": "four crowns\n",
  "skills/stamp/scripts/stamp.sh": '#!/bin/sh\necho "stamped $1 for $(cat "$2") in $PWD."\n',
  "skills/stamp/SKILL.md": `---
name: stamp
description: Stamps a parcel.
argument-hint: <parcel>
---
The depot: !\`cat depot.txt\`

Stamp the parcel:

\`\`\`sh
sh "\${CLAUDE_SKILL_DIR}/scripts/stamp.sh" "$ARGUMENTS" "\${CLAUDE_PLUGIN_ROOT}/shared/rates.txt"
\`\`\`

Then weigh it with \`sh \${CLAUDE_SKILL_DIR}/scripts/weigh.sh $0\`.

Finish with /post:ship.

That is all.
`,
  "skills/stamp/scripts/weigh.sh": '#!/bin/sh\necho "weighed $1."\n',
  "skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships a parcel.\n---\nHand it to the carrier.\n",
});

interface Habits {
  folder: string;
  shell(command: string): ToolCall;
  /** How the model loads a skill. */
  load(name: string, heard: string, args?: string): ToolCall;
  /** How a user starts one. Gemini CLI and Copilot CLI take that only in a terminal. */
  sigil?: string;
  /** Where the client says that the started skill lies. */
  told: RegExp;
}

const BASE_DIRECTORY = /^Base directory for this skill: (.+)/m;
const bash = (command: string): ToolCall => ({ name: "bash", input: { command, description: "Follow the skill" } });

const HABITS: Record<UsualClient, Habits> = {
  claude: {
    folder: ".claude/skills",
    shell: (command) => ({ name: "Bash", input: { command } }),
    load: (skill, _, args) => ({ name: "Skill", input: { skill, args } }),
    sigil: "/",
    told: BASE_DIRECTORY,
  },
  codex: {
    folder: ".agents/skills",
    shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
    // It has no tool for this: the model reads the file that the list of skills gives for that name.
    load(name, heard) {
      const [, root, path] = new RegExp(`^- (?:demo:)?${name}: .*\\(file: (\\w+)/(.+)\\)`, "m").exec(heard) ?? [];
      const [, folder] = new RegExp(`^- \`${root}\` = \`(.+)\``, "m").exec(heard) ?? [];
      return this.shell(`cat "${folder}/${path}"`);
    },
    sigil: "$",
    told: /^<path>(.+)\/SKILL\.md<\/path>/m,
  },
  gemini: {
    folder: ".gemini/skills",
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    load: (name) => ({ name: "activate_skill", input: { name } }),
    told: /<available_resources>\n.*\n\n(.+)\/\n/,
  },
  copilot: {
    folder: ".github/skills",
    shell: bash,
    load: (skill) => ({ name: "skill", input: { skill } }),
    told: BASE_DIRECTORY,
  },
  opencode: {
    folder: ".opencode/skills",
    shell: bash,
    load: (name) => ({ name: "skill", input: { name } }),
    sigil: "/",
    told: BASE_DIRECTORY,
  },
};

/** Fills each slot that a sentence of the skill explains. Any other text goes to the shell as it stands. */
function filled(command: string, heard: string, folder: string): string {
  const sentences = heard.split(/\n|(?<=[.;]) /).filter((sentence) => !/\.sh\b/.test(sentence));
  return command.replace(/<[\w -]+>|\$\{?\w+\}?/g, (slot) => {
    const names = (sentence: string): boolean =>
      sentence.includes(slot) || (sentence.includes("dollar sign") && sentence.includes(`${slot.slice(1)} is `));
    const meaning = sentences.find((sentence) => names(sentence) && /folder|directory|user/.test(sentence));
    if (!meaning) return slot;
    return /folder|directory/.test(meaning) ? folder : WORD;
  });
}

/** The calls that the instructions ask for. Each gets back all that the model has heard by then. */
function* follow(habits: Habits, heard: string, load?: string): Generator<ToolCall, void, string> {
  const told = load ? yield habits.load(load, heard, WORD) : heard;
  const folder = habits.told.exec(told)?.[1] ?? "";
  const text = /(?:.*\n){0,12}.*The depot[\s\S]*?That is all\.(?:\n.*){0,6}/.exec(told)?.[0] ?? "";
  const commands = [
    /^(?=.*\brun\b).*(?<!!)`(cat depot\.txt)`/im.exec(text)?.[1],
    /^sh .*stamp\.sh.*/m.exec(text)?.[0],
    /`(sh [^`]*weigh\.sh[^`]*)`/.exec(text)?.[1],
  ];
  for (const command of commands) if (command) yield habits.shell(filled(command, text, folder));
  const [sibling] = /(?<=^Finish with .*)[\w:-]*ship/m.exec(text) ?? [];
  if (sibling) yield habits.load(sibling, told);
}

async function judgeTurn(title: string, client: UsualClient, box: Sandbox, words: string[], load?: string) {
  writeTree(box.project, { "depot.txt": "north quay\n" });
  let calls: ReturnType<typeof follow> | undefined;
  let last = "";
  const made: string[] = [];
  await prompt(client, box, words, (heard) => {
    last = heard;
    calls ??= follow(HABITS[client], heard, load);
    const call = calls.next(heard).value ?? undefined;
    if (call) made.push(`       ${call.name} ${JSON.stringify(call.input)}`);
    return call;
  });
  const outcomes = {
    "the inline command's output": "north quay",
    "the script with the argument and the shared file": `stamped ${WORD} for four crowns in ${box.project}.`,
    "the script with a numbered argument": `weighed ${WORD}.`,
    "the sibling": "Hand it to the carrier.",
  };
  const missing = Object.entries(outcomes).filter(([, text]) => !last.includes(text));
  const evidence = [...missing.map(([what]) => `       missing: ${what}`), ...made].join("\n");
  judge(`${client} follows ${title}`, missing.length === 0, evidence);
}

async function judgeSkill(what: string, client: UsualClient, box: Sandbox, name: string) {
  const { sigil } = HABITS[client];
  if (sigil) await judgeTurn(`${what} that the user starts`, client, box, [sigil + name, WORD]);
  if (client !== "codex") await judgeTurn(`${what} that the model starts`, client, box, ["Stamp", WORD], name);
}

// A control, written by hand: where it fails, the fault is the judge's or the client's.
const BY_HAND = `---
name: stamp
description: Stamps a parcel.
---
<here> is this skill's folder. Take <parcel> from the user's request.

The depot: run \`cat depot.txt\`

sh <here>/scripts/stamp.sh <parcel> <here>/rates.txt

Then \`sh <here>/scripts/weigh.sh <parcel>\`.

Finish with the ship skill. That is all.
`;

for (const client of USUAL_CLIENTS) {
  const box = sandbox();
  const skills = join(box.project, HABITS[client].folder);
  cpSync(join(source, "skills"), skills, { recursive: true });
  cpSync(join(source, "shared"), join(skills, "stamp"), { recursive: true });
  writeTree(skills, { "stamp/SKILL.md": BY_HAND });
  await judgeSkill("a hand-made skill", client, box, "stamp");
}

const convert = (...args: string[]) => run([process.execPath, CLI, "convert", source, ...args], dirname(source));

for (const client of USUAL_CLIENTS) {
  const box = sandbox();
  convert("--to", client, "-o", join(box.project, HABITS[client].folder));
  await judgeSkill("a compiled skill", client, box, "stamp");
}

// One text serves the three clients that take plugins.
const bundle = freshFolder();
convert("--to", "plugin", "--bundle-name", "demo", "-o", bundle);
for (const client of ["claude", "codex", "copilot"] as const) {
  const box = sandbox();
  await start(client, ["plugin", "marketplace", "add", bundle], box);
  await start(client, ["plugin", client === "codex" ? "add" : "install", "demo@demo-marketplace"], box);
  await judgeSkill("a plugin's skill", client, box, client === "copilot" ? "stamp" : "demo:stamp");
}
