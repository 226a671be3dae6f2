import type { FileRow, FileView, SkillDetail } from "../page-data.ts";
import { lineAt } from "./anchors.ts";
import { get } from "./api.ts";
import { moveByArrows } from "./arrows.ts";
import { fileBody, linesOf, pane } from "./code.ts";
import { type Child, h, notice, sizeOf } from "./dom.ts";
import { linkTo, type Place } from "./place.ts";

/** The file that the address names. If that is gone, the first one and a notice. `owner` starts the sentence. */
export function chosenAmong(files: FileRow[], wanted: string | undefined, owner: string): [path: string, Child] {
  if (wanted !== undefined && files.some(({ path }) => path === wanted)) return [wanted, undefined];
  const first = files[0]?.path ?? "";
  return [first, wanted !== undefined && notice(`${owner} has no file “${wanted}”. This is ${first}.`)];
}

export async function filesView({ name: skill, files }: SkillDetail, place: Place): Promise<Child> {
  const [chosen, isGone] = chosenAmong(files, place.file, "The skill");
  const file = await get<FileView>("file", { skill, path: chosen });
  const line = place.at && !isGone && file.kind === "text" ? lineAt(linesOf(file.content), place.at) : undefined;
  const rows = files.map(({ path, size }) => {
    const link = { class: "choice spread", href: linkTo({ skill, tab: "files", file: path }), "data-key": path };
    const state = path === chosen ? { "aria-current": "true" } : { tabindex: "-1" };
    return h("a", { ...link, ...state }, h("span", {}, path), h("small", {}, sizeOf(size)));
  });
  return [
    isGone,
    line === -1 && notice(`${chosen} has no line or heading “${place.at}”.`),
    h(
      "div",
      { class: "files" },
      h("nav", { "aria-label": "Files", "data-scroll": "files", onkeydown: moveByArrows }, rows),
      pane(chosen, fileBody(file, { line })),
    ),
  ];
}
