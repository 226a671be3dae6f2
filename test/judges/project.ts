// A project that is built for several clients, and skills for it.
import { panskill, run } from "../../bench/harness.ts";
import { writeTree } from "../support/tree.ts";
import { type ClientName, type Sandbox, sandbox } from "./sandbox.ts";

export const skill = (name: string, keys: string, body = "Work.") => ({
  [`skills/${name}/SKILL.md`]: `---\nname: ${name}\n${keys}\n---\n${body}\n`,
});
export const MANUAL = "launch-rockets";
export const manual = skill(MANUAL, "description: Launches.\ndisable-model-invocation: true", "Count down from ten.");

/** As it stands, at least one client drops each of these. */
export const untidy = {
  ...skill("colon", "description: Use when: asked"),
  ...skill("hint", "description: Takes two.\nargument-hint: [a] [b]"),
  ...skill("wordy", `description: ${"Many words. ".repeat(100)}`),
  ...skill("quoted-flag", 'description: Visible.\ndisable-model-invocation: "false"'),
  "skills/marked/SKILL.md": "\uFEFF---\nname: marked\ndescription: Has a mark.\n---\nWork.\n",
  "skills/nameless/SKILL.md": "---\ndescription: Has no name.\n---\nWork.\n",
};

interface Built {
  skills: { name: string }[];
  diagnostics: { code: string; severity: string; target?: string }[];
}

export function build(box: Sandbox, statuses = [0]): Built {
  return JSON.parse(run(panskill("build", "--json"), box.project, statuses).stdout);
}

export function projectFor(clients: readonly ClientName[], files: Record<string, unknown>): Sandbox {
  const box = sandbox();
  writeTree(box.project, files);
  run(panskill("init", "--to", clients.join()), box.project);
  return box;
}
