export type Child = Node | string | false | undefined | Child[];

/** A handler finds its element in the event, since `morph` may hand it to another. */
export const HANDLERS = ["onclick", "onchange", "oninput", "onkeydown", "onsubmit"] as const;

type Attributes = Record<string, string | false | undefined | ((event: never) => unknown)>;

/** Makes an element. A string is always a text node, so a skill's words never become markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "string") element.setAttribute(name, value);
    if (typeof value === "function") Object.assign(element, { [name]: value });
  }
  const add = (child: Child): void => {
    if (Array.isArray(child)) child.forEach(add);
    else if (child) element.append(child);
  };
  add(children);
  return element;
}

export const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

export const valueIn = ({ currentTarget }: Event): string => (currentTarget as HTMLInputElement).value;

export const notice = (...text: Child[]): HTMLElement => h("p", { class: "notice", role: "alert" }, text);

export const section = (title: string, ...content: Child[]): HTMLElement =>
  h("section", { class: "part", "data-key": title }, h("h2", {}, title), content);

/** A key or a path that breaks only between its words. */
export const breakable = (text: string): Child =>
  text.split(/(?<=[/_])(?=.)|(?<=\w\.)(?=\w{5})/).map((word, index) => [index > 0 && h("wbr"), word]);

export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const sizeOf = (bytes: number): string =>
  bytes < 1024
    ? `${bytes} B`
    : bytes < 2 ** 20
      ? `${(bytes / 1024).toFixed(1)} KB`
      : `${(bytes / 2 ** 20).toFixed(1)} MB`;
