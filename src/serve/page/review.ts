// What `panskill review` says that a skill may do.
import type { FactGroup, SkillDetail } from "../page-data.ts";
import { get } from "./api.ts";
import { type Child, h, section } from "./dom.ts";
import { placeOf } from "./messages.ts";

export async function reviewView(skill: SkillDetail): Promise<Child> {
  const groups = await get<FactGroup[]>("review", { skill: skill.name });
  const lead =
    groups.length > 0
      ? "What the skill may do, as its files tell. Nothing was run to find out."
      : "The skill's files grant nothing and run nothing.";
  return [
    h("p", { class: "minor" }, lead, " Its instructions can still ask the model for anything, so read them too."),
    factSections(groups, skill),
  ];
}

export const factSections = (groups: FactGroup[], skill?: SkillDetail): Child =>
  groups.map(({ title, facts }) => {
    const items = facts.map((fact) =>
      h("li", { class: "spread" }, h("code", { class: "raw" }, fact.value), placeOf(fact, skill)),
    );
    return section(title, h("ul", { class: "grants" }, items));
  });
