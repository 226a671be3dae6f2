// Other publishers' indexes, as Agent Skills discovery allows them.
import { beforeEach, expect, test } from "vitest";
import { openSkills } from "../../src/io/open.ts";
import { INDEX_SCHEMA } from "../../src/signing/index-contents.ts";
import { INDEX_FOLDER, indexEntryOf, indexOf, signIndex } from "../../src/signing/well-known.ts";
import { isolate, listen } from "../sources/servers.ts";
import { skillMd } from "../support/files.ts";
import { ALICE, codesOf } from "./support.ts";

beforeEach(async () => void (await isolate()));

const INDEX = `/${INDEX_FOLDER}/index.json`;
const entry = (name, url = `/${name}.md`) => ({
  ...indexEntryOf({ name }, url, Buffer.from(skillMd(name))),
  type: "skill-md",
});
const index = (skills, more = {}) => JSON.stringify({ $schema: INDEX_SCHEMA, skills, ...more });

const host = (files) =>
  listen(({ url }, response) => {
    const file = files[url];
    if (file?.location) response.writeHead(302, file).end();
    else response.writeHead(file ? 200 : 404).end(file);
  });

async function open(source, options = {}) {
  const diagnostics = [];
  const opening = { allowUnsigned: !options.verifyKey, ...options };
  const skills = await openSkills([source].flat(), opening, (found) => diagnostics.push(found));
  const codes = codesOf({ diagnostics }).filter((code) => code !== "unsigned-accepted");
  return { names: skills.map(({ folderName }) => folderName), pin: skills[0]?.origin.pin, codes, diagnostics };
}

test("entries and the signature are found beside the address that answered, also for a lock file", async () => {
  const [file, signature] = await signIndex(indexOf([entry("notes", "notes.md")]), ALICE.signer);
  const { url } = await host({
    [INDEX]: { location: "/docs/index.json" },
    "/docs/index.json": file.content.bytes(),
    "/docs/index.json.sig": signature.content.bytes(),
    "/docs/notes.md": skillMd("notes"),
  });
  const { pin, ...first } = await open(url, { verifyKey: ALICE.pub });
  expect(first).toMatchObject({ names: ["notes"], codes: [] });
  await isolate();
  expect(await open(`${url}#notes`, { verifyKey: ALICE.pub, pin })).toMatchObject({ names: ["notes"], codes: [] });
});

test("an entry's type says what it is, and a locked one needs no index once it is cached", async () => {
  const { url, close } = await host({ [INDEX]: index([entry("notes", "/raw")]), "/raw": skillMd("notes") });
  const { names, pin } = await open(url);
  expect(names).toEqual(["notes"]);
  close();
  expect(await open(`${url}#notes`, { pin })).toMatchObject({ names: ["notes"], codes: ["index-unchecked"] });
});

test("what panskill does not know spoils nothing else", async () => {
  const others = [{ ...entry("later"), type: "image" }, { ...entry("odd"), digest: "blake3:0" }, null];
  const skills = [{ ...entry("notes"), version: 2, stars: 5 }, ...others];
  const { url } = await host({
    [INDEX]: `\uFEFF${index(skills, { restricted: true, withdrawn: [1], keyMoves: {} })}\r\n`,
    "/notes.md": skillMd("notes"),
  });
  expect(await open(url)).toMatchObject({ names: ["notes"], codes: ["entry-skipped", "entry-skipped"] });
  expect((await open(`${url}#notes`)).codes).toEqual([]);
});

test.each([
  [{ $schema: undefined }, /draft 0\.1\.0.*no digests/],
  [{ $schema: "https://example.com/9.json" }, /does not know/],
  [{ skills: {} }, /no list/],
])("an index with %o is refused, with the cause", async (more, message) => {
  const { url } = await host({ [INDEX]: index([{ name: "notes", files: ["SKILL.md"] }], more) });
  expect((await open(url)).diagnostics).toMatchObject([
    { code: "invalid-source", message: expect.stringMatching(message) },
  ]);
});

test("a run reads an index once", async () => {
  const files = { [INDEX]: index([entry("a"), entry("b")]), "/a.md": skillMd("a"), "/b.md": skillMd("b") };
  const { url, requests } = await host(files);
  expect((await open([`${url}#a`, `${url}/#b`])).names).toEqual(["a", "b"]);
  expect(requests).toEqual([INDEX, "/a.md", "/b.md"]);
});
