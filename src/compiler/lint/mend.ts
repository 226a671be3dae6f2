// The text of a frontmatter with its faults mended, and every other byte as it was.

import type { Frontmatter } from "../../formats/skill-md/frontmatter.ts";
import { type Header, parseHeader, stretchesOf } from "../../formats/skill-md/header.ts";
import type { Code } from "../../model/codes.ts";
import { applyEdits, type Edit, lineEnd } from "../../model/text/edits.ts";
import { printYaml } from "../../model/text/yaml.ts";
import { looseFlags } from "./rules/keys.ts";

/** `mended` has plain line feeds. Each of its lines gets the end that it, or its key's line, had in `typed`. */
export function withLineEnds(mended: string, typed: string): string {
  const lines = typed.match(/[^\r\n]*(?:\r\n?|\n)/g) ?? [];
  const endOf = (line: string): string => line.slice(line.search(/[\r\n]/));
  const keyOf = (line: string): string => line.slice(0, line.indexOf(":") + 1);
  const ends = new Map(
    lines.flatMap((line) => [keyOf(line), line.slice(0, -endOf(line).length)].map((start) => [start, endOf(line)])),
  );
  const usual = endOf(lines[0] ?? "\n");
  return mended
    .split("\n")
    .map((line, index, all) =>
      index === all.length - 1 ? line : line + (ends.get(line) ?? ends.get(keyOf(line)) ?? usual),
    )
    .join("");
}

/** The SKILL.md up to its body. `wants` tells by its code whether a rule is on. */
export function mendedHead(
  text: string,
  frontmatter: Frontmatter,
  name: string,
  wants: (code: Code) => boolean,
): string {
  const { yaml: typed, yamlStart, bodyStart, typed: strict, meant } = frontmatter;
  const repairs = wants("header-repaired");
  const header = repairs ? meant : strict;
  if (!header) return text.slice(0, bodyStart);

  let yaml = applyEdits(header.yaml, wants("loose-flag") ? flagEdits(header) : []);
  if (wants("missing-name")) yaml = withName(yaml, name);
  const [opening, closing] = [text.slice(0, yamlStart), text.slice(yamlStart + typed.length, bodyStart)];
  const fence = (line: string): string => (repairs ? `---${/\r?\n?$/.exec(line.slice(-2))?.[0]}` : line);
  return fence(opening) + withLineEnds(yaml, typed) + fence(closing);
}

function flagEdits({ yaml, data, entries }: Header): Edit[] {
  return looseFlags(data).flatMap(([key, meaning]) => {
    const { keyStart = 0 } = entries.find(({ path }) => path.length === 1 && path[0] === key) ?? {};
    const [whole = "", value = ""] =
      /^[\w-]+["']? *:[ \t]+(\w+|"\w+"|'\w+')/.exec(yaml.slice(keyStart, lineEnd(yaml, keyStart))) ?? [];
    const end = keyStart + whole.length;
    return value ? { start: end - value.length, end, text: String(meaning) } : [];
  });
}

function withName(yaml: string, name: string): string {
  const header = parseHeader(yaml);
  if ("reason" in header || header.data.name || "graphorin-name" in header.data) return yaml;
  const stretches = stretchesOf(header);
  const blank = stretches?.find(({ key }) => key === "name");
  const start = (blank ?? stretches?.[0])?.start;
  if (start === undefined || (blank && yaml.slice(blank.start, blank.end).includes("#"))) return yaml;
  return applyEdits(yaml, [{ start, end: blank?.end ?? start, text: printYaml({ name }) }]);
}
