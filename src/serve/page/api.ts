// Addresses are relative, so the page works wherever a program mounts it.
import { queryOf } from "./place.ts";

const TOKEN = "panskill-token";

export class NeedsToken extends Error {}

/** The server did not answer, or something in between did. A later try may succeed. */
export class Unreachable extends Error {
  override message = "The server does not answer. It may have stopped, or the network may be down.";
}

export const hasToken = (): boolean => sessionStorage.getItem(TOKEN) !== null;
export const keepToken = (token: string): void => sessionStorage.setItem(TOKEN, token);

function unreachable(): never {
  throw new Unreachable();
}

/** A connection may also break while the body is on its way, so `read` is part of the request. */
export async function request<T>(path: string, query: object, read: (response: Response) => Promise<T>): Promise<T> {
  const headers = hasToken() ? { authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` } : undefined;
  const response = await fetch(`api/${path}?${queryOf(query)}`, { headers }).catch(unreachable);
  if (response.status === 401) throw new NeedsToken();
  if (response.ok) return read(response).catch(unreachable);
  const refusal = await response.json().catch(unreachable);
  throw new Error(refusal?.error?.message ?? unreachable());
}

export const getFresh = <T>(path: string, query: object = {}): Promise<T> =>
  request(path, query, (response) => response.json());

const replies = new Map<string, Promise<unknown>>();

/** Asks once, until `forgetReplies`. What failed is asked again. */
export function get<T>(path: string, query: object): Promise<T> {
  const key = `${path}?${queryOf(query)}`;
  const reply = replies.get(key) ?? getFresh(path, query);
  replies.set(key, reply);
  reply.catch(() => replies.delete(key));
  return reply as Promise<T>;
}

export const forgetReplies = (): void => replies.clear();
