// What `verify` finds in a tree. Unlike the search for skills, it passes over no folder, and a signature marks a skill
// even where the manifest was taken away.

import { readdirSync, realpathSync } from "node:fs";
import { manifestAmong } from "../compiler/find/find.ts";
import { checkDepth, isLitter } from "../compiler/find/folder.ts";
import { childPath, follow } from "../io/disk/paths.ts";
import { diagnostic, fail, listOf, type Report } from "../model/diagnostics.ts";
import { compareText, SIGNATURE_FILE } from "../model/files.ts";
import { OMS_FILE, OMS_MODEL_FILE } from "../model/oms.ts";
import { baseName, confine, joinPath } from "../model/paths.ts";
import { childrenByFolder, type Entry } from "../signing/entries.ts";
import type { PublicKey } from "../signing/keys.ts";
import type { Verification } from "../signing/verify.ts";

/** The folders to verify, and the files outside all of them, by their paths from the top. */
export interface Tree {
  folders: string[];
  outside: string[];
}

/** One run of `verify`. `take` gets each verdict. */
export interface Run {
  keys: PublicKey[];
  threshold?: number;
  skillsOnly?: boolean;
  report: Report;
  take(location: string, verification: Verification & { isBundle?: true }): Promise<void>;
}

export const FOLDER_SIGNATURES = [SIGNATURE_FILE, OMS_FILE, OMS_MODEL_FILE];

/** The names in a folder. */
type Lister = (folder: string) => Record<"files" | "folders", string[]>;

function search(list: Lister, folder = ""): Tree {
  checkDepth(folder.split("/").length);
  const { files, folders: inner } = list(folder);
  const manifest = manifestAmong(files);
  const skill = { folders: [folder], outside: [] };
  if (files.includes(SIGNATURE_FILE) || files.includes(OMS_FILE) || (manifest && manifest.format !== "openapi"))
    return skill;

  const below = inner
    .map((name) => joinPath(folder, name))
    .filter((path) => path !== ".git")
    .map((path) => (baseName(path) === "node_modules" ? { folders: [], outside: [`${path}/`] } : search(list, path)));
  const folders = below.flatMap((tree) => tree.folders);
  // An OpenAPI document is a skill only where no other lies below it, and so is a folder that was signed as a model.
  if ((manifest || files.includes(OMS_MODEL_FILE)) && folders.length === 0) return skill;
  // Beside the skills, nothing loads what a file manager or panskill leaves.
  const outside = files.flatMap((name) => (isLitter(name) ? [] : joinPath(folder, name)));
  return { folders, outside: [...outside, ...below.flatMap((tree) => tree.outside)] };
}

/** Follows links to folders, as runtimes do when they look for skills, and enters each folder once. */
export function treeOnDisk(top: string): Tree {
  const seen = new Set<string>();
  const realPaths = new Map([["", realpathSync.native(top || ".")]]);
  return search((folder) => {
    const realPath = realPaths.get(folder) as string;
    const names: ReturnType<Lister> = { files: [], folders: [] };
    if (seen.has(realPath)) return names;
    seen.add(realPath);
    for (const entry of readdirSync(realPath, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name))) {
      const path = childPath(realPath, entry.name);
      const linked = entry.isSymbolicLink() ? follow(path) : undefined;
      const isFolder = (linked?.stats ?? entry).isDirectory();
      if (isFolder) realPaths.set(joinPath(folder, entry.name), linked?.realPath ?? path);
      names[isFolder ? "folders" : "files"].push(entry.name);
    }
    return names;
  });
}

export function treeAmong(entries: readonly Entry[]): Tree {
  const children = childrenByFolder(entries);
  return search((folder) => {
    const names = [...(children.get(folder) ?? [])];
    const isFolder = (name: string): boolean => children.has(joinPath(folder, name));
    return { files: names.filter((name) => !isFolder(name)), folders: names.filter(isFolder) };
  });
}

/** The files of a tree that the signature of the skill in `folder` covers outside it. */
export const neededBy = ({ needs = [] }: Verification, folder: string): string[] =>
  needs.flatMap(({ path, linksTo = path }) => [path, linksTo]).flatMap((path) => confine(path, folder) ?? []);

export const failOnEmpty = (path: string): never => fail("no-skills", `There is no skill and no signature in ${path}.`);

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
