// What makes a runtime pass over a SKILL.md, most of them without a word. Each target lists its own in `drops`.

import { refusesMetadata } from "../../../formats/skill-md/encode.ts";
import { type Frontmatter, statesDescription } from "../../../formats/skill-md/frontmatter.ts";
import { parseHeader } from "../../../formats/skill-md/header.ts";
import { VOCABULARY } from "../../../formats/skill-md/vocabulary.ts";
import { type Details, diagnostic, type Report } from "../../../model/diagnostics.ts";
import { isObject, kindOf } from "../../../model/json.ts";
import type { Flaw, Target } from "../../../model/target.ts";
import { placeIn } from "../../../model/text/document.ts";
import { nameFor } from "../../lower/name.ts";
import { lengthIn } from "../../lower/texts.ts";
import { isSkillMd, type LintedSkill } from "../rule.ts";

interface Evidence extends Details {
  /** Ends the sentence "It drops a skill …". */
  why: string;
  path: string;
  expected: string;
  actual: string;
  hint: string;
}

/** What the tests need of a skill. */
export interface Judged extends Pick<LintedSkill, "source" | "manifest" | "frontmatter"> {
  skill: Pick<LintedSkill["skill"], "name" | "description" | "metadata">;
}

type Test = (linted: Judged & { frontmatter: Frontmatter }, target: Target) => Evidence | false | undefined;

const FIXABLE = "Run `panskill check --fix`.";
const BUILDABLE = "Change it, or let `panskill convert` or `panskill build` write a copy that fits.";

const aboveHeader = (why: string, actual: string): Evidence => ({
  why,
  path: "frontmatter",
  expected: "`---` at the very start",
  actual,
  hint: FIXABLE,
});

const NO_HEADER: Evidence = { ...aboveHeader("without frontmatter", "text"), hint: BUILDABLE };

/** Whether the YAML parses once each value with a colon in it is quoted, which some runtimes try by themselves. */
const lacksOnlyQuotes = (yaml: string): boolean =>
  !(
    "reason" in
    parseHeader(
      yaml.replace(/^([\w-]+): +([^\s"'[{|>].*)/gm, (line, key, value) => (/:(\s|$)/.test(value) ? `${key}: x` : line)),
    )
  );

function invalidYaml({ frontmatter: { yaml, yamlStart }, manifest }: Parameters<Test>[0]): Evidence | false {
  const fault = parseHeader(yaml);
  if (!("reason" in fault)) return false;
  const why = "whose frontmatter is not valid YAML";
  const place = placeIn(manifest, yamlStart + fault.offset);
  return { ...place, why, path: "frontmatter", expected: "valid YAML", actual: fault.reason, hint: FIXABLE };
}

const TESTS: Record<Flaw, Test> = {
  "byte-order-mark": ({ manifest }) =>
    manifest.text.startsWith("\uFEFF") && aboveHeader("that starts with a byte-order mark", "a byte-order mark"),
  "space-above-header": ({ manifest }) =>
    /^\uFEFF?[^-\uFEFF]/.test(manifest.text) && aboveHeader("with anything above its frontmatter", "white space"),
  "no-name": ({ frontmatter: { meant }, skill }) =>
    !meant.data.name &&
    !meant.data["graphorin-name"] && {
      why: "without a name",
      path: "name",
      expected: `name: ${skill.name}`,
      actual: "nothing",
      hint: FIXABLE,
    },
  "no-description": ({ frontmatter }) =>
    !statesDescription(frontmatter) && {
      why: "without a description",
      path: "description",
      expected: "text",
      actual: "nothing",
      hint: "Say what the skill does.",
    },
  "no-body": ({ frontmatter: { bodyStart }, manifest }) =>
    manifest.text.slice(bodyStart).trim() === "" && {
      why: "without instructions",
      path: "body",
      expected: "text below the frontmatter",
      actual: "nothing",
      hint: BUILDABLE,
    },
  "unfit-name"({ skill: { name } }, target) {
    const { alphabet, maxLength = Infinity } = target.names ?? {};
    const fitting = nameFor(name, target);
    return (
      (alphabet ? fitting !== name : name.length > maxLength) && {
        why: "with this name",
        path: "name",
        expected: `a name such as "${fitting}"`,
        actual: name,
        hint: BUILDABLE,
      }
    );
  },
  "other-folder": ({ skill: { name }, source: { folderName = name } }) =>
    name !== folderName && {
      why: "whose name is not that of its folder",
      path: "name",
      expected: folderName,
      actual: name,
      hint: BUILDABLE,
    },
  "long-description"({ skill: { description = "" } }, { limits }) {
    const length = lengthIn(description, limits);
    const unit = limits?.utf8 ? "bytes" : "characters";
    const limit = limits?.description ?? Infinity;
    return (
      length > limit && {
        why: `whose description is over ${limit} ${unit}`,
        path: "description",
        expected: `at most ${limit} ${unit}`,
        actual: `${length} ${unit}`,
        hint: BUILDABLE,
      }
    );
  },
  "unquoted-colon": (linted) =>
    !linted.frontmatter.typed && lacksOnlyQuotes(linted.frontmatter.yaml) && invalidYaml(linted),
  "invalid-yaml": (linted) =>
    !linted.frontmatter.typed && !lacksOnlyQuotes(linted.frontmatter.yaml) && invalidYaml(linted),
  "wrong-type"({ frontmatter: { typed } }, { header }) {
    for (const key of header?.keys ?? []) {
      const value = typed?.data[key];
      const kind = VOCABULARY.get(key)?.kind;
      const type = kind === "text" ? "string" : kind?.endsWith("flag") ? "boolean" : undefined;
      if (value === undefined || value === null || !type || typeof value === type) continue;
      const expected = type === "string" ? "text" : "true or false";
      return { why: `whose "${key}" is not ${expected}`, path: key, expected, actual: kindOf(value), hint: FIXABLE };
    }
    return false;
  },
  "metadata-not-mapping"({ frontmatter: { meant } }) {
    const { metadata = {} } = meant.data;
    return (
      metadata !== null &&
      !isObject(metadata) && {
        why: 'whose "metadata" is no mapping',
        path: "metadata",
        expected: "a mapping",
        actual: kindOf(metadata),
        hint: "Write it as keys with values.",
      }
    );
  },
};

const refusedKey: Test = ({ frontmatter: { meant } }, { header }) => {
  const key = header?.closed && Object.keys(meant.data).find((each) => !header.keys.includes(each));
  return (
    !!key && {
      why: `with the key "${key}"`,
      path: key,
      expected: `only ${header.keys.join(", ")}`,
      actual: key,
      hint: BUILDABLE,
    }
  );
};

const refusedMetadata: Test = ({ skill }, target) => {
  const [key, value] = Object.entries(skill.metadata ?? {}).find((entry) => refusesMetadata(target, ...entry)) ?? [];
  const path = `metadata.${key}`;
  return (
    !!key && { why: `whose "${path}" is not text`, path, expected: "text", actual: kindOf(value), hint: BUILDABLE }
  );
};

/** Some runtimes find `skills/name/SKILL.md`, and not `skills/group/name/SKILL.md`. */
function inCategory({ source: { location, folderName } }: Judged, { folders }: Target): Evidence | undefined {
  const path = `/${location}`.replaceAll("\\", "/").replace(/\/+$/, "");
  const folder = (folders?.flat ? [...folders.project, ...folders.user] : []).find((each) => {
    const at = path.lastIndexOf(`/${each}/`);
    return at !== -1 && path.includes("/", at + each.length + 2);
  });
  if (folder === undefined) return undefined;
  const why = `that lies more than one folder deep in ${folder}`;
  return { why, path: "name", expected: `${folder}/${folderName}`, actual: location, hint: BUILDABLE };
}

/** All that makes the target pass over the skill. */
export function dropsIn(judged: Judged, target: Target): Evidence[] {
  const { frontmatter } = judged;
  const tests = [...(target.drops ?? []).map((flaw) => TESTS[flaw]), refusedKey, refusedMetadata];
  const found = frontmatter
    ? tests.map((test) => test({ ...judged, frontmatter }, target))
    : [target.drops && !target.header?.optional && NO_HEADER];
  return [inCategory(judged, target), ...found].filter((evidence) => !!evidence);
}

/** For runtimes that would be given the source as it stands. */
export function reportDrops(linted: LintedSkill, targets: readonly Target[], report: Report): void {
  if (!isSkillMd(linted.source)) return;
  for (const target of targets) {
    for (const { why, ...details } of dropsIn(linted, target)) {
      const message = `${target.title} drops a skill ${why}.`;
      report(diagnostic("runtime-drops", message, { ...linted.locate(details.path), ...details, target: target.name }));
    }
  }
}
