// The manual and the messages name only flags that exist, and the manual stays short.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { expect, test } from "vitest";
import { loadCommand, SUMMARIES } from "../src/cli/commands.ts";
import { ROOT } from "./support/files.ts";

const filesIn = (folder, ending) =>
  readdirSync(join(ROOT, folder), { recursive: true }).flatMap((path) =>
    path.endsWith(ending) ? join(folder, path) : [],
  );
const text = (path) => readFileSync(join(ROOT, path), "utf8");
const PAGES = ["README.md", "CHANGELOG.md", ...filesIn("docs", ".md")];

const flagsByCommand = new Map();
for (const name of Object.values(SUMMARIES).flatMap(Object.keys)) {
  const command = new Command(name);
  (await loadCommand(name)).define(command);
  flagsByCommand.set(name, [...command.options.map(({ long }) => long), "--help"]);
}
const ALL_FLAGS = [...flagsByCommand.values()].flat().concat("--version");
/** In command lines that panskill makes for git, bash and curl. */
const FOR_OTHERS = /--(object-format|norc|digest)\b/g;

const FLAG = /(?<![\w-])--[a-z][a-z-]*[a-z]\b(?!-)/g;
const OTHER_PROGRAM = /\b(?:git|npm|npx|curl|cosign|openssl|tsc|node|gh|bun|wrk|skills add|pip|sha256sum) [^`|&\n]*/g;
const CALL = new RegExp(`(?:panskill |\`)(${[...flagsByCommand.keys()].join("|")}) ([^\`|&;#\\n]*)`, "g");

/** A flag after a command must be that command's, and any other some command's. */
function unknownFlags(prose) {
  const ours = prose.replaceAll("\\\n", " ").replace(OTHER_PROGRAM, "");
  const misplaced = Array.from(ours.matchAll(CALL), ([, name, rest]) =>
    (rest.match(FLAG) ?? []).flatMap((flag) => (flagsByCommand.get(name).includes(flag) ? [] : `${name} ${flag}`)),
  );
  return [...misplaced.flat(), ...(ours.match(FLAG) ?? []).filter((flag) => !ALL_FLAGS.includes(flag))];
}

test("a flag that does not exist, or not for its command, is found", () => {
  expect(unknownFlags("Pass --froce, or run `panskill list --force`, but not `git push --tags`.")).toEqual([
    "list --force",
    "--froce",
  ]);
});

test.each(PAGES)("each flag that %s names exists", (page) => {
  expect(unknownFlags(text(page))).toEqual([]);
});

test("the manual stays within its length", () => {
  expect(PAGES.flatMap((page) => text(page).match(/\S+/g)).length).toBeLessThanOrEqual(18_400);
});

test("each flag that a message or a hint names exists", () => {
  const sentences = (code) =>
    (code.match(/"(?:[^"\\\n]|\\.)*"|`(?:[^`\\]|\\.)*`|'(?:[^'\\\n]|\\.)*'|\/\/.*|\/\*[\s\S]*?\*\//g) ?? [])
      .filter((literal) => !literal.startsWith("/") && literal.includes(" "))
      .map((literal) => literal.slice(1, -1).replaceAll("\\`", "`"));
  const faults = filesIn("src", ".ts").flatMap((file) =>
    sentences(text(file).replace(FOR_OTHERS, "")).flatMap((sentence) =>
      unknownFlags(sentence).map((flag) => `${file}: ${flag}`),
    ),
  );
  expect(faults).toEqual([]);
});
