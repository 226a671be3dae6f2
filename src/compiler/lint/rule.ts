// One skill, in the forms that the rules look at.
import { type Frontmatter, frontmatterOf } from "../../formats/skill-md/frontmatter.ts";
import { POLICY_FILE } from "../../formats/skill-md/policy-file.ts";
import { lacksFrontmatter } from "../../formats/skill-md/split.ts";
import type { Report } from "../../model/diagnostics.ts";
import { CARRY_FILE, type SkillFile } from "../../model/files.ts";
import type { LoadedSkill, SkillSource } from "../../model/format.ts";
import { LIMITS } from "../../model/limits.ts";
import { joinPath } from "../../model/paths.ts";
import type { Target } from "../../model/target.ts";
import { type Document, documentOf } from "../../model/text/document.ts";
import { textOf } from "../references/texts.ts";

export interface TextFile extends Document {
  /** From the skill's folder. */
  readonly path: string;
}

export interface LintedSkill extends LoadedSkill {
  readonly manifest: TextFile;
  /** Of a SKILL.md or a Markdown command that has one. */
  readonly frontmatter: Frontmatter | undefined;
  /** Empty for a check against the specification alone. */
  readonly targets: readonly Target[];
  /** As they lie in its folder. */
  readonly files: readonly SkillFile[];
  /** The manifest, then each file that a model is likely to read or run. */
  readonly texts: readonly TextFile[];
}

export type Rule = (linted: LintedSkill, report: Report) => void | Promise<void>;

const READ_OR_RUN = /\.(md|markdown|txt|sh|bash|ps1|py|[cm]?[jt]s|rb)$/i;

export function lintedSkillOf(loaded: LoadedSkill, targets: readonly Target[] = []): LintedSkill {
  const { source } = loaded;
  const manifest = { ...documentOf(source.manifest, source.location), path: source.manifest.path };
  const files = filesOf(loaded);
  const texts = files
    .filter(
      ({ path, content }) => path !== manifest.path && READ_OR_RUN.test(path) && content.size <= LIMITS.manifestBytes,
    )
    .map((file) => textFileOf(file, source.location));
  const frontmatter =
    source.format === "skill-md" && !lacksFrontmatter(manifest.text) ? frontmatterOf(manifest) : undefined;
  return { ...loaded, manifest, frontmatter, targets, files, texts: [manifest, ...texts] };
}

/** The folder is listed again only if reading may have taken files in, or restored some. */
function filesOf({ source, resources }: LoadedSkill): readonly SkillFile[] {
  const isAsRead = source.format === "skill-md" && ![CARRY_FILE, POLICY_FILE].some((path) => source.file(path));
  return source.folderName === undefined || isAsRead ? [source.manifest, ...resources] : source.files(() => {});
}

/** The specification, and what runtimes drop, concern only these. */
export const isSkillMd = ({ format, command }: SkillSource): boolean => format === "skill-md" && command === undefined;

const lossy = new TextDecoder("utf-8", { ignoreBOM: true });

const textFileOf = (file: SkillFile, location: string): TextFile => ({
  path: file.path,
  file: joinPath(location, file.path),
  text: textOf(file) ?? lossy.decode(file.content.bytes()),
});
