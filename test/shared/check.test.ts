import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { HAS_LINKS } from "../../src/compiler/references/links.ts";
import { linksByParser, linksBySearch } from "../check/links.ts";
import { panskill } from "../support/cli.ts";
import { readTree, SHARED, scratch } from "../support/files.ts";

const CORPUS = join(SHARED, "corpus");
const jsonAt = (path) => JSON.parse(readFileSync(join(SHARED, path), "utf8"));
const meanings = (cwd) => panskill("inspect . --json", { cwd }).json.skills.map(({ source, ...meaning }) => meaning);
const manifestsOf = (tree) => Object.keys(tree).filter((path) => path.endsWith("SKILL.md"));

function copyOf(folder) {
  const copy = scratch();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

test("the corpus's SARIF fits the official schema", () => {
  const fits = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(
    jsonAt("public-vectors/sarif/sarif-schema-2.1.0.json"),
  );
  const log = JSON.parse(
    panskill("check corpus cases --to claude,copilot,claude-ai --format sarif", { cwd: SHARED }).stdout,
  );
  expect(log.runs[0].results.length).toBeGreaterThan(1000);
  expect([fits(log), fits.errors]).toEqual([true, null]);
  log.runs[0].results[0].level = "info";
  expect(fits(log)).toBe(false);
});

test("the search finds the links to files that a parser finds, in each Markdown file of the corpus", () => {
  const texts = Object.entries(readTree(CORPUS)).filter(
    ([path, text]) => path.endsWith(".md") && HAS_LINKS.test(text) && text[0] !== "\uFEFF",
  );
  expect(texts.length).toBeGreaterThan(500);
  for (const [path, text] of texts) expect.soft(linksBySearch(text), path).toEqual(linksByParser(text));
});

describe("--fix changes no meaning, and then nothing", () => {
  function fixTwice(cwd) {
    const before = meanings(cwd);
    const { fixed } = panskill("check . --fix --json", { cwd }).json;
    const once = readTree(cwd, "latin1");
    expect(meanings(cwd)).toEqual(before);
    const again = panskill("check . --fix --json", { cwd });
    expect(again.json.fixed).toEqual([]);
    expect(again.codes.filter((code) => /header-repaired|loose-flag|missing-name|manifest-case/.test(code))).toEqual(
      [],
    );
    expect(readTree(cwd, "latin1")).toEqual(once);
    return fixed;
  }

  test("in the corpus", () => expect(fixTwice(copyOf(CORPUS)).length).toBeGreaterThan(0));

  test("in the corpus as Windows saves it, where all that goes is the mark", () => {
    const [cwd, clean] = [copyOf(CORPUS), copyOf(CORPUS)];
    const { skills } = panskill("check . --fix --json", { cwd: clean }).json;
    const asCrlf = (root, file) => readFileSync(join(root, file), "utf8").replace(/\r?\n/g, "\r\n");
    for (const { file } of skills) writeFileSync(join(cwd, file), `\uFEFF${asCrlf(cwd, file)}`);
    expect(fixTwice(cwd)).toHaveLength(1000);
    for (const { file } of skills) expect(readFileSync(join(cwd, file), "utf8"), file).toBe(asCrlf(clean, file));
  });

  const cases = readdirSync(join(SHARED, "cases")).filter((name) => !/^(error-|README|\.)/.test(name));
  test.each(cases)("in the case %s, which a strict parser then reads", (name) => {
    const cwd = copyOf(join(SHARED, "cases", name, "input"));
    fixTwice(cwd);
    const tree = readTree(cwd);
    const [, header] = /^---\r?\n([\s\S]*?)^---\r?$/m.exec(tree[manifestsOf(tree)[0]]);
    expect(parse(header)).toMatchObject({ name: meanings(cwd)[0].name, description: meanings(cwd)[0].description });
  });
});

describe("--to stargraph", () => {
  // Stargraph lets each of these through.
  const STRICTER = [
    "Claude Code keys are silent",
    "subgraph is not confined",
    "a default is not checked against its type",
  ];

  test.each(jsonAt("interop/stargraph/compile.json"))("$about", ({ about, files, exit }) => {
    const { status, json } = panskill("check tides/SKILL.md --to stargraph --json", { cwd: scratch(files) });
    const errors = json.diagnostics.filter(({ severity }) => severity === "error");
    expect(status).toBe(STRICTER.includes(about) ? 1 : exit);
    expect(errors.length > 0).toBe(status === 1);
    for (const error of errors)
      expect([error.path, error.expected, error.actual, error.hint].every(Boolean)).toBe(true);
  });
});
