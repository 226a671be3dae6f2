// OpenSSF Model Signing, which panskill checks and does not write: its keys are ECDSA.

import { manifestAmong } from "../../../compiler/find/find.ts";
import { diagnostic, unlessFaulty } from "../../../model/diagnostics.ts";
import { unlessEmpty } from "../../../model/json.ts";
import { isOmsSignature, OMS_FILE } from "../../../model/oms.ts";
import { folderOf } from "../../../model/paths.ts";
import { differences } from "../../differences.ts";
import { type Entry, isCovered } from "../../entries.ts";
import { malformed } from "../../envelope.ts";
import { isEd25519 } from "../../keys.ts";
import type { Coverage, Scheme, VerifyFilesOptions } from "../../scheme.ts";
import { subjectOf } from "../../statement.ts";
import { type Bundle, parseBundle } from "./bundle.ts";
import { claimedIn, signerOf } from "./signer.node.ts";

export const oms: Scheme = {
  name: "oms",
  takes: (key) => !isEd25519(key),
  find: (entries) =>
    entries.find(({ path }) => path === OMS_FILE) ??
    entries.find((entry) => isOmsSignature(entry, entries) && folderOf(entry.path) === ""),
  unasked(file) {
    const message = `${file.path} is a signature of OpenSSF Model Signing, and no root certificate or ECDSA key was given.`;
    return diagnostic("untrusted-signer", message, {
      actual: unlessFaulty(() => claimedIn(parseBundle(file))),
      hint: "Get the publisher's root certificate from the publisher, and not from the skill.",
    });
  },
  read(file, entries, options) {
    if (file.kind) malformed(`${file.path} is no regular file`);
    const bundle = parseBundle(file);
    return {
      claimed: [claimedIn(bundle)],
      signers: (keys) => signerOf(bundle, keys),
      compare: () => coverageOf(bundle, file, entries, options),
    };
  },
};

/** A `panskill.sig` is no added file, so that a team can sign a vendor's skill as it came. */
function coverageOf(bundle: Bundle, file: Entry, entries: readonly Entry[], options: VerifyFilesOptions): Coverage {
  const { digests } = bundle;
  const ignoredPaths = new Set(bundle.ignored);
  const isIgnored = (path: string): boolean => path !== "" && (ignoredPaths.has(path) || isIgnored(folderOf(path)));
  const others = entries.filter((entry) => entry !== file && (isCovered(entry) || digests.has(entry.path)));
  const files = others.filter(({ path }) => digests.has(path) || !isIgnored(path));
  const ignored = others.flatMap(({ path }) => (!digests.has(path) && isIgnored(path) ? path : []));

  // The executable bit is not signed, so each file keeps the one that it has.
  const executables = new Set(files.flatMap(({ path, executable }) => (executable ? path : [])));
  const listed = Array.from(digests, ([name, sha256]) => ({
    name,
    digest: { sha256 },
    annotations: { executable: executables.has(name) },
  })).filter(({ name }) => name !== file.path);
  const found = differences(listed, files, options);

  const { name: manifest } = options.manifest ?? manifestAmong(entries.map(({ path }) => path)) ?? {};
  if (manifest !== undefined && ignored.includes(manifest))
    found.diagnostics.push(diagnostic("signature-partial", `${file.path} passes over ${manifest}, the skill itself.`));
  return { ...found, subjects: [...listed, subjectOf(file)], ignored: unlessEmpty(ignored) };
}
