// The work that may be long, for `run` in threads/. Each export is a function that keeps no state.

import { compileSkillWith } from "../compiler/compile.ts";
import { CHANNELS, textForModel } from "../compiler/for-model.ts";
import * as operations from "../compiler/lower/api/index.ts";
import * as instructions from "../compiler/lower/instructions/index.ts";
import { withEveryRestriction } from "../compiler/settings/override.ts";
import { format as openapi } from "../formats/openapi/index.ts";
import { format as skillMd } from "../formats/skill-md/index.ts";
import { makeArchive } from "../io/archive/make.ts";
import type { SkillFile } from "../model/files.ts";
import type { LoadedSkill } from "../model/format.ts";
import type { Target } from "../model/target.ts";
import { argumentsOf } from "../registry/activation.ts";
import { base64Of, bytesToSend, pageOfFile, skillPages, textOf } from "../registry/tools/answers.ts";
import { API_TARGETS, admitted } from "./documents.ts";

export { documentOfSkill, mergedDocuments } from "./documents.ts";
export * from "./page-jobs.ts";
export { signatureState } from "./signature-state.ts";
export { stargraphRecord } from "./stargraph.ts";

/** getSkill is the call that a server gets most, so its replies are kept as bytes. */
export function repliesOverHttp(loaded: LoadedSkill) {
  const text = textForModel(loaded, "http", { toolkit: { openapi } });
  const pages = skillPages({ name: loaded.skill.name, skill: loaded.skill }, text);
  return { files: text.files, replies: pages.map((page): Uint8Array => Buffer.from(JSON.stringify(page))) };
}

export const textOverMcp = (loaded: LoadedSkill, allowUnenforced: boolean, args?: Record<string, string>) =>
  textForModel(loaded, "mcp", { allowUnenforced, given: args && argumentsOf(loaded.skill, args) });

/** Throws a SkillError if the target's merged document must go without the skill. */
export function checkAdmitted(loaded: LoadedSkill, target: Target, allowUnenforced?: boolean): void {
  admitted(loaded, target, allowUnenforced);
}

/** Every document has the one listSkills, so it leaves out a skill that any of their runtimes must not have. */
export function checkListed(loaded: LoadedSkill, allowUnenforced?: boolean): void {
  const { skill } = withEveryRestriction(loaded);
  for (const target of API_TARGETS) admitted({ ...loaded, skill }, target, allowUnenforced);
}

export const bytesOfFile = (_: LoadedSkill, { content }: SkillFile): Uint8Array => content.bytes();

export const resourcePage = (_: LoadedSkill, file: SkillFile, page?: number) => pageOfFile(file, page);

export function contentsOfFile(_: LoadedSkill, file: SkillFile): { text: string } | { blob: string } {
  const bytes = bytesToSend(file);
  const text = textOf(bytes);
  return text === undefined ? { blob: base64Of(bytes) } : { text };
}

const INSTALLER = { ...CHANNELS.mcp, title: "An installer" };

/** What the well-known index links to. */
export function artifactOf(loaded: LoadedSkill, allowUnenforced?: boolean) {
  const toolkit = { "skill-md": skillMd, instructions, operations };
  const { name, files } = compileSkillWith(toolkit, loaded, INSTALLER, { allowUnenforced, alone: true }, () => {});
  const [lone] = files.length === 1 ? files : [];
  return lone
    ? { url: `${name}/${lone.path}`, type: "text/markdown; charset=utf-8", bytes: lone.content.bytes() }
    : { url: `${name}/${name}.zip`, type: "application/zip", bytes: makeArchive(files, "zip") };
}
