// A static folder for any web host: an archive for each version of each skill, the index, and its signature.

import { Batch, compileEach, planFor, type Sink } from "../compiler/batch.ts";
import { requireSigner, type SignerOptions } from "../io/keys/load.ts";
import { openSources, readerFor } from "../io/open.ts";
import { Writer } from "../io/output/writer.ts";
import {
  attempt,
  type Diagnostic,
  diagnostic,
  fail,
  listOf,
  passes,
  type Report,
  UsageError,
} from "../model/diagnostics.ts";
import { defined } from "../model/json.ts";
import type { Options } from "../model/options.ts";
import type { Opened } from "../model/package.ts";
import type { Target } from "../model/target.ts";
import { isMoot, signingSink } from "../signing/signed-output.ts";
import { type PublishedSkill, type Publishing, resignListed } from "./archiving.ts";
import { ArchivingSink } from "./archiving-sink.ts";
import { onlyTarget } from "./only-target.ts";
import type { PackOptions } from "./pack.ts";
import { Site } from "./site.ts";
import { changeKey, type KeyChange } from "./site-key.ts";
import { Versions } from "./versions.ts";

export type { PublishedSkill };

export interface PublishOptions
  extends Omit<PackOptions, "unsigned" | keyof Options<"serverUrl" | "bearer" | "bundling">> {
  /** List only this run's skills. Otherwise those of earlier runs stay in the index. */
  prune?: boolean;
  /** Each is `name@version`. Nobody who reaches the index installs it again, and its archive is deleted. */
  withdraw?: string | readonly string[];
  /** `name@version`, or a version for all skills. The index and the signature state it, and no file changes. */
  setVersion?: string | readonly string[];
  /** The site's key so far, which vouches for the new one. The three are as `key`, `signerCommand` and `signer`. */
  oldKey?: SignerOptions["key"];
  oldSignerCommand?: string;
  oldSigner?: SignerOptions["signer"];
}

export interface PublishResult {
  ok: boolean;
  /** Those of this run, and after a move all that are listed. */
  skills: PublishedSkill[];
  /** `listed` is the version of that skill which the index lists now, or its address if it has none. */
  withdrawn: { name: string; version: string; listed?: string }[];
  /** Absent while the site keeps its key. */
  keyChange?: Exclude<KeyChange, "none">;
  diagnostics: Diagnostic[];
}

type Outcome = Omit<PublishResult, "ok" | "diagnostics">;

/** A withdrawal and a move to a new key need no source. */
export async function publish(source: string | readonly string[], options: PublishOptions): Promise<PublishResult> {
  const { out, force, prune, strict } = options;
  const target = await onlyTarget(options);
  if (target.format !== "skill-md" || target.bundle)
    throw new UsageError(
      `An index lists SKILL.md skills, which ${target.name} does not write.`,
      "Use `panskill pack`.",
    );
  const signer = requireSigner(options);
  const former = { key: options.oldKey, signerCommand: options.oldSignerCommand, signer: options.oldSigner };
  const oldSigner = Object.values(former).some(Boolean) ? requireSigner(former) : undefined;
  const named = [source].flat();
  const withdrawing = [options.withdraw ?? []].flat();
  if (named.length + withdrawing.length === 0 && !oldSigner)
    throw new UsageError("There is nothing to publish.", "Name a source, or pass --withdraw or --old-key.");
  const versions = new Versions([options.setVersion ?? []].flat());
  const diagnostics: Diagnostic[] = [];
  const report: Report = (found) => isMoot(found) || diagnostics.push(found);
  const opened = named.length > 0 ? await openSources(named, { ...options, avoid: [out] }, report) : undefined;

  async function write(writer: Writer): Promise<Outcome | undefined> {
    await writer.open(out);
    const site = new Site(out, writer);
    // After a slip in --out, --force would withdraw from a new site, and leave the real one as it is.
    if (!opened && !site.signature)
      fail("io-error", `${out} holds no published index.`, { hint: "Name the folder that `publish` wrote." });
    const keyChange = await changeKey(site, signer, oldSigner);
    const siteKey = (keyChange === "moved" && oldSigner) || signer;
    if (withdrawing.length > 0) await (await import("./withdraw.ts")).withdraw(withdrawing, site, siteKey, force);
    const published = new Map<string, PublishedSkill>();
    const publishing = {
      site,
      signer,
      keyChange,
      force,
      published,
      withdrawing,
      versionOf: versions.of.bind(versions),
    };
    if (opened) await compileInto(publishing, opened, target, options, report);
    versions.requireAllUsed();
    if (published.size + withdrawing.length === 0 && (opened || keyChange === "none")) return undefined;

    const skills = [...published.values()];
    const names = new Set(skills.map(({ name }) => name));
    // A skill that failed in this run must not be pruned.
    if (prune && opened && passes(diagnostics)) site.listed.clear();
    const kept = [...site.listed.values()].filter(({ name }) => !names.has(name));
    if (keyChange === "anew") requireWhole(site, kept, skills, report);
    for (const entry of keyChange === "moved" ? kept : []) skills.push(await resignListed(entry, publishing, report));
    // A version cannot be published twice, so nothing is published that `strict` would fail.
    if (writer.settle().length > 0 || (strict && !passes(diagnostics, strict))) return undefined;

    for (const { isNew, ...entry } of skills) site.listed.set(entry.name, entry);
    await site.commit(signer, report);
    const withdrawn = site.withdrawn.flatMap(({ name, version }) => {
      const listed = site.listed.get(name);
      return withdrawing.includes(`${name}@${version}`)
        ? defined({ name, version, listed: listed?.version ?? listed?.url })
        : [];
    });
    return defined({ skills, withdrawn, keyChange: keyChange === "none" ? undefined : keyChange });
  }
  const sources = opened?.skills;
  if (sources?.length === 0 && passes(diagnostics))
    report(diagnostic("no-skills", "The source has no skill or command, and an index lists nothing else."));
  const outcome = sources?.length !== 0 && (await attempt(out, report, () => Writer.use({ sources, force }, write)));
  return { ok: passes(diagnostics, strict), skills: [], withdrawn: [], ...outcome, diagnostics };
}

/** A key that the old one does not vouch for takes over no entry. */
function requireWhole({ out }: Site, kept: { name: string }[], fresh: unknown[], report: Report): void {
  if (kept.length > 0 || fresh.length === 0) {
    const lists = kept.length > 0 ? `that lists ${listOf(kept.map(({ name }) => name))}` : `in ${out}`;
    const hint =
      "Move the site with --old-key. Without that key, publish all skills in one run, or drop the others with --prune.";
    fail("untrusted-signer", `This key did not sign the index ${lists}.`, { hint });
  }
  const message = `Another key signed ${out} so far, and does not vouch for this one.`;
  report(
    diagnostic("signed-anew", message, {
      hint: "Give its users the new public key, for `panskill update --verify-key`.",
    }),
  );
}

async function compileInto(
  publishing: Publishing,
  opened: Opened,
  target: Target,
  options: PublishOptions,
  report: Report,
): Promise<void> {
  // A restriction that the target cannot hold is in the signed carry file, from which `add` restores it.
  const listsApart = target.readBy === "anyone" && !options.allowUnenforced && options.carry !== false;
  const compiling = listsApart ? { ...options, allowUnenforced: true } : options;
  const restricted = new Set<string | undefined>();
  const reworded: Report = (found) => {
    if (!listsApart || found.code !== "restriction-weakened") return report(found);
    const message = `Other installers would not enforce its restriction, so only \`panskill add\` finds ${found.skill}.`;
    if (!restricted.has(found.skill)) report({ ...found, ...diagnostic("listed-apart", message) });
    return restricted.add(found.skill);
  };
  const archiving = new ArchivingSink(publishing, (skill) => restricted.has(skill));
  // Each signature records only the options that its skill needed.
  const { signer, versionOf } = publishing;
  const plain = signingSink(archiving, signer, options, { versionOf });
  const apart = signingSink(archiving, signer, compiling, { versionOf });
  const sink: Sink = {
    ...plain,
    putSkill: (at, compiled, loaded, reportOfSkill) =>
      (restricted.has(loaded?.skill.name) ? apart : plain).putSkill(at, compiled, loaded, reportOfSkill),
  };
  const batch = new Batch(planFor([target], options.out), { ...compiling, alone: true }, sink);
  await compileEach(opened, await readerFor(options), batch, reworded).finally(() => archiving.finish());
}
