// Work on a large skill goes to another thread, so that it holds up no request. It is the same function either way.

import type { SkillFile } from "../../model/files.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { own } from "../../model/json.ts";
import { memoized } from "../../model/memo.ts";
import * as jobs from "../jobs.ts";
import type { ServedSkill } from "../snapshot.ts";

type Jobs = typeof jobs;
type Given<T> = T extends LoadedSkill
  ? ServedSkill
  : T extends readonly (infer Each)[]
    ? LoadedSkill extends Each
      ? readonly Given<Each>[]
      : T
    : T;
type Arguments<List> = { [Index in keyof List]: Given<List[Index]> };
export type Result<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>;
type Run = <Name extends keyof Jobs>(name: Name, ...args: Arguments<Parameters<Jobs[Name]>>) => Promise<Result<Name>>;

/** Each of these alone is some tens of milliseconds of work, which is less than a thread takes to start. */
const MUCH = {
  manifestBytes: 128 * 1024,
  resourceBytes: 512 * 1024,
  fileBytes: 2048 * 1024,
  files: 250,
  operations: 60,
};

const workIn = memoized(({ loaded: { source, resources, skill } }: ServedSkill): number => {
  const bytes = resources.reduce((sum, { content }) => sum + content.size, 0);
  const parts = (skill.operations?.length ?? 0) + Object.keys(skill.schemas ?? {}).length / 4;
  return (
    source.manifest.content.size / MUCH.manifestBytes +
    bytes / MUCH.resourceBytes +
    resources.length / MUCH.files +
    parts / MUCH.operations
  );
});

const isServed = (value: unknown): value is ServedSkill => Object.hasOwn(Object(value), "recipe");
const inPlace = (value: unknown): unknown => (isServed(value) ? value.loaded : value);

const skillsAmong = (args: unknown[]): ServedSkill[] => args.flat().filter(isServed);

/**
 * Runs a function of `jobs.ts`. Where that takes a LoadedSkill, or a list of them, it is given the ServedSkill.
 * The result is plain data, which may hold bytes and files.
 */
export const run: Run = (name, ...args) =>
  (skillsAmong(args).reduce((sum, served) => sum + workIn(served), 0) >= 1 ? runApart : runHere)(name, ...args);

/** The same for work that is long whatever the size of its skills. */
export const runApart: Run = async (name, ...args) =>
  (await import("./pool.ts")).runOnThread(name, args, skillsAmong(args)) as never;

/** The same for work on one file of a skill, which comes second. Only that file's size counts. */
export const runOnFile: Run = (name, ...args) => {
  const [, { content }] = args as unknown as [ServedSkill, SkillFile];
  return (content.size >= MUCH.fileBytes ? runApart : runHere)(name, ...args);
};

const runHere: Run = async (name, ...args) => {
  const job = own(jobs, name) as (...args: unknown[]) => never;
  return job(...args.map((each) => (Array.isArray(each) ? each.map(inPlace) : inPlace(each))));
};
