import type { Command } from "commander";
import { FEATURES, type Support, supportOf } from "../../compiler/features.ts";
import { targets } from "../../compiler/targets.ts";
import { resolveTargets } from "../../io/targets.ts";
import type { Evidence, Target } from "../../model/target.ts";
import { type DisplayOptions, finish } from "../finish.ts";
import { withExamples } from "../options.ts";
import { type Colors, table } from "../terminal.ts";

type Described = Target & { supports: Record<string, Support> };

const FATES = [
  ["native", "the target has the field"],
  ["rewritten", "it has the field in another form"],
  ["prose", "the field becomes instructions"],
  ["carried", "it cannot use the field, which travels in panskill.json"],
  ["refused", "it cannot enforce the restriction, so the skill needs --allow-unenforced"],
];

const FACTS = { folders: "folders", manualOnly: "manual-only", limits: "limits", syntax: "syntax" };

const WAYS = {
  run: "seen by running the client",
  docs: "from its own documentation or source",
  peer: "from another tool's table or tracker",
  unknown: "not verified, so panskill assumes the stricter case",
};

/** Stands for the rows of targets/table.yaml. */
const OTHERS = "(others)";

export function define(command: Command): void {
  command
    .argument("[target...]", "only these targets, by name or by file, with their folders, limits and sources")
    .option("--json", "print each target in full");
  withExamples(command, "targets", "targets codex ./my-runtime.yaml", "targets --json").action(run);
}

async function run(names: string[], options: DisplayOptions): Promise<void> {
  const chosen = names.length > 0 ? await resolveTargets(names) : targets;
  // The rows differ only in their folders.
  let ofRows: Promise<Described["supports"]> | undefined;
  const described = await Promise.all(
    chosen.map(async (target) => {
      if (target.isRow) ofRows ??= supportOf(target);
      return { ...target, supports: await ((target.isRow && ofRows) || supportOf(target)) };
    }),
  );
  finish({ ok: true, targets: described, skills: [], diagnostics: [] }, options, (colors) =>
    names.length > 0
      ? [...matrix(described, colors), ...described.flatMap((each) => ["", ...details(each, colors)])]
      : overview(described, colors),
  );
}

function matrix(described: readonly Described[], colors: Colors): string[] {
  const rows = described.map(({ name, supports }) => [name, ...Object.values(supports)]);
  const paint = (cell: string, row: number, column: number): string =>
    row === 0 || column === 0 ? colors.bold(cell) : tinted(cell, colors);
  return [...table([["target", ...FEATURES], ...rows], paint), "", ...table(FATES, (cell) => tinted(cell, colors))];
}

function overview(described: readonly Described[], colors: Colors): string[] {
  const rows = described.filter(({ isRow }) => isRow);
  const shown = [...described.filter(({ isRow }) => !isRow), { ...(rows[0] as Described), name: OTHERS }];
  const byEvidence = new Map<string, string[]>();
  for (const each of shown) {
    const key = factsOf(each)
      .map(([, way]) => way ?? "")
      .join();
    byEvidence.set(key, [...(byEvidence.get(key) ?? []), each.name]);
  }
  const known = Array.from(byEvidence, ([key, names]) => [...key.split(","), names.join(" ")]);
  const bold = (cell: string, row: number): string => (row === 0 ? colors.bold(cell) : cell);
  return [
    ...matrix(shown, colors),
    "",
    ...table([[...Object.values(FACTS), "are known so for"], ...known], bold),
    "",
    ...table(Object.entries(WAYS), colors.dim),
    "",
    ...(`${OTHERS}: ${rows.map(({ name }) => name).join(", ")}.`.match(/\S.{0,99}(?= |$)/g) ?? []),
    "`panskill targets <name>` gives a target's aliases, folders, limits and sources.",
  ];
}

/** Each fact with how it is known. A target that reads no folder has no such fact. */
const factsOf = ({ evidence, folders }: Target): [fact: string, way: keyof typeof WAYS | undefined][] =>
  Object.entries(FACTS).map(([key, fact]) => [
    fact,
    key === "folders" && !folders ? undefined : (evidence?.[key as keyof Evidence] ?? "unknown"),
  ]);

function details(target: Target, colors: Colors): string[] {
  const { title, aliases = [], folders, names, limits = {}, evidence, sources = [] } = target;
  const { utf8, utf16, ...lengths } = { name: names?.maxLength, ...limits };
  const rows = {
    aliases: [aliases.join(", ")],
    project: [folders?.project.join(", ")],
    user: [folders?.user.map((folder) => `~/${folder}`).join(", ")],
    "moved by": [Object.keys(folders?.moved ?? {}).join(", ")],
    "at most": [
      Object.entries(lengths)
        .flatMap(([key, most]) => (most ? `${key} ${most}` : []))
        .join(", "),
    ],
    known: evidence ? factsOf(target).map(([fact, way]) => way && `${fact}: ${WAYS[way]}`) : [],
    sources,
  };
  const cells = Object.entries(rows).flatMap(([label, lines]) =>
    lines.filter(Boolean).map((line, index) => [index === 0 ? `  ${label}` : "", line as string]),
  );
  return table([[title, ""], ...cells], (cell, row, column) =>
    row === 0 ? colors.bold(cell) : column === 0 ? colors.dim(cell) : cell,
  );
}

const tinted = (cell: string, { green, cyan, yellow, red, dim }: Colors): string =>
  (({ native: green, rewritten: green, prose: cyan, carried: yellow, refused: red })[cell] ?? dim)(cell);
