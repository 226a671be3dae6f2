// Headers are plain objects, which Node's adapter writes out without building a Headers.

import { stringifyJson } from "../../model/json.ts";
import type { RequestError } from "../errors.ts";
import { mapYielding } from "../yielding.ts";

/** Whatever a reply holds, no browser takes it for a page of this origin. */
const INERT = {
  "x-content-type-options": "nosniff",
  "content-security-policy": "default-src 'none'; sandbox",
  "cache-control": "private, no-cache",
};

export const JSON_TYPE = "application/json";
const JSON_HEADERS = { "content-type": JSON_TYPE, ...INERT };

export const bytesReply = (body: string | Uint8Array, type: string, headers?: Record<string, string>): Response =>
  new Response(body, { headers: { "content-type": type, ...INERT, ...headers } });

/** For JSON that is already spelled. */
export const rawJsonReply = (json: string | Uint8Array, status = 200): Response =>
  new Response(json, { status, headers: JSON_HEADERS });

export const jsonReply = (value: unknown, status?: number): Response => rawJsonReply(stringifyJson(value), status);

/** For a list that may be too long to spell in one turn. */
export async function jsonListReply(items: readonly unknown[]): Promise<Response> {
  const parts = await mapYielding(items.entries(), ([index, item]) =>
    Buffer.from((index ? "," : "") + stringifyJson(item)),
  );
  return new Response(ReadableStream.from([Buffer.from("["), ...parts, Buffer.from("]")]), { headers: JSON_HEADERS });
}

export function errorReply({ status, code, message, field }: RequestError, headers?: Record<string, string>): Response {
  return new Response(JSON.stringify({ error: { code, message, field } }), {
    status,
    headers: { ...JSON_HEADERS, ...(status === 401 && { "www-authenticate": "Bearer" }), ...headers },
  });
}
