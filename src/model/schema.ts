// The IR, described once. Code on the fast path imports only its types, so zod is not loaded there.
import * as z from "zod";

const text = z.string();
const texts = z.array(text);
const object = z.record(text, z.unknown());
const jsonSchema = object.describe("JSON Schema 2020-12. `#/$defs/<name>` refers to the skill's `schemas`.");

export const FormatIdSchema = z.enum(["skill-md", "agentium", "aeon", "openapi", "ir"]);
export const HeaderDialectSchema = z.enum(["graphorin", "stargraph", "clarvis"]);

export const BodySyntaxSchema = z
  .strictObject({
    allArguments: z.boolean().optional().describe("`$ARGUMENTS` is replaced."),
    firstArgument: z.literal([0, 1]).optional().describe("`$N` is replaced, counting from this number."),
    lastTakesRest: z.boolean().optional().describe("The highest `$N` takes all the remaining arguments."),
    namedArguments: z.boolean().optional().describe("`$ARGUMENTS[N]` and `$name` are replaced."),
    indexedArguments: z.boolean().optional().describe("`$ARGUMENTS[N]` is replaced, though `$name` is not."),
    escape: z.boolean().optional().describe("A backslash before `$` keeps an argument literal."),
    shell: z
      .enum(["after-space", "anywhere"])
      .optional()
      .describe("Where !`command` runs, and `@path` attaches a file."),
    shellFence: z.boolean().optional().describe("A fence opened with ```! runs."),
    variables: z.boolean().optional().describe("Variables such as CLAUDE_SKILL_DIR, in braces, are replaced."),
    inputs: z.boolean().optional().describe("`input:name`, in braces after a `$`, is replaced."),
    braces: z.boolean().optional().describe("`{{args}}` is replaced, `!{command}` runs and `@{path}` attaches a file."),
  })
  .describe("What a runtime replaces or runs in a body. Empty means that all is text.");

const HttpSchema = z.strictObject({
  method: text.regex(/^[a-z][a-z\d_-]*$/).describe("In lower case."),
  path: text,
  parameters: z
    .array(z.looseObject({ name: text, in: text, property: text.optional() }))
    .optional()
    .describe("Inputs that travel outside the body. `property` is the input's name where that differs."),
  body: z
    .strictObject({ mediaType: text, property: text.optional() })
    .optional()
    .describe("The body is the input `property` or, without one, all inputs that are no parameters."),
  response: z.strictObject({ status: text, mediaType: text }).optional().describe("Where the output is."),
  rest: object
    .optional()
    .describe("The remainder of the OpenAPI operation. `#/components/…` refers to `extensions.openapi.components`."),
});

const OperationSchema = z.strictObject({
  name: text.min(1),
  summary: text.optional(),
  description: text.optional(),
  input: jsonSchema,
  output: jsonSchema.optional(),
  inputOrder: texts.optional().describe("The order of the inputs, which canonical JSON would lose."),
  outputOrder: texts.optional(),
  consequential: z.boolean().optional().describe("The user confirms each call."),
  http: HttpSchema.optional().describe("Present when an existing API answers the operation."),
  extensions: z.record(text, object).optional(),
});

const SourceSchema = z.strictObject({
  format: FormatIdSchema.exclude(["ir"]),
  dialect: text.optional().describe("The runtime that the skill was written for, where that is known."),
  command: z.literal(true).optional().describe("It was a command, in which a `$1` needs no declaring."),
  ignores: texts.optional().describe("Those of the skill's keys that grant nothing in that runtime."),
  syntax: BodySyntaxSchema.optional().describe("Stated where it matters and is not the usual SKILL.md syntax."),
  header: text.optional().describe("The frontmatter as written, for its comments, order and quoting."),
  crlf: z.literal(true).optional().describe("Every line of the SKILL.md ended in CRLF."),
});

export const SkillSchema = z
  .strictObject({
    irVersion: z.literal(1),
    name: text.min(1).describe("The identifier."),
    title: text.optional().describe("The display name."),
    description: text.optional().describe("When to use the skill."),
    body: text.describe("The instructions, verbatim."),
    version: text.optional(),
    namespace: text.optional(),
    license: text.optional(),
    compatibility: text.optional(),
    metadata: object.optional(),

    whenToUse: text.optional(),
    triggers: texts.optional().describe("Requests that should start the skill."),
    paths: texts.optional().describe("The model starts the skill only for files that match."),
    modelInvocable: z.boolean().optional(),
    userInvocable: z.boolean().optional(),
    argumentHint: text.optional(),
    arguments: texts.optional().describe("Names for the positional arguments."),
    context: text.optional().describe("`fork` runs the skill in a subagent."),
    editorVariables: texts.optional().describe("Those in the body that an editor fills in, such as `selection`."),

    allowedTools: texts.optional().describe("Tools that run without asking."),
    deniedTools: texts.optional().describe("Tools that are taken away."),
    onlyTools: texts.optional().describe("The only tools that it has, as its runtime names them."),
    runsAs: text.optional().describe("The agent of its runtime that runs it, and whose limits then hold."),
    callableTools: texts.optional().describe("Tools that the skill may call. This approves nothing."),
    requirements: texts.optional().describe("Capabilities that the host must grant."),

    operations: z.array(OperationSchema).optional(),
    schemas: z.record(text, jsonSchema).optional().describe("Schemas too large or too circular to inline."),
    servers: z.array(z.looseObject({ url: text })).optional(),
    security: z
      .strictObject({ schemes: z.record(text, object).optional(), required: z.array(object).optional() })
      .optional(),
    steps: z.array(z.looseObject({ order: z.int().min(0), description: text, type: text })).optional(),
    examples: z.array(z.strictObject({ input: object, output: object.optional() })).optional(),
    governance: z
      .looseObject({ requiresApproval: z.boolean(), dataClasses: texts, regulatoryMappings: texts })
      .optional(),
    provenance: z
      .looseObject({ sourceArtifactIds: texts, extractionRunId: text, authoredBy: text, authorizedAt: text })
      .optional(),
    signature: z
      .strictObject({ scheme: z.enum(["aeon", "graphorin"]), block: object, covers: text })
      .optional()
      .describe("An embedded signature, unverified. It is written only over content with the digest `covers`."),

    extensions: z
      .record(text.regex(/^[a-z][a-z-]*$/), object)
      .optional()
      .describe("What one dialect alone knows. `skill-md` holds frontmatter keys that none knows."),
    files: z.array(z.strictObject({ path: text.min(1), executable: z.literal(true).optional() })).optional(),
    source: SourceSchema,
  })
  .meta({ title: "panskill IR" });

export type Skill = z.infer<typeof SkillSchema>;
export type Operation = z.infer<typeof OperationSchema>;
export type HttpBinding = z.infer<typeof HttpSchema>;
export type BodySyntax = z.infer<typeof BodySyntaxSchema>;
