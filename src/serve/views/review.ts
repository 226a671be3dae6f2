// A review's facts under their headings.
import { GRANT_KINDS, type Review } from "../../compiler/review/facts.ts";
import type { LoadedSkill } from "../../model/format.ts";
import type { FactGroup } from "../page-data.ts";
import { fileFrom } from "./messages.ts";

export function factGroupsOf({ grants, restrictions }: Review, folder: string): FactGroup[] {
  const limits = restrictions.map((each) => ({ ...each, value: `${each.kind} ${each.value}`.trim() }));
  const groups = Object.entries(GRANT_KINDS).map(
    ([kind, title]) => [title, grants.filter((each) => each.kind === kind)] as const,
  );
  return [...groups, ["restrictions", limits] as const].flatMap(([title, all]) => {
    const facts = all.map(({ value, target, file, line }) => ({
      value: target ? `${value} (for ${target})` : value,
      file: fileFrom(folder, file),
      line,
    }));
    return facts.length > 0 ? { title: title.replace(/^./, (letter) => letter.toUpperCase()), facts } : [];
  });
}

export async function skillReview(loaded: LoadedSkill): Promise<FactGroup[]> {
  const { reviewOf } = await import("../../compiler/review/index.ts");
  return factGroupsOf(await reviewOf(loaded), loaded.source.location);
}
