// An archive that is named by its own path or address.

import { pathToFileURL } from "node:url";
import type { Offer } from "../../compiler/find/offer.ts";
import type { Report } from "../../model/diagnostics.ts";
import { baseName } from "../../model/paths.ts";
import { offerAmong, readArchive } from "../archive/unpack.ts";
import { ARCHIVE_NAME } from "../kinds.ts";
import { downloadArchive } from "./archives.ts";
import { asForeign, type FetchContext } from "./context.ts";
import { refuseIfWithdrawn } from "./published.ts";
import { type DownloadSpec, type PathSpec, printSource } from "./spec.ts";

export async function fetchArchive(
  spec: DownloadSpec | PathSpec,
  context: FetchContext,
  report: Report,
): Promise<Offer> {
  const source = printSource(spec);
  const [url, login] = spec.kind === "path" ? [pathToFileURL(source)] : [new URL(source), spec.credentials];
  const { bytes, integrity } = await downloadArchive(url, context.pin?.integrity, context, login);
  await refuseIfWithdrawn(url, integrity, context, report);
  const name = baseName(source).replace(ARCHIVE_NAME, "");
  const adopt = asForeign(source, { source, pin: { integrity } });
  return offerAmong(readArchive(bytes, source), source, { ...context, name }, adopt);
}
