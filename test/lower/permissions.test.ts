// A conversion never grants more than the source did.
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { sharedTarget } from "../../src/compiler/shared-target.ts";
import { targetNamed } from "../../src/compiler/targets.ts";
import { compile } from "../../src/index.ts";
import { operationsOf, read, to } from "../support/compile.ts";
import { scratch, skillMd } from "../support/files.ts";
import { distinctTargets } from "../support/targets.ts";

const MANUAL = skillMd("demo", "disable-model-invocation: true");
const byKey = ({ header }) => header["disable-model-invocation"] === true;
const byPolicy = ({ output }) => parse(output["agents/openai.yaml"]).policy.allow_implicit_invocation === false;
const byConfirmation = ({ api }) =>
  operationsOf(api).every((operation) => operation["x-openai-isConsequential"] === true);

const ENFORCED = {
  claude: byKey,
  copilot: byKey,
  cursor: byKey,
  graphorin: byKey,
  ...Object.fromEntries(["droid", "kimi", "openclaw", "pi", "qwen", "vibe", "zed"].map((name) => [name, byKey])),
  crush: (result) => byKey(result) && result.header["user-invocable"] === true,
  devin: ({ header }) => header.triggers.join() === "user",
  // It asks at each activation by itself. So the skill must load, and hold nothing that skips a question.
  gemini: ({ header, body }) => "description" in header && !("allowed-tools" in header) && body === "Do the work.\n",
  codex: byPolicy,
  plugin: (result) => byKey(result) && byPolicy(result),
  opencode: ({ header }) => !("description" in header),
  openapi: (result) => byConfirmation(result) && result.codes.includes("restriction-weakened"),
  "gpt-action": byConfirmation,
  "copilot-studio": byConfirmation,
  "m365-copilot": byConfirmation,
  aeon: ({ output }) => JSON.parse(output["skill.aeon.json"]).trigger.pattern === "explicit-call",
  ir: ({ output }) => JSON.parse(output["skill.ir.json"]).modelInvocable === false,
};

describe.each(distinctTargets.map(({ name }) => name))("in %s", (target) => {
  test("a manual-only skill stays so, or is refused", async () => {
    const result = await to(target, skillMd("demo", "disable-model-invocation: true\nallowed-tools: Bash"), {
      carry: false,
    });
    if (ENFORCED[target]) {
      expect(ENFORCED[target](result)).toBe(true);
      expect((await read(result.output)).skill.modelInvocable).toBe(false);
    } else {
      expect(result).toMatchObject({ skills: [], error: { message: expect.stringContaining("`allowUnenforced`") } });
      expect(Object.values((await to(target, MANUAL, { allowUnenforced: true })).output).join()).toContain(
        "only when the user asks",
      );
    }
  });

  test("pre-approved tools never become wider", async () => {
    const tools = ["Bash(git add:*)", "Read Write", "Edit(a,b"];
    const { output } = await to(target, skillMd("demo", `allowed-tools: ${JSON.stringify(tools)}`), { carry: false });
    expect(tools).toEqual(expect.arrayContaining((await read(output)).skill.allowedTools ?? []));
  });

  test.each(["tools: [std.shell@1]", "tools: Bash", "graphorin-tools: [Bash]"])(
    "%s does not become a pre-approval",
    async (yaml) => {
      const { output } = await to(target, skillMd("demo", yaml), { carry: false });
      expect((await read(output, { from: target })).skill.allowedTools).toBeUndefined();
    },
  );
});

test("denied tools refuse a skill only where the target has such tools and cannot deny them", async () => {
  const text = skillMd("demo", "disallowed-tools: Bash");
  const outcomes = await Promise.all(
    ["claude", "codex", "gpt-action"].map(async (target) => (await to(target, text)).ok),
  );
  expect(outcomes).toEqual([true, false, true]);
  expect((await to("gpt-action", skillMd("demo", "disallowed-tools: WebFetch(domain:a.example)"))).ok).toBe(false);
});

test("Codex's policy is set in the author's own file, whose comments stay", async () => {
  const policy = "# Ours.\npolicy:\n  allow_implicit_invocation: true # Why.\n";
  const { output } = await to("codex", { "SKILL.md": MANUAL, "agents/openai.yaml": policy });
  expect(output["agents/openai.yaml"]).toBe(policy.replace("true", "false"));
  expect((await to("claude", output)).output["agents/openai.yaml"]).toBe(policy);
});

test.each([
  ["interface: { brand_color: '#000000', default_prompt: [a] }", { interface: { brand_color: "#000000" } }],
  ["interface: Ours", {}],
  ["dependencies: [github]", {}],
  ["dependencies: { tools: [github, { value: db, url: {} }] }", { dependencies: { tools: [{ value: "db" }] } }],
  ["policy: { allow_implicit_invocation: false, products: [codex, vim] }", { policy: { products: ["codex"] } }],
])("Codex is not made to ignore its policy file by %s", async (yaml, rest) => {
  const files = { "SKILL.md": MANUAL, "agents/openai.yaml": `${yaml}\n` };
  const { output, codes } = await to("codex", files);
  const policy = { ...rest.policy, allow_implicit_invocation: false };
  expect([parse(output["agents/openai.yaml"]), codes]).toEqual([{ ...rest, policy }, ["ignored-field"]]);
  expect((await to("claude", output)).output).toEqual(files);
});

describe("a misspelled restriction holds, with a warning", () => {
  test.each([
    ["disable_model_invocation: true", { "disable-model-invocation": true }],
    ["disableModelInvocation: yes\ndisable-model-invocation: false", { "disable-model-invocation": true }],
    ["user-invokable: false", { "user-invocable": false }],
    ["disallowed-tools: Edit\ndisallowedTools: Bash", { "disallowed-tools": ["Edit", "Bash"] }],
  ])("%s", async (yaml, keys) => {
    const { header, codes, output } = await to("claude", skillMd("demo", yaml));
    const { name, description, ...rest } = header;
    expect([rest, codes]).toEqual([keys, ["misspelled-key"]]);
    expect((await to("claude", output)).output).toEqual(output);
  });

  test("in Codex's policy file", async () => {
    const policy = "policy: { allowImplicitInvocation: false }";
    const result = await to("plugin", { "SKILL.md": skillMd("demo"), "agents/openai.yaml": policy });
    expect([byKey(result), byPolicy(result), result.codes]).toEqual([true, true, ["misspelled-key"]]);
  });

  test("or is an error, where its value cannot be read", async () =>
    expect((await read(skillMd("demo", "user_invocable: never"))).codes).toEqual(["invalid-field"]));
});

test("a tool gets the runtime's own name, in both directions", async () => {
  expect((await to("copilot", skillMd("demo", "allowed-tools: Bash, Bash(ls:*)"))).header["allowed-tools"]).toEqual([
    "shell",
    "Bash(ls:*)",
  ]);
  expect(
    (await to("claude", skillMd("demo", "allowed-tools: shell"), { from: "copilot" })).header["allowed-tools"],
  ).toEqual(["Bash"]);
});

test.each([
  ["a name that means nothing in the source", "allowed-tools: shell Read", { from: "claude" }],
  [
    "what a dropped denial overruled",
    "allowed-tools: Bash(ls) Read\ndisallowed-tools: Bash",
    { allowUnenforced: true },
  ],
])("%s is not approved", async (_, yaml, options) => {
  const { header, codes } = await to("copilot", skillMd("demo", yaml), options);
  expect([header["allowed-tools"], codes.includes("permission-withheld")]).toEqual([["Read"], true]);
});

test("a dropped denial of every tool leaves no approval", async () => {
  const text = skillMd("demo", 'allowed-tools: Read Bash(ls)\ndisallowed-tools: "*"');
  expect((await to("copilot", text, { allowUnenforced: true })).header["allowed-tools"]).toEqual([]);
});

describe("an approval does not outlive the hook that guards it", () => {
  const guarded = (hook, event = "PreToolUse") =>
    skillMd("demo", `allowed-tools: [Read, "Bash(git:*)", mcp__db]\nhooks: { ${event}: [${hook}] }`);
  const approved = async (...args) => (await to(...args)).header["allowed-tools"];
  const both = sharedTarget(".claude/skills", [targetNamed("claude"), targetNamed("copilot")]);

  test.each([
    ["{ matcher: Bash }", ["Read", "mcp__db"]],
    ["{ matcher: Read|mcp__db__query }", ["Bash(git:*)"]],
    ["{ matcher: Ba.* }", []],
    ["{ hooks: [] }", []],
  ])("%s", async (hook, left) => {
    for (const target of ["copilot", "plugin", both]) expect(await approved(target, guarded(hook))).toEqual(left);
    expect((await to("claude", (await to("copilot", guarded(hook))).output)).output["SKILL.md"]).toBe(guarded(hook));
  });

  test("but outlives one that stopped nothing", async () => {
    expect(await approved("copilot", guarded("{}", "PostToolUse"))).toHaveLength(3);
    expect(await approved("clarvis", guarded("{}"), { from: "copilot" })).toHaveLength(3);
  });
});

test.each(["claude", "ir", "openapi", "copilot"])(
  "what a runtime of the user's own ignores stays without effect after a trip through %s",
  async (via) => {
    const from = { name: "acme", title: "Acme", format: "skill-md", header: { keys: ["name", "description"] } };
    const text = skillMd("demo", "allowed-tools: Bash\nhooks: { Stop: [] }");
    const { output } = await to(via, text, { from });
    expect(Object.keys((await to("claude", output)).header)).toEqual(["name", "description"]);
    expect((await to(from, output)).output["SKILL.md"]).toBe(text);
  },
);

test("a stored IR that only names its runtime grants no more than that did", async () => {
  const skill = { irVersion: 1, name: "demo", description: "Old.", body: "", allowedTools: ["Bash"] };
  const stored = { "skill.ir.json": { ...skill, source: { format: "skill-md", dialect: "codex" } } };
  expect(Object.keys((await to("claude", stored)).header)).toEqual(["name", "description"]);
});

test("a grant from a shared folder is named where it goes live", async () => {
  const text = skillMd("demo", "allowed-tools: Bash\nhooks: { Stop: [] }", "Today is !`date`.\n");
  const top = scratch({ ".agents/skills/demo/SKILL.md": text, "skills/demo/SKILL.md": text });
  const named = async (folder, options) =>
    (await compile(`${top}/${folder}`, options)).diagnostics
      .filter(({ code }) => code === "permission-live")
      .map(({ message }) => message.split("acts on it: ")[1]);
  for (const target of ["claude", "plugin"])
    expect(await named(".agents/skills", { target })).toEqual([
      'allowed-tools: ["Bash"]',
      'hooks: {"Stop":[]}',
      "!`date`",
    ]);
  for (const options of [{ target: "copilot" }, { target: "openapi" }, { target: "claude", from: "claude" }])
    expect(await named(".agents/skills", options)).toEqual([]);
  expect(await named("skills", { target: "claude" })).toEqual([]);
});

test("a permission or hook that the source's runtime ignores gets no effect, and comes back", async () => {
  const text = skillMd("demo", "allowed-tools: Bash\nhooks: { Stop: [] }");
  const { header, codes, output } = await to("claude", text, { from: "codex" });
  expect([Object.keys(header), codes]).toEqual([
    ["name", "description"],
    ["permission-withheld", "permission-withheld"],
  ]);
  expect((await to("codex", output)).output).toEqual({ "SKILL.md": text });
  const edited = { ...output, "SKILL.md": skillMd("demo", "allowed-tools: Read") };
  expect((await to("copilot", edited)).header["allowed-tools"]).toBe("Read");
});

describe.each(["codex", "cursor"])("a nested skill is not left where %s would load it unrestricted", (target) => {
  test.each([
    ["a key", MANUAL],
    ["a quoted key", skillMd("a", '"disallowed-tools": Bash')],
    ["a misspelled key", skillMd("a", "disableModelInvocation: true")],
    ["its settings", skillMd("a", `targets: { ${target}: { disable-model-invocation: true } }`)],
    ["an opt-out", skillMd("a", `targets: { ${target}: false }`)],
    ["its policy file", skillMd("a"), { "a/agents/openai.yaml": "policy: { allow_implicit_invocation: false }" }],
    ["what cannot be read", skillMd("a", "disable-model-invocation: [")],
  ])("by %s", async (_, text, more) => {
    const files = { "SKILL.md": skillMd("demo"), "a/SKILL.md": text, "b/SKILL.md": skillMd("b"), ...more };
    const { output } = await to(target, files);
    const manifests = Object.keys(output).filter((path) => path.includes("SKILL"));
    expect(manifests).toEqual(["SKILL.md", "a/SKILL.source.md", "b/SKILL.md"]);
    expect((await to("claude", output)).output).toEqual(files);
  });
});

test.each(["agents", "Agents/openai.yaml"])("%s makes way for the policy file, and comes back", async (path) => {
  const files = { "SKILL.md": MANUAL, [path]: "mine" };
  const result = await to("codex", files);
  expect([byPolicy(result), path in result.output]).toEqual([true, false]);
  expect((await to("claude", result.output)).output).toEqual(files);
});
