// Markdown is rendered here, where a text that is slow to parse holds up one tab and not the server.
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import type { SkillDetail } from "../page-data.ts";
import { anchorMaker } from "./anchors.ts";
import { type Child, h, notice } from "./dom.ts";
import { linkTo, type Place } from "./place.ts";
import { spot } from "./scrolling.ts";

const RENDERED_LENGTH = 300_000;

export function instructionsView(skill: SkillDetail, { at }: Place): Child {
  const { instructions } = skill;
  if (!instructions.trim()) return h("p", { class: "empty" }, "The skill has no instructions.");
  if (instructions.length > RENDERED_LENGTH) return h("pre", { class: "raw" }, instructions);
  const content = rendered(instructions);
  for (const link of content.querySelectorAll("a")) settle(link, skill);
  const heading = anchorsIn(content).get(at?.toLowerCase());
  for (const [name, value] of Object.entries(spot("start"))) heading?.setAttribute(name, value);
  return [
    at !== undefined && !heading && h("div", spot("center"), notice(`The instructions have no heading “${at}”.`)),
    h("article", { class: "prose" }, content),
  ];
}

function rendered(text: string): DocumentFragment {
  // micromark escapes raw HTML and empties a link of an unsafe scheme. A template's content loads nothing.
  const template = h("template");
  template.innerHTML = micromark(text, { extensions: [gfm()], htmlExtensions: [gfmHtml()] });
  const { content } = template;
  for (const image of content.querySelectorAll("img"))
    image.replaceWith(h("a", { href: image.getAttribute("src") ?? "", class: "image" }, image.alt || "Image"));
  // A block of HTML comes as bare text. Skills use tags to mark sections, whose lines should stay lines.
  for (const node of [...content.childNodes])
    if (node instanceof Text && node.data.trim()) node.replaceWith(h("p", { class: "raw" }, node.data.trim()));
  for (const block of content.querySelectorAll<HTMLElement>("pre, table")) block.tabIndex = 0;
  return content;
}

/** Headings, and the two ends of each footnote. */
function anchorsIn(content: DocumentFragment): Map<string | undefined, Element> {
  const anchorOf = anchorMaker();
  const elements = [...content.querySelectorAll("h1, h2, h3, h4, h5, h6, [id]")];
  return new Map(elements.map((each) => [decoded(each.id).toLowerCase() || anchorOf(each.textContent), each]));
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** A link leads to another site, to a heading or to one of the skill's files. Any other becomes plain text. */
function settle(link: HTMLAnchorElement, { name, files }: SkillDetail): void {
  const href = link.getAttribute("href") ?? "";
  if (/^(https?|mailto):/i.test(href)) {
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
    return;
  }
  const [file, at] = href.replace(/^\.\//, "").split("#", 2).map(decoded);
  if (!file && at) link.href = linkTo({ skill: name, at });
  else if (files.some(({ path }) => path === file))
    link.href = linkTo({ skill: name, tab: "files", file, at: at || undefined });
  else link.replaceWith(h("span", { class: link.className || undefined }, ...link.childNodes));
}
