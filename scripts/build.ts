// Builds dist/: the library as ES modules, and the command as CommonJS. See "Libraries and the build" in docs/architecture.md.

import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { type BuildOptions, build, type Metafile, type OutputFile, type Plugin, transform } from "esbuild";
import { gatherTargets } from "./targets.ts";

/** Node can load only its UMD form, which no bundler of a user's could follow. */
const IN_LIBRARY = ["jsonc-parser"];
/** As installed, these are some eighty files, which take longer to load than a skill takes to verify or publish. */
const FOR_SIGNATURES = ["@noble/ed25519", "@noble/hashes", "fflate", "yaml"];
/** What a plain conversion loads, and zod, which reads the config at the start of each command in a project. */
const IN_COMMAND = [
  ...IN_LIBRARY,
  ...FOR_SIGNATURES,
  "canonicalize",
  "commander",
  "fastest-levenshtein",
  "ignore",
  "js-yaml",
  "picocolors",
  "zod",
];
const START_UP = ["src/cli/main.ts", "src/cli/commands/convert.ts"];

const dependencies = Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies);
const allBut = (bundled: string[]): string[] => dependencies.filter((name) => !bundled.includes(name));
const minify = !process.env.PANSKILL_DEBUG;

/** By a rename, so that a running command never meets half a file. */
function put(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  renameSync(`${path}.${process.pid}`, path);
}

const inputs: Metafile["inputs"] = {};

/** Gives the chunks before the entries that load them. */
async function bundle(options: BuildOptions): Promise<OutputFile[]> {
  const { outputFiles, metafile } = await build({ bundle: true, ...options, write: false, metafile: true });
  Object.assign(inputs, metafile.inputs);
  return outputFiles.sort((a, b) => dirname(b.path).length - dirname(a.path).length);
}

const scriptOf = async (path: string, options: BuildOptions): Promise<string> =>
  (await bundle({ entryPoints: [path], minify, ...options }))[0]?.text as string;

/** Node runs a text in the global scope, where a name such as `crypto` or `fs` is taken. So it gets a scope of its own. */
const nodeScriptOf = (path: string, options: BuildOptions): Promise<string> =>
  scriptOf(path, { platform: "node", target: "node20", format: "iife", ...options });

/** The server's working thread is large, so the chunks of the library and of the command share one copy. */
const SERVER_THREAD = "server-thread.cjs";

/** `import script from "./main.ts?script"` gives that file, bundled for a browser, as text. `?thread` is the server's. */
const scriptsAsText: Plugin = {
  name: "scripts-as-text",
  setup({ onLoad, onResolve }) {
    onResolve({ filter: /\?thread$/ }, () => ({ path: `../${SERVER_THREAD}`, external: true }));
    onLoad({ filter: /\.ts$/ }, async ({ path, suffix }) =>
      suffix === "?script" ? { contents: await scriptOf(path, { format: "esm" }), loader: "text" } : undefined,
    );
  },
};

const common = {
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  outdir: "dist",
  entryNames: "[name]",
  loader: { ".html": "text", ".css": "text", ".txt": "text" },
  plugins: [scriptsAsText],
} satisfies BuildOptions;

/** What src/ imports as data: the checked targets, and the programs that it starts from text. */
async function generate(): Promise<void> {
  for (const [name, data] of Object.entries(gatherTargets()))
    put(`src/compiler/${name}.generated.json`, JSON.stringify(data));
  for (const name of ["src/io/modules/module-host", "src/io/output/write-thread", "src/io/archive/zip-thread"]) {
    const script = await nodeScriptOf(`${name}.ts`, { external: allBut(["fflate"]) });
    put(`${name}.generated.json`, JSON.stringify(script));
  }
  // It holds its libraries, since a script that is started from text could not find them.
  const thread = await nodeScriptOf("src/serve/threads/thread.ts", { mainFields: ["module", "main"] });
  put(`dist/${SERVER_THREAD}`, `module.exports = ${JSON.stringify(thread)};\n`);
}

/**
 * In an ES module that esbuild has bundled, CommonJS packages such as `yaml` reach Node's own modules only through
 * a global `require`. Unbundled, or bundled as CommonJS, this does nothing.
 */
const REQUIRE_IN_BUNDLES = `import { createRequire } from "node:module";
if (typeof require === "function" && import.meta.url) globalThis.require ??= createRequire(import.meta.url);
`;

async function buildLibrary(): Promise<void> {
  const library = { ...common, external: allBut(IN_LIBRARY) };
  const entryPoints = readdirSync("src").flatMap((file) => (file.endsWith(".ts") ? `src/${file}` : []));
  put("dist/library/require.js", REQUIRE_IN_BUNDLES);
  for (const { path, text } of await bundle({ ...library, entryPoints, chunkNames: "library/[name]-[hash]" }))
    put(path, `import "./${dirname(path) === resolve("dist") ? "library/" : ""}require.js";\n${text}`);
  const browser = { entryPoints: { "core.browser": "src/core.ts" }, chunkNames: "browser/[name]-[hash]" };
  for (const { path, text } of await bundle({ ...library, ...browser, platform: "browser" })) put(path, text);
}

/**
 * esbuild makes a chunk for each set of commands that share a module, and dozens of small files start slowly.
 * When every other module imports the whole start-up path, that path falls into one chunk.
 */
function startUpInOneChunk(launcher: string, inputs: Metafile["inputs"]): Plugin {
  const reached = new Set(START_UP);
  for (const file of reached)
    for (const { kind, path } of inputs[file]?.imports ?? [])
      if (kind === "import-statement" && inputs[path]) reached.add(path);
  for (const file of START_UP) reached.delete(file);
  const imports = Array.from(reached, (file) => `import ${JSON.stringify(resolve(file))};`).join("");
  return {
    name: "one-chunk",
    setup: ({ onLoad }) =>
      onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const file = relative(".", path).replaceAll("\\", "/");
        if (reached.has(file) || file === launcher) return undefined;
        return { contents: readFileSync(path, "utf8") + imports, loader: "ts" };
      }),
  };
}

/** esbuild would define a getter for each of a chunk's hundreds of exports, though none of them ever changes. */
const withPlainExports = (chunk: string): string =>
  chunk.replace(/\bexport ?\{([^}]*)\};\s*(?=\/\*!|$)/, (_, names: string) => {
    return `module.exports={${names.replace(/([\w$]+) as ([\w$]+)/g, "$2:$1")}};`;
  });

async function buildCommand(launcher: string): Promise<void> {
  const command = {
    ...common,
    entryPoints: [launcher],
    external: allBut(IN_COMMAND),
    chunkNames: "cli/[name]-[hash]",
    outExtension: { ".js": ".cjs" },
    logOverride: { "ignored-bare-import": "silent" },
    minify,
  } satisfies BuildOptions;
  // The first pass only finds what imports what.
  const { metafile } = await build({ ...command, bundle: true, minify: false, write: false, metafile: true });
  const files = await bundle({ ...command, plugins: [scriptsAsText, startUpInOneChunk(launcher, metafile.inputs)] });
  const texts = await Promise.all(files.map(({ text }) => asCommonJs(text)));
  for (const [index, { path }] of files.entries()) put(path, texts[index] as string);
}

/** Node starts CommonJS much sooner, but esbuild splits only ES modules. */
async function asCommonJs(chunk: string): Promise<string> {
  const { code } = await transform(withPlainExports(chunk), {
    format: "cjs",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__filename", "import.meta.dirname": "__dirname" },
    banner: '"use strict";',
    minify,
  });
  // esbuild escapes no regular expression, and Node reads a file that is all ASCII much sooner.
  return code.replace(/[^ -~\s]/g, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** The licence of each library that dist/ holds a copy of. */
function licences(): string {
  const folders = Object.keys(inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const notices = Array.from(new Set(folders), (folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const file = readdirSync(folder).find((each) => /^licen[sc]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, "utf8").trim() : ""}\n`;
  });
  return notices.sort().join(`\n${"=".repeat(80)}\n\n`);
}

if (process.argv.includes("--clean")) rmSync("dist", { recursive: true, force: true });
await generate();
await Promise.all([buildLibrary(), buildCommand("src/cli/cli.ts")]);
put("dist/THIRD-PARTY-LICENSES.txt", licences());
