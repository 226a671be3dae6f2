// `sign` refuses just what git would alter. A real commit and clone judge each case.
import { mkdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sign } from "../../src/sign.ts";
import { panskill } from "../support/cli.ts";
import { skillMd, writeTree } from "../support/files.ts";
import { ALICE, codesOf, git, project, run } from "./support.ts";

const [LF, CRLF] = ["one\ntwo\n", "one\r\ntwo\r\n"];

test.each([
  ["", "false", CRLF, false],
  ["", "true", CRLF, true],
  ["", "input", CRLF, true],
  ["", "input", LF, false],
  ["", "input", `\0${CRLF}`, false],
  ["", "input", `\r${CRLF}`, false],
  ["-text", "input", CRLF, false],
  ["binary", "input", CRLF, false],
  ["text", "false", `\0${CRLF}`, true],
  ["text=auto", "false", CRLF, true],
  ["text=auto", "false", LF, false],
  ["crlf", "false", CRLF, true],
  ["eol=lf", "false", CRLF, true],
  ["text eol=crlf", "false", CRLF, true],
  ["text eol=crlf", "false", LF, true],
  ["-text eol=crlf", "false", LF, false],
  ["ident", "false", "$Id$\n", true],
  ["ident", "false", LF, false],
  ["working-tree-encoding=UTF-16LE", "false", "a\0", true],
  ["filter=upper", "false", LF, true],
])("with the attributes %j and autocrlf=%s, %j is altered: %s", async (attributes, autocrlf, text, isAltered) => {
  const { cwd, skill, at } = project({ ".gitattributes": `*.cmd ${attributes}\n`, "tides/a b.cmd": text });
  git(cwd, "init");
  git(cwd, "config", "core.autocrlf", autocrlf);
  git(cwd, "config", "filter.upper.clean", "tr a-z A-Z");
  expect(codesOf(await sign(skill, ALICE))).toEqual(isAltered ? ["line-ends-differ"] : []);

  git(cwd, "add", ".");
  git(cwd, "commit", "-m", "Add");
  git(cwd, "clone", ".", "clone");
  const copies = [git(cwd, "cat-file", "blob", "HEAD:tides/a b.cmd"), readFileSync(at("clone/tides/a b.cmd"), "utf8")];
  expect(copies.some((copy) => copy !== text)).toBe(isAltered);
});

test("the remedy that it names makes the skill install from git", async () => {
  const { cwd, skill, at } = project({ ".gitattributes": "* text=auto\n", "tides/run.cmd": CRLF });
  git(cwd, "init");
  git(cwd, "add", ".");
  const [{ message, hint }] = (await sign(skill, ALICE)).diagnostics;
  expect(message).toContain("run.cmd");
  writeTree(skill, { ".gitattributes": `${hint.split("`")[1]}\n` });
  git(cwd, "add", "--renormalize", "tides");
  expect((await sign(skill, ALICE)).ok).toBe(true);
  git(cwd, "add", ".");
  git(cwd, "commit", "-m", "Sign");
  mkdirSync(at("app/.git"), { recursive: true });
  const added = panskill(`add git+file://${cwd} --key ../alice.pub --to claude --cache-dir ../cache`, {
    cwd: at("app"),
  });
  expect(added.status).toBe(0);
});

test("a lone file is refused too, unless its own signature, which covers no line ends, is enough", async () => {
  const { cwd, at } = project({ ".gitattributes": "* text\n", "lone.md": skillMd("lone").replaceAll("\n", "\r\n") });
  git(cwd, "init");
  expect(codesOf(await sign(at("lone.md"), ALICE))).toEqual(["line-ends-differ"]);
  expect(codesOf(await sign(at("lone.md"), { ...ALICE, publisher: "example.com" }))).toEqual([]);
});

test("git is asked once for the attributes of a repository and once for its config, however many skills it has", () => {
  const { cwd, at } = project({ "a/SKILL.md": skillMd("a"), "b/SKILL.md": skillMd("b") });
  git(cwd, "init");
  expect(panskill("sign a b tides --key alice.key", { cwd, env: { GIT_TRACE: at("trace") } }).status).toBe(0);
  expect(run(cwd, "grep", "-c", "built-in", "trace")).toBe("2\n");
});
