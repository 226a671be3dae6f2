import type { Command } from "commander";
import { plural } from "../../model/diagnostics.ts";
import { joinPath } from "../../model/paths.ts";
import { type PublishOptions, publish } from "../../release/publish.ts";
import { INDEX_FILE, INDEX_FOLDER } from "../../signing/well-known.ts";
import { type DisplayOptions, finish } from "../finish.ts";
import { repeatable, withDisplayOptions, withExamples, withOptions, withSignerOptions } from "../options.ts";
import { LISTED } from "../render.ts";
import { printable, table } from "../terminal.ts";

export function define(command: Command): void {
  command
    .argument("[source...]", "skill folders, folders of skills, or files")
    .option("-t, --to <target>", "a target that writes SKILL.md", "agentskills")
    .requiredOption("-o, --out <folder>", `the top of the site, which gets ${INDEX_FOLDER}/`)
    .option("--prune", "list only these skills, and drop those of earlier runs from the index")
    .option("--set-version <version>", "publish under this version; NAME@VERSION for one skill", repeatable)
    .option("--withdraw <name@version>", "take a version back for good, and delete its archive", repeatable)
    .option("--strict", "publish nothing if there is a warning")
    .option("--force", "sign anew without the old key, or replace a stranger's index; never replaces an archive");
  withSignerOptions(command)
    .option("--old-key <key>", "move the site to --key: its private key so far vouches for the new one")
    .option("--old-signer-command <command>", "as --signer-command, for the old key");
  withExamples(
    withDisplayOptions(withOptions(command, "choosing", "reading", "api", "fetching", "allowUnenforced", "carry")),
    "publish skills --to agentskills --key team.key -o site",
    "publish --withdraw release-notes@1.2.0 --key team.key -o site",
    "publish --old-key team.key --key next.key -o site",
  ).action(run);
}

async function run(sources: string[], options: PublishOptions & DisplayOptions & { to: string }): Promise<void> {
  const result = await publish(sources, { ...options, target: options.to });
  const { ok, skills, withdrawn, keyChange } = result;
  const rows = skills.map(({ name, version = "", url, isNew }) => [name, version, url, isNew ? "new" : "unchanged"]);
  const index = joinPath(options.out, `${INDEX_FOLDER}/${INDEX_FILE}`);
  const summary = [
    ...withdrawn.map(
      ({ name, version, listed }) => `Withdrew ${name} ${version}. The index lists ${listed ?? "no other version"}.`,
    ),
    ...(skills.length > 0 ? [`Published ${plural(skills.length, "skill")} in ${index}.`] : []),
    ...(keyChange === "moved" ? ["The site has moved to the new key, and `panskill update` follows."] : []),
  ];
  if (summary.length === 0) summary.push("Nothing was published.");
  finish(result, options, (colors) => [
    ...(rows.length > LISTED && !options.verbose ? [] : table(rows)),
    ...summary.map((line) => (ok ? colors.green : colors.red)(printable(line))),
  ]);
}
