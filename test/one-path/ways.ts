// Each way in which a skill gets from a project's `skills/` folder to a user or a model.
// A way gives what arrived, by the skill's name: its files as text, and whether the model may start it.

import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { compileFiles } from "../../src/core.ts";
import { compile, convert } from "../../src/index.ts";
import { createSkillRegistry, loadSkills } from "../../src/registry.ts";
import { unpackArchive } from "../../src/sign.ts";
import { handlerFor, replyOf } from "../serve/support.ts";
import { panskill } from "../support/cli.ts";
import { readTree, scratch, writeTree } from "../support/files.ts";
import { hostedServer, withMcpClient } from "../support/servers.ts";

const FOLDERS = { claude: ".claude/skills", copilot: ".github/skills", codex: ".agents/skills" };

const isManual = (files) =>
  /^disable-model-invocation: true/m.test(files["SKILL.md"]) ||
  /allow_implicit_invocation: false/.test(files["agents/openai.yaml"]);
const arrived = (files) => ({ files, isStartable: !isManual(files) });
const textsOf = (files) => Object.fromEntries(files.map(({ path, content }) => [path, content.text()]));
const namesIn = (folder) => (existsSync(folder) ? readdirSync(folder).filter((name) => !name.startsWith(".")) : []);
const inFolder = (folder) =>
  Object.fromEntries(namesIn(folder).map((name) => [name, arrived(readTree(join(folder, name)))]));
const inArchive = (file) =>
  arrived(textsOf(unpackArchive(readFileSync(file)).filter(({ path }) => path !== "panskill.sig")));
const compiled = ({ skills }) => Object.fromEntries(skills.map(({ name, files }) => [name, arrived(textsOf(files))]));
const flag = (name, value) => (value ? [name, ...(value === true ? [] : [value])] : []);
const flagsOf = ({ key, allowUnenforced }, keyFlag = "--verify-key") => [
  ...flag(keyFlag, key),
  ...flag("--allow-unenforced", allowUnenforced),
];

function added(root, options) {
  const cwd = scratch();
  panskill(["add", join(root, "skills"), "--to", options.target, ...flagsOf(options, "--key")], { cwd });
  return { cwd, folder: join(cwd, FOLDERS[options.target]) };
}

/** The ways that compile for a target. */
export const COMPILING = {
  convert(root, options) {
    const out = scratch();
    panskill(["convert", "skills", "--to", options.target, "-o", out, ...flagsOf(options)], { cwd: root });
    return inFolder(out);
  },
  build(root, { target, ...options }) {
    const config = join(root, "panskill.config.yaml");
    const rest = existsSync(config) ? readFileSync(config, "utf8").replace(/^targets:.*/m, "") : "";
    writeTree(root, { "panskill.config.yaml": `targets: ${target}\n${rest}` });
    panskill(["build", ...flagsOf(options)], { cwd: root });
    return inFolder(join(root, FOLDERS[target]));
  },
  add: (root, options) => inFolder(added(root, options).folder),
  ...Object.fromEntries(
    ["install", "update"].map((command) => [
      command,
      (root, options) => {
        const { cwd, folder } = added(root, options);
        rmSync(folder, { recursive: true, force: true });
        panskill([command], { cwd });
        return inFolder(folder);
      },
    ]),
  ),
  pack(root, options) {
    const archiveOf = (name) => {
      const out = join(scratch(), "skill.zip");
      panskill(["pack", `skills/${name}`, "--to", options.target, "--unsigned", "-o", out, ...flagsOf(options)], {
        cwd: root,
      });
      return existsSync(out) ? [[name, inArchive(out)]] : [];
    };
    return Object.fromEntries(namesIn(join(root, "skills")).flatMap(archiveOf));
  },
  publish(root, options) {
    const site = scratch();
    panskill("keygen -o team", { cwd: site });
    const args = ["publish", "skills", "--to", options.target, "--key", join(site, "team.key"), "-o", site, "--json"];
    const { skills } = panskill([...args, ...flagsOf(options)], { cwd: root }).json;
    return Object.fromEntries(
      skills.map(({ name, url }) => [name, inArchive(join(site, ".well-known/agent-skills", url))]),
    );
  },
  "compile()": async (root, { key, ...options }) =>
    compiled(await compile(join(root, "skills"), { ...options, verifyKey: key })),
  async "convert()"(root, { key, ...options }) {
    const out = scratch();
    await convert(join(root, "skills"), { ...options, verifyKey: key, out });
    return inFolder(out);
  },
  "compileFiles()": async (root, options) => compiled(await compileFiles({ files: readTree(root) }, options)),
  async "the server's download"(root, { key, target, allowUnenforced }) {
    const { ask } = await handlerFor(join(root, "skills"), { verifyKey: key, allowUnenforced });
    const result = {};
    for (const name of namesIn(join(root, "skills"))) {
      const { status, bytes } = await ask(`/api/download?skill=${name}&target=${target}`);
      const files =
        status === 200 && unpackArchive(bytes).map((file) => ({ ...file, path: file.path.replace(`${name}/`, "") }));
      if (files) result[name] = arrived(textsOf(files));
    }
    return result;
  },
};

const loaded = (skills) =>
  Object.fromEntries(
    skills.map(({ name, body, resources, modelInvocable }) => {
      const files = Object.fromEntries(resources.map((resource) => [resource.rel, resource.readText()]));
      return [name, { files: { "SKILL.md": body, ...files }, isStartable: modelInvocable }];
    }),
  );

/** A model sees only the skills that it may start. */
async function throughTools(call) {
  const result = {};
  for (const { name } of (await call("listSkills", {})).skills) {
    const { instructions, resources } = await call("getSkill", { name });
    const files = { "SKILL.md": instructions };
    for (const path of resources) files[path] = (await call("getResource", { name, path })).content;
    result[name] = { files, isStartable: true };
  }
  return result;
}

const overHttp = (ask) =>
  throughTools(async (tool, { name, path }) => {
    const routes = {
      listSkills: "/skills",
      getSkill: `/skills/${name}`,
      getResource: `/skills/${name}/resource?path=${path}`,
    };
    return (await ask(routes[tool])).json;
  });

/** The ways that hand a skill to a client that is not known. */
export const SERVING = {
  "createSkillRegistry()"(root, { key }) {
    const registry = createSkillRegistry({ roots: [join(root, "skills")], verifyKey: key });
    return loaded(registry.listSkills().map(({ name }) => registry.getSkill(name)));
  },
  "loadSkills()": async (root, { key }) =>
    loaded(await loadSkills([join(root, "skills")], { verifyKey: key, onDiagnostic() {} })),
  "createSkillHandler()": async (root, { key }) =>
    overHttp((await handlerFor(join(root, "skills"), { verifyKey: key })).ask),
  async serve(root, options) {
    const { url } = await hostedServer([
      "serve",
      join(root, "skills"),
      "--no-watch",
      "--port",
      "0",
      ...flagsOf(options),
    ]);
    return overHttp(async (path) => replyOf(await fetch(url + path)));
  },
  mcp: (root, options) =>
    withMcpClient([join(root, "skills"), "--no-watch", ...flagsOf(options)], {}, (client) =>
      throughTools(async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent),
    ),
};

export const READING = {
  inspect(root, options) {
    const { skills } = panskill(["inspect", "skills", "--json", ...flagsOf(options)], { cwd: root }).json;
    const filesOf = ({ body, files = [] }) =>
      Object.fromEntries([["SKILL.md", body], ...files.map(({ path }) => [path, ""])]);
    return Object.fromEntries(
      skills.map((skill) => [skill.name, { files: filesOf(skill), isStartable: skill.modelInvocable !== false }]),
    );
  },
  check: (root, options) => named(panskill(["check", "skills", "--json", ...flagsOf(options)], { cwd: root })),
  roundtrip: (root, options) =>
    named(panskill(["roundtrip", "skills", "--via", "ir", "--json", ...flagsOf(options)], { cwd: root })),
};

const named = ({ json }) => Object.fromEntries(json.skills.map(({ name }) => [name, {}]));
