// A new case is a new folder with an `input`. `npm run update` writes the rest; read it before you commit it.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compile } from "../dist/index.js";
import { targetNamed } from "../src/compiler/targets.ts";
import { ROOT } from "./support/files.ts";
import { distinctTargets, mainTargets } from "./support/targets.ts";

const GOLDEN = join(ROOT, "golden");

const defaultsFirst = mainTargets.toSorted((a, b) => Number(!a.isDefault) - Number(!b.isDefault));

const DISTINCT = {
  // Limits, keys and syntax show in one case.
  "skill-md": [...new Set([...defaultsFirst, ...distinctTargets])].map(({ name }) => name),
  // Elsewhere a command is a skill like any other, and a subagent is left out.
  commands: ["claude", "codex", "gemini", "opencode"],
  subagents: ["claude", "codex", "copilot", "cursor", "gemini", "opencode"],
};

/** The diagnostics, the fates that are not native, and each file, so that one diff tells the whole story. */
function transcript({ diagnostics, skills, parts, files }, input) {
  const place = ({ file = "", line, column }) =>
    [file.replace(`${input}/`, ""), line, column].filter(Boolean).join(":");
  // A plugin has most files in several folders. The adapter of its hooks has tests of its own.
  const firsts = new Map();
  const textOf = ({ path, content }) => {
    const text = path.includes("/panskill-adapter.") ? "(the adapter)\n" : content.text();
    const first = firsts.get(text) ?? firsts.set(text, path).get(text);
    return first === path ? text : `(as ${first})\n`;
  };
  return [
    ...diagnostics.map((each) => `${each.severity} ${each.code} ${place(each)}: ${each.message}\n`),
    ...skills.flatMap(({ fates }) =>
      fates.filter(({ fate }) => fate !== "native").map(({ field, fate }) => `${fate} ${field}\n`),
    ),
    ...parts.map(({ fate, kind, source, client }) => `${[fate, kind, source, client].filter(Boolean).join(" ")}\n`),
    ...files.map((file) => `\n==> ${file.path}\n${textOf(file)}`),
  ]
    .join("")
    .replaceAll(`${input}/`, "");
}

test.each(readdirSync(GOLDEN))("%s compiles as its golden files say", async (name) => {
  const input = join(GOLDEN, name, "input");
  const serverUrl = name === "openapi" ? undefined : "https://skills.example.com";
  // Targets that give the same share the file of the first.
  const alike = new Map();
  for (const target of DISTINCT[name]?.map(targetNamed) ?? defaultsFirst) {
    const options = { target: target.name, serverUrl, allowUnenforced: true, runModules: true };
    const text = transcript(await compile(input, options), input);
    const key = text.replaceAll(target.title, "").replace(/("target": \{\s*"name": )".*"/g, "$1");
    if (!alike.has(key)) await expect.soft(text).toMatchFileSnapshot(join(GOLDEN, name, `${target.name}.txt`));
    alike.set(key, [...(alike.get(key) ?? []), target.name]);
  }
  const groups = [...alike.values()];
  await expect(groups.map((names) => `${names.join(" = ")}\n`).join("")).toMatchFileSnapshot(
    join(GOLDEN, name, "targets.txt"),
  );
  const known = ["input", "targets.txt", ...groups.map(([first]) => `${first}.txt`)];
  expect(readdirSync(join(GOLDEN, name)).filter((file) => !known.includes(file))).toEqual([]);
});
