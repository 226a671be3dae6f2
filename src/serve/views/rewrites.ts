// The lines of a skill's Markdown files that a target gets in another form.
import { diffArrays } from "diff";
import { isMarkdown } from "../../compiler/references/links.ts";
import { textOf } from "../../compiler/references/texts.ts";
import type { SkillFile } from "../../model/files.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { maskLogins } from "../../model/logins.ts";
import type { Rewrite } from "../page-data.ts";

/** Past this, the files have too little in common for a list of changes to help. */
const MOST_LINES = 1000;

const linesOf = (file: SkillFile): string[] =>
  maskLogins(textOf(file) ?? "")
    .trimEnd()
    .split(/\r?\n/);

export function rewritesIn({ source, resources }: LoadedSkill, output: readonly SkillFile[]): Rewrite[] {
  const written = new Map(output.map((file) => [file.path, file]));
  return [source.manifest, ...resources].flatMap((file) => {
    const other = written.get(file.path);
    return other && other.content !== file.content && isMarkdown(file.path) ? rewritesOf(file, other) : [];
  });
}

function rewritesOf(source: SkillFile, output: SkillFile): Rewrite[] {
  const rewrites: Rewrite[] = [];
  let [line, open]: [number, Rewrite?] = [1];
  const parts = diffArrays(linesOf(source), linesOf(output), { maxEditLength: MOST_LINES }) ?? [];
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      open ??= { file: source.path, line, before: [], after: [] };
      open[added ? "after" : "before"] = value;
      if (rewrites.at(-1) !== open) rewrites.push(open);
    } else open = undefined;
    if (!added) line += value.length;
  }
  return rewrites;
}
