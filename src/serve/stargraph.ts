import { lower } from "../compiler/lower/index.ts";
import { overrideFor, withOverride } from "../compiler/settings/override.ts";
import { targetNamed } from "../compiler/targets.ts";
import { format } from "../formats/skill-md/index.ts";
import type { LoadedSkill } from "../model/format.ts";

const STARGRAPH = targetNamed("stargraph");

/** A skill as Stargraph's registry lists it. `subgraph` is a path inside the skill. */
export function stargraphRecord(asRead: LoadedSkill, allowUnenforced?: boolean) {
  const loaded = withOverride(
    asRead,
    overrideFor(asRead, STARGRAPH, () => {}),
  );
  const { skill } = lower(loaded, STARGRAPH, format, { allowUnenforced }, () => {});
  const { kind = "agent", subgraph = null } = skill.extensions?.stargraph ?? {};
  return {
    name: skill.name,
    namespace: skill.namespace ?? "local",
    version: skill.version ?? "0.1.0",
    description: skill.description,
    kind,
    tools: skill.callableTools ?? [],
    examples: (skill.examples ?? []).map(({ input, output = null }) => ({ inputs: input, expected_output: output })),
    subgraph,
    system_prompt: skill.body.trim() || null,
  };
}
