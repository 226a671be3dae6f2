// Restrictions that held when their skills were written, and that something else in the project undoes.

import { readdirSync, readFileSync } from "node:fs";
import { parseHeader } from "../../formats/skill-md/header.ts";
import { splitFrontmatter } from "../../formats/skill-md/split.ts";
import { follow, toPosix } from "../../io/disk/paths.ts";
import { type Diagnostic, diagnostic, listOf, unlessFaulty } from "../../model/diagnostics.ts";
import { folderOf } from "../../model/paths.ts";
import type { Target } from "../../model/target.ts";
import { lockFileOf, readLock } from "../install/lock.ts";
import { usableRuntimes } from "../install/runtimes.ts";
import { overrules } from "./hiding-rules.ts";
import { foldersOf } from "./routes.ts";
import { type RuntimeFolders, subagentFoldersOf } from "./runtime-folders.ts";

export const exposedSkills = async (folders: RuntimeFolders): Promise<Diagnostic[]> => [
  ...(await toNewRuntimes(folders)),
  ...(await toSubagents(folders)),
];

/** An installed skill was compiled for the runtimes of its day. One that the config names later may read its folder too. */
async function toNewRuntimes(folders: RuntimeFolders): Promise<Diagnostic[]> {
  if (folders.scope === "user") return [];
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

/** A subagent that is limited to some tools must allow the one for skills outright, and its rules come last. */
async function toSubagents(folders: RuntimeFolders): Promise<Diagnostic[]> {
  const found: Diagnostic[] = [];
  for (const runtime of folders.runtimes) {
    const { hidingRule, title, name: target } = runtime;
    const denied = hidingRule?.agentsKey ? await folders.denials.namesFor(runtime) : [];
    if (!hidingRule || denied.length === 0) continue;
    for (const file of subagentFiles(runtime, folders)) {
      const header = unlessFaulty(() => parseHeader(splitFrontmatter({ file, text: readFileSync(file, "utf8") }).yaml));
      const shown = header && "data" in header ? denied.filter((name) => overrules(header.data, hidingRule, name)) : [];
      if (shown.length === 0) continue;
      const message = `In ${title}, this subagent's own rules let its model start, or ask to start, the manual-only ${listOf(shown)}.`;
      const hint = `Take the tool for skills from the subagent, or opt the skill out of ${target}.`;
      found.push(diagnostic("manual-only-ignored", message, { file, target, subject: shown.join(), hint }));
    }
  }
  return found;
}

const subagentFiles = (runtime: Target, folders: RuntimeFolders): string[] =>
  subagentFoldersOf(runtime, folders.scope)
    .map((folder) => folders.pathOf(folder))
    .filter((folder) => follow(folder)?.stats.isDirectory())
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => `${folder}/${toPosix(path)}`),
    )
    .filter((file) => file.endsWith(runtime.subagents?.ending ?? "") && follow(file)?.stats.isFile());
