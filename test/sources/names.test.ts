// "GitHub" and "GitLab" are a folder here, through git's insteadOf.
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { inspect } from "../../src/index.ts";
import { identityOf } from "../../src/io/kinds.ts";
import { add } from "../../src/project/install/add.ts";
import { loadSkills, parseSource, printSource } from "../../src/registry.ts";
import { scratch, skillMd, writeTree } from "../support/files.ts";
import { isolate, listen, repository, run } from "./servers.ts";

const GITHUB = "https://github.com/team/tools";

test.each([
  ["team/tools", `git+${GITHUB}.git`],
  ["team/tools.git#v1", `git+${GITHUB}.git#v1`],
  ["team/tools/skills/pdf/#next/2", `git+${GITHUB}.git?subdir=skills/pdf#next/2`],
  ["team/tools@pdf#v1", "github:team/tools@pdf#v1"],
  ["review@team/tools", `review@git+${GITHUB}.git`],
  ["review@github:team/tools", `review@git+${GITHUB}.git`],
  ["github:src/agents.md", "git+https://github.com/src/agents.md.git"],
  ["gitlab:group/team/tools@pdf", "gitlab:group/team/tools@pdf"],
  ["github.com/team/tools", `git+${GITHUB}.git`],
  ["https://www.github.com/team/tools/?tab=readme-ov-file#install", `git+${GITHUB}.git`],
  [`${GITHUB}?subdir=pdf#v1`, `git+${GITHUB}.git?subdir=pdf#v1`],
  [`${GITHUB}/blob/main/my%20pdf/SKILL.md?plain=1#L3`, `${GITHUB}/tree/main/my%20pdf`],
  [`${GITHUB}/releases/tag/v1`, `git+${GITHUB}.git#v1`],
  [`${GITHUB}/commit/0123abc`, `git+${GITHUB}.git#0123abc`],
  ["https://raw.githubusercontent.com/team/tools/refs/heads/main/pdf/SKILL.md", `${GITHUB}/tree/main/pdf`],
  ["https://gitlab.com/group/team/tools", "git+https://gitlab.com/group/team/tools.git"],
  ["https://code.test/a/b/-/blob/main/pdf/SKILL.md?ref_type=heads", "https://code.test/a/b/-/tree/main/pdf"],
  ["https://code.test/team/tools.git", "git+https://code.test/team/tools.git"],
  ["git@code.test:team/tools.git#v1", "git+git@code.test:team/tools.git#v1"],
  ["git@github:team/tools", "git+git@github:team/tools"],
  ["git+ssh://git@code.test:team/tools.git", "git+git@code.test:team/tools.git"],
  ["ssh://git@code.test:22/team/tools.git", "git+ssh://git@code.test:22/team/tools.git"],
])("%s is %s", (text, printed) => {
  expect(printSource(parseSource(text))).toBe(printed);
  expect(printSource(parseSource(printed))).toBe(printed);
});

test.each([
  [`${GITHUB}/archive/refs/heads/main.zip`, "download"],
  [`${GITHUB}/raw/main/pdf.skill`, "download"],
  ["https://gitlab.com/team/tools/-/archive/main/tools-main.tar.gz", "download"],
  ["https://gitlab.com/team/tools/uploads/0123/pdf.zip", "download"],
  ["https://raw.githubusercontent.com/team/tools/main/site", "index"],
  ["https://gitlab.com/team/tools/-/raw/main/site", "index"],
  ["test/mistyped", "path"],
  ["skills/pdf", "path"],
  ["github:skills/pdf", "git-repo"],
  ["gone/openapi.yaml", "path"],
  ["gone/..", "path"],
  [".claude/gone", "path"],
])("%s stays a %s", (text, kind) => expect(parseSource(text).kind).toBe(kind));

test.each(["github:team", `${GITHUB}/issues/1`, `${GITHUB}/tree/-b/pdf`, "team/tools/../../x", "git@code.test:-x"])(
  "%s is refused",
  (text) => expect(() => parseSource(text)).toThrow(expect.objectContaining({ code: "invalid-source" })),
);

describe("a hosted repository", () => {
  let [home, repo] = ["", null];
  beforeEach(async () => {
    ({ home } = await isolate());
    const files = {
      "skills/pdf/SKILL.md": skillMd("pdf", "", "Then use /ocr."),
      "skills/ocr/SKILL.md": skillMd("ocr"),
      "skills/draft/SKILL.md": skillMd("draft", "metadata:\n  internal: true\n"),
      "skills/zip/SKILL.md": skillMd("zip"),
      ".claude/commands/ship.md": "---\ndescription: Ships.\n---\nShip it.\n",
    };
    repo = repository(files, { dir: join(home, "host/team/tools.git") });
    const hosts = ["https://github.com/", "https://gitlab.com/"].map((host) => `insteadOf = ${host}\n`);
    writeFileSync(join(home, ".gitconfig"), `[url "file://${home}/host/"]\n${hosts.join("")}`);
    const before = process.cwd();
    process.chdir(scratch());
    onTestFinished(() => process.chdir(before));
  });

  const trusting = { allowUnsigned: true };
  const namesIn = async (sources, options) => {
    const { skills, diagnostics } = await inspect(sources, { ...trusting, ...options });
    const told = diagnostics.filter(({ severity, code }) => severity !== "info" && code !== "unsigned-accepted");
    return [...skills.map(({ name }) => name), ...told.map(({ code }) => code)].sort();
  };
  const locked = () => JSON.parse(readFileSync("panskill.lock", "utf8")).skills;

  test("@skill chooses in its own source alone, even what is not offered", async () => {
    writeTree(".", { "mine/SKILL.md": skillMd("mine") });
    expect(await namesIn(["team/tools@zip", "mine"], { all: true })).toEqual(["mine", "zip"]);
    expect(await namesIn(["team/tools@draft", "team/tools@ship"])).toEqual(["draft", "ship"]);
    expect(await namesIn(["team/tools@nope"])).toEqual(["nothing-chosen"]);
    expect((await loadSkills(["gitlab:team/tools@zip"], trusting)).map(({ name }) => name)).toEqual(["zip"]);
  });

  test("add brings what @skill calls, and records the repository", async () => {
    await add(["team/tools@pdf"], { ...trusting, to: "claude" });
    expect(readdirSync(".claude/skills").filter((name) => name[0] !== ".")).toEqual(["ocr", "pdf"]);
    expect(locked().pdf).toMatchObject({ source: `git+${GITHUB}.git`, path: "skills/pdf", commit: repo.first });
  });

  test("a repository that was locked under another spelling is the same source", async () => {
    await add([`git+${GITHUB}?subdir=skills/zip`], { ...trusting, to: "claude" });
    expect(await add(["team/tools@zip"], trusting)).toMatchObject({ ok: true });
    for (const source of ["git+git@github.com:team/tools.git", "git+ssh://git@github.com/team/tools#v1"])
      expect(identityOf({ source, path: "skills/zip" })).toBe(identityOf(locked().zip));
  });

  test("a page's branch may hold slashes, and the lock file has it apart from the folder", async () => {
    repo.git("checkout", "-qb", "next/skills");
    const commit = repo.commit();
    await add([`${GITHUB}/blob/next/skills/skills/zip/SKILL.md`], { ...trusting, to: "claude" });
    expect(locked().zip).toMatchObject({ source: `git+${GITHUB}.git?subdir=skills/zip#next/skills`, commit });
    expect(await namesIn([`https://gitlab.com/team/tools/-/tree/${repo.first}/skills/ocr`])).toEqual(["ocr"]);
    expect(await namesIn([`${GITHUB}/blob/main/.claude/commands/ship.md`])).toEqual(["ship"]);
    expect(await namesIn([`${GITHUB}/tree/gone/skills`])).toEqual(["ref-not-found"]);

    renameSync(repo.dir, `${repo.dir}-away`);
    expect(await namesIn([`${GITHUB}/tree/next/skills/skills/ocr`])).toEqual(["cached-ref-used", "ocr"]);
  });

  test("a local path wins, and a mistyped one is named", async () => {
    const [missing] = (await inspect(["taem/tools"])).diagnostics;
    expect(missing.message).toMatch(/^taem\/tools does not exist here, and git could not fetch https:\/\/github/);
    writeTree(".", { "team/tools/SKILL.md": skillMd("local") });
    expect(await namesIn(["team/tools"])).toEqual(["local"]);
    expect((await inspect(["team/tols"])).diagnostics).toMatchObject([
      { message: "team/tols does not exist.", hint: expect.stringContaining("github:") },
    ]);
  });

  test("a token in the user's insteadOf is in no message", async () => {
    const { url } = await listen((_, response) => response.writeHead(401, { "www-authenticate": "Basic" }).end());
    const rewrite = `[url "${url.replace("//", "//s3cret@")}/"]\ninsteadOf = https://github.com/\n`;
    writeFileSync(join(home, ".gitconfig"), rewrite);
    const [{ message }] = (await inspect(["team/tools"])).diagnostics;
    expect(message).toContain(`could not read Password for '${url}'`);
  });

  test("what edits files in place, and the config's `source`, fetch nothing", async () => {
    expect((await run("check --fix team/tools --allow-unsigned", process.cwd())).stderr).toContain(
      "does not exist here",
    );
    writeTree(".", { "panskill.config.yaml": { targets: ["claude"], source: "team/tools" } });
    expect((await run("build", process.cwd())).stderr).toContain("come with `panskill add`");
  });

  test("a folder in the lock file that is gone is not looked for on GitHub", async () => {
    writeTree(".", { "team/tools/SKILL.md": skillMd("zip") });
    await add(["team/tools"], { to: "claude" });
    renameSync("team", "away");
    expect((await run("update --allow-unsigned --json", process.cwd())).codes).toEqual(["io-error"]);
  });

  test("git@host:path reaches ssh with the path as it was typed", async () => {
    writeTree(home, { ssh: '#!/bin/sh\ncd "$HOME/host" && exec sh -c "$2"\n' });
    vi.stubEnv("GIT_SSH_COMMAND", join(home, "ssh"));
    vi.stubEnv("GIT_SSH_VARIANT", "simple");
    await add(["git@code.test:team/tools.git?subdir=skills/zip"], { ...trusting, to: "claude" });
    expect(locked().zip.source).toBe("git+git@code.test:team/tools.git?subdir=skills/zip");
    expect((await run(["install", "--cache-dir", scratch()], process.cwd())).status).toBe(0);
  });
});
