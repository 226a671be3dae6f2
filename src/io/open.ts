// The one way from what a user names to skills: fetch or find them, pass over our own output, and verify.

import { type ChooseOptions, choose } from "../compiler/find/choose.ts";
import type { Entry } from "../compiler/find/manifests.ts";
import { joined, type Offer, offerOf } from "../compiler/find/offer.ts";
import { takenTogether } from "../compiler/find/outside.ts";
import { rebound } from "../compiler/find/packages.ts";
import { type ReadOptions, readSkill } from "../compiler/read.ts";
import type { Reader } from "../compiler/read-each.ts";
import { hasApiToChooseFrom, withServerAsked } from "../compiler/settings/asked.ts";
import { attempt, diagnostic, type Report } from "../model/diagnostics.ts";
import { globsOf, type Options } from "../model/options.ts";
import type { Opened } from "../model/package.ts";
import type { ApiOptions } from "./configured-apis.ts";
import { findLocalOffer, type LocalOptions } from "./disk/local.ts";
import type { FetchContext, Fetched, FetchOptions, Trust } from "./fetch/context.ts";
import type { SourceSpec } from "./fetch/spec.ts";
import type { KeyChoice } from "./keys/load.ts";
import { isAddress, isPath, kindOfPath } from "./kinds.ts";
import { resolveTarget, type TargetChoice } from "./targets.ts";

export interface SourceOptions
  extends Omit<Options<"choosing" | "reading" | "api" | "fetching">, "from" | "verifyKey">,
    Pick<LocalOptions, "avoid">,
    Pick<FetchOptions, "defaultRef">,
    Pick<ReadOptions, "trusted"> {
  from?: TargetChoice;
  verifyKey?: KeyChoice | readonly KeyChoice[];
}

/** What only installing and loading ask for. */
export interface OpenOptions
  extends SourceOptions,
    ChooseOptions<Fetched>,
    Options<"serverUrl">,
    Pick<ApiOptions, "config">,
    Pick<FetchContext, "pin" | "pinSigner" | "names" | "indexes" | "evenWithdrawn"> {
  /** The skills are about to be used, so an archive needs a signature even on the user's own disk. */
  isForUse?: boolean;
  /** Those among all that were found which an earlier run took, and which so lie beside the chosen ones. */
  takenEarlier?: (found: Fetched[]) => Fetched[] | Promise<Fetched[]>;
}

type Sources = readonly (string | SourceSpec)[];

const remote = () => import("./remote.ts");

export const openSkills = async (sources: Sources, options: OpenOptions, report: Report): Promise<Fetched[]> =>
  (await openSources(sources, options, report)).skills;

/** What goes wrong is reported, and stops no other skill or plugin. */
export async function openSources(sources: Sources, options: OpenOptions, report: Report): Promise<Opened<Fetched>> {
  const { verifyKey } = options;
  const keys =
    verifyKey === undefined
      ? []
      : await attempt(undefined, report, async () => (await remote()).loadPublicKeys(verifyKey));
  if (!keys) return { skills: [], packages: [] };
  // Looking into an archive on one's own disk installs nothing.
  const isOwn = (text: string): boolean => !options.isForUse && keys.length === 0 && !isAddress(text);

  const trust = (text: string): Trust => ({ keys, allowUnsigned: options.allowUnsigned || isOwn(text) });
  const offers: Offer[] = [];
  const fetching = { ...options, indexes: options.indexes ?? new Map() };
  for (const source of sources) offers.push(await offerAt(source, fetching, trust, report));

  const { all, ...chosen } = await chooseWithApis(joined(offers) as Offer<Fetched>, options, report);
  const earlier = await options.takenEarlier?.(all);
  const isForeign = [...chosen.skills, ...chosen.packages].some(({ origin }) => origin?.isForeign);
  if (keys.length === 0 && !isForeign) return { ...chosen, skills: takenTogether(chosen.skills, earlier) };

  const { vouchFor, vouchForPackage, onDisk } = await remote();
  const reportFor = (text: string): Report => (isOwn(text) ? () => {} : report);
  const vouched: Fetched[] = [];
  for (const skill of chosen.skills) {
    const { source } = skill.origin;
    await attempt(skill.location, report, () => vouched.push(vouchFor(skill, trust(source), reportFor(source))));
  }
  // A plugin's signature is held against its members as they were vouched for.
  const { skills, packages } = rebound(
    rebound({ skills: vouched, packages: chosen.packages }, (each) => each),
    (each) => vouchForPackage(each, trust(each.origin?.source ?? ""), reportFor(each.origin?.source ?? "")),
  );
  const opened: Fetched[] = [];
  for (const skill of takenTogether(skills, earlier))
    await attempt(skill.location, report, async () =>
      opened.push(options.runModules ? await onDisk(skill, options.cacheDir) : skill),
    );
  return { skills: opened, packages };
}

async function chooseWithApis(offer: Offer<Fetched>, options: OpenOptions, report: Report) {
  // A program that loads skills has many roots, and any of them may hold the API.
  if (!options.skillsOnly && !hasApiToChooseFrom(offer.skills, options, report))
    return { all: [], skills: [], packages: [] };
  // No signature covers what a config would make of a document.
  const mayBeConfigured =
    ![options.verifyKey ?? []].flat().length &&
    offer.skills.some(({ format, config }) => format === "openapi" && (options.config ?? config));
  const apis = mayBeConfigured ? await import("./configured-apis.ts") : undefined;
  const skill = apis && options.skill ? apis.skillGlobsFor(offer.skills, options) : options.skill;
  const chosen = await choose(offer, { ...options, skill }, report);
  const skills = withServerAsked(apis?.withConfiguredApis(chosen.skills, options, report) ?? chosen.skills, options);
  return skills === chosen.skills ? chosen : { ...chosen, ...rebound({ ...chosen, skills }, (each) => each) };
}

async function offerAt(
  source: string | SourceSpec,
  options: OpenOptions,
  trust: (path: string) => Trust,
  report: Report,
): Promise<Offer> {
  const failed: Offer = { ...offerOf(), isPartial: true };
  async function open(spec: SourceSpec, listedAs?: Entry): Promise<Offer> {
    const opening = async (): Promise<Offer> => {
      if (spec.kind === "path" && kindOfPath(spec.path) === "plain") return findLocalOffer(spec.path, options);
      const { fetchOffer, offerOfListed, printSource } = await remote();
      if (spec.kind === "listed") return offerOfListed(spec, open, report);
      // What the user said of the marketplace's version holds for no other source.
      const ofEntry = listedAs && { listedAs, defaultRef: undefined, pin: undefined };
      return fetchOffer(spec, { ...options, ...trust(printSource(spec)), ...ofEntry }, report);
    };
    return (await attempt(spec.kind === "path" ? spec.path : undefined, report, opening)) ?? failed;
  }

  const isLocal = typeof source === "string" && source !== "" && isPath(source);
  const parse = async (): Promise<SourceSpec> =>
    typeof source === "string" ? (await remote()).parseSource(source) : source;
  const spec: SourceSpec | undefined = isLocal
    ? { kind: "path", path: source }
    : await attempt(undefined, report, parse);
  if (!spec) return failed;
  const offer = await open(spec);
  const names = offer.remotes.length > 0 && !options.isLocked ? globsOf(options.plugin) : [];
  return names.length > 0 ? (await remote()).withRemotes(offer, names, spec, open, report) : offer;
}

export async function readerFor(options: SourceOptions): Promise<Reader> {
  const readOptions = { ...options, from: options.from === undefined ? undefined : await resolveTarget(options.from) };
  return async (source, report) => {
    const loaded = await readSkill(source, readOptions, report);
    const main = source.format === "agentium" && loaded.skill.extensions?.agentium?.main;
    if (main && options.runModules)
      return (await import("./modules/operations.ts")).withOperations(loaded, options.moduleTimeout);
    if (main && !loaded.skill.operations) {
      report(
        diagnostic(
          "tools-not-read",
          `The tools in ${main} were not read, since that would run it. Pass --run-modules to read them.`,
          loaded.locate("operations"),
        ),
      );
    }
    return loaded;
  };
}
