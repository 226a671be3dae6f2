// What only one of the runtimes has.
import { expect, test } from "vitest";
import { read, to } from "../support/compile.ts";
import { skillMd } from "../support/files.ts";

const withBody = (body, header = "") => skillMd("demo", header).replace("Do the work.", body);

test("a limit in bytes cuts a description that fits in characters", async () => {
  const text = `---\nname: demo\ndescription: ${"長い説明。".repeat(100)}\n---\nDo it.\n`;
  const { header, codes } = await to("crush", text);
  expect(Buffer.byteLength(header.description)).toBeLessThanOrEqual(1024);
  expect([header.description.length > 300, codes]).toEqual([true, ["text-cut"]]);
});

test("Devin's own way to say manual-only is read, and phrases under that key are not", async () => {
  const invocable = async (value) =>
    (await read({ "SKILL.md": skillMd("demo", `triggers: ${value}`) })).skill.modelInvocable;
  expect([await invocable("[user]"), await invocable("[user, model]")]).toEqual([false, undefined]);
});

test("Goose counts `$N` from 1, and `$ARGUMENTS[N]` from 0", async () => {
  const text = withBody("Copy $1 to $ARGUMENTS[1].", 'argument-hint: "[from] [to]"');
  expect((await to("claude", text, { from: "goose" })).body).toBe("Copy $0 to $ARGUMENTS[1].\n");
});

test("Kimi's variable for the skill's folder is translated", async () => {
  const files = { "SKILL.md": withBody("Run ${KIMI_SKILL_DIR}/a.sh now."), "a.sh": "" };
  expect((await to("claude", files, { from: "kimi" })).body).toContain("${CLAUDE_SKILL_DIR}/a.sh");
});

test("where the syntax is unknown, text is kept from running, and a price stays", async () => {
  const { body } = await to("bob", withBody("It costs $5. Say !`date` aloud."), { from: "codex" });
  expect(body).toBe("It costs $5. Say ! `date` aloud.\n");
});

test("Cline and Droid drop a skill that is only a header, so its description becomes its instructions", async () => {
  const text = "---\nname: demo\ndescription: Be brief.\n---";
  const bodies = ["cline", "droid", "pi"].map(async (target) => (await to(target, text)).body);
  expect(await Promise.all(bodies)).toEqual(["\nBe brief.\n", "\nBe brief.\n", ""]);
});

test("Droid gets a name that it takes", async () => {
  expect((await to("droid", skillMd("café"))).header.name).toBe("cafe");
});
