// The data that the page asks for. What may take long is a job in views/.
import { randomUUID } from "node:crypto";
import type { Context, Hono } from "hono";
import { targets } from "../../compiler/targets.ts";
import { compareText } from "../../model/files.ts";
import { lastMemoized, memoized } from "../../model/memo.ts";
import type { FormatId, Target } from "../../model/target.ts";
import { kebabCase } from "../../model/text/names.ts";
import { descriptionOf, fileAmong } from "../../registry/tools/answers.ts";
import type { PublicKey } from "../../signing/keys.ts";
import type { Catalogue } from "../catalogue.ts";
import type { Here } from "../documents.ts";
import { notFound } from "../errors.ts";
import type * as Page from "../page-data.ts";
import { signatureOf } from "../signatures.ts";
import { isManualOnly, type ServedSkill } from "../snapshot.ts";
import { run, runApart } from "../threads/run.ts";
import { fileRowOf, viewOf } from "../views/files.ts";
import { inOrder, messageOf } from "../views/messages.ts";
import { RUNTIMES } from "../views/runtimes.ts";
import { mapYielding } from "../yielding.ts";
import type { Access } from "./access.ts";
import { describesApi, withLoginsMasked } from "./logins.ts";
import { bytesReply, jsonReply } from "./replies.ts";

const FORMATS: Record<FormatId, string> = {
  "skill-md": "SKILL.md",
  agentium: "skill.json",
  aeon: "Aeon",
  openapi: "OpenAPI",
  ir: "IR",
};

const rowOf = (served: ServedSkill): Page.SkillRow => ({
  name: served.name,
  description: descriptionOf(served.skill),
  format: FORMATS[served.loaded.source.format],
  manualOnly: isManualOnly(served),
});

function sourceFile(served: ServedSkill, path: string): Page.FileView {
  const view = viewOf(fileAmong(served.sourceFiles(), path));
  return view.kind === "text" && describesApi(served.skill)
    ? { ...view, content: withLoginsMasked(view.content) }
    : view;
}

export function addDataRoutes(app: Hono, catalogue: Catalogue, access: Access, keys: readonly PublicKey[]): void {
  const { allowUnenforced, allowUnsigned, verifyKey } = catalogue.settings;
  const skillIn = ({ req }: Context): ServedSkill =>
    catalogue.snapshot.byName.get(req.query("skill") ?? "") ?? notFound("There is no skill of that name.");
  const targetIn = ({ req }: Context): Target =>
    targets.find(({ name }) => name === req.query("target")) ?? notFound("There is no target of that name.");
  const hereAt = (url: string): Here => ({ url, hasToken: access.hasToken, allowUnenforced });
  const hereIn = ({ req }: Context): Here => hereAt(access.urlFor(req.raw));

  const revisionOf = memoized(() => randomUUID());
  app.get("/api/revision", () => jsonReply(revisionOf(catalogue.snapshot)));

  app.get("/api/skills", async (c) => {
    const { skills, broken, diagnostics } = catalogue.snapshot;
    const rows = await mapYielding(skills, async (served) => ({
      ...rowOf(served),
      state: keys.length > 0 ? (await signatureOf(served, keys)).state : undefined,
    }));
    const told = broken.reduce((sum, each) => sum + each.diagnostics.length, 0);
    return jsonReply({
      url: hereIn(c).url,
      hasToken: access.hasToken,
      skills: rows.sort((a, b) => compareText(a.name.toLowerCase(), b.name.toLowerCase())),
      broken: broken.map(({ name, diagnostics }) => ({
        name,
        messages: diagnostics.map((each) => messageOf(each, ".")),
      })),
      errors: Math.max(0, diagnostics.filter(({ severity }) => severity === "error").length - told),
      runtimes: RUNTIMES,
    } satisfies Page.Overview);
  });

  app.get("/api/skill", async (c) => {
    const served = skillIn(c);
    const { title, version, license } = served.skill;
    return jsonReply({
      ...rowOf(served),
      title,
      version,
      license,
      plugin: served.loaded.source.takenFrom?.plugin?.name,
      instructions: await run("instructionsOf", served),
      files: served.sourceFiles().map(fileRowOf),
      signature: await signatureOf(served, keys),
    } satisfies Page.SkillDetail);
  });

  // The page asks again whenever any skill changes.
  const matrixOf = memoized((served: ServedSkill) =>
    lastMemoized((url: string) => run("matrixOf", served, hereAt(url))),
  );
  app.get("/api/matrix", async (c) => jsonReply(await matrixOf(skillIn(c))(hereIn(c).url)));

  app.get("/api/outcome", async (c) => {
    const served = skillIn(c);
    const outcome = await run("outcomeIn", served, targetIn(c), hereIn(c));
    const ofReading = served.opened.found.map((each) => messageOf(each, served.loaded.source.location));
    return jsonReply({ ...outcome, messages: inOrder([...ofReading, ...outcome.messages]) } satisfies Page.Outcome);
  });

  app.get("/api/review", async (c) => jsonReply(await run("skillReview", skillIn(c))));

  app.get("/api/plugin", async (c) => {
    const trust = { keys: verifyKey as PublicKey[], allowUnsigned };
    return jsonReply(await runApart("pluginOf", skillIn(c), trust, allowUnenforced));
  });

  app.get("/api/file", async (c) => {
    const [served, path] = [skillIn(c), c.req.query("path") ?? ""];
    if (!c.req.query("target")) return jsonReply(sourceFile(served, path));
    return jsonReply(await run("outputFile", served, targetIn(c), hereIn(c), path));
  });

  app.get("/api/download", async (c) => {
    const [served, target] = [skillIn(c), targetIn(c)];
    const name = `${kebabCase(served.name, true).slice(0, 64) || "skill"}-${target.name}.zip`;
    return bytesReply(await run("outputArchive", served, target, hereIn(c)), "application/zip", {
      "content-disposition": `attachment; filename="${name}"`,
    });
  });
}
