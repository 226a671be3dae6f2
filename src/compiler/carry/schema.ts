// panskill.json: what an output lacks of its source. Each entry names, as `seen`, the digest of what the
// output said when it was written. If the output says something else now, it was edited, and the edit wins.
import * as z from "zod";
import { LIMITS } from "../../model/limits.ts";
import { BodySyntaxSchema, HeaderDialectSchema, SkillSchema } from "../../model/schema.ts";
import type { Delta } from "./delta.ts";
import { UNDO_LIMITS } from "./undo.ts";

const text = z.string();
const offset = z.int().min(0);
const pieces = z.array(z.union([text, z.tuple([offset, offset])]));
const patch = z.strictObject({ seen: text, text: pieces });

const reference = z.strictObject({
  start: offset,
  was: text.max(LIMITS.pathLength),
  now: text.optional(),
  form: z.enum(["link", "path", "command", "call", "name", "subagent"]),
  to: text,
});

const delta: z.ZodType<Delta> = z.lazy(() =>
  z
    .strictObject({ set: z.unknown(), drop: z.literal(true), text: pieces, keys: z.record(text, delta) })
    .partial()
    .describe("One of: a new value, no value, a text in pieces, or a change to some keys."),
);

export const CarrySchema = z
  .strictObject({
    carryVersion: z.literal([1, 2]).describe("2 stands beside an API document whose named schemas are read as shared."),
    target: z
      .strictObject({
        name: text,
        header: HeaderDialectSchema.optional(),
        syntax: BodySyntaxSchema.optional(),
        toolNames: z.record(text, text).optional(),
        hidesUndescribed: z.boolean().optional(),
        ignores: z.array(text).optional(),
      })
      .describe("How to read the output."),
    source: SkillSchema.shape.source.pick({ format: true, dialect: true, command: true, ignores: true, crlf: true }),
    alias: text.min(1).optional().describe("The name that it goes by, since another skill has its own."),
    fields: z.record(text, z.strictObject({ seen: text.optional(), restore: delta })).optional(),
    operationOrder: z.array(text).optional(),
    header: patch.optional().describe("The frontmatter as written, from the output's, or else from its description."),
    body: z
      .strictObject({
        prose: z
          .array(z.strictObject({ starts: text.min(1), length: offset, seen: text, fields: z.array(text) }))
          .optional()
          .describe("Generated sections, to be taken out."),
        seen: text,
        text: pieces.optional(),
        undo: z
          .array(z.tuple([text.min(1).max(UNDO_LIMITS.length), text]))
          .max(UNDO_LIMITS.pairs)
          .optional()
          .describe("Each rewrite as it was written and as the source had it, for a body that was edited since."),
        syntax: BodySyntaxSchema.optional(),
        placeholders: z.array(text).optional().describe("The placeholders of the source that the output still holds."),
        commands: z.array(text).optional().describe("Digests of the inline commands that the source had."),
      })
      .optional(),
    files: z
      .strictObject({
        generated: z.record(text, text).optional(),
        renamed: z.record(text, text).optional(),
        changed: z.record(text, patch).optional(),
        policy: text.optional().describe("The text of agents/openai.yaml, where that was left out."),
      })
      .optional(),
    signatures: z
      .record(text, z.strictObject({ seen: text, text }))
      .optional()
      .describe("Other tools' signatures, by their paths. Each comes back beside files with the digest `seen`."),
    references: z
      .strictObject({
        texts: z
          .record(text, z.strictObject({ seen: text, references: z.array(reference) }))
          .describe("By the path that each had. The body has the empty one."),
        files: z
          .record(text, z.strictObject({ path: text, seen: text }))
          .optional()
          .describe("Those that came along, by the path that each had."),
        skills: z.record(text, z.strictObject({ name: text, folder: text })).optional(),
      })
      .optional()
      .describe("What the source referred to outside its folder."),
  })
  .meta({ title: "panskill carry file" });

export type Carry = z.infer<typeof CarrySchema>;
