import { linkSync, readFileSync, symlinkSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { Zip, ZipDeflate, ZipPassThrough } from "fflate";
import { Header } from "tar/header";
import { describe, expect, test } from "vitest";
import { memoryFile } from "../../src/core.ts";
import { makeArchive, sign, unpackArchive, verify } from "../../src/sign.ts";
import { ALICE, codesOf, project, run } from "./support.ts";

/** Each entry is a path, or a path and the target of a link. */
const BUILDERS = {
  tgz: (entries, more = {}) => {
    const blocks = entries.map(([path, linkpath]) => {
      const block = Buffer.alloc(512);
      new Header({ path, linkpath, size: 0, type: linkpath ? "SymbolicLink" : "File", ...more }).encode(block);
      return block;
    });
    return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
  },
  zip: (entries, { Entry = ZipDeflate } = {}) => {
    const parts = [];
    const zip = new Zip((_, part) => parts.push(part));
    for (const [path, target] of entries) {
      const entry = Object.assign(new Entry(path), { os: 3, attrs: (target ? 0o120777 : 0o100644) * 2 ** 16 });
      zip.add(entry);
      entry.push(Buffer.from(target ?? "text"), true);
    }
    zip.end();
    return Buffer.concat(parts);
  },
};

function refusalOf(bytes) {
  try {
    return unpackArchive(bytes, "given");
  } catch ({ code, message }) {
    return `${code}: ${message}`;
  }
}

describe.each(["zip", "tgz"])("a %s", (kind) => {
  test.each([
    [/`\.\.`/, [["../a"]]],
    [/`\.\.`/, [["a/../b"]]],
    [/`\.\.`/, [["..\\a"]]],
    [/absolute/, [["/a"]]],
    [/absolute/, [["C:/a"]]],
    [/duplicate/, [["a"], ["./a"]]],
    [/duplicate/, [["a"], ["A"]]],
    [/duplicate/, [["a/b"], ["a"]]],
    [/below a file or a link/, [["a", "b"], ["a/c"]]],
    [/leaves/, [["a", "../b"]]],
    [/leaves/, [["a", "/b"]]],
    [
      /leaves/,
      [
        ["a", "d/up/.."],
        ["d/up", ".."],
      ],
    ],
    [
      /loops/,
      [
        ["a", "b"],
        ["b", "a"],
      ],
    ],
  ])("is unsafe with %s: %j", (why, entries) => {
    const refusal = refusalOf(BUILDERS[kind](entries));
    expect(refusal).toMatch(/^archive-unsafe/);
    expect(refusal).toMatch(why);
  });

  test("is refused wherever it is cut off", () => {
    const bytes = makeArchive([memoryFile("SKILL.md", "text")], kind);
    for (let length = 0; length < bytes.length; length++)
      expect(refusalOf(bytes.subarray(0, length))).toMatch(/^archive-damaged/);
  });

  test("is refused past the limit of files", () => {
    const entries = Array.from({ length: 20_001 }, (_, at) => [`${at}`]);
    // Each deflated entry would take its own window of 100 kB to write.
    const bytes = kind === "zip" ? BUILDERS.zip(entries, { Entry: ZipPassThrough }) : BUILDERS.tgz(entries);
    expect(refusalOf(bytes)).toMatch(/^limit-exceeded/);
  });

  test("by the system's own program verifies with its links, but not with a file beside the skill", async () => {
    const { cwd, skill, at } = project();
    symlinkSync("references", at("tides/docs"));
    linkSync(at("tides/SKILL.md"), at("tides/twin.md"));
    await sign(skill, ALICE);
    const make = (...paths) =>
      run(cwd, ...(kind === "zip" ? ["zip", "-ry", "a.zip"] : ["tar", "czf", "a.tgz"]), ...paths);
    make("tides");
    expect(await verify(at(`a.${kind}`), { key: ALICE.pub })).toMatchObject({ ok: true, diagnostics: [] });
    expect(unpackArchive(readFileSync(at(`a.${kind}`))).map(({ path }) => path)).toContain("tides/docs/table.md");
    make("tides", "bob.pub");
    expect(codesOf(await verify(at(`a.${kind}`), { key: ALICE.pub }))).toEqual(["file-added"]);
  });
});

test("a stated size past the limit is refused before any byte is inflated", () => {
  expect(refusalOf(BUILDERS.tgz([["a"]], { size: 2 ** 29 }))).toMatch(/^limit-exceeded/);
  const zip = BUILDERS.zip([["a"]]);
  zip.writeUInt32LE(2 ** 29, zip.indexOf("PK\x01\x02") + 24);
  expect(refusalOf(zip)).toMatch(/^limit-exceeded/);
});

test("a tgz may be padded with zeros, and with nothing else", () => {
  const tgz = makeArchive([memoryFile("a", "text")], "tgz");
  expect(refusalOf(Buffer.concat([tgz, Buffer.alloc(10_000)]))).toMatchObject([{ path: "a" }]);
  expect(refusalOf(Buffer.concat([tgz, Buffer.from("more")]))).toMatch(/^archive-damaged/);
});

test("a zip entry is not inflated past its stated size", () => {
  const zip = BUILDERS.zip([["a"]]);
  zip.writeUInt32LE(1, zip.indexOf("PK\x01\x02") + 24);
  expect(refusalOf(zip)).toMatch(/^archive-damaged/);
});

test.each([
  [{ type: "FIFO" }, /no file, folder or link/],
  [{ type: "Link", linkpath: "../b" }, /hard link that leaves/],
])("a tar entry %j is unsafe", (more, why) => {
  expect(refusalOf(BUILDERS.tgz([["a"]], more))).toMatch(why);
});
