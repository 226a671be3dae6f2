import { apartFromPlugin } from "../../compiler/bundle/plugin.ts";
import { consentTo } from "../../compiler/review/consent.ts";
import { type Grant, type Review, reviewOf } from "../../compiler/review/index.ts";
import { unlessEmpty } from "../../model/json.ts";
import type { Item } from "./item.ts";
import type { LockedSkill } from "./lock.ts";

/** What the lock file keeps, to hold the next version against. */
export type Accepted = Pick<LockedSkill, "ownVersion" | "grants" | "restrictions">;

/** Without what the source states and no copy gets. The skill gains that once it does reach a copy. */
export async function asInstalled({ skill }: Pick<Item, "skill">, review: Review): Promise<Review> {
  if (!skill) return review;
  const { ignores = [] } = skill.skill.source;
  // A plugin's guard does not come along, so its skills approve no tool.
  const isGuarded = (await apartFromPlugin(skill, new Set(), () => {})) !== skill;
  const isWithheld = ({ kind, target }: Grant): boolean =>
    (kind === "tool" && (isGuarded || (!target && ignores.includes("allowed-tools")))) ||
    (kind === "hook" && !target && ignores.includes("hooks"));
  return { ...review, grants: review.grants.filter((each) => !isWithheld(each)) };
}

export function acceptedOf(item: Pick<Item, "skill">, review: Review): Accepted {
  const { grants, restrictions } = consentTo(review);
  return { ownVersion: ownVersionOf(item), grants, restrictions: unlessEmpty(restrictions) };
}

/** For a version that the user has accepted already. */
export const acceptedAs = async (item: Item): Promise<Accepted> =>
  acceptedOf(item, await asInstalled(item, await reviewOf(item.skill ?? item.subagent, { files: item.files })));

export function ownVersionOf({ skill }: Pick<Item, "skill">): string | undefined {
  const stated = skill?.skill.version ?? skill?.skill.metadata?.version;
  return typeof stated === "string" ? stated : undefined;
}
