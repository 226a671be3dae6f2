// fflate compresses, since zlib's output differs between its versions and between processors.
// Its build for browsers is the same, without loading Node's threads.
import { Zip, ZipDeflate } from "fflate/browser";

/** Plain data, which can cross to another thread. */
export type Packed = [path: string, mode: number, bytes: Uint8Array];

const UNIX = 3;
const REGULAR_FILE = 0o100000;

export function writeZip(files: Iterable<Packed>): Uint8Array {
  const parts: Uint8Array[] = [];
  const zip = new Zip((error, part) => {
    if (error) throw error;
    parts.push(part);
  });
  // A zip holds local time, so a local date is the same in every zone.
  const mtime = new Date(2020, 0, 1, 12);
  for (const [path, mode, bytes] of files) {
    const attrs = ((REGULAR_FILE | mode) << 16) >>> 0;
    const entry = Object.assign(new ZipDeflate(path), { mtime, os: UNIX, attrs });
    zip.add(entry);
    entry.push(bytes, true);
  }
  zip.end();
  return Buffer.concat(parts);
}
