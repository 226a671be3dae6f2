import type { Content } from "../../model/files.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { memoized } from "../../model/memo.ts";
import type { Resource } from "./messages.ts";

const pathsOf = memoized(
  ({ resources }: LoadedSkill) => new Map(resources.map(({ path, content }) => [content, path])),
);
const contentsOf = memoized(
  ({ resources }: LoadedSkill) => new Map(resources.map(({ path, content }) => [path, content])),
);

/** Absent if the content is no resource of these skills. */
export function resourceAmong(skills: readonly LoadedSkill[], content: Content): Resource | undefined {
  for (const [skill, loaded] of skills.entries()) {
    const path = pathsOf(loaded).get(content);
    if (path !== undefined) return { is: "resource", skill, path };
  }
  return undefined;
}

export const contentAmong = (skills: readonly LoadedSkill[], { skill, path }: Resource): Content | undefined =>
  contentsOf(skills[skill] as LoadedSkill).get(path);
