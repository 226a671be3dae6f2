// What a review states. It gives no verdict.

import type { Place } from "../../model/diagnostics.ts";
import { maskLogins } from "../../model/logins.ts";

/** In the order in which a summary shows them. */
export const GRANT_KINDS = {
  tool: "pre-approved tools",
  shell: "inline shell",
  attachment: "attached files",
  hook: "hooks",
  mcp: "MCP servers",
  api: "API origins",
  permission: "other permissions",
  subagent: "subagents",
  script: "scripts",
  carry: "what a carry file would restore",
  hidden: "hidden text",
  comment: "HTML comments",
  host: "hosts",
} as const;

export type GrantKind = keyof typeof GRANT_KINDS;

/** The values of `only-tools` and `paths` are lists, apart by commas. That of `withheld` is a grant that one target does not get. */
export type RestrictionKind =
  | "manual-only"
  | "model-only"
  | "denied-tool"
  | "only-tools"
  | "paths"
  | "agent"
  | "guard"
  | "confirmation"
  | "opt-out"
  | "withheld"
  | "policy";

export interface Fact<Kind extends string> {
  kind: Kind;
  value: string;
  file: string;
  line: number;
  /** The one target whose settings state it. */
  target?: string;
  /** The file of a nested skill or plugin that states it, from the skill's folder. */
  within?: string;
}

/** Something that a skill may do, or that it holds and a reader could miss. */
export type Grant = Fact<GrantKind>;
export type Restriction = Fact<RestrictionKind>;

export interface Review {
  grants: Grant[];
  restrictions: Restriction[];
}

export const fact = <Kind extends string>(kind: Kind, value: string, { file = "", line = 1 }: Place): Fact<Kind> => ({
  kind,
  // What a shell would run is shown, even where it stands in the place of a password.
  value: /[$`;|&<>(]/.test(value) ? value : maskLogins(value),
  file,
  line,
});

/** A fact without its place. Two versions of a skill are compared by these, and the lock file holds them. */
export const statementOf = ({ kind, value, target, within }: Omit<Fact<string>, "file" | "line">): string =>
  `${kind}${target ? `@${target}` : ""}${value && ` ${value}`}${within ? ` (in ${within})` : ""}`;

/** Those of `facts` that `others` do not state. */
export function beyond<T extends Fact<string>>(facts: readonly T[], others: readonly Fact<string>[]): T[] {
  const stated = new Set(others.map(statementOf));
  return facts.filter((each) => !stated.has(statementOf(each)));
}
