// What a skill's signature is to say, from one reading of its files. It refuses what no faithful copy would have.

import { placeOf } from "../compiler/find/places.ts";
import { secretIn } from "../compiler/find/secrets.ts";
import { readSkill } from "../compiler/read.ts";
import { heldInMemory } from "../io/disk/held.ts";
import { entriesOf } from "../io/disk/listing.ts";
import { fail, listOf, unlessFaulty } from "../model/diagnostics.ts";
import { byPath, type SkillFile, WORKSPACE_PREFIX } from "../model/files.ts";
import type { LoadedSkill, SkillSource } from "../model/format.ts";
import { detached, unlessEmpty } from "../model/json.ts";
import { differences } from "../signing/differences.ts";
import { type Entry, filesReadWith, isBehind, isCovered, sourceLimitedTo } from "../signing/entries.ts";
import { linkedFiles, neededFiles, notingNeeds } from "../signing/needs.ts";
import { claimsOf, type Statement, statementOf, subjectOf, UNCOMPILED } from "../signing/statement.ts";

/** It holds none of the skill's text, so a run can keep one for each skill. */
export interface Draft {
  statement: Statement;
  /** The files that it covers, from the skill's folder. */
  paths: string[];
  /** The same as git knows them: a link to a file outside counts as that file too. */
  realPaths: string[];
  /** Those of them that are links. */
  links: string[];
  /** Other tools' signatures of the skill's folder. */
  foreign: string[];
  /** Another run is writing in its folder, or was killed there. */
  hasWorkspace: boolean;
  /** Whether an earlier statement's list of needed files will do as well. */
  isMetBy(earlier: Statement): boolean;
}

export interface Company {
  /** The files of its plugin that guard the skill. */
  guards: readonly string[];
  /** The places of the skills that are signed in the same run. */
  signedToo: ReadonlySet<string>;
}

const realPathOf = ({ path, linksTo }: SkillFile): string => linksTo ?? path;

export async function draftOf(source: SkillSource, company: Company): Promise<{ draft: Draft; loaded: LoadedSkill }> {
  let hasWorkspace = false;
  const isWorkspace = (path: string): boolean => {
    hasWorkspace ||= path.startsWith(WORKSPACE_PREFIX);
    return path.startsWith(WORKSPACE_PREFIX);
  };
  const entries: Entry[] =
    source.folderName === undefined
      ? await filesReadWith(source)
      : heldInMemory(entriesOf(source, isWorkspace).filter(isCovered));
  const linked = linkedFiles(source, entries);
  const limited = unlessFaulty(() => sourceLimitedTo(source, entries, linked));
  refuseHeldBack(source, entries, limited);
  const used = new Map(neededFiles(company.guards, [], source.outside).map((file) => [file.path, file]));
  const reading = notingNeeds(limited ?? sourceLimitedTo(source, entries, linked), used);
  const loaded = await readSkill(reading, { withoutCalls: true }, () => {});

  const own = new Set(entries.map(({ path }) => path));
  const links = entries.filter(({ kind }) => kind);
  const isOwn = (file: SkillFile): boolean =>
    own.has(realPathOf(file)) || links.some((link) => isBehind(link, file.path));
  const needsSoFar = (): SkillFile[] => [...linked, ...[...used.values()].filter((file) => !isOwn(file))].sort(byPath);
  const named = needsSoFar().map(({ path }) => path);
  // What another skill's files refer to in turn is for that skill's signature to cover, if it gets one.
  // Asking is what makes the search go on into them.
  if (loaded.needs?.skills.some((other) => !company.signedToo.has(placeOf(other.source)))) void loaded.needs.files;
  const needs = needsSoFar();

  const { name, version, ...claims } = claimsOf(loaded.skill, source.format === "ir" ? "ir" : UNCOMPILED);
  const covered = [...entries, ...needs];
  const draft = {
    statement: statementOf(entries, {
      ...claims,
      name: detached(name),
      version: version && detached(version),
      needs: unlessEmpty(needs.map(subjectOf)),
    }),
    paths: [...new Set(covered.map(({ path }) => path))],
    realPaths: covered.map(realPathOf),
    links: links.map(({ path }) => path),
    foreign: loaded.signatures?.flatMap(({ file, seen }) => (seen || file.path.includes("/") ? [] : file.path)) ?? [],
    hasWorkspace,
    isMetBy: needsTest(source, links, named),
  };
  return { draft, loaded };
}

/** A skill that was signed alone lists more than one that was signed with its neighbours, and either is right. */
const needsTest =
  ({ outside }: SkillSource, links: readonly Entry[], named: readonly string[]) =>
  ({ predicate: { needs = [] } }: Statement): boolean => {
    const paths = needs.map(({ name }) => name);
    const found = unlessFaulty(() => differences(needs, neededFiles(paths, links, outside)));
    const listed = new Set(paths);
    return found?.diagnostics.length === 0 && named.every((path) => listed.has(path));
  };

/** No copy has these files. They cannot be passed over either: a script can read any file, and Python runs a `.pyc`. */
function refuseHeldBack(source: SkillSource, entries: readonly Entry[], limited?: SkillSource): void {
  const pathsOf = (test: (entry: Entry) => unknown): string =>
    listOf(
      entries.filter(test).map(({ path }) => path),
      50,
    );
  const at = (hint: string) => ({ file: source.location, hint });
  // Reading the skill searches each file for a secret too, and remembers.
  const secrets = pathsOf((entry) => (entry.kind || !limited?.file(entry.path)) && secretIn(entry));
  if (secrets) fail("key-in-skill", `A secret would be signed: ${secrets}.`, at("Move it out of the skill's folder."));
  const litter = pathsOf(({ path }) => source.leavesOut?.(path) === "litter");
  if (litter)
    fail(
      "unsignable-file",
      `Copies of the skill leave out ${litter}, and would not verify.`,
      at("Delete what tools left behind."),
    );
}
