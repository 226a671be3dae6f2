// A site's move to a new key, which the old one vouches for. A move proves itself, whichever index carries it.

import { fromBase64, toBase64 } from "../model/text/base64.ts";
import { pae } from "./envelope.ts";
import type { KeyMove } from "./index-schema.ts";
import { keyIdOf, type PublicKey, type Signer, signWith, verifyBytes } from "./keys.ts";

const MOVE_TYPE = "urn:panskill:key-move:v1";
const KEY_BYTES = 32;

/** Each costs a check of a signature. */
export const MOST_KEY_MOVES = 100;

const messageOf = (from: Uint8Array, to: Uint8Array): Uint8Array => pae(MOVE_TYPE, Uint8Array.of(...from, ...to));

export async function signMove(old: Required<Signer>, to: Uint8Array): Promise<KeyMove> {
  const signature = await signWith(old, messageOf(old.publicKey, to));
  return { from: toBase64(old.publicKey), to: toBase64(to), sig: toBase64(signature) };
}

/** Those that their old keys signed. */
export const vouchedAmong = (moves: readonly KeyMove[]): KeyMove[] => moves.slice(0, MOST_KEY_MOVES).filter(isVouched);

function isVouched(move: KeyMove): boolean {
  const [from, to, signature] = [move.from, move.to, move.sig].map(fromBase64);
  if (from?.length !== KEY_BYTES || to?.length !== KEY_BYTES || !signature) return false;
  return move.from === toBase64(from) && verifyBytes(signature, messageOf(from, to), from);
}

export const moveFrom = (key: Uint8Array, moves: readonly KeyMove[]): KeyMove | undefined =>
  moves.find(({ from }) => from === toBase64(key));

/** The key, and each that followed it. The moves are vouched for, and the first from a key is the one that counts. */
export function keysAfter(key: PublicKey, moves: readonly KeyMove[]): PublicKey[] {
  const keys = new Map([[key.id, key]]);
  // The loop also reaches what it adds, and a key that comes again ends it.
  for (const { bytes } of keys.values()) {
    const move = moveFrom(bytes, moves);
    const next = move && fromBase64(move.to);
    if (next) keys.set(keyIdOf(next), { id: keyIdOf(next), bytes: next });
  }
  return [...keys.values()];
}

/** The ids of a key, and of each that led to it. The moves are vouched for. */
export function idsUpTo({ bytes }: PublicKey, moves: readonly KeyMove[]): string[] {
  const keys = new Set([toBase64(bytes)]);
  for (const key of keys) for (const { from, to } of moves) if (to === key) keys.add(from);
  return Array.from(keys, (key) => keyIdOf(fromBase64(key) as Uint8Array));
}
