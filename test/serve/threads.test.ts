import { generateKeyPairSync } from "node:crypto";
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { ROOT } from "../support/files.ts";
import { handlerFor } from "./support.ts";

const header = (name, more = "") => `---\nname: ${name}\ndescription: Does one job.\n${more}---\n`;
const INDEX = "/.well-known/agent-skills";

/** Two skills that differ only in the size of a file, which is what sends the work on one to a thread. */
const twins = (more = "") =>
  Object.fromEntries(
    Object.entries({ small: 1, large: 600_000 }).flatMap(([name, size]) => [
      [`${name}/SKILL.md`, `${header(name, more)}Read [the guide](../shared/guide.md), then do $ARGUMENTS.\n`],
      [`${name}/filler.txt`, "x".repeat(size)],
      [`${name}/.env`, "TOKEN=abcdefgh12345678\n"],
    ]),
  );

// It comes first, so that its request starts a thread.
test("a thread that ends fails its own request, and not the next", async () => {
  const { ask, logged } = await handlerFor(twins());
  process.once("worker", (worker) => worker.terminate());
  expect((await ask("/api/matrix?skill=large")).status).toBe(500);
  expect(logged.at(-1).message).toContain("A working thread ended");
  expect((await ask("/api/matrix?skill=large")).status).toBe(200);
});

test("a thread gives the replies that the server itself would", async () => {
  const { ask, folder, logged } = await handlerFor({ ...twins(), "shared/guide.md": "The guide.\n" });
  // The thread reads the skill for itself, and must come to the one that is served.
  writeFileSync(join(folder, "large/SKILL.md"), `${header("large")}Something else.\n`);
  for (const path of ["", "/openapi.json", "/gpt-action/instructions.md"]) {
    const [small, large] = [await ask(`/skills/small${path}`), await ask(`/skills/large${path}`)];
    expect(small.text).toContain("guide.md");
    const alike = ({ text }) => text.replace(/small|large/gi, "").replace(/"(size|sha256|digest)": ?[^,\n]+/g, "");
    expect(alike(large)).toBe(alike(small));
  }
  const { resources } = (await ask("/skills/large")).json;
  const guide = resources.find((path) => path.endsWith("guide.md"));
  expect((await ask(`/skills/large/resource?path=${guide}`)).json.content).toBe("The guide.\n");
  const archive = unzipSync((await ask(`${INDEX}/large/large.zip`)).bytes);
  expect(
    Object.keys(archive)
      .filter((path) => path !== "panskill.json")
      .sort(),
  ).toEqual(["SKILL.md", ...resources].sort());
  expect(logged.filter(({ severity }) => severity === "error")).toEqual([]);

  rmSync(join(folder, "large/filler.txt"));
  expect((await ask(`${INDEX}/large/large.zip`)).json.error.code).toBe("not-found");
});

test("a refusal on a thread keeps its code", async () => {
  const { ask } = await handlerFor(twins("targets:\n  gpt-action: false\n"));
  const { status, json } = await ask("/skills/large/gpt-action/openapi.json");
  expect([status, json.error.code]).toEqual([422, "opted-out"]);
  expect((await ask("/skills")).json.skills).toEqual([]);
});

test("more requests than threads are all answered, and a large API is merged with the other skills", async () => {
  const operation = (n) => [
    `/things/${n}`,
    { get: { operationId: `get${n}`, responses: { 204: { description: "OK" } } } },
  ];
  const { ask } = await handlerFor({
    "notes/SKILL.md": `${header("notes")}Take notes.\n`,
    "shop/openapi.json": {
      openapi: "3.1.0",
      info: { title: "shop", version: "1", description: "A shop." },
      servers: [{ url: "https://shop.example.com" }],
      paths: Object.fromEntries(Array.from({ length: 70 }, (_, n) => operation(n))),
    },
  });
  const replies = await Promise.all(Array.from({ length: 5 }, () => ask("/skills/shop/openapi.json")));
  expect(replies.map(({ json }) => Object.keys(json.paths).length)).toEqual(Array(5).fill(70));
  const { json, text } = await ask("/openapi.json");
  expect(json.paths["/things/69"].get.operationId).toBe("shop_get69");
  expect(text).toContain("- notes: Does one job.");
});

test("a large file is read on a thread, and is refused once it holds a key", async () => {
  const bytes = Buffer.alloc(3_000_000, 200);
  const { ask, folder } = await handlerFor({ "a/SKILL.md": `${header("a")}Go.\n`, "a/photo.bin": bytes });
  const { content, encoding } = (await ask("/skills/a/resource?path=photo.bin&page=2")).json;
  expect([encoding, bytes.includes(Buffer.from(content, "base64")), content.length]).toEqual(["base64", true, 90_000]);
  const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  appendFileSync(join(folder, "a/photo.bin"), key);
  expect((await ask("/skills/a/resource?path=photo.bin")).status).toBe(404);
});

test("the thread's script leaves the names of its global scope alone", () => {
  const script = createRequire(import.meta.url)(join(ROOT, "dist/server-thread.cjs"));
  // Declarations take effect before the first statement, which is all that this needs to run.
  const scope = {};
  expect(() => runInNewContext(`throw "stop";${script}`, scope)).toThrow("stop");
  expect(Object.keys(scope)).toEqual([]);
});
