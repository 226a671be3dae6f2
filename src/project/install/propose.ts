// What `add` would install: the sources opened and read, with what each item may do, if someone vouches for them.

import { manifestOf } from "../../compiler/read-each.ts";
import type { Fetched } from "../../io/fetch/context.ts";
import { isAddress } from "../../io/kinds.ts";
import { type OpenOptions, openSources } from "../../io/open.ts";
import { attempt, type Diagnostic, diagnostic, listOf, type Report, unlessFaulty } from "../../model/diagnostics.ts";
import type { Origin } from "../../model/format.ts";
import { apiChoiceOf, globsOf } from "../../model/options.ts";
import type { Opened, Package } from "../../model/package.ts";
import type { Base } from "../plan/runtime-folders.ts";
import { type Reviews, reviewed, reviewedPackages } from "../reviewed.ts";
import type { AddOptions } from "./add.ts";
import { Chooser } from "./choose.ts";
import { readAndHashed } from "./digests.ts";
import { readItems } from "./item.ts";
import type { Lock } from "./lock.ts";
import { keysOf, type Run } from "./options.ts";
import { recordedSource } from "./runtimes.ts";
import type { Proposal } from "./vet.ts";

interface Proposed {
  proposals: Proposal[];
  packages: Package[];
  /** Also of what was refused, so that its user can decide. */
  review: Reviews;
}

export async function propose(
  sources: readonly string[],
  { base, lock }: { base: Base; lock: Lock },
  options: Run<AddOptions>,
  report: Report,
): Promise<Proposed> {
  // With neither a key nor the flag, a stranger's source is read first, and the question comes after.
  const isUndecided = keysOf(options).length === 0 && !options.allowUnsigned;
  const said: Diagnostic[] = [];
  const note: Report = (found) => said.push(found);
  const chooser = new Chooser(base, lock, options, note);
  const opened = await open(
    sources,
    { ...options, allowUnsigned: isUndecided || options.allowUnsigned },
    chooser,
    note,
  );
  const review: Reviews = { skills: [], subagents: [], packages: [] };
  const proposals: Proposal[] = [];
  for (const item of await readItems(opened, chooser.taking, { from: options.from, ...apiChoiceOf(options) }, note))
    await attempt(manifestOf(item.source), note, async () => {
      const own = await reviewed(item.skill ?? item.subagent, readAndHashed(item.source, item.files));
      const old = lock.get(item.id);
      review[item.skill ? "skills" : "subagents"].push(own);
      const isNamed = old && old.source !== recordedSource(base, (item.source.origin as Origin).source);
      const neededBy = old ? undefined : chooser.needers.get(manifestOf(item.source));
      proposals.push({ item, review: own, isNamed, neededBy });
    });
  review.packages = [...(await reviewedPackages(opened, note)).values()];

  const isForeign = ({ item }: Proposal): boolean => item.source.origin?.isForeign === true;
  const strangers = isUndecided ? proposals.filter(isForeign).map(({ item }) => item.source.origin as Origin) : [];
  if (strangers.length === 0 || (await isAccepted(strangers, review, options, report))) {
    said.forEach(report);
    return { proposals, packages: opened.packages, review };
  }
  const own = proposals.filter((each) => !isForeign(each));
  for (const found of said)
    if (found.severity === "error" || (own.length > 0 && found.code !== "unsigned-accepted")) report(found);
  return { proposals: own, packages: opened.packages.filter(({ origin }) => !origin?.isForeign), review };
}

/** It is asked, or told, once for all of them. A dry run goes on, to show the rest. */
async function isAccepted(origins: Origin[], review: Reviews, options: AddOptions, report: Report): Promise<boolean> {
  const sources = [...new Set(origins.map(({ source, pin }) => (pin?.archive ? source.replace(/#.*/, "") : source)))];
  if (!options.dryRun && (await options.acceptUnsigned?.(sources, review))) return true;
  const found = diagnostic("signature-required", `No key that you trust vouches for ${listOf(sources, 3)}.`, {
    hint: "Give its publisher's public key with --verify-key. Or read what it may do, and accept it with --allow-unsigned.",
  });
  report(options.dryRun ? { ...found, severity: "warning" } : found);
  return options.dryRun === true;
}

async function open(
  sources: readonly string[],
  options: Run<AddOptions>,
  chooser: Chooser,
  report: Report,
): Promise<Opened<Fetched>> {
  const names = globsOf(options.skill);
  const opening: OpenOptions = {
    ...options,
    runModules: false,
    isForUse: true,
    names: names.length > 0 && !names.some((name) => /[*?[{]/.test(name)) ? names : undefined,
    select: (chosen, pool) => chooser.select(chosen, pool),
    takenEarlier: () => chooser.installed,
  };
  const opened = await openSources(sources, opening, report);
  if (opened.skills.length + opened.packages.length > 0)
    for (const address of sources.filter(isAddress)) await tellOfLogin(address, report);
  return opened;
}

async function tellOfLogin(address: string, report: Report): Promise<void> {
  const { parseSource, printSource } = await import("../../io/remote.ts");
  const spec = unlessFaulty(() => parseSource(address));
  if (!spec || !("credentials" in spec)) return;
  const message = `The lock file records ${printSource(spec)}, without the login or query in its URL.`;
  const hint = "Elsewhere, `install` needs another way to log in, such as git's credential helper.";
  report(diagnostic("credentials-omitted", message, { hint }));
}
