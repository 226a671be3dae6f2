// Takes each signed skill into a site.

import type { Destination, Sink } from "../compiler/batch.ts";
import type { CompiledSkill } from "../compiler/compile.ts";
import { manifestOf } from "../compiler/read-each.ts";
import { packedOf } from "../io/archive/packed.ts";
import { Zipper } from "../io/archive/zipper.ts";
import { attempt, fail, type Report } from "../model/diagnostics.ts";
import type { LoadedSkill } from "../model/format.ts";
import { defined } from "../model/json.ts";
import { indexEntryOf } from "../signing/well-known.ts";
import { archiveFor, type Publishing } from "./archiving.ts";

/** While so many skills or bytes wait for their zips, no more is compiled. */
const MOST_WAITING = { skills: 48, bytes: 32 * 2 ** 20 };

/** Skills are compiled while earlier ones are compressed. Call `finish` after the last, whatever happens. */
export class ArchivingSink implements Sink {
  readonly #publishing: Publishing;
  readonly #isRestricted: (skill: string) => boolean;
  readonly #zipper = new Zipper();
  /** By the skill's folder in the batch, oldest first. */
  readonly #waiting = new Map<string, { size: number; place(): Promise<void> }>();
  #waitingBytes = 0;

  constructor(publishing: Publishing, isRestricted: (skill: string) => boolean) {
    this.#publishing = publishing;
    this.#isRestricted = isRestricted;
  }

  async putSkill({ folder: key }: Destination, { name, files }: CompiledSkill, loaded: LoadedSkill, report: Report) {
    const { site, published, withdrawing, versionOf } = this.#publishing;
    const version = versionOf(loaded.skill);
    const gone = site.withdrawn.length > 0 && (await import("./withdraw.ts")).withdrawalOf(site, name, version, files);
    // Whoever withdraws a version may still have it among the sources.
    if (gone && withdrawing.includes(`${name}@${gone.version}`)) return;
    if (gone) {
      const hint = "Mend the skill and raise its version, or give it one with --set-version.";
      fail("version-withdrawn", `${name} ${gone.version} was withdrawn, and cannot be published again.`, { hint });
    }
    const packed = packedOf(files);
    const zipped = this.#zipper.zip(packed);
    const place = async (): Promise<void> => {
      const { url, bytes, isNew } = await archiveFor(
        { name, version, files, bytes: await zipped },
        loaded,
        this.#publishing,
      );
      const entry = indexEntryOf({ name, description: loaded.skill.description, version }, url, bytes);
      await site.putArchive(entry, bytes, report);
      published.set(
        key,
        defined({ ...entry, isNew, isRestricted: this.#isRestricted(loaded.skill.name) || undefined }),
      );
    };
    const size = packed.reduce((sum, [, , { length }]) => sum + length, 0);
    this.#waiting.set(key, { size, place: () => attempt(manifestOf(loaded.source), report, place) });
    this.#waitingBytes += size;
    while (this.#waiting.size > MOST_WAITING.skills || this.#waitingBytes > MOST_WAITING.bytes)
      await this.#placeOldest();
  }

  putFiles(): void {}

  withdraw({ folder: key }: Destination): void {
    const { site, published } = this.#publishing;
    const entry = published.get(key);
    if (entry) site.dropArchive(entry);
    published.delete(key);
    this.#take(key);
  }

  async finish(): Promise<void> {
    try {
      while (this.#waiting.size > 0) await this.#placeOldest();
    } finally {
      this.#zipper.close();
    }
  }

  async #placeOldest(): Promise<void> {
    const [key = ""] = this.#waiting.keys();
    await this.#take(key)?.place();
  }

  #take(key: string) {
    const waiting = this.#waiting.get(key);
    this.#waiting.delete(key);
    this.#waitingBytes -= waiting?.size ?? 0;
    return waiting;
  }
}
