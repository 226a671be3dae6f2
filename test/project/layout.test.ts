import { describe, expect, test } from "vitest";
import { targetNamed, targets } from "../../src/compiler/targets.ts";
import { isHidden, readHidingRules } from "../../src/project/plan/hiding-rules.ts";
import { planFolders, planRoutes } from "../../src/project/plan/routes.ts";
import { scratch } from "../support/files.ts";

const named = (names) => names.split(" ").map(targetNamed);

describe("the folders for a set of runtimes", () => {
  test.each([
    ["claude codex", "project", [], ".agents/skills=codex .claude/skills=claude"],
    ["codex gemini copilot opencode", "project", [], ".agents/skills=codex+gemini+copilot+opencode"],
    ["claude cursor copilot", "project", [], ".claude/skills=claude+copilot+cursor"],
    ["copilot opencode", "project", [], ".github/skills=copilot .opencode/skills=opencode"],
    ["claude copilot", "user", [], ".claude/skills=claude+copilot .copilot/skills=copilot"],
    ["codex antigravity", "user", [], ".agents/skills=codex .gemini/config/skills=antigravity"],
    ["claude copilot codex", "project", [".claude/skills"], ".agents/skills=codex+copilot"],
    ["openapi", "project", [], ""],
  ])("%s, %s, filled %j", (names, scope, filled, expected) => {
    const plan = planFolders(named(names), scope, filled);
    expect(plan.map(({ folder, target }) => `${folder}=${target.name}`).join(" ")).toBe(expected);
  });

  test.each(["project", "user"])("serve every runtime of every set, and none is spare (%s)", (scope) => {
    const runtimes = [...targets.filter(({ isUsual }) => isUsual), ...named("cline")];
    for (let set = 1; set < 2 ** runtimes.length; set++) {
      const chosen = runtimes.filter((_, bit) => set & (1 << bit));
      const plan = planFolders(chosen, scope);
      const serves = (placements) =>
        chosen.every((runtime) =>
          placements.some(
            ({ folder, readers }) =>
              readers.includes(runtime) && !(scope === "user" && runtime.folders.userInSome?.includes(folder)),
          ),
        );
      expect(serves(plan)).toBe(true);
      expect(plan.some((spare) => serves(plan.filter((each) => each !== spare)))).toBe(false);
    }
  });
});

test("a shared target has all its readers' keys, within the limits of each", () => {
  const [{ target }] = planFolders(named("claude copilot opencode"), "project");
  expect(target).toMatchObject({
    names: { alphabet: "ascii-kebab", maxLength: 64, reserved: ["synced"] },
    limits: { description: 1024, utf16: true },
    syntax: { firstArgument: 0, shell: "anywhere" },
  });
  expect(target.header.keys).toContain("hooks");
  // Claude Code would not know Copilot's name for a tool, and OpenCode has no escape.
  expect([target.tools, target.syntax.escape, target.header.looseValues]).toEqual([undefined, undefined, undefined]);
});

test.each([
  ["an opt-out moves the neighbour", "codex gemini", { gemini: false }, [".codex/skills"], []],
  [
    "an override parts the two",
    "codex gemini",
    { gemini: { description: "G" } },
    [".codex/skills", ".gemini/skills"],
    [],
  ],
  ["a key that the neighbour ignores", "claude copilot", { claude: { model: "opus" } }, [".claude/skills"], []],
  ["an opt-out that cannot be kept", "claude copilot", { copilot: false }, [".claude/skills"], ["copilot"]],
  ["out of the only folder", "claude copilot", { claude: false }, [".github/skills"], []],
])("settings: %s", (_, names, settings, folders, unmet) => {
  const plan = planRoutes(named(names), "project", [], settings);
  expect(plan.routes.map(({ folder }) => folder)).toEqual(folders);
  expect(plan.unmet.map(({ reader }) => reader.name)).toEqual(unmet);
});

test.each([
  ['{ "permission": { "skill": { "deploy": "deny" } } }', true],
  ['\uFEFF{ // "x"\n "url": "a//b", "permission": { "skill": { "de*": "deny", /* , */ }, }, }', true],
  ['{ "permission": { "skill": "deny" } }', true],
  ['{ "permission": { "skill": { "deploy": "deny", "d?p*": "allow" } } }', false],
  ['{ "permission": { "skill": { "deploy": "ask", "deploy-*": "deny", "eploy": "deny" } } }', false],
  ["", false],
])("the settings %s hide a skill: %s", (text, expected) => {
  const opencode = targetNamed("opencode");
  expect(
    isHidden(readHidingRules([opencode], "project", scratch({ "opencode.jsonc": text })), opencode, "deploy"),
  ).toBe(expected);
});
