// The plugin that a skill lies in, as `convert --to plugin` and `review` see it.
// Its own files are not served, so no line of theirs is quoted, and no login in them is shown.
import { maskSecrets } from "../../compiler/bundle/servers/logins.ts";
import { compileInMemory } from "../../compiler/in-memory.ts";
import { readSkill } from "../../compiler/read.ts";
import { manifestOf } from "../../compiler/read-each.ts";
import type { Review } from "../../compiler/review/facts.ts";
import { targets } from "../../compiler/targets.ts";
import type { Trust } from "../../io/fetch/context.ts";
import { attempt, type Diagnostic, type Report } from "../../model/diagnostics.ts";
import type { LoadedSkill, SkillSource } from "../../model/format.ts";
import type { Package, PartFate, PartKind } from "../../model/package.ts";
import { baseName } from "../../model/paths.ts";
import type { Target } from "../../model/target.ts";
import { notFound } from "../../registry/tools/errors.ts";
import type { PluginDetail } from "../page-data.ts";
import { fileFrom, inOrder, messageOf } from "./messages.ts";
import { factGroupsOf } from "./review.ts";

const BUNDLE = targets.find(({ bundle }) => bundle) as Target;
const CLIENTS = Object.entries(BUNDLE.clients ?? {});

const KINDS: Record<PartKind, string> = {
  agent: "Subagent",
  hook: "Hooks",
  mcp: "MCP servers",
  lsp: "Language servers",
  rule: "Always-on rule",
  "output-style": "Output style",
  other: "Other",
};

export async function pluginOf(
  { source }: LoadedSkill,
  trust: Trust,
  allowUnenforced?: boolean,
): Promise<PluginDetail> {
  const { takenFrom } = source;
  const { name, manifest } = takenFrom?.plugin ?? notFound("The skill lies in no plugin.");
  const { location, whole } = takenFrom as Required<Package>;
  const found: Diagnostic[] = [];
  const report: Report = (each) => found.push(each);
  const { vouchForPackage } = await import("../../io/verify-package.ts");
  const plugin = await attempt(location, report, () => vouchForPackage(whole(), trust, report));

  const read = (member: SkillSource, note: Report) => readSkill(member, {}, note);
  const opened = { skills: [], packages: plugin ? [plugin] : [] };
  const { parts, diagnostics } = await compileInMemory(async () => opened, read, [BUNDLE], { allowUnenforced });
  const skillFiles = new Set<unknown>(plugin?.members.filter(({ command }) => command === undefined).map(manifestOf));
  const notes = new Set(parts.map(({ note }) => note));
  // What is said of one skill is beside that skill's download.
  const isNews = ({ file, severity, message, hint }: Diagnostic): boolean =>
    severity !== "info" && !skillFiles.has(file) && (hint !== undefined || !notes.has(message));
  const text = (value: unknown) => (typeof value === "string" ? value : undefined);
  return {
    name,
    version: text(manifest.version),
    description: text(manifest.description),
    clients: CLIENTS.map(([, { title }]) => title),
    members: (plugin?.members ?? []).map(({ command, folderName, location }) => ({
      name: command === undefined ? (folderName ?? baseName(location)) : `/${name}:${command}`,
      isCommand: command !== undefined,
    })),
    parts: rowsOf(parts, location),
    review: plugin && !plugin.refusal ? factGroupsOf(await reviewOfParts(plugin), location) : [],
    messages: inOrder([...found, ...diagnostics].filter(isNews).map((each) => messageOf(unquoted(each), location))),
  };
}

const unquoted = ({ excerpt, actual, message, ...rest }: Diagnostic): Diagnostic => ({
  ...rest,
  message: maskSecrets(message),
});

function rowsOf(fates: readonly PartFate[], folder: string): PluginDetail["parts"] {
  const rows = new Map<string, PluginDetail["parts"][0]>();
  for (const { kind, source, client, fate, note } of fates) {
    const path = fileFrom(folder, source) ?? "";
    const row = rows.get(`${kind} ${path}`) ?? {
      kind: KINDS[kind],
      path,
      fates: CLIENTS.map(() => ({ mark: "left-out" })),
    };
    rows.set(`${kind} ${path}`, row);
    for (const [index, [name]] of CLIENTS.entries())
      if (name === (client ?? name)) row.fates[index] = { mark: fate, note };
  }
  return [...rows.values()];
}

async function reviewOfParts(plugin: Package): Promise<Review> {
  const { reviewOf } = await import("../../compiler/review/index.ts");
  const { readSubagent } = await import("../../compiler/subagents/index.ts");
  const quiet: Report = () => {};
  const reviews = [await reviewOf(plugin)];
  for (const part of plugin.parts.filter(({ kind }) => kind === "agent"))
    await attempt(undefined, quiet, async () =>
      reviews.push(await reviewOf(await readSubagent(part, plugin, {}, quiet))),
    );
  const grants = reviews.flatMap((review) => review.grants);
  return { grants: grants.map((each) => ({ ...each, value: maskSecrets(each.value) })), restrictions: [] };
}
