// What the server keeps of a skill as its files change, and the limits of MCP's clients.
import { chmodSync, mkdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { argumentsOf } from "../../src/registry/activation.ts";
import { publisher } from "../sources/signing.ts";
import { scratch, skillMd, writeTree } from "../support/files.ts";
import { eventually, handlerFor, start } from "./support.ts";

const namesAt = (ask) => async () => (await ask("/skills")).json.skills.map(({ name }) => name);

test("a root link that is switched is followed, and so are a new mode and a new folder behind it", async () => {
  const folder = scratch({
    "1/old/SKILL.md": skillMd("old"),
    "2/new/SKILL.md": skillMd("new"),
    "2/new/run.sh": "true",
  });
  symlinkSync("1", join(folder, "current"));
  const { ask } = await handlerFor(join(folder, "current"), { watch: true });
  symlinkSync("2", join(folder, "next"));
  renameSync(join(folder, "next"), join(folder, "current"));
  await eventually(namesAt(ask)).toEqual(["new"]);

  const archive = async () => (await ask("/.well-known/agent-skills/new/new.zip")).bytes;
  const before = await archive();
  chmodSync(join(folder, "2/new/run.sh"), 0o755);
  await eventually(archive).not.toEqual(before);
  expect(Object.keys(unzipSync(await archive()))).toEqual(["SKILL.md", "run.sh"]);

  mkdirSync(join(folder, "2/deep/er"), { recursive: true });
  writeTree(folder, { "2/deep/er/third/SKILL.md": skillMd("third") });
  await eventually(namesAt(ask)).toEqual(["new", "third"]);
});

test("a skill that stops being readable keeps its name, and tells its file and line", async () => {
  const { ask, folder, handler } = await handlerFor({ "team/notes/SKILL.md": skillMd("minutes") });
  writeTree(folder, { "team/notes/SKILL.md": "---\nname: minutes\ntags: [a\ndescription: {\n---\n" });
  await handler.refresh();
  const { json, text } = await ask("/api/skills");
  expect(json.broken).toMatchObject([
    { name: "minutes", messages: [{ file: "team/notes/SKILL.md", line: expect.any(Number) }] },
  ]);
  expect(text).not.toContain(folder);
});

test.each([1, 600_000])("unwatched, a signature's state is that of the served bytes, beside %i more", async (size) => {
  const files = { "a/SKILL.md": skillMd("a"), "a/more.txt": "x".repeat(size) };
  const [folder, key] = [scratch(files), publisher()];
  await key.sign(join(folder, "a"));
  const stateIn = async ({ ask }) => (await ask("/api/skills")).json.skills[0].state;
  const signed = await handlerFor(folder, { keys: [key.pub] });
  writeTree(folder, { "a/SKILL.md": skillMd("a", "", "Tampered.\n") });
  const tampered = await handlerFor(folder, { keys: [key.pub] });
  expect([await stateIn(signed), await stateIn(tampered)]).toEqual(["verified", "failed"]);
  writeTree(folder, files);
  expect([await stateIn(signed), await stateIn(tampered)]).toEqual(["verified", "failed"]);
  // Any other file is served as it is now.
  writeTree(folder, { "a/more.txt": "Tampered." });
  expect(await stateIn(signed)).toBe("failed");
});

test("the server serves on when nobody reads its log", async () => {
  const folder = scratch({ "a/SKILL.md": skillMd("a") });
  const { child, url } = await start([folder]);
  child.stdout.destroy();
  child.stderr.destroy();
  for (const name of ["b", "c"]) {
    writeTree(folder, { [`${name}/SKILL.md`]: skillMd(name) });
    await eventually(async () => (await fetch(`${url}/skills/${name}`)).status).toBe(200);
  }
});

async function overMcp(files, method, params = {}) {
  const { ask, logged } = await handlerFor(files);
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const { text } = await ask("/mcp", {
    method: "POST",
    headers,
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
  return { result: JSON.parse(text.slice(text.indexOf("{"))).result, logged };
}

const many = (count, each) => Object.fromEntries(Array.from({ length: count }, (_, n) => each(n)));

test.each([3, 70, 400])(
  "of %i skills, what a client keeps of the instructions names all or the search",
  async (count) => {
    const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } };
    const files = many(count, (n) => [`form-${n}/SKILL.md`, skillMd(`form-${n}`)]);
    const kept = (await overMcp(files, "initialize", hello)).result.instructions.slice(0, 2000);
    expect(kept).toContain(count === 3 ? "form-2" : "listSkills");
  },
);

test("a skill of over 512 files is listed without them, and the log names it", async () => {
  const files = { "atlas/SKILL.md": skillMd("atlas"), ...many(512, (n) => [`atlas/${n}.txt`, "A page."]) };
  const { result, logged } = await overMcp(files, "skills/list");
  expect(result.skills.map(({ resources }) => resources)).toEqual(["dynamic"]);
  expect(logged.map(({ message }) => message)).toEqual([expect.stringMatching(/^atlas has 513 files/)]);
});

test.each([
  [`'old notes' archive`, ["old notes", "archive"]],
  [`"it's" --to="a b" '' old\\ notes`, ["it's", "--to=a b", "", "old notes"]],
  [`Ada's and Bo's C:\\notes "open`, ["Ada's", "and", "Bo's", "C:\\notes", '"open']],
])("a prompt's arguments %s are split as a shell would", (text, each) => {
  expect(argumentsOf({}, text).each).toEqual(each);
});
