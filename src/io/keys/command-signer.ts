import { spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fail } from "../../model/diagnostics.ts";
import { fromBase64 } from "../../model/text/base64.ts";
import { SIGNATURE_BYTES, type Signer } from "../../signing/keys.ts";

/** Long enough for a person to touch a hardware token. */
const PATIENCE_MS = 120_000;

/**
 * Runs a shell command for each signature. The message is its standard input, and the file `$PANSKILL_MESSAGE`.
 * It prints the signature as 64 bytes, in base64 or in hex.
 */
export const commandSigner = (command: string, publicKey?: Uint8Array): Signer => ({
  publicKey,
  sign(message) {
    const output = run(command, message);
    if (output.length === SIGNATURE_BYTES) return output;
    const text = output.toString().trim();
    return /^[0-9a-f]{128}$/i.test(text) ? Buffer.from(text, "hex") : (fromBase64(text) ?? output);
  },
});

/** cmd.exe spells a variable in its own way. */
export const forShell = (command: string, platform = process.platform): string =>
  platform === "win32"
    ? command.replace(/\$PANSKILL_MESSAGE\b|\$\{PANSKILL_MESSAGE\}/g, "%PANSKILL_MESSAGE%")
    : command;

/** The input is a file, since openssl cannot sign from a pipe with Ed25519. */
function run(command: string, message: Uint8Array): Buffer {
  const folder = mkdtempSync(join(tmpdir(), "panskill-sign-"));
  try {
    const file = join(folder, "message");
    writeFileSync(file, message);
    const input = openSync(file, "r");
    const { status, signal, error, stdout, stderr } = spawnSync(forShell(command), {
      shell: true,
      stdio: [input, "pipe", "pipe"],
      env: { ...process.env, PANSKILL_MESSAGE: file },
      timeout: PATIENCE_MS,
    });
    closeSync(input);
    if (status === 0 && !error) return stdout;
    const how = error?.message ?? (signal ? `it was ended by ${signal}` : `it exited with ${status}`);
    return fail("signer-failed", `The signer command failed: ${how}.`, {
      actual: stderr?.toString().trim().slice(-500) || undefined,
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
