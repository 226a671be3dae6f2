import { sha256 } from "#sha256";
import { type JsonObject, withAllDigits } from "../json.ts";

/**
 * RFC 8785, which rounds a long integer: `JSON.stringify` with the keys in code-unit order.
 * The tests hold it equal to the `canonicalize` package, which takes three times as long over a skill's text.
 */
export function rfc8785(value: unknown): string {
  if ((typeof value === "number" && !Number.isFinite(value)) || (typeof value === "string" && !value.isWellFormed()))
    throw new TypeError("RFC 8785 has no form for NaN, an infinity or half a character.");
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map((item) => rfc8785(item ?? null)).join(",")}]`;
  const record = value as JsonObject;
  if (typeof record.toJSON === "function") return rfc8785(record.toJSON());
  const keys = Object.keys(record).filter((key) => record[key] !== undefined);
  const members = keys.sort().map((key) => `${rfc8785(key)}:${rfc8785(record[key])}`);
  return `{${members.join(",")}}`;
}

/** The same, but a long integer keeps its digits. */
export const canonicalJson = (value: unknown): string => withAllDigits(value, rfc8785);

/** A short digest that tells whether a value was edited. It proves nothing against an attacker. */
export const fingerprint = (value: unknown): string =>
  sha256(typeof value === "string" ? ['"', value] : [canonicalJson(value)]).slice(0, 16);
