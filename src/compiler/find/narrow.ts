// The packages of a run: of each, what the run takes.

import { type Diagnostic, diagnosticsOf, SkillError } from "../../model/diagnostics.ts";
import type { SkillFile } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import type { Opened, Package, Part } from "../../model/package.ts";
import { joinPath } from "../../model/paths.ts";
import { nameInRun } from "./aliases.ts";
import type { Choice } from "./choice.ts";
import { textOf } from "./glance.ts";
import type { Offer } from "./offer.ts";
import { keyOf, rebound } from "./packages.ts";
import { manifestOf } from "./places.ts";
import { failOnSecret } from "./skill-files.ts";
import { upFrom } from "./tree.ts";

/** The entries of a marketplace share its file, so only their text tells their parts apart. */
const idOf = ({ kind, key, path, source }: Part): string =>
  `${kind} ${key} ${path} ${manifestOf(source)} ${key && textOf(source)}`;
const isSubagent = ({ kind }: Part): boolean => kind === "agent";

/** A folder is searched for secrets when its files are listed, and a lone file here. */
export function refusalOf(lone: readonly SkillSource[]): SkillError | undefined {
  try {
    for (const { manifest, location, format } of lone) if (format !== "openapi") failOnSecret(manifest, location);
    return undefined;
  } catch (error) {
    if (error instanceof SkillError) return error;
    return new SkillError(...(diagnosticsOf(error) as [Diagnostic]));
  }
}

export function narrowed<T extends SkillSource>(
  offer: Offer<T>,
  choice: Choice<T>,
  skills: T[],
  parts: Part[],
): Opened<T> {
  const files = new Set(skills.map(manifestOf));
  const taken = new Map(withoutBuiltSubagents(parts).map((part) => [idOf(part), part]));
  const authored = new Set(
    offer.packages.flatMap((each) =>
      each.plugin && !each.writtenBy && choice.isAskedFor(each) ? each.plugin.name : [],
    ),
  );
  // Of the plugins that link to one skill, those count that the run asked for, or else the first.
  const asked = new Set(choice.packages.filter((each) => choice.isAskedFor(each)));
  const served = new Set([...asked].flatMap(({ members }) => members.map(manifestOf)));
  const unserved = skills.filter((each) => !served.has(manifestOf(each)));
  const needed = new Set(unserved.flatMap(({ memberOf }) => (memberOf ? keyOf(memberOf.package) : [])));

  return rebound({ skills, packages: offer.packages }, (whole) => {
    const own = whole.parts.flatMap((part) => taken.get(idOf(part)) ?? []);
    if (!whole.plugin) return own.length > 0 ? { ...whole, parts: own } : undefined;
    const members = whole.members.filter((member) => files.has(manifestOf(member)));
    const isTaken = asked.has(whole)
      ? members.length + own.length > 0
      : needed.has(keyOf(whole)) || own.some(({ source }) => !choice.isOffered(manifestOf(source)));
    const hasSource = authored.has(whole.plugin.name) || (whole.members.length > 0 && members.length === 0);
    if (!isTaken || (whole.writtenBy && hasSource && !choice.wantsEveryFolder)) return undefined;

    // Hooks may guard whatever is taken. Whoever asks for a skill could not name its servers.
    const comesAlong = (part: Part): boolean => part.kind === "hook" || (choice.isBySkill && !isSubagent(part));
    const kept = whole.parts.flatMap((part) => taken.get(idOf(part)) ?? (comesAlong(part) ? part : []));
    const refusal = refusalOf(kept.flatMap((part) => (isSubagent(part) ? [] : part.source)));
    let dropped: Set<string> | undefined;
    const isKept = ({ path }: SkillFile): boolean => {
      dropped ??= pathsLeftOut(whole, members, kept, offer.skills);
      return !upFrom(path).some((folder) => dropped?.has(folder));
    };
    return { ...whole, parts: kept, refusal, files: (report) => whole.files(report).filter(isKept) };
  });
}

/** As with skills, output is passed over where its source is found too. */
function withoutBuiltSubagents(parts: readonly Part[]): Part[] {
  const authored = new Set(
    parts.filter(isSubagent).flatMap(({ source }) => (source.writtenBy ? [] : nameInRun(source))),
  );
  return parts.filter((part) => !(isSubagent(part) && part.source.writtenBy && authored.has(nameInRun(part.source))));
}

/** Where a plugin has skills and parts that the run does not take. A skill that a member names by its path stays. */
function pathsLeftOut(whole: Package, members: SkillSource[], parts: Part[], all: SkillSource[]): Set<string> {
  const top = joinPath(whole.location, "");
  const own = new Set(whole.members.map(manifestOf));
  const folders = new Set(members.flatMap(({ folderName, location }) => (folderName === undefined ? [] : location)));
  const others = all.flatMap((skill) => {
    const place =
      skill.folderName === undefined || skill.location === whole.location ? manifestOf(skill) : skill.location;
    const isOwn = own.has(manifestOf(skill)) || upFrom(skill.location).some((folder) => folders.has(folder));
    return place.startsWith(top) && !isOwn ? place.slice(top.length) : [];
  });
  const texts = others.length > 0 ? members.map(textOf) : [];
  const [keptMembers, keptParts] = [new Set(members), new Set(parts.map(idOf))];
  return new Set([
    ...others.filter((path) => !texts.some((text) => text.includes(path))),
    ...whole.members.flatMap((each) => (keptMembers.has(each) ? [] : each.memberOf?.path || each.manifest.path)),
    ...whole.parts.flatMap((part) => (keptParts.has(idOf(part)) || part.key ? [] : part.path)),
  ]);
}
