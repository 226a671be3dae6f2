// Tells of changes to files. It watches folders and keeps nothing for a file, so a large repository costs little.
// A folder's watch also sees a new mode, which watching libraries drop since the file's content is the same.

import { type Dirent, existsSync, type FSWatcher, lstatSync, watch } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isLitter } from "../../compiler/find/folder.ts";
import { diagnostic, type Report } from "../../model/diagnostics.ts";
import { follow } from "./paths.ts";
import { identityOf } from "./stamps.ts";

/** How often the named paths are looked at. No watch tells that one has come to exist, or leads elsewhere. */
const POLL_MS = 500;
/** What is gone or closed to us has nothing to watch. */
const HARMLESS = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP"];

export interface WatchOptions {
  /** An editor saves in several steps, which count as one change if they are this close. */
  settleMs: number;
  followSymlinks: boolean;
  skips?: (path: string) => boolean;
}

/** A watched folder, or a file that is named or lies behind a link. */
interface Watch {
  path: string;
  /** Only a removal counts here. */
  isOutput: boolean;
  /** The real paths of the links that led here. */
  through: readonly string[];
  below: Map<string, Watch>;
  watcher?: FSWatcher;
}

/** Passes over litter and `node_modules`, unless they are named. */
export class Watcher {
  readonly #options: WatchOptions;
  readonly #report: Report;
  readonly #named = new Map<string, { identity: string; watch: Watch }>();
  /** Each with whether it lies in an output. */
  readonly #changed = new Map<string, boolean>();
  readonly #walks = new Set<Promise<void>>();
  readonly #poll: NodeJS.Timeout;
  #wake = (): void => {};
  #hasFailed = false;

  constructor(options: WatchOptions, report: Report) {
    this.#options = options;
    this.#report = report;
    this.#poll = setInterval(() => this.#followNamed(), POLL_MS);
  }

  /** The paths need not exist yet. Of an output, only what is removed is told. */
  add(paths: readonly string[], { isOutput = false } = {}): void {
    for (const path of paths.map((each) => resolve(each)))
      if (!this.#named.has(path))
        this.#named.set(path, { identity: identityOf(path), watch: this.#start({ path, isOutput, through: [] }) });
  }

  /** Watching many folders takes a while to begin. A change before then may be missed. */
  async ready(): Promise<void> {
    while (this.#walks.size > 0) await Promise.all(this.#walks);
  }

  /** The paths that have changed since the last call. It waits for an event, at most for `timeoutMs`. */
  async changes(timeoutMs?: number): Promise<string[]> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((done) => {
      this.#wake = done;
      if (this.#changed.size > 0) done();
      if (timeoutMs !== undefined) timer = setTimeout(done, timeoutMs).unref();
    });
    clearTimeout(timer);
    if (this.#changed.size > 0) await sleep(this.#options.settleMs);
    // What is written into a new folder before its watch begins is then there for the caller to find.
    await this.ready();
    const found = [...this.#changed].flatMap(([path, isOutput]) => (isOutput && existsSync(path) ? [] : path));
    this.#changed.clear();
    return found;
  }

  close(): void {
    clearInterval(this.#poll);
    for (const { watch } of this.#named.values()) stop(watch);
    this.#wake();
  }

  #followNamed(): void {
    for (const [path, named] of this.#named) {
      const identity = identityOf(path);
      if (identity === named.identity) continue;
      named.identity = identity;
      this.#restart(named.watch);
      // It was not watched for a while, so even an output may have lost something.
      this.#changed.set(path, false);
    }
  }

  #start(place: Omit<Watch, "below">): Watch {
    const started = { ...place, below: new Map() };
    this.#begin(started);
    return started;
  }

  #restart(at: Watch): void {
    stop(at);
    this.#begin(at);
    this.#note(at.path, at);
  }

  #begin(at: Watch): void {
    const stats = follow(at.path)?.stats;
    if (!stats) return;
    try {
      // An editor may save by putting a new file in the old one's place, which needs a new watch.
      const onEvent = (event: string, name: string | null): void =>
        stats.isDirectory() ? this.#take(at, name ?? "", event === "rename") : this.#restart(at);
      at.watcher = watch(at.path, onEvent).on("error", (error) => this.#fail(error));
    } catch (error) {
      this.#fail(error as Error);
    }
    if (!stats.isDirectory()) return;
    const walk: Promise<void> = readdir(at.path, { withFileTypes: true })
      .then((entries) => {
        for (const entry of entries) if (at.watcher && !at.below.has(entry.name)) this.#descend(at, entry.name, entry);
      })
      .catch((error) => this.#fail(error))
      .finally(() => this.#walks.delete(walk));
    this.#walks.add(walk);
  }

  #take(folder: Watch, name: string, isRenamed: boolean): void {
    if (this.#skips(folder, name)) return;
    const path = join(folder.path, name);
    this.#note(path, folder);
    if (!isRenamed || name === "") return;
    const old = folder.below.get(name);
    if (old) stop(old);
    folder.below.delete(name);
    if (existsSync(path)) this.#descend(folder, name, lstatSync(path, { throwIfNoEntry: false }));
  }

  #descend(folder: Watch, name: string, entry?: Pick<Dirent, "isDirectory" | "isSymbolicLink">): void {
    const isFollowed = entry?.isSymbolicLink() && this.#options.followSymlinks && !folder.isOutput;
    if (!(entry?.isDirectory() || isFollowed) || this.#skips(folder, name)) return;
    const { isOutput, through } = folder;
    const path = join(folder.path, name);
    const target = isFollowed ? follow(path)?.realPath : undefined;
    if (target && through.includes(target)) return;
    folder.below.set(name, this.#start({ path, isOutput, through: target ? [...through, target] : through }));
  }

  #skips({ path, isOutput }: Watch, name: string): boolean {
    return name === "node_modules" || isLitter(name) || (!isOutput && !!this.#options.skips?.(join(path, name)));
  }

  #note(path: string, { isOutput }: Watch): void {
    this.#changed.set(path, isOutput && this.#changed.get(path) !== false);
    this.#wake();
  }

  /** Past the system's limit of watches each further folder fails, so one message stands for all. */
  #fail({ code = "", message }: NodeJS.ErrnoException): void {
    if (HARMLESS.includes(code) || this.#hasFailed) return;
    this.#hasFailed = true;
    this.#report(diagnostic("watch-failed", `Some changes will be missed: ${message}`));
  }
}

function stop(at: Watch): void {
  at.watcher?.close();
  at.watcher = undefined;
  at.below.forEach(stop);
  at.below.clear();
}
