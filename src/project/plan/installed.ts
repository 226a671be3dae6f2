// An installed skill was compiled for the runtimes of its day. One that the config names later may read its folder too.

import { type Diagnostic, diagnostic, listOf } from "../../model/diagnostics.ts";
import { folderOf } from "../../model/paths.ts";
import type { Target } from "../../model/target.ts";
import { lockFileOf, readLock } from "../install/lock.ts";
import { usableRuntimes } from "../install/runtimes.ts";
import { foldersOf } from "./routes.ts";
import type { RuntimeFolders } from "./runtime-folders.ts";

/** A warning for each restricted skill that a runtime finds, although it was not compiled for that one. */
export async function exposedSkills(folders: RuntimeFolders): Promise<Diagnostic[]> {
  const file = lockFileOf(folders);
  const restricted = [...((await readLock(file)) ?? [])].filter(([, { kind, restrictions }]) => !kind && restrictions);
  const known = await usableRuntimes(folders, [...new Set(restricted.flatMap(([, { targets }]) => targets))]);
  return restricted.flatMap(([skill, { targets, outputs }]) => {
    const filled = Object.keys(outputs).map(folderOf);
    const isNew = ({ name }: Target): boolean => !targets.some((choice) => known.get(choice)?.name === name);
    const finds = (runtime: Target): boolean => foldersOf(runtime, folders.scope).some((each) => filled.includes(each));
    const titles = folders.runtimes.filter((each) => isNew(each) && finds(each)).map(({ title }) => title);
    if (titles.length === 0) return [];
    const message = `The restrictions of the installed skill ${skill} may not hold in ${listOf(titles)}, for which it was not compiled.`;
    return diagnostic("runtime-missing", message, {
      file,
      skill,
      subject: skill,
      hint: `Run \`panskill update ${skill}\`.`,
    });
  });
}
