// All that a local run needs to know of other sources.

import { existsSync } from "node:fs";
import { posix } from "node:path";
import type { Origin } from "../model/format.ts";
import { findLocalSkills } from "./disk/local.ts";
import { follow } from "./disk/paths.ts";

export const ARCHIVE_NAME = /\.(zip|skill|tgz|tar\.gz)$/i;

/** A URL, an npm package, `github:owner/repo`, or git's `user@host:path`. A Windows drive is none of these. */
const ADDRESS = /^(npm:|git\+|git(hub|lab):|[a-z][a-z\d+.-]+:\/\/|[\w.-]+@[\w.-]+:)/i;
const PASSWORD = /:[^:@/\\]+@/;

/** A mistyped URL with a password counts too, since a message would quote it as a missing path. */
export const isAddress = (text: string): boolean => ADDRESS.test(text) || (PASSWORD.test(text) && !existsSync(text));

const SHORT_NAME = /^([a-z\d][a-z\d-]*|(?:www\.)?git(?:hub|lab)\.com)\/(?!\.\.?(\/|$))[\w.-]+([/@?#][^\\]*)?$/i;
const LOCAL_FILE = /^[^/]+\/[^/@#]+\.(md|json|ya?ml|toml|zip|tgz|tar\.gz)$/i;
/** Each may be someone's name on GitHub, which a script that runs in the wrong folder must not reach. */
const USUAL_FOLDER = /^(skills|plugins|agents|commands|prompts|packages|examples|docs|src|dist|build|out)$/i;

/** `owner/repo`. Where `owner` exists here or is a usual folder, or `repo` is a file's name, it is a path, even if mistyped. */
export function isShortName(text: string): boolean {
  const [, owner] = SHORT_NAME.exec(text) ?? [];
  return owner !== undefined && !USUAL_FOLDER.test(owner) && !LOCAL_FILE.test(text) && !existsSync(owner);
}

/** Whether what a user typed names something on this machine. A lock file's sources need only `isAddress`. */
export const isPath = (text: string): boolean => !isAddress(text) && !isShortName(text) && !listedIn(text);

/** The two sides of `plugin@marketplace`. A file of such a name is a file, and `git@host:path` is an address. */
export function listedIn(text: string): [plugin: string, marketplace: string] | undefined {
  const [, plugin, marketplace] = /^(\w[\w.-]*)@((?![\w.-]+@).+)$/s.exec(text) ?? [];
  if (!plugin || !marketplace || /^git@[\w.-]+:/.test(text)) return undefined;
  return isAddress(marketplace) || !(isAddress(text) || existsSync(text)) ? [plugin, marketplace] : undefined;
}

/** `plain` is a folder or a document. A folder that `publish` wrote is an index, unless skills lie in it too. */
export function kindOfPath(path: string): "plain" | "archive" | "index" {
  if (ARCHIVE_NAME.test(path) && follow(path)?.stats.isFile()) return "archive";
  const isPublished = existsSync(`${path}/.well-known/agent-skills/index.json`);
  return isPublished && findLocalSkills(path, () => {}, { avoid: [`${path}/.well-known`] }).length === 0
    ? "index"
    : "plain";
}

/** GitHub and GitLab serve one repository over https and ssh, with and without `.git`. */
const HOSTED = /^git\+(?:https:\/\/|(?:ssh:\/\/)?git@)(git(?:hub|lab)\.com)[:/](.+?)(?:\.git)?\/?$/;

/** Another ref or version of a skill is the same skill, and one in another folder is not. */
export function identityOf({ source, path = "" }: Pick<Origin, "source" | "path">): string {
  if (!isAddress(source)) return ARCHIVE_NAME.test(source) ? source : posix.join(source, path, "/");
  const address = source.replace(/[?#].*/, "").replace(/^(npm:@?[^@]+)@.*/, "$1");
  return /^(git\+|npm:)/.test(address) ? `${address.replace(HOSTED, "git+https://$1/$2.git")}/${path}` : address;
}
