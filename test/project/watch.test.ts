import { spawn } from "node:child_process";
import { chmodSync, rmSync, statSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLI } from "../support/cli.ts";
import { skillMd } from "../support/files.ts";
import { hooksOn, marketplace } from "../support/packages.ts";
import { project, skills } from "./support.ts";

const soon = (assertion) => vi.waitFor(assertion, { timeout: 15_000, interval: 10 });

test("--watch follows edits, new and deleted skills and the config, and outlives mistakes", async () => {
  const { write, read, path, outputs, said } = watching("targets: claude", skills("a", "b"));
  await soon(() => expect(said()).toContain("Watching skills"));

  const untouched = statSync(path(".claude/skills/b/SKILL.md")).ctimeMs;
  for (const body of ["One.\n", "Two.\n"]) {
    write({ "skills/a/SKILL.md": skillMd("a", "", body) });
    await soon(() => expect(read(".claude/skills/a/SKILL.md")).toContain(body));
  }
  await soon(() => expect(said()).toContain("a: Wrote 1 file."));
  expect(statSync(path(".claude/skills/b/SKILL.md")).ctimeMs).toBe(untouched);

  write({ "skills/a/SKILL.md": "---\nname: a\n" });
  await soon(() => expect(said()).toContain("unclosed-frontmatter"));
  write(skills("a", "c"));
  rmSync(path("skills/b"), { recursive: true });
  await soon(() => expect(outputs()).toEqual([".claude/skills/a", ".claude/skills/c"]));
  write({ "skills/c/new.md": "New" });
  await soon(() => expect(read(".claude/skills/c/new.md")).toBe("New"));

  write({ "panskill.config.yaml": "targets: [nothing]" });
  await soon(() => expect(said()).toContain('no target called "nothing"'));
  write({ "panskill.config.yaml": "targets: codex" });
  await soon(() => expect(outputs()).toEqual([".agents/skills/a", ".agents/skills/c"]));
});

test("--watch restores deleted output, and follows a new mode", async () => {
  const { read, path, said } = watching("targets: claude", { ...skills("a", "b"), "skills/a/run.sh": "true\n" });
  await soon(() => expect(said()).toContain("Watching"));
  for (const gone of [".claude/skills/a/run.sh", ".claude/skills/a", ".claude", ".claude/skills/a/run.sh"]) {
    rmSync(path(gone), { recursive: true });
    await soon(() => expect(read(".claude/skills/a/run.sh")).toBe("true\n"));
  }
  chmodSync(path("skills/a/run.sh"), 0o755);
  await soon(() => expect(statSync(path(".claude/skills/a/run.sh")).mode & 0o100).toBe(0o100));
});

function watching(config, files) {
  const made = project(config, files);
  const env = { ...process.env, ...made.env };
  const child = spawn(process.execPath, [CLI, "build", "--watch"], { cwd: made.root, env });
  onTestFinished(() => child.kill());
  let said = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (said += data));
  return { ...made, said: () => said };
}

test("an edited skill of a plugin keeps its dialect, and a new guard is noticed", async () => {
  // Only Claude Code's dialect does without a description.
  const granting = (body) => `---\nallowed-tools: Bash\n---\n${body}\n`;
  const { write, read, said } = watching("targets: claude", {
    ".claude-plugin/plugin.json": { name: "kit" },
    "skills/a/SKILL.md": granting("One."),
  });
  await soon(() => expect(said()).toContain("Watching"));
  write({ "skills/a/SKILL.md": granting("Two.") });
  await soon(() => expect(read(".claude/skills/a/SKILL.md")).toMatch(/allowed-tools.*Two/s));
  write({ "hooks/hooks.json": hooksOn("PreToolUse", "Bash") });
  await soon(() => expect(read(".claude/skills/a/SKILL.md")).not.toContain("allowed-tools"));
});

test("an edited skill keeps its alias", async () => {
  const { write, read, said, outputs } = watching(
    "source: .\ntargets: claude",
    marketplace({ one: skills("a"), two: skills("a") }),
  );
  await soon(() => expect(said()).toContain("Watching"));
  write({ "plugins/two/skills/a/SKILL.md": skillMd("a", "", "Newer.\n") });
  await soon(() => expect(read(".claude/skills/two-a/SKILL.md")).toContain("Newer."));
  expect(outputs().filter((path) => path.startsWith("."))).toEqual([".claude/skills/one-a", ".claude/skills/two-a"]);
});

test("a skill that becomes internal is no longer built, where only what is offered is", async () => {
  const { write, said, outputs } = watching("targets: claude\nall: false", skills("a", "b"));
  await soon(() => expect(said()).toContain("Watching"));
  write({ "skills/b/SKILL.md": skillMd("b", "metadata:\n  internal: true") });
  await soon(() => expect(outputs()).toEqual([".claude/skills/a"]));
});
