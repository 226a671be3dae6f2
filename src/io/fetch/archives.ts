// Archives are cached whole, under their digests, and unpacked in memory.

import { createHash } from "node:crypto";
import { createReadStream, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "#sha256";
import { fail, SkillError } from "../../model/diagnostics.ts";
import { LIMITS } from "../../model/limits.ts";
import { cacheFolder } from "../disk/cache.ts";
import { putFile } from "../output/write-file.ts";
import { collect } from "./collect.ts";
import type { FetchContext } from "./context.ts";
import { type Answer, getBytes, shownOf } from "./http.ts";
import type { RequestFault } from "./retry.ts";
import type { Credentials } from "./spec.ts";

interface Download {
  bytes: Buffer;
  integrity: string;
}

/** Takes `sha256:<hex>`, or npm's `<algorithm>-<base64>`. */
function hasIntegrity(bytes: Uint8Array, integrity: string): boolean {
  const [first] = integrity.split(" ", 1);
  const [, algorithm = "sha256"] = /^(sha1|sha384|sha512)-/.exec(integrity) ?? [];
  const digest = createHash(algorithm).update(bytes).digest();
  return first === `${algorithm}:${digest.toString("hex")}` || first === `${algorithm}-${digest.toString("base64")}`;
}

function checked(bytes: Buffer, integrity: string | undefined, shown: string): Download {
  if (integrity && !hasIntegrity(bytes, integrity)) refuseChanged(shown, integrity);
  return { bytes, integrity: integrity ?? `sha256:${sha256([bytes])}` };
}

/** The bytes with this digest: from the cache, or else from `get`. Without a digest, whatever `get` gives. */
export async function cachedBytes(
  integrity: string | undefined,
  shown: string,
  { cacheDir }: FetchContext,
  get: () => Promise<Buffer>,
): Promise<Download> {
  const placeOf = (digest: string): string => join(cacheFolder(cacheDir), "archives", sha256([digest]));
  const held = integrity && existsSync(placeOf(integrity)) && readFileSync(placeOf(integrity));
  if (held && hasIntegrity(held, integrity)) return { bytes: held, integrity };
  const fetched = checked(await get(), integrity, shown);
  // It may be a private package.
  putFile(placeOf(fetched.integrity), fetched.bytes, { mode: 0o600 });
  return fetched;
}

const refuseChanged = (shown: string, expected: string): never =>
  fail("integrity-mismatch", `${shown} does not have the digest that was stated for it.`, {
    expected,
    hint: "It was changed after it was published or locked.",
  });

export async function downloadArchive(
  url: URL,
  integrity: string | undefined,
  context: FetchContext,
  credentials?: Credentials,
): Promise<Download> {
  const shown = shownOf(url);
  const get = async (): Promise<Buffer> =>
    (await downloadFrom(url, LIMITS.skillBytes, credentials))?.bytes ??
    fail("fetch-failed", `There is nothing at ${shown}.`);
  return url.protocol === "file:"
    ? checked(await get(), integrity, shown)
    : cachedBytes(integrity, shown, context, get);
}

/** The bytes at an http(s) or file URL and the address that gave them, or `undefined` if there is nothing. */
export async function downloadFrom(
  url: URL,
  mostBytes: number,
  credentials?: Credentials,
): Promise<Answer | undefined> {
  const shown = shownOf(url);
  try {
    return url.protocol === "file:"
      ? { bytes: await collect(createReadStream(url), mostBytes, shown), url }
      : await getBytes(url, mostBytes, credentials);
  } catch (error) {
    if (error instanceof SkillError) throw error;
    const { code, statusCode, message } = error as Error & RequestFault;
    if (code === "ENOENT" || statusCode === 404) return undefined;
    return fail("fetch-failed", `${shown} could not be fetched: ${message || code}.`, {
      hint: statusCode === 401 || statusCode === 403 ? LOGIN_HINT : undefined,
    });
  }
}

const LOGIN_HINT = "Give the URL with its credentials. No lock file keeps them.";
