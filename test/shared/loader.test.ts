// What Clarvis, Graphorin, Agentium and Stargraph were recorded to do. Each deliberate difference is named here.
import { readFileSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { textForModel } from "../../src/compiler/for-model.ts";
import { defined } from "../../src/model/json.ts";
import { printYaml } from "../../src/model/text/yaml.ts";
import * as loader from "../../src/registry.ts";
import { panskill } from "../support/cli.ts";
import { SHARED, scratch, skillMd } from "../support/files.ts";

const vectors = (path) => JSON.parse(readFileSync(join(SHARED, "interop", path), "utf8"));
const withHeader = (frontmatter) => `---\n${printYaml(defined(frontmatter))}---\nBody\n`;
const caught = (step) => {
  try {
    return { result: step() };
  } catch (error) {
    if (!(error instanceof loader.SkillError)) throw error;
    return { error };
  }
};

describe("Clarvis", () => {
  const { skillDir, files, symlinks, resources, paths } = vectors("clarvis/resources.json");
  function tree() {
    const root = scratch(
      Object.fromEntries(files.map((path) => [path, path.endsWith("SKILL.md") ? skillMd("pdf") : ""])),
    );
    for (const [link, target] of Object.entries(symlinks)) symlinkSync(target, join(root, link));
    return { root, registry: loader.createSkillRegistry({ roots: [root] }) };
  }

  test("resources", () =>
    expect(
      tree()
        .registry.loadSkill("pdf")
        .resources.map(({ kind, rel }) => ({ kind, rel })),
    ).toEqual(resources));

  test.each(paths)("the path $rel", ({ rel, ...expected }) => {
    const { root, registry } = tree();
    const answer = ({ result, error }) => (error ? { error: error.code } : { path: relative(root, result) });
    expect({
      resourcePath: answer(caught(() => registry.resourcePath("pdf", rel))),
      resolveResourcePath: answer(caught(() => loader.resolveResourcePath(join(root, skillDir), rel))),
    }).toEqual(expected);
  });

  test.each(vectors("clarvis/skills.json").catalog)("catalog %#", ({ skills, options, text }) => {
    // A description never breaks the one-line form.
    expect(loader.renderSkillCatalog(skills, options)).toBe(text.replace("one\nline", "one line"));
  });
});

describe("Graphorin", () => {
  const activation = vectors("graphorin/activation.json");
  function registry() {
    const made = loader.createSkillRegistry();
    for (const frontmatter of activation.registry) made.register({ skillMd: withHeader(frontmatter) });
    return made;
  }

  test.each(activation.slash)("slash $input", ({ input, ...recorded }) => {
    // Graphorin takes only ASCII, which leaves a user no way to start some skills.
    const { result, error } = input === "/skill:marée" ? { result: { name: "marée", args: "" } } : recorded;
    const found = caught(() => loader.parseSlashCommand(input));
    expect([found.result, found.error?.kind]).toEqual([result && { ...result, raw: input }, error]);
    expect(loader.isSlashCommand(input)).toBe(!error);
  });

  test.each(activation.triggers)("trigger $input", ({ input, ...recorded }) => {
    // Graphorin throws for a model's wrong guess, where this gives null.
    const { result, error } = recorded.error ? { result: null } : recorded;
    const found = caught(() => registry().resolveTrigger(input));
    const { skill, ...how } = found.result ?? {};
    expect([found.result && { name: skill.name, ...how }, found.error?.kind]).toEqual([result, error]);
  });

  test("what the model is shown", () => {
    expect(
      registry()
        .getAutoActivationMetadata()
        .map(({ name }) => name),
    ).toEqual(activation.autoActivation);
    // The same skills and descriptions, in the one catalogue's layout.
    const shown = [...activation.metadataBlock.matchAll(/^## (.+)\n\n(.+)$/gm)].map(([, name, description]) => ({
      name,
      description,
    }));
    expect(registry().renderSkillCatalog()).toBe(loader.renderSkillCatalog(shown));
  });

  test.each(vectors("graphorin/trust.json").trust)(
    "trust: $source, declared $declared, granted $operator",
    async (row) => {
      const text = withHeader({ name: "a", description: "d", "graphorin-trust-level": row.declared ?? undefined });
      const source = row.source === "inline" ? { skill: { skillMd: text } } : { path: scratch({ "SKILL.md": text }) };
      const skill = await loader.loadSkillFromSource({
        kind: row.source,
        ...source,
        trustLevel: row.operator ?? undefined,
      });
      const { result, error } = caught(() => loader.requireHandoffInputFilter(skill));
      // A folder is trusted, as Graphorin's documentation says. Its code makes it `unknown`.
      const { policyLevel, handoffFilter } =
        row.effective === "unknown" ? { policyLevel: "trusted", handoffFilter: { kind: "lastN", n: 10 } } : row;
      expect(skill.trustPolicy).toMatchObject({ level: policyLevel, ignoreScripts: row.ignoreScripts });
      expect(result ?? `throws ${error.kind}`).toEqual(handoffFilter);
    },
  );

  test.each(vectors("graphorin/fields.json").validate)(
    "validate $frontmatter with $options",
    async ({ frontmatter, options, diagnostics, load }) => {
      const found = loader.validateFrontmatter(frontmatter, options).diagnostics;
      expect(found.map(({ kind, field, severity }) => ({ kind, field, severity }))).toEqual(diagnostics);
      const path = scratch({ "SKILL.md": withHeader(frontmatter) });
      const outcome = await loader.loadSkillFromSource(path, options).then(
        () => "ok",
        ({ kind }) => `throws ${kind}`,
      );
      // A skill without a name takes its folder's.
      expect(outcome).toBe((frontmatter.name ?? frontmatter["graphorin-name"]) ? load : "ok");
    },
  );
});

describe("Agentium", () => {
  const { parse, collisions } = vectors("agentium/git-urls.json");
  const COPIED = /^git@|^https:\/\/(git\.example\.com\/|github\.com\/example\/(skills|example\.github\.io)$)/;

  test.each(parse)("$source", ({ source, defaultRef = "main", canLoad, repo, ref, subdir, flaw }) => {
    const { result, error } = caught(() => loader.parseSource(source));
    if (source.includes("PASSWORD")) expect(result.url).toBe(repo.replace("user:PASSWORD@", ""));
    // Agentium refuses or misreads these, as people copy them.
    else if (COPIED.test(source)) expect(result.kind).toBe("git-repo");
    else if (flaw) expect(error.code).toBe("invalid-source");
    else if (source.startsWith("git+file:")) expect(result.kind).toBe("git-repo");
    else if (canLoad)
      expect([result.kind, result.url, result.ref ?? defaultRef, result.subdir ?? null]).toEqual([
        "git-repo",
        repo,
        ref,
        subdir,
      ]);
    else expect(error?.code ?? result.kind).toMatch(/^(invalid-source|path)$/);
  });

  test.each(collisions)("$sources stay apart", ({ sources: [first, second] }) => {
    expect(loader.parseSource(first)).not.toEqual(loader.parseSource(second));
  });
});

describe("Stargraph", () => {
  const { files, list, http, duplicate } = vectors("stargraph/registry.json");

  test("skills list", () => {
    const cwd = scratch(files);
    const { status, json } = panskill("list --runtime stargraph --json", { cwd, env: { HOME: scratch() } });
    const rows = list.stdout.skills.map((row) => ({ ...row, path: row.path.replace("<cwd>", cwd) }));
    // The search also goes down into groups, and a broken skill is a diagnostic that fails the command.
    const [nested, ...skills] = json.skills;
    expect([status, nested.name]).toEqual([1, "nested"]);
    expect(
      skills.map(({ path, id, frontmatter, description }) => ({
        path,
        ok: true,
        id,
        kind: frontmatter.kind ?? "agent",
        description,
      })),
    ).toEqual(rows.filter(({ ok }) => ok));
    expect(json.diagnostics.map(({ file }) => join(cwd, file))).toEqual(
      rows.filter(({ ok }) => !ok).map(({ path }) => path),
    );
  });

  test("the registry holds what its HTTP records tell", () => {
    const registry = loader.createSkillRegistry({
      roots: loader.stargraphSkillRoots({}),
      cwd: scratch(files),
      home: scratch(),
    });
    for (const { namespace, name, version, description, tools, system_prompt } of http[0].body) {
      const skill = registry.loadSkill(`${namespace}/${name}@${version}`);
      expect([skill.description, skill.body, skill.loaded.skill.callableTools ?? []]).toEqual([
        description,
        system_prompt,
        tools,
      ]);
    }
  });

  test("one skill in two roots is fatal", () => {
    const options = {
      roots: loader.stargraphSkillRoots(duplicate.env),
      cwd: scratch(duplicate.files),
      home: scratch(),
    };
    expect(() => loader.createSkillRegistry({ ...options, duplicates: "error" })).toThrow(
      loader.SkillNameCollisionError,
    );
  });
});

test("discovery agrees with a full reading of each corpus skill", () => {
  const registry = loader.createSkillRegistry({ roots: [join(SHARED, "corpus")] });
  expect(registry.listSkills()).toHaveLength(1000);
  for (const { id, name, description, version, allowedTools, modelInvocable } of registry.listSkills()) {
    const { body, loaded } = registry.loadSkill(id);
    const { skill } = loaded;
    expect([name, description, version, allowedTools, modelInvocable, body]).toEqual([
      skill.name,
      skill.description,
      skill.version,
      skill.allowedTools,
      skill.modelInvocable !== false,
      textForModel(loaded, "prompt").skill.body.trim(),
    ]);
  }
});
