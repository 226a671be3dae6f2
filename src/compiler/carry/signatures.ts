// Another tool's signature stays only beside the files that it came with. Otherwise it waits in the carry file.

import { diagnostic, type Report } from "../../model/diagnostics.ts";
import { byPath, digestOf, SIGNATURE_FILE, type SkillFile } from "../../model/files.ts";
import type { FieldFate, ForeignSignature, LoadedSkill } from "../../model/format.ts";
import { pathsListedIn } from "../../model/oms.ts";
import { folderOf, joinPath } from "../../model/paths.ts";
import { entriesBelow } from "../find/folder.ts";
import { textOf } from "../references/texts.ts";
import type { Carry } from "./schema.ts";

/** A signature that does not hold for an output. */
export type Stale = Required<ForeignSignature>;

/** Stands for the other files of its folder. It signs no executable bit. */
function digestBeside({ path }: SkillFile, files: readonly SkillFile[]): string {
  const others = files.filter((file) => file.path !== path && file.path !== SIGNATURE_FILE);
  const below = entriesBelow(others, folderOf(path)).map((file) => ({ ...file, executable: false }));
  return digestOf(below.sort(byPath));
}

/** The source may hold more than its files, such as a secret or what git ignores. */
function listsOnly(signature: SkillFile, files: readonly SkillFile[]): boolean {
  const paths = new Set(files.map(({ path }) => path));
  return pathsListedIn(signature).every((path) => paths.has(joinPath(folderOf(signature.path), path)));
}

/**
 * `filesWith` gives the output, whose carry file holds the given signatures.
 * `isAddedTo` says that a file is yet to be put at its top.
 */
export function withSignatures(
  { signatures = [], source }: LoadedSkill,
  filesWith: (stale: Stale[]) => SkillFile[],
  isAddedTo = false,
): { files: SkillFile[]; stale: Stale[] } {
  const kept: SkillFile[] = [];
  const stale: Stale[] = [];
  const output = (): SkillFile[] => [...filesWith(stale), ...kept].sort(byPath);
  // An outer signature covers the inner ones.
  const inwardsFirst = signatures.toSorted((a, b) => folderOf(b.file.path).length - folderOf(a.file.path).length);
  for (const { file, seen = digestBeside(file, source.files(ignore)) } of inwardsFirst) {
    const files = output();
    const holds = digestBeside(file, files) === seen && listsOnly(file, [...files, file]);
    if (holds && !(isAddedTo && folderOf(file.path) === "")) kept.push(file);
    else stale.push({ file, seen });
  }
  return { files: output(), stale };
}

const ignore: Report = () => {};

/** One that is no text is no signature, and is not kept. */
export function carried(stale: readonly Stale[]): Pick<Carry, "signatures"> {
  const entries = stale.flatMap(({ file, seen }) => {
    const text = textOf(file);
    return text === undefined ? [] : [[file.path, { seen, text }]];
  });
  return entries.length > 0 ? { signatures: Object.fromEntries(entries) } : {};
}

export function fatesOfStale(
  stale: readonly Stale[],
  { source }: LoadedSkill,
  carries: boolean,
  report: Report,
): FieldFate[] {
  return stale.map(({ file }) => {
    const { path } = file;
    const comesBack = carries && textOf(file) !== undefined;
    // One that only waits in the source's carry file was told of when it went there.
    if (source.file(path) || !comesBack)
      report(
        diagnostic(
          "signature-dropped",
          `${path} signs the source's files, and would not hold for the output's, so it is left out.`,
          {
            file: joinPath(source.location, path),
            path: "files",
            hint: comesBack ? "It comes back when the skill is converted back to those files." : undefined,
          },
        ),
      );
    const fate = { field: `files.${path}`, note: "it signs the source's files" };
    return comesBack ? { ...fate, fate: "carried" } : { ...fate, fate: "lost", lost: true };
  });
}
