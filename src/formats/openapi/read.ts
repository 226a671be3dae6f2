// Swagger 2.0 and OpenAPI 3.0 to 3.2, with the instructions of a Custom GPT beside them.

import { diagnostic, fail, type Place, type Report } from "../../model/diagnostics.ts";
import type { Format, Locate } from "../../model/format.ts";
import { defined, isObject, isScalar, type JsonObject, kindOf, omit, put, unlessEmpty } from "../../model/json.ts";
import { holdsKey, withoutKeys } from "../../model/private-keys.ts";
import type { Skill } from "../../model/schema.ts";
import { PLAIN_TEXT, statedSyntax } from "../../model/syntax.ts";
import { type Document, documentOf, placeIn } from "../../model/text/document.ts";
import { parseOwnJson } from "../../model/text/json.ts";
import { locatorFor, placeInString } from "../../model/text/locate.ts";
import { kebabCase } from "../../model/text/names.ts";
import { describeApi } from "./describe.ts";
import { NO_VERSION, objectAt, objectsAt, type SkillMark, textAt } from "./document.ts";
import { INSTRUCTIONS_HEADING, readInstructions } from "./instructions.ts";
import { resolveApi } from "./read-api.ts";
import { parseApiFile, References } from "./refs.ts";
import { swaggerServers } from "./upgrade.ts";

export const read: Format["read"] = (source, { isOwnOutput, carryVersion, report }) => {
  const document = documentOf(source.manifest, source.location);
  const locatePath = locatorFor(document);
  const parsed = isOwnOutput ? parseOwnJson(document) : withoutExampleKeys(parseApiFile(document), document, report);
  const api = apiIn(parsed, locatePath, report);
  const info = objectAt(api, "info");
  const title = String(
    info.title ??
      fail("missing-field", 'The required field "info.title" is missing.', {
        ...locatePath(["info"]),
        path: "info.title",
      }),
  );
  const mark = textAt(objectAt(api, "x-skill"), "name") ? (api["x-skill"] as SkillMark) : undefined;

  const references = new References(source);
  references.add(source.manifest.path, document, api);
  const rules = { file: source.manifest.path, isWritten: mark !== undefined, carryVersion };
  const { operations, schemas, schemes, extra } = resolveApi(api, references, rules, report);
  const instructions = !mark || mark.instructionsIn === "file" ? readInstructions(source) : undefined;
  const text = textAt(extra.info, "description") ?? (mark && textAt(info, "summary")) ?? "";
  const split = mark?.instructionsIn === "description" ? text.lastIndexOf(INSTRUCTIONS_HEADING) : -1;
  const about = (split === -1 ? text : text.slice(0, split)) || undefined;
  const body =
    instructions?.document.text ??
    (split === -1 ? String(mark?.instructions ?? "") : text.slice(split + INSTRUCTIONS_HEADING.length));
  const stated = mark && textAt(objectAt(api, "x-skill"), "description");
  // In a document that was written from a skill, the text is that skill's description, unless the mark has that.
  const manual = !mark || stated !== undefined ? about : undefined;

  // Where panskill serves the operations, the server and its token are no part of the skill.
  const isServedByUs = mark !== undefined && !operations.some(({ http }) => http);
  const servers =
    "swagger" in api ? swaggerServers(api) : objectsAt(api, "servers").filter(({ url }) => typeof url === "string");
  const required = Array.isArray(api.security) ? objectsAt(api, "security") : undefined;
  const license = objectAt(info, "license");
  const otherInfo = omit(extra.info, [
    "title",
    "version",
    "description",
    mark && text === info.summary ? "summary" : "",
    Object.keys(license).length === 1 ? "license" : "",
  ]);
  const own = unlessEmpty(defined({ ...extra, info: unlessEmpty(defined({ ...otherInfo, description: manual })) }));
  const version = versionOf(info.version, () => locatePath(["info", "version"]).excerpt);
  const name = mark?.name ?? (kebabCase(title) || source.folderName || "api");
  const extensions = own && { openapi: own };
  const skill = defined({
    irVersion: 1,
    name,
    title: title === mark?.name ? undefined : title,
    description: mark ? (stated ?? about) : describeApi({ name, title, operations, extensions }),
    body,
    version: mark && version === NO_VERSION ? undefined : version,
    license: textAt(license, "name"),
    modelInvocable: mark?.manualOnly ? false : undefined,
    operations: unlessEmpty(operations),
    schemas: unlessEmpty(schemas),
    servers: isServedByUs ? undefined : unlessEmpty(servers),
    security: isServedByUs ? undefined : unlessEmpty(defined({ schemes: unlessEmpty(schemes), required })),
    extensions,
    source: defined({ format: "openapi", syntax: statedSyntax(PLAIN_TEXT, body) }),
  }) as Skill;

  let routes: Map<string, string[]> | undefined;
  const locate: Locate = (field, offset = 0) => {
    if (field === "body")
      return instructions ? placeIn(instructions.document, offset) : placeInString(document, body, offset);
    routes ??= new Map(
      operations.map(({ name, http }) => [`operations.${name}`, ["paths", http?.path ?? "", http?.method ?? ""]]),
    );
    const key = field.replace("extensions.openapi.", "");
    const inInfo = key === "name" ? "title" : key;
    return locatePath(routes.get(field) ?? (inInfo in info ? ["info", inInfo] : [key]));
  };
  return { skill, locate, consumed: [...references.files, ...(instructions?.consumed ?? [])] };
};

/** Many an API shows a whole private key as an example. That may be a real one, so it goes no further. */
function withoutExampleKeys(api: unknown, { file, text }: Document, report: Report): unknown {
  if (!/PRIVATE KEY|MC4CAQAw/.test(text)) return api;
  const wasCut = cutKeysIn(api);
  if (holdsKey(JSON.stringify(api) ?? "")) {
    const hint = "Take it out. If it is only an example, shorten it.";
    fail("key-in-skill", "The document holds a private key, which would be shipped with the skill.", { file, hint });
  }
  if (wasCut) {
    const hint = "If it is more than an example, replace the key.";
    report(diagnostic("secret-left-out", 'A private key in the document is cut to "...".', { file, hint }));
  }
  return api;
}

/** In place, since a copy of a large document would take longer than parsing it did. */
function cutKeysIn(part: unknown): boolean {
  if (!isObject(part) && !Array.isArray(part)) return false;
  let wasCut = false;
  for (const [key, inner] of Object.entries(part)) {
    const cleaned = typeof inner === "string" ? withoutKeys(inner) : inner;
    if (cleaned !== inner) put(part as JsonObject, key, cleaned);
    if (cleaned !== inner || cutKeysIn(inner)) wasCut = true;
  }
  return wasCut;
}

/** The document, once it is known to be of a version that can be read. */
function apiIn(api: unknown, locatePath: (path: string[]) => Place, report: Report): JsonObject {
  const stated = isObject(api) ? (api.openapi ?? api.swagger) : undefined;
  const at = () => ({ ...locatePath(["openapi"]), path: "openapi" });
  // The editor of GPT actions once took a schema without the key, and many were written so.
  if (stated === undefined && isObject(api) && isObject(api.paths)) {
    const hint = 'Add "openapi": "3.1.0" at the top.';
    report(
      diagnostic("version-assumed", 'The document has no "openapi" key, so it is read as 3.1.', { ...at(), hint }),
    );
    return api;
  }
  if (isObject(api) && /^(2(\.0)?|3(\.[012](\..*)?)?)$/.test(String(stated))) return api;
  return fail("invalid-field", "This is not an OpenAPI document of a version that panskill reads.", {
    ...at(),
    expected: "swagger: 2.0, or openapi: 3.0, 3.1 or 3.2",
    actual: kindOf(stated),
  });
}

/** YAML reads an unquoted 1.10 as a number, so the digits are taken from the source line. */
function versionOf(version: unknown, line: () => string | undefined): string | undefined {
  if (typeof version !== "number") return version !== undefined && isScalar(version) ? String(version) : undefined;
  const typed = /version["']? ?:\s*([\d.]+)/.exec(line() ?? "")?.[1];
  return Number(typed) === version ? typed : String(version);
}
