// Signs what a source has beside its skills: its loose subagents, its lists of plugins, and each plugin as a whole.

import { realpathSync } from "node:fs";
import { join } from "node:path";
import { guardPathsOf } from "../compiler/bundle/hooks/index.ts";
import { PLUGIN_SIGNATURE } from "../compiler/bundle/plugin.ts";
import { MARKETPLACES } from "../compiler/find/manifests.ts";
import { manifestOf } from "../compiler/read-each.ts";
import { alteredByGit } from "../io/disk/git.ts";
import { listFolder } from "../io/disk/listing.ts";
import { follow } from "../io/disk/paths.ts";
import { attempt, type Report } from "../model/diagnostics.ts";
import { SIGNATURE_FILE, type SkillFile, signaturePathOf } from "../model/files.ts";
import { unlessEmpty } from "../model/json.ts";
import type { Package } from "../model/package.ts";
import { folderOf, joinPath, pathFrom } from "../model/paths.ts";
import { isCovered } from "../signing/entries.ts";
import type { Signer } from "../signing/keys.ts";
import { filesToSign, listingDigest } from "../signing/plugin.ts";
import { type Claims, statementOf, UNCOMPILED } from "../signing/statement.ts";
import { putSignature, refuseAltered, type SignedSkill } from "./signature-file.ts";

export interface SignedPart extends SignedSkill {
  kind: "plugin" | "marketplace" | "subagent";
}

interface ToSign {
  kind: SignedPart["kind"];
  location: string;
  /** Of the signature. */
  path: string;
  files: SkillFile[];
  claims: Omit<Claims, "target">;
}

/** `open` gives the packages at `top` as they lie now. A plugin comes last, since it covers the signatures in it. */
export async function signParts(
  top: string,
  open: () => Promise<Package[]>,
  signer: Signer,
  report: Report,
): Promise<SignedPart[]> {
  const signed: SignedPart[] = [];
  async function sign(at: string, find: () => ToSign | Promise<ToSign>): Promise<void> {
    await attempt(at, report, async () => {
      const { kind, location, path, files, claims } = await find();
      const folder = realpathSync.native(location || ".");
      const placeOf = (file: SkillFile): string => join(folder, file.linksTo ?? file.path);
      const altered = alteredByGit([{ folder, files: files.map(placeOf) }]);
      refuseAltered(
        files.flatMap((file) => (altered.has(placeOf(file)) ? file.path : [])),
        location,
        kind,
      );
      const statement = statementOf(files, { ...claims, target: UNCOMPILED });
      const signers = await putSignature({ location, path, kind }, statement, signer, report);
      signed.push({
        kind,
        name: claims.name,
        location,
        signatures: [path],
        files: files.map((file) => file.path),
        signers,
      });
    });
  }

  const packages = await open();
  for (const each of packages.filter(({ plugin }) => !plugin))
    for (const part of each.parts.filter(({ kind }) => kind === "agent"))
      await sign(manifestOf(part.source), async () => {
        const { readSubagent } = await import("../compiler/subagents/index.ts");
        const { name, companions, source } = await readSubagent(part, each, {}, () => {});
        const files = [source.manifest, ...companions];
        return { kind: "subagent", location: source.location, path: signaturePathOf(source), files, claims: { name } };
      });

  const plugins = packages.filter(({ plugin }) => plugin);
  const name = plugins.map(({ plugin }) => plugin?.listing?.marketplace.name).find(Boolean);
  const isInPlugin = plugins.some(({ realPath }) => realPath === follow(top)?.realPath);
  for (const list of isInPlugin || typeof name !== "string" ? [] : MARKETPLACES.keys()) {
    const location = joinPath(top, folderOf(list));
    if (!follow(joinPath(top, list))) continue;
    await sign(location, () => {
      const files = listFolder(location, location).filter(isCovered);
      return { kind: "marketplace", location, path: SIGNATURE_FILE, files, claims: { name: String(name) } };
    });
  }

  for (const sharing of byFolder(signed.length > 0 ? await open() : plugins))
    await sign(sharing[0].location, () => pluginToSign(sharing));
  return signed;
}

/** Several entries of a marketplace may share a folder. A skill at a plugin's top covers the whole of it already. */
function byFolder(packages: readonly Package[]): [Package, ...Package[]][] {
  const groups = new Map<string, [Package, ...Package[]]>();
  for (const each of packages) {
    if (!each.plugin || each.members.some(({ memberOf }) => memberOf?.path === "")) continue;
    if (!groups.get(each.location)?.push(each)) groups.set(each.location, [each]);
  }
  return [...groups.values()];
}

function pluginToSign(sharing: [Package, ...Package[]]): ToSign {
  const [{ location, plugin }] = sharing;
  const files = new Map(sharing.flatMap(filesToSign).map((file) => [file.path, file]));
  const hooks = sharing.flatMap(({ parts }) =>
    parts.flatMap(({ kind, path }) => (kind === "hook" && files.has(path) ? path : [])),
  );
  const { version } = plugin?.manifest ?? {};
  const claims = {
    name: plugin?.name ?? "",
    version: typeof version === "string" ? version : undefined,
    hooks: unlessEmpty([...new Set(hooks)]),
    listings: unlessEmpty(sharing.flatMap((each) => listingDigest(each) ?? [])),
  };
  return { kind: "plugin", location, path: PLUGIN_SIGNATURE, files: [...files.values()], claims };
}

/**
 * By the real path of a skill's folder: the files that guard it, from there. The skill's own signature covers them,
 * since the plugin's could be taken away along with them.
 */
export function guardsBySkill(packages: readonly Package[]): Map<string, string[]> {
  const guards = new Map<string, string[]>();
  for (const plugin of packages) {
    const paths = guardPathsOf(plugin);
    for (const { realPath, memberOf } of plugin.members) {
      // A skill that the plugin only links to lies elsewhere, and serves without it too.
      if (!memberOf?.path || realPath !== join(plugin.realPath ?? "", memberOf.path)) continue;
      guards.set(realPath, [...(guards.get(realPath) ?? []), ...paths.map((path) => pathFrom(memberOf.path, path))]);
    }
  }
  return guards;
}
