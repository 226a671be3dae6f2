// A site's index: fetched, parsed and judged once in a run.

import {
  attempt,
  type Diagnostic,
  diagnostic,
  diagnosticsOf,
  fail,
  type Report,
  unlessFaulty,
} from "../../model/diagnostics.ts";
import { memoryFile } from "../../model/files.ts";
import { grouped } from "../../model/grouped.ts";
import { isObject } from "../../model/json.ts";
import { LIMITS } from "../../model/limits.ts";
import { documentOf } from "../../model/text/document.ts";
import { parseJson } from "../../model/text/json.ts";
import { contentsOf, entriesOf, INDEX_SCHEMA, type IndexContents } from "../../signing/index-contents.ts";
import type { IndexEntry, KeyMove, Withdrawal } from "../../signing/index-schema.ts";
import { keysAfter, moveFrom, vouchedAmong } from "../../signing/key-moves.ts";
import { type PublicKey, signersOf } from "../../signing/keys.ts";
import {
  INDEX_FILE,
  INDEX_FOLDER,
  type IndexSignature,
  parseIndexSignature,
  signersOfIndex,
} from "../../signing/well-known.ts";
import { acceptUnsigned } from "../verify-source.ts";
import { downloadFrom } from "./archives.ts";
import type { FetchContext } from "./context.ts";
import { shownOf } from "./http.ts";
import { memoryFolder, type Retractions, recall, remember, withdrawnBy } from "./site-memory.ts";
import type { IndexSpec } from "./spec.ts";

export interface SiteIndex {
  /** The address that answered, against which the entries' are resolved (RFC 3986, 5.1.3). */
  base: URL;
  /** Why the index cannot be had or trusted. It then lists nothing. */
  faults: Diagnostic[];
  signer?: PublicKey;
  /** By name. Another publisher's index may list several versions. */
  listed: Map<string, IndexEntry[]>;
  digests: Set<string>;
  skipped: IndexContents["skipped"];
  /** By name, with those that this machine saw earlier. */
  withdrawn: Map<string, Withdrawal[]>;
  /** The same by each digest, with those that a trusted key withdrew at another address. */
  withdrawnArchives: Map<string, Withdrawal[]>;
}

function indexUrlOf(url: string): URL {
  if (url.endsWith(`/${INDEX_FILE}`)) return new URL(url);
  const base = url.replace(/\/$/, "");
  return new URL(`${base}${base.endsWith(INDEX_FOLDER) ? "" : `/${INDEX_FOLDER}`}/${INDEX_FILE}`);
}

/** For a run that goes on without the index's word. */
export const indexUnchecked = (shown: string, { message, hint }: Diagnostic): Diagnostic =>
  diagnostic("index-unchecked", `The index of ${shown} cannot tell whether this version was withdrawn. ${message}`, {
    hint,
  });

/** `shown` is the site as the user named it. */
export function indexOfSite(spec: IndexSpec, shown: string, context: FetchContext, report: Report): Promise<SiteIndex> {
  const { indexes, keys, pinSigner, allowUnsigned } = context;
  const url = indexUrlOf(spec.url);
  const asked = JSON.stringify([url, spec.credentials, keys.map(({ id }) => id), !!pinSigner, !!allowUnsigned]);
  const index = indexes?.get(asked) ?? readIndex(url, spec, shown, context, report);
  indexes?.set(asked, index);
  return index;
}

async function readIndex(
  url: URL,
  spec: IndexSpec,
  shown: string,
  context: FetchContext,
  report: Report,
): Promise<SiteIndex> {
  const known = recall(url.href);
  const faults: Diagnostic[] = [];
  const onFault: Report = (fault) => faults.push(fault);
  const served = await attempt(shown, onFault, () => downloadIndex(url, spec, context));
  const accepted = served && (await attempt(shown, onFault, () => accept(served, known, context, shown)));
  if (accepted) {
    const message = `What ${shown} has taken back cannot be noted in ${memoryFolder()}, so an older index could undo it.`;
    const hint = "Set XDG_STATE_HOME to a folder that you can write.";
    const onFailure = () => report(diagnostic("index-not-remembered", message, { hint }));
    await attempt(undefined, onFailure, () => remember(url, accepted));
  }
  // A withdrawal only refuses, so for this run it holds without a signature.
  const claims = served && !accepted ? [served.signature?.contents, unlessFaulty(() => parseIndex(served))] : [];
  const withdrawn = [known, accepted, ...claims].flatMap((each) => each?.withdrawn ?? []);
  const elsewhere = withdrawnBy(accepted?.signer ? [...new Set([...context.keys, accepted.signer])] : context.keys);
  const entries = accepted ? entriesOf(accepted) : [];
  return {
    base: served?.url ?? url,
    faults,
    signer: accepted?.signer,
    listed: grouped(entries, ({ name }) => [name]),
    digests: new Set(entries.map(({ digest }) => digest)),
    skipped: accepted?.skipped ?? [],
    withdrawn: grouped(withdrawn, ({ name }) => [name]),
    withdrawnArchives: grouped([...withdrawn, ...elsewhere], ({ digests }) => digests),
  };
}

interface Served {
  url: URL;
  bytes: Uint8Array;
  signature?: IndexSignature;
}

async function downloadIndex(url: URL, { credentials }: IndexSpec, { keys }: FetchContext): Promise<Served> {
  const get = (file: URL) =>
    downloadFrom(file, LIMITS.manifestBytes, file.origin === url.origin ? credentials : undefined);
  const hint = "For a git repository, put git+ before its URL.";
  const index = (await get(url)) ?? fail("fetch-failed", `There is no index of skills at ${url.href}.`, { hint });
  // A host may redirect the index alone.
  const places = new Set([url, index.url].map(({ href }) => href.replace(/([?#].*)?$/, ".sig")));
  for (const place of keys.length > 0 ? places : []) {
    const signature = await get(new URL(place));
    if (signature) return { ...index, signature: parseIndexSignature(signature.bytes) };
  }
  return index;
}

/** Throws a SkillError unless a trusted key signed the index, or the caller needs none. */
function accept(
  served: Served,
  known: Retractions,
  context: FetchContext,
  shown: string,
): IndexContents & { signer?: PublicKey } {
  const { bytes, signature } = served;
  const keyMoves = vouchedAmong(signature?.contents.keyMoves ?? []);
  // A lock file's key stands for the site, and so for its successor. Keys that the user gives decide alone.
  const line = context.pinSigner ? keysAfter(context.pinSigner, [...known.keyMoves, ...keyMoves]) : [];
  const keys = context.pinSigner ? line.slice(-1) : context.keys;
  const [retired] = signature ? signersOf(signature.envelope, line.slice(0, -1)) : [];
  if (retired) {
    fail("key-retired", `The index is signed by a key that ${shown} has left, so it is an old copy or a forgery.`, {
      expected: keys[0]?.id,
      actual: retired.id,
      hint: "Try again once the host serves the current index, or ask the publisher.",
    });
  }
  try {
    const [first] = signersOfIndex(bytes, signature, keys);
    return { ...(signature as IndexSignature).contents, keyMoves, signer: keys.find(({ id }) => id === first?.id) };
  } catch (error) {
    const hint = hintAtNewKey(context, keyMoves);
    const doubts = diagnosticsOf(error, shown).map((each) =>
      hint && each.code === "untrusted-signer" ? { ...each, hint } : each,
    );
    acceptUnsigned(doubts, context, shown);
  }
  const unsigned = parseIndex(served);
  return { ...unsigned, keyMoves: vouchedAmong(unsigned.keyMoves) };
}

function hintAtNewKey({ keys, pinSigner }: FetchContext, moves: readonly KeyMove[]): string | undefined {
  if (pinSigner)
    return "If the site was signed anew, get the new key from its publisher, and run `panskill update --verify-key <new key>`.";
  const hasMoved = keys.some(({ bytes }) => moveFrom(bytes, moves));
  return hasMoved
    ? "The site has moved to a new key. Give that one, or let `update` follow without --verify-key."
    : undefined;
}

function parseIndex({ bytes, url }: Served): IndexContents {
  const file = shownOf(url);
  const index = parseJson(documentOf(memoryFile(file, bytes), ""));
  if (!isObject(index) || !Array.isArray(index.skills))
    return fail("invalid-source", "This is no index of skills: it has no list `skills`.", { file });
  if (index.$schema === INDEX_SCHEMA) return contentsOf(index);
  const message =
    index.$schema === undefined
      ? "The index has no $schema, so it follows draft 0.1.0 of Agent Skills discovery. That states no digests, so nothing from it can be checked or locked."
      : "The index follows a version of Agent Skills discovery that panskill does not know.";
  const hint = "Ask its publisher for an index of draft 0.2.0, or take the skills from their repository.";
  return fail("invalid-source", message, { file, expected: `"$schema": "${INDEX_SCHEMA}"`, hint });
}
