// Do other people's plugins, converted, install in the four clients, and does each list every skill and command?
// Nothing of theirs may run: no plugin here has a hook or a server, and no skill or command is started.
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { CORPUS, freshFolder } from "../../../bench/harness.ts";
import { judge } from "../clients.ts";
import { geminiCommands, loadedSkills } from "../listing.ts";
import { bundleOf, install, PLUGIN_CLIENTS, type PluginClient, printTable } from "../plugins.ts";
import { type Sandbox, sandbox } from "../sandbox.ts";

const REPOSITORIES = join(CORPUS, "../repositories");
const labels = JSON.parse(readFileSync(join(REPOSITORIES, "expected.json"), "utf8"));

/** Its one hook runs when a session starts, so the copy goes without it. */
function withoutHooks(repository: string): string {
  const top = freshFolder();
  cpSync(join(REPOSITORIES, repository), top, { recursive: true });
  for (const path of ["hooks", ".cursor-plugin"]) rmSync(join(top, path), { recursive: true });
  return top;
}

const CASES = [
  { repository: "obra--superpowers", top: withoutHooks("obra--superpowers"), plugins: ["superpowers"] },
  {
    repository: "wshobson--agents",
    top: join(REPOSITORIES, "wshobson--agents"),
    plugins: [
      "agent-teams",
      "backend-development",
      "cicd-automation",
      "conductor",
      "framework-migration",
      "llm-application-dev",
      "python-development",
      "security-scanning",
      "startup-business-analyst",
      "ui-design",
    ],
  },
];

/** Each name once for each time that it is listed, without its plugin's. */
async function listed(client: PluginClient, box: Sandbox): Promise<string[]> {
  const names = (await loadedSkills(client, box)).map(({ name }) => name);
  if (client === "gemini") names.push(...(await geminiCommands(box)));
  return names.map((name) => name.replace(/^[\w-]+[:.]/, ""));
}

const table = new Map<string, string[]>();
for (const { repository, top, plugins } of CASES) {
  const bundle = bundleOf(top, ...plugins.flatMap((name) => ["--plugin", name]));
  const runnable = readdirSync(bundle.top, { recursive: true, encoding: "utf8" }).filter(
    (path) =>
      path.endsWith(".json") && /"(mcpServers": |hooks": (?!\{\}))/.test(readFileSync(join(bundle.top, path), "utf8")),
  );
  const wired = [
    ...runnable,
    ...bundle.parts.filter(({ kind }) => ["hook", "mcp"].includes(kind)).map(({ source }) => source),
  ];
  if (wired.length > 0) throw new Error(`A session would start what is in ${wired.join(", ")}.`);

  const { skills, commands } = labels[repository] as Record<"skills" | "commands", string[]>;
  const isChosen = (path: string): boolean =>
    !path.startsWith("plugins/") || plugins.includes(path.split("/")[1] ?? "");
  const expected = [...skills, ...commands].filter(isChosen);
  const row = `${repository}: ${expected.length} skills and commands`;

  for (const client of PLUGIN_CLIENTS) {
    /** The labelled paths that the client does not list, under the name that panskill gave each there. */
    const missingIn = async (box: Sandbox): Promise<string[]> => {
      const names = await listed(client, box);
      return expected.filter((path) => {
        const skill = bundle.skills.find(({ source }) => [source, dirname(source)].includes(join(top, path)));
        const name = skill?.copies?.find((copy) => copy.client === client)?.name ?? skill?.name ?? "";
        return !names.includes(name) || !names.splice(names.indexOf(name), 1);
      });
    };
    const box = sandbox();
    const before = await missingIn(box);
    judge(
      `${client}: control: lists nothing of ${repository} before it is installed`,
      before.length === expected.length,
      `${expected.filter((path) => !before.includes(path))}`,
    );
    const fault = await install(client, box, bundle.top, ...plugins);
    judge(`${client} installs ${plugins.length} of ${repository}`, !fault, fault);
    const missing = await missingIn(box);
    judge(`${client} lists ${row}`, missing.length === 0, missing.join("\n"));
    table.set(row, [...(table.get(row) ?? []), String(expected.length - missing.length)]);
  }
}
printTable("Listed", table);
