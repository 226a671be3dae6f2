// The matrix, and for one runtime its download with all that `convert` says of it.
import type { Matrix, Outcome, Overview, Runtime, SkillDetail } from "../page-data.ts";
import { get } from "./api.ts";
import { chooser, option } from "./chooser.ts";
import { comparison, rewriteList } from "./comparison.ts";
import { breakable, type Child, h, notice, section } from "./dom.ts";
import { downloadButton } from "./download.ts";
import { retry } from "./faults.ts";
import { meaningOf, named } from "./marks.ts";
import { matrixView } from "./matrix.ts";
import { messageList, withCode } from "./messages.ts";
import { type Place, showAgain } from "./place.ts";
import { spot } from "./scrolling.ts";

const PATIENCE_MS = 1500;

export async function runtimesView(skill: SkillDetail, place: Place, { runtimes }: Overview): Promise<Child> {
  const { target } = place;
  const asked = runtimes.find(({ name, aliases }) => name === target || aliases.includes(target ?? ""));
  const chosen = asked ?? (runtimes[0] as Runtime);
  const asking = get<Outcome>("outcome", { skill: skill.name, target: chosen.name });
  const [outcome, matrix] = await Promise.all([asking, ifSoon(get<Matrix>("matrix", { skill: skill.name }))]);
  const { files, messages, changes, rewrites } = outcome;
  const isWritten = files.length > 0;
  return [
    target !== undefined && !asked && notice(`There is no runtime called “${target}”. This is ${chosen.title}.`),
    h("div", { class: "overview" }, matrix ? matrixView({ matrix, runtimes, chosen, place }) : pendingView(runtimes)),
    h(
      "div",
      { class: "chosen-runtime wrapping" },
      runtimeChooser(runtimes, chosen, place),
      isWritten ? downloadButton(skill.name, chosen) : h("b", {}, `Nothing is written for ${chosen.title}.`),
    ),
    messageList(messages, skill),
    changes.length > 0
      ? section("Fields", changeList(changes, place))
      : isWritten && h("p", { class: "aside" }, "Each field stays as it is."),
    rewrites.length > 0 && section("Rewritten lines", rewriteList(rewrites, skill)),
    isWritten && section("Files", await comparison(skill, chosen, files, place)),
  ];
}

/** A large API takes many seconds for all runtimes, and one runtime's download need not wait for that. */
async function ifSoon(coming: Promise<Matrix>): Promise<Matrix | undefined> {
  const matrix = await Promise.race([coming, new Promise<undefined>((done) => setTimeout(done, PATIENCE_MS))]);
  if (!matrix)
    coming.then(showAgain, (error) => document.querySelector(".pending")?.replaceChildren(h("div", {}, retry(error))));
  return matrix;
}

const pendingView = (runtimes: Runtime[]): Child =>
  h("div", { class: "pending empty box", role: "status" }, `Converting for all ${runtimes.length} runtimes…`);

function runtimeChooser(runtimes: Runtime[], chosen: Runtime, { skill, tab }: Place): Child {
  const groups = Array.from(
    Map.groupBy(runtimes, ({ kind }) => kind),
    ([label, members]) =>
      h(
        "optgroup",
        { label },
        members.map(({ name, title }) => option(name, title, chosen.name)),
      ),
  );
  return chooser("Runtime", groups, (target) => ({ skill, tab, target }));
}

function changeList(changes: Outcome["changes"], { at = "" }: Place): Child {
  const rows = changes.map(({ fields, label, mark, note = meaningOf(mark) }) =>
    h(
      "li",
      fields.includes(at) ? spot("nearest") : {},
      h("code", {}, breakable(label)),
      named(mark),
      h("span", {}, withCode(note)),
    ),
  );
  return h("ul", { class: "changes", "data-scroll": "changes" }, rows);
}
