// The one line that says what a source holds and does not offer.

import { type Diagnostic, diagnostic, listOf, plural } from "../../model/diagnostics.ts";
import { nameAtAGlance } from "./glance.ts";
import type { Offer, Why } from "./offer.ts";
import { keyOf } from "./packages.ts";
import { manifestOf } from "./places.ts";

const WORDS: Record<Exclude<Why, "unnamed">, (count: number) => string> = {
  unlisted: (count) => `${plural(count, "skill")} that no manifest lists`,
  internal: (count) => plural(count, "internal skill"),
  fixture: (count) => plural(count, "test fixture"),
  copy: (count) => `${count} ${count === 1 ? "copy" : "copies"}`,
  translation: (count) => plural(count, "translation"),
  nested: (count) => `${plural(count, "skill")} inside another`,
};

export function passedOverLine(
  { skills, packages, passedOver, remotes }: Offer,
  all?: boolean,
): Diagnostic | undefined {
  const told: string[] = [];
  const tell = (names: string[], words: (count: number) => string): unknown =>
    names.length > 0 && told.push(`${words(names.length)} (${listOf([...new Set(names)], 3)})`);
  // Nobody misses what panskill wrote.
  const isTold = ({ writtenBy }: { writtenBy?: string }): boolean => !all && !writtenBy;

  const isMissed = (key: string): boolean => (passedOver.get(key) ?? "unnamed") !== "unnamed";

  const left = skills.filter((each) => isTold(each) && !each.memberOf && isMissed(manifestOf(each)));
  for (const [why, words] of Object.entries(WORDS)) {
    const some = left.filter((each) => passedOver.get(manifestOf(each)) === why);
    // A copy has its original's name.
    tell(
      some.map((each) => (why === "copy" ? (each.origin?.path ?? each.location) : (nameAtAGlance(each) ?? ""))),
      words,
    );
  }
  const parts = packages.flatMap((each) => (each.plugin ? [] : each.parts));
  const leftParts = parts.filter(({ source }) => isTold(source) && isMissed(manifestOf(source)));
  tell(
    leftParts.map(({ path }) => path),
    (count) => `${plural(count, "part")} outside any plugin`,
  );
  const plugins = packages.filter((each) => isTold(each) && isMissed(keyOf(each)));
  tell(
    plugins.map(({ plugin }) => plugin?.name ?? ""),
    (count) => plural(count, "unlisted plugin"),
  );
  const isLocal = told.length > 0;
  tell(all ? [] : remotes.map(({ name = "" }) => name), (count) => plural(count, "remote plugin"));
  if (told.length === 0) return undefined;

  const flags = [left.length > 0 && "--skill", plugins.length + remotes.length > 0 && "--plugin"].filter(Boolean);
  const ways = [
    flags.length > 0 && `${flags.join(" or ")} takes one by its name`,
    isLocal && "--all takes all that lie here",
  ];
  return diagnostic("passed-over", `Passed over ${told.join(", ")}. ${ways.filter(Boolean).join(", and ")}.`);
}
