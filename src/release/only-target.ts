import { type BatchOptions, checkOptions } from "../compiler/batch.ts";
import { resolveTargets, type TargetChoice } from "../io/targets.ts";
import { UsageError } from "../model/diagnostics.ts";
import type { Target } from "../model/target.ts";

export async function onlyTarget(options: BatchOptions & { target?: TargetChoice }): Promise<Target> {
  const targets = await resolveTargets(options.target ?? "agentskills");
  checkOptions(targets, options);
  if (targets.length > 1) throw new UsageError("An archive is made for one target.", "Run it once for each.");
  return targets[0] as Target;
}
