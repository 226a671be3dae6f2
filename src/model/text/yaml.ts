// YAML 1.2 in, portable YAML out, within the limits. js-yaml is the fastest parser that gives offsets.
import {
  COLLECTION_STYLE,
  CORE_SCHEMA,
  constructFromEvents,
  DEFAULT_SCALAR_STYLE_RULES,
  DUMP_SCHEMA,
  dump,
  EVENT_ID,
  type Event,
  getScalarValue,
  intCoreTag,
  mergeTag,
  parseEvents,
  SCALAR_STYLE,
  type ScalarStyleRule,
  YAMLException,
} from "js-yaml";
import { fail, type Place } from "../diagnostics.ts";
import { isObject, LongInteger, longInteger, mapValues } from "../json.ts";
import { LIMITS } from "../limits.ts";
import { type Document, placeIn } from "./document.ts";

export interface ParsedYaml {
  value: unknown;
  events: Event[];
}

export interface YamlFault {
  reason: string;
  offset: number;
}

/** A key of a mapping, and how its value is written. */
export interface YamlEntry {
  path: (string | number)[];
  keyStart: number;
  /** The value's own text, where it is a plain scalar. */
  plain?: { start: number; end: number };
  /** The value is a `[ ]` or `{ }` collection that starts here. */
  flowStart?: number;
}

// A long integer is a bigint at first, since an object cannot be a key.
const schema = CORE_SCHEMA.withTags(mergeTag, {
  ...intCoreTag,
  resolve(source, ...rest) {
    const long = longInteger(source);
    return long ? BigInt(long.digits) : intCoreTag.resolve(source, ...rest);
  },
});
const printSchema = DUMP_SCHEMA.withTags(
  ...DUMP_SCHEMA.tags.flatMap((tag) =>
    tag.tagName === intCoreTag.tagName
      ? { ...tag, identify: (value: unknown) => value instanceof LongInteger || tag.identify(value) }
      : [],
  ),
);

/** `maxAliases` limits the number of aliases. The size of their expansion is always limited. */
export function tryYaml(text: string, maxAliases = -1): ParsedYaml | YamlFault {
  try {
    const events = parseEvents(text, { maxDepth: LIMITS.nesting });
    const documents = constructFromEvents(events, {
      source: text,
      schema,
      maxAliases,
      maxTotalMergeKeys: LIMITS.expandedValues,
    });
    if (documents.length > 1) return { reason: "there is more than one document", offset: 0 };
    const exotic = /\.(inf|nan)|\\u|\d{16}|0x/i.test(text) || usesAliases(events);
    return { value: exotic ? toPlainJson(documents[0]) : documents[0], events };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const fault = { reason: error.reason, offset: error.mark?.position ?? 0 };
    return openQuoteBefore(fault, text) ?? fault;
  }
}

/** The parser notices an open quote only on a later line, and blames the indentation there. */
function openQuoteBefore({ reason, offset }: YamlFault, text: string): YamlFault | undefined {
  if (!/deficient indentation|end of the \w+ within a \w+ quoted/.test(reason)) return undefined;
  const above = text.slice(0, offset).trimEnd();
  const start = above.lastIndexOf("\n") + 1;
  const [key] = /^ *(?:- )?(?:[\w.-]+: +)?(?="[^"]*$|'[^']*$)/.exec(above.slice(start)) ?? [];
  return key?.trim() ? { reason: "this quote is not closed", offset: start + key.length } : undefined;
}

export const usesAliases = (events: Event[]): boolean => events.some(({ type }) => type === EVENT_ID.ALIAS);

export function parseYaml(document: Document): unknown {
  const parsed = tryYaml(document.text);
  if (!("reason" in parsed)) return parsed.value;
  // Text from a web page has these. The parser's own words would not lead anyone to an invisible character.
  const noBreak = /^ *(?:- )?(?:\w[\w-]*:)?\u00A0/m.exec(document.text);
  if (noBreak && !isLimitFault(parsed.reason)) {
    const place = placeIn(document, noBreak.index + noBreak[0].length - 1);
    failOnYaml("a no-break space (U+00A0) stands where a space belongs", place);
  }
  return failOnYaml(parsed.reason, placeIn(document, parsed.offset));
}

export const isLimitFault = (reason: string): boolean => /exceeded|past the limit/.test(reason);

export function failOnYaml(reason: string, place: Place): never {
  if (isLimitFault(reason)) fail("limit-exceeded", `The YAML is past a limit: ${reason}.`, place);
  if (reason.startsWith("duplicated")) {
    fail("duplicate-key", "A key is given twice, so its value is ambiguous.", {
      ...place,
      hint: "Delete one of the two.",
    });
  }
  return fail("invalid-yaml", `This is not valid YAML: ${reason}.`, {
    ...place,
    hint: "Check the indentation, and close each quote and bracket. Text is safest inside double quotes.",
  });
}

/** Writes out aliases, within the limits, and turns what JSON cannot hold into text. */
function toPlainJson(root: unknown): unknown {
  let values = 0;
  let length = 0;
  const copy = (value: unknown, depth: number): unknown => {
    if (typeof value === "string") length += value.length;
    if (++values > LIMITS.expandedValues || length > LIMITS.manifestBytes || depth > LIMITS.nesting) {
      throw new YAMLException("its aliases expand past the limit");
    }
    if (Array.isArray(value)) return value.map((item) => copy(item, depth + 1));
    if (isObject(value)) {
      for (const key of Object.keys(value)) copy(key, depth);
      return mapValues(value, (item) => copy(item, depth + 1));
    }
    if (typeof value === "string" && !value.isWellFormed()) throw new YAMLException("an escape is half a character");
    if (typeof value === "bigint") return new LongInteger(String(value));
    return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
  };
  return copy(root, 0);
}

/** The keys of a document, in the order of the text. */
export function entriesOf(text: string, events: Event[]): YamlEntry[] {
  const entries: YamlEntry[] = [];
  const open: { path: YamlEntry["path"]; items?: number; awaitsValue?: YamlEntry }[] = [];
  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      open.pop();
      continue;
    }
    const parent = open.at(-1);
    const entry = parent?.awaitsValue;
    let path = entry?.path ?? [];
    if (parent?.items !== undefined) path = [...parent.path, parent.items++];
    else if (parent && entry) parent.awaitsValue = undefined;
    else if (parent) {
      const isScalar = event.type === EVENT_ID.SCALAR;
      path = [...parent.path, isScalar ? getScalarValue(text, event) : ""];
      parent.awaitsValue = { path, keyStart: isScalar ? Math.max(0, event.valueStart) : 0 };
      entries.push(parent.awaitsValue);
    }
    if (event.type === EVENT_ID.SEQUENCE || event.type === EVENT_ID.MAPPING) {
      if (entry && event.style === COLLECTION_STYLE.FLOW) entry.flowStart = event.start;
      open.push({ path, items: event.type === EVENT_ID.SEQUENCE ? 0 : undefined });
    } else if (entry && event.type === EVENT_ID.SCALAR && event.style === SCALAR_STYLE.PLAIN && event.valueStart >= 0) {
      entry.plain = { start: event.valueStart, end: event.valueEnd };
    }
  }
  return entries;
}

/** Where each `[ ]` or `{ }` collection starts. */
export const flowStarts = (events: Event[]): number[] => events.filter(isFlow).map(({ start }) => start);

const isFlow = (event: Event): event is Event & { start: number } =>
  (event.type === EVENT_ID.MAPPING || event.type === EVENT_ID.SEQUENCE) && event.style === COLLECTION_STYLE.FLOW;

// Loaders that read line by line lose a block scalar.
const oneLine: ScalarStyleRule = (layout) => {
  if (layout.node.value.includes("\n")) layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
};
const { tryLongOrMultilineAsBlock, ...otherRules } = DEFAULT_SCALAR_STYLE_RULES;
const scalarStyleRules = [oneLine, ...Object.values(otherRules)];
const printOptions = { schema: printSchema, lineWidth: -1, noRefs: true, quoteStyle: "double" } as const;

/** Block style that YAML 1.1 and 1.2 read alike. `quoted` puts all text in quotes. */
export const printYaml = (value: unknown, quoted = false): string =>
  dump(value, { ...printOptions, forceQuotes: quoted, scalarStyleRules });

/** For a person to read: long text stands in blocks. */
export const displayYaml = (value: unknown): string => dump(value, printOptions);

/** Tags, and anchors that nothing uses. Parsers disagree about where these may stand. */
export function hasOddities(events: Event[]): boolean {
  let anchors = 0;
  for (const event of events) {
    if (!("tagStart" in event)) continue;
    if (event.tagStart >= 0) return true;
    if (event.anchorStart >= 0) anchors++;
  }
  return anchors > 0 && !usesAliases(events);
}
