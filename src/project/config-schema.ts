// The shape of panskill.config.yaml.

import * as z from "zod";
import { ApisSchema } from "../compiler/settings/apis-schema.ts";
import { OverrideSchema } from "../compiler/settings/schema.ts";
import { targets } from "../compiler/targets.ts";
import { projectSchemas } from "../model/options-schema.ts";

const text = z.string().min(1);
const oneOrMore = (item: z.ZodType<string>) => z.union([item, z.array(item).min(1)]);
const target = z.union([z.enum(targets.map(({ name }) => name)), text]);
const rules = z.record(text, z.enum(["off", "info", "warning", "error"]));

export const ConfigSchema = z
  .strictObject({
    configVersion: z.literal(1).optional(),
    source: oneOrMore(text).optional().describe("The folders that hold the skills. The default is `skills`."),
    targets: oneOrMore(target).describe("Target names, or paths of target files."),
    out: text.optional().describe("Gets `<target>/<name>/` for targets that read no folder. The default is `dist`."),
    plugin: oneOrMore(text).optional().describe("Only the plugins that match these globs."),
    skill: oneOrMore(text).optional().describe("Only the skills and commands that match these globs."),
    exclude: oneOrMore(text)
      .optional()
      .describe("Globs for the names or paths of skills, plugins and parts to leave out."),
    all: z
      .boolean()
      .optional()
      .describe("`false` takes only what the source offers, as `convert` does. The default is `true`."),
    ...projectSchemas(text),
    apis: ApisSchema.optional(),
    skills: z
      .record(text, z.record(text, z.union([z.literal(false), OverrideSchema])))
      .optional()
      .describe("By skill and then by target: `false` to opt out, or frontmatter to override."),
    rules: rules.optional().describe("The severity of a rule of `check`, or of a warning of `build`, by its code."),
    rulesByPath: z
      .record(text, rules)
      .optional()
      .describe("The same for the files and folders that a glob matches, from the config's folder. The last one wins."),
  })
  .meta({ title: "panskill config" });

export type Config = z.infer<typeof ConfigSchema>;

export const configJsonSchema = (): unknown => z.toJSONSchema(ConfigSchema, { reused: "ref" });
