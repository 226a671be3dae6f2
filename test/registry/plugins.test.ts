import { join } from "node:path";
import { expect, test } from "vitest";
import { createSkillRegistry, loadSkills } from "../../src/registry.ts";
import { scratch, skillMd, writeTree } from "../support/files.ts";
import { hooksOn } from "../support/packages.ts";

const PLUGIN = {
  "kit/.claude-plugin/plugin.json": { name: "kit" },
  "kit/skills/a/SKILL.md": skillMd("a", "allowed-tools: Bash"),
  "kit/skills/b/SKILL.md": skillMd("b", "allowed-tools: Bash"),
};
const GUARD = { "kit/hooks/hooks.json": hooksOn("PreToolUse", "Bash") };

test.each([".", "kit/skills", "kit/skills/a", "kit/skills/a/SKILL.md"])(
  "a guarded skill approves no tool, from the root %s",
  async (path) => {
    const root = join(scratch({ ...PLUGIN, ...GUARD }), path);
    const registry = createSkillRegistry({ roots: [root] });
    const [loaded] = await loadSkills([root]);
    for (const skill of [registry.getSkill("a"), loaded])
      expect([skill.allowedTools, skill.loaded.skill.allowedTools]).toEqual([undefined, undefined]);
    expect(registry.diagnostics.map(({ code }) => code)).toEqual(["guard-unmet"]);
  },
);

test("a refresh notices a new guard", async () => {
  const folder = scratch(PLUGIN);
  const registry = createSkillRegistry({ roots: [join(folder, "kit/skills")] });
  // Files that were just written count as changed until their times have settled.
  await expect
    .poll(() => {
      const before = registry.getSkill("a");
      registry.refresh();
      return registry.getSkill("a") === before;
    })
    .toBe(true);
  expect(registry.getSkill("a").allowedTools).toEqual(["Bash"]);
  writeTree(folder, GUARD);
  registry.refresh();
  expect(registry.getSkill("a").allowedTools).toBeUndefined();
});

test("the skills that others call are looked for once until the next refresh, and their edits do no harm", () => {
  const caller = (name) => [`kit/skills/${name}/SKILL.md`, skillMd(name, "", "Run /kit:b, then /kit:late.\n")];
  const cwd = scratch({ ...PLUGIN, ...Object.fromEntries(["x", "y", "z"].map(caller)) });
  const registry = createSkillRegistry({ roots: [join(cwd, "kit/skills")] });
  const before = registry.loadSkill("x").body;
  writeTree(cwd, {
    "kit/skills/late/SKILL.md": skillMd("late"),
    "kit/skills/b/SKILL.md": skillMd("b", "allowed-tools: Bash", "A much longer text than it had.\n"),
  });
  expect(registry.loadSkill("y").body).toBe(before);
  registry.refresh();
  expect(before).toContain("kit:late");
  for (const name of ["x", "z"]) expect(registry.loadSkill(name).body).not.toContain("kit:late");
});

test("the skills that others link to are listed once too, and not for each link", () => {
  const linker = (name) => [
    `skills/${name}/SKILL.md`,
    skillMd(name, "", "See [it](../b/SKILL.md), [and](../late/SKILL.md).\n"),
  ];
  const cwd = scratch({ "skills/b/SKILL.md": skillMd("b"), ...Object.fromEntries(["x", "y"].map(linker)) });
  const registry = createSkillRegistry({ roots: [join(cwd, "skills")] });
  const before = registry.loadSkill("x").body;
  writeTree(cwd, { "skills/late/SKILL.md": skillMd("late") });
  expect(before).toContain("included/b/");
  expect(registry.loadSkill("y").body).toBe(before);
  registry.refresh();
  expect(registry.loadSkill("y").body).toContain("included/late/");
});
