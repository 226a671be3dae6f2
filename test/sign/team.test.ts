// A team and one skill, as its people would type it: a git host, a web host and three machines, all on loopback.
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readArchive } from "../../src/sign.ts";
import { isSignature } from "../../src/signing/entries.ts";
import { statementIn } from "../../src/signing/read-statement.ts";
import { fileServer, gitServer, isolate, repository } from "../sources/servers.ts";
import { panskillAsync } from "../support/cli.ts";
import { scratch, skillMd, writeTree } from "../support/files.ts";
import { ALICE, BOB } from "./support.ts";

/** It has a home, a cache and a project of its own. */
function machine(files = {}) {
  const [home, project] = [scratch(), scratch({ "team.pub": ALICE.pub, ...files })];
  const read = (path) => readFileSync(join(project, path), "utf8");
  const SKILL = ".claude/skills/deploy/SKILL.md";
  return {
    project,
    cache: join(home, "cache"),
    panskill(command) {
      const env = { HOME: home, XDG_STATE_HOME: undefined, PANSKILL_CACHE_DIR: join(home, "cache") };
      return panskillAsync(`${command} --json`, { cwd: project, env });
    },
    lock: () => read("panskill.lock"),
    locked: () => JSON.parse(read("panskill.lock")).skills.deploy,
    /** A fresh clone of a project with this lock file. */
    checkOut(lock) {
      rmSync(join(project, ".claude"), { recursive: true, force: true });
      writeTree(project, { "panskill.lock": lock });
    },
    skill: () => (existsSync(join(project, SKILL)) ? read(SKILL) : undefined),
  };
}

const done = { status: 0 };
const refused = (code) => ({ status: 1, codes: expect.arrayContaining([code]) });

test("a team reviews, publishes, installs, updates, withdraws and moves to a new key", async () => {
  await isolate();
  // The skill's author never changes its version.
  const deploy = (header, body) => ({
    "deploy/SKILL.md": skillMd("deploy", `metadata:\n  version: "0.1"${header}`, body),
  });
  const upstream = repository(deploy("", "Ask first.\n"));
  const source = `git+${(await gitServer(join(upstream.dir, ".."))).url}/skills.git`;
  const platform = machine({ "team.key": ALICE.key, "next.key": BOB.key });
  const [laptop, ci] = [machine(), machine()];
  const site = join(platform.project, "site");
  const host = await fileServer(site);
  const publish = (version, key = "team.key") =>
    platform.panskill(`publish ${source} --allow-unsigned --set-version ${version} --key ${key} -o site`);
  const keepSite = () => {
    const copy = scratch();
    cpSync(site, copy, { recursive: true });
    return () => cpSync(copy, site, { recursive: true });
  };

  // The platform team reads what the skill may do, and publishes that commit.
  expect((await platform.panskill(`review ${source}`)).json.skills).toMatchObject([{ name: "deploy", grants: [] }]);
  expect(await publish("1.0.0")).toMatchObject(done);
  const archive = readArchive(readFileSync(join(site, ".well-known/agent-skills/deploy/1.0.0/deploy.zip")));
  expect(statementIn(archive.find(isSignature)).predicate).toMatchObject({
    version: "1.0.0",
    upstream: { source, path: "deploy", commit: upstream.first },
  });

  // One machine adds it, and another gets the same from the lock file.
  expect(await laptop.panskill(`add ${host.url} --verify-key team.pub --to claude`)).toMatchObject(done);
  ci.checkOut(laptop.lock());
  expect(await ci.panskill("install")).toMatchObject(done);
  expect(ci.skill()).toContain("Ask first.");
  expect(ci.skill()).toBe(laptop.skill());

  // The next version gains a shell, so the update waits for consent.
  upstream.commit(deploy("\nallowed-tools: Bash", "Just do it.\n"));
  expect(await publish("1.1.0")).toMatchObject(done);
  expect(await laptop.panskill("update")).toMatchObject(refused("consent-needed"));
  expect(laptop.skill()).toContain("Ask first.");
  expect(await laptop.panskill("update --accept-grants")).toMatchObject(done);
  const lockWithShell = laptop.lock();
  ci.checkOut(lockWithShell);
  expect(await ci.panskill("install")).toMatchObject(done);
  expect(ci.skill()).toContain("allowed-tools: Bash");
  const serveSiteWithShell = keepSite();

  // That was a mistake. The team withdraws it, and an update goes back.
  expect((await platform.panskill("publish --withdraw deploy@1.1.0 --key team.key -o site")).json.withdrawn).toEqual([
    { name: "deploy", version: "1.1.0", listed: "1.0.0" },
  ]);
  expect(await laptop.panskill("update")).toMatchObject(done);
  expect(laptop.skill()).toContain("Ask first.");
  const serveSiteWithOldKey = keepSite();

  // An old lock file cannot bring it back, although the cache holds its archive.
  ci.checkOut(lockWithShell);
  expect(await ci.panskill("install")).toMatchObject(refused("version-withdrawn"));

  // Nor can an older index, with a good signature, even once the cache is gone.
  serveSiteWithShell();
  rmSync(ci.cache, { recursive: true });
  expect(await ci.panskill("install")).toMatchObject(refused("version-withdrawn"));
  expect(ci.skill()).toBeUndefined();
  expect(await laptop.panskill("update --accept-grants")).toMatchObject(refused("version-withdrawn"));
  serveSiteWithOldKey();

  // The old key vouches for a new one. Yesterday's lock file still installs, and an update follows.
  expect(await platform.panskill("publish --old-key team.key --key next.key -o site")).toMatchObject(done);
  ci.checkOut(laptop.lock());
  expect(await ci.panskill("install")).toMatchObject(done);
  upstream.commit(deploy("", "Ask twice.\n"));
  expect(await publish("1.2.0", "next.key")).toMatchObject(done);
  expect(await laptop.panskill("update --verify-key team.pub")).toMatchObject(refused("untrusted-signer"));
  expect(await laptop.panskill("update")).toMatchObject(done);
  expect(laptop.locked()).toMatchObject({ version: "1.2.0", signer: BOB.id });
  expect(laptop.skill()).toContain("Ask twice.");

  // A machine that has seen the move takes no update from the old key, whatever its lock file says.
  serveSiteWithOldKey();
  expect(ci.locked().signer).toBe(ALICE.id);
  expect(await ci.panskill("update")).toMatchObject(refused("key-retired"));
});
