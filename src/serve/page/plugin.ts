// The plugin that a skill lies in: what else it holds, and what each client gets of that.
import type { Overview, PluginDetail, SkillDetail } from "../page-data.ts";
import { get } from "./api.ts";
import { breakable, type Child, h, section } from "./dom.ts";
import { legendFor, named } from "./marks.ts";
import { messageList, withCode } from "./messages.ts";
import { linkTo, type Place } from "./place.ts";
import { factSections } from "./review.ts";

export async function pluginView(skill: SkillDetail, _: Place, { skills }: Overview): Promise<Child> {
  const plugin = await get<PluginDetail>("plugin", { skill: skill.name });
  const { name, version, description, members, parts, review, messages } = plugin;
  const served = new Set(skills.map((each) => each.name));
  const others = members.filter((member) => member.isCommand || member.name !== skill.name);
  const listOf = (title: string, isCommand: boolean): Child => {
    const items = others
      .filter((member) => member.isCommand === isCommand)
      .map(({ name }) =>
        !isCommand && served.has(name) ? h("a", { class: "link", href: linkTo({ skill: name }) }, name) : name,
      );
    return (
      items.length > 0 &&
      section(
        title,
        h(
          "ul",
          { class: "facts wrapping" },
          items.map((item) => h("li", { class: "box" }, item)),
        ),
      )
    );
  };
  const scope =
    parts.length + others.length > 0
      ? "A download holds one skill, and none of the plugin's other parts. `panskill convert --to plugin` takes the plugin whole."
      : "The plugin holds nothing but this skill.";
  return [
    h("h2", { class: "plugin-name" }, name, " ", version && h("small", {}, version)),
    description && h("p", {}, description),
    h("p", { class: "aside" }, withCode(scope)),
    listOf("Other skills", false),
    listOf("Commands", true),
    parts.length > 0 && section("Other parts, in each client's plugin", partTable(plugin)),
    factSections(review),
    messages.length > 0 && section("What a conversion of the plugin says", messageList(messages)),
  ];
}

function partTable({ clients, parts }: PluginDetail): Child {
  const rows = parts.map(({ kind, path, fates }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("small", {}, kind), h("code", {}, breakable(path))),
      fates.map(({ mark, note }, index) =>
        h("td", { "data-client": clients[index] }, named(mark), note && h("p", { class: "minor" }, withCode(note))),
      ),
    ),
  );
  const headings = ["Part", ...clients].map((title) => h("th", { scope: "col" }, title));
  const table = h("table", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, rows));
  return [
    h("div", { class: "parts", tabindex: "0", role: "group", "aria-label": "Parts", "data-scroll": "parts" }, table),
    legendFor(parts.flatMap(({ fates }) => fates.map(({ mark }) => mark))),
  ];
}
