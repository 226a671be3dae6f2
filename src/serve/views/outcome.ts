import { type FieldFate, type LoadedSkill, MANIFESTS } from "../../model/format.ts";
import type { Target } from "../../model/target.ts";
import type { Here } from "../documents.ts";
import type { FileRow, Outcome } from "../page-data.ts";
import { compiledFor } from "./compiled.ts";
import { fileRowOf } from "./files.ts";
import { folded } from "./labels.ts";
import { messageOf } from "./messages.ts";
import { rewritesIn } from "./rewrites.ts";

/** Without what was said when the skill was read. */
export async function outcomeIn(loaded: LoadedSkill, target: Target, here: Here): Promise<Outcome> {
  const { skills, diagnostics } = await compiledFor(loaded, target, here);
  const { files = [], fates = [] } = skills[0] ?? {};
  const changed = new Map(fates.filter(({ fate }) => fate !== "native").map((each) => [each.field, each]));
  const fateOf = (field: string): Pick<Outcome["changes"][0], "mark" | "note"> => {
    const { fate, note } = changed.get(field) as FieldFate;
    return { mark: fate, note };
  };
  const rows = folded([...changed.keys()], (field) => JSON.stringify(fateOf(field)), loaded);
  const isManifest = ({ path }: FileRow): number => +(path === MANIFESTS.find(([, id]) => id === target.format)?.[0]);
  return {
    files: files.map(fileRowOf).sort((a, b) => isManifest(b) - isManifest(a)),
    changes: rows.map(({ field, fields, label }) => ({ fields, label, ...fateOf(field) })),
    messages: diagnostics.map((found) => messageOf(found, loaded.source.location)),
    rewrites: rewritesIn(loaded, files),
  };
}
