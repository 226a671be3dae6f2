// What we use of those that have no published types.
declare module "npm-pick-manifest" {
  export default function pickManifest(
    releases: object,
    wanted: string,
    options: { before?: Date },
  ): { version: string; dist: { tarball: string; integrity?: string; shasum?: string } };
}

declare module "@npmcli/config/lib/definitions/index.js" {
  const npm: Required<Pick<import("@npmcli/config").Options, "definitions" | "shorthands">> & {
    flatten(settings: object, flat: object): void;
    defaults: { registry: string };
  };
  export default npm;
}

declare module "@npmcli/agent" {
  export function getAgent(url: URL, options: { proxy: string; noProxy: string[] }): import("node:http").Agent;
}
