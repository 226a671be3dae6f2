// A plugin against its own signature, which covers its commands, its parts and its other files.

import { posix } from "node:path";
import { PLUGIN_SIGNATURE } from "../compiler/bundle/plugin.ts";
import { fail } from "../model/diagnostics.ts";
import { SIGNATURE_FILE, type SkillFile } from "../model/files.ts";
import type { SkillSource } from "../model/format.ts";
import type { Package } from "../model/package.ts";
import { confine, joinPath } from "../model/paths.ts";
import type { PublicKey } from "../signing/keys.ts";
import { filesToSign, listingDigest } from "../signing/plugin.ts";
import { statementIn } from "../signing/read-statement.ts";
import { checkFiles, type Verification, verificationOf } from "../signing/verify.ts";
import { limitedTo, ON_DISK, pinnedAmong, verifySource } from "./verify-skill.ts";

export interface PluginVerification extends Verification {
  /** Present if `ok`, by their paths. Reading one that has changed since throws a SkillError. */
  files?: Map<string, SkillFile>;
}

/** A fault comes back as a diagnostic. */
export function verifyPlugin(plugin: Package, keys: readonly PublicKey[], threshold?: number): PluginVerification {
  const { location } = plugin;
  return verificationOf(location, () => {
    const skill = plugin.members.find(({ memberOf }) => memberOf?.path === "");
    if (skill) {
      const { source, ...findings } = verifySource(skill, keys, { threshold });
      return { ...findings, files: source && byTheirPaths(source.files(() => {})) };
    }
    const signature =
      plugin.file(PLUGIN_SIGNATURE) ??
      plugin.file(SIGNATURE_FILE) ??
      fail("signature-missing", "The plugin is not signed, so no key vouches for what it holds beside its skills.", {
        hint: "Its publisher signs it with `panskill sign`.",
      });
    // What was not chosen is no longer among its files.
    const signed = statementIn(signature).subject.flatMap(
      ({ name }) => (confine(name) === name && plugin.file(name)) || [],
    );
    const entries = [...byTheirPaths([...filesToSign(plugin), ...signed]).values()];
    const options = { ...ON_DISK, location, threshold };
    const findings = checkFiles([...entries, { ...signature, path: SIGNATURE_FILE }], keys, options);
    if (findings.diagnostics?.length) return findings;
    const listing = listingDigest(plugin);
    if (listing && !findings.statement?.predicate.listings?.includes(listing))
      fail("file-changed", "The plugin's entry in its marketplace names parts that were not signed with it.");
    return { ...findings, files: byTheirPaths(pinnedAmong(entries, findings.subjects ?? [], location)) };
  });
}

export const byTheirPaths = (files: readonly SkillFile[]): Map<string, SkillFile> =>
  new Map(files.map((file) => [file.path, file]));

/** Each of a plugin's commands asks, and its files are hashed once. */
const verifications = new WeakMap<Package, PluginVerification & { keys: readonly PublicKey[] }>();

export function verificationFor(plugin: Package, keys: readonly PublicKey[]): PluginVerification {
  if (verifications.get(plugin)?.keys !== keys) verifications.set(plugin, { ...verifyPlugin(plugin, keys), keys });
  return verifications.get(plugin) as PluginVerification;
}

/** A lone file of a plugin, as the plugin's signature vouches for it. Absent if that does not. */
export function signedWithPlugin<T extends SkillSource>(
  source: T,
  { package: plugin, path }: { package: Package; path: string },
  keys: readonly PublicKey[],
): T | undefined {
  const { files, signers } = verificationFor(plugin, keys);
  const file = files?.get(path);
  if (!files || !file) return undefined;
  const fromHere = (other: string): string => posix.relative(`/${posix.dirname(path)}`, `/${other}`);
  const around = Array.from(files.values(), (each) => ({ ...each, path: fromHere(each.path), linksTo: undefined }));
  const limited = limitedTo(source, [{ ...file, path: source.manifest.path }], around, keys, { asCommand });
  const origin = { ...source.origin, signer: keys.find(({ id }) => id === signers[0]?.id) };
  return { ...source, ...limited, origin, config: source.config && { ...source.config, onlyRestricts: true } };
}

/** Throws a SkillError if a hook that was signed with the plugin is gone or changed, since it may guard the skill. */
export function requireSignedHooks(plugin: Package, keys: readonly PublicKey[]): void {
  if (!plugin.file(PLUGIN_SIGNATURE) && !plugin.file(SIGNATURE_FILE)) return;
  const { statement, changed, removed } = verificationFor(plugin, keys);
  const hooks = statement?.predicate.hooks?.find((path) => changed.includes(path) || removed.includes(path));
  if (hooks === undefined) return;
  const message = `${hooks} is not as it was signed, and its hooks may guard the plugin's skills.`;
  fail(changed.includes(hooks) ? "file-changed" : "file-removed", message, { file: joinPath(plugin.location, hooks) });
}

/** A plugin's signature covers its commands. */
export const asCommand = <T extends SkillSource>(source: T, keys: readonly PublicKey[]): T | undefined =>
  source.memberOf && source.folderName === undefined ? signedWithPlugin(source, source.memberOf, keys) : undefined;
