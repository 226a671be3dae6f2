// `owner/repo@skill`: what `--skill` does for a whole run, for one source.

import type { Report } from "../../model/diagnostics.ts";
import { namesOf } from "../read-each.ts";
import { withAliases } from "./aliases.ts";
import { withCalls } from "./calls.ts";
import { Choice } from "./choice.ts";
import type { Offer } from "./offer.ts";
import { keyOf } from "./packages.ts";
import { patternsOf } from "./patterns.ts";
import { manifestOf } from "./places.ts";

/** The others stay in the source, since the named one may link to them or call them. */
export async function onlyNamed(found: Offer, name: string, report: Report): Promise<Offer> {
  const offer = withCalls(withAliases(found));
  const patterns = { plugin: [], skill: patternsOf(name), exclude: [] };
  let choice = new Choice(offer, {}, patterns);
  if (choice.missesSkill) choice = new Choice(offer, {}, patterns, await namesOf(offer.skills));
  const faults = offer.faults.filter((each) => choice.meets(each));
  if (faults.length === 0) choice.reportUnmatched(report);

  const owners = new Set(choice.skills.flatMap(({ memberOf }) => (memberOf ? keyOf(memberOf.package) : [])));
  const wanted = new Set([...choice.skills, ...choice.parts.map(({ source }) => source)].map(manifestOf));
  const passedOver: Offer["passedOver"] = new Map();
  for (const file of offer.skills.map(manifestOf)) if (!wanted.has(file)) passedOver.set(file, "unnamed");
  for (const each of offer.packages) {
    const isOwner = owners.has(keyOf(each));
    if (each.plugin && !isOwner) passedOver.set(keyOf(each), "unnamed");
    // Its plugin's hooks may guard it, and it may use the servers.
    for (const { kind, source } of each.parts)
      if (!wanted.has(manifestOf(source)) && !(isOwner && kind !== "agent"))
        passedOver.set(manifestOf(source), "unnamed");
  }
  return { ...found, passedOver, faults, remotes: [] };
}
