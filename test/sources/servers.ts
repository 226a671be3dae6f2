// Real git repositories, a git server and an npm registry, all on this machine.
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { create } from "tar";
import { onTestFinished, vi } from "vitest";
import { CLI, panskillAsync } from "../support/cli.ts";
import { scratch, writeTree } from "../support/files.ts";

/** An empty home and cache. A request that misses the test's own servers meets one that refuses it. */
export async function isolate() {
  const home = scratch({ ".gitconfig": "" });
  const refuser = await listen((_, response) => response.writeHead(403).end());
  for (const name of Object.keys(process.env))
    if (/^(npm_config_|git_(?!config_(count|key|value)))|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  const env = {
    HOME: home,
    USERPROFILE: home,
    XDG_CONFIG_HOME: home,
    XDG_STATE_HOME: home,
    PANSKILL_CACHE_DIR: join(home, "cache"),
    GIT_CONFIG_NOSYSTEM: "1",
    npm_config_registry: refuser.url,
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { home, cache: env.PANSKILL_CACHE_DIR };
}

export async function listen(handler, tls) {
  const requests = [];
  const record = (request, response) => {
    requests.push(request.url);
    handler(request, response);
  };
  const server = tls ? createSecureServer(tls, record) : createServer(record);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(close);
  return { url: `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`, requests, close, server };
}

/** Runs the built command without blocking, so that the test's servers can answer it. */
export function start(args, cwd) {
  const list = typeof args === "string" ? args.split(" ") : args;
  const child = spawn(process.execPath, [CLI, ...list], {
    cwd,
    env: { ...process.env, NO_COLOR: "1" },
    detached: true,
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (chunk) => (output[name] += chunk));
  const done = new Promise((resolve) => child.on("close", resolve)).then((status) => {
    const json = list.includes("--json") && status !== null ? JSON.parse(output.stdout) : undefined;
    return { status, ...output, json, codes: json?.diagnostics.map(({ code }) => code) };
  });
  return { child, done };
}

export const run = (args, cwd) => panskillAsync(args, { cwd });

export function repository(files, { dir = join(scratch(), "skills.git"), branch = "main" } = {}) {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const git = (...args) =>
    execFileSync("git", [...identity, ...args], { cwd: dir, encoding: "utf8", stdio: "pipe" }).trim();
  const commit = (more = {}) => {
    writeTree(dir, more);
    git("add", "-A");
    git("commit", "-qm", "change", "--allow-empty");
    return git("rev-parse", "HEAD");
  };
  execFileSync("git", ["init", "-q", "-b", branch, dir]);
  return { dir, git, commit, first: commit(files), url: `git+${pathToFileURL(dir)}` };
}

/** Serves the repositories in `top` through git's own http-backend. `intercept` may answer in its place. */
export function gitServer(top, { tls, login, intercept } = {}) {
  return listen((request, response) => {
    if (login && request.headers.authorization !== `Basic ${btoa(login)}`)
      return response.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
    if (intercept?.(request, response)) return;
    const [path, query = ""] = request.url.split("?");
    const env = {
      ...process.env,
      GIT_PROJECT_ROOT: top,
      GIT_HTTP_EXPORT_ALL: "1",
      PATH_INFO: decodeURIComponent(path),
      QUERY_STRING: query,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"],
      GIT_PROTOCOL: request.headers["git-protocol"],
    };
    const backend = spawn("git", ["http-backend"], { env });
    request.pipe(backend.stdin.on("error", () => {}));
    backend.stdout.toArray().then((chunks) => {
      const answer = Buffer.concat(chunks);
      const end = answer.indexOf("\r\n\r\n");
      const { Status = "200", ...headers } = Object.fromEntries(
        String(answer.subarray(0, end))
          .split("\r\n")
          .map((line) => line.split(": ")),
      );
      response.writeHead(Number.parseInt(Status, 10), headers).end(answer.subarray(end + 4));
    });
  }, tls);
}

/** A certificate for 127.0.0.1, which git is told to trust. */
export function certificate() {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(process.env.HOME, name));
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  vi.stubEnv("GIT_SSL_CAINFO", cert);
  return { key: readFileSync(key), cert: readFileSync(cert) };
}

export const fileServer = (top, { login } = {}) =>
  listen((request, response) => {
    const path = join(top, decodeURIComponent(request.url.split("?")[0]));
    if (login && request.headers.authorization !== `Basic ${btoa(login)}`) response.writeHead(401).end();
    else if (existsSync(path)) response.end(readFileSync(path));
    else response.writeHead(404).end();
  });

export function tarball(dir, prefix = "package") {
  const file = join(scratch(), "package.tgz");
  create({ cwd: dir, prefix, gzip: true, sync: true, portable: true, file }, ["."]);
  const bytes = readFileSync(file);
  rmSync(file);
  return bytes;
}

export async function npmRegistry({ token } = {}) {
  const packuments = new Map();
  const tarballs = new Map();
  const server = await listen((request, response) => {
    const path = decodeURIComponent(request.url.slice(1));
    if (token && request.headers.authorization !== token) response.writeHead(401).end("{}");
    else if (tarballs.has(path)) response.end(tarballs.get(path));
    else response.writeHead(packuments.has(path) ? 200 : 404).end(JSON.stringify(packuments.get(path) ?? {}));
  });
  /** `dir` holds a package.json. Gives the tarball's key in `tarballs`. */
  function publish(dir, bytes = tarball(dir)) {
    const manifest = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
    const { name, version } = manifest;
    const path = `${name}/-/${version}.tgz`;
    const dist = {
      tarball: `${server.url}/${path}`,
      integrity: `sha512-${createHash("sha512").update(bytes).digest("base64")}`,
    };
    const versions = { ...packuments.get(name)?.versions, [version]: { ...manifest, dist } };
    packuments.set(name, { name, "dist-tags": { latest: version }, versions });
    tarballs.set(path, bytes);
    return path;
  }
  return { ...server, publish, tarballs, packuments };
}
