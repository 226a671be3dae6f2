import { posix } from "node:path";
import { apartFromPlugin } from "../../compiler/bundle/plugin.ts";
import { consentTo, gainsOver } from "../../compiler/review/consent.ts";
import { type Grant, type Review, reviewOf } from "../../compiler/review/index.ts";
import { own, unlessEmpty } from "../../model/json.ts";
import type { Item } from "./item.ts";
import type { Lock, LockedSkill } from "./lock.ts";
import { homeOf } from "./needs.ts";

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
  return { ...review, grants: review.grants.filter((each) => each.within || !isWithheld(each)) };
}

export function acceptedOf(item: Pick<Item, "skill">, review: Review): Accepted {
  const { grants, restrictions } = consentTo(review);
  return { ownVersion: ownVersionOf(item), grants, restrictions: unlessEmpty(restrictions) };
}

const reviewAsInstalled = async (item: Item): Promise<Review> =>
  asInstalled(item, await reviewOf(item.skill ?? item.subagent, { files: item.files }));

/** For a version that the user has accepted already. */
export const acceptedAs = async (item: Item): Promise<Accepted> => acceptedOf(item, await reviewAsInstalled(item));

/**
 * For an item that is compiled again as it is locked, which nobody is asked about. Its digest covers neither its plugin's
 * guard nor a neighbour's files, so it may have gained all the same. Then there is no result.
 */
export async function acceptedStill(item: Item, entry: LockedSkill, lock: Lock): Promise<Accepted | undefined> {
  const review = await reviewAsInstalled(item);
  const { grants, restrictions = [] } = entry;
  const news = grants && gainsOver({ grants: [...grants, ...ofNeighbours(item, entry, lock)], restrictions }, review);
  return news && news.gains.length + news.losses.length > 0 ? undefined : acceptedOf(item, review);
}

/** What the user has accepted in the files of the skills that lay beside it, as this one would state it. */
function ofNeighbours({ source }: Item, entry: LockedSkill, lock: Lock): string[] {
  const script = "script ";
  return [...lock.values()].flatMap(({ source: from, path = "", grants = [] }) =>
    from === entry.source && own(entry.beside, path)
      ? grants.flatMap((each) => {
          if (!each.startsWith(script)) return each.startsWith("hidden ") ? each : [];
          return script + posix.relative(`/${homeOf(source)}`, posix.join("/", path, each.slice(script.length)));
        })
      : [],
  );
}

export function ownVersionOf({ skill }: Pick<Item, "skill">): string | undefined {
  const stated = skill?.skill.version ?? skill?.skill.metadata?.version;
  return typeof stated === "string" ? stated : undefined;
}
