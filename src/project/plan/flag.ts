import { readFlag } from "../../formats/skill-md/vocabulary.ts";
import { sameJson } from "../../model/json.ts";
import type { Target } from "../../model/target.ts";

export const FLAG = "disable-model-invocation";

/** For a runtime whose means is a field: the line without which this frontmatter hides nothing from its model. */
export function missingLine(
  { header, manualOnlyKeys }: Target,
  data: Readonly<Record<string, unknown>>,
): string | undefined {
  if (!manualOnlyKeys || header?.keys.includes(FLAG)) return readFlag(data[FLAG]) ? undefined : `${FLAG}: true`;
  const [key, value] = Object.entries(manualOnlyKeys).find((each) => !sameJson(data[each[0]], each[1])) ?? [];
  return key && `${key}: ${JSON.stringify(value)}`;
}
