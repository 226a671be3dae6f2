// The record of the denials that panskill wrote. Most projects have none, and then zod is not loaded for it.

import * as z from "zod";
import type { Document } from "../../model/text/document.ts";
import { parseJson } from "../../model/text/json.ts";
import { validate } from "../../model/text/validate.ts";

const text = z.string();
const RecordSchema = z.object({
  denialsVersion: z.literal(1),
  /** The settings files that panskill made. */
  made: z.array(text),
  /** `name` is what the runtime calls the skill. */
  denials: z.array(z.object({ file: text, name: text, skill: text, owner: text })),
});

export type DenialRecord = z.infer<typeof RecordSchema>;

export const parseRecord = (document: Document): DenialRecord => validate(RecordSchema, parseJson(document), document);
