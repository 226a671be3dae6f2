// Inputs that are large in each way that skills can be. Each is made at any scale, where 1 is the size in its name.
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { writeTree } from "../test/support/tree.ts";
import { freshFolder } from "./harness.ts";
import { project, SKILLS } from "./workloads.ts";

const range = <T>(length: number, each: (n: number) => T): T[] =>
  Array.from({ length: Math.round(length) }, (_, n) => each(n));
const skill = (body: string, name = "big"): string => `---\nname: ${name}\ndescription: A large skill.\n---\n${body}`;

function inFolder(below: string, files: Record<string, unknown>): string {
  const root = freshFolder();
  writeTree(join(root, below), files);
  return root;
}

const section = (n: number): string =>
  `## Part ${n}\n\nSome advice on *this* part, with \`code\` and a [link](#part-${n}) to follow for more.\n\n`;

function api(count: number) {
  const content = (n: number) => ({ "application/json": { schema: { $ref: `#/components/schemas/T${n}` } } });
  const operation = (n: number) => ({
    operationId: `make${n}`,
    description: `Makes a thing of kind ${n}.`,
    requestBody: { content: content(n) },
    responses: { 200: { description: "OK", content: content(n) } },
  });
  const thing = (n: number) => ({
    type: "object",
    properties: { id: { type: "string" }, related: { $ref: `#/components/schemas/T${(n * 7 + 1) % count}` } },
  });
  return {
    openapi: "3.1.0",
    info: { title: "big", version: "1", description: "A large API." },
    servers: [{ url: "https://api.example.com" }],
    paths: Object.fromEntries(range(count, (n) => [`/things/${n}`, { post: operation(n) }])),
    components: { schemas: Object.fromEntries(range(count, (n) => [`T${n}`, thing(n)])) },
  };
}

function marketplace(count: number) {
  const plugins = range(count, (n) => ({ name: `kit-${n}`, source: `./plugins/kit-${n}` }));
  const hooks = { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "exit 0" }] }] };
  const filesOf = ({ name, source }: (typeof plugins)[0]) => [
    [`${source}/.claude-plugin/plugin.json`, { name }],
    [`${source}/hooks/hooks.json`, { hooks }],
    ...range(5, (n) => [`${source}/skills/${name}-${n}/SKILL.md`, skill(range(30, section).join(""), `${name}-${n}`)]),
  ];
  return {
    ".claude-plugin/marketplace.json": { name: "market", owner: { name: "Team" }, plugins },
    ...Object.fromEntries(plugins.flatMap(filesOf)),
  };
}

/** Each gives a folder of skills. */
export const SHAPES: Record<string, (scale: number) => string> = {
  "10,000 skills": (scale) => join(project({ count: Math.round(10_000 * scale) }), SKILLS),
  "3 MB SKILL.md": (scale) => inFolder("big", { "SKILL.md": skill(range(30_000 * scale, section).join("")) }),
  "10,000 files": (scale) =>
    inFolder("big", {
      "SKILL.md": skill("Go.\n"),
      ...Object.fromEntries(range(9999 * scale, (n) => [`data/${n % 100}/${n}.txt`, `Row ${n}\n`])),
    }),
  "15 MB file": (scale) => inFolder("big", { "SKILL.md": skill("Go.\n"), "a.bin": randomBytes(15e6 * scale) }),
  "1,000 operations": (scale) => inFolder("big", { "openapi.json": api(Math.round(1000 * scale)) }),
  "100 plugins": (scale) => inFolder("", marketplace(100 * scale)),
};

/** Times at two sizes, as one cell of a table. */
export const growth = (small: number, large: number): string => `${Math.round(large)} (${(large / small).toFixed(1)}x)`;

export const MOST_GROWTH = 11;
