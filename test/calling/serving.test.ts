// The built command, a real MCP client, and an API on loopback.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test } from "vitest";
import { EXAMPLES, handlerFor, start } from "../serve/support.ts";
import { CLI, panskill } from "../support/cli.ts";
import { api } from "../support/compile.ts";
import { scratch, skillMd, writeTree } from "../support/files.ts";
import { withMcpClient } from "../support/servers.ts";
import { callerOf, loopbackApi, SECRET, SIGNED_IN, sendJson } from "./support.ts";

const env = { PANSKILL_AUTH_WEATHER_GPT_TOKEN: SECRET };
const FORECAST = { name: "weather-gpt_getForecast", arguments: { city: "St. John's/East" } };

async function weather() {
  const server = await loopbackApi((response, { url }) =>
    sendJson(response, { summary: "Sunny" }, url.endsWith("Atlantis") ? 404 : 200),
  );
  const document = readFileSync(join(EXAMPLES, "weather-gpt/openapi.yaml"), "utf8");
  const folder = scratch({
    "weather-gpt/openapi.yaml": document.replace("https://weather.example.com", server.url),
    "weather-gpt/references/units.md": "Say Celsius.",
  });
  return { ...server, folder };
}

async function connect(transport) {
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

const overStdio = (args, more = {}) =>
  connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, "mcp", ...args],
      env: { ...env, PANSKILL_CACHE_DIR: scratch({}) },
      stderr: "ignore",
      ...more,
    }),
  );

const asked = (args, cwd, ask) => withMcpClient(args, { cwd, env: { ...env, PANSKILL_CACHE_DIR: scratch() } }, ask);

describe("mcp", () => {
  test("a client picks a skill, reads a file and calls the API", async () => {
    const { folder, requests } = await weather();
    const client = await overStdio([folder, "--call-apis"]);
    const { tools } = await client.listTools();
    const ask = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;
    const [{ name }] = (await ask("listSkills", { query: "weather" })).skills;
    expect((await ask("getSkill", { name })).resources).toContain("references/units.md");
    expect((await ask("getResource", { name, path: "references/units.md" })).content).toBe("Say Celsius.");
    expect(await ask(FORECAST.name, FORECAST.arguments)).toMatchObject({ status: 200, body: { summary: "Sunny" } });
    expect(requests).toMatchObject([
      { url: "/v1/forecast/St.%20John%27s%2FEast", headers: { authorization: `Bearer ${SECRET}` } },
    ]);

    const hints = Object.fromEntries(
      tools.map(({ name, annotations }) => [name, annotations?.destructiveHint ?? false]),
    );
    expect(hints).toMatchObject({ [FORECAST.name]: false, "weather-gpt_createAlert": true });
    for (const input of [{ city: "Atlantis" }, { city: ".." }, {}])
      expect(await client.callTool({ ...FORECAST, arguments: input })).toMatchObject({ isError: true });
    expect(requests).toHaveLength(2);
  });

  test("only the chosen operations can be called, also where a config makes two skills of one API", async () => {
    const { folder } = await weather();
    const toolsUnder = async (...flags) =>
      (await asked([".", "--call-apis", ...flags], folder, (client) => client.listTools())).tools
        .slice(3)
        .map(({ name }) => name);
    expect(await toolsUnder("--operation", "GET *")).toEqual([FORECAST.name]);
    const source = "weather-gpt/openapi.yaml";
    const apis = { forecasts: { source, operation: "getForecast" }, alerts: { source, operation: "createAlert" } };
    writeTree(folder, { "panskill.config.yaml": JSON.stringify({ targets: ["claude"], apis }) });
    expect((await toolsUnder()).sort()).toEqual(["alerts_createAlert", "forecasts_getForecast"]);
  });

  test("a 64-bit id goes from a reply into the next call with all its digits", async () => {
    const { url, requests } = await loopbackApi((response) => response.end('{"id":1234567890123456789}'));
    const parameters = [{ name: "id", in: "query", schema: { type: "integer", format: "int64" } }];
    const folder = scratch(api({ "/a": { get: { operationId: "a", parameters } } }, { servers: [{ url }] }));
    const client = await overStdio([folder, "--call-apis"]);
    const { structuredContent } = await client.callTool({ name: "shop_a", arguments: {} });
    await client.callTool({ name: "shop_a", arguments: structuredContent.body });
    expect(requests.map((each) => each.url)).toEqual(["/a", "/a?id=1234567890123456789"]);
  });

  test("nothing is called without the flag", async () => {
    const { folder, requests } = await weather();
    const client = await overStdio([folder]);
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["listSkills", "getSkill", "getResource"]);
    expect(await client.callTool(FORECAST)).toMatchObject({ isError: true });
    expect(requests).toEqual([]);
  });

  test("an API from an archive, or one that was installed, needs its origin named", async () => {
    const { folder, url, requests } = await weather();
    for (const command of ["pack weather-gpt --unsigned -o w.zip", "add ./w.zip --allow-unsigned --to claude"])
      expect(panskill(command, { cwd: folder })).toMatchObject({ status: 0 });
    const forecast = (...args) => asked(args, folder, (client) => client.callTool(FORECAST));
    for (const root of [["w.zip", "--allow-unsigned"], [".claude/skills"], [".claude/skills/weather-gpt"]]) {
      const refused = await forecast(...root, "--call-apis");
      expect(refused).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("--allow-origin") }] });
      expect(requests).toEqual([]);
      await forecast(...root, "--call-apis", "--allow-origin", url);
      expect(requests.splice(0)).toMatchObject([{ headers: { authorization: `Bearer ${SECRET}` } }]);
    }
  });
});

test("a server's certificate is checked, and the client's comes from the variable's file", async () => {
  const folder = scratch({});
  const request =
    "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert";
  execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(folder, name), "utf8"));
  const { url, requests } = await loopbackApi(undefined, { key, cert, ca: cert, requestCert: true });
  await expect((await callerOf(url))()).rejects.toThrow("(DEPTH_ZERO_SELF_SIGNED_CERT). Nothing was sent.");

  const signIn = { security: [{ tls: [] }], components: { securitySchemes: { tls: { type: "mutualTLS" } } } };
  writeTree(folder, {
    "me.pem": cert + key,
    ...api({ "/a": { get: { operationId: "a" } } }, { servers: [{ url }], ...signIn }),
  });
  const callWith = async (file) => {
    const env = { NODE_EXTRA_CA_CERTS: "cert", PANSKILL_AUTH_SHOP_TLS: file };
    return (await overStdio(["openapi.json", "--call-apis"], { cwd: folder, env })).callTool({
      name: "shop_a",
      arguments: {},
    });
  };
  expect((await callWith("absent.pem")).content[0].text).toContain("certificate's file cannot be read");
  expect((await callWith("me.pem")).structuredContent.status).toBe(200);
  expect(requests).toHaveLength(1);
});

test("serve calls for a client with its token, which the API never sees", async () => {
  const { folder, requests } = await weather();
  const server = await start([folder, "--call-apis", "--token", "door"], env);
  const headers = { authorization: "Bearer door", "content-type": "application/json" };
  const post = (init) =>
    fetch(`${server.url}/skills/weather-gpt/operations/getForecast`, {
      method: "POST",
      body: '{"city":"Oslo"}',
      ...init,
    });
  expect((await post({})).status).toBe(401);
  expect((await fetch(`${server.url}/forecast/Oslo`, { headers })).status).toBe(501);
  expect(requests).toEqual([]);
  expect(await (await post({ headers })).json()).toMatchObject({ status: 200, body: { summary: "Sunny" } });
  const client = await connect(
    new StreamableHTTPClientTransport(new URL("/mcp", server.url), { requestInit: { headers } }),
  );
  await client.callTool(FORECAST);
  expect(requests.map((each) => each.headers.authorization)).toEqual([`Bearer ${SECRET}`, `Bearer ${SECRET}`]);
  expect(server.stdout + server.stderr).not.toContain(SECRET);
});

test.each([
  ["serve --call-apis", "needs a token"],
  ["serve --call-apis --public --token a", "refuses --public"],
  ["mcp --allow-origin http://127.0.0.1:1", "need --call-apis"],
  ["mcp --call-apis --allow-origin http://127.0.0.1:1/v1", "without a path"],
  ["mcp --call-apis --api-url wether=http://127.0.0.1:1", "no skill has that name"],
])("%s does not start", (command, words) => {
  const { status, stderr } = panskill(`${command} examples/weather-gpt`);
  expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
});

test("two APIs of one variable stop the start, and neither is served after a reload", async () => {
  const named = (title, scheme) =>
    api(
      { "/a": { get: {} } },
      { info: { title }, components: { securitySchemes: { [scheme]: SIGNED_IN.components.securitySchemes.token } } },
    )["openapi.json"];
  const { folder, handler, ask, logged } = await handlerFor(
    { "a/openapi.json": named("Shop", "eu_key") },
    { callApis: true, token: "t" },
  );
  writeTree(folder, { "b/openapi.json": named("Shop EU", "key") });
  await handler.refresh();
  expect((await ask("/health")).json.skills).toBe(0);
  expect(logged.map(({ code }) => code)).toContain("credential-clash");
  const { status, stderr } = panskill(["mcp", folder, "--call-apis"]);
  expect([status, stderr.match(/PANSKILL_AUTH_SHOP_EU_KEY/g)?.length]).toEqual([1, 1]);
  expect(panskill(["mcp", folder]).status).toBe(0);

  // The curl examples of both would name that variable.
  const out = scratch({});
  const converted = panskill(["convert", folder, "--to", "claude", "--out", out]);
  expect([converted.status, converted.stderr]).toEqual([1, expect.stringContaining("[credential-clash]")]);
  expect(existsSync(join(out, "shop-eu"))).toBe(false);
});

test("without a root, the usual folders are served, and a project's build is no news", async () => {
  const top = scratch({
    "home/.claude/skills/mine/SKILL.md": skillMd("mine"),
    "named/graph/SKILL.md": skillMd("graph"),
    "project/skills/ours/SKILL.md": skillMd("ours", "argument-hint: a file"),
    "project/panskill.config.yaml": "targets: [claude, codex]\n",
  });
  const where = {
    cwd: join(top, "project"),
    env: { HOME: join(top, "home"), STARGRAPH_SKILLS_DIR: join(top, "named") },
  };
  expect(panskill("build", where).status).toBe(0);
  expect(panskill("mcp", where).stderr).toMatch(/^Serving 3 skills over MCP, from .*\n$/);
  const { structuredContent } = await (await overStdio([], where)).callTool({ name: "listSkills", arguments: {} });
  expect(structuredContent.skills.map(({ name }) => name)).toEqual(["graph", "mine", "ours"]);
  expect(panskill("serve", { cwd: top, env: { HOME: top } })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Name a folder"),
  });
});

test.each([
  { url: "https://ann:hunter2@shop.example.com" },
  { url: "https://ann:{key}@shop.example.com", variables: { key: { default: "hunter2" } } },
])("the page shows no login of %j", async (server) => {
  const { ask } = await handlerFor(api({ "/a": { get: {} } }, { servers: [server] }));
  for (const target of ["", "&target=openapi"]) {
    const { content } = (await ask(`/api/file?skill=shop&path=openapi.json${target}`)).json;
    expect(content).toContain("shop.example.com");
    expect(content).not.toContain("hunter2");
  }
});

test("a call goes where --api-url says, within --max-reply-bytes and --call-timeout", async () => {
  const { folder, requests } = await weather();
  const other = await loopbackApi((response, { url }) => url.endsWith("Slow") || sendJson(response, "x".repeat(99)));
  const limits = ["--max-reply-bytes", "10", "--call-timeout", "3"];
  const client = await overStdio([folder, "--call-apis", "--api-url", `weather-gpt=${other.url}`, ...limits]);
  expect((await client.callTool(FORECAST)).structuredContent).toMatchObject({ truncated: true });
  const late = await client.callTool({ ...FORECAST, arguments: { city: "Slow" } });
  expect(late).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("3 s") }] });
  expect([requests.length, other.requests.length]).toEqual([0, 2]);
});
