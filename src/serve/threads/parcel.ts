// What a message between threads cannot hold: functions, files' contents and our own errors. Each leaves an empty
// object in its place, and a note from which the other side makes its own.

import { DiskContent } from "../../io/disk/content.ts";
import { type Diagnostic, SkillError } from "../../model/diagnostics.ts";
import { type Content, MemoryContent } from "../../model/files.ts";
import { RequestError } from "../../model/http/errors.ts";

export interface Parcel<Note> {
  value: unknown;
  notes: Map<object, Note | CommonNote>;
}

type CommonNote =
  | { is: "disk"; path: string; size: number; isPrivate: boolean }
  | { is: "memory"; data: string | Uint8Array }
  | { is: "fault"; diagnostics: Diagnostic[] }
  | { is: "error"; message: string; keys: object };

export type Outcome = { result: unknown } | { error: unknown };

export function resultOf(outcome: Outcome): unknown {
  if ("error" in outcome) throw outcome.error;
  return outcome.result;
}

export const isContent = (value: object): value is Content => typeof (value as Content).chunks === "function";

const isPlain = (value: object): boolean => Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;

function commonNoteOn(value: object): CommonNote | undefined {
  if (value instanceof DiskContent) return { is: "disk", ...value };
  if (value instanceof MemoryContent) return { is: "memory", data: value.data };
  if (value instanceof SkillError) return { is: "fault", diagnostics: value.diagnostics };
  return value instanceof Error ? { is: "error", message: value.message, keys: { ...(value as object) } } : undefined;
}

function errorOf(message: string, keys: Partial<RequestError>): Error {
  const { name, status = 500, code = "", field } = keys;
  return name === "RequestError"
    ? new RequestError(status, code, message, field)
    : Object.assign(new Error(message), keys);
}

/** A copy of all arrays and plain objects, in which `swap` may put something else for any object or function. */
function swapped(top: unknown, swap: (value: object) => unknown): unknown {
  const copies = new Map<object, unknown>();
  function copyOf(value: unknown): unknown {
    if (Object(value) !== value) return value;
    const original = value as object;
    const known = copies.get(original) ?? swap(original) ?? (isPlain(original) ? undefined : original);
    const copy = (known ?? (Array.isArray(original) ? [...original] : { ...original })) as Record<string, unknown>;
    copies.set(original, copy);
    if (!known) for (const key of Object.keys(copy)) copy[key] = copyOf(copy[key]);
    return copy;
  }
  return copyOf(top);
}

/** `noteOn` is asked about each object and function that has no common note. */
export function pack<Note>(value: unknown, noteOn: (value: object) => Note | CommonNote | undefined): Parcel<Note> {
  const notes: Parcel<Note>["notes"] = new Map();
  const packed = swapped(value, (each) => {
    const note = commonNoteOn(each) ?? noteOn(each);
    if (!note) return undefined;
    const place = {};
    notes.set(place, note);
    return place;
  });
  return { value: packed, notes };
}

export function unpack<Note extends { is: string }>({ value, notes }: Parcel<Note>, make: (note: Note) => unknown) {
  if (notes.size === 0) return value;
  return swapped(value, (place) => {
    const note = notes.get(place) as CommonNote | undefined;
    switch (note?.is) {
      case undefined:
        return undefined;
      case "disk":
        return new DiskContent(note.path, note.size, note.isPrivate);
      case "memory":
        return new MemoryContent(note.data);
      case "fault":
        return new SkillError(...(note.diagnostics as [Diagnostic]));
      case "error":
        return errorOf(note.message, note.keys);
      default:
        return make(note as Note);
    }
  });
}
