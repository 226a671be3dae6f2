import { manifestOf } from "../../compiler/read-each.ts";
import { identityOf } from "../../io/kinds.ts";
import { commaSeparated } from "../../io/targets.ts";
import { isApi } from "../../model/api.ts";
import { attempt, diagnostic, type Report } from "../../model/diagnostics.ts";
import type { Origin } from "../../model/format.ts";
import { defined, unlessEmpty } from "../../model/json.ts";
import type { Globs, Options } from "../../model/options.ts";
import type { Package } from "../../model/package.ts";
import type { Base } from "../plan/runtime-folders.ts";
import type { Reviews } from "../reviewed.ts";
import type { Choice } from "./choose.ts";
import { factsOf } from "./entry.ts";
import { Installation } from "./installation.ts";
import type { Item } from "./item.ts";
import { listingOf } from "./listing.ts";
import { type Lock, type LockedSkill, lockFileOf, readLock } from "./lock.ts";
import { keysOf, type UpdateOptions } from "./options.ts";
import { propose } from "./propose.ts";
import { refitForRuntimes, refitLinks } from "./refit.ts";
import { type InstallResult, installing } from "./result.ts";
import { defaultRuntimes, recordedChoice, recordedSource, requireFolders, runtimesAt } from "./runtimes.ts";
import { type Proposal, vet } from "./vet.ts";

export interface AddOptions extends UpdateOptions, Options<"choosing" | "from" | "api" | "allowUnenforced"> {
  /** Runtimes or target files, apart by commas. */
  to?: string;
  /** Lets the user choose, where no option does. */
  pick?(offered: readonly Choice[]): Promise<readonly Choice[]>;
  /** Asks the user once about the sources that nobody has vouched for, where no option says. */
  acceptUnsigned?(sources: readonly string[], review: Reviews): Promise<boolean>;
}

export function add(sources: string | readonly string[], given: AddOptions = {}): Promise<InstallResult> {
  return installing(given, async (base, options, report) => {
    const asked =
      options.to === undefined ? undefined : commaSeparated(options.to).map((choice) => recordedChoice(base, choice));
    const runtimes = asked ?? (await defaultRuntimes(base));
    const placed = await runtimesAt(base, runtimes);
    requireFolders(placed, base);
    const lock: Lock = (await readLock(lockFileOf(base))) ?? new Map();
    const { proposals, packages, review } = await propose([sources].flat(), { base, lock }, options, report);
    if (packages.some(({ parts }) => parts.length > 0)) {
      const { reportPartsLeftOut } = await import("../plan/left-out.ts");
      reportPartsLeftOut(packages, placed, (plugins) => pluginAdvice(plugins, options), report);
    }
    const isFree = ({ item }: Proposal): boolean => options.force || isNameFree(item, base, lock, report);
    const { accepted, gained } = await vet(proposals.filter(isFree), { base, lock }, options, report);
    const items = proposals.flatMap(({ item }) => (accepted.has(item.id) ? item : []));
    if (items.length === 0) return { review, gained };

    const from = options.from && recordedChoice(base, options.from);
    const registry = options.registry && (await import("../../io/fetch/spec.ts")).parseUrl(options.registry).url.href;
    const running = { force: options.force, dryRun: options.dryRun, newRuntimes: runtimes, items };
    const installed = await Installation.run(base, running, report, async (installation) => {
      const earlier = new Map(installation.lock);
      for (const item of items) {
        const { id } = item;
        const old = earlier.get(id);
        // Another run may have taken the name meanwhile.
        if (!options.force && !isNameFree(item, base, earlier, report)) continue;
        const ofItem: Report = (found) => report({ skill: id, ...found });
        await attempt(manifestOf(item.source), ofItem, () => {
          const facts = factsOf(item);
          const source = recordedSource(base, facts.source);
          const followsConfig = old ? old.followsConfig : !asked || undefined;
          const wanted = [...(old?.targets ?? []), ...(old && !asked ? [] : runtimes)];
          const settings = {
            listing: listingOf(item),
            registry: source.startsWith("npm:") ? registry : undefined,
            targets: installation.runtimesFor(item, { targets: wanted, followsConfig }),
            followsConfig,
            from: from ?? old?.from,
            api: recordedApi(base, item, options),
            allowUnenforced: options.allowUnenforced || old?.allowUnenforced,
          };
          return installation.put(item, defined({ ...facts, source, ...settings, ...accepted.get(id) }), ofItem);
        });
      }
      const known = new Set([...earlier.values()].flatMap(({ targets }) => targets));
      for (const { id } of items) earlier.delete(id);
      const exposed = [...earlier].filter(([, entry]) =>
        installation.bystandersOf(entry).some((choice) => runtimes.includes(choice) && !known.has(choice)),
      );
      await refitForRuntimes(new Map(exposed), installation, options, report);
      await refitLinks(installation, options, report);
    });
    return { ...installed, review, gained };
  });
}

function isNameFree({ id, skill, source }: Item, base: Base, lock: Lock, report: Report): boolean {
  const old = lock.get(id);
  const origin = source.origin as Origin;
  if (!old || identityOf(old) === identityOf({ ...origin, source: recordedSource(base, origin.source) })) return true;
  const message = `${skill ? "A skill called " : ""}${id} is already installed from ${identityOf(old)}.`;
  const hint = `Run \`panskill remove ${id}\` first, or replace it with --force.`;
  report(diagnostic("name-taken", message, { skill: id, file: manifestOf(source), hint }));
  return false;
}

function recordedApi(base: Base, { skill, source }: Item, options: AddOptions): LockedSkill["api"] {
  if (!skill || !(isApi(skill.skill) || source.format === "openapi")) return undefined;
  const { name = source.choice?.name, description, tag, operation, refRoot } = options;
  const listed = (globs?: Globs) => (globs === undefined ? undefined : [globs].flat());
  const root = refRoot && recordedSource(base, refRoot);
  return unlessEmpty(defined({ name, description, tag: listed(tag), operation: listed(operation), refRoot: root }));
}

function pluginAdvice(packages: readonly Package[], options: AddOptions): string {
  const names = packages.flatMap(({ plugin }) => plugin?.name ?? []);
  const isUnsigned =
    options.allowUnsigned || (keysOf(options).length === 0 && packages.some(({ untrusted }) => untrusted));
  const words = [
    ...new Set(packages.map(({ origin, location }) => origin?.source ?? location)),
    ...(names.length === packages.length && names.length < 6 ? ["--plugin", names.join()] : []),
    ...keysOf(options).flatMap((each) => (typeof each === "string" ? ["--verify-key", each] : [])),
    ...(isUnsigned ? ["--allow-unsigned"] : []),
  ];
  const command = `panskill convert ${words.map(forShell).join(" ")} --to plugin -o plugins`;
  return `They come with the plugin. \`${command}\` writes it, and prints each client's command to install it.`;
}

const forShell = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
