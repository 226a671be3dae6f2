// Does each client load every skill that was compiled for it? And how many after a plain copy?
import { cpSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { CORPUS, panskill, printTable, run } from "../../../bench/harness.ts";
import { targetNamed } from "../../../src/compiler/targets.ts";
import { findLocalSkills } from "../../../src/io/disk/local.ts";
import { inspect } from "../../../src/project/library.ts";
import { judge } from "../clients.ts";
import { isListable, type ListedSkill, loadedSkills } from "../listing.ts";
import { ALL_CLIENTS, type ClientName, chosen, type Sandbox, sandbox } from "../sandbox.ts";

/** The project's own skills, by folder. */
async function listed(client: ClientName, box: Sandbox): Promise<Map<string, ListedSkill>> {
  const skills = (await loadedSkills(client, box)).filter(
    ({ path }) => path === undefined || path.startsWith(box.project),
  );
  const folderOf = ({ name, path }: ListedSkill): string =>
    path === undefined ? name : basename(path.endsWith(".md") ? dirname(path) : path);
  return new Map(skills.map((skill) => [folderOf(skill), skill]));
}

const squeezed = (text = ""): string => text.trim().replace(/\s+/g, " ");

const rows = [["client", "skills", "judged", "loaded after a plain copy", "loaded after compiling"]];
for (const [label, source] of Object.entries({ "untidy cases": resolve(CORPUS, "../cases"), corpus: CORPUS })) {
  const originals = [];
  for (const { location, folderName = "" } of findLocalSkills(source, () => {})) {
    const [skill] = (await inspect(location)).skills;
    if (skill) originals.push({ location, folderName, skill });
  }

  for (const client of chosen(ALL_CLIENTS)) {
    const { folders: read, manualOnly } = targetNamed(client);
    const skillsFolder = read?.project[0] as string;
    // A manual-only skill is refused where it would not stay so.
    const taken = originals.filter(({ skill }) => manualOnly || skill.modelInvocable !== false);
    const [copied, compiled] = [sandbox(), sandbox()];
    run(panskill("convert", source, "--to", client, "-o", skillsFolder), compiled.project, [0, 1]);
    for (const { location, folderName } of taken)
      cpSync(location, join(copied.project, skillsFolder, folderName), { recursive: true });
    run(["chmod", "-R", "u+w", "."], copied.project);

    const written = (await inspect(join(compiled.project, skillsFolder))).skills;
    const folders = findLocalSkills(join(compiled.project, skillsFolder), () => {}).map(
      ({ folderName = "" }) => folderName,
    );
    const [afterCopy, afterCompiling] = [await listed(client, copied), await listed(client, compiled)];
    const judged = written
      .map((skill, index) => ({ skill, found: afterCompiling.get(folders[index] ?? "") }))
      .filter(({ skill }) => isListable(client, skill));

    const missing = judged.filter(({ found }) => !found).map(({ skill }) => skill.name);
    judge(
      `${client} loads each compiled skill of the ${label}`,
      missing.length === 0 && written.length === taken.length,
      missing.join(", "),
    );
    if (judged.some(({ found }) => found?.description)) {
      const misread = judged.filter(
        ({ skill, found }) => found?.description && squeezed(found.description) !== squeezed(skill.description),
      );
      judge(
        `${client} reads each description of the ${label} as it was meant`,
        misread.length === 0,
        misread.map(({ skill }) => skill.name).join(", "),
      );
    }
    const plain = taken.filter(
      ({ skill, folderName }) => isListable(client, skill) && (afterCopy.has(folderName) || afterCopy.has(skill.name)),
    );
    if (source !== CORPUS)
      judge(`${client}: control: it drops some of the ${label} after a plain copy`, plain.length < judged.length);
    rows.push([client, label, String(judged.length), String(plain.length), String(judged.length - missing.length)]);
  }
}
printTable("Skills loaded", rows);
