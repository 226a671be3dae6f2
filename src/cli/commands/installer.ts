// `add`, `install`, `update` and `remove`, which share their flags and their report.

import type { Command } from "commander";
import { add } from "../../project/install/add.ts";
import type { DisplayOptions } from "../finish.ts";
import { showInstalled } from "../installed.ts";
import { commaList, withDisplayOptions, withExamples, withOptions, withTrustedKeys } from "../options.ts";
import { mayAsk } from "../terminal.ts";

const COMMANDS: Record<string, (command: Command) => void> = {
  add(command) {
    command
      .argument("<source...>", "owner/repo, a URL, npm:<package>, a published index, an archive or a folder")
      .option("-t, --to <runtimes>", "the runtimes to install for, apart by commas (default: the project's)", commaList)
      .option("-y, --yes", "take all that the source offers, and do not ask")
      .action(async (sources, options) => {
        const asking = await askingFor(options);
        const result = await add(sources, { ...options, ...asking?.questions });
        showInstalled(asking?.unseenOf(result) ?? result, options);
      });
    withChangeOptions(command);
    withExamples(
      withOptions(command, "choosing", "from", "api", "allowUnenforced"),
      "add team/skills",
      "add 'git+https://git.example.com/team/skills.git?subdir=pdf#v1.2.0' --verify-key team.pub",
      "add npm:@team/skills@^2 --skill pdf --to claude,codex --verify-key team.pub",
      "add https://git.example.com/team/plugins.git --plugin review --allow-unsigned",
      "add https://skills.example.com --verify-key team.pub",
      "add ./pdf.zip --allow-unsigned --global",
    );
  },
  install(command) {
    command.action(async (options) => showInstalled(await (await locked()).install(options), options));
    withExamples(command, "install", "install --verify-key trusted-keys/", "install --global");
  },
  update(command) {
    command.argument("[skill...]", "the names of installed skills, subagents or plugins (default: all)");
    withChangeOptions(command).action(async (names, options) => {
      const asking = await askingFor(options);
      const result = await (await locked()).update(names, { ...options, ...asking?.questions });
      showInstalled(asking?.unseenOf(result) ?? result, options);
    });
    withExamples(
      command,
      "update",
      "update --dry-run",
      "update pdf --accept-grants",
      "update pdf --verify-key new-key.pub",
    );
  },
  remove(command) {
    command.argument("<skill...>", "the names of installed skills, subagents or plugins");
    command.action(async (names, options) => showInstalled(await (await locked()).remove(names, options), options));
    withExamples(command, "remove pdf", "remove pdf xlsx --global");
  },
};

const locked = () => import("../../project/install/locked.ts");

const withChangeOptions = (command: Command): Command =>
  command
    .option("--dry-run", "show what would change, and write nothing")
    .option("--accept-grants", "consent to what a new version gains, and to the restrictions that it loses")
    .option("--allow-downgrade", "follow a source that now gives an older version");

/** Only a person on a terminal is asked. */
const askingFor = async (options: DisplayOptions & { yes?: boolean }) =>
  mayAsk() && !options.yes && !options.json ? new (await import("../asking.ts")).Asking(options) : undefined;

export function define(command: Command): void {
  COMMANDS[command.name()]?.(command);
  command
    .option("-g, --global", "work on your own skills, not on the project's")
    .option("--force", "replace or remove files that panskill did not write, or that were edited since");
  if (command.name() !== "remove")
    withOptions(withTrustedKeys(command, "which must have signed"), "allowUnsigned", "registry", "cacheDir");
  withDisplayOptions(command);
}
