import lt from "semver/functions/lt.js";
import valid from "semver/functions/valid.js";

/** Such as `1.2`, `v3` or a date. */
const NUMBERS = /^v?\d+([.-]\d+)*$/;

/** False where the two have no order, as names and digests have none. */
export function isOlder(version: string, than: string): boolean {
  if (valid(version) && valid(than)) return lt(version, than);
  const [own, other] = [version, than].map((each) =>
    NUMBERS.test(each) ? each.match(/\d+/g)?.map(Number) : undefined,
  );
  if (!own || !other) return false;
  const at = other.findIndex((number, index) => number !== (own[index] ?? 0));
  return at !== -1 && (own[at] ?? 0) < (other[at] as number);
}
