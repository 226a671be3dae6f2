// From a repository and a ref to a commit in the cache, which lies under the digest of the URL and the commit's id.

import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "#sha256";
import { upFrom } from "../../compiler/find/tree.ts";
import { type Diagnostic, fail, SkillError } from "../../model/diagnostics.ts";
import { moveIntoCache, readNote, withScratch, writeNote } from "../disk/cache.ts";
import { blobsIn, checkListing, parseListing } from "./objects.ts";
import { type Git, gitFor, isPassing, isRefusal } from "./run-git.ts";
import { type GitSpec, isRef } from "./spec.ts";

export interface Cached {
  /** Its folder in the cache. */
  place: string;
  commit: string;
  /** The ref that led to it. For a page, that is how its path starts. */
  ref?: string;
  /** Why the remote could not say where the ref is now. */
  unreached?: Diagnostic;
}

const isCommit = (ref: string): boolean => /^([\da-f]{40}|[\da-f]{64})$/i.test(ref);
const mayBeCommit = (ref: string): boolean => /^[\da-f]{7,64}$/i.test(ref);

/** A page's address does not say where its ref ends and its folder starts. The longest ref that exists is meant. */
const refsOf = ({ ref, page }: GitSpec): string[] => (page ? upFrom(page).filter(isRef) : ref ? [ref] : []);

const homeOf = ({ url }: GitSpec, cache: string): string => join(cache, "commits", sha256([url]));
const lastSeenFile = ({ url }: GitSpec, ref: string | undefined, cache: string): string =>
  join(cache, "git-refs", `${sha256([JSON.stringify([url, ref ?? ""])])}.json`);

/** Calls in one process that ask for the same ref at once share the work. */
const running = new Map<string, Promise<Cached>>();

/** A branch or tag is looked up each time. A commit that the cache holds needs no network. */
export async function cacheCommit(spec: GitSpec, cache: string): Promise<Cached> {
  const home = homeOf(spec, cache);
  const ref = refsOf(spec).at(-1);
  const pinned = ref && mayBeCommit(ref) && cachedIn(home, ref);
  if (pinned) return { ...pinned, ref };
  const key = JSON.stringify([home, refsOf(spec), spec.credentials]);
  const work =
    running.get(key) ?? withScratch(cache, (scratch) => clone(spec, scratch, home)).finally(() => running.delete(key));
  running.set(key, work);
  const cached = await work;
  writeNote(lastSeenFile(spec, cached.ref, cache), cached.commit);
  return cached;
}

/** The same, but if the remote is out of reach, the commit at which the ref was last seen, where the cache has it. */
export const cacheCommitOrRecall = (spec: GitSpec, cache: string): Promise<Cached> =>
  cacheCommit(spec, cache).catch((error) => {
    if (!(error instanceof SkillError) || error.code !== "fetch-failed" || isRefusal(error)) throw error;
    for (const ref of spec.page ? refsOf(spec) : [spec.ref]) {
      const commit = readNote<unknown>(lastSeenFile(spec, ref, cache));
      const cached = typeof commit === "string" && isCommit(commit) && cachedIn(homeOf(spec, cache), commit);
      if (cached) return { ...cached, ref, unreached: error.diagnostics[0] };
    }
    throw error;
  });

function cachedIn(home: string, id: string): Cached | undefined {
  const [commit, other] = existsSync(home) ? readdirSync(home).filter((name) => name.startsWith(id.toLowerCase())) : [];
  return commit && !other ? { place: join(home, commit), commit } : undefined;
}

async function clone(spec: GitSpec, scratch: string, home: string): Promise<Cached> {
  const git = gitFor(spec, join(scratch, "repository"));
  const { ref, name, id } = await lookUp(git, spec);
  const cached = cachedIn(home, id);
  if (cached) return { ...cached, ref };

  await git(["init", "--quiet", "--bare", "--template=", `--object-format=${id.length === 64 ? "sha256" : "sha1"}`]);
  const commit = await fetchCommit(git, spec.url, name);
  const staged = join(scratch, "commit");
  mkdirSync(staged);
  const listing = await git(["ls-tree", "-r", "-l", "-z", "--full-tree", commit]);
  const listed = parseListing(listing.toString());
  checkListing(listed, spec.url);
  writeFileSync(join(staged, "listing"), listing);
  const input = Array.from(blobsIn(listed).keys(), (blob) => `${blob}\n`).join("");
  await git(["cat-file", "--batch=", "--buffer"], { input, into: join(staged, "blobs") });
  return { place: moveIntoCache(staged, join(home, commit)), commit, ref };
}

/** Without a ref, the remote's default branch, or `main` where that names no commit. */
async function lookUp(git: Git, spec: GitSpec): Promise<{ ref?: string; name: string; id: string }> {
  const refs = refsOf(spec);
  const [url, shortest] = [spec.url, refs.at(-1)];
  if (shortest && isCommit(shortest)) return { ref: shortest, name: shortest, id: shortest };
  const wanted: { ref?: string; name: string }[] = shortest
    ? refs.flatMap((ref) => [ref, `refs/tags/${ref}`, `refs/heads/${ref}`].map((name) => ({ ref, name })))
    : [{ name: "HEAD" }, { name: "refs/heads/main" }];
  const listing = await git(["ls-remote", "--", url, ...wanted.flatMap(({ name }) => [name, `${name}^{}`])]);
  const ids = new Map(Array.from(listing.toString().matchAll(/(\w+)\t(.+)/g), ([, id, name]) => [name, id]));
  const found = wanted.find(({ name }) => ids.has(name));
  if (found) return { ...found, id: ids.get(`${found.name}^{}`) ?? (ids.get(found.name) as string) };
  if (shortest && mayBeCommit(shortest)) return { ref: shortest, name: shortest, id: shortest };
  const missing =
    refs.length > 1 ? `branch or tag with which "${spec.page}" starts` : `branch or tag called "${shortest}"`;
  return fail("ref-not-found", `${url} has no ${shortest ? missing : "default branch"}.`, {
    hint: spec.page ? undefined : "Name a branch, a tag or a commit after #.",
  });
}

/** Not every server gives one commit alone, and none knows a shortened id. Then the whole history is fetched. */
async function fetchCommit(git: Git, url: string, name: string): Promise<string> {
  const fetch = (...args: string[]) => git(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", ...args]);
  const whole = mayBeCommit(name) ? ["refs/heads/*:refs/all/heads/*", "refs/tags/*:refs/all/tags/*"] : [name];
  await fetch("--depth=1", "--", url, name).catch((error) =>
    isPassing(error) ? Promise.reject(error) : fetch("--", url, ...whole),
  );
  const revision = `${mayBeCommit(name) ? name : "FETCH_HEAD"}^{commit}`;
  const commit = await git(["rev-parse", "--verify", "--quiet", revision]).catch(() => "");
  return commit.toString().trim() || fail("ref-not-found", `${url} has no commit ${name}.`);
}
