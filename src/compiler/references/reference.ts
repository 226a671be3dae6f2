// What a text refers to.

import type { Diagnostic } from "../../model/diagnostics.ts";
import type { Neighbour } from "../../model/format.ts";
import type { Form } from "./mentions.ts";
import { isCommandPath } from "./paths.ts";

export interface Reference {
  start: number;
  was: string;
  form: Form;
  /** The file or folder, from the skill's. For a call, the called skill's folder. */
  to: string;
}

export interface Text {
  text: string;
  references: Reference[];
  broken?: Diagnostic[];
}

export interface OtherSkill {
  /** Its folder, as the references know it. */
  path: string;
  /** Absent where only a carry file remembers it. */
  neighbour?: Neighbour;
  name?: string;
}

export const isCall = ({ form }: { form: Form }): boolean => ["call", "name", "subagent"].includes(form);

export const manifestAt = ({ path, neighbour }: OtherSkill): string =>
  isCommandPath(path) ? path : `${path}/${neighbour?.source.manifest.path}`;
