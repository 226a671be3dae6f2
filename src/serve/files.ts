// A skill's listing holds no secret and nothing that git ignores. This is what a server must add to that.

import { join } from "node:path";
import { secretIn } from "../compiler/find/secrets.ts";
import { withEveryRestriction } from "../compiler/settings/override.ts";
import { follow } from "../io/disk/paths.ts";
import { diagnostic, listOf, type Report } from "../model/diagnostics.ts";
import { withFileList } from "../model/fields.ts";
import { decodeUtf8, memoryFile, type SkillFile } from "../model/files.ts";
import type { LoadedSkill, SkillSource } from "../model/format.ts";
import { folderOf } from "../model/paths.ts";
import { notFound } from "./errors.ts";

/** Tells folders apart. A fetched skill may have none on disk. */
export function folderKeyOf({ origin, location, realPath }: SkillSource): string | undefined {
  const folder = origin?.isForeign ? location : realPath;
  return folder && join(folder);
}

/** Leaves out a manual-only skill inside this one, which a model could otherwise read through it. */
export function shareable(whole: LoadedSkill, manualFolders: ReadonlySet<string>, report: Report) {
  const { source, skill } = whole;
  const top = withEveryRestriction(whole).skill.modelInvocable === false ? undefined : folderKeyOf(source);
  const isInManual = (path: string): boolean =>
    !!top && path !== "" && (manualFolders.has(join(top, path)) || isInManual(folderOf(path)));
  const isHeldBack = ({ path, linksTo = path }: SkillFile): boolean => isInManual(folderOf(linksTo));
  const shared = (files: SkillFile[]): SkillFile[] =>
    files.filter((file) => !isHeldBack(file)).map((file) => checkedAtEachRead(file, source));

  const held = whole.resources.filter(isHeldBack).map(({ path }) => path);
  const at = { skill: skill.name, file: source.location };
  if (held.length > 0)
    report(diagnostic("file-withheld", `Not served, as part of a manual-only skill: ${listOf(held)}.`, at));
  const resources = shared(whole.resources);
  const all = () => [source.manifest, ...source.files(() => {}), ...whole.resources];
  return {
    loaded: { ...whole, resources, skill: withFileList(skill, resources) },
    sourceFiles: () => shared([...new Map(all().map((file) => [file.path, file])).values()]),
  };
}

/** Bytes that are no UTF-8 are slow to decode as such, and the search for secrets needs only their ASCII. */
function searchable(path: string, bytes: Uint8Array): SkillFile {
  const file = memoryFile(path, bytes);
  const ascii = (): string[] => [Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1")];
  return { ...file, content: Object.assign(file.content, { ascii }) };
}

/** Between a listing and the next reload, a file of the user's can become a secret, or a link to anywhere. */
function checkedAtEachRead(file: SkillFile, { realPath, origin }: SkillSource): SkillFile {
  if (origin?.isForeign) return file;
  const { path, linksTo = path, content } = file;
  const bytes = (): Uint8Array => {
    const now = realPath ? follow(join(realPath, path)) : undefined;
    const isInPlace = !realPath || (now?.stats.isFile() && now.realPath === join(realPath, linksTo));
    const read = isInPlace && content.bytes();
    return read && !secretIn(searchable(path, read)) ? read : notFound("The skill no longer has this file.");
  };
  return { ...file, content: { size: content.size, bytes, text: () => decodeUtf8(bytes()), chunks: () => [bytes()] } };
}
