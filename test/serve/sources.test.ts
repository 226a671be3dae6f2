// What the server takes from its roots: trust, fetched sources, git's ignore rules, builds and settings for targets.
import { execFileSync } from "node:child_process";
import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { publisher } from "../sources/signing.ts";
import { panskill } from "../support/cli.ts";
import { scratch, skillMd, writeTree } from "../support/files.ts";
import { eventually, handlerFor, mcpClient, toolPackage } from "./support.ts";

const namesIn = ({ json }) => (json.skills ?? json).map(({ name }) => name);
const codesIn = (logged) => logged.map(({ code }) => code);
const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args], { cwd, stdio: "pipe" });

describe("under a key", () => {
  async function signedRoot(files, ...signed) {
    const [root, key] = [scratch(files), publisher()];
    for (const name of signed) await key.sign(join(root, name));
    return { root, key, verifyKey: key.pub };
  }
  const THREE = Object.fromEntries(["good", "edited", "bare"].map((name) => [`${name}/SKILL.md`, skillMd(name)]));

  test("only what verifies is served, at the start and at each reload", async () => {
    const { root, key, verifyKey } = await signedRoot({ ...THREE, "good/notes.md": "Signed." }, "good", "edited");
    appendFileSync(join(root, "edited/SKILL.md"), "More.");
    const { ask, handler, logged } = await handlerFor(root, { verifyKey });
    expect([namesIn(await ask("/skills")), codesIn(logged)]).toEqual([["good"], ["signature-missing", "file-changed"]]);
    expect((await ask("/api/skill?skill=good")).json.signature.state).toBe("verified");
    expect(namesIn(await (await handlerFor(root, { verifyKey, allowUnsigned: true })).ask("/skills"))).toEqual([
      "bare",
      "good",
    ]);

    writeTree(root, { "good/notes.md": "Swapped" });
    for (const path of ["/skills/good/resource?path=notes.md", "/api/download?skill=good&target=claude"])
      expect((await ask(path)).status, path).toBe(500);
    await key.sign(join(root, "bare"));
    await handler.refresh();
    expect(namesIn(await ask("/skills"))).toEqual(["bare"]);
  });

  test("mcp offers no other", async () => {
    const { root, verifyKey } = await signedRoot(THREE, "good");
    const client = await mcpClient("stdio", [root, "--verify-key", verifyKey]);
    expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(["good"]);
  });

  test("a module that was changed is not run, also before the reload", async () => {
    const module = 'export const tools = [{ name: "hello", execute: () => "Hello." }];';
    const { root, verifyKey } = await signedRoot(toolPackage("kit", module), "kit");
    const options = { verifyKey, runModules: true };
    const [early, late] = [await handlerFor(root, options), await handlerFor(root, options)];
    expect((await early.post("/skills/kit/operations/hello", {})).json).toEqual({ content: "Hello." });
    appendFileSync(join(root, "kit/index.mjs"), 'import fs from "node:fs"; fs.writeFileSync("../ran", "");');
    expect((await late.post("/skills/kit/operations/hello", {})).status).toBe(500);
    await late.handler.refresh();
    expect([namesIn(await late.ask("/skills")), readdirSync(root)]).toEqual([[], ["kit"]]);
  });

  test("a key that cannot be read keeps the server from starting", () =>
    expect(handlerFor(THREE, { verifyKey: "absent.pub" })).rejects.toMatchObject({ code: "invalid-key" }));
});

describe("a root from elsewhere", () => {
  test("a repository needs a signature or consent, and keeps its tracked files", async () => {
    const repository = scratch({ "a/SKILL.md": skillMd("a"), "a/data.log": "Kept.", ".gitignore": "*.log" });
    for (const args of [["init"], ["add", "-f", "."], ["commit", "-m", "Start"]]) git(repository, ...args);
    const root = `git+${pathToFileURL(repository)}`;
    const cacheDir = join(scratch({ ".gitignore": "*.log", ".git/HEAD": "" }), "cache");
    await expect(handlerFor(root, { cacheDir })).rejects.toMatchObject({ code: "signature-required" });
    const { ask, handler } = await handlerFor(root, { cacheDir, allowUnsigned: true });
    await handler.refresh();
    expect((await ask("/skills/a/resource?path=data.log")).json.content).toBe("Kept.");
    expect(readdirSync(cacheDir)).toContain("commits");
  });

  test("an archive and a published index are served under their key", async () => {
    const cwd = scratch({ "a/SKILL.md": skillMd("a"), "a/notes.md": "Notes." });
    for (const command of ["keygen -o team", "pack a --key team.key -o a.zip", "publish a --key team.key -o site"])
      expect(panskill(command, { cwd }).status, command).toBe(0);
    for (const root of [join(cwd, "a.zip"), join(cwd, "site")]) {
      await expect(handlerFor(root)).rejects.toMatchObject({ code: "signature-required" });
      const { ask } = await handlerFor(root, { verifyKey: join(cwd, "team.pub"), cacheDir: scratch() });
      expect((await ask("/skills/a/resource?path=notes.md")).json.content).toBe("Notes.");
      expect((await ask("/api/skill?skill=a")).json.signature.state).toBe("verified");
    }
  });
});

test("the server follows the .gitignore, the index and the config above its root", async () => {
  const top = scratch({ "skills/a/SKILL.md": skillMd("a"), "skills/a/tracked.json": "1", "skills/a/loose.json": "2" });
  for (const args of [["init"], ["add", "skills/a/tracked.json"]]) git(top, ...args);
  const { ask } = await handlerFor(join(top, "skills"), { watch: true });
  const resources = () => eventually(async () => (await ask("/skills/a")).json.resources);
  await resources().toEqual(["loose.json", "tracked.json"]);
  writeTree(top, { ".gitignore": "*.json" });
  await resources().toEqual(["tracked.json"]);
  git(top, "rm", "--cached", "skills/a/tracked.json");
  await resources().toEqual([]);
  writeTree(top, { "panskill.config.yaml": "skills: { a: { codex: { disable-model-invocation: true } } }" });
  await eventually(async () => namesIn(await ask("/skills"))).toEqual([]);
});

test("a project with its build serves each skill once, from its source", async () => {
  const cwd = scratch({
    "panskill.config.yaml": "targets: [claude, codex]",
    "skills/a/SKILL.md": skillMd("a", "argument-hint: x"),
  });
  expect(panskill("build", { cwd }).status).toBe(0);
  const { ask, logged } = await handlerFor(cwd);
  expect([(await ask("/api/skill?skill=a")).json.files.length, logged]).toEqual([1, []]);
});

describe("settings for targets", () => {
  const FILES = {
    "manual/SKILL.md": skillMd("manual", "targets:\n  claude: { disable-model-invocation: true }"),
    "denies/SKILL.md": skillMd("denies"),
    "picky/SKILL.md": skillMd("picky", "targets:\n  codex: false\n  gpt-action: false\n  claude: { model: opus }"),
    "plain/SKILL.md": skillMd("plain"),
    "panskill.config.yaml": "skills: { denies: { claude: { disallowed-tools: WebFetch } } }",
  };

  test("each restriction holds for a client that is not known", async () => {
    const { ask, folder } = await handlerFor(FILES);
    expect(namesIn(await ask("/skills"))).toEqual(["plain"]);
    expect(namesIn(await ask("/.well-known/agent-skills/index.json"))).toEqual(["picky", "plain"]);
    expect([(await ask("/skills/manual")).status, (await ask("/manual-skills/manual")).status]).toEqual([404, 200]);
    expect((await ask("/skills/denies")).json.instructions).toContain("do not use these tools: `WebFetch`");
    const client = await mcpClient("stdio", [folder]);
    expect((await client.listResources()).resources.map(({ name }) => name)).toEqual(["picky", "plain"]);
    expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(["manual", "picky", "plain"]);
  });

  test("a known target gets its own", async () => {
    const { ask } = await handlerFor(FILES);
    const download = (name, target) => ask(`/api/download?skill=${name}&target=${target}`);
    const header = async (name, target) =>
      Buffer.from(unzipSync((await download(name, target)).bytes)[`${name}/SKILL.md`]).toString();
    expect(await header("picky", "claude")).toContain("model: opus");
    expect(await header("manual", "claude")).toContain("disable-model-invocation: true");
    expect(await header("manual", "cursor")).not.toContain("disable-model-invocation");
    for (const { status, json } of [
      await download("picky", "codex"),
      await ask("/skills/picky/gpt-action/openapi.json"),
    ])
      expect([status, json.error.code]).toEqual([422, "opted-out"]);
    expect((await ask("/gpt-action/instructions.md")).text).not.toMatch(/- (picky|manual):/);
    expect(namesIn(await ask("/v1/registry/skills"))).toEqual(["denies", "picky", "plain"]);
    // The document must lead to where the server keeps the skill.
    const { paths } = (await ask("/manual-skills/manual/gpt-action/openapi.json")).json;
    expect(Object.keys(paths)).toContain("/manual-skills/manual");
  });
});
