// How each command is run, and for each flag a case in which it must matter.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { keySigner, privateKeyPem, publicKeyPem } from "../../src/signing/keys.ts";
import { ROOT, skillMd } from "../support/files.ts";
import { afterWriting } from "./options-run.ts";

const keyPair = (name, seed) => {
  const key = new Uint8Array(32).fill(seed);
  return { [`${name}.key`]: privateKeyPem(key), [`${name}.pub`]: publicKeyPem(keySigner(key).publicKey) };
};
/** Every run has these. The commands that must sign find team.key in the environment. */
export const KEYS = { ...keyPair("team", 1), ...keyPair("other", 2) };

const skill = (name, ...rest) => ({ [`skills/${name}/SKILL.md`]: skillMd(name, ...rest) });
const names = (count) => Array.from({ length: count }, (_, n) => `s${n}`);
export const many = (count, text = skillMd) =>
  Object.fromEntries(names(count).map((name) => [`skills/${name}/SKILL.md`, text(name)]));
const broken = (count) => many(count, () => "---\n[\n---\n");

const RANGE = "graphorin-runtime-compat: ^2.0.0";
/** Most flags find something in this skill, and so share the run without them. */
const DEMO = {
  ...skill("demo", `model: x\nlicense: MIT\ngraphorin-license: ISC\n${RANGE}`, "Greet $1.\n"),
  "skills/demo/inner/SKILL.md": skillMd("inner"),
};
const MODULE = {
  "skills/demo/skill.json": { name: "demo", description: "Has a tool.", version: "1.0.0", main: "index.mjs" },
  "skills/demo/index.mjs": 'export const tools = [{ name: "ping", description: "Answers.", execute: () => 1 }];',
};
const PLUGIN = {
  "skills/kit/.claude-plugin/plugin.json": { name: "kit" },
  "skills/kit/skills/a/SKILL.md": skillMd("a"),
};
const INTERNAL = skill("own", "metadata: {internal: true}");
const RESTRICTED = skill("demo", "disallowed-tools: Bash");
const RETIRED_KEY = skill("demo", "graphorin-allowed-tools: Read");
const API = {
  "skills/api/openapi.json": {
    openapi: "3.1.0",
    info: { title: "demo", description: "Lists things.", version: "1.0.0" },
    servers: [{ url: "https://api.example.com" }],
    paths: { "/things": { $ref: "../things.json" } },
  },
  "skills/things.json": { get: { operationId: "listThings", responses: { 200: { description: "The things." } } } },
};
const listing = (name) => ({
  get: { operationId: name, tags: [name], responses: { 200: { description: "A list." } } },
});
const TWO_TAGS = {
  "skills/api/openapi.json": {
    ...API["skills/api/openapi.json"],
    paths: { "/a": listing("cats"), "/b": listing("dogs") },
  },
};
const AEON = {
  files: { "demo.json": readFileSync(join(ROOT, "examples/expense-approval/skill.aeon.json"), "utf8") },
  source: "demo.json",
};
const SIGNER = {
  "signer.cjs": `#!/usr/bin/env node
const { readFileSync } = require("node:fs");
console.log(require("node:crypto").sign(null, readFileSync(0), readFileSync("other.key")).toString("hex"));`,
};
const NPM = { source: "npm:demo", with: "--allow-unsigned" };
const BASELINE = "check skills --to codex --update-baseline";
const GRANTED = skill("demo", "allowed-tools: Bash");
const versioned = (version) => skill("demo", `metadata: {version: "${version}"}`);
const EDITED = { ".agents/skills/demo/SKILL.md": "Edited.\n" };

export const config = (to, more = {}) => ({ "panskill.config.yaml": { targets: [to], ...more } });
const added = ({ source, to }) => `add ${source} --to ${to} --allow-unsigned`;
const signed = (to) => `convert skills --to ${to} --out out --key team.key`;
/** Output that is signed afterwards has no record of its flags, so `verify` must be given them. */
const rebuilt = (source, flags) => ({
  steps: [
    `convert ${source} --to codex --out out ${flags}`,
    "sign out",
    `verify out --key team.pub --to codex --rebuild ${source}`,
  ],
});

/** The steps that lead up to a command, and then the command. */
export const COMMANDS = {
  convert: ({ source, to }) => [`convert ${source} --to ${to} --out out`],
  inspect: ({ source }) => [`inspect ${source}`],
  targets: () => ["targets codex"],
  explain: () => ["explain no-skills"],
  roundtrip: ({ source, to }) => [`roundtrip ${source} --via ${to}`],
  init: () => ["init"],
  new: () => ["new fresh"],
  build: ({ to }) => [config(to), "build"],
  check: ({ source, to }) => [`check ${source} --to ${to}`],
  migrate: ({ source }) => [`migrate ${source}`],
  keygen: () => ["keygen --out fresh"],
  sign: ({ source }) => [`sign ${source}`],
  verify: ({ source, to }) => [signed(to), `verify out --key team.pub --rebuild ${source}`],
  pack: ({ source, to }) => [`pack ${source} --to ${to} --out out.zip`],
  publish: ({ source, to }) => [`publish ${source} --to ${to} --out out`],
  review: ({ source }) => [`review ${source}`],
  add: ({ source, to }) => [`add ${source} --to ${to}`],
  install: (probe) => [added(probe), "install"],
  update: (probe) => [added(probe), "update"],
  remove: (probe) => [added(probe), "remove demo"],
  list: ({ source }) => [`list ${source}`],
  serve: ({ source }) => [`serve ${source} --port 0`],
  mcp: ({ source }) => [`mcp ${source}`],
};

export const DEFAULTS = { files: DEMO, source: "skills", to: "codex" };

/**
 * By flag, or by commands and flag where a command needs more. A probe may replace the defaults above, and have:
 * - `value`: what the flag is given;
 * - `with`: more arguments, for both runs;
 * - `before`: steps just before the command, each a command line or files to write;
 * - `steps`: in place of the command's usual ones;
 * - `visit`: what is done with a server once it is up;
 * - `liftsRefusal`: without the flag, the command is wrong usage.
 */
export const PROBES = {
  "--plugin": { value: "kit", files: { ...many(1), ...PLUGIN } },
  "--skill": { value: "s0", files: many(2) },
  "--exclude": { value: "s0", files: many(2) },
  "--all": { files: { ...many(1), ...INTERNAL } },
  "build --all": { before: [config("codex", { all: false })] },
  "check --all": { steps: [config("codex", { all: false }), "check"] },
  "verify --all": { to: "plugin" },
  "verify --plugin": { value: "absent" },
  "verify --skill": { value: "absent" },
  "--from": { value: "claude" },
  "--nested": {},
  "--ref-root": { value: "skills", files: API, source: "skills/api/openapi.json" },
  "--name": { value: "pets", files: TWO_TAGS },
  "--description": { value: "Pets.", files: TWO_TAGS },
  "--tag": { value: "cats", files: TWO_TAGS },
  "--operation": { value: "d*", files: TWO_TAGS },
  "review --name": { with: "--json" },
  "check,roundtrip --name": { value: "No_Name" },
  "check,roundtrip,review --description": { files: DEMO },
  "check,roundtrip,review --tag": { value: "absent" },
  "check,roundtrip,review --operation": { value: "absent" },
  "--run-modules": { files: MODULE },
  "--module-timeout": { value: "0.001", files: MODULE, with: "--run-modules" },
  "--conflict-policy": { value: "error" },
  "--runtime-version": { value: "1.0.0" },

  "--verify-key": { value: "team.pub" },
  "--allow-unsigned": { with: "--verify-key team.pub" },
  "add,install,update --allow-unsigned": { source: "npm:demo", with: "--key team.pub" },
  "--registry": { ...NPM, value: "$MIRROR" },
  "roundtrip --registry": { ...NPM, value: "$MIRROR", with: `${NPM.with} --verbose` },
  "--cache-dir": { ...NPM, value: "kept" },
  "install,update --verify-key": { source: "npm:demo" },
  "review --verify-key": { before: ["sign skills"] },
  "review --registry": { with: "--json" },
  "review --cache-dir": { with: "" },

  "--server-url": { value: "https://skills.example.com", to: "openapi" },
  "--bearer": { to: "openapi" },
  "check --server-url": { to: "gpt-action" },
  "roundtrip --server-url": { files: API, source: "skills/api/openapi.json", with: "--ref-root skills --no-carry" },
  "--allow-unenforced": { files: RESTRICTED },
  "--no-carry": {},
  "--merge": { to: "openapi" },
  "--bundle-name": { value: "mine", to: "plugin" },
  "--bundle-version": { value: "2.0.0", to: "plugin" },
  "--bundle-author": { value: "Ada", to: "plugin" },

  "--json": {},
  "--verbose": { before: [broken(26)] },
  "check --verbose": { before: [broken(101)] },
  "install,update --verbose": { files: many(26) },
  "remove --verbose": { before: [], with: names(26).join(" ") },
  "--strict": {},

  "--to": { value: "claude" },
  "--out": { value: "elsewhere.zip" },
  "--check": {},
  "--global": {},
  "--force": { before: [{ "out/demo/SKILL.md": "Mine.\n" }] },
  "build,add,install,update,remove --force": { before: [EDITED] },
  "init --force": { before: [config("claude")] },
  "pack --force": { before: [{ "out.zip": "Mine.\n" }] },
  "publish --force": { before: [{ "out/.well-known/agent-skills/index.json": "Mine.\n" }] },
  "--key": { value: "other.key" },
  "review --key": { value: "team.pub", before: ["sign skills"] },
  "add --key": { value: "team.pub" },
  "install,update --key": { value: "team.pub", source: "npm:demo" },
  "--signer-command": { value: "./signer.cjs", before: [SIGNER] },

  "roundtrip --via": { value: "aeon" },
  "new --description": { value: "Greets." },
  "build --watch": {},
  "check --fix": { files: skill("demo", "disable-model-invocation: yes") },
  "check --format": { value: "sarif" },
  "check --update-baseline": {},
  "check --baseline": { value: "known.json", before: [`${BASELINE} --baseline known.json`] },
  "check --no-baseline": { before: [BASELINE] },
  "--dry-run": {},
  "update --dry-run": { before: [skill("demo", "", "Changed.\n")], files: skill("demo") },
  "--accept-grants": { files: skill("demo"), to: "claude", before: [GRANTED] },
  "add --accept-grants": { before: ["add skills --to claude", GRANTED] },
  "--allow-downgrade": { files: versioned("2.0.0"), before: [versioned("1.0.0")] },
  "add --allow-downgrade": { before: ["add skills --to codex", versioned("1.0.0")] },
  "migrate --write": { files: RETIRED_KEY },
  "list --runtime": { value: "claude", steps: [EDITED, "list"] },
  "list --duplicates": { value: "error", before: [{ "more/demo/SKILL.md": skillMd("demo") }], with: "more" },

  "sign --embed": {},
  "sign --no-embed": AEON,
  "sign --key-id": { ...AEON, value: "team-1" },
  "sign --publisher": { value: "example.com" },
  "sign --published-at": { value: "2020-01-01T00:00:00Z", with: "--publisher example.com" },
  "sign --key-url": { value: "https://example.com/team.pub", with: "--publisher example.com" },
  "verify --key": { value: "team.pub", steps: ["sign skills", "verify skills --key other.pub"] },
  "verify --threshold": { value: "2", with: "--key other.pub" },
  "verify --skills-only": { before: [{ "out/hook.sh": "true\n" }] },
  "verify --rebuild": { value: "skills", steps: [signed("codex"), "verify out --key team.pub"] },
  "verify --strict": { before: [{ "out/README.md": "Unsigned.\n" }] },
  "verify --verbose": { files: many(13), before: [] },
  "verify --runtime-version": { with: "--conflict-policy error", files: skill("demo", RANGE) },
  "verify --registry": rebuilt("npm:demo", "--allow-unsigned"),
  "verify --nested": rebuilt("skills", "--nested"),
  "verify --ref-root": rebuilt("skills/api/openapi.json", "--ref-root skills"),
  "verify --allow-unenforced": rebuilt("skills", "--allow-unenforced"),
  "pack --unsigned": {},
  "publish --prune": { files: many(2), source: "skills/s0", before: ["publish skills/s1 --out out"] },
  "publish --set-version": { value: "2.0.0" },
  "publish --withdraw": { value: "demo@2.0.0", before: ["publish skills --out out --set-version 2.0.0"] },
  "publish --old-key": { value: "other.key", before: ["publish skills --out out --key other.key"] },
  "publish --old-signer-command": {
    value: "./signer.cjs",
    with: "--old-key other.pub",
    before: [SIGNER, "publish skills --out out --key other.key"],
  },

  "serve --port": { value: "$TAKEN_PORT" },
  "serve --key": { value: "team.pub", before: ["sign skills"] },
  "serve --host": { value: "127.0.0.2" },
  "serve --public-url": { value: "https://skills.example.com", with: "--public" },
  "serve --allow-host": { value: "skills.example.com", with: "--public" },
  "serve --token": { value: "secret" },
  "serve --public": { with: "--allow-host skills.example.com", liftsRefusal: true },
  "mcp --json": { source: "nowhere" },
  "--no-watch": { files: skill("demo"), visit: afterWriting(skill("demo", "", "Changed.\n")) },
};
