// Other programs' lists of skills: the well-known index, which installers read, and Stargraph's records.

import type { Hono } from "hono";
import { lower } from "../../compiler/lower/index.ts";
import { overrideFor, withOverride } from "../../compiler/settings/override.ts";
import { targetNamed } from "../../compiler/targets.ts";
import { format } from "../../formats/skill-md/index.ts";
import { memoized } from "../../model/memo.ts";
import { INDEX_FILE, INDEX_FOLDER, indexEntryOf, indexOf } from "../../signing/well-known.ts";
import type { Catalogue } from "../catalogue.ts";
import { notFound } from "../errors.ts";
import { bySpecName, quiet, specNameOf, unlessRefused } from "../listings.ts";
import { isManualOnly, type ServedSkill, type Snapshot } from "../snapshot.ts";
import { run } from "../threads/run.ts";
import { mapYielding } from "../yielding.ts";
import { bytesReply, jsonListReply, jsonReply } from "./replies.ts";

const WHERE = "the well-known index";
const STARGRAPH = targetNamed("stargraph");

/** The same skill always gives the same bytes, so they are made again for each download and not kept. */
const artifactOf = (served: ServedSkill) => run("artifactOf", served, served.settings.allowUnenforced);

const entryOf = memoized((served: ServedSkill) =>
  unlessRefused(served, WHERE, async () => {
    const { url, bytes } = await artifactOf(served);
    return indexEntryOf({ ...served.skill, name: specNameOf(served) }, url, bytes);
  }),
);

/** An installer cannot keep a skill manual-only, so such a skill is there only if that is allowed. */
const listedOf = memoized(({ skills }: Snapshot) => {
  const installable = skills.filter((served) => !isManualOnly(served) || served.settings.allowUnenforced);
  return bySpecName(installable, WHERE);
});

const recordOf = memoized((served: ServedSkill) =>
  unlessRefused(served, "/v1/registry/skills", () => {
    const loaded = withOverride(served.loaded, overrideFor(served.loaded, STARGRAPH, quiet));
    const { skill } = lower(loaded, STARGRAPH, format, served.settings, quiet);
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
  }),
);

export function addIndexRoutes(app: Hono, catalogue: Catalogue): void {
  app.get(`/${INDEX_FOLDER}/${INDEX_FILE}`, async () =>
    jsonReply(indexOf(await mapYielding(listedOf(catalogue.snapshot).values(), entryOf))),
  );
  app.get(`/${INDEX_FOLDER}/:name/:file`, async (c) => {
    const { name, file } = c.req.param();
    const served = listedOf(catalogue.snapshot).get(name);
    if (!served || (await entryOf(served))?.url !== `${name}/${file}`) notFound("The index lists no such file.");
    const { bytes, type } = await artifactOf(served);
    return bytesReply(bytes, type);
  });

  app.get("/v1/registry/:kind", async (c) => {
    const kind = c.req.param("kind");
    if (kind !== "skills") return jsonReply({ detail: `unknown registry kind: '${kind}'` }, 404);
    // Stargraph tells skills of one name apart by their namespaces, and has no manual-only ones.
    const offered = catalogue.snapshot.everyNamespace.filter((served) => !isManualOnly(served));
    return jsonListReply(await mapYielding(offered, recordOf));
  });
}
