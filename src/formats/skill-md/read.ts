import { diagnostic, fail, type Report } from "../../model/diagnostics.ts";
import { type Fields, skillFrom } from "../../model/fields.ts";
import type { Locate, ReadContext, Reading, SkillSource } from "../../model/format.ts";
import { defined, type JsonObject, omit } from "../../model/json.ts";
import type { Skill } from "../../model/schema.ts";
import { statedSyntax } from "../../model/syntax.ts";
import { type Document, documentOf, isCrlf, namedFile, placeIn, withoutBom } from "../../model/text/document.ts";
import { printYaml } from "../../model/text/yaml.ts";
import { decodeHeader, hasIdleTools, idleTools } from "./decode.ts";
import { describe } from "./describe.ts";
import { DIALECTS, detectDialect } from "./dialects/index.ts";
import { fenced, type Header, headerFrom, signedContent, stretchesOf, withEntries } from "./header.ts";
import { linePlaces, readLeniently, repairWarning } from "./lenient.ts";
import { locatorIn } from "./locate.ts";
import { readPolicy } from "./policy-file.ts";
import { lacksFrontmatter, splitFrontmatter } from "./split.ts";

/** A file of instructions under a header, before its keys are given a meaning. */
export interface Parsed {
  header: Header;
  body: string;
  locate: Locate;
  crlf?: boolean;
  /** The file ends with the closing fence. */
  endsAtFence?: boolean;
}

export function read(source: SkillSource, context: ReadContext): Reading {
  const { report, describesItself } = context;
  const document = documentOf(source.manifest, source.location);
  const parsed = readMarkdown(document, report, describesItself);
  const { path } = source.manifest;
  if (path !== "SKILL.md" && source.folderName !== undefined) {
    report(
      diagnostic("manifest-case", `On Linux, no runtime finds ${path}.`, {
        file: document.file,
        expected: "SKILL.md",
        hint: "Rename the file.",
      }),
    );
  }
  const isDerived = describesItself && parsed.body.trim() !== "" && !nearMissIn(parsed.header.data);
  return skillIn(source, isDerived ? withDescription(parsed, nameOfPlace(source), report) : parsed, context);
}

export function readMarkdown({ file, text: typed }: Document, report: Report, isHeaderOptional = false): Parsed {
  const crlf = isCrlf(typed);
  const text = crlf || (typed.includes("\r") && !typed.includes("\n")) ? typed.replace(/\r\n?/g, "\n") : typed;
  if (isHeaderOptional && lacksFrontmatter(text)) {
    const body = withoutBom(text);
    return { header: headerFrom({}), body, locate: locatorIn({ file, text: body }, 0), crlf };
  }
  const document = { file, text };
  const { yaml, yamlStart, bodyStart, untidy } = splitFrontmatter(document);
  if (untidy) report(repairWarning(untidy, placeIn(document, 0)));
  return {
    header: readLeniently(yaml.replace(/\r\n?/g, "\n"), linePlaces(document, yamlStart), report),
    body: text.slice(bodyStart),
    locate: locatorIn(document, bodyStart),
    crlf,
    endsAtFence: text[bodyStart - 1] !== "\n",
  };
}

/** Takes a description from the instructions, if the header has none. */
export function withDescription(parsed: Parsed, name: string, report: Report): Parsed {
  const { header, body, locate } = parsed;
  const stated = header.data.description ?? "";
  if (typeof stated !== "string" || !isBlank(stated)) return parsed;
  const description = describe(body) ?? `The ${name} command.`;
  const message = `There is no description, so it is taken from the text: ${description}`;
  report(diagnostic("field-derived", message, { ...locate("description"), path: "description" }));
  return { ...parsed, header: withEntries(header, { description }) };
}

const nameOfPlace = ({ folderName, manifest }: SkillSource): string =>
  folderName || manifest.path.replace(/\.[^.]*$/, "") || "skill";

/** `known` are fields that no key of the header holds. */
export function skillIn(source: SkillSource, parsed: Parsed, context: ReadContext, known?: Fields): Reading {
  const { header, body, locate, crlf } = parsed;
  const { report, dialect } = context;
  const headerDialect = dialect ? dialect.header : detectDialect(header.data);
  const requireFile = (key: string, named: string) => namedFile(source, key, named, () => locate(key));
  const fields = decodeHeader(header.data, headerDialect, { locate, requireFile, ...context });
  if (!dialect && source.command === undefined && hasIdleTools(fields)) report(idleTools(locate("tools")));
  if (source.folderName !== undefined) readPolicy(source, fields, report);
  if (isBlank(fields.get("name"))) fields.set("name", nameOfPlace(source));
  if (isBlank(fields.get("description"))) excuseDescription(fields, header.data, context, locate);

  for (const [field, value] of known ?? []) fields.set(field, value);
  fields.set("body", body);
  const signature = fields.get("signature") as Skill["signature"];
  if (signature) fields.set("signature", { ...signature, covers: signedContent(header.data, body) });
  // No header dialect has syntax in its body. But a file may be meant for Claude Code too, which its keys then tell.
  const isShared =
    fields.has("argumentHint") ||
    fields.has("arguments") ||
    !(headerDialect && DIALECTS[headerDialect].detect(omit(header.data, ["metadata"])));
  const syntax = dialect ? (dialect.syntax ?? {}) : isShared ? undefined : {};
  const origin = defined({
    format: "skill-md" as const,
    dialect: dialect?.name ?? headerDialect,
    command: source.command !== undefined || undefined,
    ignores: dialect?.ignores,
    syntax: syntax && statedSyntax(syntax, body, fields.get("arguments") as string[] | undefined),
    header: fenced(withName(header, fields.get("name")), parsed.endsAtFence ? "" : "\n"),
    crlf: crlf || undefined,
  });
  return { skill: skillFrom(fields, origin), locate };
}

/** Several runtimes drop a skill that leaves its name to the folder. */
const withName = (header: Header, name: unknown): string =>
  "name" in header.data || "graphorin-name" in header.data || !stretchesOf(header)
    ? header.yaml
    : printYaml({ name }) + header.yaml;

const isBlank = (text: unknown): boolean => text === undefined || (text as string).trim() === "";

const nearMissIn = (data: JsonObject): string | undefined =>
  Object.keys(data).find((key) => key !== "description" && /^\s*desc/i.test(key));

/** Only a manual-only skill can do without a description: the model never chooses it. */
function excuseDescription(fields: Fields, data: JsonObject, { dialect }: ReadContext, locate: Locate): void {
  fields.delete("description");
  if (dialect?.hidesUndescribed) fields.set("modelInvocable", false);
  if (fields.get("modelInvocable") === false) return;
  const nearMiss = nearMissIn(data);
  fail("missing-description", "The frontmatter has no description.", {
    ...locate(nearMiss ?? "description"),
    path: "description",
    expected: "text that says what the skill does and when to use it",
    actual: "nothing",
    hint: nearMiss
      ? `Spell "${nearMiss}" as "description".`
      : "Add a line such as `description: Fills in PDF forms. Use when …`.",
  });
}
