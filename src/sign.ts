// `panskill/sign`
export { type ArchiveKind, makeArchive } from "./io/archive/make.ts";
export { readArchive, unpackArchive } from "./io/archive/unpack.ts";
export { commandSigner } from "./io/keys/command-signer.ts";
export { type KeyFiles, keygen } from "./io/keys/keygen.ts";
export { type KeyChoice, loadPublicKeys, type SignerOptions } from "./io/keys/load.ts";
export { canonicalJson } from "./model/text/canonical.ts";
export { type PackOptions, type PackResult, pack } from "./release/pack.ts";
export { type PublishedSkill, type PublishOptions, type PublishResult, publish } from "./release/publish.ts";
export { type SignedSkill, type SignOptions, type SignResult, sign } from "./release/sign.ts";
export { type VerifiedSkill, type VerifyOptions, type VerifyResult, verify } from "./release/verify.ts";
export type { Entry } from "./signing/entries.ts";
export { pae } from "./signing/envelope.ts";
export { type Index, type IndexEntry, IndexSchema } from "./signing/index-schema.ts";
export {
  generateKeyPair,
  type Identity,
  type KeyPair,
  keyIdOf,
  keySigner,
  type PublicKey,
  privateKeyPem,
  publicKeyPem,
  type Signer,
  signBytes,
  verifyBytes,
} from "./signing/keys.ts";
export { EnvelopeSchema, StatementSchema } from "./signing/read-statement.ts";
export { type GraphorinOptions, graphorinSignedText, signGraphorin } from "./signing/schemes/graphorin.ts";
export { type Claims, SKILL_PREDICATE, type Statement, signFiles } from "./signing/statement.ts";
export { type Verification, type VerifyFilesOptions, verifyFiles } from "./signing/verify.ts";
export { type IndexVerification, verifyIndex } from "./signing/well-known.ts";
