// Each call of four other loaders, what stands for it here, and what that gives. docs.test.ts runs them with
// `registry` from the top of docs/loader.md, `notes` as its release-notes skill and `text` as that skill's SKILL.md.

export const CALLS: [there: string, here: string, gives: string][] = [
  // Clarvis
  [
    "createAgentSkills(options)",
    'createSkillRegistry({ roots: [{ path: "examples", source: "demo" }], strict: true }).listSkills()[0].source',
    '"demo"',
  ],
  ["clarvisSkillRoots()", "clarvisSkillRoots().at(-1).path", '".clarvis/skills"'],
  ["refresh()", "registry.refresh()", "undefined"],
  [
    "listSkills()",
    "registry.listSkills().map(({ name }) => name)",
    '["expense-approval", "order-desk", "release-notes", "triage", "weather-gpt"]',
  ],
  [
    "loadSkill(name)",
    'registry.loadSkill("release-notes").resources.map(({ kind }) => kind)',
    '["references", "scripts"]',
  ],
  [
    "resourcePath(name, rel)",
    'registry.resourcePath("release-notes", "../order-desk/index.mjs")',
    "throws path_escape",
  ],
  ["resolveResourcePath(dir, rel)", 'resolveResourcePath(notes.dir, "new.md").startsWith(notes.dir)', "true"],
  [
    "renderSkillCatalog(skills, options)",
    'renderSkillCatalog([{ name: "pdf", description: "Reads PDFs" }], { heading: "## Skills" })',
    '"## Skills\\n\\n- **pdf** — Reads PDFs\\n"',
  ],
  // Graphorin
  [
    "loadSkillFromSource, a folder",
    '(await loadSkillFromSource({ kind: "folder", path: "examples/release-notes" })).trustPolicy.level',
    '"trusted"',
  ],
  [
    "the same, inline",
    '(await loadSkillFromSource({ kind: "inline", skill: { skillMd: text } })).metadata.name',
    '"release-notes"',
  ],
  [
    "the same, npm",
    '(await loadSkillFromSource({ kind: "npm-package", packageName: "@team/notes" }, { verifyKey: "team.pub" })).trustPolicy.level',
    '"untrusted"',
  ],
  [
    "the same, git",
    'await loadSkillFromSource({ kind: "git-repo", url: "https://git.example.com/skills.git", subdir: "release-notes" })',
    "throws signature-required",
  ],
  ["loadSkills(sources)", '(await loadSkills(["examples"])).length', "5"],
  ["await skill.body()", 'notes.body.startsWith("# Release notes")', "true"],
  ["await skill.resources(), readText()", 'notes.resources[0].readText().startsWith("# Style")', "true"],
  ["register(skill)", "registry.register(notes)", "throws duplicate-skill"],
  [
    "replace(skill)",
    'registry.replace({ name: "order-desk", description: "Closed today." }).description',
    '"Closed today."',
  ],
  ["unregister(name), has(name)", '[registry.unregister("order-desk"), registry.has("order-desk")]', "[true, false]"],
  ["getSkill(name)", 'registry.getSkill("order-desk").version', '"2.0.0"'],
  ["list()", 'registry.listSkills({ order: "discovery" }).length', "5"],
  ["search(query)", 'registry.search("cancels orders")[0].name', '"order-desk"'],
  [
    "getAutoActivationMetadata()",
    'registry.getAutoActivationMetadata().some(({ name }) => name === "release-notes")',
    "false",
  ],
  ["getMetadataBlock()", 'registry.renderSkillCatalog().startsWith("# Available skills")', "true"],
  ["resolveTrigger(text)", 'registry.resolveTrigger("release-notes")', "null"],
  ["activate(text)", 'registry.resolveTrigger("/skill:release-notes v1").skill.body === notes.body', "true"],
  ["toolDeclarations()", "registry.toolDeclarations().at(-1).trustLevel", '"trusted"'],
  ["parseSlashCommand(text)", 'parseSlashCommand("/skill:pdf page 2").args', '"page 2"'],
  ["isSlashCommand(text)", 'isSlashCommand("/pdf")', "false"],
  ["requireHandoffInputFilter(skill)", "requireHandoffInputFilter(notes)", '{ kind: "lastN", n: 10 }'],
  [
    "validateFrontmatter(frontmatter)",
    'validateFrontmatter({ name: "pdf" }).diagnostics[0].kind',
    '"missing-required-field"',
  ],
  [
    "resolveSkillField(frontmatter, field)",
    'resolveSkillField({ "graphorin-license": "MIT" }, "license").source',
    '"graphorin-prefix"',
  ],
  [
    "verifySkillSignature, in panskill/sign",
    '(await verify("examples/release-notes", { key: "team.pub" })).ok',
    "true",
  ],
  ["migrateFrontmatter, in panskill/migration", "migrateFrontmatter(text).changed", "false"],
  ["getSpecSnapshot, in panskill/spec", '"allowed-tools" in getSpecSnapshot().knownFields', "true"],
  ["getKnownField, in panskill/spec", 'getKnownField("name").required', "true"],
  ["compareAuthorSpecHint, in panskill/spec", 'compareAuthorSpecHint("2025-01-01")', '"older"'],
  // Agentium
  [
    "new LocalSkillLoader().load(path)",
    '(await importSkillPackage("examples/order-desk")).tools.map(({ name }) => name)',
    '["look_up_order", "cancel_order"]',
  ],
  [
    "new GitSkillLoader(options).load(url)",
    '(await importSkillPackage("git+https://git.example.com/skills.git?subdir=order-desk", { cacheDir: ".cache", defaultRef: "main", verifyKey: "team.pub" })).version',
    '"2.0.0"',
  ],
  [
    "the npm loader",
    '(await importSkillPackage("npm:@team/notes@^1", { verifyKey: "team.pub" })).name',
    '"release-notes"',
  ],
  ["canLoad(source)", 'parseSource("https://github.com/team/skills.git#v2").kind', '"git-repo"'],
  [
    "new SkillManager(sources), getSkills()",
    '(await loadSkills(["examples/order-desk", "examples/weather-gpt"])).map(({ name }) => name)',
    '["order-desk", "weather-gpt"]',
  ],
  [
    "addSkill(source)",
    'createSkillRegistry().register(await loadSkillFromSource("examples/order-desk")).id',
    '"local/order-desk@2.0.0"',
  ],
  [
    "getTools()",
    '(await Promise.all((await loadSkills(["examples"])).map((skill) => importSkillPackage(skill)))).flatMap(({ tools }) => tools).length',
    "2",
  ],
  [
    "getInstructions()",
    'joinInstructions([await importSkillPackage("examples/order-desk")]).split("\\n")[0]',
    '"[Skill: order-desk]"',
  ],
  // Stargraph
  [
    "the search order",
    'stargraphSkillRoots({ STARGRAPH_SKILLS_DIR: "examples" }).map(({ path }) => path)',
    '["examples", "skills", "~/.stargraph/skills"]',
  ],
  [
    "registering at start-up",
    'createSkillRegistry({ roots: stargraphSkillRoots({ STARGRAPH_SKILLS_DIR: "examples/order-desk" }), duplicates: "error" }).listSkills()[0].id',
    '"local/order-desk@2.0.0"',
  ],
  ["a record's system_prompt", 'registry.loadSkill("local/order-desk@2.0.0").body.startsWith("# Order desk")', "true"],
  ["stargraph skills list", "panskill list examples --json", "exit 0"],
  ["stargraph skills compile", "panskill check examples/release-notes --from stargraph --json", "exit 0"],
  [
    "GET /v1/registry/skills, in panskill/serve",
    '(await (await createSkillHandler({ roots: "examples", watch: false })).fetch(new Request("http://localhost/v1/registry/skills"))).status',
    "200",
  ],
];
