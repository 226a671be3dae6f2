// Writes skills and subagents into one folder safely: nothing changes until `commit`, and then only by whole files.

import { existsSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { sha256 } from "#sha256";
import { diagnosticsOf, fail, type Report } from "../../model/diagnostics.ts";
import { OUTPUT_RECORD, type SkillFile } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import {
  baseOf,
  commandOf,
  eitherOf,
  type OutputRecord,
  type Owner,
  printRecord,
  type Unit,
} from "../../model/output-record.ts";
import { folderOf, joinPath } from "../../model/paths.ts";
import { realPathOf } from "../disk/paths.ts";
import { FolderBuilder } from "./builder.ts";
import { type Change, DiskState, overlapTest } from "./disk-state.ts";
import { Groups, type Provenance } from "./groups.ts";
import { readRecord } from "./record.ts";
import { type Plan, planUpdate, type UnitFacts } from "./update.ts";
import { lockFolder, type Workspace } from "./workspace.ts";
import { rename } from "./write-file.ts";

export interface OutputOptions {
  /** `build`, `install` and `convert` may write into one folder, and none replaces another's. Absent for `convert`. */
  owner?: Owner;
  /** Nothing is ever written over these. */
  sources?: readonly SkillSource[];
  /** Replace and remove files that panskill did not write, or that were edited since. */
  force?: boolean;
  /** Change nothing, and only tell what would change. */
  dryRun?: boolean;
  /** A folder may hold no file but those that are put. */
  exact?: boolean;
}

export class OutputFolder {
  readonly directory: string;
  readonly #options: OutputOptions;
  readonly #workspace: Workspace | undefined;
  readonly #disk: DiskState;
  readonly #before: { units: OutputRecord; text?: string };
  readonly #groups: Groups;
  readonly #overlapsSource: (folder: string) => boolean;
  readonly #plans = new Map<string, Plan>();
  /** Folders above those that are put. They will exist, so none can appear by a rename. */
  readonly #parents = new Set<string>();
  readonly #kept = new Set<string>();
  readonly #revoked = new Set<string>();
  readonly #failed = new Set<string>();
  readonly #builder = new FolderBuilder();
  #staged = 0;
  #lastMade = "";

  /** Call `close` when done, whatever happens. */
  static async open(directory: string, options: OutputOptions = {}): Promise<OutputFolder> {
    const workspace = options.dryRun ? undefined : await lockFolder(directory);
    try {
      return new OutputFolder(directory, options, workspace);
    } catch (error) {
      workspace?.release();
      throw error;
    }
  }

  private constructor(directory: string, options: OutputOptions, workspace: Workspace | undefined) {
    const realPath = realPathOf(resolve(directory));
    this.directory = directory;
    this.#options = options;
    this.#workspace = workspace;
    this.#disk = new DiskState(directory);
    this.#before = readRecord(directory);
    this.#groups = new Groups(realPath, this.#before.units, this.#before.text);
    this.#overlapsSource = overlapTest(options.sources ?? [], realPath);
  }

  /** Plans that a unit holds these files. Throws a SkillError, and leaves it as it is, if that would lose something. */
  put(folder: string, files: readonly SkillFile[], report: Report, facts: UnitFacts = {}): void {
    const { loose, provenance } = facts;
    this.keep(folder);
    this.#workspace?.touch();
    // The top holds a bundle's manifests, and may hold sources beside them.
    const isShared = folder === "" || loose;
    const paths = isShared ? files.map(({ path }) => joinPath(baseOf(folder, facts), path)) : [folder];
    const overlap = paths.find(this.#overlapsSource);
    if (overlap !== undefined)
      fail("output-overlaps-input", `${this.#shown(overlap)} would be written over, or into, a source.`, {
        hint: "Choose another output folder.",
      });
    if (!this.#mayReplace(folder, files, provenance)) return;

    const isNew = this.#workspace && !isShared && !this.#parents.has(folder) && this.#disk.isFree(folder);
    for (let parent = folderOf(folder); parent !== ""; parent = folderOf(parent)) this.#parents.add(parent);
    this.#groups.add(folder, provenance);
    const plan = isNew ? this.#planNew(folder, files, report) : this.#planUpdate(folder, files, report, facts);
    this.#plans.set(folder, plan);
  }

  /** Leaves a folder as it is, whatever was planned for it, and safe from pruning. */
  keep(folder: string): void {
    this.#plans.delete(folder);
    this.#kept.add(folder);
  }

  /** Plans to remove a folder, if it is this run's to remove. Throws a SkillError, and keeps it whole, if it was edited. */
  remove(folder: string, provenance?: Provenance): void {
    if (!this.#before.units.has(folder) || this.#otherOwner(folder, provenance) || this.#overlapsSource(folder)) return;
    // A name alone does not show that the folder came from this source. Its group may, at the commit.
    if (provenance && !this.#groups.isKnown(folder)) {
      this.#revoked.add(folder);
      return;
    }
    this.keep(folder);
    this.#plans.set(
      folder,
      this.#planUpdate(folder, [], () => {}, this.#before.units.get(folder)),
    );
  }

  /** A new folder may fail as late as `settle`. */
  hasFailed(folder: string): boolean {
    return this.#failed.has(folder);
  }

  /** The units in which `commit` changes a file. */
  get changed(): string[] {
    return [...this.#plans].flatMap(([unit, { changes }]) => (changes.length > 0 ? unit : []));
  }

  /** Waits until all that was put is complete in the workspace. */
  settle(): void {
    this.#builder.finish();
  }

  /** Carries the plans out. Of this run's earlier folders that it neither put nor kept, those go that `isStale` names. */
  commit(isStale: (folder: string) => boolean, report: Report): Change[] {
    this.settle();
    const { owner } = this.#options;
    const before = this.#before.units;
    const { groups, superseded } = this.#groups.settle((folder) => !owner && !!this.#plans.get(folder)?.digests.size);
    for (const [folder, { group }] of before) {
      if (this.#kept.has(folder) || !(owner ? group === owner : superseded.has(group))) continue;
      if (!this.#revoked.has(folder) && !isStale(folder)) continue;
      try {
        this.remove(folder);
      } catch (error) {
        diagnosticsOf(error).forEach(report);
      }
    }

    const [during, after] = [new Map(before), new Map(before)];
    // If the run is killed, the next must still find the stale folders in a group of its own.
    const [heir] = groups.values();
    for (const [folder, { digests: files, loose }] of this.#plans) {
      const old = before.get(folder);
      const unit = { group: owner ?? groups.get(folder) ?? heir ?? old?.group ?? "", files, loose };
      during.set(folder, eitherOf(old, unit));
      if (files.size > 0) after.set(folder, unit);
      else after.delete(folder);
    }
    const changes = [...this.#plans.values()].flatMap((plan) => plan.changes);
    if (!this.#workspace) return changes;

    // Recording first means that a run killed halfway leaves only files that the next run knows as its own.
    const replaces = changes.some(({ kind }) => kind !== "add");
    this.#record(replaces ? during : after);
    for (const plan of this.#plans.values()) this.#carryOut(plan);
    if (replaces) this.#record(after);
    return changes;
  }

  close(): void {
    this.settle();
    this.#workspace?.release();
  }

  /** Who else wrote the folder, in the words of a message. */
  #otherOwner(folder: string, provenance?: Provenance): string | undefined {
    const { owner } = this.#options;
    const group = this.#before.units.get(folder)?.group;
    if (group === undefined || group === owner) return undefined;
    const command = commandOf(group);
    if (owner || command !== "convert")
      return `by \`panskill ${command}\`${command === commandOf(owner ?? "") ? " in another project" : ""}`;
    const rival = this.#groups.rivalAt(folder, provenance);
    return rival && `from ${rival}`;
  }

  /** Throws a SkillError if the folder is another's. Where nothing would change, `convert` gives way. */
  #mayReplace(folder: string, files: readonly SkillFile[], provenance?: Provenance): boolean {
    const other = this.#otherOwner(folder, provenance);
    if (!other || this.#options.force) return true;
    const unit = this.#before.units.get(folder) as Unit;
    const isSame =
      unit.files.size === files.length &&
      files.every(({ path, content }) => unit.files.get(path) === sha256(content.chunks()));
    const wasConverted = commandOf(unit.group) === "convert";
    if (isSame && (wasConverted || !this.#options.owner)) return wasConverted;
    return fail("output-conflict", `${this.#shown(folder)} was written ${other}, so it is not replaced.`, {
      file: this.#shown(folder),
      hint: "Rename one of the two, or take it over with --force.",
    });
  }

  #shown(path: string): string {
    return joinPath(this.directory, path);
  }

  /** A new folder is built whole, and appears by one rename. */
  #planNew(folder: string, files: readonly SkillFile[], report: Report): Plan {
    const staged = this.#freshPath();
    const digests = this.#builder.build(staged, files, (fault) => {
      this.#plans.delete(folder);
      this.#failed.add(folder);
      report(fault);
    });
    return {
      digests,
      changes: files.map(({ path }) => ({ path: `${folder}/${path}`, kind: "add" })),
      moves: [[staged, folder]],
      removals: [],
    };
  }

  #planUpdate(unit: string, files: readonly SkillFile[], report: Report, facts: UnitFacts = {}): Plan {
    const site = {
      ...this.#options,
      directory: this.directory,
      disk: this.#disk,
      before: this.#before.units.get(unit),
      freshPath: () => this.#freshPath(),
    };
    return planUpdate(site, unit, files, report, facts);
  }

  #carryOut({ removals, moves }: Plan): void {
    for (const path of removals) {
      rmSync(`${this.directory}/${path}`, { recursive: this.#options.force === true, force: true });
      this.#removeEmpty(folderOf(path));
      this.#lastMade = "";
    }
    for (const [staged, path] of moves) {
      const parent = folderOf(path);
      if (parent !== "" && parent !== this.#lastMade) mkdirSync(`${this.directory}/${parent}`, { recursive: true });
      this.#lastMade = parent;
      rename(staged, `${this.directory}/${path}`);
    }
  }

  #removeEmpty(folder: string): void {
    try {
      for (let empty = folder; empty !== ""; empty = folderOf(empty)) rmdirSync(`${this.directory}/${empty}`);
    } catch {
      // The first folder that still holds something ends it.
    }
  }

  #record(units: OutputRecord): void {
    const text = printRecord(units);
    const path = `${this.directory}/${OUTPUT_RECORD}`;
    this.#groups.save(units, text);
    if (text === this.#before.text || (units.size === 0 && !existsSync(path))) return;
    // Staged in the workspace, so that a run which has lost its lock can record nothing.
    const staged = this.#freshPath();
    writeFileSync(staged, text);
    rename(staged, path);
    this.#before.text = text;
  }

  #freshPath(): string {
    return `${this.#workspace?.path}/${this.#staged++}`;
  }
}
