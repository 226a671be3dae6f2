// Signs skills where they lie. It refuses a skill whose signature would not hold on every faithful copy.

import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { FindOptions } from "../compiler/find/find.ts";
import { secretIn } from "../compiler/find/secrets.ts";
import { readSkill } from "../compiler/read.ts";
import { manifestOf } from "../compiler/read-each.ts";
import { alteredByGit } from "../io/disk/git.ts";
import { entriesOf } from "../io/disk/listing.ts";
import { follow } from "../io/disk/paths.ts";
import { requireSigner, type SignerOptions } from "../io/keys/load.ts";
import { kindOfPath } from "../io/kinds.ts";
import { withLock } from "../io/output/workspace.ts";
import { replaceFile } from "../io/output/write-file.ts";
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
import { byPath, type SkillFile, signaturePathOf, WORKSPACE_PREFIX } from "../model/files.ts";
import type { LoadedSkill, SkillSource } from "../model/format.ts";
import { type Entry, filesReadWith, isBehind, isCovered, sourceLimitedTo } from "../signing/entries.ts";
import { type Signer, signerId } from "../signing/keys.ts";
import { linkedFiles, neededFiles, notingNeeds } from "../signing/needs.ts";
import { type EmbedOptions, embeddedText } from "../signing/schemes/embed.ts";
import { claimsOf, statementOf, subjectOf, UNCOMPILED } from "../signing/statement.ts";
import { allIn } from "./all-in.ts";
import type { SignedPart } from "./sign-parts.ts";
import { putSignature, refuseAltered, type SignedSkill } from "./signature-file.ts";

export interface SignOptions extends SignerOptions, FindOptions, EmbedOptions {}

export type { SignedSkill };

export interface SignResult {
  ok: boolean;
  skills: SignedSkill[];
  /** Plugins, marketplaces and loose subagents. */
  parts: SignedPart[];
  diagnostics: Diagnostic[];
}

interface Run extends EmbedOptions {
  signer: Signer;
  /** The files of its plugin that guard the skill. */
  guards: string[];
  /** The user named the file itself. */
  isNamed: boolean;
  isAlteredByGit(path: string): boolean;
}

/** Signs each skill and plugin at or below the paths. A skill's fault comes back as a diagnostic, and stops no other. */
export async function sign(path: string | readonly string[], options: SignOptions): Promise<SignResult> {
  const signer = requireSigner(options);
  const diagnostics: Diagnostic[] = [];
  const report: Report = (found) => diagnostics.push(found);
  const found: { source: SkillSource; guards: string[]; isNamed: boolean; folder: string; files: string[] }[] = [];
  const withParts: string[] = [];
  for (const each of [path].flat()) {
    if (kindOfPath(each) === "archive")
      throw new UsageError(`${each} is an archive, which is signed when it is made.`, "Use `panskill pack --key`.");
    const isNamed = follow(each)?.stats.isFile() === true;
    const { skills, packages } = await allIn(each, options, report);
    if (packages.length > 0) withParts.push(each);
    const guarded = packages.length > 0 ? (await import("./sign-parts.ts")).guardsBySkill(packages) : undefined;
    for (const source of skills) {
      await attempt(manifestOf(source), report, async () => {
        const entries = await entriesToSign(source);
        refuseHeldBack(source, entries);
        const folder = realpathSync.native(source.location);
        const guards = guarded?.get(folder) ?? [];
        const { needs } = await readToSign(source, entries, guards);
        const files = [...entries, ...needs].flatMap((file: Entry) =>
          file.kind ? [] : join(folder, realPathOf(file)),
        );
        found.push({ source, guards, isNamed, folder, files });
      });
    }
  }

  const altered = alteredByGit(found);
  const skills: SignedSkill[] = [];
  // A skill covers the signatures of those inside it, so they come first.
  for (const { source, guards, isNamed, folder } of options.nested ? found.toReversed() : found) {
    const isAlteredByGit = (path: string): boolean => altered.has(join(folder, path));
    const run = { ...options, signer, guards, isNamed, isAlteredByGit };
    await attempt(manifestOf(source), report, async () => {
      // The lock keeps one of two signers from losing the other's signature.
      skills.push(await withLock(folder, () => signSkill(source, run, report)));
    });
  }
  const parts: SignedPart[] = [];
  for (const top of withParts) {
    const open = async () => (await allIn(top, options, () => {})).packages;
    parts.push(...(await (await import("./sign-parts.ts")).signParts(top, open, signer, report)));
  }
  return { ok: passes(diagnostics), skills, parts, diagnostics };
}

async function entriesToSign(source: SkillSource): Promise<Entry[]> {
  if (source.folderName === undefined) return filesReadWith(source);
  return entriesOf(source, (path) => path.startsWith(WORKSPACE_PREFIX)).filter(isCovered);
}

const realPathOf = ({ path, linksTo }: SkillFile): string => linksTo ?? path;

/** Reads it as if no neighbour were taken, since any of them may be left behind. */
async function readToSign(
  source: SkillSource,
  entries: Entry[],
  guards: string[],
): Promise<{ loaded: LoadedSkill; needs: SkillFile[] }> {
  const linked = linkedFiles(source, entries);
  const used = new Map(neededFiles(guards, [], source.outside).map((file) => [file.path, file]));
  const loaded = await readSkill(notingNeeds(sourceLimitedTo(source, entries, linked), used), {}, () => {});
  // Asking is what makes it follow the references into other skills.
  void loaded.needs?.files;
  const isOwn = (file: SkillFile): boolean =>
    entries.some((entry) => entry.path === realPathOf(file) || isBehind(entry, file.path));
  return { loaded, needs: [...linked, ...[...used.values()].filter((file) => !isOwn(file))].sort(byPath) };
}

/** No copy has these files. They cannot be passed over either: a script can read any file, and Python runs a `.pyc`. */
function refuseHeldBack(source: SkillSource, entries: readonly Entry[]): void {
  const pathsOf = (test: (entry: Entry) => unknown): string =>
    listOf(
      entries.filter(test).map(({ path }) => path),
      50,
    );
  const at = (hint: string) => ({ file: source.location, hint });
  const secrets = pathsOf(secretIn);
  if (secrets) fail("key-in-skill", `A secret would be signed: ${secrets}.`, at("Move it out of the skill's folder."));
  const litter = pathsOf(({ path }) => source.leavesOut?.(path) === "litter");
  if (litter)
    fail(
      "unsignable-file",
      `Copies of the skill leave out ${litter}, and would not verify.`,
      at("Delete what tools left behind."),
    );
}

function refuseUncommittable({ location: file, leavesOut }: SkillSource, paths: string[], run: Run): void {
  const ignored = paths.filter((path) => leavesOut?.(path) === "ignored");
  if (ignored.length > 0) {
    const hint = "Delete what is no part of the skill, and track the rest with `git add -f`.";
    fail("ignored-files", `Git ignores ${listOf(ignored, 50)}, so a clone would not verify.`, { file, hint });
  }
  refuseAltered(paths.filter(run.isAlteredByGit), file);
}

async function signSkill(source: SkillSource, run: Run, report: Report): Promise<SignedSkill> {
  const { location, manifest } = source;
  const id = signerId(run.signer);
  const path = signaturePathOf(source);
  let entries = await entriesToSign(source);
  let { loaded, needs } = await readToSign(source, entries, run.guards);
  const covered = [...entries, ...needs];
  const result = { name: loaded.skill.name, location, files: [...new Set(covered.map((entry) => entry.path))] };

  const embedded = await embeddedText(loaded, run.signer, run, report);
  const needsEnvelope = embedded === undefined || covered.length > 1 || existsSync(join(location, path));
  if (needsEnvelope) refuseUncommittable(source, [...covered.map(realPathOf), path], run);
  if (embedded !== undefined) {
    replaceFile(manifestOf(source), embedded);
    if (!needsEnvelope) return { ...result, signatures: [manifest.path], signers: id ? [id] : [] };
    entries = await entriesToSign(source);
    ({ loaded, needs } = await readToSign(source, entries, run.guards));
  }

  const claims = claimsOf(loaded.skill, source.format === "ir" ? "ir" : UNCOMPILED);
  const statement = statementOf(entries, { ...claims, needs: needs.length > 0 ? needs.map(subjectOf) : undefined });
  const signers = await putSignature({ location, path }, statement, run.signer, report);
  for (const { file } of loaded.signatures?.filter(({ file, seen }) => !seen && !file.path.includes("/")) ?? []) {
    const message = `${file.path} does not list ${path}, so a verifier other than panskill takes that for an added file.`;
    const hint = `Have that verifier ignore ${path}.`;
    report(diagnostic("foreign-signature", message, { file: join(location, file.path), hint }));
  }
  const signatures = embedded === undefined ? [path] : [manifest.path, path];
  return { ...result, signatures, signers };
}
