import { execFileSync } from "node:child_process";
import { lstatSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { compile, inspect } from "../../src/index.ts";
import { openSkills } from "../../src/io/open.ts";
import { digestOf } from "../../src/model/files.ts";
import { loadSkillFromSource } from "../../src/registry.ts";
import { scratch, skillMd } from "../support/files.ts";
import { isolate, repository } from "./servers.ts";

let home = "";
beforeEach(async () => {
  ({ home } = await isolate());
});

const trusting = { allowUnsigned: true };
const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"7".repeat(64)}\nsize 20480\n`;

/** The skills that were read, and each fault with the end of its file. */
async function outcome(source) {
  const { skills, diagnostics } = await inspect(source, trusting);
  const told = diagnostics.filter(({ severity, code }) => severity !== "info" && code !== "unsigned-accepted");
  return [
    ...skills.map(({ name }) => name),
    ...told.map(({ code, file }) => `${code} ${file.split(".git/")[1]}`),
  ].sort();
}

test("a commit gives what a checkout on Linux holds, whatever the user's settings", async () => {
  const repo = repository({
    "pdf/SKILL.md": skillMd("pdf"),
    "pdf/run.sh": "#!/bin/sh\n",
    "pdf/empty": "",
    "pdf/large.txt": "0123456789\n".repeat(30_000),
    "shared/guide.md": "The guide.\n",
    ".claude/skills/.keep": "",
  });
  const links = {
    "pdf/README.md": "../shared/guide.md",
    "pdf/more": "../shared",
    "pdf/loop": "loop",
    "pdf/gone": "nothing",
    "pdf/out": "../..",
    ".claude/skills/pdf": "../../pdf",
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(repo.dir, path));
  repo.commit();
  writeFileSync(join(home, ".gitconfig"), "[core]\nsymlinks = false\nautocrlf = true\nfileMode = false\n");
  const viewOf = async (source) => {
    const told = [];
    const skills = await openSkills([source], trusting, () => {});
    const files = skills.flatMap((skill) => skill.files(({ message }) => told.push(message)));
    return { told, digest: digestOf(files), files: files.map(({ path, linksTo }) => [path, linksTo]) };
  };
  const fetched = await viewOf(repo.url);
  expect(fetched).toEqual(await viewOf(repo.dir));
  expect(fetched.files).toContainEqual(["more/guide.md", "../shared/guide.md"]);
  const { dir } = await loadSkillFromSource(repo.url, trusting);
  expect(readFileSync(join(dir, "../shared/guide.md"), "utf8")).toBe("The guide.\n");
});

/** Commits a tree that holds the last commit's, and these names as well. */
function commitWith(repo, lines) {
  const input = [repo.git("ls-tree", "HEAD"), ...lines, ""].join("\n");
  const tree = execFileSync("git", ["mktree"], { cwd: repo.dir, input, encoding: "utf8" }).trim();
  repo.git("update-ref", "HEAD", repo.git("commit-tree", "-m", "odd", tree));
}

test("a name that this system cannot hold costs no other skill, nor its files on disk", async () => {
  const repo = repository({ "pdf/SKILL.md": skillMd("pdf"), "pdf/run.sh": "#!/bin/sh\n" });
  commitWith(repo, [`100644 blob ${repo.git("rev-parse", "HEAD:pdf/run.sh")}\t${"x".repeat(300)}`]);
  const { dir } = await loadSkillFromSource(repo.url, trusting);
  expect(readFileSync(join(dir, "run.sh"), "utf8")).toBe("#!/bin/sh\n");
});

test("on Windows, a commit keeps its links and executable bits, beside names that no checkout could hold", async () => {
  const files = {
    "pdf/SKILL.md": skillMd("pdf"),
    "pdf/run.sh": "#!/bin/sh\n",
    "docs/a:b": "",
    "docs/A": "",
    "docs/a": "",
  };
  const repo = repository(files);
  symlinkSync("run.sh", join(repo.dir, "pdf/go.sh"));
  repo.commit();
  await inspect(repo.url, trusting);
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());
  const { dir, loaded } = await loadSkillFromSource(`${repo.url}#${repo.git("rev-parse", "HEAD")}`, trusting);
  expect(loaded.resources.map(({ executable }) => executable)).toEqual([true, true]);
  expect(lstatSync(join(dir, "go.sh")).isFile()).toBe(true);
});

test.each(["..", ".GIT", "pdf"])("a commit that has a folder %s is refused", async (name) => {
  const repo = repository({ "pdf/SKILL.md": skillMd("pdf") });
  commitWith(repo, [`040000 tree ${repo.git("rev-parse", "HEAD:pdf")}\t${name}`]);
  expect((await inspect(repo.url, trusting)).diagnostics).toMatchObject([{ code: "path-escape" }]);
});

describe.each(["url", "dir"])("what git has not fetched, by the repository's %s", (form) => {
  test("an LFS file refuses the skill that holds it or links to it", async () => {
    const repo = repository({
      "a/SKILL.md": skillMd("a"),
      "a/form.docx": POINTER,
      "b/SKILL.md": skillMd("b", "", "Fill in [the form](../forms/form.docx)."),
      "forms/form.docx": POINTER.replaceAll("\n", "\r\n"),
      "c/SKILL.md": POINTER,
      "d/SKILL.md": skillMd("d"),
      "d/about.md": `A pointer looks so:\n${POINTER}`,
    });
    const refused = ["a/form.docx", "forms/form.docx", "c/SKILL.md"].map((file) => `not-fetched ${file}`);
    expect(await outcome(repo[form])).toEqual(["d", ...refused].sort());
  });

  test("a submodule is named, and refuses the skill that needs it", async () => {
    const repo = repository({
      "a/SKILL.md": skillMd("a"),
      "b/SKILL.md": skillMd("b", "", "Read [the guide](../vendor/guide.md)."),
      "c/SKILL.md": skillMd("c"),
      "d/SKILL.md": skillMd("d"),
      ".gitmodules": '[submodule "lib"]\n\tpath = a/lib\n[submodule "vendor"]\r\n\tpath = vendor \r\n',
    });
    symlinkSync("../vendor/guide.md", join(repo.dir, "c/guide.md"));
    for (const path of ["a/lib", "vendor"])
      repo.git("update-index", "--add", "--cacheinfo", `160000,${repo.first},${path}`);
    repo.git("checkout", "--", ".");
    repo.commit();
    const refused = ["a/lib", "vendor/guide.md", "c/guide.md"].map((file) => `not-fetched ${file}`);
    expect(await outcome(repo[form])).toEqual(["d", "unfetched-left-out vendor", ...refused].sort());
    expect(await outcome(form === "url" ? `${repo.url}?subdir=vendor` : `${repo.dir}/vendor`)).toEqual([
      "not-fetched vendor",
    ]);
  });
});

test("a plugin goes without what was not fetched, unless one of its parts names that", async () => {
  const repo = repository({
    ".claude-plugin/plugin.json": { name: "tools" },
    "skills/a/SKILL.md": skillMd("a"),
    "bin/server": POINTER,
  });
  repo.git("update-index", "--add", "--cacheinfo", `160000,${repo.first},test/bats`);
  repo.git("checkout", "--", ".");
  const faultsWith = async (files) => {
    repo.commit(files);
    const { diagnostics } = await compile(repo.url, { ...trusting, target: "plugin" });
    return diagnostics.flatMap(({ code, file }) =>
      code.includes("fetched") ? `${code} ${file.split(".git/")[1]}` : [],
    );
  };
  expect(await faultsWith({})).toEqual(["unfetched-left-out test/bats", "unfetched-left-out bin/server"]);
  const servers = { mcpServers: { tools: { command: "./bin/server" } } };
  expect(await faultsWith({ ".mcp.json": servers })).toContain("not-fetched bin/server");
});

test("an archive that is an LFS pointer says so", async () => {
  const { diagnostics } = await inspect(join(scratch({ "pdf.zip": POINTER }), "pdf.zip"));
  expect(diagnostics).toMatchObject([{ code: "not-fetched" }]);
});
