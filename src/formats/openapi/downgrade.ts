// A 3.1 document as OpenAPI 3.0 or Swagger 2.0. Each schema goes through `downgradeSchema` first.
import { serverUrl } from "../../model/components.ts";
import { fail } from "../../model/diagnostics.ts";
import { defined, isObject, type JsonObject, mapValues, omit, unlessEmpty } from "../../model/json.ts";
import { propertiesOf } from "../../model/json-schema.ts";
import { mainType, objectAt, objectsAt } from "./document.ts";
import { DEFINITIONS, OF_SIMPLE_VALUES } from "./downgrade-schema.ts";
import { LIST_STYLES, OAUTH_FLOWS, TABS } from "./upgrade.ts";

/** Removes keys, and notes each that was there. */
function without(record: JsonObject, keys: string[], losses: Set<string>): JsonObject {
  for (const key of keys) if (key in record) losses.add(key);
  return omit(record, keys);
}

const keyOf = (table: Record<string, string>, value: unknown): string | undefined =>
  Object.keys(table).find((key) => table[key] === value);

export function asOpenApi30(document: JsonObject, losses: Set<string>): JsonObject {
  const info = without(objectAt(document, "info"), ["summary"], losses);
  if (isObject(info.license)) info.license = without(info.license, ["identifier"], losses);
  // Validators of 3.0 know the scheme `bearer` only in lower case.
  const lowerCase = (each: unknown) =>
    isObject(each) && typeof each.scheme === "string" ? { ...each, scheme: each.scheme.toLowerCase() } : each;
  const securitySchemes = unlessEmpty(mapValues(objectAt(document.components, "securitySchemes"), lowerCase));
  if (Object.values(securitySchemes ?? {}).some((each) => isObject(each) && each.type === "mutualTLS")) {
    fail("target-limit", "The API needs a client certificate (mutualTLS), which only OpenAPI 3.1 can say.");
  }
  const components = unlessEmpty(defined({ ...objectAt(document, "components"), securitySchemes }));
  return defined({ ...without(document, ["webhooks"], losses), openapi: "3.0.3", info, components });
}

export function asSwagger(document: JsonObject, losses: Set<string>): JsonObject {
  const { openapi, info, servers, paths, components, security, ...rest } = asOpenApi30(document, losses);
  const open = opener(objectAt(components, "schemas"));
  const addresses = objectsAt(document, "servers").map((server) => {
    const [, scheme, host, basePath] = /^(?:(\w+):\/\/([^/]*))?(\/.*)?$/.exec(serverUrl(server)) ?? [];
    return { scheme, host, basePath };
  });
  const { host, basePath } = addresses[0] ?? {};
  const sameServer = addresses.filter((each) => each.host === host && each.basePath === basePath);
  if (sameServer.length < addresses.length) losses.add("more than one server");
  const schemes = defined(
    mapValues(objectAt(components, "securitySchemes"), (each) => swaggerScheme(each as JsonObject, losses)),
  );
  const known = (requirements: unknown) =>
    Array.isArray(requirements)
      ? requirements.filter((each) => Object.keys(each).every((name) => name in schemes))
      : undefined;
  return defined({
    swagger: "2.0",
    info,
    host,
    basePath,
    schemes: unlessEmpty([...new Set(sameServer.flatMap(({ scheme }) => scheme ?? []))]),
    paths: mapValues(paths as Record<string, Record<string, JsonObject>>, (item) =>
      mapValues(without(item, ["trace"], losses) as typeof item, (operation) =>
        defined({ ...swaggerOperation(operation, open, losses), security: known(operation.security) }),
      ),
    ),
    definitions: unlessEmpty(objectAt(components, "schemas")),
    securityDefinitions: unlessEmpty(schemes),
    security: known(security),
    ...rest,
  });
}

function swaggerScheme(scheme: JsonObject, losses: Set<string>): JsonObject | undefined {
  const { type, description } = scheme;
  if (type === "apiKey" && scheme.in !== "cookie") return scheme;
  if (type === "http" && String(scheme.scheme).toLowerCase() === "basic")
    return defined({ type: "basic", description });
  if (type === "http")
    return {
      type: "apiKey",
      in: "header",
      name: "Authorization",
      description: description ?? `"${scheme.scheme}", a space, and the token.`,
    };
  // Swagger has room for one flow, and this is the one in which a user signs in.
  const flows = Object.entries(objectAt(scheme, "flows"));
  const [name, flow] = flows.find(([each]) => each === "authorizationCode") ?? flows[0] ?? [];
  for (const [other] of flows) if (other !== name) losses.add(`the OAuth flow ${other}`);
  if (isObject(flow))
    return defined({ type: "oauth2", description, flow: keyOf(OAUTH_FLOWS, name), ...omit(flow, ["refreshUrl"]) });
  losses.add(`${type} security`);
  return undefined;
}

/** Outside the body Swagger takes no `$ref` or `allOf`, so this gives what they say. */
type Open = (schema: JsonObject) => JsonObject;

function opener(definitions: JsonObject): Open {
  const open = ({ $ref, allOf, ...schema }: JsonObject, seen = new Set<unknown>()): JsonObject => {
    const name = typeof $ref === "string" && !seen.has($ref) ? $ref.slice(DEFINITIONS.length) : "";
    seen.add($ref);
    const parts = [objectAt(definitions, name), ...objectsAt({ allOf }, "allOf")].filter(unlessEmpty);
    const all = [...parts.map((part) => open(part, seen)), schema];
    return {
      ...Object.assign({}, ...all),
      properties: Object.fromEntries(all.flatMap((part) => Object.entries(objectAt(part, "properties")))),
      required: all.flatMap((part) => part.required ?? []),
    };
  };
  return open;
}

const DEEPEST_LIST = 4;

/** Outside the body, Swagger has only text, numbers, flags and lists of these. */
function simpleValue(stated: JsonObject, open: Open, losses: Set<string>, depth = 0): JsonObject {
  const schema = open(stated);
  // A list may hold itself.
  const isList = schema.type === "array" && depth < DEEPEST_LIST;
  const isSimple = isList || ["string", "number", "integer", "boolean"].includes(schema.type as string);
  if (!isSimple && (schema.type !== undefined || unlessEmpty(objectAt(schema, "properties"))))
    losses.add("objects outside the body");
  return defined({
    type: isSimple ? schema.type : "string",
    ...(isSimple && Object.fromEntries(OF_SIMPLE_VALUES.map((keyword) => [keyword, schema[keyword]]))),
    items: isList ? simpleValue(objectAt(schema, "items"), open, losses, depth + 1) : undefined,
  });
}

function swaggerParameter(parameter: JsonObject, open: Open, losses: Set<string>): JsonObject {
  const { name, in: place, description, required, style = "form", explode = style === "form" } = parameter;
  const value = simpleValue(objectAt(parameter, "schema"), open, losses);
  const repeats = explode && (place === "query" || place === "formData");
  const collectionFormat =
    value.type === "array"
      ? repeats
        ? "multi"
        : parameter[TABS]
          ? "tsv"
          : (keyOf(LIST_STYLES, style) ?? "csv")
      : undefined;
  const isUpload = place === "formData" && value.format === "binary";
  return defined({
    name,
    in: place,
    description,
    required,
    ...(isUpload ? { type: "file" } : value),
    collectionFormat,
  });
}

function swaggerOperation(operation: JsonObject, open: Open, losses: Set<string>): JsonObject {
  const { requestBody, responses, parameters: _, ...rest } = without(operation, ["callbacks", "servers"], losses);
  const parameters = objectsAt(operation, "parameters").map((parameter) => swaggerParameter(parameter, open, losses));
  const content = objectAt(requestBody, "content");
  const consumes = mainType(content);
  const schema = objectAt(content[consumes ?? ""], "schema");
  if (consumes && /form-(data|urlencoded)/.test(consumes)) {
    const encoding = objectAt(content[consumes], "encoding");
    for (const field of propertiesOf(open(schema))) {
      const { description, readOnly } = open(field.schema);
      const parameter = { ...objectAt(encoding, field.name), ...field, in: "formData", description };
      if (!readOnly) parameters.push(swaggerParameter(parameter, open, losses));
    }
  } else if (consumes) {
    const { description, required } = requestBody as JsonObject;
    parameters.push(defined({ name: "body", in: "body", description, required, schema }));
  }

  const produces = new Set<string>();
  const older = Object.keys(responses as JsonObject).flatMap((status) => {
    const code = status.replace(/XX$/, "00");
    const isTaken = code !== status && code in (responses as JsonObject);
    if (code !== status) losses.add(`the range of statuses ${status}${isTaken ? "" : ` (only ${code} stays)`}`);
    if (isTaken) return [];
    const response = without(objectAt(responses, status), ["links"], losses);
    const content = objectAt(response, "content");
    const type = mainType(content);
    if (type) produces.add(type);
    const headers = unlessEmpty(
      mapValues(objectAt(response, "headers"), (header) =>
        swaggerParameter({ ...(header as JsonObject), required: undefined }, open, losses),
      ),
    );
    const { schema } = objectAt(content, type ?? "");
    return [[code, defined({ ...omit(response, ["content"]), headers, schema })]];
  });
  return {
    ...rest,
    consumes: consumes && [consumes],
    produces: unlessEmpty([...produces]),
    parameters: unlessEmpty(parameters),
    responses: Object.fromEntries(older),
  };
}
