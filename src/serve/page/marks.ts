// A fate has a shape as well as a colour. Tables and their legends draw on this one list.
import type { Mark } from "../page-data.ts";
import { type Child, h } from "./dom.ts";

const MARKS: Record<Mark, [word: string, meaning: string]> = {
  native: ["native", "as it is"],
  rewritten: ["rewritten", "in another form"],
  prose: ["prose", "as instructions"],
  carried: ["carried", "kept for the way back, and not used there"],
  lost: ["lost", "will not come back"],
  "left-out": ["left out", "has no place there"],
  refused: ["refused", "cannot be kept, so nothing is written"],
  unwritten: ["not written", "the skill does not go there"],
};

export const wordFor = (mark: Mark): string => MARKS[mark][0];
export const meaningOf = (mark: Mark): string => MARKS[mark][1];

export const shapeOf = (mark: Mark): HTMLElement => h("i", { class: `mark ${mark}`, "aria-hidden": "true" });

export const named = (mark: Mark): Child => h("span", { class: "row fate" }, shapeOf(mark), h("b", {}, wordFor(mark)));

export function legendFor(used: Mark[]): Child {
  const marks = (Object.keys(MARKS) as Mark[]).filter((mark) => used.includes(mark));
  const items = marks.map((mark) => h("li", { class: "row" }, named(mark), meaningOf(mark)));
  return h("ul", { class: "legend wrapping minor", "aria-label": "Legend" }, items);
}
