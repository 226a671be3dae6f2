// Proves that an artifact is what its source compiles to, by compiling it again.

import type { BatchOptions } from "../compiler/batch.ts";
import { entriesBelow } from "../compiler/find/folder.ts";
import { type CompileResult, compileInMemory } from "../compiler/in-memory.ts";
import { targets } from "../compiler/targets.ts";
import { openSources, readerFor, type SourceOptions } from "../io/open.ts";
import { resolveTarget, type TargetChoice } from "../io/targets.ts";
import { type Diagnostic, diagnostic, listOf, type Report } from "../model/diagnostics.ts";
import { SIGNATURE_FILE } from "../model/files.ts";
import { defined } from "../model/json.ts";
import { baseName, joinPath } from "../model/paths.ts";
import type { Target } from "../model/target.ts";
import { VERSION } from "../model/version.ts";
import { differences } from "../signing/differences.ts";
import type { Build } from "../signing/statement.ts";
import type { Verification } from "../signing/verify.ts";

/** Each of these replaces what the signature records. */
export interface RebuildOptions extends SourceOptions, BatchOptions {
  target?: TargetChoice;
}

type Way = Pick<RebuildOptions, "alone" | "all" | "signs">;

/** A signature does not say whether its skill was packed alone, and an earlier release passed over no skill. */
const WAYS: Way[] = [{ alone: false }, { alone: true }, { alone: false, all: true }, { alone: true, all: true }];

/** Gives a function that tells how a verified artifact differs from the output of `paths`. */
export async function rebuilder(
  paths: readonly string[],
  given: RebuildOptions,
): Promise<(location: string, verification: Verification) => Promise<Diagnostic[]>> {
  const chosen = given.target === undefined ? undefined : await resolveTarget(given.target);
  const outputs = new Map<string, CompileResult>();

  async function outputFor(target: Target, build: Build | undefined, way: Way): Promise<CompileResult> {
    const key = JSON.stringify([target.name, build, way]);
    // A run for several targets records `merge` for each, though it applies only to OpenAPI.
    const options = { ...build, ...build?.chosen, merge: target.openapi && build?.merge, ...defined(given), ...way };
    const open = (report: Report) => openSources(paths, options, report);
    const output = outputs.get(key) ?? (await compileInMemory(open, await readerFor(options), [target], options));
    outputs.set(key, output);
    return output;
  }

  return async (location, verification) => {
    let first: Diagnostic[] | undefined;
    for (const way of WAYS) {
      const unlike = await compare(location, verification, way);
      if (unlike.length === 0) return [];
      first ??= unlike;
    }
    return first ?? [];
  };

  async function compare(
    location: string,
    { name = baseName(location), statement, subjects }: Verification,
    way: Way,
  ): Promise<Diagnostic[]> {
    const { target: recorded, build, compiler, bundleFolder, sourceDigest } = statement?.predicate ?? {};
    const differs = (message: string, file = location): Diagnostic => diagnostic("rebuild-differs", message, { file });
    const target = chosen ?? targets.find((each) => each.name === recorded);
    if (!target) return [differs("The signature names no built-in target, so --to must name one.")];

    const isBundle = bundleFolder !== undefined;
    // Only what was signed as it was compiled has a digest of its source.
    const signs = isBundle || sourceDigest !== undefined;
    const { skills, files: all, diagnostics } = await outputFor(target, build, { ...way, signs });
    // A marketplace may have several skills of one name: for several clients, or in several plugins.
    const named = skills.filter((each) => each.name === name).map((each) => each.files);
    const alike = named.find((each) => differences(subjects, each).diagnostics.length === 0);
    const files = isBundle ? entriesBelow(all, bundleFolder) : (alike ?? named[0] ?? []);
    // The signatures of a bundle's skills are not the compiler's output.
    const compiled = subjects.filter((subject) => !isBundle || baseName(subject.name) !== SIGNATURE_FILE);
    const { added, removed, changed } = differences(compiled, files);
    const unlike = [...changed, ...removed, ...added];
    // The source's own faults are told once, with the first skill that they keep from being made.
    const faults = files.length > 0 ? [] : diagnostics.splice(0).filter(({ severity }) => severity === "error");
    if (unlike.length > 0 && compiler && compiler.version !== VERSION) {
      const message = `panskill ${compiler.version} compiled it, and this is ${VERSION}. The rebuild differs in ${listOf(unlike)}.`;
      const hint = `Its signature holds. To prove where it came from, rebuild with panskill ${compiler.version}.`;
      return [diagnostic("compiler-differs", message, { file: location, hint }), ...faults];
    }
    if (files.length === 0) return [differs(`${paths.join(", ")} compiles to no skill of this name.`), ...faults];
    const each = (names: string[], how: string): Diagnostic[] =>
      names.map((path) => differs(`${path} ${how}.`, joinPath(location, path)));
    return [
      ...each(changed, "differs from what the source compiles to"),
      ...each(removed, "does not come from the source"),
      ...each(added, "comes from the source, and the artifact lacks it"),
    ];
  }
}
