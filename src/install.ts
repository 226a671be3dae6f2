// `panskill/install`
export { type AddOptions, add } from "./project/install/add.ts";
export type { FileChange } from "./project/install/changes.ts";
export type { Choice } from "./project/install/choose.ts";
export { install, remove, update } from "./project/install/locked.ts";
export type { InstallOptions, UpdateOptions } from "./project/install/options.ts";
export type { InstalledSkill, InstallResult } from "./project/install/result.ts";
export type { Upstream } from "./project/install/upstream.ts";
export type { Gained } from "./project/install/vet.ts";
