// When `sign` writes Aeon's or Graphorin's signature into a manifest.

import { diagnostic, fail, type Report } from "../../model/diagnostics.ts";
import type { LoadedSkill } from "../../model/format.ts";
import { documentOf } from "../../model/text/document.ts";
import { type Signer, signerId } from "../keys.ts";
import { signAeonText } from "./aeon.ts";
import type { GraphorinOptions } from "./graphorin.ts";

/** Giving `publisher` asks for Graphorin's signature. The default of `publishedAt` is now. */
export interface EmbedOptions extends Partial<GraphorinOptions> {
  /** The default is to embed only in an Aeon document that is named directly, and holds no other key's signature. */
  embed?: boolean;
  /** Aeon's `publicKeyId`. The default is the key's id. */
  keyId?: string;
}

const isByOther = ({ skill }: LoadedSkill, keyId?: string): boolean =>
  skill.signature !== undefined && skill.signature.block.publicKeyId !== keyId;

/** `isNamed` says that the user named the file itself. */
export function embeds(loaded: LoadedSkill, signer: Signer, options: EmbedOptions & { isNamed: boolean }): boolean {
  const { embed, isNamed, keyId, publisher } = options;
  if (embed !== undefined) return embed;
  return loaded.source.format === "aeon"
    ? isNamed && !isByOther(loaded, keyId ?? signerId(signer))
    : publisher !== undefined;
}

/** The manifest with its signature. */
export async function embeddedText(
  loaded: LoadedSkill,
  signer: Signer,
  options: EmbedOptions,
  report: Report,
): Promise<string> {
  const { source, skill, signatures } = loaded;
  const { publisher, keyUrl, keyId = signerId(signer) } = options;
  const isAeon = source.format === "aeon";
  const earlier = skill.signature?.block;
  if (!isAeon && source.format !== "skill-md")
    fail("cannot-embed", "Only an Aeon document or a SKILL.md can hold a signature.");
  const foreign = signatures?.find(({ file }) => source.file(file.path) && !file.path.includes("/"))?.file.path;
  if (foreign)
    fail("cannot-embed", `A signature in ${source.manifest.path} would break ${foreign}.`, {
      hint: `Pass --no-embed, or delete ${foreign}.`,
    });
  const document = documentOf(source.manifest, source.location);

  if (isAeon) {
    if (!keyId) fail("cannot-embed", "Aeon's signature names its key.", { hint: "Pass --key or --key-id." });
    if (isByOther(loaded, keyId)) {
      const message = `An Aeon document holds one signature, so that of ${earlier?.publicKeyId} is replaced.`;
      report(diagnostic("signature-replaced", message, { file: document.file, skill: skill.name }));
    }
    return signAeonText(document, signer, keyId);
  }
  if (!publisher) fail("cannot-embed", "Graphorin's signature names its publisher.", { hint: "Pass --publisher." });
  const { signGraphorin } = await import("./graphorin.ts");
  const signedAt = (publishedAt: string): Promise<string> =>
    signGraphorin(document.text, signer, { publisher, publishedAt, keyUrl });
  if (options.publishedAt) return signedAt(options.publishedAt);
  // Signing again changes nothing, not even the time.
  if (earlier && (await signedAt(String(earlier.publishedAt))) === document.text) return document.text;
  return signedAt(new Date().toISOString().replace(/\.\d+/, ""));
}
