// Many skills as one, whose operations are theirs and whose instructions come through getSkill.

import { mapEmbeddedSchemas, rehome } from "../../formats/openapi/document.ts";
import { format } from "../../formats/openapi/index.ts";
import { BEARER_SECURITY, type BoundOperation, bind, operationsForCatalogue } from "../../formats/openapi/skill-api.ts";
import { writtenOut } from "../../model/components.ts";
import { diagnostic, type Report } from "../../model/diagnostics.ts";
import { memoryFile } from "../../model/files.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { defined, type JsonObject, sameJson, unlessEmpty } from "../../model/json.ts";
import { mapSchema, SHARED } from "../../model/json-schema.ts";
import type { Skill } from "../../model/schema.ts";
import type { Target } from "../../model/target.ts";
import { camelCase, kebabCase, uniqueNames } from "../../model/text/names.ts";
import { oneLine, shorten } from "../../model/text/shorten.ts";
import { type CompiledSkill, compileSkillWith, needsConfirmation, type WriteOptions } from "../compile.ts";
import { lower } from "../lower/index.ts";
import * as instructions from "../lower/instructions/index.ts";
import { labelOf } from "../lower/lowering.ts";
import { withServer } from "../lower/server.ts";
import { overrideFor, withOverride } from "../settings/override.ts";
import { type BundleOptions, DEFAULT_BUNDLE_NAME } from "./plugin.ts";

export interface MergeOptions extends BundleOptions {
  bearer?: WriteOptions["bearer"];
}

/** Up to this length the instructions name each skill. Past it, the model searches with listSkills. */
const CATALOGUE_LENGTH = 6000;

/**
 * Refuses a skill whose restrictions the target cannot keep, and reports what it cannot use: a merged
 * document has no carry file. The instructions stay with the server, so only a token of them is kept.
 */
export function admitToMerge(asRead: LoadedSkill, target: Target, options: WriteOptions, report: Report): Skill {
  // The document's own server is for the skills that panskill serves, and an API's operations each name theirs.
  const source = { ...asRead.source, serverUrlIs: undefined };
  const settled = withOverride({ ...asRead, source }, overrideFor(asRead, target, report));
  const loaded = withServer(settled, target, options.serverUrl, report);
  const ofRestrictions: Report = (found) => found.code === "restriction-weakened" && report(found);
  const { skill, fates } = lower(
    loaded,
    // The operations are fitted later, all skills' together.
    { ...target, limits: undefined, openapi: undefined },
    format,
    { ...options, carry: false },
    ofRestrictions,
  );
  for (const { field, fate } of fates.values()) {
    if (fate !== "carried") continue;
    report(
      diagnostic("field-lost", `"${labelOf(field)}" has no place in a merged document.`, {
        ...loaded.locate(field),
        path: field,
      }),
    );
  }
  return { ...loaded.skill, body: skill.body.slice(0, 1) };
}

export function compileMerged(
  skills: readonly Skill[],
  target: Target,
  options: WriteOptions & MergeOptions,
  report: Report,
): CompiledSkill {
  // Nobody reads the merged skill back, so how it would differ is of no interest.
  const quiet: Report = (found) => found.code !== "field-lost" && report(found);
  const compiled = compileSkillWith(
    { openapi: format, instructions },
    mergeSkills(skills, options, report),
    target,
    { ...options, carry: false },
    quiet,
  );
  return { ...compiled, fates: compiled.fates.filter(({ fate }) => fate === "lost") };
}

function mergeSkills(skills: readonly Skill[], options: MergeOptions, report: Report): LoadedSkill {
  const { bundleName: name = DEFAULT_BUNDLE_NAME, bundleVersion: version, bearer } = options;
  const isAllApi =
    skills.length > 0 && skills.every(({ operations, body }) => operations?.every(({ http }) => http) && body === "");
  const operations = isAllApi
    ? []
    : operationsForCatalogue(skills.some(({ modelInvocable }) => modelInvocable === false));
  const unique = uniqueNames(operations.map((operation) => operation.name));
  const routes = new Set(operations.map(routeOf));
  const schemas: [string, JsonObject][] = [];
  const schemes: [string, JsonObject][] = bearer ? Object.entries(BEARER_SECURITY.schemes) : [];

  for (const skill of skills) {
    const prefix = `${camelCase(kebabCase(skill.name, true)) || "skill"}_`;
    const relocate = (schema: JsonObject): JsonObject =>
      mapSchema(schema, (each) => rehome(each, SHARED, SHARED + prefix));
    for (const [key, schema] of Object.entries(skill.schemas ?? {})) schemas.push([prefix + key, relocate(schema)]);
    for (const [key, scheme] of Object.entries(skill.security?.schemes ?? {})) schemes.push([prefix + key, scheme]);
    for (const own of skill.operations ?? []) {
      const operation = adopt(bind(writtenOut(own, skill), skill), skill, own.http !== undefined, prefix, relocate);
      if (routes.has(routeOf(operation))) {
        const message = `"${own.name}" of ${skill.name} is left out: another skill already has ${routeOf(operation)}.`;
        report(
          diagnostic("operation-unsupported", message, { skill: skill.name, hint: "Convert the two without --merge." }),
        );
        continue;
      }
      routes.add(routeOf(operation));
      operations.push({ ...operation, name: unique(`${own.name}_` === prefix ? own.name : prefix + own.name) });
    }
  }

  const newest = skills.find(({ extensions }) => extensions?.openapi?.openapi)?.extensions?.openapi?.openapi;
  const skill: Skill = defined({
    irVersion: 1,
    name,
    description: isAllApi
      ? `The operations of ${skills.length} APIs.`
      : "A catalogue of skills: instructions for particular tasks, each with its files.",
    body: isAllApi ? "" : catalogueInstructions(skills),
    version,
    operations,
    schemas: unlessEmpty(Object.fromEntries(schemas)),
    servers:
      isAllApi && skills.every(({ servers }) => sameJson(servers, skills[0]?.servers)) ? skills[0]?.servers : undefined,
    security: unlessEmpty(schemes) && { ...(bearer && BEARER_SECURITY), schemes: Object.fromEntries(schemes) },
    extensions: newest === undefined ? undefined : { openapi: { openapi: newest } },
    source: { format: "openapi", syntax: {} },
  });
  const manifest = memoryFile("openapi.json", "");
  return {
    skill,
    resources: [],
    locate: () => ({}),
    source: { location: name, format: "openapi", manifest, files: () => [], file: () => undefined },
  };
}

const routeOf = ({ http }: BoundOperation): string =>
  `${http.method.toUpperCase()} ${http.path.replace(/\{[^{}]*\}/g, "{}")}`;

/** What its skill said for all operations, each now says for itself. */
function adopt(
  operation: BoundOperation,
  skill: Skill,
  isExternal: boolean,
  prefix: string,
  relocate: (schema: JsonObject) => JsonObject,
): BoundOperation {
  const { input, output, http, description, consequential } = operation;
  const required = (http.rest?.security as JsonObject[] | undefined) ?? skill.security?.required;
  const security = required?.map((each) =>
    Object.fromEntries(Object.entries(each).map(([key, scopes]) => [prefix + key, scopes])),
  );
  const rest = defined({
    servers: skill.servers,
    ...mapEmbeddedSchemas(http.rest, relocate),
    security: security ?? (isExternal ? [] : undefined),
  });
  const hasInstructions = skill.body !== "";
  const loader = skill.modelInvocable === false ? "getManualSkill" : "getSkill";
  return defined({
    ...operation,
    description: hasInstructions
      ? `First get the skill "${skill.name}" with ${loader}. ${description ?? ""}`.trim()
      : description,
    input: relocate(input),
    output: output && relocate(output),
    consequential: needsConfirmation(skill) || consequential,
    http: { ...http, rest },
  });
}

/** A client may cut the text after `keptBytes`. Where that would lose a skill, the way to find it comes first. */
export function catalogueInstructions(skills: readonly Skill[], keptBytes = Infinity): string {
  const offered = skills.filter(({ modelInvocable }) => modelInvocable !== false);
  const usage =
    "When a skill fits the task, call getSkill with its name and follow the instructions. Get the files that they mention with getResource.\n\n";
  const search = `There are ${offered.length} skills. Before you start a task, search them with listSkills and a word or two.\n`;
  let catalogue = "";
  for (const { name, description = "" } of offered) {
    catalogue += `- ${name}: ${shorten(oneLine(description), 300)}\n`;
    if (catalogue.length > CATALOGUE_LENGTH) return usage + search;
  }
  const isKept = new TextEncoder().encode(usage + catalogue).length <= keptBytes;
  return usage + (isKept ? catalogue : `${search}\n${catalogue}`);
}
