// What a source's text means. Credentials are split off here, and nothing that is printed or stored has them.
import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { fail } from "../../model/diagnostics.ts";
import { defined } from "../../model/json.ts";
import { confine } from "../../model/paths.ts";
import { ARCHIVE_NAME, isAddress, isShortName, listedIn } from "../kinds.ts";
import { expandShort, hostedAt, pageOf, shortOf } from "./hosted.ts";

export interface Credentials {
  username: string;
  password: string;
  /** An archive's query, which may be a signed token. */
  query?: string;
}

interface Remote {
  /** Without credentials. */
  url: string;
  credentials?: Credentials;
}

export interface GitSpec extends Remote {
  kind: "git-repo";
  ref?: string;
  subdir?: string;
  /** In place of both, from a page's address: a ref and then a path, which only the repository can tell apart. */
  page?: string;
  /** The one skill that is wanted of it. */
  skill?: string;
  /** What the user typed, where that could have been a path. */
  typedAs?: string;
}

export type NpmSpec = { kind: "npm-package"; packageName: string; version?: string; subdir?: string };
export type DownloadSpec = Remote & { kind: "download" };
export type IndexSpec = Remote & { kind: "index"; skill?: string; version?: string };
/** A folder, a document or an archive. Only the disk can tell which. */
export type PathSpec = { kind: "path"; path: string };
/** `plugin@marketplace`. */
export type ListedSpec = { kind: "listed"; plugin: string; marketplace: SourceSpec };
export type SourceSpec = ListedSpec | GitSpec | NpmSpec | DownloadSpec | IndexSpec | PathSpec;

const LONGEST_SOURCE = 4096;
const GIT_PROTOCOLS = ["https:", "http:", "ssh:", "file:"];
const GIT_FORM = "owner/repo, git@host:team/repo.git, or git+https://host/team/repo.git?subdir=folder#ref";
/** Git's `user@host:path`, also as npm writes it after `ssh://`. Its path counts from the user's home, as no URL's does. */
const SCP = /^(?:ssh:\/\/(?=[^:/]+:(?!\d*\/)))?(\w[\w.-]*@\w[\w.-]*:(?!-|\/\/)[^\s:@\p{Cc}\p{Cs}]+)$/u;

/** The text is not quoted: where it cannot be parsed, its password cannot be found. */
const invalid = (message: string, expected?: string, hint?: string): never =>
  fail("invalid-source", message, defined({ expected, hint }));

/** Throws a SkillError with the code `invalid-source`, and no other error. */
export function parseSource(text: string): SourceSpec {
  if (typeof text !== "string" || text === "") invalid("A source is a path, a URL or npm:<package>.");
  if (text.length > LONGEST_SOURCE) invalid(`A source has at most ${LONGEST_SOURCE} characters.`);
  if (text.includes("\0")) invalid("A source holds a null character.");
  const [plugin, marketplace] = listedIn(text) ?? [];
  if (plugin && marketplace) return { kind: "listed", plugin, marketplace: parseSource(marketplace) };
  if (isShortName(text)) {
    const spec = /^(www\.)?git(hub|lab)\.com\//.test(text) ? parseSource(`https://${text}`) : parseShort(text);
    return spec.kind === "git-repo" ? { ...spec, typedAs: text } : spec;
  }
  if (!isAddress(text)) return { kind: "path", path: text };
  if (/^git(hub|lab):/i.test(text)) return parseShort(text);
  if (/^npm:/i.test(text)) return parseNpm(text.slice("npm:".length));
  if (/^(git\+|ssh:|[\w.-]+@[\w.-]+:)/i.test(text)) return parseGit(text);
  if (!/^(https?|file):/i.test(text)) return invalid("panskill does not fetch this kind of address.", GIT_FORM);

  const { url, ...remote } = parseUrl(text);
  if (/\.git\/?$/.test(url.pathname)) return parseGit(text);
  const page = parsePage(url);
  if (page) return defined({ ...page, ...remote });
  const query = url.search;
  const fragment = decode(url.hash.slice(1));
  url.search = url.hash = "";
  if (ARCHIVE_NAME.test(url.pathname)) {
    const credentials = query ? { username: "", password: "", ...remote.credentials, query } : remote.credentials;
    return defined({ kind: "download", url: url.href, credentials });
  }
  if (url.host === "github.com")
    invalid(
      "This page of GitHub shows no repository, folder or file.",
      "https://github.com/owner/repo/tree/main/folder",
    );
  if (query) invalid("The URL of a published index takes no query.", "https://host/folder#skill@version");
  const [skill, version] = splitAt(fragment, "@");
  const wanted = skill ? { skill, version: version || undefined } : {};
  return defined({ kind: "index", url: url.href, ...remote, ...wanted });
}

function parseShort(text: string): GitSpec {
  const { address, subdir, skill } =
    expandShort(text) ??
    invalid("This is not the name of a repository.", "owner/repo, owner/repo@skill or owner/repo#ref");
  return defined({ ...parseGit(address, { subdir }), skill: skill && decode(skill) });
}

/** A page's query and fragment belong to the browser, but for `?subdir=` and `#ref` on a repository's own page. */
function parsePage(url: URL): GitSpec | undefined {
  const { repository, page, ref } = hostedAt(url) ?? {};
  if (!repository) return undefined;
  if (page) {
    const path = checkSubdir(decode(page)) ?? "";
    checkRef(splitAt(path, "/")[0]);
    return { ...parseGit(repository), page: path };
  }
  const subdir = url.searchParams.get("subdir") ?? undefined;
  const isHeading = url.searchParams.has("tab") || url.hash === "#readme";
  return parseGit(repository + (ref ? `#${ref}` : isHeading ? "" : url.hash), { subdir });
}

/** The inverse of `parseSource`, less the credentials. */
export function printSource(spec: SourceSpec): string {
  const part = (mark: string, text?: string): string =>
    text ? mark + encodeURIComponent(text).replaceAll("%2F", "/") : "";
  switch (spec.kind) {
    case "path":
      return spec.path;
    case "listed":
      return `${spec.plugin}@${printSource(spec.marketplace)}`;
    case "git-repo": {
      const { url, page, skill, subdir, ref } = spec;
      if (page) return pageOf(url, part("/", page).slice(1));
      const short = skill && shortOf(url) + part("@", skill);
      return `${short || `git+${url}`}${part("?subdir=", subdir)}${part("#", ref)}`;
    }
    case "npm-package":
      return `npm:${spec.packageName}${spec.version ? `@${spec.version}` : ""}${part("?subdir=", spec.subdir)}`;
    case "download":
      return spec.url;
    case "index":
      return spec.url + part("#", spec.skill) + part("@", spec.skill && spec.version);
  }
}

/** `?subdir=` may stand before or after `#ref`, since no ref holds a `?`. */
export function parseGit(text: string, given: { ref?: string; subdir?: string } = {}): GitSpec {
  const address = text.replace(/^git\+/i, "");
  const [beforeRef, fragment] = splitAt(isAbsolute(address) ? pathToFileURL(address).href : address, "#");
  const [repository, query] = splitAt(beforeRef, "?");
  const [ref, lateQuery] = splitAt(fragment ?? "", "?");
  const remote = remoteAt(repository);
  const subdir = given.subdir === undefined ? subdirIn([query, lateQuery]) : checkSubdir(given.subdir);
  const chosen = given.ref ?? (fragment === undefined ? undefined : decode(ref));
  if (chosen !== undefined) checkRef(chosen);
  return defined({ kind: "git-repo", ...remote, ref: chosen, subdir });
}

function remoteAt(repository: string): Remote {
  const [, scp] = SCP.exec(repository) ?? [];
  if (scp) return { url: scp };
  const { url, credentials } = parseUrl(repository);
  if (!GIT_PROTOCOLS.includes(url.protocol) || url.pathname.length < 2 || (url.protocol !== "file:" && !url.host))
    invalid("This is not the URL of a git repository.", GIT_FORM);
  if ([url.username, url.host].some((part) => decode(part).startsWith("-")))
    invalid("A git host or user may not start with a dash, which ssh would take for an option.");
  return { url: url.href, credentials };
}

/** The rules of git-check-ref-format, and no leading dash or plus, which git would take for an option or a flag. */
export const isRef = (ref: string): boolean =>
  !/^$|^[-+./]|[\p{Cc}\p{Cs} ~^:?*[\\]|\.\.|@\{|\/[./]|\.lock(\/|$)|[./]$/u.test(ref);

export function checkRef(ref: string): void {
  if (typeof ref !== "string" || !isRef(ref))
    invalid("The ref is not a branch, a tag or a commit.", "a name such as main or v1.0.0, which starts with no dash");
}

function parseNpm(text: string): NpmSpec {
  const [wanted, query] = splitAt(text, "?");
  const at = wanted.indexOf("@", 1);
  const [packageName, version] = at === -1 ? [wanted] : [wanted.slice(0, at), wanted.slice(at + 1)];
  return npmSpec(packageName, version, subdirIn([query]));
}

/** Only a registry's own packages: npm would also take a path or a git URL here, and run its `prepare` script. */
export function npmSpec(packageName: string, version?: string, subdir?: string): NpmSpec {
  if (typeof packageName !== "string" || !/^(?=.{1,214}$)(@[a-z\d][\w.~-]*\/)?[a-z\d][\w.~-]*$/i.test(packageName))
    invalid("This is not the name of an npm package.", "npm:name, npm:@scope/name or npm:name@version");
  if (version !== undefined && !/^[\w^~<>=*][\w.^~<>=*|+ -]{0,255}$/.test(version))
    invalid(`The version of ${packageName} is not a version, a range or a tag.`, "1.2.0, ^1.2.0 or latest");
  return defined({ kind: "npm-package", packageName, version, subdir: subdir && checkSubdir(subdir) });
}

export function parseUrl(text: string): { url: URL; credentials?: Credentials } {
  if (!URL.canParse(text) || /\p{Cc}/u.test(text))
    invalid("The source is not a valid URL.", undefined, "Percent-encode any #, / or ? in a password.");
  const url = new URL(text);
  const credentials = { username: decode(url.username), password: decode(url.password) };
  url.password = "";
  // Over HTTP, a user name alone is often a token.
  if (url.protocol === "ssh:" || !(credentials.username || credentials.password)) return { url };
  url.username = "";
  return { url, credentials };
}

function subdirIn(queries: (string | undefined)[]): string | undefined {
  const [first, ...others] = queries.flatMap((query) => query?.split("&") ?? []);
  if (first === undefined) return undefined;
  if (others.length > 0 || !first.startsWith("subdir="))
    invalid("The only parameter of a source is subdir.", "?subdir=folder");
  return checkSubdir(decode(first.slice("subdir=".length)));
}

function checkSubdir(subdir: string): string | undefined {
  const inside = typeof subdir === "string" && !/[\p{Cc}\p{Cs}]/u.test(subdir) ? confine(subdir) : undefined;
  if (inside === undefined || confine(inside) !== inside)
    invalid("The subdir leads out of the source.", "a folder inside it, such as skills/pdf");
  return inside || undefined;
}

function decode(text: string): string {
  try {
    const decoded = decodeURIComponent(text);
    if (!/[\p{Cc}\p{Cs}]/u.test(decoded)) return decoded;
  } catch {
    // A broken escape gets the same message.
  }
  return invalid("The URL holds a broken % escape, or a control character.", undefined, "Write a percent sign as %25.");
}

function splitAt(text: string, separator: string): [string, string?] {
  const at = text.indexOf(separator);
  return at === -1 ? [text] : [text.slice(0, at), text.slice(at + 1)];
}

export const basicLogin = ({ username, password }: Credentials): string =>
  Buffer.from(`${username}:${password}`).toString("base64");
