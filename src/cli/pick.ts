// On a terminal, `add` asks which of a source's skills and subagents to take.

import { autocompleteMultiselect, cancel, isCancel, multiselect } from "@clack/prompts";
import { plural } from "../model/diagnostics.ts";
import type { Choice } from "../project/install/choose.ts";
import { printable } from "./terminal.ts";

/** Questions are no result, so they go where the diagnostics go. */
export const STYLE = { output: process.stderr, maxItems: 12, required: true };
const INTERRUPTED = 130;

export async function pick(offered: readonly Choice[]): Promise<Choice[]> {
  const among = await ofPickedPlugins(offered);
  const picked = among && among.length > 1 ? await pickAmong(among) : among;
  return picked ?? interrupted();
}

/** The prompt took the key that would have ended the run. Nothing is locked or written yet. */
export function interrupted(): never {
  cancel("Nothing was installed.", STYLE);
  return process.exit(INTERRUPTED);
}

/** A marketplace has too much to show at once. */
async function ofPickedPlugins(offered: readonly Choice[]): Promise<Choice[] | undefined> {
  const counts = new Map<string, number>();
  for (const { plugin = "" } of offered) counts.set(plugin, (counts.get(plugin) ?? 0) + 1);
  if (counts.size < 2 || offered.length <= STYLE.maxItems) return [...offered];
  const plugins = await autocompleteMultiselect({
    ...STYLE,
    message: "Which plugins? Type to search, and mark with Tab.",
    options: Array.from(counts, ([value, count]) => ({
      value,
      label: printable(value) || "(in no plugin)",
      hint: plural(count, "item"),
    })),
  });
  return isCancel(plugins) ? undefined : offered.filter(({ plugin = "" }) => (plugins as string[]).includes(plugin));
}

async function pickAmong(choices: readonly Choice[]): Promise<Choice[] | undefined> {
  const isOnePlugin = choices.every(({ plugin }) => plugin === choices[0]?.plugin);
  const picked = await multiselect({
    ...STYLE,
    message: `Which of these ${choices.length}? "a" marks all or none.`,
    options: choices.map((value) => ({
      value,
      label: printable(value.kind === "skill" ? value.name : `${value.name} (${value.kind})`),
      hint: isOnePlugin ? undefined : printable(value.plugin ?? ""),
    })),
    initialValues: choices,
  });
  return isCancel(picked) ? undefined : (picked as Choice[]);
}
