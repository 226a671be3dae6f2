// What a carry file adds is measured: the skill is read without it, and as if its source were trusted.

import { attempt } from "../../model/diagnostics.ts";
import { CARRY_FILE } from "../../model/files.ts";
import type { LoadedSkill, SkillSource } from "../../model/format.ts";
import { joinPath } from "../../model/paths.ts";
import { readSkill } from "../read.ts";
import { textOf } from "../references/texts.ts";
import { beyond, fact, type Grant, type Review, statementOf } from "./facts.ts";
import { powersOf } from "./powers.ts";

const ignore = (): void => {};

async function grantsOf(source: SkillSource): Promise<Grant[]> {
  const bare = { ...source, untrusted: undefined, outside: undefined, files: () => [] };
  const loaded = await attempt(undefined, ignore, () => readSkill(bare, {}, ignore));
  return loaded ? powersOf(loaded).grants : [];
}

/** `powers`, each at the file that states it, and a `carry` fact for each that only the carry file can give. */
export async function withCarried({ source }: LoadedSkill, powers: Review): Promise<Review> {
  const alone = await grantsOf({ ...source, file: (path) => (path === CARRY_FILE ? undefined : source.file(path)) });
  const carried = beyond(await grantsOf(source), alone);
  const carry = source.file(CARRY_FILE);
  const lines = (carried.length > 0 && carry && textOf(carry)?.split("\n")) || [];
  const inCarry = (grant: Grant): Grant => {
    const start = JSON.stringify(grant.value.slice(grant.value.indexOf(": ") + 1).trim()).slice(1, -1);
    const line = Math.max(1, 1 + lines.findIndex((each) => each.includes(start)));
    return { ...grant, file: joinPath(source.location, CARRY_FILE), line };
  };
  const placed = new Map([...alone, ...carried.map(inCarry)].map((each) => [statementOf(each), each]));
  const at = (grant: Grant): Grant => placed.get(statementOf(grant)) ?? grant;
  const restored = carried.map((each) => fact("carry", statementOf(each), at(each)));
  return { ...powers, grants: [...powers.grants.map(at), ...restored] };
}
