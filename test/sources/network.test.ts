import { request as forward } from "node:http";
import { connect } from "node:net";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { downloadFrom } from "../../src/io/fetch/archives.ts";
import { proxyFor } from "../../src/io/fetch/proxy.ts";
import { loadSkillFromSource } from "../../src/registry.ts";
import { scratch, skillMd } from "../support/files.ts";
import { certificate, gitServer, isolate, listen, npmRegistry, repository, start, tarball } from "./servers.ts";

const pauses = vi.hoisted(() => []);
vi.mock("node:timers/promises", () => ({ setTimeout: async (pause) => void pauses.push(pause) }));

let home = "";
beforeEach(async () => {
  ({ home } = await isolate());
  pauses.length = 0;
});

const pdf = () => scratch({ "SKILL.md": skillMd("pdf"), "package.json": { name: "pdf", version: "1.0.0" } });
const nameAt = async (source, options) => (await loadSkillFromSource(source, { allowUnsigned: true, ...options })).name;
const get = (url, credentials) => downloadFrom(new URL(url), 1000, credentials);

/** Answers each request with the next of these, and then with the last. */
const inTurn = (...answers) => listen((_, response) => (answers.length > 1 ? answers.shift() : answers[0])(response));
const status = (code, headers) => (response) => response.writeHead(code, headers).end();
const body = (bytes, headers) => (response) => response.writeHead(200, headers).end(bytes);

/** A proxy for plain requests. `intercept` may answer in the server's place. */
const relay = (intercept) =>
  listen((request, response) => {
    if (intercept?.(response)) return;
    const options = { method: request.method, headers: request.headers };
    request.pipe(forward(request.url, options, (got) => got.pipe(response.writeHead(got.statusCode, got.headers))));
  });

describe("a passing fault", () => {
  test("is tried again, after the pause that the server asks for", async () => {
    const cutOff = (response) => response.writeHead(200, { "content-length": 9 }).write("a", () => response.destroy());
    const { url } = await inTurn(status(429, { "retry-after": "7" }), cutOff, body("whole"));
    expect(String((await get(url)).bytes)).toBe("whole");
    expect(pauses).toEqual([7000, 2000]);
  });

  test.each([
    [503, {}, 3],
    [503, { "retry-after": "3600" }, 1],
    [403, {}, 1],
  ])("%i with %j ends after %i", async (code, headers, tries) => {
    const { url, requests } = await inTurn(status(code, headers));
    await expect(get(url)).rejects.toMatchObject({ message: expect.stringContaining(`answered ${code}`) });
    expect(requests).toHaveLength(tries);
  });

  test("of a git server or an npm registry is tried again too", async () => {
    let count = 0;
    const { url } = await relay((response) => [0, 2].includes(count++) && status(502)(response));
    vi.stubEnv("http_proxy", url);
    const registry = await npmRegistry();
    registry.publish(pdf());
    expect(await nameAt("npm:pdf", { registry: registry.url })).toBe("pdf");
    count = 0;
    const server = await gitServer(dirname(repository({ "SKILL.md": skillMd("pdf") }).dir));
    expect(await nameAt(`${server.url}/skills.git`)).toBe("pdf");
    expect(pauses).toHaveLength(4);
  });
});

test("a login follows a redirect only within its origin", async () => {
  const echo = await listen((request, response) => response.end(request.headers.authorization ?? "none"));
  const { url } = await listen((request, response) => {
    if (request.url === "/echo") return response.end(request.headers.authorization);
    response.writeHead(302, { location: request.url === "/near" ? "echo" : echo.url }).end();
  });
  const login = { username: "a", password: "b" };
  expect(await get(`${url}/near`, login)).toEqual({ bytes: Buffer.from("Basic YTpi"), url: new URL(`${url}/echo`) });
  expect(String((await get(`${url}/far`, login)).bytes)).toBe("none");
});

test("a content coding is undone, unless it is the .tar.gz's own", async () => {
  const [archive, coded] = [tarball(pdf()), { "content-encoding": "gzip" }];
  const { url } = await inTurn(
    ...[archive, gzipSync(archive), gzipSync(Buffer.alloc(9000))].map((each) => body(each, coded)),
  );
  for (const _ of ["labelled", "packed again"]) expect((await downloadFrom(new URL(url), 8000)).bytes).toEqual(archive);
  await expect(get(url)).rejects.toMatchObject({ code: "limit-exceeded" });
});

describe("a proxy", () => {
  test("carries git, npm and archives, but for the hosts of NO_PROXY", async () => {
    const [proxy, registry, files] = [await relay(), await npmRegistry(), await inTurn(body(tarball(pdf())))];
    const server = await gitServer(dirname(repository({ "SKILL.md": skillMd("pdf") }).dir));
    registry.publish(pdf());
    vi.stubEnv("HTTP_PROXY", proxy.url);
    const hostsSeen = async () => {
      for (const source of [`${server.url}/skills.git`, "npm:pdf", `${files.url}/pdf.tgz`])
        await nameAt(source, { registry: registry.url });
      return [...new Set(proxy.requests.splice(0).map((each) => new URL(each).origin))];
    };
    expect(await hostsSeen()).toEqual([server.url, registry.url, files.url]);
    vi.stubEnv("NO_PROXY", "*");
    expect(await hostsSeen()).toEqual([]);
  });

  test("tunnels https, with its own login", async () => {
    const archive = tarball(pdf());
    const files = await listen((_, response) => response.end(archive), certificate());
    const [proxy, tunnels] = [await relay(), []];
    proxy.server.on("connect", ({ url, headers }, socket) => {
      tunnels.push([`https://${url}`, headers["proxy-authorization"]]);
      socket.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(connect(Number(url.split(":")[1]), "127.0.0.1").on("error", () => {})).pipe(socket);
    });
    vi.stubEnv("HTTPS_PROXY", proxy.url.replace("//", "//a:b@"));
    vi.stubEnv("NODE_EXTRA_CA_CERTS", process.env.GIT_SSL_CAINFO);
    expect((await start(`inspect ${files.url}/pdf.tgz --allow-unsigned --json`, home).done).json).toMatchObject({
      ok: true,
      diagnostics: [{ code: "unsigned-accepted" }],
    });
    expect(tunnels).toEqual([[files.url, "Basic YTpi"]]);
  });

  test.each([
    ["example.test", "https://a.example.test", false],
    ["a.test, .EXAMPLE.test", "https://example.test", false],
    ["example.test", "https://badexample.test", true],
    ["example.test:8080", "http://example.test:8080", false],
    ["example.test:8080", "http://example.test", true],
    ["192.0.2.0/24", "http://192.0.2.7", false],
    ["192.0.2.0/99,0.2.7", "http://192.0.2.7", true],
    ["::1", "http://[::1]:80", false],
  ])("under no_proxy=%s, %s is proxied: %s", (exempt, url, isProxied) => {
    vi.stubEnv("ALL_PROXY", "proxy.test:3128");
    vi.stubEnv("no_proxy", exempt);
    expect(proxyFor(new URL(url))).toBe(isProxied ? "http://proxy.test:3128" : undefined);
  });
});
