// What is worth telling of an item that has been compiled.

import { type Diagnostic, diagnostic } from "../../model/diagnostics.ts";
import { VERSION } from "../../model/version.ts";
import type { LockedSkill } from "./lock.ts";

/** The source and its signer are as locked, so another release's output is as good. Our own must come out again. */
export function otherOutput(name: string, { compiler = "0.1.0" }: LockedSkill): Diagnostic {
  const hint = `\`panskill update ${name}\` records the new output.`;
  if (compiler !== VERSION)
    return diagnostic(
      "output-newer",
      `panskill ${compiler} locked ${name}, and ${VERSION} compiles it to other files.`,
      { hint },
    );
  const message = `The source of ${name} is as locked, but it now compiles to other files.`;
  return diagnostic("lock-mismatch", message, {
    hint: `A changed setting of the project or a runtime does this. ${hint}`,
  });
}

/** `add` has said all before `install` does. The lock file keeps the signer, and a source's top is no skill's folder. */
export function isNews(
  { code, severity, path: field }: Diagnostic,
  { path = "package" }: Pick<LockedSkill, "path">,
  isExact?: boolean,
): boolean {
  if (severity === "error" || code === "output-newer") return true;
  return (
    !isExact &&
    !(code === "signature-dropped" && field !== "files") &&
    !(code === "folder-renamed" && path === "package")
  );
}
