// What `sign` and `verify` find at a path. They pass over nothing.

import type { FindOptions } from "../compiler/find/find.ts";
import { findLocalOffer, findLocalSkills } from "../io/disk/local.ts";
import { follow } from "../io/disk/paths.ts";
import { attempt, type Diagnostic, type Report } from "../model/diagnostics.ts";
import type { Opened } from "../model/package.ts";

/** `skills` are those with a signature of their own, which a plugin's commands lack. */
export async function allIn(path: string, { nested }: FindOptions, report: Report): Promise<Opened> {
  const offer = await attempt(
    path,
    () => {},
    () => findLocalOffer(path, { nested, all: true, asItLies: true }),
  );
  const { skills: found = [], packages = [], faults = [] } = offer ?? {};
  const commands = found.filter(({ command, memberOf }) => command !== undefined && !memberOf);
  const hasMore = packages.length + commands.length > 0;
  // With nothing but sound skills, a plain search would find the same. It knows no plugin's dialect.
  if (!hasMore && faults.length === 0 && found.length > 0 && found.every(({ folderName }) => folderName !== undefined))
    return { skills: found.map(({ dialect: _, ...skill }) => skill), packages };
  const isOneFile = hasMore && follow(path)?.stats.isFile();
  const told: Diagnostic[] = [];
  const skills = isOneFile ? [] : findLocalSkills(path, (each) => told.push(each), { nested });
  told.filter(({ code }) => code !== "no-skills" || !hasMore).forEach(report);
  // A broken plugin cannot be signed as a whole.
  for (const fault of faults) if (fault.isOffered && "plugin" in fault) fault.diagnostics.forEach(report);
  return { skills: [...skills, ...commands], packages };
}
