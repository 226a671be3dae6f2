// Paths that count from the skill's folder, and may start with `../`.

export function resolve(folder: string, path: string): string {
  const steps: string[] = [];
  for (const step of `${folder}/${path}`.split("/")) {
    if (step === ".." && steps.length > 0 && steps.at(-1) !== "..") steps.pop();
    else if (step !== "" && step !== ".") steps.push(step);
  }
  return steps.join("/");
}

export const leaves = (path: string): boolean => isWithin(path, "..");

export const isWithin = (path: string, folder: string): boolean =>
  path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/");

/** Without the steps that go up and come down again: `../../skills/other` is `../other` for a skill in `skills`. */
export function shortest(path: string, skillFolder: readonly string[]): string {
  const steps = path.split("/");
  for (let ups = steps.lastIndexOf("..") + 1; ups > 0 && steps[ups] && steps[ups] === skillFolder.at(-ups); ups--)
    steps.splice(ups - 1, 2);
  return steps.join("/");
}

/** Another skill goes by its folder, and a command by its file. */
export const isCommandPath = (path: string): boolean => /\.(mdc?|toml)$/.test(path);
