// What a new version may do that the old one could not. Only statements are compared, so a line that moves is no news.

import { sha256 } from "#sha256";
import { splitList } from "../../formats/skill-md/vocabulary.ts";
import { type Fact, type Grant, type GrantKind, type Review, statementOf } from "./facts.ts";

/** A review as the lock file keeps it. */
export interface Consent {
  grants: string[];
  restrictions: string[];
}

export interface Gains {
  gains: Grant[];
  /** The restrictions that no longer hold, as the lock file states them. */
  losses: string[];
}

/** A host or a comment is text like any other, and what a carry file did restore is stated by its own kind. */
const ONLY_TEXT: GrantKind[] = ["host", "comment", "carry"];
const LONGEST = 200;

/** A subagent's tools are among its restrictions, where fewer are no news. */
function recorded(grant: Grant): string {
  const text = statementOf(grant.kind === "subagent" ? { ...grant, value: "" } : grant);
  return text.length > LONGEST ? `${text.slice(0, LONGEST).toWellFormed()}… ${sha256([text]).slice(0, 32)}` : text;
}

const needsConsent = ({ kind }: Grant): boolean => !ONLY_TEXT.includes(kind);
const sorted = (statements: string[]): string[] => [...new Set(statements)].sort();

export const consentTo = ({ grants, restrictions }: Review): Consent => ({
  grants: sorted(grants.filter(needsConsent).map(recorded)),
  restrictions: sorted(restrictions.map(statementOf)),
});

export function gainsOver(before: Consent, { grants, restrictions }: Review): Gains {
  const known = new Set(before.grants);
  const isKnown = (grant: Grant): boolean => andWider(grant, "tool").some((each) => known.has(recorded(each)));
  const held = new Set(restrictions.map(statementOf));
  const reaches = ({ value, target }: Stated, grant: Grant): boolean =>
    (grant.target ?? target) === target && andWider(grant, "tool").some((each) => statementOf(each) === value);
  const holds = (old: Stated): boolean =>
    andWider(old, "denied-tool").some((each) => held.has(statementOf(each))) ||
    (old.kind === "withheld" && !grants.some((each) => reaches(old, each))) ||
    (["only-tools", "paths"].includes(old.kind) && restrictions.some((each) => narrows(each, old)));
  return {
    gains: grants.filter((grant) => needsConsent(grant) && !isKnown(grant)),
    losses: before.restrictions.filter((each) => !holds(parsed(each))),
  };
}

type Stated = Omit<Fact<string>, "file" | "line">;

/** What holds for all targets holds for one, and `Bash` stands for `Bash(git:*)`. */
function andWider<T extends Stated>(stated: T, toolKind: string): T[] {
  const values = [stated.value, ...(stated.kind === toolKind ? stated.value.split("(", 1) : [])];
  return values.flatMap((value) => [stated.target, undefined].map((target) => ({ ...stated, value, target })));
}

function narrows({ kind, value, target }: Stated, old: Stated): boolean {
  const before = splitList(old.value, /,/);
  const now = splitList(value, /,/);
  // A pattern with `!` takes paths away, so it has to stay.
  const isWithin =
    now.every((item) => before.includes(item)) && before.every((item) => item[0] !== "!" || now.includes(item));
  return kind === old.kind && (!target || target === old.target) && isWithin && (kind !== "paths" || value !== "");
}

function parsed(statement: string): Stated {
  const [, kind = "", target, value = ""] = /^([^@ ]*)(?:@(\S*))? ?(.*)$/s.exec(statement) ?? [];
  return { kind, target, value };
}
