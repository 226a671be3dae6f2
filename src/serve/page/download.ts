import type { Runtime } from "../page-data.ts";
import { NeedsToken, request } from "./api.ts";
import { byId, type Child, h } from "./dom.ts";
import { showAgain } from "./place.ts";

/** The file is fetched and then saved, since a plain link could not bring the token. */
export function downloadButton(skill: string, { name: target, title }: Runtime): Child {
  async function onclick(): Promise<void> {
    const status = byId("download-status");
    status.textContent = "Making the archive…";
    try {
      await request("download", { skill, target }, save);
      status.textContent = "";
    } catch (error) {
      status.textContent = `The download failed. ${(error as Error).message}`;
      if (error instanceof NeedsToken) showAgain();
    }
  }
  return [
    h("span", { id: "download-status", class: "minor", role: "status" }),
    h("button", { type: "button", onclick }, `Download for ${title}`),
  ];
}

async function save(response: Response): Promise<void> {
  const [, name = ""] = /filename="(.+)"/.exec(response.headers.get("content-disposition") ?? "") ?? [];
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
