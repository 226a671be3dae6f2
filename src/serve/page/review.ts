// What `panskill review` says that a skill may do.
import type { Fact, FactGroup, SkillDetail } from "../page-data.ts";
import { get } from "./api.ts";
import { type Child, h, section } from "./dom.ts";
import { placeOf } from "./messages.ts";
import { linkTo } from "./place.ts";

export async function reviewView(skill: SkillDetail): Promise<Child> {
  const groups = await get<FactGroup[]>("review", { skill: skill.name });
  const lead = groups.length > 0 ? "What the skill may do, as its files tell." : "The skill's files grant nothing.";
  const plugin = h("a", { class: "link", href: linkTo({ skill: skill.name, tab: "plugin" }) }, "its plugin");
  return [
    h(
      "p",
      { class: "minor" },
      `${lead} Its instructions can still ask the model for anything, so read them too.`,
      skill.plugin !== undefined && [" Hooks and servers may also come with ", plugin, "."],
    ),
    factSections(groups, skill),
  ];
}

export function factSections(groups: FactGroup[], skill?: SkillDetail): Child {
  // A script's fact is its file.
  const itemOf = ({ value, file, line }: Fact): Child =>
    value === file
      ? h("li", {}, h("code", {}, placeOf({ file }, skill)))
      : h("li", { class: "spread" }, h("code", { class: "raw" }, value), placeOf({ file, line }, skill));
  return groups.map(({ title, facts }) => section(title, h("ul", { class: "grants" }, facts.map(itemOf))));
}
