// Text that a runtime takes for an argument or a command, though nothing says that it is one.

import { diagnostic, listOf } from "../../../model/diagnostics.ts";
import { isLive, PLAIN_TEXT, syntaxOf, type Token, tokensIn } from "../../../model/syntax.ts";
import { declaredCount, positionOf } from "../../lower/arguments.ts";
import { placesOf } from "../../lower/instructions/places.ts";
import { targets as allTargets } from "../../targets.ts";
import type { Rule } from "../rule.ts";

export const placeholderRules: Rule = ({ skill, locate, targets }, report) => {
  const { body } = skill;
  const all = tokensIn(body, skill.arguments);
  if (all.length === 0) return;
  const runtimes = targets.length > 0 ? targets : allTargets.filter(({ isUsual }) => isUsual);
  const actors = (token: Token): string[] =>
    runtimes.filter(({ syntax = PLAIN_TEXT }) => isLive(token, body, syntax)).map(({ title }) => title);
  const tokens = all.filter((token) => isLive(token, body, syntaxOf(skill)) && actors(token).length > 0);
  const at = ({ start, text }: Token) => ({ ...locate("body", start, start + text.length), path: "body" });

  const declared = declaredCount(skill, all);
  const undeclared = tokens.filter(
    (token) => token.kind === "numbered" && positionOf(token, skill, declared) === undefined,
  );
  const [first] = undeclared;
  if (first) {
    const marks = listOf([...new Set(undeclared.map(({ text }) => text))]);
    const message = `${marks} may be replaced by an argument in ${actors(first).join(" and ")}, but the skill declares no such argument.`;
    const counting = runtimes.find(({ syntax }) => syntax?.firstArgument === 0);
    const hint =
      counting && declared > 0 && first.number === declared
        ? `${counting.title} counts from $0, so the last declared argument is $${declared - 1}. Put a backslash before a \`$\` that is text.`
        : "Put a backslash before a `$` that is text. Declare an argument in argument-hint or arguments.";
    report(diagnostic("accidental-placeholder", message, { ...at(first), subject: marks, hint }));
  }

  const commands = tokens.filter(({ kind, command }) => kind === "shell" && command);
  if (commands.length === 0) return;
  const placeOf = placesOf(body);
  const quoted = commands.find(({ start }) => {
    const { span, fence } = placeOf(start);
    return span !== undefined || fence?.isFile;
  });
  if (!quoted) return;
  const where = placeOf(quoted.start).fence ? "a sample file" : "a code span";
  const message = `This stands in ${where}, but ${actors(quoted).join(" and ")} would run what follows the !\` as a command.`;
  const hint = "Put a space between the ! and the backtick.";
  report(diagnostic("accidental-placeholder", message, { ...at(quoted), subject: quoted.command, hint }));
};
