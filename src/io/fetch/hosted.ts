// The names of a repository that people copy: `owner/repo`, `github:owner/repo`, and the address of a page.

export interface Hosted {
  /** What git fetches. It ends in `.git`, so that one repository has one name. */
  repository: string;
  /** A ref and then a path, still percent-encoded. Only the repository can tell where the ref ends. */
  page?: string;
  ref?: string;
}

const gitUrl = (origin: string, path: string): string => `${origin}/${path.replace(/\.git$/, "")}.git`;

const bare = (repository: string): string => repository.replace(/(?<!\.git)\.git$/, "");

const GITHUB_PAGE = /^\/([^/]+\/[^/]+)(?:\/(tree|blob|raw|commit|releases\/tag)\/(.+?))?\/?$/;
const GITHUB_RAW = /^\/([^/]+\/[^/]+)\/(?:refs\/(?:heads|tags)\/)?(.+)\/SKILL\.md$/i;
/** Any host may run GitLab, whose `/-/` is unmistakable. */
const GITLAB_PAGE = /^\/(.+?)\/-\/(tree|blob|raw|commit|tags|releases)\/(.+?)\/?$/;
const GITLAB_PROJECT = /^\/((?!api\/)[^/]+(?:\/(?!-\/)[^/]+)+)\/?$/;
/** The page of a folder's own document stands for that folder. */
const OF_FOLDER = /\/(SKILL|README)\.md$/i;

/** The repository that a page shows, if the address is one of GitHub or GitLab. */
export function hostedAt({ origin, host, pathname }: URL): Hosted | undefined {
  const site = host.replace(/^www\./, "");
  if (site === "raw.githubusercontent.com") {
    const [, path, page] = GITHUB_RAW.exec(pathname) ?? [];
    return path ? { repository: gitUrl("https://github.com", path), page } : undefined;
  }
  const found =
    site === "github.com"
      ? GITHUB_PAGE.exec(pathname)
      : (GITLAB_PAGE.exec(pathname) ?? (site === "gitlab.com" ? GITLAB_PROJECT.exec(pathname) : null));
  const [, path, view = "", rest] = found ?? [];
  // Other raw files are a published index or an archive, and so is an upload to GitLab.
  const isFile = view === "raw" ? !/\/SKILL\.md$/i.test(pathname) : path?.includes("/uploads/");
  if (!path || isFile) return undefined;
  const repository = gitUrl(/^git(hub|lab)\.com$/.test(site) ? `https://${site}` : origin, path);
  if (!["tree", "blob", "raw"].includes(view)) return { repository, ref: rest };
  return { repository, page: rest?.replace(/^refs\/(heads|tags)\//, "").replace(OF_FOLDER, "") };
}

/** The inverse of `hostedAt`. */
export const pageOf = (repository: string, page: string): string =>
  `${bare(repository)}${repository.startsWith("https://github.com/") ? "" : "/-"}/tree/${page}`;

/** `github:owner/repo`, for a repository that `expandShort` gave. */
export const shortOf = (repository: string): string =>
  bare(repository).replace(/^https:\/\/(git(?:hub|lab))\.com\//, "$1:");

const SHORT = /^(?:(github|gitlab):)?(\w[\w.-]*\/[\w.-]+)((?:\/[^/@?#]+)*)\/?(?:@([^@?#]+))?([?#].*)?$/is;

/** `owner/repo/folder@skill#ref`, as a git address, the folder and the skill. On GitLab, all of the path is the project's. */
export function expandShort(text: string): { address: string; subdir?: string; skill?: string } | undefined {
  const [, host = "github", path, more = "", skill, rest = ""] = SHORT.exec(text) ?? [];
  if (!path) return undefined;
  if (host.toLowerCase() === "gitlab") return { address: gitUrl("https://gitlab.com", path + more) + rest, skill };
  const subdir = more.replace(OF_FOLDER, "").slice(1) || undefined;
  return { address: gitUrl("https://github.com", path) + rest, subdir, skill };
}
