// A runtime is data: this is the shape of a file in targets/.
import * as z from "zod";
import { PluginClientSchema } from "./plugin-clients.ts";
import { BodySyntaxSchema, FormatIdSchema, HeaderDialectSchema } from "./schema.ts";
import { SubagentsSchema } from "./subagent.ts";

const text = z.string();
const texts = z.array(text);
const count = z.int().min(1);
const flag = (meaning: string) => z.boolean().optional().describe(meaning);

const known = z.enum(["run", "docs", "peer"]).optional();

const EvidenceSchema = z.strictObject({ folders: known, manualOnly: known, limits: known, syntax: known });

const HeaderSchema = z.strictObject({
  dialect: HeaderDialectSchema.optional().describe("Adds that system's own keys."),
  keys: texts.describe("The frontmatter keys that the runtime acts on."),
  ignoredBySome: texts.optional().describe("Those of them that a reader ignores which acts on `allowed-tools`."),
  closed: flag("Any other key is refused. Otherwise keys that only describe the skill may stay."),
  optional: flag("A skill needs no frontmatter, and its text stands in for a missing description."),
  toolList: z.enum(["spaces", "list"]).optional().describe("The one form of `allowed-tools` that it reads."),
  looseValues: flag("A flag may be `yes` or a quoted `true`, and a key may be empty."),
  textMetadata: flag("`metadata` maps text to text."),
  textMetadataKeys: texts.optional().describe("Keys of `metadata` under which a list or a mapping is refused."),
  blockStyle: flag("`{ }` and `[ ]` are refused."),
});

const InstructionsSchema = z.strictObject({
  inAll: BodySyntaxSchema.optional().describe("What each of its clients acts on, if that is less than `syntax`."),
  fullForUser: flag("All of `syntax` acts when the user starts the skill, though not when the model does."),
  inSome: BodySyntaxSchema.optional().describe("What any of its clients acts on, if that is more than `syntax`."),
  erasesUnfilled: flag("A `$5` that has no argument is erased."),
  folder: text.optional().describe("Its own variable for the skill's folder."),
  filesByPath: flag("The model has no folder, and names a file by its path in the skill."),
  tools: texts.optional().describe("Its tools whose names are no common words."),
});

const CommandsSchema = z.strictObject({
  folders: texts.describe("Where a project keeps them."),
  alsoReads: texts.optional().describe("Other runtimes' folders of commands that it reads, without their subfolders."),
  ending: text.describe("How a command's file name ends."),
  areKept: flag("A command is written as one, and called by its groups and name. panskill sets it for a plugin."),
  modelStarts: flag("The model may start one too."),
  syntax: BodySyntaxSchema.optional().describe("What acts in a command, where that is not what acts in a skill."),
});

const OpenApiSchema = z.strictObject({
  version: z.enum(["3.1.0", "3.0.3", "2.0"]),
  instructionsFile: flag("The instructions go into instructions.md."),
  needsServer: flag("The document is of no use without a server."),
  httpsOnly: flag("A server is an absolute https:// URL."),
  plainSchemas: flag("Objects need `properties`; `$ref` may neither be circular nor stand under `allOf`."),
  objectBodies: flag("A request body must be an object."),
  flatRequests: flag("Requests may hold no nested objects, `oneOf`, `anyOf` or `allOf`."),
  parameterPlaces: texts.optional().describe("Where a parameter may travel. Absent means anywhere."),
  wordIds: flag("An `operationId` has only letters, digits and `_`."),
});

const FLAWS = [
  "byte-order-mark",
  "space-above-header",
  "no-name",
  "no-description",
  "no-body",
  "unfit-name",
  "other-folder",
  "long-description",
  "unquoted-colon",
  "invalid-yaml",
  "wrong-type",
  "metadata-not-mapping",
] as const;

const HidingRuleSchema = z.strictObject({
  project: texts.describe("The client's JSON settings in a project, the usual file first. A later file wins."),
  user: texts.describe("The same under `~`."),
  path: texts.describe("Leads to a mapping of name patterns, in which the last match wins."),
  value: text.describe("What hides a skill from the model."),
  agentsKey: text.optional().describe("Leads to the client's agents, whose own rules at `path` come last."),
});

export const TargetSchema = z
  .strictObject({
    targetVersion: z.literal(1).optional(),
    name: text.regex(/^[a-z0-9][a-z0-9-]*$/),
    aliases: texts.optional().describe("Other names that choose a built-in target."),
    title: text,
    format: FormatIdSchema,
    sources: texts.optional().describe("Where these facts come from."),
    evidence: EvidenceSchema.optional().describe(
      "How each fact is known: by running the client, from its own docs or source, or from another tool. Absent is unknown.",
    ),
    isRow: flag("It is a row of targets/table.yaml: only its folders are known."),
    folders: z
      .strictObject({
        project: texts.describe("Folders that it reads, the usual one first."),
        user: texts.describe("The same under `~`."),
        userInSome: texts.optional().describe("Those of `user` that only some of its clients read."),
        own: texts.optional().describe("Folders whose skills were written for this runtime."),
        variable: text.optional().describe("An environment variable that names one more folder."),
        moved: z
          .record(text, texts)
          .optional()
          .describe("Environment variables, each with the folders under `~` that it replaces. `.` is `~` itself."),
        flat: flag("It finds only the skills directly in a folder, and none in a folder of a category."),
        wins: z
          .enum(["user", "own"])
          .optional()
          .describe(
            "Of two skills of one name, the user's wins, or the one in an `own` folder. Otherwise the project's.",
          ),
      })
      .optional(),
    readBy: z
      .union([z.literal("anyone"), texts])
      .optional()
      .describe("Other targets whose clients read this output. A skill's restrictions for them hold here too."),
    markers: texts.optional().describe("Files and folders that show that a project uses the runtime."),
    userMarkers: texts.optional().describe("The same under `~`, where they differ."),
    isUsual: flag("It counts as in use even where nothing shows that, as in `list`."),
    names: z
      .strictObject({
        alphabet: z
          .enum(["kebab", "ascii-kebab", "ascii-word"])
          .optional()
          .describe("Lower-case letters of any script, or of ASCII, with digits and hyphens; or `A-Za-z0-9._-`."),
        maxLength: z.int().min(16).optional(),
        forbiddenWords: texts.optional(),
        reserved: texts.optional(),
      })
      .optional(),
    limits: z
      .strictObject({
        utf16: flag("Lengths count UTF-16 units, so an emoji counts twice."),
        utf8: flag("The description and `compatibility` count bytes."),
        description: count.optional(),
        compatibility: count.optional(),
        instructions: z.int().min(500).optional(),
        operations: count.optional(),
        operationDescription: count.optional(),
        parameterDescription: count.optional(),
        documentBytes: count.optional(),
        skillBytes: count.optional(),
      })
      .optional(),
    manualOnly: z
      .enum(["field", "policy-file", "omit-description", "confirmation", "advisory-confirmation"])
      .optional()
      .describe("How a skill is kept from the model. Without a means, a manual-only skill is refused."),
    manualOnlyKeys: z
      .record(text, z.json())
      .optional()
      .describe("Frontmatter that a manual-only skill needs there, besides the flag."),
    hidingRule: HidingRuleSchema.optional().describe("A setting of the client that keeps one skill from the model."),
    drops: z.array(z.enum(FLAWS)).optional().describe("What makes the runtime pass over a SKILL.md."),
    catalogue: z
      .strictObject({
        characters: count.describe("Room for all names and descriptions, with a context window of 200,000 tokens."),
        entry: count.optional().describe("Where one skill's description is cut."),
      })
      .optional(),
    tools: z
      .strictObject({
        names: z.record(text, text).optional().describe("The runtime's own name for a tool of Claude Code."),
        only: texts.optional().describe("It has a counterpart to these tools of Claude Code and to no other."),
      })
      .optional(),
    call: text
      .regex(/\{name\}/)
      .optional()
      .describe("How a user calls a skill, where that is not `/{name}`."),
    syntax: BodySyntaxSchema.optional(),
    instructions: InstructionsSchema.optional().describe("What a body must say so that it can be followed there."),
    commands: CommandsSchema.optional().describe("Its commands or prompt files, which are read as skills."),
    subagents: SubagentsSchema.optional().describe("Where it keeps subagents, and how it limits their tools."),
    unapprovedShell: flag("Inline shell runs without the user's approval."),
    tagFreeDescription: flag("A description may hold no XML tags."),
    nestedSkills: z.enum(["loaded", "refused"]).optional().describe("What becomes of a SKILL.md inside a skill."),
    isDefault: flag("A project that shows signs of no runtime gets this one."),
    archiveWrapper: flag("An archive holds the skill's folder, not its files at the top."),
    bundle: z.literal("plugin").optional().describe("All skills go into one installable bundle."),
    clients: z.record(text, PluginClientSchema).optional().describe("Those that install the bundle."),
    header: HeaderSchema.optional(),
    openapi: OpenApiSchema.optional(),
  })
  .meta({ title: "panskill target" });

export type Target = z.infer<typeof TargetSchema>;
export type HeaderDialect = NonNullable<z.infer<typeof HeaderSchema>["dialect"]>;
export type FormatId = Target["format"];
export type Evidence = z.infer<typeof EvidenceSchema>;
export type Flaw = (typeof FLAWS)[number];
