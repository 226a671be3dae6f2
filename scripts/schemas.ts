// The zod schemas that are published as JSON Schema, by their file in schemas/.

import { CarrySchema } from "../src/compiler/carry/schema.ts";
import { SubagentCarrySchema } from "../src/compiler/subagents/carry.ts";
import { AeonSkillSchema } from "../src/formats/aeon/schema.ts";
import { SkillJsonSchema } from "../src/formats/agentium/schema.ts";
import { SkillSchema } from "../src/model/schema.ts";
import { TargetSchema } from "../src/model/target.ts";
import { ConfigSchema } from "../src/project/config-schema.ts";
import { LockSchema } from "../src/project/install/lock-schema.ts";
import { StatementSchema } from "../src/signing/read-statement.ts";

export const SCHEMAS = {
  "skill.ir.schema.json": SkillSchema,
  "skill.schema.json": SkillJsonSchema,
  "skill.aeon.schema.json": AeonSkillSchema,
  "target.schema.json": TargetSchema,
  "carry.schema.json": CarrySchema,
  "subagent-carry.schema.json": SubagentCarrySchema,
  "config.schema.json": ConfigSchema,
  "lock.schema.json": LockSchema,
  "statement.schema.json": StatementSchema,
};
