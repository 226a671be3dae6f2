import { skillIn, skillInFile } from "../compiler/find/find.ts";
import { withKind } from "../compiler/read.ts";
import { diskFolder } from "../io/disk/local.ts";
import type { SkillSource } from "../model/format.ts";
import { defined } from "../model/json.ts";
import type { SkillOrigin } from "./types.ts";

/**
 * Gives the function that opens a skill's files.
 * A folder of the user's is opened anew each time, so that it is seen as it is then and nothing is held.
 */
export function openerOf(source: SkillSource, { dir, root }: SkillOrigin, refRoot?: string): () => SkillSource {
  const { location, folderName, format, config, origin, manifest, writtenBy, takenFrom, dialect } = source;
  // Only the search knows which part of an API was chosen, and how far its references may go.
  const isChosen = source.choice || (format === "openapi" && refRoot !== undefined);
  if (!dir || isChosen || origin?.signer || origin?.isForeign) return constant(source);
  const name = manifest.path;
  return () => {
    const folder = diskFolder(dir, [], location, root);
    const opened =
      folderName === undefined
        ? withKind(skillInFile(folder, name, { config }))
        : skillIn(folder, { name, format }, { config });
    // Only the search sees what lies above the skill: the record of an output, and its plugin.
    return { ...opened, ...defined({ writtenBy, takenFrom, dialect }) };
  };
}

/** A closure inside `openerOf` would keep the source alive for the other one too. */
const constant = (source: SkillSource) => (): SkillSource => source;
