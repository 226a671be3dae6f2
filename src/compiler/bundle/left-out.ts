// The parts for which a destination has no place are named once.

import { diagnostic, listOf, plural, type Report } from "../../model/diagnostics.ts";
import type { Package, Part, PartFate, PartKind } from "../../model/package.ts";
import { manifestOf } from "../read-each.ts";

const NOUNS: Record<PartKind, string> = {
  agent: "subagent",
  hook: "file of hooks",
  mcp: "file of MCP servers",
  lsp: "file of language servers",
  rule: "always-on rule",
  "output-style": "output style",
  other: "other part",
};

export const NEEDS_MANIFEST =
  "Hooks and servers travel with `--to plugin` from a folder that has a .claude-plugin/plugin.json.";

export const partFate = ({ kind, source }: Part, target: string, fate: PartFate["fate"], note?: string): PartFate => ({
  kind,
  source: manifestOf(source),
  target,
  fate,
  ...(note && { note }),
});

export const isShipped = (fate: PartFate["fate"]): boolean => fate !== "left-out" && fate !== "refused";

/** Such as `2 subagents, 1 file of hooks`. */
function namedParts(parts: readonly { kind: PartKind }[]): string {
  const counted = Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const count = parts.filter((part) => part.kind === kind).length;
    const [head = "", ...rest] = noun.split(" of ");
    return count > 0 ? [plural(count, head), ...rest].join(" of ") : [];
  });
  return counted.join(", ");
}

/** `place` starts the sentence. */
export function reportLeftOut(
  fates: readonly PartFate[],
  place: string,
  hint: string | undefined,
  report: Report,
): void {
  const parts = [...new Map(fates.map((fate) => [`${fate.kind} ${fate.source}`, fate])).values()];
  if (parts.length === 0) return;
  const files = listOf([...new Set(parts.map(({ source }) => source))], 3);
  report(diagnostic("part-left-out", `${place} has no place for ${namedParts(parts)}: ${files}.`, { hint }));
}

/** For targets that hold only skills. A file that two plugins link to counts once. */
export function leaveOut(packages: readonly Package[], targets: readonly string[], report: Report): PartFate[] {
  const parts = new Map(
    packages.flatMap(({ parts }) => parts.map((part) => [`${part.kind} ${manifestOf(part.source)} ${part.key}`, part])),
  );
  const fates = targets.flatMap((target) => Array.from(parts.values(), (part) => partFate(part, target, "left-out")));
  const has = (isInPlugin: boolean, ...kinds: PartKind[]): boolean =>
    packages.some(({ plugin, parts }) => !!plugin === isInPlugin && parts.some(({ kind }) => kinds.includes(kind)));
  const hasSubagents = has(true, "agent") || has(false, "agent");
  const hints = [
    (hasSubagents || packages.some(({ plugin }) => plugin)) && "`panskill convert --to plugin` takes a plugin whole.",
    hasSubagents && "`panskill add` and `panskill build` put subagents into each runtime's folder.",
    has(false, "hook", "mcp") && NEEDS_MANIFEST,
    has(false, "rule") && "Always-on rules belong in a project's own instructions.",
  ];
  reportLeftOut(fates, "A folder of skills", hints.filter(Boolean).join(" ") || undefined, report);
  return fates;
}

/** Clients that lack the same parts are told together. Where a hook or a server is left out, its own message says why. */
export function reportLeftOutOfClients(
  fates: readonly PartFate[],
  clients: readonly { name: string; title: string }[],
  report: Report,
): void {
  const groups = new Map<string, { titles: string[]; parts: PartFate[]; hint?: string }>();
  for (const { name, title } of clients) {
    const lacking = fates.filter(
      ({ client, fate, kind }) => client === name && fate === "left-out" && kind !== "hook" && kind !== "mcp",
    );
    for (const isAgent of [true, false]) {
      const parts = lacking.filter(({ kind }) => (kind === "agent") === isAgent);
      const hint = isAgent ? `\`panskill add --to ${name}\` installs subagents beside the plugin.` : undefined;
      const key = parts.map(({ source }) => source).join("\0");
      if (!groups.get(key)?.titles.push(title)) groups.set(key, { titles: [title], parts, hint });
    }
  }
  for (const { titles, parts, hint } of groups.values())
    reportLeftOut(parts, `A plugin for ${listOf(titles)}`, hint, report);
}
