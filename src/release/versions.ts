// The versions that a publisher gives to skills, in place of their authors'.

import { fail, listOf, UsageError } from "../model/diagnostics.ts";
import type { Skill } from "../model/schema.ts";

const ALL = "";

export class Versions {
  readonly #byName = new Map<string, string>();
  readonly #seen = new Set<string>();

  /** Each is `name@version`, or a version for the skills that no other names. */
  constructor(asked: readonly string[]) {
    for (const text of asked) {
      const [, name = ALL, version] = /^(?:([^@]+)@)?([\w.+-]+)$/.exec(text) ?? [];
      if (!version) throw new UsageError(`"${text}" is no version.`, "Write --set-version 1.2.0, or NAME@1.2.0.");
      this.#byName.set(name, version);
    }
  }

  of({ name, version }: Skill): string | undefined {
    this.#seen.add(name);
    return this.#byName.get(name) ?? this.#byName.get(ALL) ?? version;
  }

  /** After a slip in a name, its skill would go out under the wrong version. */
  requireAllUsed(): void {
    const unknown = [...this.#byName.keys()].filter((name) => name !== ALL && !this.#seen.has(name));
    if (unknown.length > 0) {
      const expected = listOf([...this.#seen], 20) || undefined;
      fail("ref-not-found", `--set-version names ${listOf(unknown)}, which this run does not publish.`, { expected });
    }
  }
}
