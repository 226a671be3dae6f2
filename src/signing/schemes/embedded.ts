// The signatures that Aeon and Graphorin keep inside the one file that they sign.

import { manifestAmong } from "../../compiler/find/find.ts";
import { diagnostic, listOf } from "../../model/diagnostics.ts";
import { memoryFile } from "../../model/files.ts";
import type { FormatId } from "../../model/target.ts";
import { type Document, documentOf } from "../../model/text/document.ts";
import { parseJson } from "../../model/text/json.ts";
import { noDifferences } from "../differences.ts";
import { type Entry, isCovered } from "../entries.ts";
import { claimedBy, distrust } from "../envelope.ts";
import { isEd25519, type Signed, signersOf } from "../keys.ts";
import type { Coverage, Scheme } from "../scheme.ts";
import { subjectOf } from "../statement.ts";
import { aeonSignatureIn } from "./aeon.ts";
import { graphorinSignatureIn } from "./graphorin.ts";

export const aeon = embeddedIn("aeon", "aeon", (document) => aeonSignatureIn(parseJson(document)));
export const graphorin = embeddedIn("graphorin", "skill-md", ({ text }) => graphorinSignatureIn(text));

function embeddedIn(name: Scheme["name"], format: FormatId, parse: (document: Document) => Signed | undefined): Scheme {
  return {
    name,
    takes: isEd25519,
    find(entries, { manifest = manifestAmong(entries.map(({ path }) => path)) }) {
      return manifest?.format === format
        ? entries.find(({ path, kind }) => path === manifest.name && !kind)
        : undefined;
    },
    read(entry, entries, { location = "" }) {
      const document = documentOf(entry, location);
      const signed = parse(document);
      if (!signed) return undefined;
      return {
        claimed: claimedBy(signed),
        name: signed.name,
        isEmbedded: true,
        signers(keys) {
          const signers = signersOf(signed, keys);
          if (signers.length > 0) return signers;
          // Without a digest to compare, an edit and a stranger's key look the same, unless the block names a given key.
          const doubt = { ...distrust(signed, keys), file: document.file };
          const message = `The signature in ${entry.path} holds for none of the given keys: the file was changed, or another key signed it.`;
          return doubt.code === "signature-invalid" ? doubt : { ...doubt, message };
        },
        compare: () => coverageOf(entry, entries, document),
      };
    },
  };
}

function coverageOf(entry: Entry, entries: readonly Entry[], { file, text }: Document): Coverage {
  const added = entries.filter((each) => each !== entry && isCovered(each)).map(({ path }) => path);
  // The digest is that of the text which was checked, since the file may have changed by now.
  if (added.length === 0)
    return { ...noDifferences(), subjects: [subjectOf(memoryFile(entry.path, text, entry.executable))] };
  const message = `The signature in ${entry.path} covers that file alone, so it cannot vouch for ${listOf(added)}.`;
  const hint = "Its publisher signs the whole folder with `panskill sign`.";
  return {
    ...noDifferences(),
    added,
    subjects: [],
    diagnostics: [diagnostic("signature-partial", message, { file, hint })],
  };
}
