import { resolve } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type ProjectConfig, type TestSpecification } from "vitest/node";

// Tests leave the user's own cache alone.
const cache = resolve(".cache/tests");

// A missing path such as `a/b` names a repository, so git takes GitHub and GitLab for a folder that does not exist.
const offline = {
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: "url.file:///offline/git.insteadOf",
  GIT_CONFIG_VALUE_0: "https://git",
};

// A test that gives the command a home of its own must not be led to the user's real folders.
const moving =
  /^(XDG_CONFIG_HOME|CLAUDE_CONFIG_DIR|CRUSH_SKILLS_DIR|(CODEX|COPILOT|GEMINI_CLI|KIMI_CODE|VIBE|HERMES|GROK|AUTOHAND)_HOME)$/;
const unmoved = Object.fromEntries(Object.keys(process.env).flatMap((name) => (moving.test(name) ? [[name, ""]] : [])));

const env = { PANSKILL_CACHE_DIR: cache, XDG_STATE_HOME: cache, ...offline, ...unmoved };

// With this variable, Node 20 parses every certificate as it starts. Tests that reach no other machine need none.
const local = { env: { ...env, NODE_EXTRA_CA_CERTS: "" } };

/** They replace a module, or need one that is unused. All other files share their modules, which saves loading them. */
const ISOLATED = [
  "test/calling/fetched.test.ts",
  "test/serve/threads.test.ts",
  "test/sources/{network,windows}.test.ts",
];
const ELSEWHERE = ["test/shared/**", "test/browser/**", "test/package/**", ...ISOLATED];

const project = (name: string, include: string[], timeout: number, more: ProjectConfig = {}) => ({
  test: {
    name,
    include,
    testTimeout: timeout,
    hookTimeout: timeout,
    env,
    // Node loads the built library itself, as it does for a user.
    server: { deps: { external: [/\/dist\//] } },
    ...more,
  },
});

/** Short files that run long. A first run goes by size, and would leave them to the end, with the other cores idle. */
const LONG =
  /(one-path\/(options|rules)|carry\/roundtrip|test\/(limits|docs)|serve\/mcp|guide|registry\/agent)\.test\.ts$/;

class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    // Each project stays in one piece, since a change of project starts a new worker.
    const rank = ({ project, moduleId }: TestSpecification) => Number(project.name === "unit" && !LONG.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: "100%",
    sequence: { sequencer: LongFirst },
    projects: [
      project("unit", ["test/**/*.test.ts"], 60_000, { ...local, exclude: ELSEWHERE, isolate: false }),
      project("isolated", ISOLATED, 60_000, local),
      // These need other people's data in ../shared, and install other people's validators.
      project("shared", ["test/shared/**/*.test.ts"], 600_000),
      project("browser", ["test/browser/**/*.test.ts"], 120_000, { globalSetup: "test/browser/setup.ts" }),
      project("package", ["test/package/**/*.test.ts"], 600_000),
    ],
  },
});
