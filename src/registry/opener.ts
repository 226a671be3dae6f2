import { outsideIn, skillIn, skillInFile } from "../compiler/find/find.ts";
import type { Folder } from "../compiler/find/folder.ts";
import { withKind } from "../compiler/read.ts";
import type { DiskFolder } from "../io/disk/folder.ts";
import { diskFolder } from "../io/disk/local.ts";
import type { Outside, SkillSource } from "../model/format.ts";
import { defined } from "../model/json.ts";
import type { SkillOrigin } from "./types.ts";

export interface OpenOptions {
  refRoot?: string;
  /** The folders in which skills look for others, by their real paths. Whoever searches again clears it. */
  tops?: Map<string, Folder>;
}

/**
 * Gives the function that opens a skill's files.
 * A folder of the user's is opened anew each time, so that it is seen as it is then and nothing is held.
 */
export function openerOf(
  source: SkillSource,
  { dir, root }: SkillOrigin,
  { refRoot, tops }: OpenOptions,
): () => SkillSource {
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
    const outside = tops && opened.outside && sharedOutside(folder, name, tops);
    return { ...opened, ...defined({ writtenBy, takenFrom, dialect, outside }) };
  };
}

/** Finding a neighbour lists all that lie beside it, which must not happen again, nor be kept, for each of them. */
function sharedOutside(folder: DiskFolder, manifest: string, tops: Map<string, Folder>): Outside {
  function bounds() {
    const { top, path } = folder.bounds();
    if (!tops.has(top.realPath)) tops.set(top.realPath, top);
    return { top: tops.get(top.realPath) as Folder, path };
  }
  return outsideIn({ bounds }, manifest);
}

/** A closure inside `openerOf` would keep the source alive for the other one too. */
const constant = (source: SkillSource) => (): SkillSource => source;
