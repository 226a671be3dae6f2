// The manual says what the code does. `npm run update` rewrites the parts that come from the code.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { targets } from "../src/compiler/targets.ts";
import { CODES } from "../src/model/codes.ts";
import { formatSize, LIMITS } from "../src/model/limits.ts";
import { panskill } from "./support/cli.ts";
import { blocksOf, runDocCommands } from "./support/doc-commands.ts";
import { ROOT, scratch } from "./support/files.ts";

const text = (page) => readFileSync(join(ROOT, page), "utf8");
const table = ([head, ...rows]) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join("");
const code = (name) => `\`${name}\``;

function expectPart(page, name, content) {
  const filled = text(page).replace(
    new RegExp(`(?<=<!-- ${name} -->\n)[\\s\\S]*(?=<!-- /${name} -->)`),
    () => `\n${content}\n`,
  );
  expect(filled).toContain(content);
  return expect(filled).toMatchFileSnapshot(join(ROOT, page));
}

function withExamples() {
  const folder = scratch();
  cpSync(join(ROOT, "examples"), join(folder, "examples"), { recursive: true });
  return folder;
}

test.each(["docs/apis.md", "docs/converting.md", "docs/targets.md", "docs/commands.md", "docs/instructions.md"])(
  "the commands of %s run",
  (page) => {
    expect(runDocCommands(page).stdout).toContain("Wrote");
  },
);

test.each(blocksOf("docs/library.md", "js"))(
  "the program at line $line of docs/library.md runs",
  ({ code: program }) => {
    const cwd = withExamples();
    mkdirSync(join(cwd, "node_modules"));
    symlinkSync(ROOT, join(cwd, "node_modules/panskill"));
    expect(execFileSync(process.execPath, ["--input-type=module", "-e", program], { cwd, encoding: "utf8" })).toContain(
      "skills.example.com",
    );
  },
);

test("the README's three tasks run", () => {
  const { folder } = runDocCommands("README.md");
  const made = ["out/gemini/triage", ".claude/skills/triage", "project/.agents/skills/changelog"];
  expect(made.filter((skill) => !existsSync(join(folder, skill, "SKILL.md")))).toEqual([]);
});

test("the README's conversion is real", () => {
  const [command, ...shown] = blocksOf("README.md", "console")[0].code.split("\n");
  const cwd = withExamples();
  expect(panskill(command.replace("$ panskill ", ""), { cwd })).toMatchObject({ stdout: shown.join("\n"), stderr: "" });
  const diff = blocksOf("README.md", "diff")[0].code;
  const side = (sign) => diff.replace(new RegExp(`^[^${sign}].*\n|^[${sign}]`, "gm"), "");
  expect(text("examples/release-notes/SKILL.md")).toContain(side("-"));
  expect(readFileSync(join(cwd, ".agents/skills/release-notes/SKILL.md"), "utf8")).toContain(side("+"));
});

const MEANS = {
  field: "`disable-model-invocation: true`, or the target's counterpart",
  "policy-file": "that key, and `allow_implicit_invocation: false` in `agents/openai.yaml`",
  "omit-description": "a denial in its settings, and no description in a folder of its own",
  confirmation: "the user confirms each use, unless they have turned that off",
  "advisory-confirmation": "`x-openai-isConsequential`, which a client may ignore",
  none: "none: refused",
  unknown: "unknown, as in each row of the table: refused",
};

test("the table of targets is current", async () => {
  const byMeans = new Map();
  for (const target of targets.filter(({ isRow }) => !isRow)) {
    const { manualOnly, evidence } = target;
    const means = MEANS[manualOnly ?? (evidence.manualOnly ? "none" : "unknown")];
    byMeans.set(means, [...(byMeans.get(means) ?? []), code(target.name)]);
  }
  const rows = Object.values(MEANS).map((means) => [means, byMeans.get(means).join(", ")]);
  await expectPart("docs/targets.md", "matrix", table([["Means", "Targets"], ...rows]));
});

test("the table of limits is current", async () => {
  const count = (number) => number.toLocaleString("en-US");
  const rows = [
    ["a manifest, or an instructions file", formatSize(LIMITS.manifestBytes)],
    ["a carry file", formatSize(LIMITS.carryBytes)],
    ["frontmatter", formatSize(LIMITS.headerLength)],
    ["nesting of YAML, JSON, Markdown or folders", count(LIMITS.nesting)],
    ["YAML aliases in frontmatter", count(LIMITS.yamlAliases)],
    ["values in a document, with its aliases and `$ref`s written out", count(LIMITS.expandedValues)],
    ["placeholders and inline commands in a body", count(LIMITS.placeholders)],
    ["a path in an archive, or of a resource that is asked for", `${count(LIMITS.pathLength)} characters`],
    ["a skill", `${count(LIMITS.skillFiles)} files, ${formatSize(LIMITS.skillBytes)}`],
  ];
  await expectPart("docs/converting.md", "limits", table([["What", "Limit"], ...rows]));
});

test("`explain` has each code, as the page of diagnostics says", () => {
  expect(runDocCommands("docs/diagnostics.md").stdout).toContain(`guard-unmet  warning  ${CODES["guard-unmet"][1]}`);
  const { codes } = panskill("explain --json").json;
  expect(Object.fromEntries(codes.map(({ code, severity, meaning }) => [code, [severity, meaning]]))).toEqual(CODES);
  expect(panskill("explain constructor")).toMatchObject({ status: 2, stdout: "" });
});

test.each([
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
])("each link of %s leads somewhere", (page) => {
  const prose = text(page).replace(/^```[\s\S]*?^```|`[^`\n]*`/gm, "");
  const dead = Array.from(prose.matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)).filter(([, path, anchor]) => {
    const file = path ? join(dirname(page), path) : page;
    if (!existsSync(join(ROOT, file))) return true;
    const slugs = () =>
      Array.from(text(file).matchAll(/^#+ (.*)/gm), ([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
    return anchor !== "" && !slugs().includes(anchor);
  });
  expect(dead.map(([link]) => link)).toEqual([]);
});
