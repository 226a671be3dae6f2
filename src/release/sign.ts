// Signs skills where they lie. It refuses a skill whose signature would not hold on every faithful copy.

import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FindOptions } from "../compiler/find/find.ts";
import { placeOf } from "../compiler/find/places.ts";
import { manifestOf } from "../compiler/read-each.ts";
import { alteredByGit } from "../io/disk/git.ts";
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
import { signaturePathOf } from "../model/files.ts";
import type { SkillSource } from "../model/format.ts";
import { type Signer, signerId } from "../signing/keys.ts";
import { type EmbedOptions, embeddedText, embeds } from "../signing/schemes/embed.ts";
import { allIn } from "./all-in.ts";
import { type Company, type Draft, draftOf } from "./draft.ts";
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

interface Found extends Company {
  source: SkillSource;
  /** Its real path. */
  folder: string;
  /** The user named the file itself. */
  isNamed: boolean;
}

interface Run {
  options: SignOptions;
  signer: Signer;
  /** The real paths of the files whose bytes git would alter. */
  altered: ReadonlySet<string>;
  report: Report;
}

/** Signs each skill and plugin at or below the paths. A skill's fault comes back as a diagnostic, and stops no other. */
export async function sign(path: string | readonly string[], options: SignOptions): Promise<SignResult> {
  const signer = requireSigner(options);
  const diagnostics: Diagnostic[] = [];
  const report: Report = (found) => diagnostics.push(found);
  const { found, withParts } = await findToSign([path].flat(), options, report);

  // Git is asked once, about all their files.
  const drafted: { skill: Found; draft: Draft; isEmbedded: boolean }[] = [];
  for (const skill of found)
    await attempt(manifestOf(skill.source), report, async () => {
      const { draft, loaded } = await draftOf(skill.source, skill);
      // Taking the lock clears away what a killed run left, which would fail `verify`.
      if (draft.hasWorkspace) await withLock(skill.folder, () => {});
      drafted.push({ skill, draft, isEmbedded: embeds(loaded, signer, { ...options, isNamed: skill.isNamed }) });
    });
  const altered = alteredByGit(
    drafted.map(({ skill: { folder }, draft: { realPaths, links } }) => ({
      folder,
      get files() {
        return realPaths.flatMap((each) => (links.includes(each) ? [] : join(folder, each)));
      },
    })),
  );

  const run = { options, signer, altered, report };
  const skills: SignedSkill[] = [];
  // A skill covers the signatures of those inside it, so they come first, and it is read again after them.
  const outer = foldersAroundOthers(found);
  const embedsAny = drafted.some(({ isEmbedded }) => isEmbedded);
  for (const { skill, draft, isEmbedded } of options.nested ? drafted.toReversed() : drafted) {
    await attempt(manifestOf(skill.source), report, async () => {
      const isOutdated = embedsAny || outer.has(skill.folder);
      if (isEmbedded) skills.push(await withLock(skill.folder, () => signEmbedded(skill, run)));
      else skills.push(await signFolder(skill, isOutdated ? (await draftOf(skill.source, skill)).draft : draft, run));
    });
  }
  const parts: SignedPart[] = [];
  for (const top of withParts) {
    const open = async () => (await allIn(top, options, () => {})).packages;
    parts.push(...(await (await import("./sign-parts.ts")).signParts(top, open, signer, report)));
  }
  return { ok: passes(diagnostics), skills, parts, diagnostics };
}

async function findToSign(paths: readonly string[], options: FindOptions, report: Report) {
  const found: Found[] = [];
  const withParts: string[] = [];
  const signedToo = new Set<string>();
  for (const path of paths) {
    if (kindOfPath(path) === "archive")
      throw new UsageError(`${path} is an archive, which is signed when it is made.`, "Use `panskill pack --key`.");
    const isNamed = follow(path)?.stats.isFile() === true;
    const { skills, packages } = await allIn(path, options, report);
    if (packages.length > 0) withParts.push(path);
    const guarded = packages.length > 0 ? (await import("./sign-parts.ts")).guardsBySkill(packages) : undefined;
    for (const source of skills) {
      const folder = source.realPath ?? realpathSync.native(source.location);
      signedToo.add(placeOf(source));
      found.push({ source, folder, isNamed, guards: guarded?.get(folder) ?? [], signedToo });
    }
  }
  return { found, withParts };
}

function foldersAroundOthers(found: readonly Found[]): Set<string> {
  const around = new Set<string>();
  for (const { source, folder } of found) {
    const start = source.folderName === undefined ? folder : dirname(folder);
    for (let above = start; !around.has(above); above = dirname(above)) around.add(above);
  }
  return around;
}

/** Aeon's and Graphorin's signatures cover one file, so a skill that has more gets an envelope as well. */
async function signEmbedded(skill: Found, run: Run): Promise<SignedSkill> {
  const { source } = skill;
  const { location, manifest } = source;
  const { draft, loaded } = await draftOf(source, skill);
  const text = await embeddedText(loaded, run.signer, run.options, run.report);
  const needsEnvelope = draft.realPaths.length > 1 || existsSync(join(location, signaturePathOf(source)));
  if (needsEnvelope) refuseUncommittable(skill, draft, run);
  replaceFile(manifestOf(source), text);
  if (needsEnvelope) {
    const signed = await signFolder(skill, (await draftOf(source, skill)).draft, run);
    return { ...signed, signatures: [manifest.path, ...signed.signatures] };
  }
  const id = signerId(run.signer);
  return {
    name: loaded.skill.name,
    location,
    files: draft.paths,
    signatures: [manifest.path],
    signers: id ? [id] : [],
  };
}

async function signFolder(skill: Found, draft: Draft, run: Run): Promise<SignedSkill> {
  const { location } = skill.source;
  const { statement, isMetBy, foreign, paths: files } = draft;
  const path = signaturePathOf(skill.source);
  refuseUncommittable(skill, draft, run);
  const signers = await putSignature({ location, path, isMetBy }, statement, run.signer, run.report);
  for (const other of foreign) {
    const message = `${other} does not list ${path}, so a verifier other than panskill takes that for an added file.`;
    const hint = `Have that verifier ignore ${path}.`;
    run.report(diagnostic("foreign-signature", message, { file: join(location, other), hint }));
  }
  return { name: statement.predicate.name, location, files, signatures: [path], signers };
}

function refuseUncommittable({ source, folder }: Found, { realPaths }: Draft, { altered }: Run): void {
  const { location: file, leavesOut } = source;
  const paths = [...realPaths, signaturePathOf(source)];
  const ignored = paths.filter((path) => leavesOut?.(path) === "ignored");
  if (ignored.length > 0) {
    const hint = "Delete what is no part of the skill, and track the rest with `git add -f`.";
    fail("ignored-files", `Git ignores ${listOf(ignored, 50)}, so a clone would not verify.`, { file, hint });
  }
  if (altered.size > 0)
    refuseAltered(
      paths.filter((path) => altered.has(join(folder, path))),
      file,
    );
}
