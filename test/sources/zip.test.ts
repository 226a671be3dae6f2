import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { readArchive } from "../../src/io/archive/unpack.ts";

/** Little-endian numbers, each given as [bytes, value]. */
const numbers = (...pairs) =>
  Buffer.concat(pairs.map(([size, value]) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, size)));
const field = (id, value) => Buffer.concat([numbers([2, id], [2, value.length]), value]);
const [DATA, OVERFLOW] = [Buffer.from("text"), 0xffffffff];

/** One stored file, whose name is given as Latin-1 bytes. */
function zipOf(spelled, { flags = 0, unicode, isWide, plainCount = 1 } = {}) {
  const name = Buffer.from(spelled, "latin1");
  const size = isWide ? OVERFLOW : DATA.length;
  const extra = Buffer.concat([
    ...(unicode ? [field(0x7075, Buffer.concat([numbers([1, 1], [4, crc32(name)]), Buffer.from(unicode)]))] : []),
    ...(isWide ? [field(1, numbers([8, DATA.length], [8, DATA.length]))] : []),
  ]);
  const header = numbers(
    [2, 45],
    [2, flags],
    [6, 0],
    [4, crc32(DATA)],
    [4, size],
    [4, size],
    [2, name.length],
    [2, extra.length],
  );
  const local = Buffer.concat([numbers([4, 0x04034b50]), header, name, extra, DATA]);
  const central = Buffer.concat([numbers([4, 0x02014b50], [2, 45]), header, Buffer.alloc(14), name, extra]);
  const wide = numbers(
    ...[
      [4, 0x06064b50],
      [8, 44],
      [2, 45],
      [2, 45],
      [8, 0],
      [8, 1],
      [8, 1],
      [8, central.length],
      [8, local.length],
    ],
    ...[
      [4, 0x07064b50],
      [4, 0],
      [8, local.length + central.length],
      [4, 1],
    ],
  );
  const start = isWide ? OVERFLOW : local.length;
  const end = numbers(
    [4, 0x06054b50],
    [4, 0],
    [2, plainCount],
    [2, plainCount],
    [4, central.length],
    [4, start],
    [2, 0],
  );
  return Buffer.concat([local, central, ...(isWide ? [wide] : []), end]);
}

test.each([
  ["in the ZIP64 form", zipOf("a.md", { isWide: true }), "a.md"],
  ["with a name in code page 437", zipOf("caf\x82.md"), "café.md"],
  ["with a name in UTF-8 and no flag", zipOf("caf\xc3\xa9.md"), "café.md"],
  ["in another code page, with a Unicode path", zipOf("a/\x83\x81\x83\x82.md", { unicode: "a/メモ.md" }), "a/メモ.md"],
  ["whose code page lacks a letter", zipOf("_.md", { unicode: "ж.md" }), "ж.md"],
])("a zip %s is read", (_, zip, path) =>
  expect(readArchive(zip).map((entry) => [entry.path, entry.content.text()])).toEqual([[path, "text"]]),
);

test.each([
  ["two directories", zipOf("a.md", { isWide: true, plainCount: 2 }), "archive-damaged"],
  ["a false UTF-8 flag", zipOf("caf\x82.md", { flags: 0x800 }), "archive-unsafe"],
  ["a second name", zipOf("caf\x82.md", { unicode: "SKILL.md" }), "archive-unsafe"],
  ["a second folder", zipOf("../\x82.md", { unicode: "a/é.md" }), "archive-unsafe"],
])("a zip with %s is refused", (_, zip, code) =>
  expect(() => readArchive(zip)).toThrow(expect.objectContaining({ code })),
);
