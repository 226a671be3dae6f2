// What the locked sources have gained and lost. An update installs none of it, and a dry run tells of it.

import { manifestOf, withoutBuilds } from "../../compiler/read-each.ts";
import { isAddress } from "../../io/kinds.ts";
import { type OpenOptions, openSources } from "../../io/open.ts";
import type { Origin, Pin } from "../../model/format.ts";
import type { Base } from "../plan/runtime-folders.ts";
import { candidatesIn, idOf } from "./candidates.ts";
import type { Lock, LockedSkill } from "./lock.ts";
import type { InstallOptions } from "./options.ts";
import { choiceAt } from "./runtimes.ts";

export interface Upstream {
  source: string;
  /** What it offers now, and did not at the locked commit or version. */
  added: string[];
  /** What else it offers and is not installed. A folder or an index does not tell since when. */
  others: string[];
  /** What is installed, and it no longer has. */
  gone: string[];
}

interface Seen {
  /** Where it has skills that are not installed: one of its entries, and where that source stands now. */
  rest?: { entry: LockedSkill; now: Origin };
  gone: string[];
}

export class Survey {
  readonly #base: Base;
  readonly #lock: Lock;
  readonly #options: InstallOptions;
  readonly #sources = new Map<string, Seen>();

  constructor(base: Base, lock: Lock, options: InstallOptions) {
    this.#base = base;
    this.#lock = lock;
    this.#options = options;
  }

  hasMore(source: string, entry: LockedSkill, now: Origin): void {
    this.#of(source).rest = { entry, now };
  }

  lost(source: string, id: string): void {
    this.#of(source).gone.push(id);
  }

  /** `coming` are the ids that the update itself installs. */
  async result(coming: ReadonlySet<string>): Promise<Upstream[]> {
    const all: Upstream[] = [];
    for (const [source, { rest, gone }] of this.#sources) {
      const offered = rest && (rest.now.listed ?? (await this.#offered(rest.entry, rest.now.pin)));
      const absent = (offered ?? []).filter((id) => !this.#lock.has(id) && !coming.has(id)).sort();
      const hasHistory = absent.length > 0 && rest && !rest.entry.archive && isAddress(source);
      const before = hasHistory ? await this.#offered(rest.entry, rest.entry) : undefined;
      const known = new Set(before);
      const [added, others] = before ? [absent.filter((id) => !known.has(id)), []] : [[], absent];
      if (added.length + others.length + gone.length > 0) all.push({ source, added, others, gone });
    }
    return all;
  }

  #of(source: string): Seen {
    const seen = this.#sources.get(source) ?? { gone: [] };
    this.#sources.set(source, seen);
    return seen;
  }

  /** What `add` would take there. Only names are read, so nothing needs a signature. */
  async #offered({ source, registry }: LockedSkill, { commit, version, integrity }: Pin = {}) {
    let ids: string[] | undefined;
    const opening: OpenOptions = {
      cacheDir: this.#options.cacheDir,
      registry: this.#options.registry ?? registry,
      pin: { commit, version, integrity },
      allowUnsigned: true,
      async select(skills, pool) {
        const candidates = candidatesIn(pool);
        const sources = [...(await withoutBuilds(skills)), ...pool.parts.map((part) => part.source)];
        const found = new Set<string | undefined>();
        for (const each of sources.flatMap((one) => candidates.get(manifestOf(one)) ?? [])) found.add(await idOf(each));
        if (candidates.size > 0) ids = [...found].filter((id) => id !== undefined);
        return [];
      },
    };
    await openSources([isAddress(source) ? source : choiceAt(this.#base, source)], opening, () => {});
    return ids;
  }
}
