import { targets } from "../../src/compiler/targets.ts";

/** What a conversion depends on, apart from the names that it prints. */
function behaviourOf(target) {
  const { name, aliases, title, sources, evidence, isRow, isUsual, isDefault, ...facts } = target;
  const { folders, markers, userMarkers, drops, catalogue, ...behaviour } = facts;
  return JSON.stringify(behaviour, (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value,
  );
}

const firsts = new Map(targets.toReversed().map((target) => [behaviourOf(target), target]));

/** One of each set of targets that compile alike. */
export const distinctTargets = targets.filter((target) => firsts.get(behaviourOf(target)) === target);

/** Each format and consumer, and the usual runtimes. The others differ from these only in limits, keys and syntax. */
export const mainTargets = targets.filter(({ isUsual, folders }) => isUsual || !folders);
