// As much of DER (X.690) as it takes to tell a certificate from a key, and to read its extensions.

import { bytesToHex } from "@noble/hashes/utils.js";

export interface Item {
  tag: number;
  content: Uint8Array;
}

/** The items that lie side by side in these bytes. */
export function itemsOf(bytes: Uint8Array = new Uint8Array()): Item[] {
  const items: Item[] = [];
  for (let at = 0; at + 2 <= bytes.length; ) {
    const [tag = 0, first = 0] = bytes.subarray(at, at + 2);
    const start = at + 2 + Math.max(first - 0x80, 0);
    const length = first < 0x80 ? first : bytes.subarray(at + 2, start).reduce((sum, byte) => sum * 256 + byte, 0);
    at = start + length;
    items.push({ tag, content: bytes.subarray(start, at) });
  }
  return items;
}

/** The members of the one sequence that these bytes are. */
export const membersOf = (bytes?: Uint8Array): Item[] => itemsOf(itemsOf(bytes)[0]?.content);

const EXTENSIONS = 0xa3;

/** A certificate's extensions, by their object identifiers in hex. */
export function extensionsOf(certificate: Uint8Array): Map<string, { isCritical: boolean; value?: Uint8Array }> {
  const fields = itemsOf(membersOf(certificate)[0]?.content);
  const extensions = membersOf(fields.find(({ tag }) => tag === EXTENSIONS)?.content);
  return new Map(
    extensions.map(({ content }) => {
      const [id, ...rest] = itemsOf(content);
      const isCritical = rest.length > 1 && rest[0]?.content[0] !== 0;
      return [bytesToHex(id?.content ?? new Uint8Array()), { isCritical, value: rest.at(-1)?.content }];
    }),
  );
}
