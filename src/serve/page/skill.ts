// One skill: its header, and a tab for each view of it.
import type { BrokenSkill, Overview, SkillDetail } from "../page-data.ts";
import { get } from "./api.ts";
import { type Child, h, notice } from "./dom.ts";
import { backLink } from "./faults.ts";
import { filesView } from "./files.ts";
import { instructionsView } from "./markdown.ts";
import { messageList } from "./messages.ts";
import { linkTo, type Place } from "./place.ts";
import { pluginView } from "./plugin.ts";
import { reviewView } from "./review.ts";
import { runtimesView } from "./runtimes.ts";
import { STATES } from "./states.ts";

type View = (skill: SkillDetail, place: Place, overview: Overview) => Child | Promise<Child>;

const TABS: [name: string, label: string, view: View][] = [
  ["instructions", "Instructions", instructionsView],
  ["files", "Files", filesView],
  ["runtimes", "Runtimes", runtimesView],
  ["review", "Review", reviewView],
  ["plugin", "Plugin", pluginView],
];

export async function skillView(place: Place, overview: Overview): Promise<Child> {
  const isNamed = ({ name }: { name: string }): boolean => name === place.skill;
  const broken = overview.broken.filter(isNamed);
  if (!overview.skills.some(isNamed))
    return [backLink(), broken.length > 0 ? brokenView(broken) : notice(`There is no skill called “${place.skill}”.`)];

  const skill = await get<SkillDetail>("skill", { skill: place.skill });
  const offered = TABS.filter(([name]) => name !== "plugin" || skill.plugin !== undefined);
  const asked = offered.find(([name]) => name === (place.tab ?? "instructions"));
  const [tab, , view] = asked ?? (offered[0] as (typeof TABS)[0]);
  const tabs = offered.map(([name, label]) => {
    const link = {
      class: "row",
      href: linkTo({ skill: skill.name, tab: name }),
      "aria-current": name === tab && "page",
    };
    return h("a", link, label, name === "files" && h("small", {}, String(skill.files.length)));
  });
  return [
    backLink(),
    headerOf(skill),
    broken.length > 0 && [
      notice("Another skill of this name is not served."),
      messageList(broken.flatMap(({ messages }) => messages)),
    ],
    h("nav", { class: "tabs row", "aria-label": "Views of the skill" }, tabs),
    !asked && notice(`The skill has no view called “${place.tab}”. These are its instructions.`),
    h("div", { "data-key": tab }, await view(skill, place, overview)),
  ];
}

const brokenView = (broken: BrokenSkill[]): Child => [
  h("h1", {}, broken[0]?.name),
  h("p", { class: "lead" }, "This skill is not served, for this reason:"),
  messageList(broken.flatMap(({ messages }) => messages)),
];

function headerOf({ name, title, description, format, version, license, manualOnly, signature }: SkillDetail): Child {
  const facts = [title !== name && title && name, format, version && `Version ${version}`, license];
  const chips = [...facts, manualOnly && "Manual-only"].map((fact) => fact && h("li", { class: "box" }, fact));
  const state = h("li", { class: `box signature ${signature.state}` }, STATES[signature.state]);
  return h(
    "header",
    {},
    h("h1", {}, title ?? name),
    h("p", { class: description.length > 300 ? "lead long" : "lead" }, description),
    h("ul", { class: "facts wrapping" }, chips, state),
    signature.detail && h("p", { class: "aside" }, signature.detail),
  );
}
