// What following a document's `$ref`s needs throughout: the rules, the bounds, and the references in the author's data.
import { fail, unlessFaulty } from "../../model/diagnostics.ts";
import { isObject, isScalar, type JsonObject, mapValues, omit } from "../../model/json.ts";
import { LIMITS } from "../../model/limits.ts";
import type { References, Referent } from "./refs.ts";

/** In characters of JSON. A larger part is not copied to where it is used, so the IR grows as the document does. */
export const LARGEST_COPIED = 400;

export const sizeOf = (part: unknown): number => JSON.stringify(part).length;

/** A name that OpenAPI allows for a component. */
export const componentName = (name: string): string => name.replace(/[^\w.-]/g, "_") || "unnamed";

export const UNREAD = "Its definition could not be read.";

export interface Rules {
  /** The document's own path. */
  file: string;
  /** Its named schemas. */
  declared: JsonObject;
  /** Swagger and OpenAPI 3.0 ignore what stands beside a `$ref`. */
  isBefore31: boolean;
  /** panskill wrote it, so it is in the IR's form already. */
  isWritten: boolean;
  largestInlined: number;
}

export class Resolution {
  readonly references: References;
  readonly rules: Rules;
  /** The values so far, each counted as if all were written out. */
  values = 0;

  constructor(references: References, rules: Rules) {
    this.references = references;
    this.rules = rules;
  }

  count(values: number, depth = 0): void {
    this.values += values;
    if (this.values > LIMITS.expandedValues || depth > 2 * LIMITS.nesting)
      fail(
        "limit-exceeded",
        `With its $refs written out, the document is past the limit of ${LIMITS.expandedValues} values.`,
      );
  }

  /**
   * By the standard, a `$ref` in an example or an extension is data. But authors mean it, and tools follow it.
   * So one that leads somewhere is written out, unless `keep` gives a reference that will hold in the output.
   */
  data(value: unknown, file: string, keep: (referent: Referent) => string | undefined): unknown {
    if (this.rules.isWritten || !holdsRef(value)) return value;
    const open = new Set<unknown>();
    // By their depth, so that references which multiply reach the limit by counting, and not by copying.
    const written: Map<unknown, { target: unknown; values: number }>[] = [];
    let circles = 0;
    const writeOut = ({ value, file }: Referent, depth: number): unknown => {
      const known = written[depth]?.get(value);
      if (known) {
        this.count(known.values);
        return known.target;
      }
      const [valuesBefore, circlesBefore] = [this.values, circles];
      open.add(value);
      const target = follow(value, file, depth);
      open.delete(value);
      written[depth] ??= new Map();
      // Where a circle is cut depends on the way to it.
      if (circles === circlesBefore) written[depth].set(value, { target, values: this.values - valuesBefore });
      return target;
    };
    const follow = (part: unknown, from: string, depth: number): unknown => {
      this.count(1, depth);
      if (Array.isArray(part)) return part.map((item) => follow(item, from, depth + 1));
      if (!isObject(part)) return part;
      const { $ref } = part;
      const names = typeof $ref === "string" && /^[^#]|^#\/.*\//.test($ref);
      const referent = names ? unlessFaulty(() => this.references.find($ref, from, part)) : undefined;
      const isCircle = referent && open.has(referent.value);
      if (isCircle) circles++;
      if (!referent || isCircle) return mapValues(part, (inner) => follow(inner, from, depth + 1));
      const kept = keep(referent);
      if (kept !== undefined) return { ...part, $ref: kept };
      const target = writeOut(referent, depth + 1);
      if (!isObject(target)) return target;
      const isExample = /#\/components\/examples\/[^/]+$/.test(String($ref)) && "value" in target;
      return isExample ? target.value : { ...target, ...omit(part, ["$ref"]) };
    };
    return follow(value, file, 0);
  }
}

function holdsRef(value: unknown): boolean {
  if (isScalar(value) || value === null) return false;
  for (const key in value as JsonObject) if (key === "$ref" || holdsRef((value as JsonObject)[key])) return true;
  return false;
}
