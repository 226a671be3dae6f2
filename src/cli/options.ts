// Flags that several commands share.

import { type Command, InvalidArgumentError, Option } from "commander";
import { OPTION_GROUPS, type OptionGroup, type OptionName, type OptionSpec } from "../model/options.ts";

export function positiveNumber(text: string): number {
  const value = Number(text);
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError("Expected a number above 0.");
}

/** Lets `--to a --to b` mean `--to a,b`. */
export const commaList = (text: string, earlier?: string): string => (earlier ? `${earlier},${text}` : text);
export const repeatable = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export const HEADINGS = {
  choosing: "Choosing:",
  reading: "Reading:",
  api: "APIs:",
  fetching: "Fetching and trust:",
  writing: "Writing:",
  bundling: "Writing:",
};

/** Adds the flags of the named options, and of the named groups. */
export function withOptions(command: Command, ...names: (OptionName | OptionGroup)[]): Command {
  for (const group of Object.keys(OPTION_GROUPS) as OptionGroup[]) {
    for (const [name, spec] of Object.entries<OptionSpec>(OPTION_GROUPS[group])) {
      if (!names.includes(group) && !names.includes(name as OptionName)) continue;
      command.addOption(flagOf(name, spec).helpGroup(HEADINGS[group]));
      // Commander presets the value of a --no-… flag, which would overrule the config.
      command.setOptionValue(name, undefined);
    }
  }
  return command;
}

function flagOf(name: string, { help, takes, kind, choices }: OptionSpec): Option {
  const long = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  if (kind === "on-by-default") return new Option(`--no-${long}`, `leave out ${help}`);
  const flag = new Option(`${name === "skill" ? "-s, " : ""}--${long}${takes ? ` <${takes}>` : ""}`, help);
  if (kind === "seconds") return flag.argParser(positiveNumber);
  if (kind === "repeatable" || kind === "globs") return flag.argParser(repeatable);
  return choices ? flag.choices(choices) : flag;
}

/** `--key` signs in other commands, so the help has the one name that is free in all. Where nothing signs, both work. */
export function withTrustedKeys(command: Command, purpose: string): Command {
  const help = `a public key or root certificate that you trust, or a folder of them (repeatable), ${purpose}`;
  return command
    .addOption(new Option("--verify-key <key>", help).argParser(repeatable).helpGroup(HEADINGS.fetching))
    .addOption(new Option("-k, --key <key>").hideHelp())
    .on("option:key", (key) => command.setOptionValue("verifyKey", repeatable(key, command.opts().verifyKey)));
}

export const withJsonOption = (command: Command): Command =>
  command.optionsGroup("Reporting:").option("--json", "print one JSON object, also on failure");

export const withDisplayOptions = (command: Command): Command =>
  withJsonOption(command).option("--verbose", "show every diagnostic of a long run");

export const withExamples = (command: Command, ...examples: string[]): Command =>
  command.addHelpText("after", `\nExamples:\n${examples.map((example) => `  $ panskill ${example}`).join("\n")}`);

/** The keys are those of `SignerOptions`. */
export const withSignerOptions = (command: Command): Command =>
  command
    .optionsGroup("Signing:")
    .option("-k, --key <key>", "sign with this private key: a PEM file, or env:NAME")
    .option(
      "--signer-command <command>",
      "sign through a shell command that reads the message and prints the signature; --key is then its public key",
    );
