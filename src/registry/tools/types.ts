import type { CallOptions } from "../../io/http/options.ts";
import type { JsonObject } from "../../model/json.ts";

/** Gets an input that fits the operation's schema, and gives its output. */
export type OperationHandler = (
  input: JsonObject,
  call: { skill: string; operation: string; signal?: AbortSignal },
) => unknown;

/** By the skill's name: one handler for all its operations, or one for each by the operation's name. */
export type Handlers = Record<string, OperationHandler | Record<string, OperationHandler>>;

export interface ToolOptions extends CallOptions {
  /** They answer in the place of an API or a module, and are the only way to answer an Aeon skill's operation. */
  handlers?: Handlers;
  /** Import each skill.json module into this process, and offer its tools. */
  runModules?: boolean;
  /** Offer a skill that limits the model's tools, with the limit as an instruction. */
  allowUnenforced?: boolean;
}

/** A JSON Schema that refers to nothing outside itself. Its type fits those that the frameworks have for one. */
export type ToolSchema = { type: "object"; properties?: Record<string, object>; required?: string[] };

/** A tool for a model, in no framework's terms. */
export interface SkillTool {
  /** Up to 64 letters, digits, `_` and `-`, which every model's API takes. */
  name: string;
  description: string;
  /** An input whose name some models' APIs refuse, such as `filter[id]`, is `filter_id` here. `execute` takes either. */
  inputSchema: ToolSchema;
  /** Absent where the result is text, or may be anything. */
  outputSchema?: ToolSchema;
  /** The user should confirm each call: the operation says so, its HTTP method is not safe, or the skill needs approval. */
  consequential: boolean;
  /** A wrong input is a RequestError, whose message tells the model what to mend. It never asks the user. */
  execute(input: unknown, options?: { abortSignal?: AbortSignal }): Promise<unknown>;
}
