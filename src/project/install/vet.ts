// Nothing replaces an installed skill, or comes along with its update, before this has seen it.

import { type Gains, gainsOver } from "../../compiler/review/consent.ts";
import { type Review, statementOf } from "../../compiler/review/facts.ts";
import { type Diagnostic, diagnostic, listOf, type Report } from "../../model/diagnostics.ts";
import { shorten } from "../../model/text/shorten.ts";
import type { Base } from "../plan/runtime-folders.ts";
import { type Accepted, acceptedOf, asInstalled, ownVersionOf } from "./accepted.ts";
import type { Item } from "./item.ts";
import type { Lock, LockedSkill } from "./lock.ts";
import type { Run, UpdateOptions } from "./options.ts";

export interface Proposal {
  item: Item;
  review: Review;
  /** The id of the item whose update brings it along. Nobody has asked for it, so all that it may do is a gain. */
  neededBy?: string;
  /** The user named another source, ref or version than the locked one. */
  isNamed?: boolean;
}

export interface Gained extends Gains {
  /** As `update` takes it. */
  name: string;
  isAccepted: boolean;
}

export interface Vetted {
  /** Those that may be installed, by their ids. A dry run also has those that wait, to show what they would change. */
  accepted: Map<string, Accepted>;
  gained: Gained[];
}

export async function vet(
  proposals: readonly Proposal[],
  { base, lock }: { base: Base; lock: Lock },
  options: Run<UpdateOptions>,
  report: Report,
): Promise<Vetted> {
  const isUnrecorded = ({ item }: Proposal): boolean => lock.has(item.id) && !lock.get(item.id)?.grants;
  const unrecorded = proposals.filter(isUnrecorded).map(({ item }) => item);
  const recalled =
    unrecorded.length > 0 && (await (await import("./recall.ts")).recall(unrecorded, base, lock, options));
  const accepted = new Map<string, Accepted>();
  const gained: Gained[] = [];
  for (const { item, review, neededBy, isNamed } of proposals) {
    const { id } = item;
    const effective = await asInstalled(item, review);
    const old = lock.get(id);
    const before = { ...old, ...(recalled ? recalled.get(id) : undefined) };
    const isRival = old && neededBy && old.source !== lock.get(neededBy)?.source;
    const fault = isRival ? nameTaken(id, old, neededBy) : old && !isNamed && (await stepBack(item, before, options));
    if (fault) report(fault);
    if (fault && fault.severity === "error") continue;
    accepted.set(id, acceptedOf(item, effective));
    if (!old && !neededBy) continue;
    const { gains, losses } = gainsOver(
      { grants: before.grants ?? [], restrictions: before.restrictions ?? [] },
      effective,
    );
    if (gains.length + losses.length > 0) gained.push({ name: id, gains, losses, isAccepted: true });
  }

  const needers = new Map(proposals.flatMap(({ item, neededBy }) => (neededBy ? [[item.id, neededBy]] : [])));
  if (gained.length > 0 && !options.acceptGrants && (options.dryRun || !(await options.consent?.(gained))))
    for (const each of gained) {
      each.isAccepted = false;
      report(consentNeeded(each, needers.get(each.name), options));
      if (!options.dryRun) accepted.delete(each.name);
    }
  // A skill and what it newly needs come together, or not at all.
  for (const [id, needer] of needers) if (!accepted.has(id)) accepted.delete(needer);
  for (const [id, needer] of needers) if (!accepted.has(needer)) accepted.delete(id);
  return { accepted, gained };
}

const nameTaken = (skill: string, { source }: LockedSkill, neededBy: string): Diagnostic =>
  diagnostic("name-taken", `${neededBy} now needs its source's ${skill}, and yours is from ${source}.`, {
    skill,
    hint: `Run \`panskill remove ${skill}\` first.`,
  });

/** A registry's or an index's version goes before the skill's own. */
async function stepBack(
  item: Item,
  before: Partial<LockedSkill>,
  options: UpdateOptions,
): Promise<Diagnostic | undefined> {
  const { id: skill, source } = item;
  const listed = source.origin?.pin?.version;
  const [was, now] = listed && before.version ? [before.version, listed] : [before.ownVersion, ownVersionOf(item)];
  if (!was || !now || was === now || options.allowDowngrade) return undefined;
  if (!(await import("../../model/text/versions.ts")).isOlder(now, was)) return undefined;
  if (source.origin?.withdrawn?.includes(was)) {
    const message = `${skill} ${was} was withdrawn by its publisher, so it goes back to ${now}.`;
    return { ...diagnostic("older-version", message, { skill }), severity: "warning" };
  }
  return diagnostic("older-version", `${skill} stays at ${was}, since its source now gives the older ${now}.`, {
    skill,
    hint: "The source may have been rolled back. To follow it, pass --allow-downgrade.",
  });
}

function consentNeeded(
  { name, gains, losses }: Gained,
  neededBy: string | undefined,
  { dryRun }: UpdateOptions,
): Diagnostic {
  const brief = (statement: string): string => shorten(statement, 80);
  const listed = (verb: string, all: string[]) => (all.length > 0 ? `${verb} ${listOf(all.map(brief), 3)}` : []);
  const news = [
    listed("gains", gains.map(statementOf)),
    listed(`loses the ${losses.length > 1 ? "restrictions" : "restriction"}`, losses),
  ]
    .flat()
    .join(", and ");
  const who = neededBy ? `${neededBy} now needs ${name}, and so ${news}` : `${name} ${news}`;
  const found = diagnostic("consent-needed", `${who}. ${dryRun ? "It would wait" : "It waits"} for your consent.`, {
    skill: name,
    hint: `${dryRun ? "Accept it" : "See what changes with --dry-run, and accept it"} with --accept-grants.`,
  });
  return dryRun ? { ...found, severity: "warning" } : found;
}
