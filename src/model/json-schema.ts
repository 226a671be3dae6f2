// Walking JSON Schemas without mistaking data (`example`, `enum`, a property called `$ref`) for keywords.
import { defined, isObject, isTextList, type JsonObject, mapValues, omit, own, rounded, unlessEmpty } from "./json.ts";

const HOLDS_SCHEMAS = new Set([
  ...["items", "additionalItems", "additionalProperties", "unevaluatedItems", "unevaluatedProperties", "contains"],
  ...["propertyNames", "not", "if", "then", "else", "contentSchema", "allOf", "anyOf", "oneOf", "prefixItems"],
]);
const NAMES_SCHEMAS = new Set(["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"]);

export type SchemaMap = (schema: JsonObject, keyword: string) => unknown;

/** A copy of `schema` with each direct subschema mapped. */
export function mapSubschemas(schema: JsonObject, map: SchemaMap): JsonObject {
  return mapValues(schema, (value, keyword) => {
    const each = (inner: unknown): unknown => (isObject(inner) ? map(inner, keyword) : inner);
    if (HOLDS_SCHEMAS.has(keyword)) return Array.isArray(value) ? value.map(each) : each(value);
    return NAMES_SCHEMAS.has(keyword) && isObject(value) ? mapValues(value, each) : value;
  });
}

/** Maps every schema of a tree, the innermost first. */
export const mapSchema = (schema: JsonObject, map: (schema: JsonObject) => JsonObject): JsonObject =>
  map(mapSubschemas(schema, (inner) => mapSchema(inner, map)));

export const SHARED = "#/$defs/";

/** The name of the shared schema that this one refers to. */
export const sharedName = ({ $ref }: JsonObject): string | undefined =>
  typeof $ref === "string" && $ref.startsWith(SHARED) ? $ref.slice(SHARED.length) : undefined;

type Shared = Record<string, JsonObject> | undefined;

/** Visits every schema of a tree, the outermost first. */
function visitSchema(schema: JsonObject, visit: (schema: JsonObject) => void): void {
  visit(schema);
  for (const keyword in schema) {
    const value = schema[keyword];
    const holds = HOLDS_SCHEMAS.has(keyword);
    if (!holds && !(NAMES_SCHEMAS.has(keyword) && isObject(value))) continue;
    for (const inner of holds ? [value].flat() : Object.values(value as JsonObject))
      if (isObject(inner)) visitSchema(inner, visit);
  }
}

export function referencesIn(schema: JsonObject): string[] {
  const names = new Set<string>();
  visitSchema(schema, (each) => {
    const name = sharedName(each);
    if (name !== undefined) names.add(name);
  });
  return [...names];
}

/** A request has no `readOnly` property, and a reply no `writeOnly` one. */
export type Direction = "request" | "reply";

/** The schema with the shared schemas that it needs and only plain numbers, so that a validator can take it alone. */
export function standalone(schema: JsonObject, shared: Shared, direction?: Direction): JsonObject {
  const fitted = (whole: JsonObject) =>
    direction ? mapSchema(whole, (each) => without(each, absentFrom(direction, each, shared))) : whole;
  const top = fitted(schema);
  const needed = new Map<string, JsonObject>();
  const pending = referencesIn(top);
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    const found = needed.has(name) ? undefined : own(shared, name);
    if (!found) continue;
    const definition = fitted(found);
    needed.set(name, definition);
    pending.push(...referencesIn(definition));
  }
  return rounded(needed.size === 0 ? top : { ...top, $defs: Object.fromEntries(needed) });
}

/**
 * Opens one level of a schema: it follows `$ref`, merges `allOf`, and says "this or null" as a list of types.
 * The subschemas stay as they are. The result describes a value; to validate one, use `standalone`.
 */
export function schemaFor(schema: JsonObject, shared: Shared, direction?: Direction): JsonObject {
  const opened = merged(schema, shared, new Set());
  return direction ? without(opened, absentFrom(direction, opened, shared)) : opened;
}

/** `followed` ends a circle of references, and a chain that would fill the stack. */
function merged(schema: JsonObject, shared: Shared, followed: Set<string>): JsonObject {
  const name = sharedName(schema);
  const optional = unlessNull(schema);
  if (name === undefined && !optional && !Array.isArray(schema.allOf)) return schema;
  const isNew = name !== undefined && !followed.has(name) && followed.size < LONGEST_CHAIN;
  if (isNew) followed.add(name);
  const open = (part: unknown): JsonObject => (isObject(part) ? merged(part, shared, followed) : {});
  const parents = [schema.allOf ?? []].flat().map(open);
  // A parent's discriminator chooses among its children, and this is one of them.
  const parts = parents.map((part) => (parents.length > 1 || schema.properties ? omit(part, ["discriminator"]) : part));
  if (isNew) parts.unshift(open(own(shared, name)));
  if (optional) parts.push(orNull(open(optional.schema)));
  return [...parts, omit(schema, ["$ref", "allOf", optional?.keyword ?? ""])].reduce(both);
}

const LONGEST_CHAIN = 200;

/** The one choice of an `anyOf` or a `oneOf` whose only other choice is null. */
export function unlessNull(schema: JsonObject): { keyword: string; schema: JsonObject } | undefined {
  const keyword = "anyOf" in schema ? "anyOf" : "oneOf";
  const choices = schema[keyword];
  if (!Array.isArray(choices) || choices.length !== 2 || !choices.every(isObject)) return undefined;
  const [only, other] = choices.filter(({ type }) => type !== "null");
  return only && !other ? { keyword, schema: only } : undefined;
}

const orNull = (schema: JsonObject): JsonObject =>
  schema.type === undefined ? schema : { ...schema, type: [...new Set([schema.type, "null"].flat())] };

function both(first: JsonObject, second: JsonObject): JsonObject {
  const result = { ...first, ...second };
  const [before, after] = [first.properties, second.properties];
  if (isObject(before) && isObject(after)) {
    const restated = mapValues(after, (inner, name) => (own(before, name) ? { allOf: [before[name], inner] } : inner));
    result.properties = { ...before, ...restated };
  }
  if (isTextList(first.required) && isTextList(second.required))
    result.required = [...new Set([...first.required, ...second.required])];
  return result;
}

/** The properties that do not travel in this direction. One part of an `allOf` may require what another declares. */
function absentFrom(direction: Direction, schema: JsonObject, shared: Shared): string[] {
  if (!schema.properties && !schema.required) return [];
  const flag = direction === "request" ? "readOnly" : "writeOnly";
  return propertiesOf(schemaFor(schema, shared)).flatMap((property) =>
    schemaFor(property.schema, shared)[flag] === true ? property.name : [],
  );
}

export function without(schema: JsonObject, names: string[]): JsonObject {
  if (names.length === 0) return schema;
  const { properties, required } = schema;
  return defined({
    ...schema,
    properties: isObject(properties) ? omit(properties, names) : properties,
    required: isTextList(required) ? unlessEmpty(required.filter((name) => !names.includes(name))) : required,
  });
}

export interface Property {
  name: string;
  schema: JsonObject;
  required: boolean;
}

/** The properties of an object schema: those in `order` first, then the others. */
export function propertiesOf(schema: JsonObject | undefined, order: readonly string[] = []): Property[] {
  const properties = isObject(schema?.properties) ? schema.properties : {};
  const required = new Set(isTextList(schema?.required) ? schema.required : []);
  return [...new Set([...order, ...Object.keys(properties)])]
    .filter((name) => Object.hasOwn(properties, name))
    .map((name) => ({
      name,
      schema: isObject(properties[name]) ? properties[name] : {},
      required: required.has(name),
    }));
}

export function objectSchema(properties: readonly Property[]): JsonObject {
  const required = properties.filter((each) => each.required).map(({ name }) => name);
  return {
    type: "object",
    properties: Object.fromEntries(properties.map(({ name, schema }) => [name, schema])),
    ...(required.length > 0 && { required }),
  };
}
