// Messages are written with the command line's flags. A program reads the names of its options in their place.

import { OPTIONS } from "./options.ts";

/** Those that are not the flag in camel case. */
const IRREGULAR: Record<string, string> = {
  to: "target",
  "no-carry": "carry: false",
  "allow-host": "allowedHosts",
  "allow-origin": "allowOrigins",
  "api-url": "apiUrls",
};

/** The options of single commands. Any other flag in a message is some other program's. */
const OWN = `acceptGrants allowDowngrade dryRun
  callApis callTimeout check force key keyId maxReplyBytes port prune public publicUrl publisher
  signerCommand skillsOnly strict threshold token unsigned`;

/** What is quoted, a whole command or a tool's pattern such as Bash(git push --force) comes first, and stays. */
const FLAG = /`[^`]*`|"[^"]*"|\w\([^)]*\)|(?<![^\s(])--([a-z][a-z-]*)/g;

let isCommandLine = false;

/** The command calls this before all else. */
export function nameFlags(): void {
  isCommandLine = true;
}

export const inCallersWords = (text: string): string =>
  isCommandLine || !text.includes("--") ? text : text.replace(FLAG, (found, flag?: string) => optionOf(flag) ?? found);

/** For advice that differs by more than a name. */
export const byCaller = (words: { command: string; program: string }): string =>
  isCommandLine ? words.command : words.program;

function optionOf(flag = ""): string | undefined {
  if (Object.hasOwn(IRREGULAR, flag)) return `\`${IRREGULAR[flag]}\``;
  const name = flag.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  return Object.hasOwn(OPTIONS, name) || OWN.split(/\s+/).includes(name) ? `\`${name}\`` : undefined;
}
