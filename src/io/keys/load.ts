// Keys as a user names them: a file, a folder, `env:NAME` or the PEM text itself.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { fail, UsageError } from "../../model/diagnostics.ts";
import { joinPath } from "../../model/paths.ts";
import { KEY_MATERIAL } from "../../model/private-keys.ts";
import {
  holdsPrivateKey,
  isEd25519,
  keySigner,
  type PublicKey,
  parsePrivateKey,
  parsePublicKeys,
  type Signer,
} from "../../signing/keys.ts";
import { checkTrustedKey } from "../../signing/schemes/oms/signer.node.ts";
import { follow } from "../disk/paths.ts";
import { commandSigner } from "./command-signer.ts";

export const KEY_VARIABLE = "PANSKILL_KEY";

/** A file, a folder of `.pub`, `.pem` and `.crt` files, `env:NAME`, PEM text, 32 raw bytes, or a key that is loaded. */
export type KeyChoice = string | Uint8Array | PublicKey;

export interface SignerOptions {
  /** A private key: a file, `env:NAME`, PEM text or 32 raw bytes. Beside `signerCommand`, its public key. */
  key?: string | Uint8Array;
  /** A shell command that reads a message and prints its signature. */
  signerCommand?: string;
  signer?: Signer;
}

const isLoaded = (choice: KeyChoice): choice is PublicKey => (choice as PublicKey | undefined)?.id !== undefined;

/** Each key once. Throws a SkillError if a choice holds no usable key. */
export function loadPublicKeys(choices: KeyChoice | readonly KeyChoice[]): PublicKey[] {
  const keys = [choices].flat().flatMap((choice): PublicKey[] => {
    if (typeof choice === "string")
      return follow(choice)?.stats.isDirectory() ? keysInFolder(choice) : parsePublicKeys(...keyText(choice));
    return isLoaded(choice) ? [choice] : parsePublicKeys(choice);
  });
  for (const key of keys) if (!isEd25519(key)) checkTrustedKey(key);
  return [...new Map(keys.map((key) => [key.id, key])).values()];
}

function keysInFolder(folder: string): PublicKey[] {
  const files = readdirSync(folder)
    .filter((name) => /^[^.].*\.(pub|pem|crt)$/.test(name))
    .sort()
    .map((name) => keyText(joinPath(folder, name)));
  const keys = files.flatMap(([text, label]) => (holdsPrivateKey(text) ? [] : parsePublicKeys(text, label)));
  return keys.length > 0
    ? keys
    : fail("invalid-key", `There is no public key or certificate (.pub, .pem or .crt) in ${folder}.`);
}

/** The signer that the options name. Without any, the key comes from the environment. */
export function requireSigner({ key, signerCommand, signer }: SignerOptions, alternative = ""): Signer {
  if (signer) return signer;
  if (signerCommand !== undefined) {
    const [own] = loadPublicKeys(key ?? []);
    if (own && !isEd25519(own)) fail("invalid-key", "panskill signs only with an Ed25519 key.", { file: own.label });
    return commandSigner(signerCommand, own?.bytes);
  }
  const choice = key ?? (process.env[KEY_VARIABLE] && `env:${KEY_VARIABLE}`);
  if (choice) return keySigner(typeof choice === "string" ? parsePrivateKey(...keyText(choice)) : choice);
  throw new UsageError(
    "No key was given.",
    `Pass --key or --signer-command, or set ${KEY_VARIABLE}. \`panskill keygen\` makes a key.${alternative}`,
  );
}

/** An argument that is itself a key gets no label, so that no message repeats it. */
function keyText(choice: string): [text: string, label?: string] {
  if (choice.includes("-----") || KEY_MATERIAL.test(choice)) return [unescaped(choice)];
  if (choice.startsWith("env:")) {
    const name = choice.slice("env:".length);
    const value = process.env[name] || fail("invalid-key", `The environment variable ${name} is empty or not set.`);
    return [unescaped(value), `$${name}`];
  }
  if (statSync(choice, { throwIfNoEntry: false })?.isDirectory() !== false)
    fail("invalid-key", `There is no key file at "${choice}".`, { hint: "`panskill keygen` makes a key." });
  return [readFileSync(choice, "utf8"), choice];
}

/** CI systems that hold one line a secret get PEM text with `\n` written out. */
const unescaped = (text: string): string => text.replaceAll("\\n", "\n");
