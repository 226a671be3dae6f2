// What an API's operations share, beside schemas: responses, examples, headers and the like. Each lies once in the IR.
import { defined, isObject, type JsonObject, mapValues, omit, own, unlessEmpty } from "./json.ts";
import { SHARED, sharedName } from "./json-schema.ts";
import type { Operation, Skill } from "./schema.ts";

/** By kind, such as `responses`, and then by name. */
export type Components = Record<string, Record<string, JsonObject>>;

type Api = Pick<Skill, "extensions">;

export const COMPONENT = "#/components/";

export function componentsOf({ extensions }: Api): Components {
  const components = extensions?.openapi?.components;
  return isObject(components) ? (components as Components) : {};
}

/** The API's own account of itself, which may be a book. The skill's description is made from its start. */
export function manualOf({ extensions }: Api): string | undefined {
  const info = extensions?.openapi?.info;
  return isObject(info) && typeof info.description === "string" ? info.description : undefined;
}

/** A server's URL, with the default of each variable. */
export const serverUrl = ({ url, variables }: JsonObject): string =>
  String(url).replace(/\{([^{}]*)\}/g, (written, name: string) => {
    const variable = isObject(variables) ? own(variables, name) : undefined;
    return isObject(variable) && variable.default !== undefined ? String(variable.default) : written;
  });

function componentAt(ref: unknown, components: Components): JsonObject | undefined {
  if (typeof ref !== "string" || !ref.startsWith(COMPONENT)) return undefined;
  const [kind = "", name = ""] = ref.slice(COMPONENT.length).split("/");
  const found = own(own(components, kind), name);
  return isObject(found) ? found : undefined;
}

const written = new WeakMap<JsonObject, unknown>();

/** The operation, with each component that it refers to in its place. Shared schemas stay references. */
export function writtenOut<T extends Pick<Operation, "http">>(operation: T, skill: Api): T {
  const components = unlessEmpty(componentsOf(skill));
  return components && operation.http ? { ...operation, http: withComponents(operation.http, components) } : operation;
}

/** A part of a document, with each component that it refers to in its place. */
function withComponents<T>(part: T, components: Components): T {
  if (Array.isArray(part)) return part.map((item) => withComponents(item, components)) as T;
  if (!isObject(part)) return part;
  const component = componentAt(part.$ref, components);
  if (!component) return mapValues(part, (inner) => withComponents(inner, components)) as T;
  // The first entry ends a circle, which an IR file that was edited may have.
  if (!written.has(component)) written.set(component, {}).set(component, withComponents(component, components));
  return { ...(written.get(component) as JsonObject), ...omit(part, ["$ref"]) } as T;
}

/** What `roots` refer to, directly or not. A discriminator's mapping counts as a reference. */
export function reachedFrom(roots: unknown, schemas: Skill["schemas"], components: Components): Set<unknown> {
  const reached = new Set<unknown>([roots]);
  const search = (value: unknown): void => {
    if (typeof value === "string") {
      // An extension refers to a schema as the document does.
      if (value.startsWith(`${COMPONENT}schemas/`)) reached.add(own(schemas, value.slice(value.lastIndexOf("/") + 1)));
      else if (value.startsWith("#/"))
        reached.add(
          value.startsWith(SHARED) ? own(schemas, sharedName({ $ref: value }) ?? "") : componentAt(value, components),
        );
    } else if (Array.isArray(value)) value.forEach(search);
    else if (isObject(value)) for (const key in value) search(value[key]);
  };
  // The set grows while it is walked.
  for (const each of reached) search(each);
  return reached;
}

/** The skill without the schemas and components that nothing in it refers to. */
export function withoutUnused(skill: Skill): Skill {
  const { openapi = {}, ...others } = skill.extensions ?? {};
  const roots = [skill.operations, omit(openapi, ["components"])];
  const reached = reachedFrom(roots, skill.schemas, componentsOf(skill));
  const used = (named: Record<string, JsonObject> | undefined) =>
    unlessEmpty(Object.fromEntries(Object.entries(named ?? {}).filter(([, each]) => reached.has(each))));
  const components = unlessEmpty(defined(mapValues(componentsOf(skill), used)));
  return defined({
    ...skill,
    schemas: used(skill.schemas),
    extensions: unlessEmpty(defined({ ...others, openapi: unlessEmpty(defined({ ...openapi, components })) })),
  }) as Skill;
}
