// Which `$1` is an argument, and which is a price or a piece of a shell example.
import type { Skill } from "../../model/schema.ts";
import { isLive, syntaxOf, type Token } from "../../model/syntax.ts";

/** How many positional arguments the skill says that it takes. A command is there to take some, so using them is enough. */
export function declaredCount(skill: Skill, tokens: readonly Token[]): number {
  if (skill.arguments) return skill.arguments.length;
  if (skill.argumentHint !== undefined) return placesIn(skill.argumentHint).length;
  // A runtime without named arguments has no way to declare them but to use them in order.
  const syntax = syntaxOf(skill);
  if ((syntax.namedArguments && !skill.source.command) || syntax.firstArgument === undefined) return 0;
  const used = new Set(
    tokens.filter((token) => token.kind === "numbered" && !isAmount(token, skill.body)).map(({ number }) => number),
  );
  const first = used.has(syntax.firstArgument) ? syntax.firstArgument : 1;
  let count = 0;
  while (used.has(first + count)) count++;
  return count;
}

/** `[file] <new name>` has two places, and so has `file name`. */
export const placesIn = (hint: string): string[] => hint.match(/\[[^[\]]*\]|<[^<>]*>|[^\s[\]<>|]+/g) ?? [];

export const isAmount = ({ start, text }: Token, body: string): boolean =>
  /^([.,]\d|\w)/.test(body.slice(start + text.length, start + text.length + 2));

/** The position, from 0, of the argument that a token stands for. */
export function positionOf(token: Token, skill: Skill, declared: number): number | undefined {
  const syntax = syntaxOf(skill);
  if (token.number === undefined || !isLive(token, skill.body, syntax)) return undefined;
  if (token.kind !== "numbered") return syntax.namedArguments || syntax.indexedArguments ? token.number : undefined;
  const position = token.number - (syntax.firstArgument ?? 0);
  return position >= 0 && position < declared && !isAmount(token, skill.body) ? position : undefined;
}
