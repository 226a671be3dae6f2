// The skills in one root, by the way that every command opens them. Only those that have changed are opened again.

import { resolve } from "node:path";
import { apartFromPlugin } from "../compiler/bundle/plugin.ts";
import { hasAsked, withNeighbours } from "../compiler/find/outside.ts";
import { placeOf } from "../compiler/find/places.ts";
import { isOutside } from "../compiler/find/skill-files.ts";
import { manifestOf, type Reader, withoutBuilds } from "../compiler/read-each.ts";
import { follow } from "../io/disk/paths.ts";
import { Stamps } from "../io/disk/stamps.ts";
import type { Fetched } from "../io/fetch/context.ts";
import { isPath, kindOfPath } from "../io/kinds.ts";
import { openSkills, type SourceOptions } from "../io/open.ts";
import { attempt, type Diagnostic, fail, hasErrors, type Report, unlessFaulty } from "../model/diagnostics.ts";
import type { SkillFile } from "../model/files.ts";
import type { LoadedSkill, Neighbour, SkillSource } from "../model/format.ts";
import { throwErrors } from "../registry/errors.ts";
import type { Candidate } from "../registry/shadowing.ts";
import { remembering } from "./reading.ts";
import { type BrokenSkill, brokenSkill, bySource } from "./unserved.ts";
import { mapYielding } from "./yielding.ts";

export interface OpenedSkill extends Candidate {
  unverified: Fetched;
  loaded: LoadedSkill;
  /** The files that its IR was made from, as they were then. */
  texts(): SkillFile[];
  /** What has been reported of it. */
  found: Diagnostic[];
  stamps: Stamps;
  /** Of the files that it needs from outside, which no watcher sees. */
  needed: Stamps;
}

const isCurrent = ({ stamps, needed }: OpenedSkill): boolean => stamps.areCurrent && needed.areCurrent;

function stampNeeds({ source, resources, needs }: LoadedSkill, moment: number): Stamps {
  // Asking is what makes it follow the references into other skills.
  unlessFaulty(() => needs?.files);
  const stamps = new Stamps(moment).addOutside(source);
  for (const { path, linksTo } of resources) if (isOutside(linksTo)) stamps.add(resolve(source.location, path));
  return stamps;
}

export interface Root {
  /** As it was named, which may be by a link. Absent for an address, an archive or an index, which is opened only once. */
  path?: string;
  /** Something above its skills has changed that has a say in them, such as a .gitignore. */
  isStale(): boolean;
  skills(report: Report): Promise<Contents>;
}

interface Contents {
  opened: OpenedSkill[];
  broken: BrokenSkill[];
}

/** Throws if the root does not exist, or comes from elsewhere and gives no skill. */
export async function openRoot(root: string, options: SourceOptions, read: Reader): Promise<Root> {
  const isLocal = isPath(root) && kindOfPath(root) === "plain";
  // By the manifest. A config may make several skills of one API.
  let known = new Map<string, OpenedSkill[]>();
  // The unchanged skills, by their places. With a list each, every skill would keep those before it in memory.
  const kept = new Map<string, SkillSource>();
  function amongKept(neighbour: Neighbour): Neighbour {
    const source = neighbour.isTaken ? undefined : kept.get(placeOf(neighbour.source));
    return source ? { path: neighbour.path, source, isTaken: true } : neighbour;
  }
  const lastNames = new Map<string, string>();
  let surroundings = new Stamps();

  async function unchangedAmong(offered: ReadonlyMap<string, Fetched>): Promise<typeof known> {
    const unchanged = await mapYielding(surroundings.areCurrent ? known : [], (entry) => {
      const place = offered.get(entry[0])?.realPath;
      return entry[1].every((each) => each.unverified.realPath === place && isCurrent(each)) ? entry : undefined;
    });
    // A skill that comes, goes or changes may be the one that another refers to.
    const isQuiet = unchanged.length === Math.max(known.size, offered.size);
    return new Map(unchanged.filter(([, skills]) => isQuiet || !skills.some(({ unverified }) => hasAsked(unverified))));
  }

  async function skills(report: Report): Promise<Contents> {
    const moment = Date.now();
    let now = new Map<string, OpenedSkill[]>();
    let offered = new Map<string, Fetched>();
    async function select(all: Fetched[]): Promise<Fetched[]> {
      offered = new Map((await withoutBuilds(all)).map((source) => [manifestOf(source), source]));
      now = await unchangedAmong(offered);
      kept.clear();
      for (const { open } of [...now.values()].flat()) kept.set(placeOf(open()), open());
      return [...offered].flatMap(([file, source]) => (now.has(file) ? [] : source));
    }
    const opening: Diagnostic[] = [];
    const choosing = { ...options, isForUse: true, skillsOnly: true, select };
    const sources = await openSkills([root], choosing, (found) => opening.push(found));
    // A folder may be empty until its first skill is written.
    for (const found of opening) if (!isLocal || found.code !== "no-skills") report(found);

    const faults = bySource([...offered.values()], opening);
    const told = new Set<string>();
    await mapYielding(sources, async (given) => {
      const file = manifestOf(given);
      const unverified = offered.get(file) as Fetched;
      const stamps = isLocal ? new Stamps(moment).addSkill(given) : new Stamps();
      const { source, texts } = remembering(withNeighbours(given, amongKept));
      const found: Diagnostic[] = [];
      const note: Report = (each) => found.push(each);
      const fault: Report = (each) => {
        faults.get(unverified)?.push(each);
        report(each);
      };
      const loaded = await attempt(file, fault, async () => apartFromPlugin(await read(source, note), told, note));
      if (!loaded) return;
      const needed = isLocal ? stampNeeds(loaded, moment) : new Stamps();
      const skill = { info: loaded.skill, file, open: () => source, unverified, loaded, texts, found, stamps, needed };
      now.set(file, [...(now.get(file) ?? []), skill]);
      lastNames.set(file, loaded.skill.name);
    });
    known = now;
    if (isLocal) surroundings = new Stamps(moment).addSurroundings([...offered.values()], { plugins: true });
    const broken = [...faults].filter(([source, found]) => !now.has(manifestOf(source)) && hasErrors(found));
    const opened = [...offered.keys()].flatMap((file) => now.get(file) ?? []);
    // The new skills keep this function's variables alive, which must not keep the skills that they replace.
    [now, offered] = [new Map(), new Map()];
    return {
      opened,
      broken: broken.map(([source, found]) => brokenSkill(source, found, lastNames.get(manifestOf(source)))),
    };
  }

  if (isLocal) {
    if (!follow(root)) fail("io-error", `${root} does not exist.`, { file: root });
    const isStale = (): boolean =>
      !surroundings.areCurrent || [...known.values()].flat().some(({ needed }) => !needed.areCurrent);
    return { path: resolve(root), isStale, skills };
  }
  const found: Diagnostic[] = [];
  const fetched = await skills((each) => found.push(each));
  if (fetched.opened.length === 0) throwErrors(found);
  return {
    isStale: () => false,
    async skills(report) {
      found.forEach(report);
      return fetched;
    },
  };
}
