// Diagnostics, with all that the command line prints of them.
import type { Message, SkillDetail } from "../page-data.ts";
import { type Child, h } from "./dom.ts";
import { linkTo } from "./place.ts";

const WORDS = { error: "Error", warning: "Warning", info: "Note" };

/** A place in one of the skill's files is a link to its line. */
export function placeOf({ file, line }: Pick<Message, "file" | "line">, skill?: SkillDetail): Child {
  if (!file) return undefined;
  const text = line ? `${file}:${line}` : file;
  if (!skill?.files.some(({ path }) => path === file)) return h("span", { class: "place" }, text);
  const href = linkTo({ skill: skill.name, tab: "files", file, at: line ? `L${line}` : undefined });
  return h("a", { class: "place link", href }, text);
}

/** Messages set commands and keys in backquotes. */
export const withCode = (text: string): Child =>
  text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));

export const messageList = (messages: Message[], skill?: SkillDetail): Child =>
  messages.length > 0 &&
  h(
    "ul",
    { class: "messages" },
    messages.map((message) => itemOf(message, skill)),
  );

function itemOf(found: Message, skill?: SkillDetail): HTMLElement {
  const { severity, message, excerpt, expected, actual, hint } = found;
  const details = [expected && `Expected: ${expected}`, actual && `Found: ${actual}`, hint];
  return h(
    "li",
    { class: severity },
    h("b", {}, WORDS[severity]),
    h(
      "div",
      {},
      h("p", {}, h("span", { class: "said" }, withCode(message)), " ", placeOf(found, skill)),
      severity === "error" && excerpt?.trim() && h("pre", { class: "raw" }, excerpt),
      details.map((text) => text && h("p", { class: "minor" }, withCode(text))),
    ),
  );
}
