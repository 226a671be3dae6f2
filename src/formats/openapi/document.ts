// What the reader and the writer both know of an OpenAPI document.
import { isObject, type JsonObject, mapValues } from "../../model/json.ts";
import type { HttpBinding } from "../../model/schema.ts";

export const METHODS: HttpBinding["method"][] = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];

export const CONSEQUENTIAL = "x-openai-isConsequential";
/** Marks a CONSEQUENTIAL flag that panskill added. It only repeats the default: ask unless the call is a GET. */
export const BY_DEFAULT = "x-skill-default";
export const COMPONENTS = "#/components/schemas/";

/** OpenAPI requires a version. This one stands for "none stated". */
export const NO_VERSION = "0.0.0";

/** `x-skill` marks a document that was written from a skill, and holds what OpenAPI has no field for. */
export interface SkillMark {
  name: string;
  /** The skill's description, where `info.description` is the API's manual. */
  description?: string;
  manualOnly?: true;
  /** The instructions, where `getSkill` gives them to the model. */
  instructions?: string;
  /** The instructions are elsewhere: in instructions.md, or after the description. */
  instructionsIn?: "file" | "description";
}

export const objectAt = (parent: unknown, key: string): JsonObject =>
  isObject(parent) && isObject(parent[key]) ? parent[key] : {};
export const objectsAt = (parent: unknown, key: string): JsonObject[] =>
  isObject(parent) && Array.isArray(parent[key]) ? parent[key].filter(isObject) : [];
export const textAt = (parent: JsonObject, key: string): string | undefined =>
  typeof parent[key] === "string" ? parent[key] : undefined;

export const isJsonType = (mediaType: string): boolean => /^application\/([\w.-]+\+)?json\b/.test(mediaType);

/** The media type that an agent would use. */
export const mainType = (content: JsonObject): string | undefined =>
  Object.keys(content).find(isJsonType) ?? Object.keys(content)[0];

const NAMED_BY_THE_AUTHOR = ["headers", "parameters", "requestBodies", "responses", "links", "callbacks", "examples"];

/** Keys whose values are the author's data, in which `schema` and `$ref` mean nothing. */
const holdsData = (key: string, parentKey: string): boolean =>
  (key === "example" || key === "value" || key.startsWith("x-")) && !NAMED_BY_THE_AUTHOR.includes(parentKey);

/** Maps each Schema Object in a part of a document that is no schema itself. */
export function mapEmbeddedSchemas<T>(part: T, map: (schema: JsonObject) => unknown, parentKey = ""): T {
  if (Array.isArray(part)) return part.map((item) => mapEmbeddedSchemas(item, map)) as T;
  if (!isObject(part)) return part;
  return mapValues(part, (value, key) => {
    if ((key === "schema" || key === "itemSchema") && isObject(value)) return map(value);
    return holdsData(key, parentKey) ? value : mapEmbeddedSchemas(value, map, key);
  }) as T;
}

/** Changes the prefix of a schema's `$ref` and discriminator mapping, as from `#/$defs/` to `#/definitions/`. */
export function rehome(schema: JsonObject, from: string, to: string): JsonObject {
  const moved = (ref: unknown): unknown =>
    typeof ref === "string" && ref.startsWith(from) ? to + ref.slice(from.length) : ref;
  const mapping = objectAt(schema.discriminator, "mapping");
  return {
    ...schema,
    ...("$ref" in schema && { $ref: moved(schema.$ref) }),
    ...(Object.keys(mapping).length > 0 && {
      discriminator: mapValues(objectAt(schema, "discriminator"), (value, key) =>
        key === "mapping" ? mapValues(mapping, moved) : moved(value),
      ),
    }),
  };
}
