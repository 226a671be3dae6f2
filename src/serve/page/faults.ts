// What stands in place of a view that could not be had.
import { hasToken, keepToken, NeedsToken } from "./api.ts";
import { byId, type Child, h, notice } from "./dom.ts";
import { showAgain } from "./place.ts";

export const backLink = (): Child => h("a", { class: "back", href: "#home" }, "All skills");

export const retry = ({ message }: Error): Child => [
  notice(message),
  h("button", { type: "button", onclick: showAgain }, "Try again"),
];

export const faultView = (error: Error): Child =>
  error instanceof NeedsToken ? tokenView() : [backLink(), retry(error)];

function tokenView(): Child {
  function onsubmit(event: Event): void {
    event.preventDefault();
    const input = byId<HTMLInputElement>("token");
    keepToken(input.value.trim());
    input.value = "";
    showAgain();
  }
  const input = h("input", { id: "token", type: "password", required: "", pattern: " *[!-~]+ *", autocomplete: "off" });
  return h(
    "form",
    { class: "token", onsubmit },
    h("h1", {}, "This server needs its token"),
    h(
      "p",
      { class: "lead", role: "status" },
      hasToken() ? "The last token was refused." : "It is kept for this tab only.",
    ),
    h("label", { for: "token", class: "minor" }, "Token"),
    h("div", { class: "row" }, input, h("button", {}, "Continue")),
  );
}
