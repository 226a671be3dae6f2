import type { Command } from "commander";
import type { Diagnostic } from "../../model/diagnostics.ts";
import { type ReviewOptions, review } from "../../project/review.ts";
import { counted, type DisplayOptions, finish, withTally } from "../finish.ts";
import { withDisplayOptions, withExamples, withOptions, withTrustedKeys } from "../options.ts";
import { reviewLines } from "../summary.ts";

export function define(command: Command): void {
  command.argument("<source...>", "owner/repo, a URL, npm:<package>, a published index, an archive or a folder");
  withOptions(command, "choosing", "from", "nested", "api");
  withOptions(withTrustedKeys(command, "to check who signed"), "registry", "cacheDir");
  withDisplayOptions(command).action(run);
  withExamples(
    command,
    "review team/skills",
    "review team/skills --skill pdf --verbose",
    "review https://skills.example.com --verify-key team.pub --json",
  );
}

async function run(sources: string[], options: ReviewOptions & DisplayOptions): Promise<void> {
  const result = await review(sources, options);
  const { ok, skills, subagents, packages, diagnostics } = result;
  const plugin = packages.filter((each) => each.plugin).length;
  const what = counted({ skill: skills.length, subagent: subagents.length, plugin }).replace(/ and (?=.* and )/, ", ");
  // How a skill is written is `check`'s concern. What could not be read is ours.
  const isUnread = ({ severity, code }: Diagnostic): boolean => severity === "error" || code === "unfetched-left-out";
  const shown = options.json || options.verbose ? diagnostics : diagnostics.filter(isUnread);
  finish({ ...result, diagnostics: shown }, options, (colors) => [
    ...reviewLines(result, options, colors),
    withTally(what ? `Reviewed ${what}` : "Nothing was reviewed", ok, shown, colors),
  ]);
}
