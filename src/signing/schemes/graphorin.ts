// Graphorin's scheme: Ed25519 over the frontmatter's values, sorted and printed again, and the body.
// Graphorin signs what the `yaml` package prints, so this file uses that package and not js-yaml.
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { isMap, parseDocument, stringify } from "yaml";
import { fail, unlessFaulty } from "../../model/diagnostics.ts";
import { compareText } from "../../model/files.ts";
import { isObject, isTextList, type JsonObject, omit } from "../../model/json.ts";
import { LIMITS } from "../../model/limits.ts";
import { fromBase64, toBase64Url } from "../../model/text/base64.ts";
import { withoutBom } from "../../model/text/document.ts";
import { tryYaml } from "../../model/text/yaml.ts";
import { malformed, unknownAlgorithm } from "../envelope.ts";
import {
  keyIdOf,
  parsePublicKeys,
  publicKeyPem,
  SIGNATURE_BYTES,
  type Signed,
  type Signer,
  signWith,
} from "../keys.ts";

const KEY = "graphorin-signature";
const ALGORITHM = "ed25519-sha256";

export interface GraphorinOptions {
  /** The publisher's domain. */
  publisher: string;
  /** An ISO 8601 time. */
  publishedAt: string;
  /** Where the public key is served. Without it, the key stands in the block. */
  keyUrl?: string;
}

interface Parts {
  yaml: string;
  data: JsonObject;
  body: string;
  /** Where the signature's key and value lie in `yaml`. */
  block?: [start: number, end: number];
}

/** Gives `undefined` unless Graphorin and every other reader would see the same header and body. */
function partsOf(skillMd: string): Parts | undefined {
  const text = withoutBom(skillMd).replaceAll("\r\n", "\n");
  const close = text.indexOf("\n---", 3);
  if (!text.startsWith("---\n") || close === -1 || close > LIMITS.headerLength) return undefined;
  const yaml = text.slice(4, close);
  // The project's parser refuses duplicate keys, odd tags and deep nesting in linear time.
  if (!["\n", ""].includes(text.charAt(close + 4)) || "reason" in tryYaml(yaml)) return undefined;
  const document = parseDocument(yaml, { uniqueKeys: false, logLevel: "silent" });
  if (document.errors.length > 0 || !isMap(document.contents)) return undefined;
  const pair = document.contents.items.find(({ key }) => String(key) === KEY);
  const block: Parts["block"] = pair && [pair.key.range[0], (pair.value ?? pair.key).range[2]];
  try {
    return { yaml, data: document.toJS(), body: text.slice(close + 5), block };
  } catch {
    // Too many aliases.
    return undefined;
  }
}

function sorted(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sorted);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).sort(([a], [b]) => compareText(a, b));
  return Object.fromEntries(entries.map(([key, inner]) => [key, sorted(inner)]));
}

const signedTextOf = ({ data, body }: Parts): string =>
  `${stringify(sorted(omit(data, [KEY])), { lineWidth: 0 }).trimEnd()}\n---\n${body}`;

/** The text that Graphorin signs, if the file has a frontmatter that it reads. */
export function graphorinSignedText(skillMd: string): string | undefined {
  const parts = partsOf(skillMd);
  return parts && signedTextOf(parts);
}

export function graphorinSignatureIn(skillMd: string): Signed | undefined {
  if (!skillMd.includes(KEY)) return undefined;
  const parts = partsOf(skillMd) ?? malformed(`${KEY} stands in a file whose frontmatter is not valid`);
  const block = parts.data[KEY];
  if (block === undefined) return undefined;
  if (!isObject(block)) return malformed(`${KEY} is not a mapping`);
  const { algorithm, publisher, publishedAt, signature, publicKeyRef: key } = block;
  if (!isTextList([algorithm, publisher, publishedAt, signature]) || !isObject(key))
    return malformed(`${KEY} needs algorithm, publisher, publishedAt, signature and publicKeyRef`);
  if (algorithm !== ALGORITHM) unknownAlgorithm(JSON.stringify(String(algorithm).slice(0, 60)));
  const bytes = fromBase64(signature as string);
  if (bytes?.length !== SIGNATURE_BYTES) return malformed("its value is not 64 bytes in base64");
  // The key that a block names is used only in messages. It is never trusted, and never fetched.
  const { pinFingerprint: pin, publicKeyPem: pem } = key;
  const keyId = typeof pin === "string" ? pin : unlessFaulty(() => parsePublicKeys(String(pem)))?.[0]?.id;
  const name = typeof parts.data.name === "string" ? parts.data.name : undefined;
  return { name, signatures: [{ keyId, bytes }], hasFreeIds: true, message: utf8ToBytes(signedTextOf(parts)) };
}

/** The SKILL.md with a `graphorin-signature` as its last key. The other lines stay as they are. */
export async function signGraphorin(skillMd: string, signer: Signer, options: GraphorinOptions): Promise<string> {
  const { publisher, publishedAt, keyUrl } = options;
  const { publicKey } = signer;
  const unsignable = (): never =>
    fail("cannot-embed", "Graphorin signs only a valid frontmatter with one key a line, on the file's first line.");
  if (!publicKey) return fail("cannot-embed", "Graphorin's signature names its public key, and the signer has none.");
  const parts = partsOf(skillMd) ?? unsignable();
  const signedText = signedTextOf(parts);
  const block = {
    algorithm: ALGORITHM,
    publisher,
    publishedAt,
    signature: toBase64Url(await signWith(signer, utf8ToBytes(signedText))),
    publicKeyRef: keyUrl
      ? { kind: "well-known", url: keyUrl, pinFingerprint: keyIdOf(publicKey) }
      : { kind: "inline", publicKeyPem: publicKeyPem(publicKey) },
  };
  const { yaml, body } = parts;
  const [start, end] = parts.block ?? [yaml.length, yaml.length];
  const others =
    parts.block && end >= yaml.length ? yaml.slice(0, start) : `${yaml.slice(0, start)}${yaml.slice(end)}\n`;
  const signed = `---\n${others}${stringify({ [KEY]: block }, { lineWidth: 0 })}---\n${body}`;
  if (graphorinSignedText(signed) !== signedText) unsignable();
  const mark = skillMd.slice(0, skillMd.indexOf("---"));
  return mark + (skillMd.startsWith("---\r\n", mark.length) ? signed.replaceAll("\n", "\r\n") : signed);
}
