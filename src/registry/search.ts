// Ranks skills, or an API's operations, by how well their names and descriptions fit a request.

import { memoized } from "../model/memo.ts";

export interface Searchable {
  readonly name: string;
  readonly description?: string;
}

/** They say nothing of a task, and nearly every description has some. */
const FILLERS = new Set(
  `a about an and any are as at be by can could did do does for from has have how i if in is it its me my of on or our
   please s should some that the their there this to us was we what when where which who why will with would you your`.split(
    /\s+/,
  ),
);

/** Scripts that put no space between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;
/** A name's words share this, so that `pulls/list` fits "list pulls" better than `pulls/list-reviews` does. */
const NAME_WEIGHT = 10;
/** What a word counts that stands only inside another, as "sql" does in "postgresql". */
const PART_WEIGHT = 0.3;
/** More words than this would only cost time. */
const MOST_WORDS = 32;

const fold = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/** Without word breaks to go by, each pair of characters counts as a word. */
const pairsIn = (run: string): string =>
  ` ${[...run].map((character, index, all) => (all.length === 1 ? character : index > 0 ? all[index - 1] + character : "")).join(" ")} `;

const wordsIn = (text: string): string[] =>
  fold(text)
    .replace(UNSPACED, pairsIn)
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** "queries" and "query", "cancelled" and "cancels", "invoicing" and "invoice" come to one stem. */
const stemOf = (word: string): string =>
  word.length <= 3
    ? word
    : word
        .replace(/ies$/, "y")
        .replace(/(?<=[^su])s$/, "")
        .replace(/(?<=.{3})(ing|ed|e)$/, "")
        .replace(/(?<=..)([a-z])\1$/, "$1");

const stemsIn = (text: string): string => ` ${wordsIn(text).map(stemOf).join(" ")} `;

const indexOf = memoized(({ name, description = "" }: Searchable) => {
  const words = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
  return {
    name: stemsIn(`${name} ${words}`),
    share: Math.max(1, NAME_WEIGHT / Math.max(2, wordsIn(words).length)),
    description: stemsIn(description),
    whole: fold(`${name} ${description}`),
  };
});

/** Does now what the first search among such items would. */
export const prepareSearch = (item: Searchable): void => void indexOf(item);

function weightOf(word: string, stem: string, { name, share, description, whole }: ReturnType<typeof indexOf>): number {
  const weight = (name.includes(stem) ? share : 0) + (description.includes(stem) ? 1 : 0);
  return weight || (whole.includes(word) ? PART_WEIGHT : 0);
}

/**
 * The items that hold any word of the query, the best first. Where some hold every word, none that fits worse is given.
 * A blank query gives all, and a tie keeps the order.
 */
export function ranked<T>(items: readonly T[], query: string, textOf: (item: T) => Searchable): T[] {
  if (query.trim() === "") return [...items];
  const all = [...new Set(wordsIn(query))];
  const telling = all.filter((word) => !FILLERS.has(word));
  const words = telling.length > 0 ? telling : all.length > 0 ? all : [fold(query.trim())];
  const rows = items.map((item) => ({ item, index: indexOf(textOf(item)), score: 0, holdsAll: true }));
  for (const word of words.slice(0, MOST_WORDS)) {
    const stem = ` ${stemOf(word)} `;
    const weights = rows.map(({ index }) => weightOf(word, stem, index));
    // A word that few items hold says more.
    const rarity = Math.log(1 + rows.length / Math.max(1, weights.filter(Boolean).length));
    // One more word of the query counts for more than one word in two places.
    for (const [at, row] of rows.entries()) {
      row.score += rarity * Math.sqrt(weights[at] as number);
      row.holdsAll &&= weights[at] !== 0;
    }
  }
  const exact = query.trim().toLowerCase();
  for (const row of rows) if (textOf(row.item).name.toLowerCase() === exact) row.score = Number.MAX_VALUE;
  const found = rows.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const last = found.findLastIndex(({ holdsAll }) => holdsAll);
  return found.slice(0, last === -1 ? undefined : last + 1).map(({ item }) => item);
}
