// A field of the IR under the key that its author wrote.
import { plural } from "../../model/diagnostics.ts";
import type { LoadedSkill } from "../../model/format.ts";

/** For a field that no key states, as where a command is manual-only by its kind. */
const WORDS = new Map([
  ["body", "instructions"],
  ["modelInvocable", "manual-only"],
]);

/** An API may have a thousand operations, so more than this many of one kind that fare alike count as one. */
const MOST_APART = 3;
const KINDS = new Map([
  ["operations", "operation"],
  ["files", "file"],
  ["metadata", "metadata key"],
]);

function keyFor(field: string, { locate, source, skill }: LoadedSkill): string {
  // In these formats a key such as `inputs` states the one operation, and it is panskill that names it.
  const isUnnamed = field.startsWith("operations.") && ["aeon", "skill-md"].includes(source.format);
  if (field.includes(".") && !isUnnamed) return field.replace(/^(extensions\.[^.]+|operations|files)\./, "");
  const { line, column, excerpt = "", excerptColumn = 1 } = field === "body" ? {} : locate(field);
  // A field that is not found is placed at the file's start.
  const [, key] =
    (line === 1 && column === 1 ? null : /^["']?([\w.-]+)["']? ?:/.exec(excerpt.slice(excerptColumn - 1))) ?? [];
  // An API's `title` gives its name too.
  const isAnothers = key !== field && Object.hasOwn(skill, key ?? "") && locate(key ?? "").line === line;
  return (
    (isAnothers ? undefined : key) ??
    WORDS.get(field) ??
    field.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
  );
}

/** Fields under one label each. `fateOf` tells which fare alike. */
export function folded(fields: readonly string[], fateOf: (field: string) => string, loaded: LoadedSkill) {
  const nounOf = (field: string): string | undefined => KINDS.get(field.split(".", 1)[0] as string);
  const groups = new Map<string, string[]>();
  for (const field of fields) {
    const key = nounOf(field) ? `${nounOf(field)}\0${fateOf(field)}` : field;
    if (!groups.get(key)?.push(field)) groups.set(key, [field]);
  }
  return [...groups.values()].flatMap((group) => {
    const field = group[0] as string;
    return group.length > MOST_APART
      ? { field, fields: group, label: plural(group.length, nounOf(field) ?? "field") }
      : group.map((each) => ({ field: each, fields: [each], label: keyFor(each, loaded) }));
  });
}
