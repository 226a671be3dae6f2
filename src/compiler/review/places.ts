import type { Place } from "../../model/diagnostics.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { manifestOf } from "../find/places.ts";
import { textOf } from "../references/texts.ts";

/** A value lies this many lines below its key at most, or else the key's line stands for it. */
const REACH = 200;

/** Finds a field, and then in turn the next line that has the start of each text. */
export function placerFor({ source, locate }: Pick<LoadedSkill, "source" | "locate">) {
  const keys = new Map<string, Place>();
  let lines: string[] | undefined;
  return (field: string, ...texts: string[]): Place => {
    const key = keys.get(field) ?? { file: manifestOf(source), ...locate(field) };
    keys.set(field, key);
    // A quote or a line end may be spelled otherwise in the file.
    const starts = texts.flatMap((text) => text.trim().split(/["'\\\n]/, 1)[0] || []);
    let { file, line = 1 } = key;
    if (starts.every((start) => key.excerpt?.includes(start)) || file !== manifestOf(source)) return key;
    lines ??= textOf(source.manifest)?.split("\n") ?? [];
    for (const start of starts)
      line += Math.max(
        0,
        lines.slice(line - 1, line + REACH).findIndex((each) => each.includes(start)),
      );
    return { file, line };
  };
}
