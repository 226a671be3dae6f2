// Other programs' lists of skills: the well-known index, which installers read, and Stargraph's records.

import type { Hono } from "hono";
import { memoized } from "../../model/memo.ts";
import { INDEX_FILE, INDEX_FOLDER, indexEntryOf, indexOf } from "../../signing/well-known.ts";
import type { Catalogue } from "../catalogue.ts";
import { notFound } from "../errors.ts";
import { bySpecName, specNameOf, unlessRefused } from "../listings.ts";
import { isManualOnly, type ServedSkill, type Snapshot } from "../snapshot.ts";
import { run } from "../threads/run.ts";
import { mapYielding } from "../yielding.ts";
import { bytesReply, jsonListReply, jsonReply } from "./replies.ts";

const WHERE = "the well-known index";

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
  unlessRefused(served, "/v1/registry/skills", () => run("stargraphRecord", served, served.settings.allowUnenforced)),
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
