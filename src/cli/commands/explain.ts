import type { Command } from "commander";
import { CODES, type Code } from "../../model/codes.ts";
import { UsageError } from "../../model/diagnostics.ts";
import { own } from "../../model/json.ts";
import { type DisplayOptions, finish } from "../finish.ts";
import { withExamples, withJsonOption } from "../options.ts";
import { wordFor } from "../render.ts";
import { table } from "../terminal.ts";

export function define(command: Command): void {
  command.argument("[code...]", "only these codes");
  withExamples(withJsonOption(command), "explain guard-unmet", "explain --json").action(run);
}

function run(asked: string[], options: DisplayOptions): void {
  const unknown = asked.find((code) => !own(CODES, code));
  if (unknown !== undefined) throw new UsageError(`There is no code "${unknown}".`, "`panskill explain` lists all.");
  const codes = ((asked.length > 0 ? asked : Object.keys(CODES).sort()) as Code[]).map((code) => {
    const [severity, meaning] = CODES[code];
    return { code, severity, meaning };
  });
  finish({ ok: true, codes, skills: [], diagnostics: [] }, options, ({ bold }) =>
    table(
      codes.map(({ code, severity, meaning }) => [code, wordFor(severity), meaning]),
      (cell, _, column) => (column === 0 ? bold(cell) : cell),
    ),
  );
}
