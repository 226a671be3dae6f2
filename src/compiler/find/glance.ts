// What the start of a manifest tells. Reading every skill in order to choose among them would cost as much as compiling.

import { unlessFaulty } from "../../model/diagnostics.ts";
import { firstText } from "../../model/files.ts";
import type { SkillSource } from "../../model/format.ts";
import { detached, isObject } from "../../model/json.ts";
import { baseName } from "../../model/paths.ts";
import { documentOf } from "../../model/text/document.ts";
import { tryYaml } from "../../model/text/yaml.ts";
import { headerIn, skillNameOf } from "./kinds.ts";

/** In bytes. Most headers are short, and decoding is the larger part of a glance. */
const USUAL_REACH = 1536;
const REACH = 8192;
const NAME_KEY = /^["']?name["']?[ \t]*[:=][ \t]*["']?([^"'\r\n#]*[^"'\s#])/m;
const NAME_ANYWHERE = /^\s*"?name"?:[ \t]*["']?([^"'\r\n#]*[^"'\s#])/m;

interface Glance {
  name?: string;
  /** `metadata.internal`, by which authors keep a skill to themselves. */
  isInternal: boolean;
}

const glances = new WeakMap<object, Glance>();

export function glanceAt({ manifest, format }: SkillSource): Glance {
  const { content, path } = manifest;
  const known = glances.get(content);
  if (known) return known;
  let text = "";
  try {
    const reach = format === "skill-md" && content.size > USUAL_REACH ? USUAL_REACH : REACH;
    text = firstText(content, reach);
    if (reach < REACH && !text.includes("\n---")) text = firstText(content, REACH);
  } catch {
    // Its reader tells why it cannot be read.
  }
  const header = path.endsWith(".toml") ? text : headerIn(text);
  // In an OpenAPI document the first `name` is a tag's or a parameter's.
  const name =
    format === "openapi" ? undefined : format === "skill-md" ? NAME_KEY.exec(header) : NAME_ANYWHERE.exec(text);
  const glance = { name: name?.[1] && detached(name[1]), isInternal: isInternal(header) };
  glances.set(content, glance);
  return glance;
}

function isInternal(header: string): boolean {
  // The rest of a header is often no valid YAML.
  const block = header.includes("internal") && /^["']?metadata["']?:.*(?:\r?\n(?:[ \t#].*)?)*/m.exec(header)?.[0];
  const parsed = block ? tryYaml(block) : undefined;
  const metadata = parsed && "value" in parsed && isObject(parsed.value) && parsed.value.metadata;
  return isObject(metadata) && String(metadata.internal) === "true";
}

/** The name that a skill, a command or a subagent has in its source. */
export function nameAtAGlance(source: SkillSource | undefined): string | undefined {
  if (!source) return undefined;
  // Only a prompt file's header may name it.
  const isPrompt = source.manifest.path.endsWith(".prompt.md");
  if (source.command !== undefined) return (isPrompt && glanceAt(source).name) || skillNameOf(source.command);
  return glanceAt(source).name ?? source.folderName ?? stemOf(source);
}

/** The whole manifest, for a search. */
export const textOf = ({ manifest }: SkillSource): string => unlessFaulty(() => documentOf(manifest, "").text) ?? "";

export const stemOf = ({ manifest }: SkillSource): string => baseName(manifest.path).replace(/(\.agent)?\.\w+$/, "");
