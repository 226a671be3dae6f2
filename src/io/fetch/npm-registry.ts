// Asks an npm registry as npm would, through npm's own libraries.
import { dirname, join } from "node:path";
import Config from "@npmcli/config";
import npm from "@npmcli/config/lib/definitions/index.js";
import pickManifest from "npm-pick-manifest";
import registryFetch from "npm-registry-fetch";
import picomatch from "picomatch";
import { fail, SkillError } from "../../model/diagnostics.ts";
import { type JsonObject, unlessEmpty } from "../../model/json.ts";
import { LIMITS } from "../../model/limits.ts";
import { collect } from "./collect.ts";
import type { FetchContext } from "./context.ts";
import { decoded } from "./http.ts";
import { proxyFor } from "./proxy.ts";
import { retrying } from "./retry.ts";
import { basicLogin, parseUrl } from "./spec.ts";

export interface Release {
  version: string;
  integrity?: string;
  download(): Promise<Buffer>;
}

/** Which releases may be had, from where, and how to get there. Some other settings change `process.env` when read. */
const SETTINGS = /^[@/]|^(registry|scope|before|min-release-age.*|(https-|no)?proxy|ca|cafile|cert|key|strict-ssl)$/;

async function npmConfig(localPrefix?: string): Promise<Config> {
  const config = new Config({
    ...npm,
    flatten: (all, flat) =>
      npm.flatten(Object.fromEntries(Object.entries(all).filter(([key]) => SETTINGS.test(key))), flat),
    // The npm that came with this Node may say where the global .npmrc is.
    npmPath: join(dirname(process.execPath), process.platform === "win32" ? "" : "../lib", "node_modules/npm"),
    argv: [],
    env: { ...process.env },
  });
  await Object.assign(config, { localPrefix }).load();
  // A project of skills needs no package.json. Where npm finds no project's settings, the working folder's count.
  return localPrefix || unlessEmpty(config.data.get("project")?.raw) ? config : npmConfig(process.cwd());
}

async function npmOptions(registry: string | undefined): Promise<Config["flat"]> {
  const { flat } = await npmConfig();
  // npm's own retries wait ten seconds, even offline, and take no notice of `Retry-After`.
  const options: JsonObject = { ...flat, ...(registry && { registry }), retry: { retries: 0 }, timeout: 60_000 };
  // Errors quote a registry's URL, so a login in it becomes a setting.
  for (const key of Object.keys(options).filter((each) => each.endsWith("registry") && options[each])) {
    const { url, credentials } = parseUrl(String(options[key]).replace(/\/?$/, "/"));
    options[key] = url.href;
    if (credentials) options[`//${url.host}${url.pathname}:_auth`] = basicLogin(credentials);
  }
  return options;
}

/** A proxy in npm's settings wins. Otherwise the variables count as for any other source: npm knows fewer of their forms. */
function routed(options: Config["flat"], address: string): Config["flat"] {
  if (options.httpsProxy || options.proxy) return options;
  const url = new URL(address);
  const proxy = proxyFor(url);
  return { ...options, ...(proxy ? { proxy } : { noProxy: [url.hostname] }) };
}

export async function findRelease(name: string, range: string, { registry, pin }: FetchContext): Promise<Release> {
  const shown = `npm:${name}@${range}`;
  const explain = (error: NodeJS.ErrnoException): never => {
    if (error instanceof SkillError) throw error;
    const { code = "", message } = error;
    if (["E404", "ETARGET", "ENOVERSIONS"].includes(code))
      fail("ref-not-found", `The registry has no ${shown}${/ with a date before [^.]*/.exec(message)?.[0] ?? ""}.`);
    return fail("fetch-failed", `${shown} could not be fetched: ${message.slice(0, 500)}`, {
      hint: /^E40[13]$/.test(code) ? "Put the registry's token in .npmrc, as npm needs it." : undefined,
    });
  };
  try {
    const options: Config["flat"] = { ...(await npmOptions(registry)), spec: name };
    const before = pin || picomatch.isMatch(name, options.minReleaseAgeExclude) ? undefined : options.before;
    // The short form of the list has no dates.
    const accept = `${before ? "" : "application/vnd.npm.install-v1+json, "}application/json; q=0.8`;
    const asking = { ...routed(options, registryFetch.pickRegistry(name, options)), headers: { accept } };
    const releases = await retrying(() => registryFetch.json(name.replace("/", "%2f"), asking));
    const { version, dist } = pickManifest(releases, range, { before });
    // A mirror may leave the public registry's URLs as they are.
    const tarball = dist.tarball.replace(npm.defaults.registry, options.registry);
    return {
      version,
      integrity: dist.integrity ?? (dist.shasum && `sha1-${Buffer.from(dist.shasum, "hex").toString("base64")}`),
      download: () =>
        retrying(async () => {
          const { body, headers } = await registryFetch(tarball, { ...routed(options, tarball), compress: false });
          const bytes = await collect(body as AsyncIterable<Buffer>, LIMITS.skillBytes, shown);
          return decoded(bytes, headers.get("content-encoding") ?? "", LIMITS.skillBytes, shown);
        }).catch(explain),
    };
  } catch (error) {
    return explain(error as Error);
  }
}
