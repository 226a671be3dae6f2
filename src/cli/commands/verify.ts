import { type Command, Option } from "commander";
import { plural, UsageError } from "../../model/diagnostics.ts";
import { OPTIONS } from "../../model/options.ts";
import { type VerifiedSkill, type VerifyOptions, verify } from "../../release/verify.ts";
import { UNCOMPILED } from "../../signing/statement.ts";
import { type DisplayOptions, finish } from "../finish.ts";
import { repeatable, withDisplayOptions, withExamples, withOptions } from "../options.ts";
import { LISTED } from "../render.ts";
import { type Colors, printable } from "../terminal.ts";

type Flags = Partial<VerifyOptions> & DisplayOptions & { to?: string };

export function define(command: Command): void {
  command
    .argument("<path...>", "skill folders, folders of skills, files, archives or a published folder")
    // The same as --verify-key. Given both, that one holds for the sources of --rebuild.
    .addOption(new Option("-k, --key <key>").argParser(repeatable).hideHelp())
    .option("--threshold <count>", "how many of the keys must have signed (default: 1)", Number)
    .option("--skills-only", "only warn of scripts, settings and other files outside every skill")
    .option("--strict", "fail on a warning too")
    .option("--rebuild <source>", "require that this source compiles to the same files; repeatable", repeatable)
    .option("-t, --to <target>", "the target for --rebuild, where the signature names none that is built in");
  withExamples(
    withDisplayOptions(withOptions(command, "choosing", "reading", "api", "fetching", "writing")),
    "verify skills/release-notes --verify-key team.pub",
    "verify release-notes.zip --verify-key trusted-keys/ --threshold 2",
    "verify vendor/skills --verify-key vendor-root.pem   # OpenSSF Model Signing",
    "verify out/release-notes --verify-key team.pub --rebuild skills/release-notes",
  ).action(run);
}

async function run(paths: string[], flags: Flags, command: Command): Promise<void> {
  const { key = flags.verifyKey } = flags;
  if (!key)
    throw new UsageError("No key was given.", "Pass the publisher's public key or root certificate with --verify-key.");
  const options = { ...flags, key, verifyKey: flags.key && flags.verifyKey };
  const needless = command.options.find((flag) => {
    const name = flag.attributeName() as keyof Flags;
    return (name in OPTIONS || name === "to") && options[name] !== undefined;
  });
  if (needless && !options.rebuild) throw new UsageError(`${needless.long} has an effect only with --rebuild.`);
  const result = await verify(paths, { ...options, target: options.to });
  const { ok, skills } = result;
  const passed = skills.filter((skill) => skill.ok);
  const isShort = skills.length <= LISTED || options.verbose;
  const noun = skills.some(({ isBundle }) => isBundle) ? "signature" : "skill";
  const held =
    skills.length > 1 && passed.length < skills.length ? `: ${passed.length} of ${skills.length} ${noun}s hold` : "";
  finish(result, options, (colors) => [
    ...skills.filter((skill) => isShort || !skill.ok).flatMap((skill) => linesOf(skill, colors)),
    ...(isShort ? [] : bySigner(passed, noun)),
    ok ? colors.green(`Verified ${plural(skills.length, noun)}.`) : colors.red(`Verification failed${held}.`),
  ]);
}

const signersOf = ({ signers }: VerifiedSkill): string =>
  signers
    .map(
      ({ id, label, certificate }) =>
        `${certificate ? `${certificate}, under ` : ""}${label ? `${label} (${id})` : id}`,
    )
    .join(" and ");

function linesOf(skill: VerifiedSkill, colors: Colors): string[] {
  const { name, version, ok, target, rebuilt, isBundle, location } = skill;
  const title =
    colors.bold(printable(version ? `${name} ${version}` : name)) + printable(isBundle ? ` in ${location}` : "");
  const changes = (["added", "removed", "changed"] as const).flatMap((how) =>
    skill[how].map((path) => `  ${how.padEnd(7)} ${printable(path)}`),
  );
  if (!ok) return [`${colors.red("FAILED")} ${title}`, ...changes];
  const compiled = target && target !== UNCOMPILED ? `, compiled for ${target}` : "";
  const proof = rebuilt ? ", and identical to a rebuild" : "";
  return [`${colors.green("ok")} ${title}: ${printable(`signed by ${signersOf(skill)}${compiled}${proof}`)}`];
}

function bySigner(skills: readonly VerifiedSkill[], noun: string): string[] {
  const counts = new Map<string, number>();
  for (const signers of skills.map(signersOf)) counts.set(signers, (counts.get(signers) ?? 0) + 1);
  return Array.from(counts, ([signers, count]) => printable(`${plural(count, noun)} signed by ${signers}`));
}
