// Signs what a batch makes, on its way to the sink.

import type { BatchOptions, Sink } from "../compiler/batch.ts";
import type { Bundle } from "../compiler/bundle/plugin.ts";
import { entriesBelow } from "../compiler/find/folder.ts";
import { Collector } from "../compiler/in-memory.ts";
import type { Diagnostic } from "../model/diagnostics.ts";
import { byPath, digestOf, memoryFile, SIGNATURE_FILE, type SkillFile } from "../model/files.ts";
import type { LoadedSkill } from "../model/format.ts";
import { defined, omit, unlessEmpty } from "../model/json.ts";
import { globsOf, type Options, shapingOf } from "../model/options.ts";
import { joinPath } from "../model/paths.ts";
import { canonicalJson } from "../model/text/canonical.ts";
import { filesReadWith, isCovered } from "./entries.ts";
import { signStatement } from "./envelope.ts";
import type { Signer } from "./keys.ts";
import { type Build, claimsOf, SUBAGENT, signFiles, statementOf, subjectOf, upstreamOf } from "./statement.ts";

/** Signed output needs no warning that the source's own signature file is left out. */
export const isMoot = ({ code, file, path }: Diagnostic): boolean =>
  code === "signature-dropped" && file?.endsWith(".sig") === true && path === undefined;

/** The options that were used, without defaults, and without a path on this machine. */
function buildOf(options: Parameters<typeof shapingOf>[0] & Options<"choosing">): Build | undefined {
  const from = typeof options.from === "string" && /^[a-z0-9-]+$/.test(options.from) ? options.from : undefined;
  const [plugin, skill, exclude] = [options.plugin, options.skill, options.exclude].map((globs) =>
    unlessEmpty(globsOf(globs)),
  );
  const chosen = unlessEmpty(defined({ plugin, skill, exclude, all: options.all }));
  return unlessEmpty(
    defined({ ...shapingOf({ ...options, from, carry: options.carry === false ? false : undefined }), chosen }),
  );
}

/** Unlike the IR's digest, this does not depend on how a release reads the files. Later releases rely on it. */
async function sourceDigestOf({ source, settings, needs }: LoadedSkill): Promise<string> {
  const files = source.folderName === undefined ? await filesReadWith(source) : source.files(() => {});
  const ofSettings = settings ? [memoryFile("", canonicalJson(settings))] : [];
  if (source.choice) ofSettings.push(memoryFile("apis", canonicalJson(omit(source.choice, ["locate"]))));
  return digestOf([...files.filter(isCovered), ...(needs?.files.toSorted(byPath) ?? []), ...ofSettings]);
}

interface Release {
  asArchive?: boolean;
  /** The version that a skill is published as, which need not be its own. */
  versionOf?(skill: LoadedSkill["skill"]): string | undefined;
}

/**
 * Puts a `panskill.sig` in each skill. A plugin's manifest can start hooks, so a bundle is signed as a whole too:
 * in each plugin, and then an archive at its top, and a folder, whose top may be a repository, in each list of plugins.
 */
export function signingSink(sink: Sink, signer: Signer, options: BatchOptions, release: Release = {}): Sink {
  const { asArchive = false, versionOf } = release;
  const build = buildOf(options);
  const bundled = new Collector();
  return {
    signs: true,
    async putSkill(at, compiled, loaded, report) {
      const { name, target } = compiled;
      const ofSource = loaded && {
        ...claimsOf(loaded.skill, target),
        version: versionOf?.(loaded.skill) ?? loaded.skill.version,
        sourceDigest: await sourceDigestOf(loaded),
        upstream: upstreamOf(loaded.source.origin),
      };
      const needs = unlessEmpty(compiled.guards?.toSorted(byPath).map(subjectOf) ?? []);
      const files = await signFiles(compiled.files, signer, { ...ofSource, name, target, build, needs });
      const signed = { ...compiled, files };
      await sink.putSkill(at, signed, loaded, report);
      if (compiled.client !== undefined) bundled.putSkill(at, signed);
    },
    async putFiles(at, files, target, report, bundle) {
      const all = [...entriesBelow(bundled.files, at.folder), ...files];
      const hookFiles = Object.values(target.clients ?? {}).map(({ hooks }) => hooks.file);
      const signatures: SkillFile[] = [];
      for (const part of bundle ? signedFolders(bundle, asArchive) : []) {
        const entries = entriesBelow([...all, ...signatures], part.bundleFolder);
        const hooks = unlessEmpty(entries.flatMap(({ path }) => (hookFiles.includes(path) ? path : [])));
        const statement = statementOf(entries, { ...part, hooks, target: target.name, build });
        signatures.push(await signStatement(joinPath(part.bundleFolder, SIGNATURE_FILE), statement, signer));
      }
      await sink.putFiles(at, [...files, ...signatures], target, report, bundle);
    },
    putSubagent:
      sink.putSubagent &&
      (async (within, compiled, source, report) => {
        const { name, files } = compiled;
        const statement = statementOf(files, { name, target: SUBAGENT, build });
        const signature = await signStatement(`${files[0]?.path}.sig`, statement, signer);
        return sink.putSubagent?.(within, { ...compiled, files: [...files, signature] }, source, report);
      }),
    withdraw(at) {
      bundled.withdraw(at);
      sink.withdraw(at);
    },
    revoke: sink.revoke?.bind(sink),
  };
}

function signedFolders({ name, listFolders, plugins }: Bundle, asArchive: boolean) {
  const [only, second] = plugins;
  const version = second ? undefined : only?.version;
  const top = { name: second ? name : (only?.name ?? name), version, bundleFolder: "" };
  return [
    ...plugins.flatMap(({ name, version, folders }) =>
      Array.from(new Set(Object.values(folders)), (bundleFolder) => ({ name, version, bundleFolder })),
    ),
    ...(asArchive ? [top] : listFolders.map((bundleFolder) => ({ name, version, bundleFolder }))),
  ];
}
