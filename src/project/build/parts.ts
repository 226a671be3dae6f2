// A project's subagents go into the runtimes' folders. Its other parts have no place there.

import { resolve } from "node:path";
import type { Destination } from "../../compiler/batch.ts";
import { installCommands } from "../../compiler/bundle/install.ts";
import type { WrittenPlugin } from "../../compiler/bundle/plugin.ts";
import { manifestOf } from "../../compiler/read-each.ts";
import type { LoadedSubagent } from "../../compiler/subagents/index.ts";
import type { Writer } from "../../io/output/writer.ts";
import { attempt, type Report } from "../../model/diagnostics.ts";
import type { FieldFate, SkillSource } from "../../model/format.ts";
import type { Package, Part } from "../../model/package.ts";
import type { Target } from "../../model/target.ts";
import type { Project } from "../config.ts";
import type { PlannedFolder } from "../plan/layouts.ts";
import { reportPartsLeftOut } from "../plan/left-out.ts";
import { readSubagents, subagentParts } from "../plan/read-subagents.ts";
import type { RuntimeFolders } from "../plan/runtime-folders.ts";
import type { LayoutOptions, SubagentLayout } from "../plan/subagents.ts";
import { outFolder } from "../sources.ts";

/** `folder` is its own file. */
export interface WrittenSubagent extends Destination {
  name: string;
  target: string;
  /** The file that it was read from. */
  source: string;
  /** From `directory`. */
  files: string[];
  fates: FieldFate[];
}

/** They are few and small, so each build compiles them all, before it takes any folder's lock. */
export class BuiltSubagents {
  readonly unread: SkillSource[];
  readonly #layouts: Map<LoadedSubagent, SubagentLayout>;
  readonly #folders: RuntimeFolders;

  static async of(
    packages: readonly Package[],
    folders: RuntimeFolders,
    options: LayoutOptions,
    report: Report,
  ): Promise<BuiltSubagents> {
    const isWanted = folders.runtimes.some(({ name }) => options.runtimes.includes(name));
    const { subagents, unread } = await readSubagents(isWanted ? subagentParts(packages).values() : [], {}, report);
    const layouts = new Map<LoadedSubagent, SubagentLayout>();
    for (const each of subagents)
      layouts.set(each, await (await import("../plan/subagents.ts")).layOut(each, folders, options, report));
    return new BuiltSubagents(layouts, unread, folders);
  }

  private constructor(layouts: Map<LoadedSubagent, SubagentLayout>, unread: SkillSource[], folders: RuntimeFolders) {
    this.#layouts = layouts;
    this.unread = unread;
    this.#folders = folders;
  }

  get names(): string[] {
    return Array.from(this.#layouts.keys(), ({ name }) => name);
  }

  planned(): PlannedFolder[] {
    return [...this.#layouts.values()].flatMap(({ copies, inPlace }) =>
      [...inPlace, ...copies].map((each) => ({
        directory: this.#folders.pathOf(each.folder),
        readers: each.readers.map(({ title }) => title),
        inPlace: inPlace.includes(each),
      })),
    );
  }

  async put(writer: Writer, report: Report): Promise<WrittenSubagent[]> {
    const written: WrittenSubagent[] = [];
    for (const [loaded, { copies }] of this.#layouts) {
      const source = manifestOf(loaded.source);
      for (const { folder, target, compiled } of copies) {
        const ofCopy: Report = (found) => report({ skill: loaded.name, target: target.name, ...found });
        const within = { directory: this.#folders.pathOf(folder), folder: "" };
        const at = await attempt(source, ofCopy, () => writer.putSubagent(within, compiled, loaded.source, ofCopy));
        const files = compiled.files.map(({ path }) => path);
        const fates = compiled.fates.filter(({ fate }) => fate !== "native");
        if (at) written.push({ name: compiled.name, target: target.name, ...at, source, files, fates });
      }
    }
    return written;
  }
}

export function reportLeftOutOfBuild(
  project: Project,
  packages: readonly Package[],
  runtimes: readonly Target[],
  plugins: readonly WrittenPlugin[],
  report: Report,
): void {
  const bundle = project.targets.find((target) => target.bundle);
  function advice([first]: Package[]): string {
    const plugin = plugins.find(({ name }) => name === first?.plugin?.name) ?? plugins[0];
    if (!bundle || !plugin)
      return "They travel in a plugin. Put `plugin` among the config's `targets`, and `build` writes one, and says how to install it.";
    const commands = installCommands(plugin, bundle, outFolder(project, bundle.name)).flatMap(([title, command]) =>
      runtimes.some(({ name }) => bundle.clients?.[name]?.title === title) ? `${title}: \`${command}\`.` : [],
    );
    return [`They come with the plugin in ${outFolder(project, bundle.name)}.`, ...commands].join(" ");
  }
  // A runtime reads its own settings and rules in the project where they lie.
  const isInPlace = ({ dialect }: Part, { plugin, location }: Package, { name }: Target): boolean =>
    !plugin && dialect === name && !location.startsWith("..") && resolve(location).startsWith(resolve());
  reportPartsLeftOut(packages, runtimes, advice, report, isInPlace);
}
