// Runs the opening of docs/loader.md, what stands for each call of the other loaders, and the agent in examples/.
import { execFile, execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test, vi } from "vitest";
import { isolate, npmRegistry, repository, run } from "../sources/servers.ts";
import { publisher } from "../sources/signing.ts";
import { ROOT, scratch, writeTree } from "../support/files.ts";
import { CALLS } from "./other-loaders.ts";

const page = readFileSync(join(ROOT, "docs/loader.md"), "utf8");
const [, opening] = /```js\n([^`]+)```/.exec(page);
const rows = CALLS.map(([, code, gives]) => {
  const [, how = "", result] = /^(?:(throws|exit) )?(.*)$/.exec(gives);
  return { code, how, result };
});

/** A project that has panskill installed, with the repository and the package that the calls name. */
async function project() {
  const { home } = await isolate();
  const key = publisher();
  const cwd = scratch({ "team.pub": readFileSync(key.pub) });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/panskill"));
  symlinkSync(join(ROOT, "node_modules/zod"), join(cwd, "node_modules/zod"));
  const copy = (name, to) => {
    cpSync(join(ROOT, "examples", name), to, { recursive: true });
    return to;
  };
  await key.sign(join(copy("", join(cwd, "examples")), "release-notes"));

  const repo = repository({});
  for (const name of ["release-notes", "order-desk"]) await key.sign(copy(name, join(repo.dir, name)));
  repo.commit();
  writeTree(home, { ".gitconfig": `[url "file://${dirname(repo.dir)}/"]\ninsteadOf = https://git.example.com/\n` });
  const registry = await npmRegistry();
  registry.publish(
    await key.sign(copy("release-notes", scratch({ "package.json": { name: "@team/notes", version: "1.2.0" } }))),
  );
  vi.stubEnv("npm_config_registry", registry.url);
  return cwd;
}

const scriptFor = (examples) => `${opening}
  import assert from "node:assert";
  import { readFileSync } from "node:fs";
  for (const path of ["registry", "sign", "migration", "spec", "serve"]) Object.assign(globalThis, await import("panskill/" + path));
  const notes = registry.loadSkill("release-notes");
  const text = readFileSync(notes.path, "utf8");
  ${examples
    .map(({ code, how, result }) => {
      const example = `(async (registry) => (${code}))(createSkillRegistry({ roots: ["examples"] }))`;
      return how
        ? `await assert.rejects(${example}, { code: "${result}" });`
        : `assert.deepStrictEqual(await ${example}, ${result});`;
    })
    .join("\nconsole.log('ran');\n")}
  console.log("ran");`;

test("each call of the other loaders has an example that holds", async () => {
  const cwd = await project();
  const calls = rows.filter(({ how }) => how !== "exit");
  writeTree(cwd, { "examples.mjs": scriptFor(calls) });
  const { stdout } = await promisify(execFile)(process.execPath, ["examples.mjs"], { cwd });
  expect(stdout).toBe("ran\n".repeat(calls.length));
  expect(calls.length).toBeGreaterThan(40);
  for (const { code, result } of rows.filter(({ how }) => how === "exit"))
    expect((await run(code.replace("panskill ", ""), cwd)).status, code).toBe(Number(result));
});

test("the agent loop uses the catalogue, a tool, a slash command, a body and a resource", () => {
  const transcript = execFileSync(process.execPath, ["examples/agent-loop/agent.mjs"], { cwd: ROOT, encoding: "utf8" });
  expect(transcript.slice(0, transcript.indexOf("[user]"))).not.toContain("release-notes");
  for (const part of [
    "- **order-desk** — ",
    "[result]\nDesk lamp: shipped",
    "Arguments: v1.1.0",
    "# Release notes",
    "[result]\n# Style",
  ])
    expect(transcript).toContain(part);
});
