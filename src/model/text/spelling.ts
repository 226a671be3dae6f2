import { distance } from "fastest-levenshtein";

const squeezed = (word: string): string => word.toLowerCase().replace(/[\s_-]/g, "");

/** Two neighbours that changed places are one slip, though two edits. */
const isTransposed = (a: string, b: string): boolean =>
  distance(a, b) === 2 && [...a].sort().join() === [...b].sort().join();

/** The known word that `word` is a slip for. The shorter a word, the less it may differ. */
export function likelySpelling(word: string, known: Iterable<string>): string | undefined {
  if (word.length > 100) return undefined;
  const typed = squeezed(word);
  const allowed = typed.length >= 10 ? 2 : typed.length >= 5 ? 1 : 0;
  const gapTo = (candidate: string): number => (isTransposed(typed, candidate) ? 0.5 : distance(typed, candidate));
  const [best] = Array.from(known, (candidate) => ({ candidate, gap: gapTo(squeezed(candidate)) })).sort(
    (a, b) => a.gap - b.gap,
  );
  return best && best.gap <= Math.max(allowed, 0.5) ? best.candidate : undefined;
}
