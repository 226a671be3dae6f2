// Hooks and MCP servers in one line each. They are taken as they stand, so one that no schema accepts still shows.

import { isObject, type JsonObject, stringifyJson } from "../../model/json.ts";

export interface Handler {
  /** Its event, or a server's name. */
  key: string;
  /** Its place in its event's list. */
  index: number;
  /** The start of what it runs, by which a text can be searched for it. */
  start: string;
  text: string;
}

const listed = (value: unknown): unknown[] => [value ?? []].flat();

export function hooksIn(events: unknown): Handler[] {
  return Object.entries(isObject(events) ? events : {}).flatMap(([key, groups]) =>
    listed(groups).flatMap((group, index) => {
      const { matcher, hooks = group } = isObject(group) ? group : ({} as JsonObject);
      const event = matcher ? `${key}(${matcher})` : key;
      return listed(hooks).map((handler) => described(key, index, event, handler));
    }),
  );
}

/** A subagent has a list, whose items are mappings or the names of the user's servers. */
export function serversIn(servers: unknown): Handler[] {
  return listed(servers).flatMap((each) =>
    isObject(each)
      ? Object.entries(each).map(([key, server]) => described(key, 0, key, server))
      : { key: String(each), index: 0, start: String(each), text: String(each) },
  );
}

/** A client runs one of these, and which one may depend on the system. */
const ACTIONS = ["command", "bash", "powershell", "args", "url", "httpUrl", "headersHelper", "prompt"];

/** These decide whether a hook runs, and whether it can block. */
const CONDITIONS = ["if", "async", "asyncRewake", "once", "shell", "cwd", "envFile", "allowedEnvVars"];
/** Only their keys are told, since a value may be a secret. */
const MAPPINGS = ["env", "headers"];

function settingsOf(handler: JsonObject): string[] {
  const named = (key: string, value: unknown): string[] =>
    isObject(value)
      ? Object.keys(value)
          .sort()
          .map((name) => `${key}.${name}`)
      : [];
  return [
    ...CONDITIONS.flatMap((key) => (handler[key] ? `${key}: ${stringifyJson(handler[key])}` : [])),
    ...MAPPINGS.flatMap((key) => named(key, handler[key])),
  ];
}

function described(key: string, index: number, name: string, handler: unknown): Handler {
  const words = isObject(handler) ? ACTIONS.flatMap((action) => listed(handler[action])).map(String) : [];
  const action = words.length > 0 ? words.join(" ").trim() : stringifyJson(handler ?? null);
  const settings = words.length > 0 ? settingsOf(handler as JsonObject).join(", ") : "";
  return { key, index, start: words[0] ?? key, text: `${name}: ${action}${settings && ` (with ${settings})`}` };
}
