// Skills that refer to each other, and signers who meet in one folder.
import { existsSync, readFileSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { convert } from "../../src/index.ts";
import { memoryFile } from "../../src/model/files.ts";
import { keySigner, sign, verify } from "../../src/sign.ts";
import { statementIn } from "../../src/signing/read-statement.ts";
import { readTree, skillMd, writeTree } from "../support/files.ts";
import { ALICE, BOB, codesOf, project } from "./support.ts";

const SET = {
  "set/a/SKILL.md": skillMd("a", "", "See [notes](../b/notes.md).\n"),
  "set/b/SKILL.md": skillMd("b"),
  "set/b/notes.md": "See [more](more.md) and [style](../shared/style.txt).\n",
  "set/b/more.md": "More.",
  "set/shared/style.txt": "Style.",
};

const needsIn = (file) => statementIn(memoryFile("", readFileSync(file))).predicate.needs.map(({ name }) => name);
const convertAlone = (at) =>
  convert([at("set")], { target: "claude-ai", out: at("out"), skill: "a", verifyKey: ALICE.pub });

test("a skill that is signed with its neighbour leaves that one's references to that one's signature", async () => {
  const { at } = project(SET);
  await sign(at("set"), ALICE);
  expect(needsIn(at("set/a/panskill.sig"))).toEqual(["../b/notes.md"]);
  expect((await convertAlone(at)).ok).toBe(true);
  expect(Object.values(readTree(at("out/a")))).toEqual(expect.arrayContaining(["More.", "Style."]));
});

test.each(["set/b/more.md", "set/shared/style.txt"])("a change to %s then refuses it all the same", async (path) => {
  const { at, cwd } = project(SET);
  await sign(at("set"), ALICE);
  writeTree(cwd, { [path]: "Other." });
  expect(codesOf(await convertAlone(at))).toContain("reference-unsigned");
  expect(existsSync(at("out/a"))).toBe(false);
});

test("one that is signed without its neighbour covers all that would come along", async () => {
  const { at } = project({ ...SET, "set/.git/HEAD": "" });
  await sign(at("set/a"), ALICE);
  expect(needsIn(at("set/a/panskill.sig"))).toEqual(["../b/more.md", "../b/notes.md", "../shared/style.txt"]);
});

test.each([
  ["set", "set/a"],
  ["set/a", "set"],
])("a second signer keeps the first one's signature, after %s and then %s", async (first, second) => {
  const { at } = project({ ...SET, "set/.git/HEAD": "" });
  await sign(at(first), ALICE);
  expect(codesOf(await sign(at(second), BOB))).toEqual([]);
  expect((await verify(at("set/a"), { key: [ALICE.pub, BOB.pub], threshold: 2 })).ok).toBe(true);
  writeTree(at("set"), { "b/notes.md": "Other." });
  expect(codesOf(await sign(at("set/a"), BOB))).toEqual(["signature-replaced"]);
});

test("a signer who waits for a token loses no signature that was made meanwhile", async () => {
  const { skill } = project();
  const { publicKey, sign: signBytes } = keySigner(BOB.key);
  const slow = { publicKey, sign: (message) => sign(skill, ALICE).then(() => signBytes(message)) };
  expect((await sign(skill, { signer: slow })).skills[0].signers).toHaveLength(2);
  expect((await verify(skill, { key: [ALICE.pub, BOB.pub], threshold: 2 })).ok).toBe(true);
});

test("a signature that a killed run left staged stops nobody", async () => {
  const { at } = project({ "lone.md": skillMd("lone"), ".panskill-work-next": "half" });
  utimesSync(at(".panskill-work-next"), 0, 0);
  expect((await sign(at("lone.md"), ALICE)).ok).toBe(true);
  expect([existsSync(at("lone.md.sig")), existsSync(at(".panskill-work-next"))]).toEqual([true, false]);
});
