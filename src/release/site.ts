// A published folder as `publish` finds it, and as it is to become.

import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { sha256 } from "#sha256";
import type { Destination } from "../compiler/batch.ts";
import type { Writer } from "../io/output/writer.ts";
import { fail, type Report, unlessFaulty } from "../model/diagnostics.ts";
import { memoryFile } from "../model/files.ts";
import { baseName, confine, folderOf, joinPath } from "../model/paths.ts";
import { contentsOf, type IndexContents, LISTED_NAME } from "../signing/index-contents.ts";
import type { IndexEntry, KeyMove, Withdrawal } from "../signing/index-schema.ts";
import type { Signed, Signer } from "../signing/keys.ts";
import { INDEX_FOLDER, INDEX_SIGNATURE_FILE, indexOf, parseIndexSignature, signIndex } from "../signing/well-known.ts";

export interface ListedSkill extends IndexEntry {
  /** It is listed where only panskill looks. */
  isRestricted?: true;
}

export class Site {
  readonly out: string;
  /** By name. */
  readonly listed = new Map<string, ListedSkill>();
  readonly withdrawn: Withdrawal[];
  readonly keyMoves: KeyMove[];
  /** The archives to delete. */
  readonly unwanted: string[] = [];
  /** That of the index as it was found. */
  readonly signature: Signed | undefined;
  readonly #writer: Writer;
  readonly #isNew: boolean;

  /** `out` is locked. Entries are taken from the signature, so that nothing slipped into index.json gets signed. */
  constructor(out: string, writer: Writer) {
    this.out = out;
    this.#writer = writer;
    this.#isNew = !existsSync(this.fileAt(""));
    const { envelope, contents } = this.#readSignature() ?? { contents: contentsOf({}) };
    for (const entry of contents.skills) this.listed.set(entry.name, entry);
    for (const entry of contents.restricted) this.listed.set(entry.name, { ...entry, isRestricted: true });
    this.withdrawn = contents.withdrawn;
    this.keyMoves = contents.keyMoves;
    this.signature = envelope;
  }

  fileAt(url: string): string {
    return joinPath(this.out, `${INDEX_FOLDER}/${confine(url) ?? ""}`);
  }

  /** The bytes that are served at `url`, if any. */
  read(url: string): Buffer | undefined {
    return !this.#isNew && existsSync(this.fileAt(url)) ? readFileSync(this.fileAt(url)) : undefined;
  }

  /** The address of each archive of a skill, listed or not. */
  archivesOf(name: string): string[] {
    const folders =
      LISTED_NAME.test(name) && existsSync(this.fileAt(name)) ? readdirSync(this.fileAt(name)).sort() : [];
    return folders.map((folder) => archiveUrl(name, folder)).filter((url) => existsSync(this.fileAt(url)));
  }

  async putArchive({ name, url }: IndexEntry, bytes: Uint8Array, report: Report): Promise<void> {
    const archive = { name, folderName: name, target: "", files: [memoryFile(baseName(url), bytes)], fates: [] };
    await this.#writer.putSkill(this.#destinationOf(url), archive, undefined, report);
  }

  /** Takes back what `putArchive` planned. */
  dropArchive({ url }: IndexEntry): void {
    this.#writer.withdraw(this.#destinationOf(url));
  }

  #destinationOf(url: string): Destination {
    return { directory: this.out, folder: `${INDEX_FOLDER}/${folderOf(url)}` };
  }

  /** The index comes last, so that it never names an archive which is not there. */
  async commit(signer: Signer, report: Report): Promise<void> {
    const listed = (kind?: true): IndexEntry[] =>
      [...this.listed.values()].flatMap(({ isRestricted, ...entry }) => (isRestricted === kind ? entry : []));
    const { withdrawn, keyMoves } = this;
    const files = await signIndex(
      indexOf(listed(undefined), { restricted: listed(true), withdrawn, keyMoves }),
      signer,
    );
    (await this.#writer.open(this.out)).put(INDEX_FOLDER, files, report);
    this.#writer.commit(() => false, report);
    // Other installers, and panskill 0.1.0, know of no withdrawal.
    for (const url of this.unwanted) rmSync(this.fileAt(url), { force: true });
  }

  #readSignature(): { envelope?: Signed; contents: IndexContents } | undefined {
    const bytes = this.read(INDEX_SIGNATURE_FILE);
    const signature = bytes && unlessFaulty(() => parseIndexSignature(bytes));
    if (!bytes || signature?.contents.skipped.length === 0) return signature;
    return fail("signature-malformed", "The index's signature is damaged, or comes from a later release.", {
      file: this.fileAt(INDEX_SIGNATURE_FILE),
      hint: "Restore it. If you delete it and publish all skills again, the site forgets its withdrawals and earlier keys.",
    });
  }
}

export const archiveUrl = (name: string, folder: string): string => `${name}/${folder}/${name}.zip`;

/** A folder for the version, whose name needs no escaping in a URL. Without a version, the bytes name it. */
export function releaseOf(version: string | undefined, bytes: Uint8Array): string {
  if (version === undefined) return sha256([bytes]).slice(0, 16);
  if (/^\w[\w.-]{0,63}$/.test(version)) return version;
  return `${version.slice(0, 40).replace(/^\.|[^\w.-]/g, "_")}-${sha256([version]).slice(0, 8)}`;
}

/** Where a version goes that a new key has signed. Its first archive stays, for the lock files that name it. */
export const resignedUrl = ({ name, version }: Pick<IndexEntry, "name" | "version">, bytes: Uint8Array): string =>
  archiveUrl(name, releaseOf(version, bytes) + (version === undefined ? "" : `_${sha256([bytes]).slice(0, 8)}`));
