// What an index says. Anyone may have written it, so a field or an entry that panskill does not know spoils no other.

import { defined, isObject, isTextList, type JsonObject } from "../model/json.ts";
import type { IndexEntry, KeyMove, Withdrawal } from "./index-schema.ts";

export const INDEX_SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";
export const LISTED_NAME = /^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/;
export const DIGEST = /^sha256:[0-9a-f]{64}$/;

export interface IndexContents {
  skills: IndexEntry[];
  restricted: IndexEntry[];
  withdrawn: Withdrawal[];
  keyMoves: KeyMove[];
  /** The entries that cannot be used. */
  skipped: { name: string; reason: string }[];
}

/** Takes the value of index.json, or the predicate of its signature. */
export function contentsOf({ skills, restricted, withdrawn, keyMoves }: JsonObject): IndexContents {
  const skipped: IndexContents["skipped"] = [];
  const entriesIn = (list: unknown): IndexEntry[] =>
    objectsIn(list).flatMap((entry) => {
      const { name, type, description, url, digest, version } = entry;
      const reason = faultOf(entry);
      if (reason) skipped.push({ name: textOf(name) ?? "an entry", reason });
      const known = { name, type, description: textOf(description) ?? "", url, digest, version: textOf(version) };
      return reason ? [] : (defined(known) as IndexEntry);
    });
  return {
    skills: entriesIn(skills),
    restricted: entriesIn(restricted),
    withdrawn: objectsIn(withdrawn).flatMap(withdrawalIn),
    keyMoves: objectsIn(keyMoves).flatMap(keyMoveIn),
    skipped,
  };
}

/** Both lists of an index. */
export const entriesOf = ({ skills, restricted }: IndexContents): IndexEntry[] => [...skills, ...restricted];

const objectsIn = (list: unknown): JsonObject[] => (Array.isArray(list) ? list.filter(isObject) : []);
const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

function faultOf({ name, type, url, digest }: JsonObject): string | undefined {
  if (type !== "skill-md" && type !== "archive") return "its type is neither skill-md nor archive";
  if (!LISTED_NAME.test(textOf(name) ?? "")) return "its name is not one that a skill may have";
  if (!textOf(url)) return "it has no url";
  return DIGEST.test(textOf(digest) ?? "") ? undefined : "it has no SHA-256 digest";
}

// A signature has its keys in another order, so these are built anew: publishing again must give the same bytes.

function withdrawalIn({ name, version, digests, sourceDigest }: JsonObject): Withdrawal | [] {
  if (typeof name !== "string" || typeof version !== "string") return [];
  return defined({ name, version, digests: isTextList(digests) ? digests : [], sourceDigest: textOf(sourceDigest) });
}

const keyMoveIn = ({ from, to, sig }: JsonObject): KeyMove | [] =>
  isTextList([from, to, sig]) ? ({ from, to, sig } as KeyMove) : [];
