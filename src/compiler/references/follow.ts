// Makes a skill's references hold in one target: a link is kept where its file lands beside the skill, and else the
// file comes along.

import { diagnostic, listOf, type Report, unlessFaulty } from "../../model/diagnostics.ts";
import { withFileList } from "../../model/fields.ts";
import { byPath, compareText, memoryFile, type SkillFile } from "../../model/files.ts";
import type { FieldFate, Followed, LoadedSkill, Travel } from "../../model/format.ts";
import { baseName } from "../../model/paths.ts";
import { syntaxOf } from "../../model/syntax.ts";
import type { Target } from "../../model/target.ts";
import { applyEdits, type Edit } from "../../model/text/edits.ts";
import { folderFor, nameFor } from "../lower/name.ts";
import { FOLDER_SLOT } from "../lower/syntax.ts";
import { isCommandPath, isWithin, leaves } from "./paths.ts";
import { placesFor, spelled } from "./placing.ts";
import { type Rewritten, recordOf, withPathsInRules } from "./record.ts";
import { isCall, manifestAt, type OtherSkill, type Reference, type Text } from "./reference.ts";
import { subagentCallFor } from "./subagents.ts";
import type { Surroundings } from "./surroundings.ts";
import { BODY, isSkillMd } from "./texts.ts";

export const SKILL_FOLDER = "${CLAUDE_SKILL_DIR}";

export interface SubagentTravel extends Travel {
  /** The body is a subagent's. In its plugin it finds the plugin's files. Apart from it, they go into a folder beside it. */
  subagent?: "in-plugin" | "apart";
}

/** What becomes of another skill in the target. */
interface Landing {
  name: string;
  folder: string;
  isBeside: boolean;
  /** The path that its manifest has before it is compiled. */
  manifest: string;
}

export function follow(
  around: Surroundings,
  loaded: LoadedSkill,
  target: Target,
  travel: SubagentTravel,
  report: Report,
): Followed {
  const landings = new Map<OtherSkill, Landing>();
  const landingAt = (path: string): (Landing & { path: string }) | undefined => {
    const other = around.neighbours.skillAt(path);
    if (other && !landings.has(other))
      landings.set(other, landingOf(other, around.neighbours.read(other), target, travel));
    return other && { ...(landings.get(other) as Landing), path: other.path };
  };
  const brought = travel.subagent === "in-plugin" ? [] : around.reach(({ to }) => !landingAt(to)?.isBeside);
  const placeOf = placesFor(brought, loaded.resources, travel.subagent !== undefined);

  function callOf({ was, form, to }: Reference): string {
    const name = landingAt(to)?.name ?? nameFor(loaded.skill.name, target);
    // How a skill is started is only told to its user, who knows the runtime's way.
    if (to === "" && was === `/${name}`) return was;
    const other = around.neighbours.skillAt(to);
    const called = to === "" ? loaded : other && around.neighbours.read(other);
    if (form === "call" && target.commands?.areKept && called?.source.command !== undefined)
      return `/${called.ownName === undefined ? called.source.command : name}`;
    const call = form === "call" ? (target.call ?? "/{name}") : "{name}";
    return call.replace("{name}", () => (/\s/.test(name) ? folderFor(name, target) : name));
  }

  function destinationOf(reference: Reference): string | undefined {
    const { to } = reference;
    if (!leaves(to)) {
      const nested = isSkillMd(to) && loaded.resources.find(({ path }) => path === to);
      return (nested && travel.nestedPath?.(nested)) || to;
    }
    const landing = landingAt(to);
    if (landing?.isBeside)
      return `../${landing.folder}${landing.manifest === to ? "/SKILL.md" : to.slice(landing.path.length)}`;
    const wanted = around.wantedFor(reference);
    return brought.some(({ path }) => isWithin(path, wanted)) ? placeOf(wanted) : undefined;
  }

  function rewrite(home: string, { text, references, broken }: Text): Rewritten {
    broken?.forEach(report);
    const place = leaves(home) ? placeOf(home) : home;
    // No runtime fills a variable in another file than the manifest.
    const folder =
      home === BODY
        ? syntaxOf(loaded.skill).variables && SKILL_FOLDER
        : !target.instructions?.filesByPath && FOLDER_SLOT;
    const edits = references.map((reference) => {
      const { start, was } = reference;
      const edit = { start, end: start + was.length, text: was };
      if (reference.form === "subagent") return { ...edit, text: subagentCallFor(reference, loaded, target) };
      if (isCall(reference)) return { ...edit, text: callOf(reference) };
      const isSubagents = travel.subagent !== undefined && home === BODY;
      if (isSubagents && (travel.subagent === "in-plugin" || !leaves(reference.to))) return edit;
      const destination = destinationOf(reference);
      // A subagent is told no folder that a path could count from.
      if (destination !== undefined && isSubagents)
        return { ...edit, text: spelled({ ...reference, form: "command" }, place, destination, SKILL_FOLDER) };
      if (destination !== undefined)
        return { ...edit, text: spelled(reference, place, destination, folder || undefined) };
      if (leaves(home) && reference.form !== "link") return edit;
      const message = `${was} does not land beside the skill, and cannot come along: it is restricted, or is not there.`;
      const hint =
        "Convert the two skills together for a runtime that takes both, or move what they share into a file.";
      report(
        diagnostic("reference-broken", message, { ...around.scanner.placeOf(home, text, start), path: "body", hint }),
      );
      return edit;
    });
    return { text, references, edits, result: applyEdits(text, edits) };
  }

  const texts = new Map<string, Rewritten>();
  for (const [home, text] of [...around.own].sort(([a], [b]) => compareText(a, b)))
    texts.set(home, rewrite(home, home === BODY ? movedInto(loaded.skill.body, text) : text));
  for (const file of brought) {
    const text = around.textOf(file);
    if (text) texts.set(file.path, rewrite(file.path, text));
  }
  const changed = new Map([...texts].filter(([, { text, result }]) => result !== text));
  if (changed.size + brought.length === 0) return { loaded, fates: [] };

  const edited = (file: SkillFile): SkillFile => {
    const result = changed.get(file.path)?.result;
    return result === undefined ? file : memoryFile(file.path, result, file.executable);
  };
  const included = new Map(
    brought.map((file) => [
      file.path,
      { path: placeOf(file.path), executable: file.executable, content: edited(file).content },
    ]),
  );
  const resources = [...loaded.resources.map(edited), ...included.values()].sort(byPath);
  const { result: body = loaded.skill.body, edits = [] } = changed.get(BODY) ?? {};
  const moved = edits.map(({ start, end, text }): [string, string] => [loaded.skill.body.slice(start, end), text]);
  const met = [...texts.values()].flatMap(({ references }) =>
    references.flatMap(({ to }) => around.neighbours.skillAt(to) ?? []),
  );
  const skills = met.map((other) => ({
    path: other.path,
    name: nameOf(other, around.neighbours.read(other)),
    folder: (landingAt(other.path) as Landing).folder,
  }));
  return {
    loaded: {
      ...loaded,
      skill: withFileList(withPathsInRules({ ...loaded.skill, body }, moved), resources),
      resources,
      locate: (field, offset) => loaded.locate(field, offset && field === "body" ? before(edits, offset) : offset),
    },
    fates: tell(around, loaded, changed, included, report),
    carried: { references: recordOf(texts, included, skills) },
  };
}

const nameOf = ({ name, path }: OtherSkill, loaded: LoadedSkill | undefined): string =>
  name ?? loaded?.skill.name ?? baseName(path);

function landingOf(
  other: OtherSkill,
  loaded: LoadedSkill | undefined,
  target: Target,
  travel: SubagentTravel,
): Landing {
  const fitted = loaded && unlessFaulty(() => travel.admit?.(loaded));
  const inPlugin = travel.subagent === "in-plugin" ? loaded?.ownName : undefined;
  const name = nameFor(inPlugin ?? fitted?.skill.name ?? nameOf(other, loaded), target);
  const liesSideBySide =
    target.bundle !== undefined || (target.format === "skill-md" && !target.archiveWrapper && !travel.alone);
  return {
    name,
    manifest: manifestAt(other),
    folder: folderFor(name, target),
    isBeside:
      liesSideBySide &&
      !(isCommandPath(other.path) && target.commands?.areKept) &&
      !!fitted &&
      !travel.isOnlyOne &&
      !!other.neighbour?.isTaken,
  };
}

/** A shared folder's restrictions are put above the body after it was read. */
function movedInto(body: string, { text, references, broken }: Text): Text {
  const shift = body.indexOf(text);
  const moved = shift === -1 ? [] : references.map((each) => ({ ...each, start: each.start + shift }));
  return { text: body, references: moved, broken };
}

/** The offset that a place in the edited text had. */
function before(edits: readonly Edit[], offset: number): number {
  let result = offset;
  for (const { start, end, text } of edits)
    if (start < result) result = Math.max(start, result - (text.length - (end - start)));
  return result;
}

function tell(
  around: Surroundings,
  { locate }: LoadedSkill,
  changed: Map<string, Rewritten>,
  included: Map<string, SkillFile>,
  report: Report,
): FieldFate[] {
  const fates: FieldFate[] = [];
  for (const [home, { text, edits }] of changed) {
    if (leaves(home)) continue;
    const made = edits.filter((edit) => edit.text !== text.slice(edit.start, edit.end));
    const shown = listOf(
      [...new Set(made.map((edit) => `${text.slice(edit.start, edit.end)} is now ${edit.text}`))],
      3,
    );
    const at = around.scanner.placeOf(home, text, made[0]?.start ?? 0);
    report(diagnostic("instructions-rewritten", `${shown}.`, { ...at, path: "body" }));
    fates.push({
      field: home === BODY ? "body" : `files.${home}`,
      fate: "rewritten",
      note: "references follow what they name",
    });
  }
  for (const [from, { path }] of included)
    fates.push({ field: `files.${path}`, fate: "rewritten", note: `brought from ${from}` });
  if (included.size > 0)
    report(
      diagnostic("file-brought", `From outside the skill: ${listOf([...included.keys()])}.`, {
        ...locate("body"),
        path: "files",
      }),
    );
  return fates;
}
