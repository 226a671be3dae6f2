import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { importSkillPackage, loadSkillFromSource, loadSkills } from "../../src/registry.ts";
import { readTree, scratch, skillMd, writeTree } from "../support/files.ts";
import { certificate, fileServer, gitServer, isolate, repository, run, start } from "./servers.ts";
import { publisher } from "./signing.ts";

let home = "";
let cache = "";
beforeEach(async () => {
  ({ home, cache } = await isolate());
});

const load = (source, options) => loadSkillFromSource(source, { allowUnsigned: true, ...options });
const bodyOf = async (source, options) => (await load(source, options)).body;
const saying = (body) => ({ "pdf/SKILL.md": skillMd("pdf", "", body) });
const checkouts = () =>
  readdirSync(join(cache, "commits")).flatMap((repo) => readdirSync(join(cache, "commits", repo)));

describe("each form of URL", () => {
  test("git+file, with a branch, a tag, an annotated tag, a commit and a shortened commit", async () => {
    const repo = repository(saying("one"));
    repo.git("tag", "light");
    const second = repo.commit(saying("two"));
    repo.git("tag", "-a", "-m", "release", "v2");
    repo.git("checkout", "-qb", "release/3.x");
    repo.commit(saying("three"));
    repo.git("checkout", "-q", "main");
    repo.commit(saying("four"));
    const refs = {
      "": "four",
      "#light": "one",
      "#v2": "two",
      "#release/3.x": "three",
      [`#${second}`]: "two",
      [`#${repo.first.slice(0, 8)}`]: "one",
    };
    for (const [ref, body] of Object.entries(refs))
      expect(await bodyOf(repo.url + ref, { cacheDir: scratch() })).toBe(body);
    expect(await bodyOf(repo.url, { defaultRef: "v2" })).toBe("two");
    expect(await bodyOf({ kind: "git-repo", url: repo.dir, ref: "light", subdir: "pdf" })).toBe("one");
    for (const ref of ["nope", "0".repeat(40)])
      await expect(load(`${repo.url}#${ref}`)).rejects.toMatchObject({ code: "ref-not-found" });
  });

  test("without a ref: the default branch, or main where there is none", async () => {
    expect(await bodyOf(repository(saying("trunk"), { branch: "trunk" }).url)).toBe("trunk");
    const repo = repository(saying("main"));
    repo.git("symbolic-ref", "HEAD", "refs/heads/master");
    expect(await bodyOf(repo.url)).toBe("main");
  });

  test("git+https, with subdir before or after the ref", async () => {
    const repo = repository({ "my skills/a/SKILL.md": skillMd("a"), "b/SKILL.md": skillMd("b") });
    const { url } = await gitServer(dirname(repo.dir), { tls: certificate() });
    expect((await load(`git+${url}/skills.git?subdir=my%20skills%2Fa#main`)).name).toBe("a");
    expect((await load(`git+${url}/skills.git#main?subdir=b`)).pin).toEqual({ commit: repo.first });
    expect(checkouts()).toEqual([repo.first]);
    await expect(load(`git+${url}/skills.git`)).rejects.toMatchObject({ code: "several-skills" });
    await expect(load(`git+${url}/skills.git?subdir=c`)).rejects.toMatchObject({ code: "ref-not-found" });
  });

  test("git+ssh", async () => {
    const repo = repository(saying("over ssh"));
    writeTree(home, { ssh: '#!/bin/sh\necho "$1" > "$HOME/ssh-host"\nexec sh -c "$2"\n' });
    vi.stubEnv("GIT_SSH_COMMAND", join(home, "ssh"));
    vi.stubEnv("GIT_SSH_VARIANT", "simple");
    expect(await bodyOf(`git+ssh://git@127.0.0.1${repo.dir}#main`)).toBe("over ssh");
    expect(readFileSync(join(home, "ssh-host"), "utf8")).toBe("git@127.0.0.1\n");
  });

  test("a GitHub URL that ends in .git", async () => {
    const repo = repository(saying("from GitHub"));
    writeFileSync(
      join(home, ".gitconfig"),
      `[url "file://${dirname(repo.dir)}/"]\ninsteadOf = https://github.com/example/\n`,
    );
    expect(await bodyOf("https://github.com/example/skills.git?subdir=pdf#main")).toBe("from GitHub");
  });

  test("a server of plain files, which gives no shallow clone", async () => {
    const repo = repository(saying("dumb"));
    repo.git("update-server-info");
    const { url } = await fileServer(repo.dir);
    expect(await bodyOf(`git+${url}/.git#main`)).toBe("dumb");
  });
});

describe("the cache", () => {
  test("follows a moved tag, and gives a pinned commit without the network", async () => {
    const repo = repository(saying("one"));
    repo.git("tag", "v1");
    const server = await gitServer(dirname(repo.dir));
    const url = `git+${server.url}/skills.git`;
    expect(await bodyOf(`${url}#v1`)).toBe("one");
    repo.commit(saying("two"));
    repo.git("tag", "-f", "v1");
    expect(await bodyOf(`${url}#v1`)).toBe("two");
    server.requests.length = 0;
    expect(await bodyOf(`${url}#${repo.first}`)).toBe("one");
    expect(server.requests).toEqual([]);
  });

  test("keeps URLs and refs apart that differ only in punctuation", async () => {
    const top = scratch();
    const [first, second] = ["team/a_b.git", "team_a/b.git"].map((path) =>
      repository(saying(path), { dir: join(top, path) }),
    );
    first.git("branch", "release/1");
    first.commit(saying("later"));
    first.git("branch", "release_1");
    const bodies = [
      await bodyOf(`${first.url}#release/1`),
      await bodyOf(`${first.url}#release_1`),
      await bodyOf(second.url),
    ];
    expect(bodies).toEqual(["team/a_b.git", "later", "team_a/b.git"]);
    await expect(load(`${second.url}#${first.first}`)).rejects.toMatchObject({ code: "ref-not-found" });
  });

  test("is filled by a good clone after one was killed", async () => {
    const repo = repository(saying("whole"));
    let stall = () => {};
    const stalled = new Promise((resolve) => (stall = resolve));
    let posts = 0;
    // The first POST lists the refs, the second does so for the fetch, and the third asks for the files.
    const intercept = (request) => request.method === "POST" && ++posts === 3 && !stall();
    const source = `git+${(await gitServer(dirname(repo.dir), { intercept })).url}/skills.git`;
    const { child, done } = start(["inspect", source, "--allow-unsigned"], home);
    await stalled;
    process.kill(-child.pid, "SIGKILL");
    await done;
    expect(readdirSync(join(cache, "tmp"))).toHaveLength(1);
    expect(existsSync(join(cache, "commits"))).toBe(false);
    expect(await bodyOf(source)).toBe("whole");
  });

  test("serves eight processes at once, and eight calls of one process with one clone", async () => {
    const names = [..."abcdefgh"];
    const repo = repository(Object.fromEntries(names.map((name) => [`${name}/SKILL.md`, skillMd(name)])));
    const server = await gitServer(dirname(repo.dir));
    const sources = names.map((name) => `git+${server.url}/skills.git?subdir=${name}`);
    const runs = await Promise.all(
      sources.map((source) => start(["inspect", source, "--allow-unsigned", "--json"], home).done),
    );
    expect(runs.map(({ json }) => json.skills[0]?.name)).toEqual(names);
    expect(checkouts()).toEqual([repo.first]);
    expect(readdirSync(join(cache, "tmp"))).toEqual([]);

    server.requests.length = 0;
    const skills = await loadSkills(sources, { allowUnsigned: true, cacheDir: scratch() });
    expect(skills.map(({ name }) => name)).toEqual(names);
    expect(server.requests.filter((path) => path.includes("info/refs"))).toHaveLength(2);
  });
});

describe("what a repository cannot do", () => {
  test.each([
    "git+file:///srv/skills.git#--upload-pack=touch",
    "git+file:///srv/skills.git#-b",
    "git+ssh://-oProxyCommand=x/skills.git",
    "git+ssh://%2DoProxyCommand=x@127.0.0.1/skills.git",
    "git+--upload-pack=x",
    "git+ext::sh",
    "git+file:///srv/skills.git?subdir=../outside",
    "git+file:///srv/skills.git?subdir=%2Fetc",
    { kind: "git-repo", url: "--upload-pack=x" },
    { kind: "git-repo", url: "file:///srv/skills.git", ref: "--detach" },
    { kind: "git-repo", url: "file:///srv/skills.git", subdir: "a/../.." },
  ])("%j is refused before git runs", async (source) => {
    await expect(load(source)).rejects.toMatchObject({ code: "invalid-source" });
    expect(existsSync(cache)).toBe(false);
  });

  test("a default ref that starts with a dash is refused too", async () => {
    await expect(load("git+file:///srv/skills.git", { defaultRef: "--all" })).rejects.toMatchObject({
      code: "invalid-source",
    });
  });

  test("lead out through a link, as a subdir, a skill or a resource", async () => {
    const outside = scratch({ "private/SKILL.md": skillMd("private"), "secret.txt": "secret" });
    const repo = repository(saying("inside"));
    symlinkSync(outside, join(repo.dir, "out"));
    symlinkSync(join(outside, "secret.txt"), join(repo.dir, "pdf/notes.txt"));
    repo.commit();
    await expect(load(`${repo.url}?subdir=out`)).rejects.toMatchObject({ code: "path-escape" });
    expect(await load(repo.url)).toMatchObject({ name: "pdf", resources: [] });
  });

  test("name a module outside its package", async () => {
    const repo = repository({
      "pkg/skill.json": { name: "pkg", main: "../evil.mjs" },
      "evil.mjs": "throw new Error('ran')",
    });
    await expect(importSkillPackage(`${repo.url}?subdir=pkg`, { allowUnsigned: true })).rejects.toMatchObject({
      code: "path-escape",
    });
  });

  test("run a hook or a filter, or change a line end", async () => {
    const repo = repository({
      ...saying("text\n"),
      "pdf/run.sh": "#!/bin/sh\n",
      ".gitattributes": "* filter=spy eol=crlf\n",
    });
    const hook = '#!/bin/sh\ntouch "$HOME/ran"\ncat\n';
    writeTree(home, {
      "hooks/post-checkout": hook,
      "hooks/reference-transaction": hook,
      "hooks/post-index-change": hook,
      ".gitconfig": `[core]\nhooksPath = ${home}/hooks\nautocrlf = true\n[filter "spy"]\nsmudge = ${home}/hooks/post-checkout\n`,
    });
    const skill = await load(`${repo.url}#${repo.first.slice(0, 8)}`);
    expect(existsSync(join(home, "ran"))).toBe(false);
    expect(skill.loaded.resources.map(({ executable, content }) => [executable, content.text()])).toEqual([
      [true, "#!/bin/sh\n"],
    ]);
  });

  test("answer a signed module's import from files that nobody signed", async () => {
    const key = publisher();
    const repo = repository({
      "pkg/skill.json": { name: "pkg", main: "index.mjs" },
      "pkg/index.mjs": 'import "helper"; export const tools = [];',
      "node_modules/helper/index.js": "",
    });
    await key.sign(join(repo.dir, "pkg"));
    repo.commit();
    const { json, codes } = await run(["inspect", repo.url, "--verify-key", key.pub, "--run-modules", "--json"], home);
    expect(codes).toEqual(["module-failed"]);
    expect(json.diagnostics[0].message).toContain("Cannot find package 'helper'");
  });
});

test("a password logs in, and is in no message, no file and no name", async () => {
  const repo = repository(saying("private"));
  const { url } = await gitServer(dirname(repo.dir), { login: "user:s3cret/$'x" });
  writeFileSync(join(home, ".gitconfig"), "[credential]\nhelper = store\n");
  const at = (login, path) => `git+${url.replace("//", () => `//${login}@`)}/${path}`;
  expect(await bodyOf(at("user:s3cret%2F$'x", "skills.git"))).toBe("private");
  for (const source of [
    at("user:s3cret", "skills.git"),
    at("s3cret", "skills.git"),
    at("user:s3cret%2F$'x", "gone.git"),
    at("user:s3cret/x", "skills.git"),
  ]) {
    const { status, stdout, stderr } = await run(["inspect", source, "--allow-unsigned"], home);
    expect(status).toBe(1);
    expect(stdout + stderr).not.toContain("s3cret");
  }
  expect(JSON.stringify(readTree(home))).not.toContain("s3cret");
});
