// A script is never edited, so one that relies on a runtime's variable is reported.
import { diagnostic } from "../../model/diagnostics.ts";
import { joinPath } from "../../model/paths.ts";
import { isScript } from "../references/texts.ts";
import type { Lowering } from "./lowering.ts";
import { setsVariable } from "./syntax.ts";

const LONGEST = 256 * 1024;
const decoder = new TextDecoder();

/** A read in a shell, Node, Python or Ruby that has no fallback. */
const READ =
  /CLAUDE_(?<=(?:\$\{?|\$env:|env\.|(?:environ|env|ENV)(?:\[|\.get\(|\()["'])CLAUDE_)(?:SKILL_DIR|PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR|SESSION_ID)\b(?!:?[-+=]|["'],|["']?[\])]? *(?:\|\||\?\?|or\b))/g;

export function reportUnsetInScripts({ loaded: { resources, source }, target, report }: Lowering): void {
  const told = new Set<string>();
  for (const { path, executable, content } of resources) {
    if (!(isScript(path) || (executable && !/\.\w+$/.test(path))) || content.size > LONGEST) continue;
    const text = decoder.decode(content.bytes());
    if (!text.includes("CLAUDE_")) continue;
    for (const { 0: name, index } of text.matchAll(READ)) {
      if (told.has(name) || setsVariable(target, name)) continue;
      told.add(name);
      report(
        diagnostic("variable-unset", `${path} reads ${name}, which ${target.title} does not set for a skill.`, {
          file: joinPath(source.location, path),
          line: text.slice(0, index).split("\n").length,
          hint: "Give it a fallback in the script, such as a path from the script's own place, or pass it as an argument.",
        }),
      );
    }
  }
}
