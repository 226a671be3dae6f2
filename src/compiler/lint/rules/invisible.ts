// Characters that a model reads and a reviewer does not see.

import { diagnostic, placeAt } from "../../../model/diagnostics.ts";
import { type Invisible, invisibleIn } from "../../../model/text/invisible.ts";
import type { Rule } from "../rule.ts";

/** One finding of each kind in a file, at its first place. */
export const invisibleRules: Rule = ({ texts }, report) => {
  for (const { file, text } of texts) {
    const kinds = new Map<boolean, Invisible & { count: number }>();
    for (const found of invisibleIn(text)) {
      const first = kinds.get(found.deceives);
      if (first) first.count++;
      else kinds.set(found.deceives, { ...found, count: 1 });
    }
    for (const { at, length, name, spelled, deceives, count } of kinds.values()) {
      const what = spelled
        ? `Invisible Unicode tags (${name}…) spell "${spelled}" here`
        : `The invisible character ${name} stands here`;
      const message = `${what}${count > 1 ? `, and the file has ${count - 1} more like it` : ""}.`;
      report(
        diagnostic(deceives ? "hidden-text" : "invisible-character", message, {
          ...placeAt(file, text, at, at + length),
          path: "body",
          // A baseline that accepts one hidden text must not accept another.
          subject: deceives ? `${count} × ${spelled || name}` : undefined,
          hint: "Delete it, or write it as an escape where it is meant.",
        }),
      );
    }
  }
};
