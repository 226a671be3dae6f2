// Signs as OpenSSF Model Signing does, with keys and chains that openssl makes.
import { createHash, createPublicKey, sign, X509Certificate } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readTree, writeTree } from "../support/files.ts";
import { run } from "./support.ts";

export const AUTHORITY = ["basicConstraints=critical,CA:TRUE", "keyUsage=critical,keyCertSign"];
export const SIGNING = ["keyUsage=critical,digitalSignature"];

/** Gives the files of a folder in which openssl ran, beside a given certificate. Test files call it outside tests too. */
function openssl({ pem = "", key = "" } = {}, args = []) {
  const folder = mkdtempSync(join(tmpdir(), "panskill-test-"));
  writeTree(folder, { "bare.cnf": "[req]\ndistinguished_name=names\n[names]\n", "given.pem": pem, "given.key": key });
  run(folder, "openssl", ...args);
  const files = readTree(folder);
  rmSync(folder, { recursive: true });
  return files;
}

/** A certificate under `issuer`, or else its own. */
export function certificate(name, extensions, issuer = undefined, curve = "P-256", days = 30) {
  const args = `req -x509 -config bare.cnf -nodes -days ${days} -newkey ec -pkeyopt ec_paramgen_curve:${curve} -keyout new.key`;
  const signedBy = issuer ? ["-CA", "given.pem", "-CAkey", "given.key"] : [];
  const added = extensions.flatMap((each) => ["-addext", each]);
  const made = openssl(issuer, [...args.split(" "), "-out", "new.pem", "-subj", `/CN=${name}`, ...signedBy, ...added]);
  const { "new.key": key, "new.pem": pem } = made;
  const pub = createPublicKey(key).export({ type: "spki", format: "pem" });
  return { key, pem, pub, hash: { "P-256": "sha256", "P-384": "sha384", "P-521": "sha512" }[curve], issuer };
}

const sha256 = (data) => createHash("sha256").update(data).digest("hex");
const chainOf = (each) =>
  each ? [{ rawBytes: new X509Certificate(each.pem).raw.toString("base64") }, ...chainOf(each.issuer)] : [];

/** The text of a bundle over these files. It carries the signer's whole chain, unless `material` says otherwise. */
export function bundleOf(files, signer, { ignore = [], material = undefined, algorithm = "sha256" } = {}) {
  const resources = Object.entries(files).map(([name, data]) => ({ name, algorithm, digest: sha256(data) }));
  const payload = JSON.stringify({
    _type: "https://in-toto.io/Statement/v1",
    subject: [
      { name: "any", digest: { sha256: sha256(Buffer.from(resources.map((each) => each.digest).join(""), "hex")) } },
    ],
    predicateType: "https://model_signing/signature/v1.0",
    predicate: {
      resources,
      serialization: { method: "files", hash_type: algorithm, allow_symlinks: false, ignore_paths: ignore },
    },
  });
  const payloadType = "application/vnd.in-toto+json";
  const message = `DSSEv1 ${payloadType.length} ${payloadType} ${Buffer.byteLength(payload)} ${payload}`;
  const sig = sign(signer.hash, Buffer.from(message), signer.key).toString("base64");
  return JSON.stringify({
    mediaType: "application/vnd.dev.sigstore.bundle.v0.3+json",
    verificationMaterial: material ?? { x509CertificateChain: { certificates: chainOf(signer) } },
    dsseEnvelope: { payload: Buffer.from(payload).toString("base64"), payloadType, signatures: [{ sig, keyid: null }] },
  });
}

/** The same authority, name and key, for longer. */
export const renewed = (given, days) =>
  openssl(given, `x509 -in given.pem -signkey given.key -days ${days} -out new.pem`.split(" "))["new.pem"];

export const byKey = ({ pub }) => ({ material: { publicKey: { hint: sha256(pub) } } });
export const keyless = (signer) => ({ material: { certificate: chainOf(signer)[0] } });

export const signedBy = (files, signer, options = {}) => ({
  ...files,
  "skill.oms.sig": bundleOf(files, signer, options),
});
