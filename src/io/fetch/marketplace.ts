// A marketplace as a source: one plugin of it by `plugin@marketplace`, and the entries that lie elsewhere.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { withAliases } from "../../compiler/find/aliases.ts";
import { broken, type Entry } from "../../compiler/find/manifests.ts";
import { joined, type Offer, offerOf } from "../../compiler/find/offer.ts";
import { rebound } from "../../compiler/find/packages.ts";
import { attempt, diagnostic, fail, listOf, type Report, SkillError } from "../../model/diagnostics.ts";
import { isObject, type JsonObject, own } from "../../model/json.ts";
import { parseJson } from "../../model/text/json.ts";
import { expandShort } from "./hosted.ts";
import { type ListedSpec, npmSpec, parseGit, printSource, type SourceSpec } from "./spec.ts";

type Open = (spec: SourceSpec, listedAs?: Entry) => Promise<Offer>;

/** What the marketplace offers under that name, by the names that it has among all the others. */
export async function offerOfListed({ plugin, marketplace }: ListedSpec, open: Open, report: Report): Promise<Offer> {
  const spec =
    marketplace.kind === "path" && !existsSync(marketplace.path) ? knownAs(marketplace.path, plugin) : marketplace;
  const whole = await open(spec);
  const remote = whole.remotes.find(({ name }) => name === plugin);
  if (remote) return offerOfRemote(remote, spec, open, report);

  const isIt = (each: Offer["packages"][number]): boolean =>
    [each.plugin?.name, each.plugin?.listing?.entry.name].includes(plugin);
  const first = whole.packages.findIndex(isIt);
  const { skills, packages } = withAliases(whole);
  const opened = rebound({ skills: skills.filter(({ memberOf }) => memberOf), packages }, (each) =>
    each === packages[first] ? each : undefined,
  );
  const faults = whole.faults.filter(
    (each) => each.plugin === plugin || (first === -1 && each.plugin === undefined && each.isOffered),
  );
  if (first === -1 && faults.length === 0 && !whole.isPartial) {
    const names = [...whole.packages.map((each) => each.plugin?.name), ...whole.remotes.map(({ name }) => name)];
    const expected =
      listOf(
        names.filter((name) => name !== undefined),
        20,
      ) || undefined;
    report(diagnostic("nothing-chosen", `${printSource(spec)} has no plugin called "${plugin}".`, { expected }));
  }
  return {
    ...offerOf(),
    ...opened,
    faults: faults.map((each) => ({ ...each, isOffered: true })),
    isPartial: first === -1,
  };
}

/** Fetches the remote entries that are asked for by their full names. */
export async function withRemotes(
  offer: Offer,
  names: readonly string[],
  from: SourceSpec,
  open: Open,
  report: Report,
): Promise<Offer> {
  const offers = [offer];
  for (const entry of offer.remotes.filter(({ name }) => name !== undefined && names.includes(name)))
    offers.push(await offerOfRemote(entry, from, open, report));
  return joined(offers);
}

async function offerOfRemote(entry: Entry, from: SourceSpec, open: Open, report: Report): Promise<Offer> {
  const spec = await attempt(undefined, report, () => {
    let spec: SourceSpec;
    try {
      spec = specOf(entry.value.source as JsonObject);
    } catch (error) {
      if (!(error instanceof SkillError)) throw error;
      return broken(entry, "source", `The source of ${entry.name} cannot be fetched. ${error.message}`, error.hint);
    }
    const isOnDisk = (each: SourceSpec): boolean =>
      each.kind === "path" || ("url" in each && each.url.startsWith("file:"));
    if (isOnDisk(spec) && !isOnDisk(from))
      broken(
        entry,
        "source",
        `The source of ${entry.name} is on this machine, where a fetched marketplace may not lead.`,
      );
    return spec;
  });
  return spec ? open(spec, entry) : { ...offerOf(), isPartial: true };
}

/** Takes a source as marketplaces write it. A commit that it states is what is fetched. */
function specOf(source: JsonObject): SourceSpec {
  const text = (key: string): string | undefined => (typeof source[key] === "string" ? source[key] : undefined);
  if (source.source === "npm") return npmSpec(text("package") ?? "", text("version"));
  const address = text("url") ?? text("repo");
  if (address === undefined || !["github", "git", "git-subdir", "url"].includes(text("source") ?? ""))
    return fail("invalid-source", "panskill fetches plugins from git and npm.");
  return parseGit(expandShort(address)?.address ?? address, { ref: text("sha") ?? text("ref"), subdir: text("path") });
}

/** A marketplace that the user has added to Claude Code goes by its name. */
function knownAs(name: string, plugin: string): SourceSpec {
  const file = join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "plugins", "known_marketplaces.json");
  const all = existsSync(file) ? parseJson({ file, text: readFileSync(file, "utf8") }) : {};
  const known = isObject(all) ? own(all, name) : undefined;
  const source = isObject(known) ? known.source : undefined;
  if (isObject(source) && source.source === "directory" && typeof source.path === "string")
    return { kind: "path", path: source.path };
  // Here, `url` is a lone marketplace.json, and `path` is that file's.
  if (isObject(source) && source.source !== "url") return specOf({ ...source, path: undefined });
  return fail(
    "io-error",
    `${plugin}@${name} does not exist, and ${name} is no folder, nor a marketplace that Claude Code has from git or a folder.`,
    {
      hint: `Name the marketplace by its folder or its address, as in ${plugin}@<owner>/<repo>.`,
    },
  );
}
