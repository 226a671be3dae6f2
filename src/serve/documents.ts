// The OpenAPI documents, with this server's URL and token scheme.

import { admitToMerge, compileMerged } from "../compiler/bundle/merge.ts";
import { compileSkillWith, type WriteOptions } from "../compiler/compile.ts";
import * as instructions from "../compiler/lower/instructions/index.ts";
import { withEveryRestriction } from "../compiler/settings/override.ts";
import { targets } from "../compiler/targets.ts";
import { format as openapi } from "../formats/openapi/index.ts";
import type { Diagnostic } from "../model/diagnostics.ts";
import type { SkillFile } from "../model/files.ts";
import type { LoadedSkill } from "../model/format.ts";
import { own } from "../model/json.ts";
import type { Skill } from "../model/schema.ts";
import type { Target } from "../model/target.ts";

export const API_TARGETS = targets.filter((target) => target.openapi);

/** The server, as a request reaches it. */
export interface Here {
  url: string;
  hasToken: boolean;
  allowUnenforced?: boolean;
}

/** A skill that is manual-only for any target lies under /manual-skills here, so each document must lead there. */
function routedFor(loaded: LoadedSkill, target: Target): LoadedSkill {
  const setting = own(loaded.settings, target.name) ?? {};
  if (!target.openapi || !loaded.settings || !setting) return loaded;
  if (withEveryRestriction(loaded).skill.modelInvocable !== false) return loaded;
  const manual = { ...setting, "disable-model-invocation": true };
  return { ...loaded, settings: { ...loaded.settings, [target.name]: manual } };
}

/** A skill to compile for a target, such that its document leads back here. An existing API keeps its own server. */
export function pointedHere(loaded: LoadedSkill, target: Target, here: Here): [LoadedSkill, WriteOptions] {
  const isServedHere = target.openapi && !loaded.skill.operations?.some(({ http }) => http);
  const server = isServedHere && { serverUrl: here.url, bearer: here.hasToken };
  return [routedFor(loaded, target), { allowUnenforced: here.allowUnenforced, ...server }];
}

export function documentOfSkill(loaded: LoadedSkill, target: Target, here: Here, name: string): Uint8Array | undefined {
  const [routed, options] = pointedHere(loaded, target, here);
  const { files } = compileSkillWith({ openapi, instructions }, routed, target, options, () => {});
  return files.find(({ path }) => path === name)?.content.bytes();
}

/** Throws a SkillError if the target's merged document must go without the skill. */
export const admitted = (loaded: LoadedSkill, target: Target, allowUnenforced?: boolean): Skill =>
  admitToMerge(routedFor(loaded, target), target, { allowUnenforced }, () => {});

/** Takes each skill as it is loaded, or as `admitted` gave it. */
export function mergedDocuments(
  skills: readonly (LoadedSkill | Skill)[],
  target: Target,
  { url, hasToken, allowUnenforced }: Here,
): { files: SkillFile[]; leftOut: Diagnostic[] } {
  const leftOut: Diagnostic[] = [];
  const all = skills.map((each) => ("irVersion" in each ? each : admitted(each, target, allowUnenforced)));
  const { files } = compileMerged(all, target, { serverUrl: url, bearer: hasToken }, (found) => {
    if (found.code === "operation-unsupported") leftOut.push(found);
  });
  return { files, leftOut };
}
