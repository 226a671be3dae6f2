// lower → write → read back. What did not come back goes into the carry file.

import type { Report } from "../model/diagnostics.ts";
import { withFileList } from "../model/fields.ts";
import type { SkillFile } from "../model/files.ts";
import type { FieldFate, Followed, Format, LoadedSkill, Travel } from "../model/format.ts";
import { own } from "../model/json.ts";
import type { Skill } from "../model/schema.ts";
import type { Target } from "../model/target.ts";
import { addFatesOfSettings, settleFates } from "./carry/fates.ts";
import { carryFileOf } from "./carry/file.ts";
import { carried, fatesOfStale, type Stale, withSignatures } from "./carry/signatures.ts";
import { reportLinkCase } from "./lint/links.ts";
import { partOf, type Toolkit, toolkitWith } from "./load.ts";
import { nestedPathOf } from "./lower/files.ts";
import { lower } from "./lower/index.ts";
import type { LowerOptions } from "./lower/lowering.ts";
import { folderFor } from "./lower/name.ts";
import { withServer } from "./lower/server.ts";
import { hasFolderSlot, mayNeedRewriting } from "./lower/syntax.ts";
import { carryFor, isVerbatim } from "./read-back.ts";
import { overrideFor, withKeys, withOverride, withSettingsStated } from "./settings/override.ts";
import { checkSettingFor } from "./settings/own-settings.ts";

export interface WriteOptions extends Pick<Travel, "alone" | "isOnlyOne">, Omit<LowerOptions, "rewrite"> {
  /** Where the operations are served. No endpoint is ever invented. */
  serverUrl?: string;
  /** That server wants a bearer token. An existing API keeps its own schemes. */
  bearer?: boolean;
  /** The output is about to get a `panskill.sig`, which another tool's signature would not list. */
  signs?: boolean;
}

export interface CompiledSkill {
  /** The name in the target. */
  name: string;
  /** The same, except under a target that keeps a name which no folder or command could have. */
  folderName: string;
  target: string;
  files: SkillFile[];
  fates: FieldFate[];
}

/** Throws a SkillError if the target must refuse the skill, or if the skill opts out of it. */
export async function compileSkill(
  loaded: LoadedSkill,
  target: Target,
  options: WriteOptions,
  report: Report,
): Promise<CompiledSkill> {
  const { skill } = withKeys(loaded, own(loaded.settings, target.name) || {});
  const toolkit = await toolkitWith(target.format, skill.operations && "operations");
  // A reference that is followed may come to name the skill's folder.
  if (!toolkit.instructions && (loaded.references || mayNeedRewriting(skill))) await toolkitWith("instructions");
  const compiled = compileSkillWith(toolkit, loaded, target, options, report);
  await reportLinkCase(loaded, report);
  return compiled;
}

export function compileSkillWith(
  toolkit: Toolkit,
  asRead: LoadedSkill,
  target: Target,
  options: WriteOptions,
  report: Report,
): CompiledSkill {
  const format = partOf(toolkit, target.format);
  const { allowUnenforced, carry = true, serverUrl } = options;
  checkSettingFor(asRead, target);
  const override = overrideFor(asRead, target, report);
  const travel: Travel = {
    ...options,
    admit: (other) => admitted(other, target, format, options),
    nestedPath: (file) => nestedPathOf(file, asRead, target),
  };
  const followed: Followed = asRead.references?.follow(asRead, target, travel, report) ?? { loaded: asRead, fates: [] };
  const loaded = withSettingsStated(followed.loaded);
  // Only panskill reads a lossless format, and applies the settings then.
  const withSettings = (format.lossless ? withKeys : withOverride)(loaded, override);
  const fitted = format.lossless ? withSettings : withServer(withSettings, target, serverUrl, report);
  const lowered = lower(
    fitted,
    target,
    format,
    {
      allowUnenforced,
      carry,
      remark: options.remark,
      rewrite:
        mayNeedRewriting(fitted.skill) || hasFolderSlot(fitted) ? partOf(toolkit, "instructions").rewrite : undefined,
      describeOperations: (lowering) => partOf(toolkit, "operations").describeOperations(lowering),
    },
    report,
  );
  const { skill, resources, fates } = lowered;
  const files = format.write(format.lossless ? withFileList(skill, resources) : skill, resources, {
    target,
    serverUrl: serverUrl?.replace(/\/$/, ""),
    bearer: options.bearer,
    confirmEachUse: needsConfirmation(fitted.skill),
    report: (found) => report({ ...loaded.locate(found.path ?? "name"), ...found }),
  });

  if (withSettings.skill !== loaded.skill) addFatesOfSettings(fates, loaded.skill, withSettings.skill);
  for (const fate of followed.fates)
    if ((fates.get(fate.field)?.fate ?? "native") === "native") fates.set(fate.field, fate);
  const remainder =
    !followed.carried && !loaded.ownName && isVerbatim(loaded, lowered, files, target, format)
      ? undefined
      : carryFor(loaded, lowered, files, target, format, followed.carried);
  settleFates(fates, loaded, remainder ?? {}, carry, target, report);
  const filesWith = (stale: Stale[]): SkillFile[] => {
    const held =
      stale.length > 0
        ? carryFor(loaded, lowered, files, target, format, { ...followed.carried, ...carried(stale) })
        : remainder;
    return held && carry ? [...files, carryFileOf(held)] : files;
  };
  const output = withSignatures(asRead, filesWith, options.signs);
  return {
    name: skill.name,
    folderName: folderFor(skill.name, target),
    target: target.name,
    files: output.files,
    fates: [...fates.values(), ...fatesOfStale(output.stale, asRead, carry, report)],
  };
}

function admitted(other: LoadedSkill, target: Target, format: Format, options: WriteOptions): LoadedSkill | undefined {
  // A skill that opts out of one reader of a shared folder goes to the others' own folders.
  const readers = target.bundle || target.readBy === "anyone" ? [] : (target.readBy ?? []);
  if (readers.some((reader) => own(other.settings, reader) === false)) return undefined;
  const ignore: Report = () => {};
  const fitted = withOverride(other, overrideFor(other, target, ignore));
  const { skill } = fitted;
  if (format.hasFrontmatter && (skill.modelInvocable === false || skill.deniedTools || !skill.description))
    lower({ ...fitted, skill: { ...skill, body: "" } }, target, format, options, ignore);
  return fitted;
}

export const needsConfirmation = ({ modelInvocable, governance }: Skill): boolean =>
  modelInvocable === false || governance?.requiresApproval === true;
