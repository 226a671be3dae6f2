// Each field of a skill in each runtime. Runtimes that treat the skill alike share a row.
import type { Matrix, Runtime } from "../page-data.ts";
import { breakable, byId, type Child, h, valueIn } from "./dom.ts";
import { legendFor, shapeOf, wordFor } from "./marks.ts";
import { morph } from "./morph.ts";
import { linkTo, type Place } from "./place.ts";

/** A row names this many runtimes, and folds the others away. */
const NAMED = 6;

interface Shown {
  matrix: Matrix;
  runtimes: Runtime[];
  chosen: Runtime;
  place: Place;
}

const namesOf = ({ name, title, aliases }: Runtime): string[] => [name, title.toLowerCase(), ...aliases];

export function matrixView(shown: Shown): Child {
  const oninput = (event: Event): void => morph(byId("matrix"), tableOf(shown, valueIn(event)));
  function onkeydown(event: KeyboardEvent): void {
    const query = valueIn(event).trim().toLowerCase();
    if (event.key !== "Enter" || !query) return;
    const exact = shown.runtimes.find((runtime) => namesOf(runtime).includes(query));
    if (exact) location.assign(linkFor(shown.place, exact));
    else byId("matrix").querySelector<HTMLElement>("a.runtime")?.click();
  }
  const label = `Find one of ${shown.runtimes.length} runtimes`;
  const finder = {
    id: "finder",
    type: "search",
    placeholder: label,
    "aria-label": "Find a runtime",
    autocomplete: "off",
  };
  const typed = document.querySelector<HTMLInputElement>("#finder")?.value ?? "";
  return [
    h(
      "div",
      { class: "finder wrapping spread" },
      h("input", { ...finder, value: typed, spellcheck: "false", oninput, onkeydown }),
      h("p", { class: "minor" }, "Runtimes that treat this skill alike share a row."),
    ),
    h("div", { id: "matrix", class: "matrix", "data-scroll": "matrix" }, tableOf(shown, typed)),
    legendFor(shown.matrix.groups.flatMap(({ marks }) => marks)),
  ];
}

const linkFor = ({ skill, tab }: Place, { name }: Runtime, at?: string): string =>
  linkTo({ skill, tab, target: name, at });

function tableOf(shown: Shown, typed: string): Child {
  const { matrix, runtimes } = shown;
  const query = typed.trim().toLowerCase();
  const found = runtimes.filter((runtime) => namesOf(runtime).some((name) => name.includes(query)));
  if (found.length === 0) return h("p", { class: "empty", role: "status" }, `No runtime is called “${typed}”.`);
  const rows = matrix.groups.map((group) => {
    const members = found.filter(({ name }) => group.targets.includes(name));
    return members.length > 0 && rowOf(group, members, shown);
  });
  const headings = matrix.columns.map(({ label }) => h("th", { scope: "col" }, h("span", {}, breakable(label))));
  return h(
    "table",
    { "aria-label": "The fate of each field in each runtime" },
    h("thead", {}, h("tr", {}, h("th", { scope: "col", class: "names" }, "Runtimes"), headings)),
    h("tbody", {}, rows),
  );
}

function rowOf({ targets, marks }: Matrix["groups"][0], members: Runtime[], { matrix, chosen, place }: Shown): Child {
  const isChosen = members.includes(chosen);
  const nameOf = (runtime: Runtime): Child => {
    const link = { class: "runtime", href: linkFor(place, runtime), "data-key": runtime.name };
    return h("a", { ...link, "aria-current": runtime === chosen && "true" }, runtime.title);
  };
  const folded = members.length > NAMED + 1 ? members.slice(NAMED) : [];
  const summary = folded.includes(chosen) ? `${chosen.title} and ${folded.length - 1} more` : `${folded.length} more`;
  const names = [
    members.filter((runtime) => !folded.includes(runtime)).map(nameOf),
    folded.length > 0 && h("details", {}, h("summary", {}, summary), folded.map(nameOf)),
  ];
  // A mark leads to its note. The keyboard reaches the same notes by the runtime's name.
  const cells = marks.map((mark, index) => {
    const hasNote = mark !== "native" && mark !== "unwritten";
    const href = linkFor(
      place,
      isChosen ? chosen : (members[0] as Runtime),
      hasNote ? matrix.columns[index]?.field : undefined,
    );
    return h("td", {}, h("a", { href, tabindex: "-1" }, shapeOf(mark), h("span", { class: "unseen" }, wordFor(mark))));
  });
  const row = { "data-key": targets[0], class: isChosen && "chosen" };
  return h("tr", row, h("th", { scope: "row", class: "names" }, names), cells);
}
