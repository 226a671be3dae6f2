/** A backslash, or a step that is empty, `.` or `..`. */
const UNTIDY = /\\|(^|\/)\.{0,2}(\/|$)/;

/**
 * Resolves a path that a manifest states, as seen from `folder` inside the skill.
 * Gives `undefined` if it is absolute or leads out. A backslash separates too, as on Windows.
 */
export function confine(path: string, folder = ""): string | undefined {
  if (/^([\\/]|[a-z]:)/i.test(path) || path.includes("\0")) return undefined;
  if (folder === "" && !UNTIDY.test(path)) return path;
  const segments: string[] = [];
  for (const segment of `${folder}/${path}`.split(/[\\/]/)) {
    if (segment === "..") {
      if (segments.pop() === undefined) return undefined;
    } else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return segments.join("/");
}

export const joinPath = (folder: string, name: string): string =>
  folder === "" || folder === "." ? name : folder.endsWith("/") ? folder + name : `${folder}/${name}`;

export function firstStep(path: string): string {
  const end = path.indexOf("/");
  return end === -1 ? path : path.slice(0, end);
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** The way from one confined path to another. It is empty where they are the same. */
export function pathFrom(folder: string, path: string): string {
  const [from, to] = [folder.split("/").filter(Boolean), path.split("/").filter(Boolean)];
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return [...from.slice(shared).map(() => ".."), ...to.slice(shared)].join("/");
}

/** Two paths with one key are one file on macOS or Windows. */
export const collisionKey = (path: string): string =>
  (/[^ -~]/.test(path) ? path.normalize("NFC") : path).toLowerCase();

/** Whether every system can hold a file or folder of this name. */
export const isPortableName = (name: string): boolean =>
  !/[\\/:*?"<>|]|[^ -\uffff]|[ .]$|^(con|prn|aux|nul|(com|lpt)[\d¹²³])(\.|$)/i.test(name);
