// The one setting that panskill writes: a client's rule that keeps a manual-only skill from its model.
// A record tells those rules from the user's own, which keep their values and are never taken out.

import { existsSync, readFileSync, rmSync } from "node:fs";
import type { Change } from "../../io/output/disk-state.ts";
import { replaceFile } from "../../io/output/write-file.ts";
import type { Writer } from "../../io/output/writer.ts";
import { fail } from "../../model/diagnostics.ts";
import { compareText, memoryFile } from "../../model/files.ts";
import { sameJson } from "../../model/json.ts";
import type { Target } from "../../model/target.ts";
import type { DenialRecord } from "./denials-record.ts";
import { type HidingRule, hasRulesForSkills, isHidden, readHidingRules } from "./hiding-rules.ts";
import { pathAt } from "./home.ts";
import type { Base } from "./runtime-folders.ts";

type Denial = DenialRecord["denials"][number];

export interface DenialRun {
  writer: Pick<Writer, "leadsOut">;
  owner: string;
  dryRun?: boolean;
}

const textAt = (path: string): string | undefined => (existsSync(path) ? readFileSync(path, "utf8") : undefined);

export class Denials {
  readonly #base: Base;
  readonly #runtimes: readonly Target[];
  readonly #recordFile: string;
  /** By skill. */
  readonly #wanted = new Map<string, { runtime: Target; name: string }[]>();
  /** What this run has made of each file, and what was there before. */
  readonly #edited = new Map<string, { before?: string; after?: string }>();

  /** `runtimes` are all that are known, since one may have left the project. */
  constructor(base: Base, runtimes: readonly Target[]) {
    this.#base = base;
    this.#runtimes = runtimes;
    this.#recordFile = base.scope === "user" ? ".panskill/denials.json" : ".panskill-denials.json";
  }

  /** The plan says so, for each copy of a manual-only skill that the runtime reads. */
  want(skill: string, runtime: Target, name: string): void {
    this.#wanted.set(skill, [...(this.#wanted.get(skill) ?? []), { runtime, name }]);
  }

  /** Writes what is wanted for these skills. Call it before their copies can be seen. Throws a SkillError if it cannot. */
  async deny(skills: Iterable<string>, run: DenialRun): Promise<void> {
    const wanted = [...skills].flatMap((skill) => this.#wanted.get(skill)?.map((each) => ({ ...each, skill })) ?? []);
    for (const runtime of new Map(wanted.map(({ runtime }) => [runtime.name, runtime])).values()) {
      const own = wanted.filter((each) => each.runtime.name === runtime.name);
      await this.#denyIn(runtime, new Map(own.map(({ name, skill }) => [name, skill])), run);
    }
  }

  /** `skills` go by the names that the runtime gives them. */
  async #denyIn(runtime: Target, skills: ReadonlyMap<string, string>, run: DenialRun): Promise<void> {
    const { scope, base } = this.#base;
    const rule = runtime.hidingRule as HidingRule;
    const rules = readHidingRules([runtime], scope, base);
    const shown = new Set([...skills.keys()].filter((name) => !isHidden(rules, runtime, name)).sort());
    const present = rule[scope].filter((file) => this.#read(file) !== undefined);
    // A mapping in a later file would replace one value for all skills in an earlier one.
    const file =
      present.findLast((each) => hasRulesForSkills(pathAt(base, each), rule)) ??
      present.at(-1) ??
      (rule[scope][0] as string);
    const { made, denials } = await this.#record();
    const recorded = new Map(denials.flatMap((each) => (rule[scope].includes(each.file) ? [[each.name, each]] : [])));
    const moved = shown.size > 0 ? await this.#putLast(shown, present, file, rule, run) : new Set();
    // A denial that was the user's stays theirs. One of another owner's now has two, and goes with the last.
    const claimed = [...skills].filter(([name]) => recorded.has(name) || (shown.has(name) && !moved.has(name)));
    const ours = claimed.map(([name, skill]): Denial => {
      const holder = shown.has(name) ? file : (recorded.get(name) as Denial).file;
      return { file: holder, name, skill, owner: run.owner };
    });
    const others = denials.flatMap((each) => {
      if (!rule[scope].includes(each.file)) return each;
      if (each.owner === run.owner && skills.has(each.name)) return [];
      return shown.has(each.name) ? { ...each, file } : each;
    });
    const updated = [...others, ...ours];
    const [before, after] = [denials, updated].map((all) => all.map((each) => JSON.stringify(each)).sort());
    if (!sameJson(before, after)) this.#store(present.includes(file) ? made : [...made, file], updated, run);
  }

  /** Ends the rules in `file` with these denials. Gives those that stood in `files` already, and were overruled there. */
  async #putLast(
    names: ReadonlySet<string>,
    files: readonly string[],
    file: string,
    { path, value }: HidingRule,
    run: DenialRun,
  ): Promise<Set<string>> {
    const { withMembers, withoutMember } = await import("../../model/text/json-edit.ts");
    const moved = new Set<string>();
    const texts = new Map([...files, file].map((each) => [each, this.#read(each) ?? ""]));
    for (const [each, before] of texts) {
      const after = [...names].reduce((text, name) => {
        const rest = text.includes(name) ? withoutMember(text, [...path, name], value) : text;
        if (rest !== text) moved.add(name);
        return rest;
      }, before);
      const members = Object.fromEntries(Array.from(names, (name) => [name, value]));
      this.#write(each, each === file ? withMembers(after, path, members) : after, run);
    }
    return moved;
  }

  /** Takes out the owner's denials that `isOver` chooses, unless this run wants them. Call it once the copies are gone. */
  async lift(isOver: (denial: Denial, runtime: Target) => boolean, run: DenialRun): Promise<void> {
    const { made, denials } = await this.#record();
    const kept: Denial[] = [];
    for (const denial of denials) {
      const { file, name, skill, owner } = denial;
      const runtime = this.#runtimes.find(({ hidingRule }) => hidingRule?.[this.#base.scope].includes(file));
      const isWanted = this.#wanted.get(skill)?.some((each) => each.name === name);
      if (!runtime || owner !== run.owner || isWanted || !isOver(denial, runtime)) {
        kept.push(denial);
        continue;
      }
      if (denials.some((other) => other.owner !== owner && other.file === file && other.name === name)) continue;
      const { withoutMember } = await import("../../model/text/json-edit.ts");
      const { path, value } = runtime.hidingRule as HidingRule;
      const before = this.#read(file);
      const after = before && withoutMember(before, [...path, name], value);
      this.#write(file, made.includes(file) && after?.trim() === "{}" ? undefined : after, run);
    }
    if (kept.length < denials.length) this.#store(made, kept, run);
  }

  /** The names that panskill has denied in this runtime's settings. */
  async namesFor({ hidingRule }: Target): Promise<string[]> {
    const { denials } = await this.#record();
    return [
      ...new Set(denials.flatMap(({ file, name }) => (hidingRule?.[this.#base.scope].includes(file) ? name : []))),
    ];
  }

  /** To the settings files. Their paths count from the working folder. */
  changes(dryRun?: boolean): Change[] {
    return [...this.#edited].flatMap(([file, { before, after }]): Change[] => {
      if (file === this.#recordFile || before === after) return [];
      const path = pathAt(this.#base.base, file);
      if (after === undefined) return [{ path, kind: "remove" }];
      return [
        { path, kind: before === undefined ? "add" : "update", ...(dryRun && { file: memoryFile(path, after) }) },
      ];
    });
  }

  #read(file: string): string | undefined {
    return this.#edited.has(file) ? this.#edited.get(file)?.after : textAt(pathAt(this.#base.base, file));
  }

  #write(file: string, after: string | undefined, { writer, dryRun }: DenialRun): void {
    const path = pathAt(this.#base.base, file);
    const now = this.#read(file);
    if (after === now) return;
    if (writer.leadsOut(path))
      fail("path-escape", `${path} leads out of the project, so panskill keeps no denial in it.`, {
        file: path,
        hint: "If it is a link that you made, follow it with --force.",
      });
    this.#edited.set(file, { before: now, ...this.#edited.get(file), after });
    if (dryRun) return;
    if (after === undefined) rmSync(path);
    else replaceFile(path, after);
  }

  async #record(): Promise<DenialRecord> {
    const text = this.#read(this.#recordFile);
    if (text === undefined) return { denialsVersion: 1, made: [], denials: [] };
    const document = { file: pathAt(this.#base.base, this.#recordFile), text };
    return (await import("./denials-record.ts")).parseRecord(document);
  }

  #store(made: readonly string[], denials: readonly Denial[], run: DenialRun): void {
    const record: DenialRecord = {
      denialsVersion: 1,
      made: [...new Set(made)].filter((file) => denials.some((each) => each.file === file)),
      denials: denials.toSorted((a, b) => compareText(a.name, b.name) || compareText(a.owner, b.owner)),
    };
    this.#write(this.#recordFile, denials.length > 0 ? `${JSON.stringify(record, null, 2)}\n` : undefined, run);
  }
}
