// The skills that are served, kept in step with their files.

import { setTimeout as sleep } from "node:timers/promises";
import type { Reader } from "../compiler/read-each.ts";
import { follow, isWithin } from "../io/disk/paths.ts";
import { Watcher } from "../io/disk/watch.ts";
import { loadPublicKeys } from "../io/keys/load.ts";
import { readerFor } from "../io/open.ts";
import { resolveTarget } from "../io/targets.ts";
import { type Diagnostic, diagnostic, type Report, UsageError } from "../model/diagnostics.ts";
import { omit } from "../model/json.ts";
import { messageOf } from "./errors.ts";
import type { CatalogueOptions } from "./options.ts";
import { openRoot } from "./roots.ts";
import { type ServedSkill, type Settings, type Snapshot, snapshotsOf } from "./snapshot.ts";

/** Long enough for an editor to finish saving a file. */
const SETTLE_MS = 60;
/** How often the files above a root are looked at. Watching them would mean watching every folder up to `/`. */
const POLL_MS = 1000;
/** A reload holds up requests, so while files keep changing the server rests this many times as long in between. */
const REST_FACTOR = 4;
const LONGEST_REST_MS = 500;

/** The other options go to a working thread too. */
const NOT_FOR_READING = ["handlers", "onDiagnostic", "env", "verifyKey"];

export interface Catalogue {
  readonly settings: Settings;
  readonly snapshot: Snapshot;
  onChange(listener: (snapshot: Snapshot) => void): void;
  refresh(): Promise<void>;
  close(): Promise<void>;
}

const logErrors: Report = ({ severity, file, message }) => {
  if (severity === "error") console.error("panskill:", JSON.stringify(file ? `${file}: ${message}` : message));
};

const keyOf = ({ file, line, code, message }: Diagnostic): string => `${file}\0${line}\0${code}\0${message}`;

function missingFrom(skills: readonly ServedSkill[], others: readonly ServedSkill[]): ServedSkill[] {
  const present = new Set(others);
  return skills.filter((served) => !present.has(served));
}

/** Logs what the first reading reports, and from then on only what is new. */
export async function openCatalogue(options: CatalogueOptions): Promise<Catalogue> {
  const given = [options.roots ?? []].flat();
  if (given.length === 0) throw new UsageError("No root was given.", "Name a folder of skills in `roots`.");
  const { verifyKey = [], onDiagnostic: report = logErrors } = options;
  const from = options.from === undefined ? undefined : await resolveTarget(options.from);
  const reading = { ...omit(options, NOT_FOR_READING), from };
  const settings = { ...options, verifyKey: loadPublicKeys(verifyKey), report, reading };
  // A module is run later, and only if its skill is served.
  const reader = await readerFor({ ...reading, runModules: false });
  const read: Reader = (source, note) =>
    reader(source, (found) => (options.runModules && found.code === "tools-not-read") || note(found));
  const roots = await Promise.all(given.map((root) => openRoot(root, settings, read)));
  const look = snapshotsOf(roots, settings);

  const watched = options.watch === false ? [] : roots.flatMap(({ path }) => path ?? []);
  const watching = { settleMs: SETTLE_MS, followSymlinks: false };
  const watcher = watched.length > 0 ? new Watcher(watching, report) : undefined;
  const listeners: ((snapshot: Snapshot) => void)[] = [];
  let snapshot: Snapshot = { skills: [], everyNamespace: [], byName: new Map(), broken: [], diagnostics: [] };
  let reloading = Promise.resolve();
  let isClosed = false;

  function publish(next: Snapshot): void {
    const logged = new Set(snapshot.diagnostics.map(keyOf));
    const news = next.diagnostics.filter((each) => !logged.has(keyOf(each)));
    const added = missingFrom(next.everyNamespace, snapshot.everyNamespace);
    const gone = missingFrom(snapshot.everyNamespace, next.everyNamespace);
    if (added.length + gone.length + news.length === 0 && next.diagnostics.length === snapshot.diagnostics.length)
      return;
    snapshot = next;
    for (const each of news) report(each);
    for (const { tools } of gone) if (!added.some((served) => served.tools === tools)) tools?.retire();
    // A link may lead anywhere, so the watcher follows none. A skill's folder behind one is added by its real path.
    const folders = added.flatMap(({ loaded: { source } }) => (!source.origin?.isForeign && source.realPath) || []);
    const covered = watched.flatMap((root) => follow(root)?.realPath ?? []);
    watcher?.add(folders.filter((folder) => !covered.some((root) => isWithin(root, folder))));
    for (const listener of listeners) listener(next);
  }

  async function reload(): Promise<void> {
    const next = await look();
    // A file that is being saved is empty or absent for a moment. So a skill goes only if a second look agrees.
    const losesOne = snapshot.skills.some(({ name }) => !next.byName.has(name));
    publish(losesOne ? await sleep(SETTLE_MS).then(look) : next);
  }

  function refresh(): Promise<void> {
    reloading = reloading.then(reload).catch((error) => {
      report(diagnostic("reload-failed", `The skills could not be read: ${messageOf(error)}`));
    });
    return reloading;
  }

  /** Nobody waits for the watcher to begin. Its beginning counts as a change instead. */
  async function followChanges(watcher: Watcher): Promise<void> {
    watcher.add(watched);
    await watcher.ready();
    for (let hasChanged = true; !isClosed; hasChanged = (await watcher.changes(POLL_MS)).length > 0) {
      if (!hasChanged && !roots.some((root) => root.isStale())) continue;
      const began = performance.now();
      await refresh();
      await sleep(Math.min(REST_FACTOR * (performance.now() - began), LONGEST_REST_MS), undefined, { ref: false });
    }
  }

  await refresh();
  if (watcher) void followChanges(watcher);
  return {
    settings,
    get snapshot() {
      return snapshot;
    },
    onChange: (listener) => void listeners.push(listener),
    refresh,
    async close() {
      isClosed = true;
      await reloading;
      watcher?.close();
      for (const { tools } of snapshot.everyNamespace) tools?.retire();
    },
  };
}
