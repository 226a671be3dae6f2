// Everything that the server answers, as one `fetch` handler.
import { Hono } from "hono";
import { loadPublicKeys } from "../io/keys/load.ts";
import type { Catalogue } from "./catalogue.ts";
import { forClient } from "./errors.ts";
import { accessFor } from "./http/access.ts";
import { addActionRoutes } from "./http/actions.ts";
import { addIndexRoutes } from "./http/indexes.ts";
import { answerOperation, checkSize } from "./http/operation-routes.ts";
import { ASSETS, addPageRoutes } from "./http/page.ts";
import { errorReply, jsonReply } from "./http/replies.ts";
import { openServed } from "./open.ts";
import type { HandlerOptions } from "./options.ts";

export interface SkillHandler {
  /** It needs no `this`, so it can be passed on by itself. */
  fetch(request: Request): Response | Promise<Response>;
  /** Reads the roots again, as a change to a watched file does. */
  refresh(): Promise<void>;
  /** Stops watching, and ends MCP streams and packages' processes. */
  close(): Promise<void>;
}

const HEALTH = "/health";

/** These hold nothing of any skill, so they need no token. */
function isOpen({ method, url }: Request): boolean {
  const path = url.slice(url.indexOf("/", url.indexOf("//") + 2)).split("?", 1)[0] as string;
  return (method === "GET" || method === "HEAD") && (path === HEALTH || Object.hasOwn(ASSETS, path));
}

export async function openHandler(options: HandlerOptions): Promise<[SkillHandler, Catalogue]> {
  const access = accessFor(options);
  const keys = loadPublicKeys([options.keys ?? [], options.verifyKey ?? []].flat());
  // The SDK takes long to load, so the first request to it must not be the one that does.
  const { mcpOverHttp } = await import("./mcp/server.ts");
  const catalogue = await openServed(options);
  const refusal = (error: unknown): Response => errorReply(forClient(error, "The request", catalogue.settings.report));
  const mcp = mcpOverHttp(catalogue);

  // The guards are no middleware: without any, Hono answers getSkill without a promise.
  const app = new Hono();
  app.get(HEALTH, () => jsonReply({ status: "ok", skills: catalogue.snapshot.skills.length }));
  addActionRoutes(app, catalogue, access);
  addIndexRoutes(app, catalogue);
  addPageRoutes(app, catalogue, access, keys);
  app.all("/mcp", ({ req }) => mcp.fetch(req.raw));
  app.notFound((c) => {
    const [getters] = app.router.match("GET", c.req.path);
    return answerOperation(c, catalogue.snapshot, getters.length > 0 ? ["GET", "HEAD"] : []).catch(refusal);
  });
  app.onError(refusal);

  const handler: SkillHandler = {
    fetch(request) {
      try {
        access.admit(request, isOpen);
        if (request.method !== "GET") checkSize(Number(request.headers.get("content-length")));
      } catch (error) {
        return refusal(error);
      }
      return app.fetch(request);
    },
    refresh: catalogue.refresh,
    async close() {
      await mcp.close();
      await catalogue.close();
    },
  };
  return [handler, catalogue];
}

/** Throws if the options are wrong or a root cannot be had. A broken skill is only logged. */
export const createSkillHandler = async (options: HandlerOptions): Promise<SkillHandler> =>
  (await openHandler(options))[0];
