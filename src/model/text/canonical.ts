import canonicalize from "canonicalize";
import { sha256 } from "#sha256";
import { withAllDigits } from "../json.ts";

/** RFC 8785, which rounds a long integer. The value is plain JSON, with well-formed text. */
export const rfc8785 = (value: unknown): string => canonicalize(value) as string;

/** The same, but a long integer keeps its digits. */
export const canonicalJson = (value: unknown): string => withAllDigits(value, rfc8785);

/** A short digest that tells whether a value was edited. It proves nothing against an attacker. */
export const fingerprint = (value: unknown): string =>
  sha256(typeof value === "string" ? ['"', value] : [canonicalJson(value)]).slice(0, 16);
