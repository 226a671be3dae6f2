// The targets in the order in which the page offers them.
import { targets } from "../../compiler/targets.ts";
import type { Target } from "../../model/target.ts";
import type { Runtime } from "../page-data.ts";

const KINDS = [
  "Agents",
  "Other readers of SKILL.md",
  "APIs",
  "Other formats",
  "Agents of which only the folder is known",
];

const kindOf = ({ isRow, folders, header, openapi }: Target): number =>
  isRow ? 4 : folders && !header?.dialect ? 0 : header ? 1 : openapi ? 2 : 3;

/** The page opens with the first. */
const rankOf = ({ isDefault, isUsual }: Target): number => (isDefault ? 0 : isUsual ? 1 : 2);

export const OFFERED = targets.toSorted(
  (a, b) => kindOf(a) - kindOf(b) || rankOf(a) - rankOf(b) || a.title.localeCompare(b.title, "en"),
);

export const RUNTIMES = OFFERED.map((target): Runtime => {
  const { name, title, aliases = [] } = target;
  return { name, title, aliases, kind: KINDS[kindOf(target)] as string };
});
