// An archive that is named by its own path or address.

import { pathToFileURL } from "node:url";
import type { Offer } from "../../compiler/find/offer.ts";
import { fail, type Report } from "../../model/diagnostics.ts";
import { baseName } from "../../model/paths.ts";
import type { Withdrawal } from "../../signing/index-schema.ts";
import { INDEX_FOLDER } from "../../signing/well-known.ts";
import { offerAmong, readArchive } from "../archive/unpack.ts";
import { ARCHIVE_NAME } from "../kinds.ts";
import { downloadArchive } from "./archives.ts";
import { asForeign, type FetchContext } from "./context.ts";
import { indexOfSite, indexUnchecked } from "./site-index.ts";
import { withdrawnBy } from "./site-memory.ts";
import { type Credentials, type DownloadSpec, type PathSpec, printSource } from "./spec.ts";

export async function fetchArchive(
  spec: DownloadSpec | PathSpec,
  context: FetchContext,
  report: Report,
): Promise<Offer> {
  const source = printSource(spec);
  const [url, login] = spec.kind === "path" ? [pathToFileURL(source)] : [new URL(source), spec.credentials];
  const { bytes, integrity } = await downloadArchive(url, context.pin?.integrity, context, login);
  const [withdrawal] = context.evenWithdrawn ? [] : await withdrawalsOf(url, login, integrity, context, report);
  if (withdrawal)
    fail(
      "version-withdrawn",
      `This archive holds ${withdrawal.name} ${withdrawal.version}, which its publisher has withdrawn.`,
    );
  const name = baseName(source).replace(ARCHIVE_NAME, "");
  const adopt = asForeign(source, { source, pin: { integrity } });
  return offerAmong(readArchive(bytes, source), source, { ...context, name }, adopt);
}

/** The archive may lie in a site, whose withdrawals hold for it too, or be a copy of one that did. */
async function withdrawalsOf(
  { href }: URL,
  credentials: Credentials | undefined,
  digest: string,
  context: FetchContext,
  report: Report,
): Promise<Withdrawal[]> {
  const at = href.lastIndexOf(`/${INDEX_FOLDER}/`);
  if (at === -1) return withdrawnBy(context.keys).filter(({ digests }) => digests.includes(digest));
  const url = href.slice(0, at);
  const { faults, withdrawnArchives } = await indexOfSite({ kind: "index", url, credentials }, url, context, report);
  // The archive has its own signature, and a withdrawal holds without one, so the index need only be there.
  const unreached = faults.find(({ code }) => code === "fetch-failed");
  if (unreached) report(indexUnchecked(url, unreached));
  return withdrawnArchives.get(digest) ?? [];
}
