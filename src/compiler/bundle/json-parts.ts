// Hooks and MCP servers are JSON, in a file of their own or under a key of a manifest.
import type * as z from "zod";
import { type Diagnostic, diagnosticsOf, fail, type Place, type Report } from "../../model/diagnostics.ts";
import { isObject, own } from "../../model/json.ts";
import type { Package, Part } from "../../model/package.ts";
import { joinPath } from "../../model/paths.ts";
import type { PluginClient } from "../../model/plugin-clients.ts";
import type { Target } from "../../model/target.ts";
import { documentOf } from "../../model/text/document.ts";
import { parseJson } from "../../model/text/json.ts";
import { locatorFor } from "../../model/text/locate.ts";
import { validate } from "../../model/text/validate.ts";
import { targetNamed } from "../targets.ts";

/** The Agent Plugins specification's name for the plugin's folder, which several clients set beside their own. */
export const STANDARD_ROOT = "PLUGIN_ROOT";

/** What is not known to be another client's is taken for Claude Code's, whose form the others follow. */
export function clientNamed(name: string, target?: Target): PluginClient {
  const builtIn = targetNamed("plugin").clients;
  return (own(target?.clients, name) ?? own(builtIn, name) ?? builtIn?.claude) as PluginClient;
}

export const sourceOf = (pkg: Package, part: Part): string => joinPath(pkg.location, part.path);

/** A plugin may spell the same hooks for several clients. A client takes its own, or else those of the plugin's home. */
export function partsFor(pkg: Package, kind: Part["kind"], client?: string): Part[] {
  const parts = pkg.parts.filter((part) => part.kind === kind);
  const dialect = [client, pkg.plugin?.dialect, parts[0]?.dialect].find((name) =>
    parts.some((part) => part.dialect === name),
  );
  return parts.filter((part) => part.dialect === dialect);
}

/** One entry of a part's mapping: an event, or a server. */
export interface Entry<T> {
  key: string;
  value: T;
  place(...below: PropertyKey[]): Place;
}

export interface JsonPart<T> {
  entries: Entry<T>[];
  /** A part that has any has no entries. */
  faults: Diagnostic[];
}

/** Reads a mapping that stands alone, or under `wrapper`. A manifest's key may list several, between paths. */
export function readJsonPart<T>(pkg: Package, part: Part, wrapper: string, schema: z.ZodType<T>): JsonPart<T> {
  try {
    const document = documentOf(pkg.file(part.path) ?? part.source.manifest, pkg.location);
    const inDocument = locatorFor(document);
    const locate = (path: PropertyKey[]): Place => part.place?.(...path) ?? inDocument(path);
    const entriesAt = (value: unknown, path: PropertyKey[]): Entry<T>[] => {
      if (part.key && typeof value === "string") return [];
      if (part.key && Array.isArray(value)) return value.flatMap((item, index) => entriesAt(item, [...path, index]));
      if (!isObject(value)) fail("invalid-part", `"${wrapper}" should be a mapping.`, locate(path));
      if (Object.hasOwn(value, wrapper)) return entriesAt(value[wrapper], [...path, wrapper]);
      return Object.entries(value)
        .filter(([key, item]) => !(ABOUT_THE_FILE.includes(key) && typeof item !== "object"))
        .map(([key, item]) => ({
          key,
          value: validate(schema, item, document, [...path, key]),
          place: (...below) => locate([...path, key, ...below]),
        }));
    };
    const whole = parseJson(document);
    const value = part.key && isObject(whole) ? own(whole, part.key) : whole;
    return { entries: entriesAt(value, part.key ? [part.key] : []), faults: [] };
  } catch (error) {
    return { entries: [], faults: diagnosticsOf(error, sourceOf(pkg, part)) };
  }
}

const ABOUT_THE_FILE = ["$schema", "description", "version"];

const told = new WeakSet<Part>();

/** A broken part is broken for every client, and is told once. */
export function reportFaults(part: Part, faults: readonly Diagnostic[], report: Report): void {
  if (told.has(part)) return;
  told.add(part);
  faults.forEach(report);
}

/** One word for a POSIX shell to take as it is, if it stands between double quotes. */
export const escapeForShell = (text: string): string => text.replace(/[\\"$`]/g, "\\$&");
