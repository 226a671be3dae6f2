// The name of a zip's entry, by PKWARE's APPNOTE, appendix D and 4.6.9.

import { isUtf8 } from "node:buffer";
import { crc32 } from "node:zlib";
import { unsafe } from "./guard.ts";

const CODE_PAGE_437 =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";

const FOREIGN = /[^\0-\x7f]/gu;

/** Without the flag, a name that is valid UTF-8 is taken as that, as macOS and Linux write it. */
export function nameOf(bytes: Buffer, isFlaggedUtf8: boolean, unicodePath: Buffer | undefined): string {
  const isLegacy = !isUtf8(bytes);
  if (isLegacy && isFlaggedUtf8) unsafe(bytes.toString(), "has a name that is not UTF-8");
  const own = isLegacy
    ? bytes.toString("latin1").replace(FOREIGN, (byte) => CODE_PAGE_437.charAt(byte.charCodeAt(0) - 0x80))
    : bytes.toString();
  const stated = unicodePath?.subarray(5).toString() ?? own;
  if (stated === own) return own;
  // Some unzippers take the field and some do not, so it may only spell the same name better.
  const isCurrent = unicodePath?.readUInt32LE(1) === crc32(bytes);
  return isCurrent && isRespelling(stated, own, isLegacy) ? stated : unsafe(own, "has two names");
}

/** A zipper writes a letter that its code page lacks as `?` or `_`. */
function isRespelling(stated: string, own: string, isLegacy: boolean): boolean {
  const steps = own.split("/");
  const fits = (step: string, at: number): boolean =>
    ["?", "_"].some((mark) => step.replace(FOREIGN, mark) === steps[at]) ||
    (isLegacy && [step, steps[at] ?? ""].every((each) => each.search(FOREIGN) !== -1));
  return stated.split("/").length === steps.length && stated.split("/").every(fits);
}
