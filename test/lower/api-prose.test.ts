import { posix } from "node:path";
import { describe, expect, test } from "vitest";
import { compile } from "../../src/index.ts";
import { api, jsonBody, to } from "../support/compile.ts";

const responses = { 204: { description: "Done." } };
const string = { type: "string" };
const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)));
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const record = (name, fields, more = {}) => ({
  type: "object",
  properties: {
    ...many(fields, (i) => [`${name}${i}`, { ...string, description: `Field ${i} of ${name}.` }]),
    ...more,
  },
});

const convert = (paths, rest, options) => to("claude", api(paths, rest), options);
const instructions = async (operation, rest) =>
  (await convert({ "/orders": { post: { responses, ...operation } } }, rest)).output["SKILL.md"];

/** The files that a model may read: each is small enough, and each is reached by a link that holds. */
function readable({ output }) {
  const pages = Object.fromEntries(Object.entries(output).filter(([path]) => path.endsWith(".md")));
  const reached = new Set(["SKILL.md"]);
  for (const path of reached) {
    expect(Buffer.byteLength(pages[path]), path).toBeLessThan(100_000);
    for (const [, link] of pages[path].matchAll(/\]\(([^)]+\.md)\)/g)) reached.add(posix.join(path, "..", link));
  }
  expect([...reached].sort()).toEqual(Object.keys(pages).sort());
  expect(pages["SKILL.md"].split("\n").length).toBeLessThan(500);
  return pages;
}

describe("an operation", () => {
  test("tells the notes, examples, media types and headers of its body and its reply", async () => {
    const text = await instructions({
      requestBody: {
        description: "Never both.",
        content: { "application/json": { schema: record("a", 1), example: { a0: "x" } }, "application/xml": {} },
      },
      responses: {
        200: {
          description: "One page.",
          headers: { Link: { description: "The next page.", schema: string } },
          content: { "application/json": { schema: { type: "array", items: string }, example: ["y"] } },
        },
        404: { description: "No such shop." },
      },
    });
    for (const told of [
      "The body is `application/json`, or else `application/xml`.\n\nNever both.",
      '{"a0":"x"}',
      "- `200`: One page.\n  - header `Link` (string): The next page.\n  - body, as `application/json` (list of string)",
      '["y"]',
      "- `404`: No such shop.",
      "curl -sS -i ",
    ])
      expect(text).toContain(told);
  });

  test("asks for no read-only field, at any depth", async () => {
    const id = { ...string, readOnly: true };
    const Owner = { ...record("name", 12, { ownerId: id }), required: ["ownerId", "name0"] };
    const properties = { id, line: { type: "object", properties: { lineId: id } }, owner: ref("Owner") };
    const requestBody = jsonBody({ type: "object", properties, required: ["id", "owner"] });
    const text = await instructions({ requestBody }, { components: { schemas: { Owner } } });
    expect(text).not.toMatch(/`id`|lineId|"ownerId"/);
    expect(text).toContain("- `ownerId` (string; read-only, never sent)");
    expect(text).toContain("- `name0` (string; required)");
  });

  test("shows how lists and objects are written", async () => {
    const list = { type: "array", items: string };
    const schema = { type: "object", properties: { card: { type: "object" } } };
    const text = await instructions({
      parameters: [
        { name: "colours", in: "query", explode: false, schema: list },
        { name: "sizes", in: "query", schema: list },
        { name: "shapes", in: "query", schema: list },
      ],
      requestBody: {
        content: { "application/x-www-form-urlencoded": { schema, encoding: { card: { style: "deepObject" } } } },
      },
    });
    expect(text).toContain("as `colours=a,b`\n");
    expect(text).toContain("as `sizes=a&sizes=b`. Likewise `shapes`\n");
    expect(text).toContain("as `card%5Bkey1%5D=a&card%5Bkey2%5D=b`");
  });

  test("has no link that leads to no file", async () => {
    const description = "See [fees](/docs/fees), [paging](#paging), [us](https://example.com) and `a[0](b)`.";
    expect(await instructions({ description })).toContain(
      "See fees (/docs/fees in the API's documentation), paging, [us](https://example.com) and `a[0](b)`.",
    );
  });

  test("closes a code block that its description leaves open", async () => {
    expect(await instructions({ description: "So:\r\n```js\r\ncall()" })).toContain("```js\ncall()\n```\n\nAn example");
  });
});

test("signing in names the variable, the API's advice, the token's address and the scopes", async () => {
  const flows = { clientCredentials: { tokenUrl: "https://example.com/token", scopes: { read: "See orders." } } };
  const securitySchemes = { machine: { type: "oauth2", description: "Lasts an hour.", flows } };
  const text = await instructions({ security: [{ machine: ["read"] }] }, { components: { securitySchemes } });
  for (const told of [
    "`PANSKILL_AUTH_SHOP_MACHINE` holds an OAuth access token",
    "never ask for a credential in the chat",
    "Lasts an hour.",
    "the token comes from `https://example.com/token`",
    "`read`: See orders.",
    "It needs `machine` with the scope `read`.",
  ])
    expect(text).toContain(told);
});

test("what the model is not told is reported as carried, once", async () => {
  const operation = { responses, callbacks: { done: {} }, "x-team": "a" };
  const paths = { "/a": { get: operation }, "/b": { get: operation } };
  const note = "not in the instructions: callbacks, extensions (x-…)";
  const { skills, diagnostics } = await convert(paths);
  expect(skills[0].fates).toContainEqual({ field: "operations", fate: "carried", note });
  expect(diagnostics.filter(({ path }) => path === "operations")).toMatchObject([{ code: "field-carried" }]);
  const lossy = await convert(paths, {}, { carry: false });
  expect(lossy.diagnostics.filter(({ path }) => path === "operations")).toMatchObject([{ code: "field-lost" }]);
  const plain = await convert({ "/a": { get: { responses } } });
  expect(plain.skills[0].fates.map(({ field }) => field)).not.toContain("operations");
});

describe("a large API", () => {
  const tagged = (count, tags) =>
    many(count, (i) => [`/things${i}`, { get: { operationId: `get${i}`, tags: [`tag${i % tags}`], responses } }]);

  test.each([
    [80, 4, "### tag3\n\n- [`get3`](references/api/get3.md) · `GET /things3`"],
    [600, 6, "- [`tag3`](references/api/tags/tag3.md) · 100 operations"],
    [600, 600, "[the index](references/api/index.md)"],
    [2500, 1, "2500 operations"],
  ])("of %i operations in %i tags has an index", async (count, tags, told) => {
    expect(readable(await convert(tagged(count, tags)))["SKILL.md"]).toContain(told);
  });

  test("has long topics and long pages in parts, with nothing missing", async () => {
    const lines = (word) => Array.from({ length: 6000 }, (_, i) => `${word} ${i} of the café's rules.`).join("\n");
    const scopes = many(900, (i) => [`scope${i}`, "Allows it."]);
    const login = { type: "oauth2", flows: { implicit: { authorizationUrl: "https://example.com", scopes } } };
    const parameters = [{ name: "a", in: "query", schema: { enum: Object.keys(many(20_000, (i) => [`v${i}`, 0])) } }];
    const pages = readable(
      await convert(
        { "/a": { get: { operationId: "skill", description: lines("Step"), parameters, responses } } },
        {
          info: { title: "Shop", version: "1", description: lines("Rule") },
          components: { securitySchemes: { login } },
        },
      ),
    );
    const all = Object.values(pages).join("\n");
    for (const told of ["Rule 5999 of", "Step 5999 of", "`scope899`", '"v19999"'])
      expect(all.split(told)).toHaveLength(2);
    expect(pages["SKILL.md"]).toContain("PANSKILL_AUTH_SHOP_LOGIN");
    expect(pages).not.toHaveProperty(["references/api/skill.md"]);
  });

  test("does not copy a long parameter or reply into every operation", async () => {
    const description = "Mind this. ".repeat(500);
    const components = {
      parameters: { Page: { name: "page", in: "query", description, schema: string } },
      responses: { Done: { description } },
    };
    const get = {
      parameters: [{ $ref: "#/components/parameters/Page" }],
      responses: { 200: { $ref: "#/components/responses/Done" } },
    };
    const pages = readable(
      await convert(
        many(300, (i) => [`/things/${i}`, { get }]),
        { components },
      ),
    );
    expect(pages["references/api/get-things299.md"]).toContain("[`page`](schemas/page.md)");
    expect(pages["references/api/schemas/page.md"]).toContain(description.trim());
    expect(Object.values(pages).join().length).toBeLessThan(300 * 1000);
  });

  test("tells an operation's schemas once in its file, and a much-used one in a file of its own", async () => {
    const schemas = { Common: record("common", 50), ...many(60, (i) => [`Own${i}`, record(`own${i}_`, 12)]) };
    const paths = many(60, (i) => {
      const body = jsonBody({ type: "object", properties: { own: ref(`Own${i}`), common: ref("Common") } });
      const post = {
        operationId: `save${i}`,
        requestBody: body,
        responses: { 200: { description: "Saved.", ...body } },
      };
      return [`/things${i}`, { post }];
    });
    const pages = readable(await convert(paths, { components: { schemas } }));
    expect(pages["references/api/save7.md"].split("Field 3 of own7_.")).toHaveLength(2);
    expect(pages["references/api/save7.md"]).toContain("[`Common`](schemas/common.md)");
    expect(Object.values(pages).join().split("Field 3 of common.")).toHaveLength(2);
  });
});

test("targets that share an API's reference each get what they would get alone", async () => {
  const paths = many(200, (i) => [`/things/${i}`, { get: { operationId: `get${i}`, responses } }]);
  const document = api(paths, { components: { schemas: { Unused: string } } })["openapi.json"];
  const source = { files: { "openapi.json": JSON.stringify(document) } };
  const outcome = ({ skills, diagnostics }, name) => {
    const { files, fates } = skills.find(({ target }) => target === name);
    const told = diagnostics.filter(({ path }) => path === "operations").map(({ message }) => message);
    return [files.map(({ path, content }) => [path, content.text()]), fates, new Set(told)];
  };
  const together = await compile(source, { target: ["claude", "codex"] });
  expect(outcome(together, "codex")[0].length).toBeGreaterThan(200);
  for (const target of ["claude", "codex"])
    expect(outcome(together, target)).toEqual(outcome(await compile(source, { target }), target));
});
