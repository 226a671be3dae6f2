import { diffArrays } from "diff";
import type { FileView } from "../page-data.ts";
import { type Child, h, sizeOf } from "./dom.ts";
import { spot } from "./scrolling.ts";

/** Past this many lines, a file is one block of text without numbers. */
const NUMBERED_LINES = 10_000;

export const linesOf = (text: string): string[] => text.replace(/\r?\n$/, "").split(/\r?\n/);

/** The lines that only the source has, and those that only the output has. Empty if the two have little in common. */
export function changedLines(source: FileView, output: FileView): [Set<number>, Set<number>] {
  const [gone, added] = [new Set<number>(), new Set<number>()];
  const extension = ({ path }: FileView) => path.split(".").at(-1);
  if (source.kind !== "text" || output.kind !== "text" || extension(source) !== extension(output)) return [gone, added];
  let [left, right] = [0, 0];
  for (const part of diffArrays(linesOf(source.content), linesOf(output.content), { timeout: 200 }) ?? []) {
    for (let line = 0; line < part.count; line++) {
      if (part.removed) gone.add(left + line);
      if (part.added) added.add(right + line);
    }
    if (!part.added) left += part.count;
    if (!part.removed) right += part.count;
  }
  return [gone, added];
}

export const pane = (title: string, body: Child, control?: Child): HTMLElement =>
  h("section", { class: "pane box" }, h("header", { class: "spread" }, h("h2", {}, title), control), body);

/** Lines count from 0. */
interface Highlights {
  /** The line to go to. */
  line?: number;
  changed?: Set<number>;
  as?: "del" | "ins";
}

export function fileBody(file: FileView, { line, changed, as = "del" }: Highlights): HTMLElement {
  if (file.kind === "image") return h("img", { class: "picture", src: file.content, alt: file.path });
  if (file.kind !== "text") {
    const why = file.kind === "large" ? "too large to show here" : "not text";
    return h("p", { class: "empty" }, `This file (${sizeOf(file.size)}) is ${why}. It is in each download.`);
  }
  const lines = linesOf(file.content);
  const rows =
    lines.length > NUMBERED_LINES
      ? file.content
      : lines.map((text, index) =>
          h(changed?.has(index) ? as : "span", index === line ? spot("center") : {}, `${text}\n`),
        );
  const place = { "data-key": file.path, "data-scroll": `${as} ${file.path}` };
  return h("pre", { class: "code", tabindex: "0", role: "group", "aria-label": file.path, ...place }, rows);
}
