// A source against a runtime's output: the lines that differ, and whole files side by side.
import { diffWordsWithSpace } from "diff";
import type { FileRow, FileView, Rewrite, Runtime, SkillDetail } from "../page-data.ts";
import { get } from "./api.ts";
import { chooser, option } from "./chooser.ts";
import { changedLines, fileBody, pane } from "./code.ts";
import { type Child, h } from "./dom.ts";
import { chosenAmong } from "./files.ts";
import { placeOf } from "./messages.ts";
import type { Place } from "./place.ts";

/** Lines that differ in more words than this are marked as a whole. */
const MOST_EDITS = 40;

export function rewriteList(rewrites: Rewrite[], skill: SkillDetail): Child {
  const items = rewrites.map((rewrite) => {
    const [before, after] = [rewrite.before.join("\n"), rewrite.after.join("\n")];
    const words = before && after ? diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }) : undefined;
    const marked = (other: "added" | "removed"): Child =>
      words?.map((word) => !word[other] && (word.added || word.removed ? h("mark", {}, word.value) : word.value));
    const lines = [
      before && h("del", {}, marked("added") ?? before),
      after && h("ins", {}, marked("removed") ?? after),
    ];
    return h("li", {}, placeOf(rewrite, skill), h("pre", { class: "raw" }, lines));
  });
  return h("ul", { class: "rewrites box", "data-scroll": "rewrites" }, items);
}

export async function comparison(skill: SkillDetail, runtime: Runtime, files: FileRow[], place: Place): Promise<Child> {
  const [outputPath, outputIsGone] = chosenAmong(files, place.output, `The output for ${runtime.title}`);
  const namesake = skill.files.find(({ path }) => path === outputPath)?.path;
  const [sourcePath, sourceIsGone] = chosenAmong(skill.files, place.file ?? namesake, "The skill");
  const [source, output] = await Promise.all([
    get<FileView>("file", { skill: skill.name, path: sourcePath }),
    get<FileView>("file", { skill: skill.name, target: runtime.name, path: outputPath }),
  ]);
  const [gone, added] = changedLines(source, output);
  const side = (label: string, rows: FileRow[], chosen: string, key: keyof Place, body: Child): Child => {
    const options = rows.map(({ path }) => option(path, path, chosen));
    const placeFor = (path: string): Place => ({ ...place, at: undefined, [key]: path });
    return pane(label, body, chooser(`${label} file`, options, placeFor));
  };
  return [
    sourceIsGone,
    outputIsGone,
    h(
      "div",
      { class: "columns" },
      side("Source", skill.files, sourcePath, "file", fileBody(source, { changed: gone, as: "del" })),
      side("Output", files, outputPath, "output", fileBody(output, { changed: added, as: "ins" })),
    ),
  ];
}
