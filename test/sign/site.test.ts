// What a site can take back: a version, and its key.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { openSkills } from "../../src/io/open.ts";
import { publish, verify } from "../../src/sign.ts";
import { signMove } from "../../src/signing/key-moves.ts";
import { parsePublicKeys } from "../../src/signing/keys.ts";
import { upstreamOf } from "../../src/signing/statement.ts";
import { INDEX_FOLDER, signIndex } from "../../src/signing/well-known.ts";
import { listen } from "../sources/servers.ts";
import { panskill } from "../support/cli.ts";
import { ROOT, readTree, scratch, skillMd, writeTree } from "../support/files.ts";
import { ALICE, BOB, codesOf, project, TIDES, testKey } from "./support.ts";

const CAROL = testKey(3);
const newMachine = () => vi.stubEnv("XDG_STATE_HOME", scratch());
beforeEach(() => {
  newMachine();
  onTestFinished(() => void vi.unstubAllEnvs());
});

/** `tides` 1.0.0, and `notes`, which has no version. */
async function published() {
  const made = project({ "notes/SKILL.md": skillMd("notes") });
  const { at } = made;
  const site = at("site");
  const again = (sources, options = {}) => publish(sources.map(at), { key: ALICE.key, out: site, ...options });
  const [notes, tides] = (await again(["notes", "tides"])).skills;
  const index = () => JSON.parse(readFileSync(`${site}/${INDEX_FOLDER}/index.json`, "utf8"));
  async function open(options, source = site) {
    const diagnostics = [];
    const skills = await openSkills([source], { isForUse: true, ...options }, (found) => diagnostics.push(found));
    return { skills: skills.map(({ origin }) => origin), codes: codesOf({ diagnostics }), diagnostics };
  }
  const asLocked = ({ pub }) => ({ verifyKey: pub, pinSigner: parsePublicKeys(pub)[0], names: ["tides"] });
  return {
    ...made,
    site,
    notes,
    tides,
    again,
    index,
    open,
    listed: () => index().skills.map(({ name, version }) => (version ? `${name}@${version}` : name)),
    release: async (version, options) => (await again(["tides"], { setVersion: version, ...options })).skills[0],
    update: (key) => open(asLocked(key)),
    install: ({ version, url, digest }, options = asLocked(ALICE)) =>
      open({ names: ["tides"], ...options, pin: { version, archive: url, integrity: digest } }),
    async forge(changes, { signer }) {
      for (const { path, content } of await signIndex({ ...index(), ...changes }, signer))
        writeFileSync(`${site}/${INDEX_FOLDER}/${path}`, content.bytes());
    },
  };
}

describe("--withdraw", () => {
  test("lists the highest earlier version again, and deletes the archive", async () => {
    const { again, release, listed, site } = await published();
    for (const version of ["1.10.0", "1.9.0", "3.0.0"]) await release(version);
    const bad = await release("2.0.0");
    expect(await again([], { withdraw: "tides@2.0.0" })).toMatchObject({ ok: true, withdrawn: [{ listed: "1.10.0" }] });
    expect(listed()).toEqual(["notes", "tides@1.10.0"]);
    expect(existsSync(`${site}/${INDEX_FOLDER}/${bad.url}`)).toBe(false);
    expect((await verify(site, { key: ALICE.pub })).ok).toBe(true);
  });

  test("lists no earlier archive that another key signed", async () => {
    const { again, release, listed, site, at } = await published();
    await again(["tides"], { key: BOB.key, out: at("other"), setVersion: "1.5.0" });
    cpSync(at(`other/${INDEX_FOLDER}/tides`), `${site}/${INDEX_FOLDER}/tides`, { recursive: true });
    await release("2.0.0");
    await again([], { withdraw: "tides@2.0.0" });
    expect(listed()).toEqual(["notes", "tides@1.0.0"]);
  });

  test("keeps an earlier restricted version where other installers do not look", async () => {
    const { again, release, index, skill } = await published();
    writeTree(skill, { "SKILL.md": skillMd("tides", "disable-model-invocation: true") });
    await release("1.1.0");
    writeTree(skill, TIDES);
    await release("1.2.0");
    await again([], { withdraw: "tides@1.2.0" });
    expect(index()).toMatchObject({ skills: [{ name: "notes" }], restricted: [{ version: "1.1.0" }] });
  });

  test("holds through --prune, --force and a new key, and changes nothing the second time", async () => {
    const { again, tides, install, update, site } = await published();
    expect((await again(["tides", "notes"], { withdraw: "tides@1.0.0" })).diagnostics).toEqual([]);
    const before = readTree(site, "latin1");
    expect((await again([], { withdraw: "tides@1.0.0", prune: true })).ok).toBe(true);
    expect(codesOf(await again(["tides"], { force: true }))).toEqual(["version-withdrawn"]);
    expect(readTree(site, "latin1")).toEqual(before);
    expect((await again(["notes"], { key: BOB.key, prune: true })).ok).toBe(true);
    expect((await install(tides)).codes).toEqual(["version-withdrawn"]);
    expect((await update(BOB)).codes).toEqual(["version-withdrawn"]);
  });

  test("takes a skill without a version by its folder, and knows its source under any key", async () => {
    const { again, notes, listed, at } = await published();
    await again([], { key: BOB.key, oldKey: ALICE.key });
    await again([], { key: BOB.key, withdraw: `notes@${notes.url.split("/")[1]}` });
    expect(listed()).toEqual(["tides@1.0.0"]);
    expect(codesOf(await again(["notes"], { key: BOB.key }))).toEqual(["version-withdrawn"]);
    writeTree(at("notes"), { "mended.md": "" });
    expect((await again(["notes"], { key: BOB.key })).ok).toBe(true);
  });

  test.each([
    ["tides@9", {}, "ref-not-found"],
    ["../tides@1.0.0", {}, "ref-not-found"],
    ["tides@1.0.0", { key: BOB.key }, "untrusted-signer"],
  ])("of %s with %o changes nothing", async (withdraw, options, code) => {
    const { again, site } = await published();
    const before = readTree(site, "latin1");
    expect(codesOf(await again([], { withdraw, ...options }))).toEqual([code]);
    expect(readTree(site, "latin1")).toEqual(before);
  });

  test("holds for a lock file that lies about the version, and for an index that was edited", async () => {
    const { again, tides, install, index, site } = await published();
    await again([], { withdraw: "tides@1.0.0" });
    writeTree(site, { [`${INDEX_FOLDER}/index.json`]: { ...index(), withdrawn: [] } });
    expect((await install({ ...tides, version: "7.0.0" })).codes).toEqual(["version-withdrawn"]);
  });

  test("holds for a copy of the archive at its own address", async () => {
    const { again, open, tides, site } = await published();
    const file = `${site}/${INDEX_FOLDER}/${tides.url}`;
    const bytes = readFileSync(file);
    await again([], { withdraw: "tides@1.0.0" });
    writeFileSync(file, bytes);
    expect(await open({ verifyKey: ALICE.pub }, file)).toMatchObject({ codes: ["version-withdrawn"], skills: [] });
  });

  test("holds at another address of the site and for a copy of the archive, also under the key before", async () => {
    const { again, open, tides, site, at } = await published();
    cpSync(site, at("mirror"), { recursive: true });
    cpSync(`${site}/${INDEX_FOLDER}/${tides.url}`, at("copy.zip"));
    await again([], { oldKey: ALICE.key, key: BOB.key, withdraw: "tides@1.0.0" });
    await open({ verifyKey: BOB.pub });
    for (const source of ["mirror", "copy.zip"])
      expect((await open({ verifyKey: ALICE.pub }, at(source))).codes).toEqual(["version-withdrawn"]);

    writeTree(at("tides"), { "other.md": "" });
    await again(["tides"], { out: at("other") });
    expect(await open({ verifyKey: ALICE.pub }, at("other"))).toMatchObject({ codes: [], skills: { length: 1 } });
  });

  test("holds for an archive's address behind a login, and says so where it has none", async () => {
    const { again, open, tides, site, at } = await published();
    const bytes = readFileSync(`${site}/${INDEX_FOLDER}/${tides.url}`);
    await again([], { withdraw: "tides@1.0.0" });
    const { url } = await listen(({ url, headers }, response) => {
      if (url.endsWith(".zip")) response.end(bytes);
      else if (headers.authorization) response.end(readFileSync(site + url));
      else response.writeHead(401).end();
    });
    const [archive, options] = [`${url}/${INDEX_FOLDER}/${tides.url}`, { verifyKey: ALICE.pub, cacheDir: at("cache") }];
    expect((await open(options, archive)).codes).toEqual(["index-unchecked"]);
    expect((await open(options, archive.replace("//", "//me:secret@"))).codes).toEqual(["version-withdrawn"]);
  });

  test("makes no new site after a slip in --out", async () => {
    const { again, at } = await published();
    expect(codesOf(await again([], { withdraw: "tides@1.0.0", out: at("stie"), force: true }))).toEqual(["io-error"]);
    expect(existsSync(at(`stie/${INDEX_FOLDER}`))).toBe(false);
  });

  test("is not remembered from an index that no trusted key signed", async () => {
    const { forge, tides, install } = await published();
    await forge({ withdrawn: [{ name: "tides", version: "1.0.0", digests: [] }] }, BOB);
    expect((await install(tides)).codes).toEqual(["version-withdrawn"]);
    await forge({ withdrawn: undefined }, ALICE);
    expect(await install(tides)).toMatchObject({ codes: [], skills: [{ pin: { version: "1.0.0" } }] });
  });

  test("says so where the machine cannot remember it", async () => {
    const { again, open, at } = await published();
    await again([], { withdraw: "tides@1.0.0" });
    vi.stubEnv("XDG_STATE_HOME", at("alice.pub"));
    expect((await open({ verifyKey: ALICE.pub })).codes).toEqual(["index-not-remembered"]);
  });
});

describe("a new key", () => {
  const move = (from, to) => ({ oldKey: from.key, key: to.key });

  test("signs all that is listed, with or without its source, and is followed over two moves", async () => {
    const { again, update, install, tides, site } = await published();
    expect(await again(["notes"], move(ALICE, BOB))).toMatchObject({ diagnostics: [], keyChange: "moved" });
    await again([], move(BOB, CAROL));
    expect(await verify(site, { key: CAROL.pub })).toMatchObject({ ok: true, skills: { length: 2 } });
    expect(await update(ALICE)).toMatchObject({ codes: [], skills: [{ signer: { id: CAROL.id } }] });
    expect(await install(tides)).toMatchObject({ codes: [], skills: [{ signer: { id: ALICE.id } }] });

    const before = readTree(site, "latin1");
    expect((await again(["notes", "tides"], move(BOB, CAROL))).skills).toMatchObject([
      { isNew: false },
      { isNew: false },
    ]);
    expect(readTree(site, "latin1")).toEqual(before);
  });

  test("leaves no way to withdraw only one key's archive", async () => {
    const { again, index, tides } = await published();
    const [, moved] = (await again([], move(ALICE, BOB))).skills;
    await again([], { key: BOB.key, withdraw: "tides@1.0.0" });
    expect(index().withdrawn[0].digests).toEqual([tides.digest, moved.digest].sort());
  });

  test("is not followed where the user gives keys", async () => {
    const { again, open } = await published();
    await again([], move(ALICE, BOB));
    expect((await open({ verifyKey: ALICE.pub })).diagnostics).toMatchObject([
      { code: "untrusted-signer", hint: expect.stringContaining("has moved") },
    ]);
    expect(await open({ verifyKey: BOB.pub })).toMatchObject({ codes: [], skills: { length: 2 } });
  });

  test("is not followed on anyone's word but the old key's", async () => {
    const { forge, update } = await published();
    const [genuine, own] = [await signMove(ALICE.signer, BOB.raw), await signMove(CAROL.signer, CAROL.raw)];
    await forge({ keyMoves: [{ ...genuine, to: own.to }, { ...own, from: genuine.from }, own] }, CAROL);
    expect((await update(ALICE)).codes).toEqual(["untrusted-signer"]);
  });

  test("leaves a thief of the old key nothing, on a machine that has seen the move", async () => {
    const { again, forge, update } = await published();
    await again([], move(ALICE, BOB));
    await update(ALICE);
    await forge({ keyMoves: undefined }, ALICE);
    expect((await update(ALICE)).codes).toEqual(["key-retired"]);
    await forge({ keyMoves: [await signMove(ALICE.signer, CAROL.raw)] }, CAROL);
    expect((await update(ALICE)).codes).toEqual(["untrusted-signer"]);
  });

  test("refuses a key that the site has left, and a voucher that it never had", async () => {
    const { again } = await published();
    await again([], move(ALICE, BOB));
    expect(codesOf(await again(["notes", "tides"], { force: true }))).toEqual(["key-retired"]);
    expect(codesOf(await again([], move(testKey(4), CAROL)))).toEqual(["untrusted-signer"]);
  });

  test("signs no archive that was changed on the site", async () => {
    const { again, notes, tides, site } = await published();
    cpSync(`${site}/${INDEX_FOLDER}/${notes.url}`, `${site}/${INDEX_FOLDER}/${tides.url}`);
    const before = readTree(site, "latin1");
    expect(codesOf(await again([], move(ALICE, BOB)))).toEqual(["file-changed"]);
    expect(readTree(site, "latin1")).toEqual(before);
  });

  test("without the old one takes --force and the same sources, and then users need to give it", async () => {
    const { again, update, install, open, tides, skill } = await published();
    expect(codesOf(await again(["notes", "tides"], { key: BOB.key }))).toContain("version-exists");
    writeTree(skill, { "new.md": "" });
    expect(codesOf(await again(["notes", "tides"], { key: BOB.key, force: true }))).toContain("version-exists");
    rmSync(`${skill}/new.md`);
    expect(codesOf(await again(["notes", "tides"], { key: BOB.key, force: true }))).toEqual(["signed-anew"]);

    expect((await update(ALICE)).diagnostics).toMatchObject([{ hint: expect.stringContaining("update --verify-key") }]);
    expect(await open({ verifyKey: BOB.pub })).toMatchObject({ codes: [], skills: { length: 2 } });
    expect(await install(tides)).toMatchObject({ codes: ["index-unchecked"], skills: { length: 1 } });
    expect((await install(tides, { verifyKey: BOB.pub })).diagnostics).toMatchObject([
      { code: "untrusted-signer", message: expect.stringContaining("no longer lists it") },
    ]);
  });
});

describe("--set-version", () => {
  test("gives one skill or all a version", async () => {
    const { again, listed } = await published();
    await again(["notes", "tides"], { setVersion: ["tides@2.0.0", "2027.1"] });
    expect(listed()).toEqual(["notes@2027.1", "tides@2.0.0"]);
  });

  test("publishes nothing after a slip in a name", async () => {
    const { again, listed } = await published();
    expect(codesOf(await again(["notes"], { setVersion: ["nots@2", "3"] }))).toEqual(["ref-not-found"]);
    expect(listed()).toEqual(["notes", "tides@1.0.0"]);
  });
});

test.each([
  [{ source: "/home/me/skills", path: "pdf" }, undefined],
  [{ source: "file:///srv/site#pdf", pin: { version: "1" } }, undefined],
  [{ source: "git+file:///srv/a.git", pin: { commit: "c" } }, { commit: "c" }],
  [
    { source: "git+ssh://me@example.com/a", pin: { commit: "c" } },
    { source: "git+ssh://example.com/a", commit: "c" },
  ],
  [{ source: "git+git@example.com:a/b.git" }, { source: "git+git@example.com:a/b.git" }],
  [{ source: "git+me@example.com:a/b.git" }, { source: "git+example.com:a/b.git" }],
  [
    { source: "npm:pdf@^1", pin: { version: "1.2.0" } },
    { source: "npm:pdf@^1", version: "1.2.0" },
  ],
])("the upstream of %o is %o", (origin, upstream) => expect(upstreamOf(origin)).toEqual(upstream));

test("a long run compresses on a second thread, and gives the bytes of short ones", async () => {
  const names = Array.from({ length: 70 }, (_, index) => `s${index}`);
  const { at } = project(Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, skillMd(name)])));
  const { skills } = await publish(at("skills"), { key: ALICE.key, out: at("site") });
  const [alone] = (await publish(at("skills/s9"), { key: ALICE.key, out: at("other") })).skills;
  expect(skills.map(({ name }) => name)).toEqual(names.toSorted());
  expect(skills.at(-1)).toEqual(alone);
});

test("a site and a lock file of 0.1.0 go through a new version, a new key and a withdrawal", async () => {
  const { at } = project({ "app/panskill.lock": readFileSync(`${import.meta.dirname}/site-0.1.0.lock`) });
  cpSync(`${ROOT}/test/fixtures/v1/sign`, at("v1"), { recursive: true });
  const onto = (sources, options) => publish(sources.map(at), { key: ALICE.key, out: at("v1/site"), ...options });
  const inApp = (command) => panskill(`${command} --json`, { cwd: at("app") });
  expect(inApp("install").status).toBe(0);

  await onto(["v1/tides"], { setVersion: "1.1.0" });
  expect((await onto([], { withdraw: "tides@1.1.0" })).withdrawn).toMatchObject([{ listed: "1.0.0" }]);
  await onto([], { oldKey: ALICE.key, key: BOB.key });
  expect((await verify(at("v1/site"), { key: BOB.pub })).ok).toBe(true);
  const lock = readFileSync(at("app/panskill.lock"));
  expect(inApp("update").json).toMatchObject({ ok: true, skills: [{ version: "1.0.0", signer: BOB.id }] });

  await onto([], { key: BOB.key, withdraw: "tides@1.0.0" });
  writeFileSync(at("app/panskill.lock"), lock);
  expect(inApp("install").codes).toEqual(["version-withdrawn"]);
});
