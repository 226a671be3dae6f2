// Where a file that comes along lands, and how a text names it there.

import type { SkillFile } from "../../model/files.ts";
import { collisionKey, folderOf, pathFrom } from "../../model/paths.ts";
import { pathOf, unescaped } from "./links.ts";
import { rootOf } from "./mentions.ts";
import { resolve } from "./paths.ts";
import type { Reference } from "./reference.ts";
import { isSkillMd } from "./texts.ts";

/** The folder in a skill for the files that came along. */
const INCLUDED = "included";

/** Files keep their folders, so that a script still finds those that it loads. No name depends on the target. */
export function placesFor(
  brought: readonly SkillFile[],
  resources: readonly SkillFile[],
  isSubagent: boolean,
): (path: string) => string {
  const topOf = (path: string): string => /^(\.\.\/)*[^/]*/.exec(path)?.[0] ?? path;
  const free = (name: string, taken: Iterable<string>): string => {
    const keys = new Set(Array.from(taken, collisionKey));
    let result = name;
    for (let count = 2; keys.has(collisionKey(result)); count++)
      result = name.replace(/(?<=.)(\.\w+)?$/, `-${count}$1`);
    return result;
  };
  const folder = free(
    INCLUDED,
    resources.map(({ path }) => topOf(path)),
  );
  const tops = new Map<string, string>();
  for (const top of new Set(brought.map(({ path }) => topOf(path))))
    tops.set(top, free(top.replace(/^(\.\.\/)*\.?/, ""), tops.values()));
  return (path) => {
    const place = `${folder}/${tops.get(topOf(path))}${path.slice(topOf(path).length)}`;
    // Under its own name, a runtime would load it as a subagent, or as a skill.
    if (isSubagent) return place.replace(/\.(md|toml)$/i, "$&.txt");
    return isSkillMd(path) ? place.replace(/\.md$/i, ".included$&") : place;
  };
}

/** How the text at `place` says `destination`. What already leads there keeps its bytes. */
export function spelled({ was, form }: Reference, place: string, destination: string, folder?: string): string {
  const { root, rest } = rootOf(was);
  const named = (form === "link" && pathOf(unescaped(rest))) || rest;
  const bases = root === "plugin" ? [] : root ? [""] : form === "link" ? [folderOf(place)] : [folderOf(place), ""];
  if (bases.some((base) => resolve(base, named) === destination)) return was;
  const slash = was.endsWith("/") && !isSkillMd(destination.replace(".included", "")) ? "/" : "";
  const way = (pathFrom(folderOf(place), destination) || ".") + slash;
  if (form === "link") return way.replace(/[ ()<>#?%]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  if (form === "path") return way;
  const path = (folder ? `${folder}/${destination}`.replace(/\/$/, "") : destination || ".") + slash;
  // The quote that closed the variable must still close.
  return was.includes('"/') ? path.replace(/\/|$/, '"$&') : path;
}
