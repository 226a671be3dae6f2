// The zip format is PKWARE's APPNOTE. It is read here, synchronously, and refused wherever unzippers could disagree.
import { crc32, inflateRawSync } from "node:zlib";
import { memoryFile } from "../../model/files.ts";
import { type Entry, linkEntry } from "../../signing/entries.ts";
import { damaged, type EntryGuard, unsafe } from "./guard.ts";
import { nameOf } from "./zip-names.ts";

const MARKS = { local: 0x04034b50, central: 0x02014b50, end64: 0x06064b50, locator64: 0x07064b50 };
const FLAGS = { encrypted: 0x1, utf8: 0x800 };
const FIELDS = { zip64: 0x0001, unicodePath: 0x7075 };
const OVERFLOW = 0xffffffff;
const [STORED, DEFLATED] = [0, 8];
const [TYPE_BITS, FILE, FOLDER, LINK] = [0o170000, 0o100000, 0o040000, 0o120000];
/** A data descriptor may follow an entry. A longer gap has room for an entry that the directory hides. */
const LONGEST_GAP = 24;

interface Record {
  name: string;
  nameBytes: Buffer;
  mode: number;
  method: number;
  crc: number;
  packedSize: number;
  size: number;
  offset: number;
}

export function readZip(zip: Buffer, guard: EntryGuard): Entry[] {
  try {
    const { records, start } = readDirectory(zip);
    const admitted = records.map((record) => ({ ...record, path: admit(record, guard) }));
    const entries: Entry[] = [];
    let reached = 0;
    const advanceTo = (offset: number): void => {
      if (offset < reached || offset > reached + LONGEST_GAP) damaged("corrupt: its entries overlap, or leave a gap");
    };
    for (const record of admitted.sort((a, b) => a.offset - b.offset)) {
      const { path, mode, offset, packedSize } = record;
      advanceTo(offset);
      const from = dataStart(zip, record);
      reached = from + packedSize;
      if (path === undefined) continue;
      const bytes = inflate(zip.subarray(from, reached), record);
      const isLink = (mode & TYPE_BITS) === LINK;
      entries.push(isLink ? linkEntry(path, bytes.toString()) : memoryFile(path, bytes, (mode & 0o100) !== 0));
    }
    advanceTo(start);
    return entries;
  } catch (error) {
    if (error instanceof RangeError) damaged("corrupt: its directory points outside it");
    throw error;
  }
}

function readDirectory(zip: Buffer): { records: Record[]; start: number } {
  const { start, count, end } = directoryOf(zip);
  const records: Record[] = [];
  let at = start;
  for (let left = count; left > 0; left--) {
    if (zip.readUInt32LE(at) !== MARKS.central) damaged("corrupt: its directory is broken");
    const extra = at + 46 + zip.readUInt16LE(at + 28);
    const comment = extra + zip.readUInt16LE(at + 30);
    const [flags, nameBytes] = [zip.readUInt16LE(at + 8), zip.subarray(at + 46, extra)];
    const fields = fieldsIn(zip.subarray(extra, comment));
    const name = nameOf(nameBytes, (flags & FLAGS.utf8) !== 0, fields.get(FIELDS.unicodePath));
    if (flags & FLAGS.encrypted) unsafe(name, "is encrypted");
    // The ZIP64 field holds those of the three that overflowed, in this order.
    let taken = 0;
    const wide = (value: number): number =>
      value === OVERFLOW ? readWide(fields.get(FIELDS.zip64) ?? Buffer.of(), 8 * taken++) : value;
    records.push({
      name,
      nameBytes,
      mode: zip.readUInt16LE(at + 40),
      method: zip.readUInt16LE(at + 10),
      crc: zip.readUInt32LE(at + 16),
      size: wide(zip.readUInt32LE(at + 24)),
      packedSize: wide(zip.readUInt32LE(at + 20)),
      offset: wide(zip.readUInt32LE(at + 42)),
    });
    at = comment + zip.readUInt16LE(at + 32);
  }
  // `unzip` reads on past the stated number of entries.
  if (at !== end) damaged("corrupt: its directory holds more than it says");
  return { records, start };
}

/** Where the directory lies, and how many entries it has. A ZIP64 record must agree with the plain one. */
function directoryOf(zip: Buffer): { start: number; count: number; end: number } {
  const end = zip.lastIndexOf("PK\x05\x06");
  if (end === -1 || end + 22 > zip.length || end + 22 + zip.readUInt16LE(end + 20) !== zip.length)
    damaged("truncated or corrupt: it does not end with a zip directory");
  const plain = { start: zip.readUInt32LE(end + 16), count: zip.readUInt16LE(end + 10), end };
  const locator = end - 20;
  if (locator < 0 || zip.readUInt32LE(locator) !== MARKS.locator64) return plain;
  const at = readWide(zip, locator + 8);
  const wide = { start: readWide(zip, at + 48), count: readWide(zip, at + 32), end: at };
  const isInPlace = zip.readUInt32LE(at) === MARKS.end64 && at + 56 === locator;
  const agrees = [wide.start, OVERFLOW].includes(plain.start) && [wide.count, 0xffff].includes(plain.count);
  return isInPlace && agrees ? wide : damaged("corrupt: its ZIP64 directory is broken");
}

const readWide = (bytes: Buffer, at: number): number => Number(bytes.readBigUInt64LE(at));

function fieldsIn(extra: Buffer): Map<number, Buffer> {
  const fields = new Map<number, Buffer>();
  for (let at = 0; at + 4 <= extra.length; at += 4 + extra.readUInt16LE(at + 2)) {
    const id = extra.readUInt16LE(at);
    if (fields.has(id) && Object.values(FIELDS).includes(id)) damaged("corrupt: an entry states one field twice");
    fields.set(id, extra.subarray(at + 4, at + 4 + extra.readUInt16LE(at + 2)));
  }
  return fields;
}

/** The path of a file or link, and `undefined` for a folder. */
function admit({ name, mode, size }: Record, guard: EntryGuard): string | undefined {
  const type = mode & TYPE_BITS;
  if (![0, FILE, FOLDER, LINK].includes(type)) unsafe(name, "is no file, folder or link");
  if (!/[\\/]$/.test(name)) return guard.file(name, size, type === LINK);
  guard.folder(name);
  return undefined;
}

function dataStart(zip: Buffer, { name, nameBytes, offset, method }: Record): number {
  const extra = offset + 30 + zip.readUInt16LE(offset + 26);
  const isSame = zip.subarray(offset + 30, extra).equals(nameBytes) && zip.readUInt16LE(offset + 8) === method;
  if (zip.readUInt32LE(offset) !== MARKS.local || !isSame)
    damaged(`corrupt: "${name}" differs from its directory entry`);
  const start = extra + zip.readUInt16LE(offset + 28);
  const unicodePath = fieldsIn(zip.subarray(extra, start)).get(FIELDS.unicodePath);
  if (unicodePath && unicodePath.subarray(5).toString() !== name) unsafe(name, "has two names");
  return start;
}

function inflate(packed: Buffer, { name, method, size, crc }: Record): Buffer {
  if (method !== STORED && method !== DEFLATED)
    damaged(`compressed by method ${method}, and panskill reads only deflate`);
  let bytes: Buffer | undefined;
  try {
    bytes = method === STORED ? packed : inflateRawSync(packed, { maxOutputLength: size + 1 });
  } catch {
    // The stream is broken, or longer than its header says.
  }
  return bytes?.length === size && crc32(bytes) === crc ? bytes : damaged(`corrupt: "${name}" fails its checksum`);
}
