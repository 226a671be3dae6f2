// Which of a source's skills, commands and subagents are the lock file's.

import type { Pool, Selection } from "../../compiler/find/choose.ts";
import { nameAtAGlance } from "../../compiler/find/glance.ts";
import { isOutside } from "../../compiler/find/skill-files.ts";
import { upFrom } from "../../compiler/find/tree.ts";
import { manifestOf } from "../../compiler/read-each.ts";
import type { Fetched } from "../../io/fetch/context.ts";
import { identityOf, isAddress } from "../../io/kinds.ts";
import type { TargetChoice } from "../../io/targets.ts";
import { type Diagnostic, diagnostic, type Report, unlessFaulty } from "../../model/diagnostics.ts";
import { digestOf } from "../../model/files.ts";
import { type Candidate, candidatesIn, idOf, readQuietly, selectionOf, withAlias } from "./candidates.ts";
import { digestFor } from "./digests.ts";
import { type Item, lockedFiles, NOTHING, takingOf } from "./item.ts";
import type { Lock, LockedSkill } from "./lock.ts";
import { isNewTo, neededBy } from "./needs.ts";

interface SearchOptions {
  /** As the lock file has it. */
  source: string;
  isExact: boolean;
  entries: LockedEntries;
  from?: TargetChoice;
}

/** The whole lock, by where each entry came from. */
export class LockedEntries {
  readonly #lock: Lock;
  readonly #byIdentity: Map<string, LockedSkill>;

  constructor(lock: Lock) {
    this.#lock = lock;
    this.#byIdentity = new Map(Array.from(lock.values(), (entry) => [identityOf(entry), entry]));
  }

  /** An index's skills have no paths, only names. */
  of({ origin, folderName = "" }: Fetched, source: string): LockedSkill | undefined {
    return origin.pin?.archive
      ? this.#lock.get(folderName)
      : this.#byIdentity.get(identityOf({ source, path: origin.path }));
  }

  /** Whether it is installed: by an entry of its own, or among the files of a skill that holds it. */
  covers(skill: Fetched, source: string): boolean {
    if (this.of(skill, source)) return true;
    const above = skill.memberOf ? [] : upFrom(skill.origin.path ?? "").slice(1, -1);
    return above.some((path) => this.#byIdentity.has(identityOf({ source, path })));
  }
}

export class LockedSearch {
  taking = NOTHING;
  /** The source's skills that the lock file has, whether this run works on them or not. */
  installed: Fetched[] = [];
  readonly #wanted: Lock;
  readonly #options: SearchOptions;
  readonly #report: Report;
  /** The id of the entry that needs it, by the file of what comes along. */
  readonly #brought = new Map<string, string>();
  readonly #ids = new Map<Candidate, string | undefined>();
  #byId: Map<string | undefined, Candidate[]> | undefined;

  constructor(wanted: Lock, options: SearchOptions, report: Report) {
    this.#wanted = wanted;
    this.#options = options;
    this.#report = report;
  }

  async select(pool: Pool<Fetched>): Promise<Selection<Fetched>> {
    const { source, isExact, entries, from } = this.#options;
    const entryOf = (candidate: Candidate): LockedSkill | undefined => entries.of(candidate.source, source);
    const candidates = candidatesIn(pool);
    // What is installed keeps its name, whatever the source has gained or lost since.
    for (const [file, each] of candidates)
      if (entryOf(each)) candidates.set(file, withAlias(each, entryOf(each)?.alias));

    const chosen = await this.#find([...candidates.values()], pool.faults);
    const mayCome = (other: Candidate, needer: Candidate): boolean =>
      !entryOf(other) && isNewTo(this.#wanted.get(chosen.get(needer) ?? ""), other);
    // To learn what the chosen ones need, each is read once more.
    const brought =
      isExact || [...candidates.values()].every((each) => entries.covers(each.source, source))
        ? []
        : await neededBy([...chosen.keys()], { pool, candidates, from, mayCome }, this.#report);
    const taken = [...chosen.keys()];
    for (const [other, cause] of brought) {
      taken.push(other);
      this.#brought.set(manifestOf(other.source), chosen.get(cause) as string);
    }

    const earlier = [...candidates.values()].filter((each) => entryOf(each) && !chosen.has(each));
    this.taking = takingOf(taken, pool);
    this.installed = earlier.flatMap(({ source: each, part }) => (part ? [] : each));
    return selectionOf(
      taken,
      earlier.flatMap(({ part }) => part ?? []),
    );
  }

  /** What comes along is compiled like the entry that needs it. */
  broughtAs({ source }: Item): { entry: LockedSkill; neededBy?: string } | undefined {
    const neededBy = this.#brought.get(manifestOf(source));
    const needer = this.#wanted.get(neededBy ?? "");
    // Each skill of an index has an address of its own.
    const own = source.origin?.pin?.archive && isAddress(source.origin.source) ? source.origin.source : undefined;
    return needer && { entry: { ...needer, source: own ?? needer.source, outputs: {} }, neededBy };
  }

  /** Gives each one's id. It is looked for where it was, and then by its name. */
  async #find(found: Candidate[], faults: readonly Diagnostic[]): Promise<Map<Candidate, string>> {
    const { isExact, from } = this.#options;
    const byPath = new Map(found.map((each) => [each.source.origin.path, each]));
    const chosen = new Map<Candidate, string>();
    for (const [skill, entry] of this.#wanted) {
      let candidate = byPath.get(entry.path);
      // A chosen name is not the document's own.
      if (!candidate || (!isExact && !entry.api?.name && !(await this.#goesBy(candidate, skill))))
        candidate = await this.#named(skill, entry, found);
      const hint = `\`panskill remove ${skill}\` uninstalls it.`;
      const fault = candidate
        ? isExact && (await mismatchOf(skill, entry, candidate, from))
        : diagnostic("ref-not-found", `${entry.source} no longer has ${entry.kind ? "" : "a skill called "}${skill}.`, {
            hint,
          });
      // Without its plugin it would have no guard.
      if (entry.plugin && !candidate?.owner && faults.length > 0)
        for (const each of faults) this.#report({ skill, ...each });
      else if (fault) this.#report({ skill, ...fault });
      else if (candidate) chosen.set(isExact ? asFormerly(candidate, entry) : candidate, skill);
    }
    return chosen;
  }

  async #named(id: string, { plugin }: LockedSkill, found: Candidate[]): Promise<Candidate | undefined> {
    if (!this.#byId) {
      this.#byId = new Map();
      for (const each of found) {
        const own = await this.#idOf(each);
        if (!this.#byId.get(own)?.push(each)) this.#byId.set(own, [each]);
      }
    }
    const named = this.#byId.get(id) ?? [];
    const authored = named.filter(({ source }) => !source.writtenBy);
    return authored.find(({ owner }) => owner?.plugin?.name === plugin) ?? authored[0] ?? named[0];
  }

  async #goesBy(candidate: Candidate, id: string): Promise<boolean> {
    return (!candidate.part && nameAtAGlance(candidate.source) === id) || (await this.#idOf(candidate)) === id;
  }

  async #idOf(candidate: Candidate): Promise<string | undefined> {
    if (!this.#ids.has(candidate)) this.#ids.set(candidate, await idOf(candidate));
    return this.#ids.get(candidate);
  }
}

/** A signature of 0.1.0 covers nothing outside the skill, so what was locked then is the skill alone. */
const asFormerly = (candidate: Candidate, { key, compiler }: LockedSkill): Candidate =>
  key && !compiler ? { ...candidate, source: { ...candidate.source, outside: undefined } } : candidate;

async function mismatchOf(
  name: string,
  entry: LockedSkill,
  candidate: Candidate,
  from: TargetChoice | undefined,
): Promise<Diagnostic | undefined> {
  const { digest, commit, key, compiler } = entry;
  const { source } = candidate;
  const loaded = await readQuietly(candidate, from);
  const files = (loaded && unlessFaulty(() => lockedFiles(loaded, entry.beside))) ?? source.files(() => {});
  const actual = key ? digestOf(files) : digestFor(source, files);
  if (actual === digest) return undefined;
  // What a signature passes over is no part of the skill that was locked.
  const keys = key && (await import("../../signing/keys.ts")).parsePublicKeys(key);
  const { source: verified, ignored } = keys
    ? (await import("../../io/verify-skill.ts")).verifySource(source, keys)
    : {};
  if (verified && ignored) return mismatchOf(name, entry, { ...candidate, source: { ...source, ...verified } }, from);
  // 0.1.0 counted secrets, litter and ignored files too, and nothing from outside.
  const formerly = compiler ? undefined : source.allFiles?.().filter(({ linksTo }) => !isOutside(linksTo));
  if (formerly && digestOf(formerly) === digest) return undefined;
  return diagnostic("lock-mismatch", `The files of ${name} are not those that the lock file records.`, {
    file: source.folderName === undefined ? manifestOf(source) : source.location,
    expected: digest,
    actual,
    hint: commit
      ? "A commit cannot change, so the lock file or the cache was edited. The cache is safe to delete."
      : `If the change is wanted, \`panskill update ${name}\` records it.`,
  });
}
