// What the writers keep of an existing API, and how the older versions say it.
import { validate } from "@hyperjump/json-schema/openapi-3-0";
import { describe, expect, test } from "vitest";
import { compile } from "../../src/index.ts";
import { api, jsonBody, operationsOf, read, to } from "../support/compile.ts";
import { skillMd } from "../support/files.ts";

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
/** Large enough to stay shared. */
const large = (schema) => ({ ...schema, description: "It is long. ".repeat(50) });
const record = (properties = {}) => large({ type: "object", properties });
const replying = (schema, rest) => ({ responses: { 200: { description: "OK", ...jsonBody(schema) } }, ...rest });
const KEY = { type: "apiKey", in: "header", name: "X-Key" };
const gpt = (files, options) => to("gpt-action", files, options);

describe("a GPT action", () => {
  test("has only what its operations use, and the rest comes back", async () => {
    const source = api(
      { "/a": { get: replying(ref("Used"), { tags: ["a"], security: [{ key: [] }], callbacks: { done: {} } }) } },
      {
        tags: [{ name: "a" }, { name: "b" }],
        webhooks: { ping: { post: { requestBody: jsonBody(ref("Hooked")) } } },
        components: {
          schemas: { Used: record({ inner: ref("Inner") }), Inner: record(), Hooked: record(), Idle: record() },
          securitySchemes: { key: KEY, other: { type: "http", scheme: "basic" } },
        },
      },
    );
    const { api: written, output, fates } = await gpt(source);
    expect(Object.keys(written.components.schemas)).toEqual(["Used", "Inner"]);
    expect([written.tags, written.components.securitySchemes]).toEqual([[{ name: "a" }], { key: KEY }]);
    expect(output["openapi.json"]).not.toMatch(/webhooks|callbacks/);
    expect(fates["extensions.openapi.webhooks"]).toBe("carried");
    expect((await read(output)).skill).toEqual((await read(source)).skill);
  });

  test("past 30 operations names the tags to choose from", async () => {
    const paths = Array.from({ length: 35 }, (_, n) => [`/${n}`, { get: { tags: [n < 20 ? "cats" : "dogs"] } }]);
    const { diagnostics } = await gpt(api(Object.fromEntries(paths)));
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining("choose from: cats (20), dogs (15).") }]);
  });

  test("does without its replies' schemas before it is refused for its size", async () => {
    const Huge = { type: "object", description: "x".repeat(1_100_000) };
    const { api: written, codes } = await gpt(
      api({ "/a": { get: replying(ref("Huge")) } }, { components: { schemas: { Huge } } }),
    );
    expect([written.paths["/a"].get.responses, codes]).toEqual([{ 200: { description: "OK" } }, ["text-cut"]]);
  });

  const header = (name) => ({ parameters: [{ name, in: "header", required: true }] });
  const sending = (type, schema = {}) => ({ requestBody: { content: { [type]: { schema } } } });

  test.each([
    ['"X-Tenant" is required', header("X-Tenant")],
    ['"session" is required', { parameters: [{ name: "session", in: "cookie", required: true }] }],
    ["application/octet-stream", sending("application/octet-stream")],
    ["is no object", sending("application/json", { oneOf: [{ type: "string" }, { type: "array" }] })],
    ["not https://", { servers: [{ url: "http://other.example.com" }] }],
  ])("leaves out what it cannot send, and tells the cause once: %s", async (cause, operation) => {
    const { api: written, diagnostics } = await gpt(api({ "/a": { get: {}, put: operation, post: operation } }));
    expect(Object.keys(written.paths["/a"])).toEqual(["get"]);
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining(cause) }]);
    expect((await gpt(api({ "/a": { post: operation } }))).error.code).toBe("nothing-callable");
  });

  test("keeps an operation whose required header is sent anyway", async () => {
    const secured = { security: [{ key: [] }], components: { securitySchemes: { key: KEY } } };
    const { api: written, codes } = await gpt(api({ "/a": { get: header("x-key"), put: header("Accept") } }, secured));
    expect([operationsOf(written).length, codes]).toEqual([2, []]);
  });

  test("has a long manual in its instructions, once", async () => {
    const description = `Sells things.\n\n${"Mind this rule. ".repeat(60)}`;
    const { output, codes } = await gpt(
      api({ "/a": { get: {} } }, { info: { title: "Shop", version: "1", description } }),
    );
    expect(output["instructions.md"]).toContain(description.trim());
    expect([output["openapi.json"].includes("Mind this"), codes]).toEqual([false, []]);
  });
});

test("a document without operations gets none under its server", async () => {
  expect((await to("openapi", api({}))).api.paths).toEqual({});
});

test("an extension goes where its $ref would lead nowhere", async () => {
  const get = { operationId: "pets/list", "x-model": ref("Pet"), "x-kept": 1 };
  const source = api({ "/a": { get } }, { components: { schemas: { Pet: record() } } });
  expect((await to("openapi", source)).api.paths["/a"].get).toMatchObject(get);
  const { api: written } = await to("copilot-studio", source);
  expect(Object.keys(written.paths["/a"].get).filter((key) => /^x-(model|kept)/.test(key))).toEqual(["x-kept"]);
});

describe("an older version", () => {
  async function spelled(target, schema, schemas = {}) {
    const source = api({ "/a": { get: replying(schema) } }, { components: { schemas } });
    const { api: written, said } = await to(target, source);
    if (written.openapi)
      expect(await validate("https://spec.openapis.org/oas/3.0/schema", written)).toEqual({ valid: true });
    const { content, schema: plain } = written.paths["/a"].get.responses[200];
    return {
      schema: plain ?? content["application/json"].schema,
      shared: written.definitions ?? written.components?.schemas,
      said,
    };
  }
  const orNull = (schema) => ({ anyOf: [schema, { type: "null" }] });
  const NULL = { type: "string", nullable: true, enum: [null] };

  test.each([
    ["m365-copilot", orNull({ type: "integer", maximum: 5 }), { type: "integer", maximum: 5, nullable: true }],
    ["m365-copilot", orNull({ type: "string", enum: ["a"] }), { type: "string", enum: ["a", null], nullable: true }],
    ["m365-copilot", orNull(ref("Pet")), { anyOf: [ref("Pet"), NULL] }],
    [
      "m365-copilot",
      { type: ["string", "integer", "null"] },
      { anyOf: [{ type: "string", nullable: true }, { type: "integer" }] },
    ],
    ["copilot-studio", orNull({ type: "string", enum: ["a"] }), { type: "string", enum: ["a"], "x-nullable": true }],
    ["copilot-studio", orNull(ref("Pet")), { allOf: [{ $ref: "#/definitions/Pet" }], "x-nullable": true }],
    ["m365-copilot", { type: "string", contentMediaType: "text/html" }, { type: "string" }],
    ["m365-copilot", { contentMediaType: "image/png" }, { type: "string", format: "binary" }],
    ["copilot-studio", { type: "string", contentEncoding: "base64" }, { type: "string", format: "byte" }],
  ])("%s spells %j", async (target, schema, expected) => {
    expect((await spelled(target, schema, { Pet: record() })).schema).toEqual(expected);
  });

  const family = (mapping) => ({
    Pet: { type: "object", properties: { kind: { type: "string" } }, discriminator: { propertyName: "kind", mapping } },
    Cat: { allOf: [ref("Pet"), { type: "object", properties: { lives: { type: "integer" } } }] },
  });

  test("3.0 has the discriminator on the parent alone", async () => {
    const { shared } = await spelled("m365-copilot", ref("Pet"), family());
    expect(shared.Pet.discriminator.mapping).toMatchObject({ Cat: ref("Cat").$ref });
    expect(JSON.stringify(shared.Cat)).not.toContain("discriminator");
  });

  test("Swagger keeps a discriminator only where its values are the children's names", async () => {
    const { shared } = await spelled("copilot-studio", ref("Pet"), family());
    expect(shared.Pet).toMatchObject({ discriminator: "kind", required: ["kind"] });
    expect(shared.Cat.allOf[0]).toEqual({ $ref: "#/definitions/Pet" });
    const mapped = await spelled("copilot-studio", ref("Pet"), family({ feline: ref("Cat").$ref }));
    expect([mapped.shared.Pet.discriminator, mapped.said]).toEqual([
      undefined,
      expect.stringContaining("discriminator"),
    ]);
  });

  test("Swagger names each range of statuses that it cannot hold", async () => {
    const responses = Object.fromEntries(["400", "4XX", "5XX"].map((status) => [status, { description: status }]));
    const { api: written, diagnostics } = await to("copilot-studio", api({ "/a": { get: { responses } } }));
    expect(written.paths["/a"].get.responses).toEqual({ 400: { description: "400" }, 500: { description: "5XX" } });
    expect(JSON.stringify(diagnostics)).toContain("statuses 4XX, the range of statuses 5XX (only 500 stays)");
  });

  test("Swagger writes out a shared schema where it takes no $ref", async () => {
    const schemas = {
      Size: large({ type: "integer", maximum: 9 }),
      Form: { ...record({ n: ref("Size") }), title: "A form" },
    };
    const post = {
      parameters: [{ name: "size", in: "query", schema: orNull(ref("Size")) }],
      requestBody: { content: { "application/x-www-form-urlencoded": { schema: ref("Form") } } },
    };
    const { api: written } = await to("copilot-studio", api({ "/a": { post } }, { components: { schemas } }));
    expect(written.paths["/a"].post.parameters).toMatchObject([
      { name: "size", type: "integer", maximum: 9 },
      { name: "n", in: "formData", type: "integer" },
    ]);
  });
});

describe("serverUrl", () => {
  const serverUrl = "https://new.example.com";
  const secured = api({ "/a": { get: {} } }, { components: { securitySchemes: { key: KEY } } });
  const relative = api({ "/a": { get: {} } }, { servers: [{ url: "/v1" }] });

  async function besideASkill(document, options = {}) {
    const files = { "shop/openapi.json": JSON.stringify(document["openapi.json"]), "notes/SKILL.md": skillMd("notes") };
    const { skills, diagnostics } = await compile({ files }, { target: "openapi", serverUrl, ...options });
    const written = JSON.parse(
      skills
        .at(-1)
        .files.find(({ path }) => path === "openapi.json")
        .content.text(),
    );
    return [(written.paths["/a"].get.servers ?? written.servers)[0].url, ...diagnostics.map(({ code }) => code)];
  }

  test("moves an API with credentials only when it is asked for by itself", async () => {
    expect(await besideASkill(secured)).toEqual(["https://shop.example.com", "server-kept"]);
    expect(await besideASkill(secured, { skill: "shop" })).toEqual([serverUrl, "server-moved"]);
    expect(await besideASkill(secured, { merge: true })).toEqual(["https://shop.example.com"]);
    const byParameter = api({ "/a": { get: { parameters: [{ name: "api_key", in: "query" }] } } });
    expect(await besideASkill(byParameter)).toContain("server-kept");
    expect(await besideASkill(api({ "/a": { get: {} } }))).toEqual([serverUrl, "server-moved"]);
  });

  test("reaches the instructions, and the API's own server comes back", async () => {
    const { body, output } = await to("claude", secured, { serverUrl });
    expect([body.includes(`${serverUrl}/a`), body.includes("shop.example.com")]).toEqual([true, false]);
    expect((await read(output)).skill.servers).toEqual([{ url: "https://shop.example.com" }]);
  });

  test("leaves an operation on another host where it is", async () => {
    const at = (url) => ({ servers: [{ url }] });
    const paths = { "/a": { get: at("https://files.example.com"), put: at("https://shop.example.com/v2") } };
    const { api: written } = await to("openapi", api(paths), { serverUrl });
    expect(operationsOf(written).map(({ servers }) => servers[0].url)).toEqual([
      "https://files.example.com",
      `${serverUrl}/v2`,
    ]);
  });

  test.each(["claude", "gpt-action", "copilot-studio"])("gives %s the host that it would lack", async (target) => {
    expect((await to(target, relative)).said).toContain("has no host");
    const { output, codes } = await to(target, relative, { serverUrl, carry: true });
    expect(codes).not.toContain("missing-server");
    expect(output["SKILL.md"] ?? output["openapi.json"]).toMatch(/new\.example\.com(",\s*"basePath": ")?\/v1/);
  });
});
