// The copies of one item in the runtimes' folders.

import { Batch, type Destination, type Sink } from "../../compiler/batch.ts";
import { manifestOf } from "../../compiler/read-each.ts";
import type { LoadedSubagent } from "../../compiler/subagents/index.ts";
import type { Writer } from "../../io/output/writer.ts";
import { attempt, type Report } from "../../model/diagnostics.ts";
import { byPath, SIGNATURE_FILE, type SkillFile } from "../../model/files.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { memoized } from "../../model/memo.ts";
import type { Options } from "../../model/options.ts";
import type { Project } from "../config.ts";
import { RuntimePlan } from "../plan/plan.ts";
import type { RuntimeFolders } from "../plan/runtime-folders.ts";

export interface Placing extends Options<"allowUnenforced"> {
  writer: Writer;
  folders: RuntimeFolders;
  runtimes: string[];
  project?: Project;
  /** Throws a SkillError if the place is not this item's to take. */
  claim(at: Destination): void;
  /** The item may no longer be in this folder of a runtime's. */
  revoke(directory: string): Promise<void>;
}

export type Copies = [at: Destination, files: SkillFile[]][];

/** Most skills of a run have the same runtimes, and a plan remembers the routes that it has found. */
const plansFor = memoized((_: RuntimeFolders) => new Map<string, RuntimePlan>());

export async function putSkill(loaded: LoadedSkill, placing: Placing, report: Report): Promise<Copies> {
  const { writer, folders, runtimes, project, allowUnenforced } = placing;
  const copies: Copies = [];
  const sink: Sink = {
    async putSkill(at, compiled, _, reportOfRoute) {
      placing.claim(at);
      const files = await withSignatureKept(loaded, compiled.files);
      await writer.putSkill(at, { ...compiled, files }, loaded, reportOfRoute);
      copies.push([at, files]);
    },
    putFiles() {},
    withdraw: (at) => writer.withdraw(at),
    revoke: ({ directory }) => placing.revoke(directory),
  };
  const [plans, key] = [plansFor(folders), `${allowUnenforced} ${runtimes}`];
  const plan = plans.get(key) ?? new RuntimePlan(folders, { allowUnenforced, runtimes, project });
  plans.set(key, plan);
  await new Batch(plan, { allowUnenforced }, sink).add(loaded, report);
  return copies;
}

export async function putSubagent(subagent: LoadedSubagent, placing: Placing, report: Report): Promise<Copies> {
  const { writer, folders, runtimes, allowUnenforced } = placing;
  const { layOut } = await import("../plan/subagents.ts");
  const layout = await layOut(subagent, folders, { runtimes, allowUnenforced }, report);
  const file = manifestOf(subagent.source);
  for (const folder of layout.refused) await attempt(file, report, () => placing.revoke(folders.pathOf(folder)));
  const copies: Copies = [];
  for (const { folder, compiled } of layout.copies) {
    const directory = folders.pathOf(folder);
    await attempt(file, report, async () => {
      placing.claim({ directory, folder: (compiled.files[0] as SkillFile).path });
      const at = await writer.putSubagent({ directory, folder: "" }, compiled, subagent.source, report);
      copies.push([at, compiled.files.toSorted(byPath)]);
    });
  }
  return copies;
}

/** Where the output is just what was signed, the signature stays, so that `verify` works on the installed skill. */
async function withSignatureKept({ source }: LoadedSkill, files: SkillFile[]): Promise<SkillFile[]> {
  const signature = source.folderName === undefined ? undefined : source.file(SIGNATURE_FILE);
  if (!signature) return files;
  const [{ verifyFiles }, { ON_DISK }] = [
    await import("../../signing/verify.ts"),
    await import("../../io/verify-skill.ts"),
  ];
  const signed = [...files, signature].sort(byPath);
  // With no key given, `untrusted` says that the files match the envelope.
  return verifyFiles(signed, [], ON_DISK).status === "untrusted" ? signed : files;
}
