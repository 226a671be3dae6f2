// Checks the files in targets/, and gathers them for src/compiler/dialects.ts and targets.ts.

import { readdirSync, readFileSync } from "node:fs";
import { load } from "js-yaml";
import * as z from "zod";
import { readTargetFile } from "../src/io/target-file.ts";
import { defined } from "../src/model/json.ts";
import { type Target, TargetSchema } from "../src/model/target.ts";

const TABLE = "table.yaml";

const text = z.string().optional();
const RowSchema = TargetSchema.pick({ title: true, aliases: true, markers: true, userMarkers: true }).extend({
  home: text,
  project: text,
  user: text,
  variable: text,
});
const TableSchema = z.strictObject({
  common: TargetSchema.omit({ name: true, title: true }),
  rows: z.record(TargetSchema.shape.name, RowSchema),
});

function expanded(name: string, { home, project, user, variable, ...row }: z.infer<typeof RowSchema>) {
  const listed = (folder = home && `${home}/skills`): string[] => (folder ? [folder] : []);
  const isInConfig = user?.startsWith(".config/");
  const moved = variable && home ? { [variable]: [home] } : isInConfig ? { XDG_CONFIG_HOME: [".config"] } : undefined;
  const folders = defined({ project: listed(project), user: listed(user), moved });
  return defined({ name, markers: home ? [home] : undefined, ...row, folders });
}

/** A source may be written for it, so reading needs it from the start. */
const isDialect = ({ folders, header }: Target): boolean => !!(folders?.own ?? header?.dialect);

/** By the name of the generated file. */
export function gatherTargets(): Record<string, unknown> {
  const files = readdirSync("targets")
    .filter((file) => file !== TABLE)
    .map((file) => readTargetFile(`targets/${file}`))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const table = TableSchema.parse(load(readFileSync(`targets/${TABLE}`, "utf8")));
  const rows = Object.entries(table.rows).map(([name, row]) => expanded(name, row));
  const names = [...files, ...rows].map(({ name, aliases = [] }) => [name, ...aliases]);
  const twice = names.flat().find((name, index, all) => all.indexOf(name) !== index);
  if (twice) throw new Error(`Two targets are called "${twice}".`);
  return {
    dialects: { dialects: files.filter(isDialect), names },
    targets: { others: files.filter((each) => !isDialect(each)), common: table.common, rows },
  };
}
