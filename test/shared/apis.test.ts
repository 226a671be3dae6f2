// The OpenAPI Initiative's example APIs, through each target that takes an API.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installTools } from "../../scripts/tools.ts";
import { convert, inspect } from "../../src/index.ts";
import { panskill } from "../support/cli.ts";
import { ROOT, SHARED, scratch } from "../support/files.ts";
import { mainTargets } from "../support/targets.ts";
import { openApiFaults } from "./openapi-oracle.ts";

const VECTORS = join(SHARED, "public-vectors/openapi");
const inside = (folder) => readdirSync(join(VECTORS, folder)).map((file) => `${folder}/${file}`);
const APIS = [...inside("examples/v3.0"), ...inside("examples/v3.1"), "examples/v2.0/yaml/petstore.yaml"];
const serverUrl = "https://api.example.com";
const modules = installTools("validators");

const lint = (...files) =>
  spawnSync(
    process.execPath,
    [join(modules, ".bin/redocly"), "lint", "--extends=minimal", "--format=stylish", ...files],
    {
      env: { PATH: process.env.PATH, REDOCLY_TELEMETRY: "off", REDOCLY_SUPPRESS_UPDATE_NOTICE: "true" },
      encoding: "utf8",
    },
  );

test.each(APIS)("%s converts, stays valid, and comes back from each target", async (path) => {
  const out = scratch();
  const source = join(VECTORS, path);
  const names = mainTargets.filter(({ bundle }) => !bundle).map(({ name }) => name);
  const { ok, skills } = await convert(source, { target: names, out, serverUrl });
  expect(ok).toBe(true);
  const [original] = (await inspect(source)).skills;
  for (const { target, folder } of skills) {
    const { source: _, ...back } = (await inspect(join(out, folder))).skills[0];
    expect({ target, ...back, source: original.source }).toEqual({ target, ...original });
    if (!["openapi", "gpt-action", "m365-copilot"].includes(target)) continue;
    expect([target, await openApiFaults(JSON.parse(readFileSync(join(out, folder, "openapi.json"), "utf8")))]).toEqual([
      target,
      [],
    ]);
  }
});

test("Swagger whose $refs lead to a sibling folder converts", async () => {
  const { skills } = await inspect(join(VECTORS, "examples/v2.0/yaml/petstore-separate/spec/swagger.yaml"), {
    refRoot: join(VECTORS, "examples/v2.0/yaml/petstore-separate"),
  });
  expect(skills[0].operations.map(({ name }) => name)).toEqual(["findPets", "addPet", "find pet by id", "deletePet"]);
});

test.each(inside("tests-3.1/pass").filter((path) => !path.includes("dialect")))(
  "%s stays valid, or names a $ref that it lacks",
  async (path) => {
    const out = scratch();
    const { skills, diagnostics } = await convert(join(VECTORS, path), { target: "openapi", out });
    if (skills.length === 0)
      expect(diagnostics.map(({ code }) => code)).toEqual([expect.stringMatching(/invalid-ref|missing-file/)]);
    else
      expect(
        await openApiFaults(JSON.parse(readFileSync(join(out, skills[0].folder, "openapi.json"), "utf8"))),
      ).toEqual([]);
  },
);

test("Redocly takes each version, and Microsoft's parser its own", async () => {
  const { SpecParser, ProjectType } = createRequire(join(modules, "x"))("@microsoft/m365-spec-parser");
  const files = [];
  for (const source of [
    ...APIS.filter((path) => path.endsWith(".yaml")).map((path) => join(VECTORS, path)),
    join(ROOT, "examples"),
  ]) {
    const out = scratch();
    const { skills } = await convert(source, {
      target: "openapi,gpt-action,m365-copilot,copilot-studio",
      out,
      serverUrl,
      runModules: true,
    });
    files.push(...skills.map(({ folder }) => join(out, folder, "openapi.json")));
  }
  expect(lint(...files)).toMatchObject({ status: 0 });
  expect(
    lint(join(scratch({ "bad.json": { swagger: "2.0", info: { title: "no version" }, paths: {} } }), "bad.json"))
      .status,
  ).toBe(1);

  const errorsOf = async (file) =>
    (
      await new SpecParser(file, {
        projectType: ProjectType.Copilot,
        allowBearerTokenAuth: true,
        allowOauth2: true,
        allowAPIKeyAuth: true,
        allowMethods: ["get", "post", "put", "delete"],
      }).validate()
    ).errors;
  for (const file of files.filter((each) => each.includes("/m365-copilot/")))
    expect([file, await errorsOf(file)]).toEqual([file, []]);
  expect(await errorsOf(files[0])).toMatchObject([{ type: "spec-version-not-supported" }]);
});

test("Aeon's example compiles with no other flag", () => {
  const { status, json } = panskill([
    "convert",
    join(SHARED, "interop/aeon/refund.json"),
    "--to",
    "claude,openapi,gpt-action",
    "-o",
    scratch(),
    "--json",
  ]);
  expect([status, json.skills.length]).toEqual([0, 3]);
});
