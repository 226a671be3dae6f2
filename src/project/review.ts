// `review`: what a source may do, before anyone trusts it.

import { keyOf } from "../compiler/find/packages.ts";
import { listedOnce, manifestOf } from "../compiler/read-each.ts";
import { readerFor, type SourceOptions } from "../io/open.ts";
import { attempt, type Diagnostic, passes, type Report } from "../model/diagnostics.ts";
import { find, type Source } from "./library.ts";
import { subagentParts } from "./plan/read-subagents.ts";
import { type Reviewed, type Reviews, reviewed, reviewedPackages } from "./reviewed.ts";

export type ReviewOptions = Omit<SourceOptions, "allowUnsigned" | "runModules" | "moduleTimeout">;

export interface ReviewResult extends Reviews {
  ok: boolean;
  diagnostics: Diagnostic[];
}

/** The review states these as facts. */
const STATED = ["unsigned-accepted", "tools-not-read", "permission-restored", "not-restored"];

/** It needs no key, and runs nothing. A skill's grants include its plugin's hooks and servers, which come with it. */
export async function review(source: Source, given: ReviewOptions = {}): Promise<ReviewResult> {
  const options = { ...given, allowUnsigned: true, runModules: false };
  const diagnostics: Diagnostic[] = [];
  const report: Report = (found) => STATED.includes(found.code) || diagnostics.push(found);
  const opened = await find(source, options, report);
  const packages = await reviewedPackages(opened, report);
  const handlers = new Map(
    Array.from(packages, ([key, { grants }]) => [key, grants.filter(({ kind }) => kind === "hook" || kind === "mcp")]),
  );

  // Two of one name cannot be installed together, but either can, so both are reviewed.
  const read = await readerFor(options);
  const skills: Reviewed[] = [];
  for (const each of opened.skills)
    await attempt(manifestOf(each), report, async () => {
      const own = await reviewed(await read(listedOnce(each), report));
      const home = each.memberOf?.package ?? each.takenFrom;
      // A skill at its plugin's top has stated them itself.
      const stated = new Set(own.grants.flatMap(({ within, file }) => (within ? file : [])));
      const ofPlugin = ((home && handlers.get(keyOf(home))) ?? []).filter(({ file }) => !stated.has(file));
      skills.push({ ...own, grants: [...own.grants, ...ofPlugin] });
    });
  const subagents: Reviewed[] = [];
  for (const [file, [part, home]] of subagentParts(opened.packages)) {
    const { readSubagent } = await import("../compiler/subagents/index.ts");
    await attempt(file, report, async () => subagents.push(await reviewed(await readSubagent(part, home, {}, report))));
  }
  return { ok: passes(diagnostics), skills, subagents, packages: [...packages.values()], diagnostics };
}
