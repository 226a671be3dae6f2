// A served skill as a folder that meets the Agent Skills specification, which the skills extension asks for.

import { unescape as percentDecoded } from "node:querystring";
import {
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
} from "@modelcontextprotocol/server";
import {
  type Skill as Entry,
  SKILL_LIMITS,
  type SkillSource,
  skillEntry,
} from "@modelcontextprotocol/server/ext/skills";
import { CHANNELS } from "../../compiler/for-model.ts";
import { format } from "../../formats/skill-md/index.ts";
import { diagnostic, type Report } from "../../model/diagnostics.ts";
import { limitsTools } from "../../model/fields.ts";
import type { SkillFile } from "../../model/files.ts";
import { omit } from "../../model/json.ts";
import { formatSize } from "../../model/limits.ts";
import { memoized } from "../../model/memo.ts";
import type { Skill } from "../../model/schema.ts";
import { descriptionOf } from "../../registry/tools/answers.ts";
import type { Catalogue } from "../catalogue.ts";
import { forClient, messageOf } from "../errors.ts";
import { bySpecName, quiet, reportNotOffered, specNameOf, unlessRefused } from "../listings.ts";
import { isManualOnly, type ServedSkill, type Snapshot } from "../snapshot.ts";
import { run, runOnFile } from "../threads/run.ts";
import { mapYielding } from "../yielding.ts";

const MANIFEST = "SKILL.md";
const PAGE_SIZE = 100;

export const uriOf = (served: ServedSkill, path = MANIFEST): string =>
  `skill://${specNameOf(served)}/${path.split("/").map(encodeURIComponent).join("/")}`;

/** The SDK sends a client the message of any error, which may hold a path of this machine. */
export async function guarded<R>(method: string, report: Report, answer: () => R | Promise<R>): Promise<R> {
  try {
    return await answer();
  } catch (error) {
    const { status, message } = forClient(error, method, report);
    throw new ProtocolError(status < 500 ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError, message);
  }
}

export const mcpTextOf = memoized((served: ServedSkill) => {
  const { allowUnenforced = false } = served.settings;
  return unlessRefused(served, "MCP", () => run("textOverMcp", served, allowUnenforced));
});

const printed = (skill: Skill): SkillFile =>
  format.write(skill, [], { target: CHANNELS.mcp, report: quiet, confirmEachUse: false })[0] as SkillFile;

async function entryFor(served: ServedSkill, files: readonly SkillFile[]): Promise<Entry> {
  const read = await mapYielding(
    files,
    async (file) => [file.path, await runOnFile("bytesOfFile", served, file)] as const,
  );
  return skillEntry(specNameOf(served), Object.fromEntries(read));
}

/** The manifest is the first. The SDK's clients read only a part of YAML, so what they would refuse is printed anew. */
const folderOf = memoized(async (served: ServedSkill): Promise<SkillFile[]> => {
  const { skill, files = [] } = (await mcpTextOf(served)) ?? {};
  if (!skill) return [];
  const manifest = printed(skill);
  return entryFor(served, [manifest]).then(
    () => [manifest, ...files],
    () => [printed({ ...skill, source: omit(skill.source, ["header"]) }), ...files],
  );
});

/** The skills that MCP has, by their names there. Only a limit on its tools makes a host refuse one. */
export const mcpSkillsOf = memoized(async ({ skills }: Snapshot): Promise<Map<string, ServedSkill>> => {
  const accepted = await mapYielding(skills, async (served) =>
    !limitsTools(served.skill) || (await mcpTextOf(served)) ? served : undefined,
  );
  return bySpecName(accepted, "MCP");
});

export const offeredToModel = memoized(async (snapshot: Snapshot) =>
  [...(await mcpSkillsOf(snapshot)).values()].filter((served) => !isManualOnly(served)),
);

/** Past a host's limits, the entry names no file. Each can still be read by its URI. */
async function entryWithin(served: ServedSkill, files: readonly SkillFile[]): Promise<Entry> {
  const bytes = files.reduce((sum, { content }) => sum + content.size, 0);
  if (files.length <= SKILL_LIMITS.files && bytes <= SKILL_LIMITS.bytes) return entryFor(served, files);
  const message =
    `${served.name} has ${files.length} files of ${formatSize(bytes)}, and an MCP host need take only ` +
    `${SKILL_LIMITS.files} of ${formatSize(SKILL_LIMITS.bytes)}. So skills/list gives it without its files' digests, and a host may refuse it.`;
  const hint = "Split the skill, or join its files.";
  served.settings.report(diagnostic("skill-not-offered", message, { skill: served.name, hint }));
  return { ...(await entryFor(served, files.slice(0, 1))), resources: "dynamic" };
}

const entryOf = memoized(async (served: ServedSkill): Promise<Entry | undefined> => {
  const files = await folderOf(served);
  if (files.length === 0) return undefined;
  return entryWithin(served, files).catch((error) => void reportNotOffered(served, "skills/list", messageOf(error)));
});

/** Of a manual-only skill, only the files that its prompt refers to can be read. */
async function locate(snapshot: Snapshot, uri: string): Promise<{ served?: ServedSkill; path: string }> {
  const [, name = "", encoded = ""] = /^skill:\/\/([^/]+)\/(.+)$/.exec(uri) ?? [];
  const served = (await mcpSkillsOf(snapshot)).get(name);
  const path = percentDecoded(encoded);
  return served && isManualOnly(served) && path === MANIFEST ? { path } : { served, path };
}

/** The extension would answer this too, but takes a second to spell a large file in base64. */
export async function readResource({ snapshot, settings }: Catalogue, given: string): Promise<ReadResourceResult> {
  const uri = URL.canParse(given) ? new URL(given).href : given;
  const contents = await guarded("resources/read", settings.report, async () => {
    const { served, path } = await locate(snapshot, uri);
    const file = served && (await folderOf(served)).find((each) => each.path === path);
    return file && runOnFile("contentsOfFile", served, file);
  });
  if (!contents) throw new ResourceNotFoundError(given);
  return { contents: [{ uri, ...contents }] };
}

export function skillSource(catalogue: Catalogue): SkillSource {
  const { report } = catalogue.settings;
  return {
    async list({ cursor = "0" }) {
      if (!/^\d+$/.test(cursor)) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "The cursor is not valid.");
      const offered = await offeredToModel(catalogue.snapshot);
      const end = Number(cursor) + PAGE_SIZE;
      const skills = await guarded("skills/list", report, () =>
        mapYielding(offered.slice(Number(cursor), end), entryOf),
      );
      return { skills, nextCursor: end < offered.length ? String(end) : undefined };
    },

    async get(uri) {
      const { served, path } = await locate(catalogue.snapshot, uri);
      return guarded("skills/get", report, () => (served && path === MANIFEST ? entryOf(served) : undefined));
    },

    // `readResource` answers in its place.
    read: async () => undefined,

    listResources: async () =>
      mapYielding(await offeredToModel(catalogue.snapshot), (served) => ({
        uri: uriOf(served),
        name: specNameOf(served),
        description: descriptionOf(served.skill),
        mimeType: "text/markdown",
      })),
  };
}
