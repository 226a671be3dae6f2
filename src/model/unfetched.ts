// What git keeps outside a commit, and leaves a stand-in for: an LFS file, or a submodule.

import { type Diagnostic, diagnostic, fail } from "./diagnostics.ts";
import { asciiOf, type Content } from "./files.ts";

/** https://github.com/git-lfs/git-lfs/blob/main/docs/spec.md */
const POINTER =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(ext-.+\r?\n)*oid sha256:[\da-f]{64}\r?\nsize \d+\s*$/;
const [SHORTEST_POINTER, LONGEST_POINTER] = [120, 1024];

export const isPointerText = (text: string): boolean => text.length < LONGEST_POINTER && POINTER.test(text);

export const isPointer = (content: Content): boolean =>
  content.size > SHORTEST_POINTER && content.size < LONGEST_POINTER && isPointerText([...asciiOf(content)].join(""));

const LFS_HINT = "Run `git lfs pull` in a clone of the repository, and name that clone as the source.";

export const refusePointer = (path: string, file: string): never =>
  fail("not-fetched", `${path} is kept in Git LFS, and only its pointer is here.`, { file, hint: LFS_HINT });

export const pointerSkipped = (path: string, file: string): Diagnostic =>
  diagnostic("unfetched-left-out", `${path} is left out: only its Git LFS pointer is here.`, { file, hint: LFS_HINT });

const SUBMODULE_HINT =
  "Run `git submodule update --init` in a clone of the repository, and name that clone as the source.";

export const refuseSubmodule = (path: string, file: string): never =>
  fail("not-fetched", `${path} needs a submodule that was not fetched.`, { file, hint: SUBMODULE_HINT });

export const submoduleSkipped = (file: string): Diagnostic =>
  diagnostic("unfetched-left-out", "This submodule was not fetched, so any skills in it are left out.", {
    file,
    hint: "To have them, name the submodule's own repository as a source, or a clone that holds it.",
  });
