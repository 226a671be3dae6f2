// Runs the real git, so that the user's ssh keys, proxies and credential helpers apply. No hook ever runs.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { devNull } from "node:os";
import { fail, SkillError } from "../../model/diagnostics.ts";
import { gitEnvironment } from "../disk/git.ts";
import { collect } from "./collect.ts";
import { isPassingStatus, retrying } from "./retry.ts";
import type { GitSpec } from "./spec.ts";

/** Gives what git prints, unless that goes `into` a file. */
export type Git = (args: string[], streams?: { input?: string; into?: string }) => Promise<Buffer>;

const MOST_OUTPUT = 48 * 1024 * 1024;

const SETTINGS = [
  `core.hooksPath=${devNull}`,
  "core.fsmonitor=false",
  "core.longpaths=true",
  "gc.auto=0",
  "maintenance.auto=false",
  "http.lowSpeedLimit=1",
  "http.lowSpeedTime=60",
  // The repository is thrown away, so its objects need no file each, and need not outlast a crash.
  "fetch.unpackLimit=1",
  "core.fsync=none",
];

/** Answers from the environment, so that a password is in no command line, URL or message. */
const HELPER = `!f() { printf 'username=%s\\npassword=%s\\n' "$PANSKILL_GIT_USERNAME" "$PANSKILL_GIT_PASSWORD"; }; f`;

export function gitFor({ url, credentials }: GitSpec, gitDir: string): Git {
  // The empty helper turns the user's own off, which would store the password.
  const login = credentials ? ["credential.helper=", `credential.${new URL(url).origin}.helper=${HELPER}`] : [];
  const settings = [...SETTINGS, ...login].flatMap((setting) => ["-c", setting]);
  const env = {
    // Of the proxy variables, git knows this one only in lower case.
    http_proxy: process.env.HTTP_PROXY,
    ...gitEnvironment(),
    GIT_DIR: gitDir,
    GIT_ALLOW_PROTOCOL: "https:http:ssh:file",
    GIT_TERMINAL_PROMPT: "0",
    LANGUAGE: "en",
    PANSKILL_GIT_USERNAME: credentials?.username,
    PANSKILL_GIT_PASSWORD: credentials?.password,
  };
  const run: Git = async (args, { input, into } = {}) => {
    const output = into === undefined ? "pipe" : openSync(into, "w");
    const child = spawn("git", [...settings, ...args], { env, stdio: ["pipe", output, "pipe"], windowsHide: true });
    if (output !== "pipe") closeSync(output);
    // If git ends before it has read all, its status tells why.
    child.stdin?.on("error", () => {}).end(input);
    const read = (stream: typeof child.stdout) =>
      stream ? collect(stream, MOST_OUTPUT, `The list of files or refs of ${url}`) : Buffer.alloc(0);
    const [[status], stdout, stderr] = await Promise.all([
      once(child, "close"),
      read(child.stdout),
      read(child.stderr),
    ]).catch((error) => {
      child.kill();
      if (error.code === "ENOENT") fail("fetch-failed", "A git source needs git, which is not on the PATH.");
      throw error;
    });
    if (status === 0) return stdout;
    return fail("fetch-failed", `git could not fetch ${url}: ${reasonIn(stderr.toString()) || "it was stopped."}`);
  };
  return (args, streams) => retrying(() => run(args, streams), isPassing);
}

/** Git's first lines. It quotes the URL that an `insteadOf` gave, whose user is often a token. */
const reasonIn = (stderr: string): string =>
  stderr
    .replaceAll(/(fatal|error): |(?<=:\/\/)[^\s/]*@/g, "")
    .split(/\r?\n/, 3)
    .join(" ")
    .trim()
    .slice(0, 500);

const BROKEN_OFF = /early EOF|unexpected disconnect|Connection reset|Empty reply from server|RPC failed; curl/i;

export function isPassing(error: unknown): boolean {
  const said = error instanceof SkillError ? error.message : "";
  const [, status] = /(?:returned|HTTP) (\d{3})\b/.exec(said) ?? [];
  return status ? isPassingStatus(Number(status)) : BROKEN_OFF.test(said);
}

/** A remote that refuses the login, or does not have the repository, was reached. */
export const isRefusal = ({ message }: SkillError): boolean =>
  /Authentication failed|could not read (Username|Password)|Permission denied|returned 40[134]|repository.* not found/i.test(
    message,
  );
