// What `verify` finds in a tree. Unlike the search for skills, it passes over no folder, and a signature marks a skill
// even where the manifest was taken away.

import { readdirSync, realpathSync } from "node:fs";
import { manifestAmong } from "../compiler/find/find.ts";
import { checkDepth, isLitter } from "../compiler/find/folder.ts";
import { follow } from "../io/disk/paths.ts";
import { diagnostic, listOf, type Report } from "../model/diagnostics.ts";
import { SIGNATURE_FILE } from "../model/files.ts";
import { OMS_FILE, OMS_MODEL_FILE } from "../model/oms.ts";
import { baseName, joinPath } from "../model/paths.ts";
import { childrenByFolder, type Entry } from "../signing/entries.ts";

/** The folders to verify, and the files outside all of them, by their paths from the top. */
export interface Tree {
  folders: string[];
  outside: string[];
}

export const FOLDER_SIGNATURES = [SIGNATURE_FILE, OMS_FILE, OMS_MODEL_FILE];

function search(namesIn: (folder: string) => string[], isFolder: (path: string) => boolean, folder = ""): Tree {
  checkDepth(folder.split("/").length);
  const paths = namesIn(folder).map((name) => joinPath(folder, name));
  const files = paths.filter((path) => !isFolder(path));
  const manifest = manifestAmong(files.map(baseName));
  const skill = { folders: [folder], outside: [] };
  const holds = (name: string): boolean => files.includes(joinPath(folder, name));
  if (holds(SIGNATURE_FILE) || holds(OMS_FILE) || (manifest && manifest.format !== "openapi")) return skill;

  const below = paths
    .filter((path) => path !== ".git" && isFolder(path))
    .map((path) =>
      baseName(path) === "node_modules" ? { folders: [], outside: [`${path}/`] } : search(namesIn, isFolder, path),
    );
  const folders = below.flatMap((tree) => tree.folders);
  // An OpenAPI document is a skill only where no other lies below it, and so is a folder that was signed as a model.
  if ((manifest || holds(OMS_MODEL_FILE)) && folders.length === 0) return skill;
  // Beside the skills, nothing loads what a file manager or panskill leaves.
  const outside = files.filter((path) => !isLitter(baseName(path)));
  return { folders, outside: [...outside, ...below.flatMap((tree) => tree.outside)] };
}

/** Follows links to folders, as runtimes do when they look for skills, and enters each folder once. */
export function treeOnDisk(top: string): Tree {
  const seen = new Set<string>();
  const namesIn = (folder: string): string[] => {
    const realPath = realpathSync.native(joinPath(top, folder) || ".");
    if (seen.has(realPath)) return [];
    seen.add(realPath);
    return readdirSync(realPath).sort();
  };
  return search(namesIn, (path) => follow(joinPath(top, path))?.stats.isDirectory() === true);
}

export function treeAmong(entries: readonly Entry[]): Tree {
  const children = childrenByFolder(entries);
  const namesIn = (folder: string): string[] => [...(children.get(folder) ?? [])];
  return search(namesIn, (path) => children.has(path));
}

const PAPERWORK = [
  /^(readme|licen[cs]e|copying|notice|changelog|contributing|authors)(-[\w-]+(\.\d+)?)?(\.[a-z]{2}(?=\.))?(\.md|\.rst)?$/i,
  /\.(txt|tsv|csv|png|jpe?g|gif|pub|pem|crt|key|zip|skill|tgz)$/i,
  /^(\.git(ignore|attributes|keep)|panskill\.lock|panskill\.config\.yaml)$/,
];

/** Runtimes load hooks and settings from beside the skills, and a skill can run `../setup.sh`. So only paperwork passes. */
export function reportOutside(paths: readonly string[], file: string, onlyWarn: boolean, report: Report): void {
  const passes = (path: string): boolean => onlyWarn || PAPERWORK.some((kind) => kind.test(baseName(path)));
  const [loadable, others] = [paths.filter((path) => !passes(path)), paths.filter(passes)];
  if (loadable.length > 0) {
    const message = `No signature covers ${listOf(loadable)}, which a runtime or a skill could read or run.`;
    const hint = "Move into a skill what belongs to it, and sign again. --skills-only verifies the skills alone.";
    report(diagnostic("unsigned-file", message, { file, hint }));
  }
  if (others.length > 0)
    report(diagnostic("not-covered", `No signature covers what lies outside the skills: ${listOf(others)}.`, { file }));
}
