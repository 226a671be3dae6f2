import { expect, test } from "vitest";
import { scratch } from "../support/files.ts";
import { keepPicture, open, served, tab, textOf } from "./support.ts";

test("HTML in a skill's name, description, body and files stays text", async () => {
  const html = `<img src=x onerror="alert(1)"><script>alert(2)</script>`;
  const body = [
    html,
    '<iframe src="https://other.example"></iframe><style>body{display:none}</style>',
    "[script](javascript:alert(3)) [data](data:text/html,x) [own](/api/skills) [site](https://other.example/)",
    "![remote](https://other.example/a.png) ![local](javascript:alert(4))",
    `\`\`\`"><b>\n${html}\n\`\`\``,
  ].join("\n\n");
  const quoted = JSON.stringify(html);
  const root = scratch({
    "a/SKILL.md": `---\nname: ${quoted}\ndescription: ${quoted}\nlicense: ${quoted}\nallowed-tools: [${quoted}]\n${quoted}: 1\n---\n${body}`,
    "a/<img src=x onerror=alert(5)>.svg": '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(6)"/>',
  });
  // Without the policy, which is the second line of defence, the page must be safe by itself.
  const page = await open((await served(root)).url, { bypassCSP: true });
  const markup = () => page.locator("#main, #skills").locator("img, script, iframe, style, svg").count();
  await page.locator("#skills a").click();
  await textOf(page, "h1").toBe(html);
  await textOf(page, ".lead").toBe(html);
  await textOf(page, "article").toContain(html);
  const links = await page.locator("article a").evaluateAll((all) => all.map(({ href }) => href));
  expect([links, await markup()]).toEqual([["https://other.example/", "https://other.example/a.png"], 0]);
  await keepPicture(page, "html");

  await tab(page, "Files");
  await page.getByRole("link", { name: ".svg" }).click();
  await textOf(page, ".code").toContain("onload");
  expect(await markup()).toBe(0);
  await tab(page, "Runtimes");
  await textOf(page, ".matrix").toContain("<script>");
  expect(await markup()).toBe(0);
  await tab(page, "Review");
  await textOf(page, ".grants").toContain(html);
  expect(await markup()).toBe(0);
});
