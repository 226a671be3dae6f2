// The command of 0.1.0, built once from this repository's history, so that a ratio to it comes from one run.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { TOOLS_HOME } from "../scripts/tools.ts";

const COMMIT = "44e97a7";
const HOME = join(TOOLS_HOME, `panskill-${COMMIT}`);

function build(): void {
  // Only a finished build has the name.
  const cwd = `${HOME}.partial`;
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });
  const archive = join(cwd, "source.tar");
  execFileSync("git", ["archive", "--output", archive, COMMIT], { cwd: join(import.meta.dirname, "..") });
  execFileSync("tar", ["-xf", archive], { cwd });
  execFileSync("npm", ["ci", "--ignore-scripts", "--loglevel=error"], { cwd, stdio: ["ignore", 2, 2] });
  execFileSync("npm", ["run", "--silent", "bundle"], { cwd, stdio: ["ignore", 2, 2] });
  renameSync(cwd, HOME);
}

export function earlier(...args: string[]): string[] {
  if (!existsSync(HOME)) build();
  return [process.execPath, join(HOME, "dist/cli.cjs"), ...args];
}
