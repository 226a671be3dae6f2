// A text's links to files, as micromark finds them and as panskill does.
import { parse, postprocess, preprocess } from "micromark";
import { realLinksIn } from "../../src/compiler/lint/real-links.ts";
import { linksIn, pathOf, unescaped } from "../../src/compiler/references/links.ts";

const summary = (links) =>
  links
    .filter(({ url }) => pathOf(url))
    .sort((a, b) => a.start - b.start)
    .map(({ start, end, url }) => `${start}-${end} ${url}`);

export function linksByParser(text) {
  const chunks = preprocess()(text, undefined, true);
  const [links, open] = [[], []];
  for (const [step, { type, start, end }] of postprocess(parse().document().write(chunks))) {
    if (/^(link|image|definition)$/.test(type)) {
      if (step === "enter")
        open.push({ start: start.offset, end: start.offset + text.slice(start.offset, end.offset).trimEnd().length });
      else open.pop();
    } else if (step === "enter" && type.endsWith("DestinationString"))
      links.push({ ...open.at(-1), url: unescaped(text.slice(start.offset, end.offset)) });
  }
  return summary(links.filter(({ start, end }) => !/^\[\^[^\]]*\]:/.test(text.slice(start, end))));
}

export const linksBySearch = (text, around = Array.from(linksIn(text), ({ bracket }) => bracket)) =>
  summary([...realLinksIn(text, around)]);
