import type { Place } from "../../model/diagnostics.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { manifestOf } from "../find/places.ts";
import { textOf } from "../references/texts.ts";

/** A value lies this many lines below its key at most, or else the key's line stands for it. */
const REACH = 200;

/** Finds a field, and then the line below it that has the start of `text`. */
export function placerFor({ source, locate }: Pick<LoadedSkill, "source" | "locate">) {
  const keys = new Map<string, Place>();
  let lines: string[] | undefined;
  return (field: string, text = ""): Place => {
    const key = keys.get(field) ?? { file: manifestOf(source), ...locate(field) };
    keys.set(field, key);
    const [start = ""] = text.trim().split(/["'\\\n]/, 1);
    const { file, line = 1 } = key;
    if (!start || key.excerpt?.includes(start) || file !== manifestOf(source)) return key;
    lines ??= textOf(source.manifest)?.split("\n") ?? [];
    const below = lines.slice(line - 1, line + REACH).findIndex((each) => each.includes(start));
    return { file, line: line + Math.max(0, below) };
  };
}
