// The list of skills, with its search and its filter by state.
import type { Overview } from "../page-data.ts";
import { moveByArrows } from "./arrows.ts";
import { byId, h, plural } from "./dom.ts";
import { morph } from "./morph.ts";
import { currentPlace, linkTo } from "./place.ts";
import { STATES, type State } from "./states.ts";

interface Row {
  name: string;
  description: string;
  manualOnly?: boolean;
  state?: State;
}

const search = byId<HTMLInputElement>("search");
const filter = byId<HTMLSelectElement>("state");
const list = byId("skills");
let rows: Row[] = [];

export function showSkills({ skills, broken }: Overview): void {
  const names = new Set(skills.map(({ name }) => name));
  const unserved = broken
    .filter(({ name }) => !names.has(name))
    .map(({ name, messages }): Row => ({ name, description: messages[0]?.message ?? "", state: "broken" }));
  rows = [...skills, ...unserved].sort((a, b) => a.name.localeCompare(b.name, "en"));
  const options = Object.entries(STATES).flatMap(([value, label]) => {
    const count = rows.filter(({ state }) => state === value).length;
    return count > 0 ? h("option", { value, "data-key": value }, `${label} (${count.toLocaleString("en")})`) : [];
  });
  morph(filter, [h("option", { value: "" }, "All"), options]);
  filter.hidden = options.length === 0;
  showMatches();
}

function showMatches(): void {
  const words = search.value.toLowerCase().match(/\S+/g) ?? [];
  const holds = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const rank = ({ name }: Row): number => (name.toLowerCase() === words.join(" ") ? 0 : holds(name) ? 1 : 2);
  const found = rows
    .filter(
      ({ name, description, state }) => (!filter.value || state === filter.value) && holds(`${name}\n${description}`),
    )
    .sort((a, b) => rank(a) - rank(b));
  const all = plural(rows.length, "skill");
  const some = found.length === 0 ? "No skill matches" : `${found.length.toLocaleString("en")} of ${all}`;
  byId("count").textContent = words.length === 0 && !filter.value ? all : some;
  morph(list, found.map(rowOf));
  markCurrent();
}

function rowOf({ name, description, manualOnly, state }: Row): HTMLElement {
  const link = { class: "choice", href: linkTo({ skill: name }), "data-skill": name, tabindex: "-1" };
  const title = h("strong", { class: "spread" }, h("span", {}, name), manualOnly && h("small", {}, "manual"));
  const mark = state && h("small", { class: `signature ${state}` }, STATES[state]);
  return h("li", { "data-key": name }, h("a", link, title, mark, h("span", { class: "minor" }, description)));
}

/** The current skill is the list's one stop for Tab. */
export function markCurrent(): void {
  const { skill = "" } = currentPlace();
  for (const link of list.querySelectorAll('[tabindex="0"]')) Object.assign(link, { tabIndex: -1, ariaCurrent: null });
  const current = list.querySelector(`[data-skill="${CSS.escape(skill)}"]`);
  current?.setAttribute("aria-current", "page");
  (current ?? list.querySelector("a"))?.setAttribute("tabindex", "0");
}

for (const control of [search, filter]) {
  control.addEventListener("input", () => {
    showMatches();
    list.scrollTop = 0;
  });
}

byId("sidebar").addEventListener("keydown", moveByArrows);

search.addEventListener("keydown", ({ key }) => {
  const first = key === "Enter" ? list.querySelector("a") : null;
  first?.focus();
  first?.click();
});

document.addEventListener("keydown", (event) => {
  const isTyping = (event.target as Element).matches("input, select");
  if (event.key !== "/" || event.ctrlKey || event.metaKey || isTyping) return;
  event.preventDefault();
  search.focus();
  search.select();
});
