// The OpenAPI documents, and the listSkills, getSkill and getResource in them.

import type { Context, Hono } from "hono";
import {
  isForManualSkills,
  operationsForCatalogue,
  ROLE,
  rootOf,
  type SkillQuery,
} from "../../formats/openapi/skill-api.ts";
import { limitsTools } from "../../model/fields.ts";
import { lastMemoized, memoized } from "../../model/memo.ts";
import { baseName } from "../../model/paths.ts";
import type { Skill } from "../../model/schema.ts";
import { fileAmong, listSkills, pageAt } from "../../registry/tools/answers.ts";
import type { Catalogue } from "../catalogue.ts";
import { API_TARGETS, admitted, type Here } from "../documents.ts";
import { notFound } from "../errors.ts";
import { readyForSearch, unlessRefused } from "../listings.ts";
import { findSkill, isManualOnly, type ServedSkill, type Snapshot } from "../snapshot.ts";
import { type Result, run, runOnFile } from "../threads/run.ts";
import { mapYielding } from "../yielding.ts";
import type { Access } from "./access.ts";
import { parameterReader } from "./operation-routes.ts";
import { bytesReply, JSON_TYPE, jsonReply, rawJsonReply } from "./replies.ts";

const ifListed = memoized((served: ServedSkill) => {
  const { skill, loaded, settings } = served;
  if (isManualOnly(served)) return undefined;
  if (!limitsTools(skill) && !loaded.settings) return served;
  return unlessRefused(served, "listSkills", () =>
    run("checkListed", served, settings.allowUnenforced).then(() => served),
  );
});

const listedOf = memoized(({ skills }: Snapshot) => mapYielding(skills, ifListed));

type Reply = Response | Promise<Response>;
type Prepared = Result<"repliesOverHttp">;
const prepared = new WeakMap<ServedSkill, Prepared | Promise<Prepared>>();

/** Once a skill's replies are there, the answer needs no promise, which would take a good part of its time. */
function withPrepared(served: ServedSkill, answer: (ready: Prepared) => Reply): Reply {
  let known = prepared.get(served);
  if (!known) {
    known = run("repliesOverHttp", served);
    prepared.set(served, known);
    known.then(
      (ready) => prepared.set(served, ready),
      () => prepared.delete(served),
    );
  }
  return known instanceof Promise ? known.then(answer) : answer(known);
}

type Answer = (snapshot: Snapshot, input: SkillQuery, manualOnly: boolean) => Reply;

const ANSWERS: Record<string, Answer> = {
  list: async (snapshot, { query, page }) =>
    jsonReply(listSkills(await readyForSearch(await listedOf(snapshot), query), query, page)),
  instructions: (snapshot, { name, page = 1 }, manualOnly) =>
    withPrepared(findSkill(snapshot, name, manualOnly), ({ replies }) => rawJsonReply(pageAt(replies, page))),
  resource(snapshot, { name, path, page }, manualOnly) {
    const served = findSkill(snapshot, name, manualOnly);
    return withPrepared(served, async ({ files }) =>
      jsonReply(await runOnFile("resourcePage", served, fileAmong(files, path), page)),
    );
  },
};

export function addActionRoutes(app: Hono, catalogue: Catalogue, access: Access): void {
  for (const operation of operationsForCatalogue(true)) {
    const { method, path, rest } = operation.http;
    const answer = ANSWERS[String(rest?.[ROLE])] as Answer;
    const read = parameterReader(operation);
    const manualOnly = isForManualSkills(operation);
    app.on(method, path.replace("{name}", ":name"), (c) =>
      answer(catalogue.snapshot, read(c, c.req.param()) as SkillQuery, manualOnly),
    );
  }

  const { allowUnenforced, report } = catalogue.settings;
  const here = (url: string): Here => ({ url, hasToken: access.hasToken, allowUnenforced });

  function addDocument(path: string, make: (c: Context, url: string) => Promise<Uint8Array | undefined>): void {
    const type = path.endsWith(".json") ? JSON_TYPE : "text/markdown; charset=utf-8";
    app.get(path, async (c) =>
      bytesReply((await make(c, access.urlFor(c.req.raw))) ?? notFound(`There is no ${baseName(path)}.`), type),
    );
  }

  for (const target of API_TARGETS) {
    const where = `the ${target.title} document`;
    // Only operations make a merge long. Of a skill without any, a working thread needs no more than its IR.
    const memberOf = memoized(
      (served: ServedSkill): Promise<ServedSkill | Skill | undefined> =>
        served.skill.operations
          ? unlessRefused(served, where, () => run("checkAdmitted", served, target, allowUnenforced).then(() => served))
          : unlessRefused(served, where, () => admitted(served.loaded, target, allowUnenforced)),
    );
    const merged = lastMemoized(async ({ skills }: Snapshot, url: string) => {
      const { files, leftOut } = await run("mergedDocuments", await mapYielding(skills, memberOf), target, here(url));
      leftOut.forEach(report);
      return files;
    });
    for (const name of ["openapi.json", ...(target.openapi?.instructionsFile ? ["instructions.md"] : [])]) {
      const path = target.name === "openapi" ? `/${name}` : `/${target.name}/${name}`;
      addDocument(path, async (_, url) =>
        (await merged(catalogue.snapshot, url)).find((file) => file.path === name)?.content.bytes(),
      );
      for (const manualOnly of [false, true]) {
        addDocument(`${rootOf(manualOnly)}/:name${path}`, (c, url) => {
          const served = findSkill(catalogue.snapshot, c.req.param("name") ?? "", manualOnly);
          return run("documentOfSkill", served, target, here(url), name);
        });
      }
    }
  }
}
