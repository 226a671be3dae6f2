// A skill's folder is installed whole, and a runtime may load a skill or a plugin that it finds in there, as it stands.

import { attempt } from "../../model/diagnostics.ts";
import type { SkillFile } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import { memoryFolder } from "../find/folder.ts";
import { pathIn } from "../find/offer.ts";
import { manifestOf } from "../find/places.ts";
import { findOffer } from "../find/search.ts";
import { readSkill } from "../read.ts";
import type { Grant, Review } from "./facts.ts";
import { powersOf } from "./powers.ts";

const ignore = (): void => {};

/** `files` are the skill's own. */
export async function grantsWithin(outer: SkillSource, files: readonly SkillFile[]): Promise<Grant[]> {
  const root = memoryFolder(files, outer.location, outer.folderName);
  const { skills, packages } = await findOffer({ root, nested: true, all: true });
  const grants: Grant[] = [];
  const add = (file: string, read: () => Promise<Pick<Review, "grants">>) =>
    attempt(file, ignore, async () => {
      for (const each of (await read()).grants) grants.push({ ...each, within: pathIn(root, file) });
    });

  for (const source of skills) {
    const isLoaded = source.memberOf || (source.format === "skill-md" && source.folderName !== undefined);
    if (isLoaded && manifestOf(source) !== manifestOf(outer))
      await add(manifestOf(source), async () => powersOf(await readSkill(source, {}, ignore)));
  }
  for (const pkg of packages.filter(({ plugin }) => plugin)) {
    const { handlersOf, powersOfSubagent } = await import("./parts.ts");
    const { readSubagent } = await import("../subagents/index.ts");
    for (const each of handlersOf(pkg, ignore)) grants.push({ ...each, within: pathIn(root, each.file) });
    for (const part of pkg.parts.filter(({ kind }) => kind === "agent"))
      await add(manifestOf(part.source), async () => powersOfSubagent(await readSubagent(part, pkg, {}, ignore)));
  }
  return grants;
}
