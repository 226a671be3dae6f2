// The skills that are found and cannot be served. The page tells why.

import { posix, relative } from "node:path";
import { manifestOf } from "../compiler/read-each.ts";
import { toPosix } from "../io/disk/paths.ts";
import type { Diagnostic } from "../model/diagnostics.ts";
import type { SkillSource } from "../model/format.ts";
import { defined } from "../model/json.ts";
import { baseName } from "../model/paths.ts";

export interface BrokenSkill {
  /** The name that it was last served under, or else its folder's. */
  name: string;
  /** Its errors. Their paths count from the root, so none names a folder of the machine. */
  diagnostics: Diagnostic[];
}

export function brokenSkill(source: SkillSource, found: readonly Diagnostic[], name?: string): BrokenSkill {
  const { location, realPath = location, origin, folderName, manifest } = source;
  const folder = origin?.path ?? "";
  const fromRoot = (text: string): string =>
    [realPath, location].reduce(
      (rest, place) => (place.includes("/") ? rest.replaceAll(`${place}/`, folder && `${folder}/`) : rest),
      text,
    );
  const diagnostics = found
    .filter(({ severity }) => severity === "error")
    .map(({ file = manifestOf(source), message, hint, ...rest }) =>
      defined({
        ...rest,
        file: posix.join(folder, toPosix(relative(location, file))),
        message: fromRoot(message),
        hint: hint && fromRoot(hint),
      }),
    );
  return { name: name ?? folderName ?? baseName(manifest.path), diagnostics };
}

/** Each diagnostic with the source whose manifest it names, or whose folder holds its file. */
export function bySource<T extends SkillSource>(sources: readonly T[], found: readonly Diagnostic[]) {
  const owned = new Map(sources.map((source): [T, Diagnostic[]] => [source, []]));
  const places = new Map(sources.flatMap((source) => [source.location, manifestOf(source)].map((at) => [at, source])));
  for (const each of found) {
    let place = each.file ?? "";
    while (!places.has(place) && place !== posix.dirname(place)) place = posix.dirname(place);
    owned.get(places.get(place) as T)?.push(each);
  }
  return owned;
}
