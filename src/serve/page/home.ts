import type { Overview } from "../page-data.ts";
import { type Child, h, notice, plural } from "./dom.ts";
import { linkTo } from "./place.ts";

const ENDPOINTS: [title: string, path: string, purpose: string][] = [
  ["MCP", "/mcp", "For agents. Each skill is a resource and a prompt, and three tools find and read them."],
  ["OpenAPI", "/openapi.json", "For any runtime that calls HTTP. The document lists every operation."],
  ["GPT action", "/gpt-action/openapi.json", "The same, within an action's limits. instructions.md lies beside it."],
  ["Skills index", "/.well-known/agent-skills/index.json", "For installers that read the well-known index."],
];

const NAMED = 5;

export function homeView({ url, hasToken, skills, broken, errors }: Overview): Child {
  const title = skills.length > 0 ? `${plural(skills.length, "skill")}, for every runtime` : "No skills yet";
  const lead =
    skills.length > 0
      ? "Choose a skill to read it, see what each runtime makes of it, and download it. Or connect an agent."
      : "Put a folder with a SKILL.md into a root, and it appears here.";
  const endpoints = ENDPOINTS.map(([name, path, purpose]) =>
    h("section", { class: "box" }, h("h2", {}, name), h("p", { class: "minor" }, purpose), h("code", {}, url + path)),
  );
  const named = broken
    .slice(0, NAMED)
    .map(({ name }, index) => [index > 0 && ", ", h("a", { class: "link", href: linkTo({ skill: name }) }, name)]);
  return [
    h("header", { class: "welcome" }, h("h1", {}, title), h("p", { class: "lead" }, lead)),
    broken.length > 0 &&
      notice("Not served: ", named, broken.length > NAMED && ` and ${broken.length - NAMED} more in the list`, "."),
    errors > 0 && notice(`Some skills may be left out. The server's log has ${plural(errors, "error")} about that.`),
    h("div", { class: "endpoints columns" }, endpoints),
    hasToken &&
      h("p", { class: "aside" }, "Each needs the server's token as ", h("code", {}, "Authorization: Bearer …")),
  ];
}
