// What a registry knows of a skill from the start. It reads as little as it can, and keeps no body.

import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { readSkillWith } from "../compiler/read.ts";
import { withEveryRestriction } from "../compiler/settings/override.ts";
import { parseToolDeclarations } from "../formats/skill-md/dialects/graphorin-fields.ts";
import { lacksFrontmatter, splitFrontmatter } from "../formats/skill-md/split.ts";
import type { Stamps } from "../io/disk/stamps.ts";
import type { PackageTool } from "../io/modules/tools.ts";
import { type Diagnostic, diagnosticsOf } from "../model/diagnostics.ts";
import { limitsTools } from "../model/fields.ts";
import { CARRY_FILE, CONFIG_FILE, memoryFile, type SkillFile } from "../model/files.ts";
import type { Settings, SkillSource } from "../model/format.ts";
import { defined, detached, mapLeaves } from "../model/json.ts";
import type { Skill } from "../model/schema.ts";
import { parseFrontmatter } from "./frontmatter.ts";
import type { EntryOptions } from "./registered.ts";
import { trustPolicyOf } from "./trust.ts";
import type { RegisteredToolDeclaration, SkillInfo, SkillOrigin } from "./types.ts";

/** Nearly every frontmatter ends within this many bytes. */
const HEAD_BYTES = 4096;

export interface Metadata {
  info: SkillInfo;
  diagnostics: Diagnostic[];
  tools: RegisteredToolDeclaration[];
  settings: Settings | undefined;
  limitsTools: boolean;
}

/** Throws a SkillError if the skill is broken. `stamps` gets each file that is read. */
export function readMetadata(
  source: SkillSource,
  origin: SkillOrigin,
  options: EntryOptions,
  stamps?: Stamps,
): Metadata {
  const { dir } = origin;
  const path = dir && dir + sep + source.manifest.path;
  stamps?.add(dir).add(path);
  if (source.config?.location === source.location) stamps?.add(join(dir, CONFIG_FILE));

  const head = { ...(stamps ? stamping(source, dir, stamps) : source), manifest: headOf(source), files: () => [] };
  options.onHead?.(head);
  const read = (trusted: boolean) => {
    const found: Diagnostic[] = [];
    const loaded = readSkillWith(options.toolkit, head, { ...options, trusted }, (each) => found.push(each));
    const declared = loaded.skill.extensions?.graphorin?.["trust-level"];
    return { loaded, found, trustPolicy: trustPolicyOf(source, options, declared) };
  };
  const granted = trustPolicyOf(source, options).level;
  const first = read(granted !== "untrusted");
  const { trustPolicy } = first;
  // A skill that asks for less trust gets no permission from its carry file either.
  const { loaded, found } = trustPolicy.level === granted ? first : read(false);
  const apart = options.apart?.(loaded, (each) => found.push(each)) ?? loaded;
  const { skill } = options.asWritten ? apart : withEveryRestriction(apart);
  const facts = {
    info: { ...describe(head, skill), trustPolicy, ...origin, path },
    diagnostics: found.map((each) => ({ skill: skill.name, ...each })),
    tools: toolsOf(skill, options.inlineTools).map((tool) => ({
      ...tool,
      skillName: skill.name,
      trustLevel: trustPolicy.level,
    })),
  };
  // A piece of a string keeps the whole in memory, so what was cut from a whole manifest is copied.
  const copy = (leaf: unknown) => (typeof leaf === "string" ? detached(leaf) : leaf);
  const kept = head.manifest === source.manifest ? mapLeaves(facts, copy) : facts;
  return { ...kept, settings: apart.settings, limitsTools: limitsTools(skill) };
}

/** A plain SKILL.md up to where its body starts. A carry file or a signature is checked against the whole. */
function headOf(source: SkillSource): SkillFile {
  const { manifest, format, origin } = source;
  if (format !== "skill-md" || source.command !== undefined || origin?.signer || source.file(CARRY_FILE))
    return manifest;
  const [chunk = new Uint8Array()] = manifest.content.chunks();
  const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, Math.min(chunk.length, HEAD_BYTES));
  try {
    // In Latin-1, an offset in the text is one in the bytes.
    const text = bytes.toString("latin1");
    const { bodyStart, yaml } = splitFrontmatter({ file: manifest.path, text });
    // One character of the body stays, since some runtimes drop a skill that has none.
    const end = bodyStart + text.slice(bodyStart).search(/[!-~]/) + 1;
    // Without a description, a runtime may take one from the instructions.
    return end > bodyStart && /^description:[ \t]*["']?[^\s"']/m.test(yaml)
      ? memoryFile(manifest.path, new Uint8Array(bytes.subarray(0, end)))
      : manifest;
  } catch (error) {
    // The reader gets the whole file, and says what is wrong with it, if anything is.
    diagnosticsOf(error);
    return manifest;
  }
}

/** Stamps each file that a reader asks for. One that would lie directly in the folder shows in the folder's stamp. */
const stamping = (source: SkillSource, dir: string, stamps: Stamps): SkillSource => ({
  ...source,
  file(path) {
    const file = source.file(path);
    const slash = path.indexOf("/");
    if (file || (slash > 0 && existsSync(dir + sep + path.slice(0, slash)))) stamps.add(join(dir, path));
    return file;
  },
});

/** A command, and a skill whose runtime needs no header, may have none. */
function frontmatterOf({ manifest, command }: SkillSource, { name, description }: Skill) {
  const text = manifest.content.text();
  return command !== undefined || lacksFrontmatter(text) ? defined({ name, description }) : parseFrontmatter(text);
}

function describe(source: SkillSource, skill: Skill) {
  const { format } = source;
  const { name, description, namespace = "local", version, license, metadata, allowedTools, deniedTools } = skill;
  const frontmatter =
    format === "skill-md" ? frontmatterOf(source, skill) : defined({ name, description, version, license, metadata });
  return defined({
    id: `${namespace}/${name}@${version ?? "0.1.0"}`,
    name,
    description: description ?? "",
    namespace,
    version,
    format,
    frontmatter,
    metadata: format === "agentium" ? (metadata ?? {}) : frontmatter,
    allowedTools,
    deniedTools,
    userInvocable: skill.userInvocable !== false,
    modelInvocable: skill.modelInvocable !== false,
  });
}

/** Graphorin's declarations, and the operations that a manifest states. A module's tools are known only by running it. */
function toolsOf({ extensions, operations = [] }: Skill, inline: readonly PackageTool[] = []) {
  const declared = parseToolDeclarations(extensions?.graphorin?.tools) ?? [];
  const undeclared = inline.filter((tool) => !declared.some(({ name }) => name === tool.name));
  return [
    ...declared,
    ...undeclared.map(({ name, description }) => defined({ name, description })),
    ...operations.map(({ name, summary, description = summary }) => defined({ name, description })),
  ];
}
