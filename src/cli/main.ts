import { Command, CommanderError } from "commander";
import { type Diagnostic, diagnosticsOf, SkillError, UsageError } from "../model/diagnostics.ts";
import { own } from "../model/json.ts";
import { VERSION } from "../model/version.ts";
import { nameFlags } from "../model/wording.ts";
import { loadCommand, SUMMARIES } from "./commands.ts";
import { finish } from "./finish.ts";
import { withExamples } from "./options.ts";

export async function main(args: string[]): Promise<void> {
  nameFlags();
  // `panskill … | head` closes the pipe early, which is no fault. A conversion still ends, and a server serves on.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", ({ code }: NodeJS.ErrnoException) => {
      if (code !== "EPIPE") process.exitCode = 1;
    });
  }
  try {
    await (await programFor(args)).parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const json = args.includes("--json") || /--format[ =]json/.test(args.join(" "));
    // Without a command, commander has printed the help and there is no more to say.
    const isSaid = error instanceof CommanderError && error.code === "commander.help" && !json;
    finish({ ok: false, skills: [], diagnostics: isSaid ? [] : explain(error, args) }, { json });
    if (error instanceof CommanderError || error instanceof UsageError) process.exitCode = 2;
  }
}

const isCommand = (name: string): boolean => Object.values(SUMMARIES).some((group) => own(group, name));

async function programFor(args: string[]): Promise<Command> {
  const program = new Command("panskill")
    .description("A compiler for AI-agent skills: write a skill once, and ship it to every runtime.")
    .version(VERSION, "-V, --version")
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError() {} });
  withExamples(program, "convert .claude/skills --to codex -o .agents/skills", "inspect my-skill", "convert --help");
  const wanted = args[args[0] === "help" ? 1 : 0] ?? "";
  for (const [group, summaries] of Object.entries(SUMMARIES)) {
    for (const [name, summary] of Object.entries(summaries)) {
      // Only the general help, or a mistyped name, needs the other commands.
      if (name !== wanted && isCommand(wanted)) continue;
      const command = program.command(name).helpGroup(group).summary(summary);
      command.description(`${summary[0]?.toUpperCase()}${summary.slice(1)}.`);
      if (name === wanted) (await loadCommand(name)).define(command);
    }
  }
  return program;
}

const wordingOf = ({ code, message }: CommanderError): string =>
  code === "commander.help" ? "No command was given." : message.replace(/^error: /, "").replaceAll("\n", " ");

function explain(error: unknown, [name = ""]: string[]): Diagnostic[] {
  const help = `See \`panskill ${isCommand(name) ? `${name} ` : ""}--help\`.`;
  const usage = (message: string, hint = help): Diagnostic[] => [{ severity: "error", code: "usage", message, hint }];
  if (error instanceof UsageError) return usage(error.message, error.hint);
  if (error instanceof CommanderError) return usage(wordingOf(error));
  if (error instanceof SkillError || (error instanceof Error && "syscall" in error)) return diagnosticsOf(error);
  if (process.env.PANSKILL_DEBUG) throw error;
  const hint = "This is a bug in panskill. Set PANSKILL_DEBUG=1 to see where, and please report it.";
  return [{ severity: "error", code: "internal-error", message: String(error), hint }];
}
